"""The scoreboard: each lesson's forecasts, scored again for the lessons after it."""

import numpy as np
import pandas as pd
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

from pdlib import _checks
from pdlib.datasets import load_peak_demand, seven_inputs
from pdlib.models import PolynomialRegression, RBFRegression

SEVEN = slice(None)
ENTRIES = [  # the lesson that adds it, its name, the model, and its inputs
    (3, "line, temperature", PolynomialRegression(degree=1), ["temperature"]),
    (3, "degree 4, + workday", PolynomialRegression(degree=4), ["temperature", "workday"]),
    (3, "line, seven inputs", PolynomialRegression(degree=1), SEVEN),
    (3, "degree 2, seven inputs", PolynomialRegression(degree=2), SEVEN),
    (3, "degree 4, seven inputs", PolynomialRegression(degree=4), SEVEN),
    (4, "degree 4, ridge", PolynomialRegression(degree=4, penalty=3), SEVEN),
    (4, "degree 2, ridge", PolynomialRegression(degree=2, penalty=1), SEVEN),
    (5, "100 RBFs", RBFRegression(centers=100, bandwidth=2, penalty=1e-5), SEVEN),
]


def earlier_scores(lesson: int) -> pd.Series:
    """Return the validation RMSE, in MW, of each forecast from the lessons before `lesson`.

    All are scored on the days of 2012-2013, under `TimeSeriesSplit(n_splits=4, test_size=90)`.

    Examples
    --------
    >>> round(earlier_scores(lesson=4)["line, temperature"])
    860
    """
    lesson = _checks.whole(lesson, "lesson")
    X, y = seven_inputs(load_peak_demand().loc[:"2013"])
    in_time, scores = TimeSeriesSplit(n_splits=4, test_size=90), pd.Series(dtype=float)
    for added, name, model, inputs in ENTRIES:
        if added < lesson:
            folds = cross_val_score(
                model, X.loc[:, inputs], y, cv=in_time, scoring="neg_mean_squared_error"
            )
            scores[name] = 1000 * np.sqrt(-folds.mean())
    return scores
