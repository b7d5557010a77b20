"""The unit of a column, which a table states in ``attrs["units"]``.

pandas hands `attrs` on to every result, even to `np.log(y)`. So the unit of a bundled column
remembers the values that it was given for, and holds for no others.
"""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd


class _UnitOfValues(str):
    """The name of a unit, with the measurements that are known to be in it."""

    values: np.ndarray

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # pandas copies attrs at every step


def unit_for(series: pd.Series, name: str) -> str:
    """Return `name`, as the unit of the values that `series` holds now."""
    unit = _UnitOfValues(name)
    unit.values = series.unique()
    return unit


def if_unchanged(unit: str | None, series: pd.Series) -> str | None:
    """Return `unit`, unless it was given for other values than those of `series`."""
    if isinstance(unit, _UnitOfValues) and not series.dropna().isin(unit.values).all():
        return None
    return str(unit) if unit else None


def mark_units(table: pd.DataFrame, units: Mapping[str, str]) -> pd.DataFrame:
    """State the units of some columns of `table`, for the values that they hold now."""
    table.attrs["units"] = {column: unit_for(table[column], name) for column, name in units.items()}
    return table.copy()  # pandas 2 has cached the columns that we read, without their units


def unit_of(series: Any) -> str | None:
    """Return the unit of a Series or a one-column table, or None if it is not known.

    Examples
    --------
    >>> y = mark_units(pd.DataFrame({"demand": [4.5, 6.0]}), {"demand": "GW"})["demand"]
    >>> unit_of(y[:1]), unit_of(1000 * y)
    ('GW', None)
    """
    if isinstance(series, pd.DataFrame) and series.shape[1] == 1:
        series = series.iloc[:, 0]
    if not isinstance(series, pd.Series) or not isinstance(series.attrs.get("units"), Mapping):
        return None
    return if_unchanged(series.attrs["units"].get(series.name), series)
