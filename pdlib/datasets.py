"""The course's tables.

The bundled electricity tables name their units in ``attrs["units"]``, where plots find them.
A unit stays with any choice of rows, but not with changed values such as ``np.log(demand)``.
"""

from functools import cache
from os import PathLike

import numpy as np
import pandas as pd

from pdlib._own_file import read_daily_peaks
from pdlib._paths import DATA
from pdlib._units import mark_units


@cache
def _victoria() -> pd.DataFrame:
    raw = pd.read_csv(DATA / "victoria_half_hourly.csv.gz")
    # Without its UTC offset, a time is what Melbourne's clocks showed.
    time = pd.DatetimeIndex(raw["time"].to_numpy(dtype="U16").astype("datetime64[ns]"), name="time")
    columns = {
        "temperature": raw["temperature"].to_numpy(),
        "hour": time.hour + time.minute / 60,
        "workday": (time.day_of_week < 5) & (raw["holiday"].to_numpy() == 0),
        "demand": raw["demand"].to_numpy() / 1000,
    }
    return pd.DataFrame(columns, index=time)


def _with_units(table: pd.DataFrame) -> pd.DataFrame:
    return mark_units(table, {"temperature": "°C", "demand": "GW"})


def load_half_hourly_demand() -> pd.DataFrame:
    """Return Victoria's `temperature` (°C), `hour`, `workday` and `demand` (GW) by half hour.

    The index is the time in Melbourne's time zone. `hour` is what the clocks there showed.

    Examples
    --------
    >>> load_half_hourly_demand().shape
    (52608, 4)
    """
    return _with_units(_victoria().tz_localize("Australia/Melbourne", ambiguous="infer").copy())


def load_peak_demand(
    path: str | PathLike | None = None,
    *,
    date: str | None = None,
    temperature: str | None = None,
    demand: str | None = None,
    date_format: str = "",
    timezone: str = "",
    thousands: str = "",
    one_place: bool = False,
) -> pd.DataFrame:
    """Return each day's high `temperature`, peak `demand` and `workday`, indexed by `date`.

    Parameters
    ----------
    path
        Your own CSV, daily or finer, which keeps its own units. Without it, the table is
        Victoria's, in °C and GW.
    date, temperature, demand
        Your columns' names, unless they are date or time, temperature or temp, demand or load.
    date_format
        How your dates are written, such as ``"%d/%m/%Y"``, if the file leaves that in doubt.
    timezone
        Where the readings were taken, such as ``"America/Los_Angeles"``, if your times are in UTC.
    thousands
        ``","`` or ``"."``: the mark that groups thousands, if the file leaves that in doubt.
        The other one is the decimal mark.
    one_place
        Rows with the same time are readings of one place, so take the highest.

    Examples
    --------
    >>> load_peak_demand().shape
    (1096, 3)
    """
    names = {"date": date, "temperature": temperature, "demand": demand}
    if path is not None:
        return read_daily_peaks(path, names, date_format, timezone, thousands, one_place)
    if any([*names.values(), date_format, timezone, thousands, one_place]):
        raise ValueError("These keywords describe your own file. Pass its path too.")
    rows = _victoria()[["temperature", "demand", "workday"]]
    return _with_units(rows.groupby(rows.index.normalize().rename("date")).max())


def seven_inputs(days: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Return lesson 2's seven inputs for a table from `load_peak_demand`, and the demand.

    The inputs are the day's `temperature` and `workday`, the `sine` and `cosine` of its date, and
    three facts about the day before. A day that has no day before it in `days` is left out.

    Examples
    --------
    >>> X, y = seven_inputs(load_peak_demand())
    >>> X.shape
    (1095, 7)
    """
    if not isinstance(days.index, pd.DatetimeIndex) or days.index.hasnans:
        raise ValueError("days needs a date for each row in its index, as from load_peak_demand.")
    if days.index.has_duplicates:
        repeated = days.index[days.index.duplicated()][0]
        raise ValueError(f"days has {repeated:%Y-%m-%d} more than once. Keep one row for each day.")
    angle = 2 * np.pi * days.index.day_of_year / 365.25
    previous = days[["temperature", "demand", "workday"]].shift(freq="D").add_prefix("previous ")
    X = days[["temperature", "workday"]].assign(sine=np.sin(angle), cosine=np.cos(angle))
    X = X.join(previous, how="inner").astype(float)
    if X.empty:
        raise ValueError("No row of days follows the day before it. The inputs need daily rows.")
    X.attrs = days.attrs
    return X, days["demand"].loc[X.index]


def load_tumors() -> pd.DataFrame:
    """Return the Wisconsin breast cancer table: 30 measurements and a `label`.

    The label is +1 for malignant and -1 for benign.

    Examples
    --------
    >>> load_tumors()["label"].value_counts().to_dict()
    {-1: 357, 1: 212}
    """
    from sklearn.datasets import load_breast_cancer  # slow to import, and only needed here

    inputs, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    return inputs.assign(label=1 - 2 * benign)


def load_cars() -> pd.DataFrame:
    """Return the Auto MPG table: 398 cars of 1970-1982, and their `mpg`, or miles per gallon.

    `origin` is a category, and six cars lack their `horsepower`.

    Examples
    --------
    >>> load_cars().shape
    (398, 8)
    """
    return mark_units(pd.read_csv(DATA / "cars.csv"), {"weight": "lb"})
