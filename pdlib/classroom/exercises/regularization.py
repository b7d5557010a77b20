"""The exercises of lesson 4."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from pdlib import PolynomialRegression, load_cars, small_town
from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, one_number
from pdlib.classroom.exercises.common import (
    FOLDS,
    regression,
    three_folds,
    validation_error,
    workdays,
)


def ridge_objective(theta: Vector, features: Matrix, y: Vector, penalty: float) -> float:
    residuals = y - features @ theta
    return float(np.sum(residuals**2) + penalty * np.sum(theta**2))


def our_penalty(their_lambda: float, m: int) -> float:
    # Multiplying their objective by m leaves its minimum where it was, and gives our summed loss.
    return m * their_lambda / 2


def ridge_weights(features: Matrix, y: Vector, penalty: float) -> np.ndarray:
    shrink = penalty * np.eye(features.shape[1])
    shrink[0, 0] = 0  # the constant's weight is not in the penalty, so not in its gradient
    return np.linalg.solve(features.T @ features + shrink, features.T @ y)


def taming_penalty(X: Any, y: Any, folds: Any) -> float:
    model = PolynomialRegression(degree=50)
    options = {"penalty": np.logspace(-10, -3, 29)}  # four to each power of ten: a dip is narrow
    search = GridSearchCV(model, options, cv=folds, scoring="neg_mean_squared_error")
    search.fit(X, y)
    return search.best_params_["penalty"]


def ridge_step(theta: Vector, features: Matrix, y: Vector, penalty: float, rate: float) -> Vector:
    gradient = 2 * features.T @ (features @ theta - y) + 2 * penalty * theta
    return theta - rate * gradient


def best_setting(degrees: Any, penalties: Any, X: Any, y: Any, folds: Any) -> tuple[int, float]:
    model = PolynomialRegression()
    options = {"degree": degrees, "penalty": penalties}  # the search tries every pair
    search = GridSearchCV(model, options, cv=folds, scoring="neg_mean_squared_error")
    search.fit(X, y)
    return search.best_params_["degree"], search.best_params_["penalty"]


def best_car_alpha(X: Any, y: Any, alphas: Any, folds: Any) -> float:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=3), Ridge())
    options = {"ridge__alpha": alphas}
    search = GridSearchCV(model, options, cv=folds, scoring="neg_mean_squared_error")
    search.fit(X, y)
    return search.best_params_["ridge__alpha"]


def largest_coefficients(X: Any, y: Any, prices: list[float]) -> list[float]:
    sizes = []
    for price in prices:
        powers = PolynomialFeatures(9, include_bias=False)
        model = make_pipeline(MinMaxScaler((-1, 1)), powers, Ridge(alpha=price)).fit(X, y)
        sizes.append(np.abs(model[-1].coef_).max())
    return sizes


def shortlist(X: Any, y: Any, alpha: float) -> list[str]:
    model = make_pipeline(StandardScaler(), Lasso(alpha=alpha)).fit(X, y)
    return list(X.columns[model[-1].coef_ != 0])


def _problem(rng: np.random.Generator) -> tuple[Matrix, Vector, float]:
    return *regression(rng), rng.uniform(2, 9)


def _weights_too(rng: np.random.Generator) -> tuple[Any, ...]:
    problem = _problem(rng)
    return rng.normal(size=problem[0].shape[1]), *problem


def _loss(theta: Vector, features: Matrix, y: Vector) -> float:
    return ridge_objective(theta, features, y, 0)


def _judge_taming(answer: Any, X: Any, y: Any, folds: Any) -> str:
    if not 0 <= (penalty := one_number(answer)) < 0.01:
        raise Wrong(f"λ should be at least 0 and below 0.01, not {penalty:.4g}.")
    held = validation_error(PolynomialRegression(50, penalty), PolynomialRegression, X, y, folds)
    score = f"At degree 50, λ = {penalty:.2g} has a validation error of {held:.4g}."
    if held >= 0.16:
        raise Wrong(f"{score} It should be below 0.160.")
    return f"{score} So narrow a dip is the luck of these folds. Do not trust it."


def _near(values: list[float], rng: np.random.Generator) -> list[float]:
    return [float(f"{value * rng.uniform(0.98, 1.02):.4g}") for value in values]


def _a_town(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y, _, _ = small_town(int(rng.integers(1000)))
    return X, y, _near([1e-6, 1e-5, 1e-4, 0.001, 0.1, 10], rng)


def _ridge_paths(X: Any, y: Any, prices: list[float]) -> Matrix:
    powers = np.vander(MinMaxScaler((-1, 1)).fit_transform(X)[:, 0], 10)[:, :-1]
    return np.array([Ridge(price).fit(powers, y).coef_ for price in prices])


def _a_grid(shuffle: int, rng: np.random.Generator) -> tuple[Any, ...]:
    X, y = (part.to_numpy()[2::12][:39] for part in workdays())
    return [1, 2, 4, 8], _near([0.001, 0.1, 10], rng), X, y, three_folds(shuffle)


def _car_search(shuffle: int, rng: np.random.Generator) -> tuple[Any, ...]:
    cars = load_cars().iloc[2::4].iloc[:96]
    X = cars[["cylinders", "displacement", "weight", "acceleration", "year"]]
    return X, cars["mpg"], _near([0.3, 1, 3, 10, 30, 100], rng), three_folds(shuffle)


def _six_inputs(alpha: float, rng: np.random.Generator) -> tuple[Any, ...]:
    cars = load_cars().dropna().drop(columns="origin")
    return cars.drop(columns="mpg"), cars["mpg"], *_near([alpha], rng)


EXERCISES = [
    Exercise(
        largest_coefficients,
        "Start with an empty list. For each price, fit the model, and append "
        "np.abs(model[-1].coef_).max().",
        _a_town,
        {
            "The largest coefficient may be negative. Take np.abs first.": lambda *a: _ridge_paths(
                *a
            ).max(axis=1),
            "That is the sum of the squared coefficients. Return the size of the largest.": (
                lambda *a: (_ridge_paths(*a) ** 2).sum(axis=1)
            ),
        },
    ),
    Exercise(
        ridge_objective,
        "The residuals are y - features @ theta. Sum their squares, and add penalty times the "
        "summed squares of theta.",
        _weights_too,
        {
            "That is the loss alone. Add the penalty.": lambda t, F, y, _: _loss(t, F, y),
            "You averaged the loss. Ours is summed.": lambda t, F, y, penalty: (
                _loss(t, F, y) / len(y) + penalty * t @ t
            ),
            "You left out theta[0]. Here every weight is penalized.": lambda t, F, y, penalty: (
                _loss(t, F, y) + penalty * t[1:] @ t[1:]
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
        'Give GridSearchCV a PolynomialRegression(degree=50) and {"penalty": np.logspace(-10, -3, '
        '29)}, with cv=folds and scoring="neg_mean_squared_error". After fit, look in its '
        "best_params_.",
        lambda _: (*workdays(), FOLDS),
        judge=_judge_taming,
        trials=1,
    ),
    Exercise(
        best_setting,
        "Use two loops, one inside the other. Score each PolynomialRegression with "
        'cross_val_score, passing cv=folds and scoring="neg_mean_squared_error", and remember the '
        "pair with the highest mean score. Or let GridSearchCV do all that.",
        [partial(_a_grid, shuffle) for shuffle in (14, 37, 38)],
        {"The order is (degree, penalty).": lambda *a: best_setting(*a)[::-1]},
        trials=3,
    ),
    Exercise(
        best_car_alpha,
        "Chain the three steps with make_pipeline. Give GridSearchCV that and "
        '{"ridge__alpha": alphas}, with cv=folds and scoring="neg_mean_squared_error". After fit, '
        "look in its best_params_.",
        [partial(_car_search, shuffle) for shuffle in (9, 39, 44)],
        trials=3,
    ),
    Exercise(
        shortlist,
        "Fit a pipeline of a StandardScaler and Lasso(alpha=alpha). Then model[-1].coef_ != 0 says "
        "which inputs it kept, and X.columns[...] picks their names.",
        [partial(_six_inputs, alpha) for alpha in (0.3, 1, 4)],
        {
            "The inputs are still in their own units. Standardize them first.": lambda X, y, a: (
                list(X.columns[Lasso(a).fit(X, y).coef_ != 0])
            ),
            "Those are the inputs that it dropped.": lambda X, y, a: list(
                X.columns.drop(shortlist(X, y, a))
            ),
        },
        trials=3,
        key=sorted,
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
