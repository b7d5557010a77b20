"""Test inputs and scoring that the exercises of several lessons share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import KFold, cross_validate

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Wrong, numbers
from pdlib.datasets import load_cars, load_peak_demand

MSE = "neg_mean_squared_error"
FOLDS = KFold(10, shuffle=True, random_state=0)


def three_folds(shuffle: int) -> KFold:
    """Return the folds of a trial whose answer is one choice from a few.

    On random data a wrong search often makes the right choice by luck. So these trials fix the
    rows, and list shuffles on which each usual wrong search chooses otherwise. The seed changes
    only what leaves that so, such as the targets' units. The rows divide evenly into the folds, so
    that pooling the residuals gives the same error as averaging over the folds.
    """
    return KFold(3, shuffle=True, random_state=shuffle)


def workdays(_: object = None) -> tuple[pd.DataFrame, pd.Series]:
    """Return the lessons' `X` and `y`."""
    days = load_peak_demand().loc[:"2013"].query("workday")
    return days[["temperature"]], days["demand"]


def some_workdays(rng: np.random.Generator) -> tuple[Vector, Vector]:
    """Return the temperatures and demands of 200 random workdays."""
    X, y = workdays()
    rows = rng.choice(len(y), 200, replace=False)
    return X.to_numpy()[rows, 0], y.to_numpy()[rows]


def some_cars(rng: np.random.Generator, count: int = 150) -> pd.DataFrame:
    """Return random rows of the table of cars."""
    return load_cars().sample(count, random_state=rng)


def judge_mileage(answer: Any, expected: Any, cars: pd.DataFrame) -> None:
    """Insist on a fitted model that predicts from weight and year what `expected` does."""
    if not hasattr(answer, "predict"):
        raise Wrong("Return the fitted model itself, not its weights or its predictions.")
    inputs = cars[["weight", "year"]]
    names = list(getattr(answer, "feature_names_in_", []))
    if names and sorted(names) != list(inputs):
        raise Wrong(f"Your model's inputs are {names}. Use only weight and year.")
    try:
        got = numbers(answer.predict(inputs[names] if names else inputs.to_numpy())).ravel()
    except ValueError as error:
        raise Wrong(f"Your model cannot predict from weight and year. {error}") from None
    wanted = expected.predict(inputs)
    if got.shape != wanted.shape:
        raise Wrong(f"For {len(wanted)} cars your model predicts {len(got)} numbers.")
    if not np.allclose(got, wanted, rtol=1e-5):
        car = abs(got / wanted - 1).argmax()
        raise Wrong(f"For a test car it should predict {wanted[car]:.7g} mpg, not {got[car]:.7g}.")


def regression(rng: np.random.Generator) -> tuple[Matrix, Vector]:
    """Return a few rows of features, the first of them constant, and targets."""
    m, k = rng.integers(12, 20), rng.integers(3, 6)
    features = np.column_stack([np.ones(m), rng.normal(size=(m, k - 1))])
    return features, 5 + features @ rng.normal(size=k) + rng.normal(size=m)


def _parts(thing: Any) -> Iterator[Any]:
    """Yield a model and every model inside it, such as a pipeline's steps or a search's winner."""
    if isinstance(thing, BaseEstimator):
        yield thing
        thing = list(vars(thing).values())
    if isinstance(thing, list | tuple):
        for each in thing:
            yield from _parts(each)


def _cross_validate(model: Any, X: Any, y: Any, folds: Any, scoring: str) -> dict[str, Any]:
    try:
        return cross_validate(
            model, X, y, cv=folds, scoring=scoring, error_score="raise", return_estimator=True
        )
    except (ValueError, TypeError) as error:
        raise Wrong(f"Your model cannot be fitted: {error}") from None


def validation_error(answer: Any, kind: type, X: Any, y: Any, folds: Any) -> float:
    """Cross-validate the model that a student returned, which must be pdlib's of this `kind`."""
    if not isinstance(answer, kind):
        raise Wrong(f"Return the model itself: pdlib's {kind.__name__}(...).")
    return -_cross_validate(answer, X, y, folds, MSE)["test_score"].mean()


def mean_score(
    answer: Any, kind: type, X: Any, y: Any, folds: Any, scoring: str, kernel: str | None = None
) -> float:
    """Cross-validate a scikit-learn model, which must have a step of this `kind` and `kernel`."""
    if not any(isinstance(part, kind) for part in _parts(answer)) or not hasattr(answer, "fit"):
        raise Wrong(f"Return a model that is built on scikit-learn's {kind.__name__}.")
    results = _cross_validate(answer, X, y, folds, scoring)
    for part in _parts(results["estimator"]):
        is_fitted = isinstance(part, kind) and hasattr(part, "dual_coef_")
        if kernel and is_fitted and (used := vars(part)["kernel"]) != kernel:
            raise Wrong(f"The task asks for kernel={kernel!r}, and yours is {used!r}.")
    return results["test_score"].mean()
