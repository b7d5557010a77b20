"""Turn a file into cells of text, indexed by line number, without its titles, totals and notes."""

from __future__ import annotations

import gzip
import re
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from pdlib._own_file.columns import MEASURES, NOT_THE_PEAK, Header, find_columns, find_header

# In order of preference. Left to itself, the library takes "°C" for a Chinese character, and
# rejects columns of punctuation as unlike any language.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
OPEN_QUOTE = "Line {} opens a quotation mark. Close or remove it."
COMMENT_OR_TOTAL = re.compile(
    r"(?i)#(?!N/A|[A-Z/0]+[!?]|#)"  # not a spreadsheet's error
    r'|[ "]*(grand |sub)?(totals?|sum|average|mean|(max|min)(imum)?)\b'
)


def read_cells(
    path: Path, names: dict[str, str | None]
) -> tuple[dict[str, pd.Series], list[pd.Series]]:
    """Return the text of each column that we use by its role, and the other columns.

    The role "header" holds the line of the header above each row, for a file that repeats it.
    """
    lines = read_lines(path)
    header = find_header(lines[:200], names)
    if not any(name.strip("\t;|, ") for name in header.names):
        raise ValueError(f"{path.name} is empty. It needs a header and a row for each reading.")
    columns = find_columns(header, names)
    table, widths = parse(lines, header, list(columns.values()))
    filled = table.notna()
    skipped = remarks(table, filled, columns, lines, header)
    if (table.loc[skipped, columns["date"]] == "UTC").any():  # in a row of units
        header.names[columns["date"]] += " (UTC)"
    if skipped:
        table, filled, widths = table.drop(skipped), filled.drop(skipped), widths.drop(skipped)
    if table.empty:
        raise ValueError(f"{path.name} has a header but no rows. Add a row for each reading.")
    refuse_ragged(table, filled, widths, lines, len(header.names), max(columns.values()))

    named = [table[i].rename(name) for i, name in enumerate(header.names)]
    cells = {role: named[i] for role, i in columns.items()}
    headers = np.array(
        [header.line, *(n for n in skipped if lines[n - 1] == lines[header.line - 1])]
    )
    cells["header"] = pd.Series(headers[headers.searchsorted(table.index) - 1], table.index)
    taken = {i for role, i in columns.items() if role != "clock"}
    return cells, [column for i, column in enumerate(named) if i not in taken]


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


def parse(lines: list[str], header: Header, used: list[int]) -> tuple[pd.DataFrame, pd.Series]:
    """Return the rows below the header, and the most cells that each may have."""
    body, separator = lines[header.end :], header.separator
    widths = np.array([line.count(separator) + 1 for line in body], dtype=int)
    width = max(len(header.names), widths.max(initial=0)) + 1
    try:
        table = pd.read_csv(
            StringIO("\n".join([separator.join(map(str, range(width))), *body, ""])),
            sep=separator,
            dtype={str(i): object for i in used},
            index_col=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        ).rename(columns=int)
    except pd.errors.ParserError:
        odd = (n for n, line in enumerate(body, header.end + 1) if line.count('"') % 2)
        line = max(odd, default=len(lines))
        raise ValueError(OPEN_QUOTE.format(line)) from None
    heights = np.ones(len(table), dtype=int)
    if len(table) < len(body):  # a quoted cell runs over several lines
        for i in table.select_dtypes(exclude="number"):
            heights += [str(cell).count("\n") for cell in table[i]]
    starts = heights.cumsum() - heights
    for start in starts[heights > 1]:
        if widths[start + 1] >= len(header.names) and body[start + 1][:1].isdigit():  # a lost row
            raise ValueError(OPEN_QUOTE.format(header.end + 1 + start))
    table.index = header.end + 1 + starts
    widths = np.add.reduceat(widths - 1, starts) + 1 if len(body) else widths
    return table, pd.Series(widths, index=table.index)


def remarks(
    table: pd.DataFrame,
    filled: pd.DataFrame,
    columns: dict[str, int],
    lines: list[str],
    header: Header,
) -> list[int]:
    """Return the lines without a reading: blanks, units, the header again, totals and notes."""
    used = [columns[role] for role in ("date", *MEASURES)]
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


def refuse_ragged(
    table: pd.DataFrame,
    filled: pd.DataFrame,
    widths: pd.Series,
    lines: list[str],
    width: int,
    last_used: int,
) -> None:
    """Refuse a row whose cells may have slipped into the wrong columns."""
    # Some programs leave out a row's empty last cells, so a column that is often empty may be cut.
    needed = max([last_used, *(i for i in range(width) if filled[i].mean() > 0.5)]) + 1
    spilled = pd.to_numeric(table[needed], errors="coerce").notna() & (widths > widths.mode()[0])
    spilled[[number for number in table.index[spilled] if '"' in lines[number - 1]]] = False
    ragged = (widths < needed) | spilled | filled.iloc[:, width:].any(axis=1)
    if ragged.any():
        line = ragged.idxmax()
        raise ValueError(
            f"Line {line} has {widths[line]} cell(s), which does not fit the header or other rows. "
            "Look for a comma in a number, a stray separator or quote, or a note."
        )
