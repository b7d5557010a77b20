"""The exercises of lesson 4."""

from typing import Any

import numpy as np

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, one_number
from pdlib.classroom.exercises.common import FOLDS, regression, validation_error, workdays
from pdlib.models import PolynomialRegression
from pdlib.validation import sweep


def ridge_objective(theta: Vector, features: Matrix, y: Vector, penalty: float) -> float:
    misses = features @ theta - y
    return float(misses @ misses + penalty * theta @ theta)  # v @ v is ‖v‖²


def our_penalty(their_lambda: float, m: int) -> float:
    # Multiplying their objective by m leaves its minimum where it was, and gives our summed loss.
    return m * their_lambda / 2


def ridge_weights(features: Matrix, y: Vector, penalty: float) -> np.ndarray:
    shrink = penalty * np.eye(features.shape[1])
    shrink[0, 0] = 0  # the constant's weight is not in the penalty, so not in its gradient
    return np.linalg.solve(features.T @ features + shrink, features.T @ y)


def taming_penalty(X: Any, y: Any, folds: Any) -> float:
    penalties = np.logspace(-10, -3, 29)  # four to a decade: a dip can be narrow
    errors = sweep(PolynomialRegression(50), "penalty", penalties, X, y, cv=folds)
    return errors["validation"].idxmin()


def _problem(rng: np.random.Generator) -> tuple[Matrix, Vector, float]:
    return *regression(rng), rng.uniform(2, 9)


def _weights_too(rng: np.random.Generator) -> tuple[Any, ...]:
    problem = _problem(rng)
    return rng.normal(size=problem[0].shape[1]), *problem


def _loss(theta: Vector, features: Matrix, y: Vector) -> float:
    return ridge_objective(theta, features, y, 0)


def _judge_taming(answer: Any, X: Any, y: Any, folds: Any) -> str:
    if (penalty := one_number(answer)) < 0:
        raise Wrong("A penalty cannot be negative. Return λ itself, not its logarithm.")
    if penalty >= 0.01:
        raise Wrong(f"{penalty:.3g} is not below 0.01. If it is the error, use idxmin, not min.")
    held = validation_error(PolynomialRegression(50, penalty), PolynomialRegression, X, y, folds)
    score = f"λ = {penalty:.2g} has a validation error of {held:.4g}."
    if held >= 0.16:
        raise Wrong(f"{score} That is not below 0.160. The dip is narrow: search a finer grid.")
    return f"{score} So narrow a dip is the luck of these folds. Prefer a wide valley."


EXERCISES = [
    Exercise(
        ridge_objective,
        "Sum the squares of features @ theta - y. Add penalty times the summed squares of theta.",
        _weights_too,
        {
            "That is the loss alone. Add the penalty.": lambda t, F, y, _: _loss(t, F, y),
            "You averaged the loss. Ours is summed.": lambda t, F, y, penalty: (
                _loss(t, F, y) / len(y) + penalty * t @ t
            ),
            "The norm of θ should be squared.": lambda t, F, y, penalty: (
                _loss(t, F, y) + penalty * np.linalg.norm(t)
            ),
        },
    ),
    Exercise(
        our_penalty,
        "Multiply their whole objective by whatever turns the mean into a sum. Then read off "
        "what stands in front of ‖θ‖².",
        lambda rng: (rng.uniform(0.1, 3), int(rng.integers(20, 600))),
        {
            "You forgot their ½.": lambda theirs, m: m * theirs,
            "You forgot that their loss is a mean over m examples.": lambda theirs, _: theirs / 2,
            "Multiply by m: a summed loss needs a larger λ.": lambda theirs, m: theirs / (2 * m),
            "Their ½ halves λ; it does not double it.": lambda theirs, m: 2 * m * theirs,
        },
    ),
    Exercise(
        ridge_weights,
        "Start from penalty * np.eye(k). Which entry of that matrix shrinks the constant's weight?",
        _problem,
        {
            "That shrinks the constant too. Leave its weight free.": lambda F, y, penalty: (
                np.linalg.solve(F.T @ F + penalty * np.eye(F.shape[1]), F.T @ y)
            ),
            "That is plain least squares: λ is missing.": lambda F, y, _: ridge_weights(F, y, 0),
            "You added λ to every entry. It belongs on the diagonal.": lambda F, y, penalty: (
                np.linalg.solve(F.T @ F + penalty, F.T @ y)
            ),
        },
    ),
    Exercise(
        taming_penalty,
        'Sweep the "penalty" of PolynomialRegression(50) over np.logspace, with several values in '
        'each decade and cv=folds. The "validation" column has an idxmin method.',
        lambda _: (*workdays(), FOLDS),
        judge=_judge_taming,
        trials=1,
    ),
]
