"""Read dates that have no clock time, in a given format or the one that fits."""

import pandas as pd

from pdlib._own_file.cells import refuse

WEEKDAY_OR_ORDINAL = r"(?i)\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b"
FIELD = r"\d+|[^\W\d]+"
ORDERS = ["Ymd", "dmY", "mdY", "dmy", "mdy", "ymd", "dbY", "bdY", "Ybd", "dby", "bdy"]


def to_days(text: pd.Series, date_format: str) -> pd.Series:
    """Return the days in `text`, with NaT where there is none."""
    text = text.str.replace(WEEKDAY_OR_ORDINAL, "", regex=True).str.strip(" ,.\t\xa0")
    return parse(text, date_format) if date_format else infer_days(text)


def parse(text: pd.Series, date_format: str) -> pd.Series:
    """Return the times that `text` spells in `date_format`, with NaT where it does not fit."""
    times = pd.to_datetime(text, format=date_format, errors="coerce")
    plausible = times.dt.year.between(1900, 2199) & text.str.contains(r"\d")  # not "today"
    return times.where(plausible).astype("datetime64[ns]")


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
