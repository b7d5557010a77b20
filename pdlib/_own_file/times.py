"""Read each row's day and clock time, and move them to the local time zone."""

import re
from collections.abc import Callable
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from pdlib._own_file.cells import refuse
from pdlib._own_file.days import parse, to_days

ZONE_NAME = r"(?:Z|UTC|(?!OCT|SEPT|SAT)[A-Z]{1,3}T)(?![A-Za-z])"
ZONE = rf"(?: ?{ZONE_NAME}| \({ZONE_NAME}\))?(?: ?[+-]\d[\d:]*(?: {ZONE_NAME}| \([\w ]+\))?)?"
HALF = r"\s?[AaPp]\.? ?[Mm]\b\.?"
UNTIL = r"(?: [-–] .*\d:\d\d.*)?"  # the end of an interval
CLOCK = (
    r"(?:\b\d\d?:\d\d[\d:.]*"  # 13:30
    r"|(?<=\d)T\d[\d:.]*"  # T1330
    rf"|\b\d\d?(?:\.\d\d)?(?={HALF})"  # 5 PM
    r"|(?<=^\d{8}) ?(?:\d\d){1,3}$"  # 201301311330
    r"|(?:(?<=[./]\d{4})|(?<=\d{4}-\d\d-\d\d)) \d\d?(?:[.h]\d\d)*$"  # 31.01.2013 13.30
    rf")(?:{HALF})?{ZONE}{UNTIL}"
)
CLOCK_PARTS = (
    r"^[T ]*(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d))?(?:[:.]?(?P<second>\d\d))?(?:\.\d+)?"
    rf"(?P<half>{HALF})?(?P<zone>{ZONE}){UNTIL} *$"
)
ZONE_IN_FORMAT = r"(?: ?(?:%[zZ]|Z|UTC|[A-Z]{2,3}T\b|[+-]\d\d:?\d\d))+"
ALL_ZEROS = bytes.maketrans(b"123456789", b"000000000")
UTC = r"(?i)(?<![a-z])(?:z|utc|gmt)(?![a-z])"


def to_local_times(
    cells: pd.Series, clocks: pd.Series | None, date_format: str, timezone: str
) -> pd.DataFrame:
    """Return each row's `date`, the `seconds` since its midnight, and its UTC `offset` if known."""
    cells = cells.fillna("")
    if date_format and not re.search("%[Yy]", date_format):
        raise ValueError("date_format needs a year, a month and a day, as in '%d/%m/%Y'.")
    if date_format and re.search("%[HIaA]", date_format):
        times = by_format(cells, date_format)
    else:
        days, clock = cut(cells, CLOCK)
        times = once_each(clock, read_clocks)
        times["date"] = once_each(days, lambda text: to_days(text, date_format))
    unread = cells[times["date"].isna()]
    advice = (
        "Delete a total or a note. Otherwise rewrite the date, or pass its date_format=. "
        "Is it a spreadsheet's day number? Format the column as dates, and save again."
    )
    refuse(unread, unread.notna(), f"is not a date like {date_format or '2013-01-31'}. {advice}")

    heading = str(cells.name)
    if clocks is not None and not (times["seconds"] > 0).any():
        beside = once_each(clocks[cells.index].fillna(""), read_clocks)
        times, heading = beside.assign(date=times["date"]), f"{heading} {clocks.name}"
    if re.search(UTC, heading):
        times["offset"] = times["offset"].fillna(read_offsets(pd.Series([heading]))[0])
    return localize(times, cells, timezone)


def cut(cells: pd.Series, pattern: str) -> tuple[pd.Series, pd.Series]:
    """Return each cell without its first match of `pattern`, and that match."""
    # The pattern treats all digits alike, so it is enough to search each shape of cell once.
    span = cache(lambda shape: next(re.finditer(f"{pattern}|$", shape.decode())).span())
    text = cells.tolist()
    spans = [span(cell.encode().translate(ALL_ZEROS)) for cell in text]
    rests = [cell[:start] + cell[end:] for cell, (start, end) in zip(text, spans, strict=True)]
    taken = [cell[start:end] for cell, (start, end) in zip(text, spans, strict=True)]
    return pd.Series(rests, cells.index, object, cells.name), pd.Series(taken, cells.index, object)


