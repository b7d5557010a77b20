"""Read a student's CSV of dates, temperatures and demand, for `load_peak_demand(path)`."""

import csv
import gzip
import re
import warnings
from io import StringIO
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

USUAL_NAMES = {  # a Date column wins over a Time column beside it
    "date": ["date", "date.?time|timestamp", "time"],
    "temperature": ["temperature|temp"],
    "demand": ["demand|load"],
}
UNIT = r"( ?[(\[].*[)\]]|[ _,]*(°? ?[cf]|[kmg]wh?))?"
CLOCK = (
    r"(?<=\d)T\d[\d:.]*(Z|[+-][\d:]+)?$|(?<=^\d{8}) ?(\d\d){1,3}$"  # T00:30+11, 201301010030
    r"|\b\d\d?:\d\d[\d:.]* ?([AaPp][Mm])? ?(Z|UTC|[A-Z]{2,3}T)?([+-][\d:]+)?"  # 1:30 PM EST
)
WEEKDAY_OR_ORDINAL = r"(?i)\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b"
FIELD = r"\d+|[^\W\d]+"
ORDERS = ["Ymd", "dmY", "mdY", "dmy", "mdy", "ymd", "dbY", "bdY", "Ybd", "dby", "bdy"]
FLAGS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}


def read_daily_peaks(
    path: str | PathLike[str], names: dict[str, str | None], date_format: str | None
) -> pd.DataFrame:
    """Return each day's maxima, taking each column from `names` or else by its usual name."""
    cells = read_cells(Path(path).expanduser(), names)
    rows = pd.DataFrame({role: to_numbers(cells[role]) for role in ("temperature", "demand")})
    # A number without a date may be a total, so only a row with neither counts as missing.
    dated = cells["date"].notna() | rows.notna().any(axis=1)
    gaps = rows.index[rows.isna().any(axis=1)]
    rows["date"] = to_days(cells["date"][dated], date_format)
    for role in ("workday", "holiday"):
        rows[role] = to_flags(cells[role]) if role in cells else np.nan
    days = rows.groupby("date").max()
    table = days[["temperature", "demand"]].dropna()
    if table.empty:
        raise ValueError("No day has both a temperature and a demand. Check those two columns.")
    if len(gaps):
        warnings.warn(
            f"{len(gaps):,} row(s) lack a temperature or a demand, first on line {gaps[0]}. "
            f"The maxima use the other values, and {len(days) - len(table):,} day(s) are dropped.",
            stacklevel=3,
        )
    by_calendar = (days.index.day_of_week < 5) & (days["holiday"] != 1)
    workday = days["workday"].fillna(by_calendar.astype(float)) == 1
    return table.assign(workday=workday.loc[table.index])


