"""What `sweep` needs around its loop: checked arguments, shortcuts, workers and progress."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils.parallel import Parallel
from tqdm import tqdm

from pdlib import _checks
from pdlib._checks import Matrix
from pdlib._folds import Rows
from pdlib._numerics.solvers import Many, listed
from pdlib._units import unit_of
from pdlib.models import KernelRidge, PolynomialRegression, RBFRegression

OURS = (PolynomialRegression, RBFRegression, KernelRidge)  # a subclass may fit differently
QUIET_SECONDS = 3


def values_to_try(model: Any, parameter: str, values: Any) -> list[Any]:
    """Return `values` as a list, if `model` predicts and has that `parameter`."""
    if not isinstance(model, BaseEstimator) or not hasattr(model, "predict"):
        raise ValueError("model must be an estimator that predicts, such as KernelRidge().")
    _checks.choice(parameter, "parameter", model.get_params())
    if isinstance(values, str) or not isinstance(values, Iterable) or not (values := list(values)):
        raise ValueError(f"values must be a list of at least one {parameter} to try.")
    return values


def examples(model: Any, X: Any, y: Any) -> tuple[Any, Any]:
    """Return the inputs in a form that `model` takes, and an array of their targets."""
    targets = np.atleast_1d(_checks.paired(X, y))
    if type(model) in OURS:
        X = _checks.matrix(X)
        return X, _checks.targets(targets, len(X))
    if not hasattr(X, "shape") and not any(isinstance(row, str) for row in X):
        with suppress(ValueError):  # rows of different lengths, such as words, stay a list
            X = np.asarray(X)
    if getattr(X, "ndim", None) == 1 and X.dtype.kind in "biuf":  # texts stay as they are
        X = _checks.matrix(X)
    _checks.same_length(X.shape[0] if hasattr(X, "shape") else len(X), len(targets))
    if not is_classifier(model) or targets.dtype.kind == "f":
        targets = _checks.finite(targets, "y")
    return X, targets


def _batches(model: Any, parameter: str, values: list[Any], X: Any) -> list[tuple[list[int], Any]]:
    """Return positions in `values`, each with the setting whose one fit serves them all."""
    alone = [([i], value) for i, value in enumerate(values)]
    if type(model) not in OURS or parameter not in ("penalty", "degree", "centers"):
        return alone
    what = f"{len(values):,} values on {len(X):,} rows"
    _checks.memory(4 * len(values) * len(X), what, "Try fewer values.")
    if parameter == "penalty":  # λ = 0 has its own methods
        penalties = np.array([_checks.penalty(value) for value in values])
        together = np.flatnonzero(penalties).tolist()
        batches = [alone[i] for i in np.flatnonzero(penalties == 0)]
        return [*batches, (together, Many(penalties[together]))] if together else batches
    sizes = [_checks.whole(value, parameter, int(parameter == "centers")) for value in values]
    if type(model) is PolynomialRegression and X.shape[1] == 1 and not listed(model.penalty).any():
        return [(list(range(len(values))), Many(np.array(sizes)))]
    return sorted(alone, key=lambda batch: -batch[1])  # if the largest is too large, say so at once


def candidates(model: Any, parameter: str, values: list[Any], X: Any) -> tuple[list[Any], Rows]:
    """Return copies of `model` that cover `values`, and where each value's result will be."""
    served, settings = zip(*_batches(model, parameter, values, X), strict=True)
    copies = [clone(model).set_params(**{parameter: clone(it, safe=False)}) for it in settings]
    if parameter.endswith("kernel") and "rbf" in values and "polynomial" in values:
        for copy in copies:  # the bandwidth is for one kernel, and the degree for the other
            owner = copy.get_params().get(parameter.rpartition("__")[0], copy)
            if isinstance(owner, KernelRidge):
                unused = "degree" if owner.kernel == "rbf" else "bandwidth"
                setattr(owner, unused, getattr(KernelRidge(), unused))
    return copies, np.argsort(np.concatenate(served))


def run(jobs: list[Any], n_jobs: int | None) -> list[Matrix]:
    """Return the jobs' results. After a few seconds a bar shows progress, until they finish."""
    # Jupyter keeps a red band wherever stderr was written, even once the text is erased.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    with tqdm(jobs, "sweep", leave=False, file=stream, unit="fit", delay=QUIET_SECONDS) as watched:
        return Parallel(n_jobs)(iter(watched))


def losses(fitted: Any, X: Any, y: Any) -> Matrix:
    """Return each row's squared error or mistake, with a column for each value that was fitted."""
    predictions, y = np.reshape(fitted.predict(X), (len(y), -1)), y.reshape(len(y), -1)
    if type(fitted) not in OURS:
        each = predictions != y if is_classifier(fitted) else (predictions - y) ** 2
        return each.mean(axis=1, keepdims=True)
    with np.errstate(over="ignore"):  # in place, since a copy takes as long as the fit
        predictions -= y
        predictions *= predictions
    return np.fmin(predictions, np.inf, out=predictions)  # NaN is ∞ - ∞, from an overflow


def labels(values: list[Any], parameter: str) -> pd.Index:
    """Return `values` as an index, in which None stays None."""
    kind = object if any(value is None for value in values) else None
    return pd.Index(values, kind, name=parameter, tupleize_cols=False)


def name_of_error(model: Any, y: Any) -> str:
    """Return the label for an axis of errors."""
    if is_classifier(model):
        return "error rate"
    unit = unit_of(y)
    return f"mean squared error ({unit}²)" if unit else "mean squared error"
