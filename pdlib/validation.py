"""Cross-validation of one hyperparameter."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, check_cv
from sklearn.utils import _safe_indexing as take_rows  # documented as public, despite its name
from sklearn.utils.parallel import Parallel, delayed

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.solvers import Distinct
from pdlib.features import Scaling
from pdlib.models import Fits, KernelRidge, PolynomialRegression, RBFRegression, predict_all

Rows = NDArray[np.intp]
OURS = (PolynomialRegression, RBFRegression, KernelRidge)  # a subclass may fit differently


def _refit(
    model: Any, parameter: str, values: Sequence[Any], X: Any, y: Any, train: Rows, held: Rows
) -> Matrix:
    """Return the training and validation error for each value, by plain `fit` and `predict`."""
    errors = []
    for value in values:
        fitted = clone(model).set_params(**{parameter: clone(value, safe=False)})
        fitted.fit(take_rows(X, train), y[train])
        for rows in train, held:
            guess = fitted.predict(take_rows(X, rows)).reshape(y[rows].shape)
            errors.append(
                np.mean(guess != y[rows] if is_classifier(model) else (guess - y[rows]) ** 2)
            )
    return np.reshape(errors, (-1, 2))


def _solve_each(
    model: Any, parameter: str, values: Sequence[Any], scaled: Matrix, data: Distinct
) -> Iterator[tuple[Any, Fits]]:
    """Yield positions in `values` with their fits, sharing one decomposition where possible."""
    model = copy(model)
    for setting in values if parameter == "free_intercept" else [model.free_intercept]:
        _checks.flag(setting, "free_intercept")
    if parameter == "penalty":
        penalties = _checks.penalties(values)
        for group in penalties == 0, penalties > 0:  # λ = 0 may have a more exact method
            if group.any():
                yield group, model.solve(scaled, data, penalties[group])
        return
    penalties = np.array([_checks.penalty(model.penalty)])
    nested = type(model) is PolynomialRegression and parameter == "degree" and penalties[0] == 0
    if nested and (fits := PolynomialRegression.solve_degrees(data, values)):
        yield slice(None), fits
        return
    order = list(range(len(values)))
    if parameter in ("degree", "centers"):  # if the largest is too large, say so at once
        order.sort(key=lambda i: -_checks.whole(values[i], parameter, int(parameter == "centers")))
    solve = model.solve
    for i in order:
        setattr(model, parameter, values[i])
        yield [i], solve(scaled, data, penalties)
        if parameter == "bandwidth" and type(model) is RBFRegression:
            solve = model.solve_placed  # placing the centers takes as long as the fit
        if parameter == "centers" and model.bandwidth == "median":
            model.bandwidth = model.bandwidth_  # the median takes longer than the fit


def _share(
    model: Any, parameter: str, values: Sequence[Any], X: Matrix, y: Vector, train: Rows, held: Rows
) -> Matrix:
    """Return what `_refit` would for one of our regressors, without repeating any work."""
    scaling = Scaling.learn(X[train])
    scaled = scaling(X[train])
    data = Distinct.merge(scaled, y[train])
    scatter = ((y[train] - data.y[data.index]) ** 2).sum()  # what no function of x can fit
    inputs, targets = np.vstack([data.X, scaling(X[held])]), np.concatenate([data.y, y[held]])
    what = f"{len(values):,} values on {len(inputs):,} rows"
    _checks.memory(4 * len(values) * len(inputs), what, "Try fewer values.")
    errors = np.empty((len(values), 2))
    for positions, fits in _solve_each(model, parameter, values, scaled, data):
        with np.errstate(over="ignore"):
            squares = (predict_all(fits, inputs) - targets[:, None]) ** 2
            errors[positions, 0] = (scatter + data.counts @ squares[: len(data.X)]) / len(scaled)
            errors[positions, 1] = squares[len(data.X) :].mean(axis=0)
    return np.where(np.isnan(errors), np.inf, errors)  # NaN here is ∞ - ∞, from an overflow


def make_folds(
    cv: Any, X: Any, y: Any, groups: Any = None, classifier: bool = False
) -> list[tuple[Rows, Rows]]:
    """Return the training and held-out row numbers of each split that `sweep` makes of `cv`."""
    if cv is None:
        shuffled = StratifiedKFold if classifier else KFold
        cv = shuffled(5, shuffle=True, random_state=0) if groups is None else GroupKFold(5)
    if isinstance(cv, Real):
        cv = _checks.whole(cv, "cv", least=2)
    count = cv if isinstance(cv, int) else getattr(cv, "n_splits", 0)
    if count > len(y) and not hasattr(cv, "test_size"):  # a ShuffleSplit may repeat rows
        raise ValueError(f"{count} folds need {count} rows, but there are {len(y)}. Lower cv.")
    rows, splitter = np.arange(len(y)), check_cv(cv, y, classifier=classifier)
    if hasattr(splitter, "get_n_splits"):
        count = splitter.get_n_splits(X, y, groups)
        what = f"{count:,} splits of {len(y):,} rows"
        _checks.memory(count * len(y), what, "Use fewer folds, or leave_one_out.")
    try:
        folds = [(rows[train], rows[held]) for train, held in splitter.split(X, y, groups)]
    except IndexError:
        raise ValueError(f"cv must give row numbers from 0 to {len(y) - 1}, not labels.") from None
    if not folds or not all(len(train) and len(held) for train, held in folds):
        raise ValueError("cv must give at least one split, with rows on both sides of each.")
    return folds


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
        Left out, five shuffled folds. Otherwise as in scikit-learn: a number does not shuffle.
    n_jobs : int or None
        How many joblib workers share the work; -1 means all.
    groups : array-like or None
        Group labels, for splitters that need them.

    Returns
    -------
    DataFrame
        Indexed by value. `train` and `validation` are means over the folds of the mean squared
        error, or of the error rate for a classifier. `validation_se` is the standard deviation
        over folds divided by √folds, or NaN for a single split.

    Examples
    --------
    >>> x = np.arange(12.0)
    >>> sweep(PolynomialRegression(), "degree", [1, 2], x, x**2, cv=3).round(1)
            train  validation  validation_se
    degree...
    1        41.0       889.0          316.0
    2         0.0         0.0            0.0
    """
    if not isinstance(model, BaseEstimator) or not hasattr(model, "predict"):
        raise ValueError("model must be an estimator that predicts, such as KernelRidge().")
    _checks.choice(parameter, "parameter", model.get_params())
    if isinstance(values, str) or not isinstance(values, Iterable) or not (values := list(values)):
        raise ValueError(f"values must be a list of at least one {parameter} to try.")
    classifier, ours = is_classifier(model), type(model) in OURS
    units = getattr(y, "attrs", {}).get("units", {}).get(getattr(y, "name", None))

    inputs: Any = X if ours or hasattr(X, "shape") else np.asarray(X)
    if ours or inputs.ndim == 1:
        inputs = _checks.matrix(inputs)
    targets = np.asarray(y)
    _checks.same_length(inputs.shape[0], len(np.atleast_1d(targets)))
    if ours:
        targets = _checks.targets(targets, len(targets))
    elif not classifier or targets.dtype.kind == "f":
        targets = _checks.finite(targets, "y")
    folds = make_folds(cv, inputs, targets, groups, classifier)

    # One job is a fold, or a fold and a value where the values have little work in common.
    together = ours and (parameter in ("penalty", "degree") or n_jobs in (None, 1))
    batches = [values] if together else [[value] for value in values]
    job = delayed(_share if ours else _refit)
    results = Parallel(n_jobs)(
        job(model, parameter, batch, inputs, targets, *fold) for fold in folds for batch in batches
    )
    train, held = np.concatenate(results).reshape(len(folds), len(values), 2).T

    with np.errstate(invalid="ignore", over="ignore"):
        mean = held.mean(axis=1)
        # hypot sums squares without overflow; one split gives 0/0.
        se = np.hypot.reduce(held - mean[:, None], axis=1, initial=0) / np.sqrt(
            len(folds) * (len(folds) - 1)
        )
    table = pd.DataFrame(
        {"train": train.mean(axis=1), "validation": mean, "validation_se": se},
        index=pd.Index(values, name=parameter, tupleize_cols=False),
    )
    squared = "mean squared error" + (f" ({units}²)" if units else "")
    table.attrs["error"] = "error rate" if classifier else squared
    return table
