"""Read a student's CSV of dates, temperatures and demand, for `load_peak_demand(path)`."""

from __future__ import annotations

import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

from pdlib._own_file.cells import read_cells
from pdlib._own_file.columns import MEASURES
from pdlib._own_file.places import refuse_several_places
from pdlib._own_file.times import to_local_times
from pdlib._own_file.values import missing_codes, to_flags, to_numbers


def read_daily_peaks(
    path: str | PathLike[str],
    names: dict[str, str | None],
    date_format: str | None,
    timezone: str | None,
) -> pd.DataFrame:
    """Return each day's maxima, taking each column from `names` or else by its usual name."""
    cells, others = read_cells(Path(path).expanduser(), names)
    rows = to_numbers({role: cells[role] for role in MEASURES})
    coded = rows.apply(missing_codes)
    codes = sorted({f"{code:g}" for code in rows.to_numpy()[coded.to_numpy()]})
    rows = rows.mask(coded)
    gaps = rows.index[rows.isna().any(axis=1)]
    # A number without a date may be a total, so only a row with neither counts as missing.
    dated = cells["date"].notna() | rows.notna().any(axis=1)
    times = to_local_times(cells["date"][dated], cells.get("clock"), date_format, timezone)
    refuse_several_places(times, others, cells["header"], rows["demand"])
    for role in ("workday", "holiday"):
        rows[role] = to_flags(cells[role]) if role in cells else float("nan")

    days = rows.groupby(times["date"]).max()
    table = days[MEASURES].dropna()
    if table.empty:
        raise ValueError("No day has both a temperature and a demand. Check those two columns.")
    notes = []
    if len(gaps):
        counting = f" (counting {' and '.join(codes)} as missing)" if codes else ""
        notes.append(
            f"{len(gaps):,} row(s) lack a temperature or a demand{counting}, first on line "
            f"{gaps[0]}. The maxima use the other values, and {len(days) - len(table):,} day(s) "
            "are dropped."
        )
    if len(lone := lone_midnights(times).intersection(table.index)):
        table = table.drop(lone)
        notes.append(
            f"{len(lone):,} day(s) are dropped, first {lone[0]:%Y-%m-%d}: "
            "the only reading is the midnight that ends the day before."
        )
    if notes:
        warnings.warn(" ".join(notes), stacklevel=3)
    by_calendar = (days.index.day_of_week < 5) & (days["holiday"] != 1)
    workday = days["workday"].fillna(by_calendar.astype(float)) == 1
    return table.assign(workday=workday.loc[table.index])


def lone_midnights(times: pd.DataFrame) -> pd.DatetimeIndex:
    """Return the days read only at midnight that end a run of days read at other hours too."""
    seconds = times.groupby("date")["seconds"]
    latest, earliest = seconds.max(), seconds.min()
    before = (latest - earliest).shift(1, freq="D").reindex(latest.index)
    after = latest.shift(-1, freq="D").reindex(latest.index)
    return latest.index[(latest == 0) & (before > 0) & (after != 0)]
