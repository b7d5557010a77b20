"""Cross-validation: of one hyperparameter, and by leaving one out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils.parallel import delayed

from pdlib import _checks, _sweeping
from pdlib._checks import Matrix, Vector
from pdlib._folds import Rows, make_folds, take_rows
from pdlib._numerics.leverage import residuals_and_leverage
from pdlib._units import unit_for


def sweep(
    model: BaseEstimator,
    parameter: str,
    values: Iterable[Any],
    X: ArrayLike,
    y: ArrayLike,
    cv: Any = None,
    n_jobs: int | None = None,
    *,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Cross-validate `model` with `parameter` set to each of `values`.

    Parameters
    ----------
    model : estimator
        Any scikit-learn regressor, classifier or pipeline. It is left unchanged.
    parameter : str
        The name of one of its parameters, such as "degree" or "svc__C".
    values : iterable
        The values to try.
    X, y : array-like
        The inputs and targets.
    cv : int, splitter or iterable of (train, validation) rows
        Left out, five folds of shuffled rows, the same every time. Otherwise as in
        scikit-learn, where a number of folds does not shuffle.
    n_jobs : int or None
        How many joblib workers share the work; -1 means all.
    groups : array-like or None
        Group labels, for splitters that need them. With `cv` left out, no group is split.

    Returns
    -------
    DataFrame
        Indexed by value. `train` and `validation` are means over the folds of the mean squared
        error, or of the error rate for a classifier. `validation_se` is the standard deviation
        over folds divided by √folds, or NaN for a single split.

    Examples
    --------
    >>> from pdlib import PolynomialRegression
    >>> x = np.arange(12.0)
    >>> sweep(PolynomialRegression(), "degree", [1, 2], x, x**2, cv=3).round(1)
            train  validation  validation_se
    degree...
    1        41.0       889.0          316.0
    2         0.0         0.0            0.0
    """
    values = _sweeping.values_to_try(model, parameter, values)
    inputs, targets = _sweeping.examples(model, X, y)
    folds = make_folds(cv, X, y, groups, is_classifier(model))
    # A copy of the model for each value. Where one fit can serve many values, they share a copy.
    candidates, order = _sweeping.candidates(model, parameter, values, inputs)

    jobs = []
    for train, held in folds:
        for candidate in candidates:
            jobs.append(delayed(_errors)(candidate, inputs, targets, train, held))
    errors = np.vstack(_sweeping.run(jobs, n_jobs)).reshape(len(folds), len(values), 2)
    training, validation = errors[:, order].T
    with np.errstate(over="ignore", invalid="ignore"):
        standard_errors = pd.DataFrame(validation).sem(axis=1).to_numpy()

    table = pd.DataFrame(
        {
            "train": training.mean(axis=1),
            "validation": validation.mean(axis=1),
            "validation_se": standard_errors,
        },
        index=_sweeping.labels(values, parameter),
    )
    table.attrs["error"] = unit_for(table["validation"], _sweeping.name_of_error(model, y))
    return table


def _errors(model: Any, X: Any, y: Any, train: Rows, held: Rows) -> Matrix:
    """Fit on the `train` rows. Return the error on them, and on the `held` rows."""
    fitted = clone(model).fit(take_rows(model, X, train, train), y[train])
    both = np.concatenate([train, held])
    losses = _sweeping.losses(fitted, take_rows(model, X, both, train), y[both])
    return np.column_stack([losses[: len(train)].mean(axis=0), losses[len(train) :].mean(axis=0)])


def leave_one_out(
    features: ArrayLike, y: ArrayLike, penalties: ArrayLike, free_intercept: bool = True
) -> Vector:
    """Return ridge regression's mean squared leave-one-out error for each penalty.

    Left out, example i is missed by rᵢ / (1 - hᵢᵢ), where r holds the residuals of the one fit to
    all examples and h is its hat matrix. Below, the three lines miss by 3, 1.5 and 3, and the
    three means, which a huge penalty leaves, miss by 3, 1.5 and 4.5.

    Examples
    --------
    >>> leave_one_out([0, 1, 2], [0, 1, 5], penalties=[0, 1e12]).round(2)
    array([ 6.75, 10.5 ])
    """
    Phi = _checks.matrix(features, "features")
    y = _checks.targets(_checks.paired(features, y), len(Phi))
    residuals, one_minus_h = residuals_and_leverage(
        Phi, y, _checks.penalties(penalties), _checks.flag(free_intercept, "free_intercept")
    )
    misses = residuals / one_minus_h  # a row for each example, a column for each penalty
    return np.mean(misses**2, axis=0)
