"""Turn a file into cells of text, indexed by line number, without its titles, totals and notes."""

import csv
import gzip
import re
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from pdlib._own_file.columns import MEASURES, NOT_THE_PEAK, Header, find_columns, find_header

# In order of preference. Left to itself, the library takes "°C" for a Chinese character, and
# rejects columns of punctuation as unlike any language.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
EMPTY = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"]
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
    columns = find_columns(header, names)
    table, widths = parse(lines, header)
    filled = ~table.isin(EMPTY)
    table = table.where(filled)
    skipped = remarks(table, filled, columns, lines, header)
    if (table.loc[skipped, columns["date"]] == "UTC").any():  # in a row of units
        header.names[columns["date"]] += " (UTC)"
    if skipped:
        table, filled, widths = table.drop(skipped), filled.drop(skipped), widths.drop(skipped)
    if table.empty:
        raise ValueError(f"{path.name} has a header but no rows. Add a row for each reading.")
    refuse_ragged(table, filled, widths, len(header.names), max(columns.values()))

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


def parse(lines: list[str], header: Header) -> tuple[pd.DataFrame, pd.Series]:
    """Return the rows below the header, by the line on which each starts, and their widths."""
    body = (f"{line}\n" for line in [*lines[header.end :], ""])  # an open quote takes this too
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True)
    cells, widths, ends = [], [], [0]
    try:
        for row in reader:
            cells += row
            widths.append(len(row))
            ends.append(reader.line_num)
    except csv.Error:  # a cell of enormous length
        ends.append(len(lines) + 1)
    starts = np.array(ends) + header.end + 1
    for i in np.flatnonzero(np.diff(starts) > 1):
        # A cell may run over several lines, but not past the file's end, nor over a row.
        if starts[i + 1] > len(lines) + 1 or is_a_row(lines[starts[i]], header):
            raise ValueError(f"Line {starts[i]} opens a quotation mark. Close or remove it.")
    sizes = pd.Series(np.array(widths[:-1], int), starts[:-2])
    table = np.full((len(sizes), max(len(header.names), max(widths)) + 1), "", object, "F")
    table[np.arange(table.shape[1]) < sizes.to_numpy()[:, None]] = cells
    return pd.DataFrame(table, sizes.index, dtype=object, copy=False), sizes


def is_a_row(line: str, header: Header) -> bool:
    """Say whether `line` starts with a digit, and has a cell for each name."""
    return line[:1].isdigit() and line.count(header.separator) + 1 >= len(header.names)


def remarks(
    table: pd.DataFrame, filled: pd.DataFrame, roles: dict[str, int], lines: list[str], head: Header
) -> list[int]:
    """Return the lines without a reading: blanks, units, the header again, totals and notes."""
    used = [roles[role] for role in ("date", *MEASURES)]
    first = filled.any(axis=1).idxmax() if len(table) else 0
    last = table.index[filled[used].all(axis=1)].max()
    heading, found = set(lines[: head.end]), []
    dates = table[used[0]].where(filled[used[0]], "")
    for number, date in dates[~np.char.isdigit(dates.to_numpy("U1"))].items():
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


def refuse_ragged(
    table: pd.DataFrame, filled: pd.DataFrame, widths: pd.Series, width: int, last_used: int
) -> None:
    """Refuse a row whose cells may have slipped into the wrong columns."""
    # Some programs leave out a row's empty last cells, so a column that is often empty may be cut.
    needed = max([last_used, *(i for i in range(width) if filled[i].mean() > 0.5)]) + 1
    extra = pd.to_numeric(table[needed][widths > widths.mode()[0]], errors="coerce")
    spilled = table.index.isin(extra.dropna().index)
    ragged = (widths < needed) | spilled | filled.iloc[:, width:].any(axis=1)
    if ragged.any():
        line = ragged.idxmax()
        raise ValueError(
            f"Line {line} has {widths[line]} cell(s), which does not fit the header or other rows. "
            "Look for a comma in a number, a stray separator or quote, or a note."
        )
