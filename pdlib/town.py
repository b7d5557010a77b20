"""The made-up town on which each idea is shown first."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pdlib._checks import Vector
from pdlib._units import mark_units

NOISE = 0.35  # its standard deviation, in GW


def true_demand(temperature: ArrayLike) -> Vector:
    """Return the town's demand without its noise: lowest at 21 °C, and a parabola around that."""
    return 5.2 + 0.009 * (np.asarray(temperature) - 21) ** 2


def small_town(seed: int = 1522) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """Return `X` and `y` for ten made-up days, and then `X_new` and `y_new` for thirty more.

    The ten highs are evenly spaced from 10 to 37 °C, and the thirty are random in that range.
    The demand is 5.2 + 0.009(x - 21)² GW, plus noise. The default seed was picked because its
    validation curve has a clear valley.

    Examples
    --------
    >>> X, y, X_new, y_new = small_town()
    >>> X.shape, X_new.shape
    ((10, 1), (30, 1))
    """
    rng = np.random.default_rng(seed)
    highs, noise = np.linspace(10, 37, 10), rng.normal(0, NOISE, 10)
    highs = np.append(highs, rng.uniform(10, 37, 30))
    noise = np.append(noise, rng.normal(0, NOISE, 30))
    days = pd.DataFrame({"temperature": highs, "demand": true_demand(highs) + noise})
    days = mark_units(days, {"temperature": "°C", "demand": "GW"})
    X, y = days[["temperature"]], days["demand"]
    return X[:10], y[:10], X[10:], y[10:]