def read_cells(path: Path, names: dict[str, str | None]) -> dict[str, pd.Series]:
    """Return the text of each column that we use, indexed by line number."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as f:
            file = StringIO(f.read().replace("\0", "\ufffd"))  # pandas would end a number at NUL
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    for separator in "\t;|,":
        file.seek(0)
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        # pandas pads short rows and does not count lines, so csv measures the rows first.
        header, widths, line = list[str](), dict[int, int](), 1
        try:
            for row in reader:
                widths[line] = len(row) if "".join(row).strip() else 0
                if widths[line] and not header:
                    header, header_line = [name.strip() for name in row], line
                    if len(header) < 3:
                        break
                line = reader.line_num + 1
        except csv.Error:
            raise ValueError(f"Line {line} opens a quotation mark. Close or remove it.") from None
        if len(header) >= 3:
            break
    if not header:
        raise ValueError(f"{path.name} is empty. It needs a header and a row for each reading.")
    columns = find_columns(header, header_line, names)
    width = pd.Series(list(widths.values()), index=list(widths))
    body = width[(width > 0) & (width.index > header_line)]
    if body.empty:
        raise ValueError(f"{path.name} has a header but no rows. Add a row for each reading.")
    if len(ragged := body[body != len(header)]):
        raise ValueError(
            f"Line {ragged.index[0]} has {ragged.iloc[0]} cell(s) but the header has "
            f"{len(header)}. Look for a decimal comma, a stray separator or quote, or a note."
        )
    file.seek(0)
    try:
        text = pd.read_csv(
            file,
            sep=separator,
            header=0,
            skiprows=width.index.get_loc(header_line),
            names=range(len(header)),
            usecols=list(columns.values()),
            index_col=False,
            dtype=object,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError:
        last = width.index[-1]
        raise ValueError(f"Line {last} opens a quotation mark. Close or remove it.") from None
    text = text.set_axis(width.index[width.index > header_line]).loc[body.index]
    return {role: text[i].rename(header[i]) for role, i in columns.items()}


def find_columns(header: list[str], line: int, names: dict[str, str | None]) -> dict[str, int]:
    """Return the position in `header` of each column that we use."""

    def matching(pattern: str) -> list[int]:
        return [i for i, name in enumerate(header) if re.fullmatch(pattern, name)]

    columns: dict[str, int] = {}
    for role, usual in USUAL_NAMES.items():
        patterns = [rf"(?i)((max|peak)[ _]?)?({name}){UNIT}" for name in usual]
        if (given := names[role]) is not None:
            patterns = [case + re.escape(str(given).strip()) for case in ("", "(?i)")]
        found = next(filter(None, map(matching, patterns)), [])
        if not found:
            raise ValueError(
                f"Line {line} has no {given or role!r} column, only {str(header)[:200]}. If it is "
                f"a title, delete it so that the header comes first. Otherwise pass {role}='name'."
            )
        if len(found) > 1:
            raise ValueError(
                f"Columns {[header[i] for i in found]} could each be the {role}. "
                f"Rename one, or choose with {role}={header[found[0]]!r}."
            )
        if found[0] in columns.values():
            raise ValueError(f"Column {header[found[0]]!r} is used twice. Name another {role}.")
        columns[role] = found[0]
    return columns | {role: i for role in ("workday", "holiday") for i in matching(f"(?i){role}")}


def refuse(cells: pd.Series, wrong: pd.Series, problem: str) -> None:
    """Raise a ValueError at the first of `cells` that is `wrong`, if there is one."""
    if wrong.any():
        line = wrong.idxmax()
        raise ValueError(f"Line {line}, column {cells.name!r}: {cells[line][:60]!r} {problem}")


def to_numbers(cells: pd.Series) -> pd.Series:
    """Return `cells` as floats, with NaN where they are missing."""
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    rest = cells[~np.isfinite(numbers)].dropna()
    refuse(
        rest,
        rest.str.fullmatch(r"[-+\d. ]*,[\d., ]+"),
        "has a decimal comma or a thousands separator. Write numbers like 1234.5.",
    )
    refuse(rest, rest.str.strip() != "", "is not a number. Write one like 12.5, or leave it empty.")
    return numbers


def to_flags(cells: pd.Series) -> pd.Series | float:
    """Return `cells` as 1, 0 or NaN, and all NaN if they hold anything but yes and no."""
    words = cells.dropna().drop_duplicates()
    flags = words.str.strip().str.lower().map(FLAGS).astype(float)
    if flags.isna().any():
        line = flags.isna().idxmax()
        message = f"Column {cells.name!r} is ignored: line {line} has {cells[line]!r}, not 0 or 1."
        warnings.warn(message, stacklevel=4)
        return np.nan
    return cells.map(flags.set_axis(words))


def to_days(cells: pd.Series, date_format: str | None) -> pd.Series:
    """Return the day written in each cell. Clock times and UTC offsets never move it."""
    cells = cells.fillna("")
    if date_format is not None and not re.search("%[Yy]", date_format):
        raise ValueError("date_format needs a year, a month and a day, as in '%d/%m/%Y'.")
    whole = bool(date_format and re.search("%[HIaA]", date_format))
    text = cells.str.strip() if whole else cells.str.replace(CLOCK, "", regex=True)
    distinct = text.drop_duplicates()
    if date_format and whole:
        local = re.sub(r" ?%[zZ]$", "", date_format)
        days = parse(distinct, local, exact=local == date_format)
    else:
        tidy = distinct.str.replace(WEEKDAY_OR_ORDINAL, "", regex=True).str.strip(" ,.\t\xa0")
        days = parse(tidy, date_format) if date_format else infer_days(tidy)
    advice = "Delete a total or a note. Otherwise rewrite the date, or pass its date_format=."
    refuse(cells, days.isna(), f"is not a date like {date_format or '2013-01-31'}. {advice}")
    return pd.Series(days.to_numpy()[pd.Index(distinct).get_indexer(text)], index=cells.index)


def parse(text: pd.Series, date_format: str, exact: bool = True) -> pd.Series:
    """Return the days that `text` spells in `date_format`, with NaT where it does not fit."""
    times = pd.to_datetime(text, format=date_format, exact=exact, errors="coerce")
    plausible = times.dt.year.between(1900, 2199) & text.str.contains(r"\d")  # not "today"
    return times.where(plausible).dt.normalize().astype("datetime64[ns]")


def infer_days(text: pd.Series) -> pd.Series:
    """Return the days in `text`, reading each spelling in the one order that fits all its rows."""
    text = text.str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
    text = text.str.replace(r"(?<=[A-Za-z]{3})[A-Za-z]+", "", regex=True)  # Sept, September
    layouts = text.str.replace(r"[%{}]", "?", regex=True).str.replace(FIELD, "%{}", regex=True)
    days = pd.Series(pd.NaT, index=text.index, dtype="datetime64[ns]")
    shapes = text.str.replace(r"\d\d?", "0", regex=True).str.replace("[A-Za-z]", "a", regex=True)
    yearless = text.str.fullmatch(r"\d+[-/]\d+ +\d\d?")  # 01/13 05 ends in an hour
    for _, group in text[(layouts.str.count("%") == 3) & ~yearless].groupby(shapes, sort=False):
        formats = [layouts[group.index[0]].format(*order) for order in ORDERS]
        readings = {form: parse(group, form) for form in formats}
        best = max(readings.values(), key=pd.Series.count)
        if best.isna().any():
            days.loc[group.index] = best  # the caller reports the first row that does not fit
            continue
        fits = {form: read for form, read in readings.items() if read.notna().all()}
        # 31/01/13 could be in 2031, but the wrong order scatters a run of days over many years.
        runs = {form: read for form, read in fits.items() if is_run(read)}
        (form, chosen), *rivals = (runs or fits).items()
        for other, read in rivals:
            choice = f"Pass date_format={form!r} or {other!r}."
            refuse(group, read != chosen, f"is ambiguous: which is the day, month, year? {choice}")
        days.loc[group.index] = chosen
    return days


def is_run(days: pd.Series) -> bool:
    """Say whether `days` are too many to be months, and fill most of the time that they span."""
    return days.nunique() > max(12, (days.max() - days.min()).days / 2)