def once_each(
    text: pd.Series, read: Callable[[pd.Series], pd.Series | pd.DataFrame]
) -> pd.Series | pd.DataFrame:
    """Return `read(text)`, reading a text that repeats only once."""
    codes, distinct = pd.factorize(text)
    lines = text.index[~pd.Index(codes).duplicated()]
    return read(pd.Series(distinct, lines, object, text.name)).iloc[codes].set_axis(text.index)


def by_format(cells: pd.Series, date_format: str) -> pd.DataFrame:
    """Read cells whose clock time is part of `date_format`."""
    local = re.sub(ZONE_IN_FORMAT, "", date_format)
    text, offsets = cells.str.strip(), np.nan
    if local != date_format:
        text, zones = cut(text, rf"(?<=[\dMm])(?= ?[A-Z+-]){ZONE}(?=$| \d{{4}}$)")
        offsets = once_each(zones, read_offsets)
    times = parse(text, local)
    late = parse(text[times.isna()], local.replace("%H", "24"))  # 24:00 ends the day it names
    times = day_and_seconds(times.fillna(late))
    times.loc[late.index, "seconds"] += 86400
    if not re.search("%[HI]", local):
        times["seconds"] = np.nan
    return times.assign(offset=offsets)


def read_clocks(text: pd.Series) -> pd.DataFrame:
    """Return the `seconds` since midnight and the UTC `offset`, with NaN where not written."""
    parts = text.str.extract(CLOCK_PARTS)
    hour, minute, second = parts[["hour", "minute", "second"]].astype(float).to_numpy().T
    half = parts["half"].fillna("").str.strip().str.lower()
    hour = np.where(half == "", hour, hour % 12 + 12 * half.str.startswith("p"))
    seconds = 3600 * hour + 60 * np.nan_to_num(minute) + np.nan_to_num(second)
    return pd.DataFrame({"seconds": seconds, "offset": read_offsets(parts["zone"].fillna(""))})


def read_offsets(zones: pd.Series) -> pd.Series:
    """Return the seconds by which each zone is ahead of UTC, with NaN for a name such as EST."""
    parts = zones.str.extract(r"([+-])(\d\d?):?(\d\d)?(?!\d)")
    size = 3600 * parts[1].astype(float) + 60 * parts[2].astype(float).fillna(0)
    offsets = size.mask(parts[0] == "-", -size)
    return offsets.mask(offsets.isna() & zones.str.contains(UTC), 0)


def localize(times: pd.DataFrame, cells: pd.Series, timezone: str) -> pd.DataFrame:
    """Move `times` to `timezone`. Without one they stay as written, unless that is UTC."""
    # A file of midnights holds dates, which have no zone.
    timed = (times["seconds"] > 0).any() or times["date"][
        times["seconds"].isna()
    ].duplicated().any()
    if not timezone:
        if timed and times["offset"].abs().max() == 0:
            refuse(
                cells,
                times["offset"] == 0,
                "is in UTC, where days may not start at your midnight. Pass the place's time zone, "
                "such as timezone='America/Los_Angeles', or timezone='UTC' to keep these days.",
            )
        return times
    try:
        zone = ZoneInfo(timezone)
    except (KeyError, OSError, TypeError, ValueError):
        raise ValueError(f"Unknown timezone {timezone!r}. Name one like 'Europe/Paris'.") from None
    if (timezone == "UTC" or not timed) and (times["offset"] == 0).all():
        return times
    since_midnight = times["seconds"] - times["offset"]
    refuse(
        cells,
        since_midnight.isna(),
        "lacks a time with a UTC offset for timezone= to convert. If the times are local, leave "
        "timezone out. If they are in UTC, add (UTC) to the column's name, and call a column "
        "of clock times 'time'.",
    )
    utc = times["date"] + since_midnight.astype("int64").astype("timedelta64[s]")
    local = utc.dt.tz_localize("UTC").dt.tz_convert(zone).dt.tz_localize(None)
    return day_and_seconds(local).assign(offset=(local - utc).dt.total_seconds())


def day_and_seconds(times: pd.Series) -> pd.DataFrame:
    """Split `times` into their `date` and the `seconds` since its midnight."""
    days = times.dt.normalize()
    return pd.DataFrame({"date": days, "seconds": (times - days).dt.total_seconds()})
