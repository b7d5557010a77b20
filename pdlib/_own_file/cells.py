"""Turn a file into cells of text, indexed by line number, without its titles, totals and notes."""

import csv
import gzip
import re
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes

from pdlib._own_file.columns import MEASURES, NOT_THE_PEAK, Header, find_columns, find_header

# In order of preference. Left to itself, the library takes "°C" for a Chinese character, and
# rejects columns of punctuation as unlike any language.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
EMPTY = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"]
OPEN_QUOTE = "Line {} opens a quotation mark. Close or remove it."
COMMENT_OR_TOTAL = re.compile(
    r"(?i)#(?!N/A|[A-Z/0]+[!?]|#)"  # not a spreadsheet's error
    r'|[ "]*(grand |sub)?(totals?|sum|average|mean|(max|min)(imum)?)\b'
)


def read_cells(
    path: Path, names: dict[str, str | None]
) -> tuple[dict[str, pd.Series], list[pd.Series], str]:
    """Return the text of each column that we use by its role, the others, and the separator."""
    lines = read_lines(path)
    header = find_header(lines[:200], names)
    if not any(name.strip("\t;|, ") for name in header.names):
        raise ValueError(f"{path.name} is empty. It needs a header and a row for each reading.")
    columns = find_columns(header, names)
    rows = parse(lines, header)
    width = max(map(len, [header.names, *rows.values()])) + 1
    padded = [row + ("",) * (width - len(row)) for row in rows.values()]
    table = pd.DataFrame(padded, list(rows), range(width), object)
    table = table.mask(table.isin(EMPTY))
    skipped = remarks(table, columns, lines, header)
    if (table.loc[skipped, columns["date"]] == "UTC").any():  # in a row of units
        header.names[columns["date"]] += " (UTC)"
    table = table.drop(skipped)
    if table.empty:
        raise ValueError(f"{path.name} has a header but no rows. Add a row for each reading.")
    widths = pd.Series([len(rows[number]) for number in table.index], table.index)
    refuse_ragged(table, widths, len(header.names), max(columns.values()))

    named = [table[i].rename(name) for i, name in enumerate(header.names)]
    cells = {role: named[i] for role, i in columns.items()}
    taken = {i for role, i in columns.items() if role != "clock"}
    return cells, [column for i, column in enumerate(named) if i not in taken], header.separator


def refuse(cells: pd.Series, wrong: pd.Series, problem: str) -> None:
    """Raise a ValueError at the first of `cells` that is `wrong`, if there is one."""
    if wrong.any():
        line = wrong.idxmax()
        raise ValueError(f"Line {line}, column {cells.name!r}: {cells[line][:60]!r} {problem}")


def read_lines(path: Path) -> list[str]:
    """Return the file's lines."""
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        readings = from_bytes(file.read(), cp_isolation=ENCODINGS, threshold=100)
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or "\0" in str(decoded)[:20]:
        raise ValueError(f"{path.name} is not text that can be read. Save it as 'CSV UTF-8'.")
    text = str(decoded).replace("\0", "\ufffd")  # pandas would end a number at NUL
    return re.sub("\r\n?", "\n", text.replace("\ufeff", "")).rstrip("\n").split("\n")


def parse(lines: list[str], header: Header) -> dict[int, tuple[str, ...]]:
    """Return the rows below the header, by the line on which each starts."""
    body = (f"{line}\n" for line in [*lines[header.end :], ""])  # an open quote takes this too
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True)
    rows, start = {}, header.end + 1
    try:
        for row in reader:
            end = header.end + reader.line_num
            # A cell may run over several lines, but not past the file's end, nor over a row.
            if end > start and (end > len(lines) or is_a_row(lines[start], header)):
                raise ValueError(OPEN_QUOTE.format(start))
            rows[start], start = tuple(row), end + 1
    except csv.Error:
        raise ValueError(OPEN_QUOTE.format(start)) from None
    del rows[len(lines) + 1]
    return rows


def is_a_row(line: str, header: Header) -> bool:
    """Say whether `line` starts with a digit, and has a cell for each name."""
    return line[:1].isdigit() and line.count(header.separator) + 1 >= len(header.names)


def remarks(
    table: pd.DataFrame, columns: dict[str, int], lines: list[str], header: Header
) -> list[int]:
    """Return the lines without a reading: blanks, units, the header again, totals and notes."""
    used, filled = [columns[role] for role in ("date", *MEASURES)], table.notna()
    first = filled.any(axis=1).idxmax() if len(table) else 0
    last = table.index[filled[used].all(axis=1)].max()
    heading, found = set(lines[: header.end]), []
    for number, date in zip(table.index, table[used[0]].to_numpy(object, na_value=""), strict=True):
        if date[:1].isdigit():
            continue
        line = lines[number - 1]
        if number == first and not re.search(
            rf"{NOT_THE_PEAK}|\d", " ".join(table.loc[number, used].dropna())
        ):
            heading.add(line)  # a row of units
        blank = not date and not re.search(r"\w", line)
        footnote = number > last and filled.loc[number].sum() == 1
        if blank or footnote or line in heading or COMMENT_OR_TOTAL.match(date or line):
            found.append(number)
    return found


def refuse_ragged(table: pd.DataFrame, widths: pd.Series, width: int, last_used: int) -> None:
    """Refuse a row whose cells may have slipped into the wrong columns."""
    # Some programs leave out a row's empty last cells, so a column that is often empty may be cut.
    filled = table.notna()
    needed = max([last_used, *(i for i in range(width) if filled[i].mean() > 0.5)]) + 1
    spilled = pd.to_numeric(table[needed], errors="coerce").notna() & (widths > widths.mode()[0])
    ragged = (widths < needed) | spilled | filled.iloc[:, width:].any(axis=1)
    if ragged.any():
        line = ragged.idxmax()
        raise ValueError(
            f"Line {line} has {widths[line]} cell(s), which does not fit the header or other rows. "
            "Look for a comma in a number, a stray separator or quote, or a note."
        )
