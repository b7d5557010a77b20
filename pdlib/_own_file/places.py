"""Notice a file that stacks several places, whose maxima must not be mixed."""

from __future__ import annotations

import re

import pandas as pd

PART_OF_DAY = r"(?i)time(?!.?zone)|hour|minute|period|interval|^(he|hr|h|min)$"


def refuse_several_places(
    times: pd.DataFrame, others: list[pd.Series], headers: pd.Series, demand: pd.Series
) -> None:
    """Refuse times that come round again under another label or another header."""
    if (not others and headers.nunique() == 1) or not times.duplicated().any():
        return
    others = [column[times.index] for column in others]
    clocks = [column for column in others if tells_time(column)]
    moments = times.groupby([*times, *clocks], dropna=False).ngroup()

    def often(rows: pd.Series) -> bool:
        # An hour does come round again when clocks go back, but only once a year.
        days, all_days = times["date"][rows].nunique(), times["date"].nunique()
        return bool(rows.mean() > 0.25 or days > 1 + all_days / 300)

    for column in others:
        labels = column.groupby(moments).transform("nunique")
        mixed = labels > 1
        # Numbers that seldom recur are measurements or row numbers.
        values = column.dropna()
        recurring = values.duplicated().mean() >= 0.5 or as_numbers(values).isna().all()
        if often(mixed) and recurring and values.nunique() <= 2 * labels.max():
            first, second = column[mixed].dropna().unique()[:2]
            raise ValueError(
                f"Column {column.name!r} gives the same times for {str(first)[:30]!r} and "
                f"{str(second)[:30]!r}, first on line {mixed.idxmax()}. Keep the rows of one. "
                "If all are readings of one place, delete that column."
            )
    peaks = demand[times.index].groupby([moments, headers[times.index]]).transform("max")
    if often(mixed := peaks.groupby(moments).transform("nunique") > 1):
        first, second = headers[times.index][mixed].unique()[:2]
        raise ValueError(
            f"The tables that start on lines {first} and {second} give different demands for the "
            "same times. Keep one of them."
        )


def as_numbers(column: pd.Series) -> pd.Series:
    """Return the distinct values of `column` as numbers, with NaN for text."""
    return pd.to_numeric(column.dropna().drop_duplicates(), errors="coerce")


def tells_time(column: pd.Series) -> bool:
    """Say whether `column` holds clock times, or counts the hours or half hours of a day."""
    numbers, words = as_numbers(column), column.dropna().drop_duplicates().astype(str)
    return bool(
        re.search(PART_OF_DAY, str(column.name))
        or (len(numbers) in (24, 25, 48, 50, 96, 100) and numbers.min() in (0, 1))
        or words.str.contains(r"\d:\d\d|\d ?[AaPp][Mm]\b").all()
    )
