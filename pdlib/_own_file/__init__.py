"""Read a student's CSV of dates, temperatures and demand, for `load_peak_demand(path)`."""

import re
import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

from pdlib._own_file.cells import read_cells
from pdlib._own_file.columns import MEASURES, PART_OF_DAY
from pdlib._own_file.times import to_local_times
from pdlib._own_file.values import missing_codes, to_numbers, workdays


def read_daily_peaks(
    path: str | PathLike[str],
    names: dict[str, str | None],
    date_format: str,
    timezone: str,
    thousands: str,
    one_place: bool,
) -> pd.DataFrame:
    """Return each day's maxima, taking each column from `names` or else by its usual name."""
    cells, others, separator = read_cells(Path(path).expanduser(), names)
    rows = to_numbers({role: cells[role] for role in MEASURES}, thousands, separator)
    coded = rows.apply(missing_codes)
    codes = sorted({f"{code:g}" for code in rows.to_numpy()[coded.to_numpy()]})
    rows = rows.mask(coded)
    gaps = rows.index[rows.isna().any(axis=1)]
    # A number without a date may be a total, so only a row with neither counts as missing.
    rows = rows[cells["date"].notna() | rows.notna().any(axis=1)]
    times = to_local_times(cells["date"][rows.index], cells.get("clock"), date_format, timezone)
    if not one_place:
        refuse_several_places(times, others, rows)

    days = rows.groupby(times["date"]).max()
    table = days.dropna()
    short = partial_days(rows, times).intersection(table.index)
    if len(table) == len(short):
        raise ValueError("No day has both a temperature and a demand. Check those two columns.")
    notes = []
    if len(gaps):
        counting = f" (counting {' and '.join(codes)} as missing)" if codes else ""
        notes.append(
            f"{len(gaps):,} row(s) lack a temperature or a demand{counting}, first on line "
            f"{gaps[0]}. The maxima use the other values, and {len(days) - len(table):,} day(s) "
            "are dropped."
        )
    if len(short):
        notes.append(
            f"{len(short):,} day(s) are dropped, first {short[0]:%Y-%m-%d}: with under three "
            "quarters of a usual day's readings, they may lack their peak."
        )
    if notes:
        warnings.warn(" ".join(notes), stacklevel=3)
    return table.assign(workday=workdays(cells, others, times["date"])).drop(short)


def refuse_several_places(times: pd.DataFrame, others: list[pd.Series], rows: pd.DataFrame) -> None:
    """Refuse times that come round again with other readings."""
    clocks = [column for column in others if re.search(PART_OF_DAY, str(column.name))]
    moments = rows.groupby([*(times[part] for part in times), *clocks], dropna=False)
    mixed = (moments.transform("max") > moments.transform("min")).any(axis=1)
    # An hour does come round again when clocks go back, but only once a year.
    if mixed.mean() > 0.25 or times["date"][mixed].nunique() > 1 + times["date"].nunique() / 300:
        first, second = rows.index[moments.ngroup() == moments.ngroup()[mixed.idxmax()]][:2]
        raise ValueError(
            f"The same times have different readings, as on lines {first} and {second}. If these "
            "are several places or tables, keep the rows of one. If not, pass one_place=True."
        )


def partial_days(rows: pd.DataFrame, times: pd.DataFrame) -> pd.DatetimeIndex:
    """Return the days on which a column covers under 3/4 as many hours as on the median day."""
    # Where there are no clock times, each different row stands for an hour.
    hours = (times["seconds"] // 3600).fillna(rows.groupby(MEASURES, dropna=False).ngroup())
    covered = rows.notna().groupby([times["date"], hours]).any().groupby("date").sum()
    usual = covered[covered > 0].quantile(0.5, interpolation="higher")
    return covered.index[(covered < 3 * usual // 4).any(axis=1)]
