"""The scoreboard: each lesson's forecasts, scored again for the lessons after it."""

import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from pdlib import _checks
from pdlib.datasets import load_peak_demand, seven_inputs
from pdlib.models import PolynomialRegression, RBFRegression
from pdlib.plots.scores import plot_rmses

SEVEN = slice(None)
KERNEL = TransformedTargetRegressor(
    make_pipeline(MinMaxScaler((-1, 1)), KernelRidge(kernel="rbf", gamma=1 / 8, alpha=0.01)),
    transformer=StandardScaler(),
)
BOOSTING = GradientBoostingRegressor(
    n_estimators=150, max_depth=2, min_samples_leaf=5, random_state=0
)
ENTRIES = [  # the lesson that adds it, its name, the model, and its inputs
    (3, "line, temperature", PolynomialRegression(degree=1), ["temperature"]),
    (3, "degree 4, + workday", PolynomialRegression(degree=4), ["temperature", "workday"]),
    (3, "line, seven inputs", PolynomialRegression(degree=1), SEVEN),
    (3, "degree 2, seven inputs", PolynomialRegression(degree=2), SEVEN),
    (3, "degree 4, seven inputs", PolynomialRegression(degree=4), SEVEN),
    (4, "degree 4, ridge", PolynomialRegression(degree=4, penalty=3), SEVEN),
    (4, "degree 2, ridge", PolynomialRegression(degree=2, penalty=1), SEVEN),
    (5, "100 RBFs", RBFRegression(centers=100, bandwidth=2, penalty=1e-5), SEVEN),
    (6, "RBF kernel", KERNEL, SEVEN),
    (6, "gradient boosting", BOOSTING, SEVEN),
]


def _residuals(lesson: int) -> pd.DataFrame:
    """Return the validation residuals, in MW, of each forecast up to and including `lesson`."""
    X, y = seven_inputs(load_peak_demand().loc[:"2013"])
    splits, found = list(TimeSeriesSplit(n_splits=4, test_size=90).split(X)), pd.DataFrame()
    for added, name, model, inputs in ENTRIES:
        if added <= lesson:
            table, parts = X.loc[:, inputs], []
            for train, held in splits:
                fitted = clone(model).fit(table.iloc[train], y.iloc[train])
                parts.append(y.iloc[held] - fitted.predict(table.iloc[held]))
            found[name] = 1000 * pd.concat(parts)
    return found


def earlier_scores(lesson: int) -> pd.Series:
    """Return the validation RMSE, in MW, of each forecast from the lessons before `lesson`.

    All are scored on the days of 2012-2013, under `TimeSeriesSplit(n_splits=4, test_size=90)`.

    Examples
    --------
    >>> round(earlier_scores(lesson=4)["line, temperature"])
    860
    """
    return (_residuals(_checks.whole(lesson, "lesson") - 1) ** 2).mean() ** 0.5


def draw_scoreboard(lesson: int) -> Axes:
    """Draw the validation RMSE of each forecast up to `lesson`, with its 95% interval."""
    residuals = _residuals(_checks.whole(lesson, "lesson", 3))
    new = [name for added, name, *_ in ENTRIES if 3 < added == lesson]
    return plot_rmses(residuals, "validation RMSE (MW)", new=new)
