"""The exercises of lesson 4."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, one_number
from pdlib.classroom.exercises.common import (
    FOLDS,
    regression,
    some_cars,
    validation_error,
    workdays,
)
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


def ridge_step(theta: Vector, features: Matrix, y: Vector, penalty: float, rate: float) -> Vector:
    gradient = 2 * features.T @ (features @ theta - y) + 2 * penalty * theta
    return theta - rate * gradient


def best_setting(degrees: Any, penalties: Any, X: Any, y: Any, folds: Any) -> tuple[int, float]:
    scores = {}
    for degree in degrees:
        errors = sweep(PolynomialRegression(degree), "penalty", penalties, X, y, cv=folds)
        for penalty in penalties:
            scores[degree, penalty] = errors.loc[penalty, "validation"]
    return min(scores, key=lambda pair: scores[pair])  # the pair with the lowest error


def best_car_alpha(X: Any, y: Any, alphas: Any, folds: Any) -> float:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=3), Ridge())
    options = {"ridge__alpha": alphas}
    search = GridSearchCV(model, options, cv=folds, scoring="neg_mean_squared_error")
    return search.fit(X, y).best_params_["ridge__alpha"]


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
        raise Wrong(
            f"{penalty:.3g} is not below 0.01. Two things to check: np.logspace takes exponents, "
            "such as -10 and -3. And idxmin gives the best λ, where min gives its error."
        )
    held = validation_error(PolynomialRegression(50, penalty), PolynomialRegression, X, y, folds)
    score = f"λ = {penalty:.2g} has a validation error of {held:.4g}."
    if held >= 0.16:
        raise Wrong(f"{score} That is not below 0.160. Use degree 50, and a finer grid.")
    return f"{score} So narrow a dip is the luck of these folds. Do not trust it."


def _a_grid(rng: np.random.Generator) -> tuple[Any, ...]:
    x = rng.uniform(-1, 1, (40, 1))
    y = np.sin(rng.uniform(2, 5) * x[:, 0]) + rng.normal(0, 0.3, 40)
    return [1, 3, 5, 7], [1e-4, 0.03, 10.0], x, y, KFold(4, shuffle=True, random_state=0)


def _car_search(lowest: int, rng: np.random.Generator) -> tuple[Any, ...]:
    cars = some_cars(rng, 100)
    X = cars[["cylinders", "displacement", "weight", "acceleration", "year"]]
    alphas = [
        float(f"{alpha:.2g}") for alpha in rng.uniform(1, 9) * np.logspace(lowest, lowest + 10, 6)
    ]
    return X, cars["mpg"], alphas, KFold(4, shuffle=True, random_state=0)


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
        ridge_step,
        "The gradient is 2Φᵀ(Φθ - y) + 2λθ. The new weights are theta minus rate times that.",
        lambda rng: (*_weights_too(rng), rng.uniform(0.002, 0.01)),
        {
            "The penalty's gradient is missing.": lambda t, F, y, _, rate: ridge_step(
                t, F, y, 0, rate
            ),
            "The penalty's gradient is 2λθ, not λθ.": lambda t, F, y, penalty, rate: ridge_step(
                t, F, y, penalty / 2, rate
            ),
            "You stepped uphill. Subtract the gradient.": lambda *a: 2 * a[0] - ridge_step(*a),
            "You lost the 2 in both terms.": lambda *a: (a[0] + ridge_step(*a)) / 2,
            "That is the gradient. Now take the step.": lambda *a: (a[0] - ridge_step(*a)) / a[4],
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
    Exercise(
        best_setting,
        "Use two loops, one inside the other. Score each PolynomialRegression(degree, "
        "penalty) with "
        "cv_error, and remember the pair with the lowest error so far.",
        _a_grid,
        {
            "The order is (degree, penalty).": lambda *a: best_setting(*a)[::-1],
            "You always return the most flexible pair, as the training "
            "error would.": lambda d, p, *_: (
                max(d),
                min(p),
            ),
        },
    ),
    Exercise(
        best_car_alpha,
        'Give GridSearchCV your pipeline and {"ridge__alpha": alphas}, with cv=folds and '
        'scoring="neg_mean_squared_error". After fit, look in its best_params_.',
        [partial(_car_search, -2), partial(_car_search, -6)],  # the winner moves in the list
        {
            "That is the largest alpha, which scores worst. A higher score "
            "is better.": lambda X, y, alphas, _: max(alphas),
            "That is the smallest alpha, as the training error "
            "would choose.": lambda X, y, alphas, _: min(alphas),
        },
        trials=2,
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
]
