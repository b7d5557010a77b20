"""Test inputs and scoring that the exercises of several lessons share."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import KFold, cross_val_score

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Wrong, numbers
from pdlib.datasets import load_cars, load_peak_demand
from pdlib.validation import sweep

FOLDS = KFold(10, shuffle=True, random_state=0)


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
    if got.shape != wanted.shape or not np.allclose(got, wanted, rtol=1e-5):
        raise Wrong(
            f"For a test car it predicts {got[0]:.6g} mpg, and should give {wanted[0]:.6g}."
        )


def regression(rng: np.random.Generator) -> tuple[Matrix, Vector]:
    """Return a few rows of features, the first of them constant, and targets."""
    m, k = rng.integers(12, 20), rng.integers(3, 6)
    features = np.column_stack([np.ones(m), rng.normal(size=(m, k - 1))])
    return features, 5 + features @ rng.normal(size=k) + rng.normal(size=m)


def validation_error(answer: Any, kind: type, X: Any, y: Any, folds: Any) -> float:
    """Cross-validate the model that a student returned, which must be of this `kind`."""
    if not isinstance(answer, kind):
        raise Wrong(f"Return the model itself, as in {kind.__name__}(...).")
    model: Any = answer
    try:
        return sweep(model, "penalty", [model.penalty], X, y, folds)["validation"].item()
    except ValueError as error:
        raise Wrong(f"Your model cannot be fitted: {error}") from None


def mean_score(answer: Any, kind: type, X: Any, y: Any, folds: Any, scoring: str) -> float:
    """Cross-validate a student's scikit-learn model, which must have a step of this `kind`."""
    is_model = isinstance(answer, BaseEstimator) and hasattr(answer, "predict")
    parts = [answer, *answer.get_params().values()] if is_model else []
    if not any(isinstance(part, kind) for part in parts):
        raise Wrong(f"Return a model that is built on scikit-learn's {kind.__name__}.")
    try:
        return cross_val_score(answer, X, y, cv=folds, scoring=scoring, error_score="raise").mean()
    except (ValueError, TypeError) as error:
        raise Wrong(f"Your model cannot be fitted: {error}") from None
