"""The exercises of lesson 6."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import kernel_ridge
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pdlib import KernelRidge, PolynomialRegression, load_cars, rbf_kernel
from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, numbers
from pdlib.classroom.exercises.common import (
    MSE,
    mean_score,
    some_cars,
    validation_error,
    workdays,
)


def cubic_features(x: Vector) -> Matrix:
    # (xz + 1)³ = 1 + 3xz + 3x²z² + x³z³. Each side of the product brings one root of each 3.
    return np.column_stack([x**0, np.sqrt(3) * x, np.sqrt(3) * x**2, x**3])


def kernel_objective(alpha: Vector, K: Matrix, y: Vector, penalty: float) -> float:
    residuals = y - K @ alpha
    return float(np.sum(residuals**2) + penalty * alpha @ K @ alpha)  # ‖θ‖² = αᵀKα


def kernel_predict(X: Matrix, y: Vector, new: Matrix, bandwidth: float, penalty: float) -> Vector:
    K = rbf_kernel(X, X, bandwidth=bandwidth)
    alpha = np.linalg.solve(K + penalty * np.eye(len(X)), y)
    return rbf_kernel(new, X, bandwidth=bandwidth) @ alpha  # each new input against every example


def seasonal_model(X: Any, y: Any, folds: Any) -> KernelRidge:
    options = {"bandwidth": np.linspace(0.2, 1, 9), "penalty": [0.01, 0.1, 1]}
    search = GridSearchCV(KernelRidge(), options, cv=folds, scoring="neg_mean_squared_error")
    search.fit(X, y)
    return search.best_estimator_


def kernel_matrix(X: Matrix, Z: Matrix, degree: int) -> Matrix:
    return (X @ Z.T + 1) ** degree  # ** works entry by entry


def car_kernel(X: Any, y: Any, folds: Any) -> Any:
    # This gamma came from trying powers of ten.
    kernel = kernel_ridge.KernelRidge(kernel="rbf", gamma=0.1, alpha=0.1)
    scaled = make_pipeline(StandardScaler(), kernel)
    # This KernelRidge has no intercept, so the targets are standardized too.
    return TransformedTargetRegressor(scaled, transformer=StandardScaler())


def mean_forecast(model: Any, X: Any, name: str, value: float) -> float:
    changed = X.copy()
    changed[name] = value  # the same value in every row
    return model.predict(changed).mean()


def _a_question(rng: np.random.Generator) -> tuple[Any, ...]:
    cars = some_cars(rng)
    X = cars[["weight", "year", "acceleration"]]
    name = str(rng.choice(X.columns))
    return PolynomialRegression(2, 1).fit(X, cars["mpg"]), X, name, X[name].quantile(0.9)


def _dot_products(features: Any) -> Matrix:
    return numbers(features) @ numbers(features).T


def _judge_cubic(answer: Any, x: Vector) -> None:
    features, products = numbers(answer), np.outer(x, x)
    if features.shape != (len(x), 4):
        raise Wrong(f"Wrong shape: expected {(len(x), 4)}, but yours has shape {features.shape}.")
    got, wanted = _dot_products(features), (products + 1) ** 3
    off = abs(got - wanted) / (abs(products) + 1) ** 3
    if off.max() > 1e-4:  # 1.732 will do for √3
        i, j = np.unravel_index(off.argmax(), off.shape)
        raise Wrong(
            f"For x = {x[i]:.4g} and z = {x[j]:.4g}, the dot product of the features should be "
            f"(xz + 1)³ = {wanted[i, j]:.6g}, not {got[i, j]:.6g}."
        )


def _two_tables(degree: int, rng: np.random.Generator) -> tuple[Matrix, Matrix, int]:
    return rng.normal(size=(5, 3)), rng.normal(size=(4, 3)), degree


def _weights(rng: np.random.Generator) -> tuple[Any, ...]:
    x, alpha, y = rng.normal(size=(3, rng.integers(5, 10)))
    return alpha, rbf_kernel(x, x, 1), y, rng.uniform(2, 5)


def _examples(rng: np.random.Generator) -> tuple[Any, ...]:
    X, new = np.split(rng.uniform(-1, 1, (rng.integers(12, 16), 2)), [8])
    return X, rng.normal(6, 1, 8), new, rng.uniform(0.3, 0.7), rng.uniform(0.1, 0.5)


def _by_estimator(X: Matrix, y: Vector, new: Matrix, bandwidth: float, penalty: float) -> Vector:
    model = KernelRidge(bandwidth=bandwidth, penalty=penalty, free_intercept=False)
    return model.fit(X, y).predict(new)


def _two_inputs(_: object) -> tuple[Any, ...]:
    X, y = workdays()
    return X.assign(day=X.index.day_of_year), y, KFold(2)


def _judge_seasonal(answer: Any, X: Any, y: Any, folds: Any) -> str:
    error = validation_error(answer, KernelRidge, X, y, folds)
    if error >= 0.0915:
        raise Wrong(f"Its validation error is {error:.4g}, not below 0.0915.")
    return f"Its validation error is {error:.4g}. The calendar knows what a thermometer cannot."


def _cars(_: object) -> tuple[Any, ...]:
    cars = load_cars()
    X = cars[["cylinders", "displacement", "weight", "acceleration", "year"]]
    return X, cars["mpg"], KFold(5, shuffle=True, random_state=0)


def _judge_car_kernel(answer: Any, X: Any, y: Any, folds: Any) -> str:
    rmse = np.sqrt(-mean_score(answer, kernel_ridge.KernelRidge, X, y, folds, MSE, kernel="rbf"))
    if not rmse < 2.9:
        raise Wrong(f"Its RMSE is {rmse:.4g}, not below 2.9.")
    return f"Its RMSE is {rmse:.2f} miles per gallon."


EXERCISES = [
    Exercise(
        mean_forecast,
        "Make changed = X.copy(). Then changed[name] = value sets that column in every row. Return "
        "the mean of the model's predictions for that table.",
        _a_question,
        {
            "That is the mean forecast for the real table. Predict for the changed one.": (
                lambda model, X, *_: model.predict(X).mean()
            ),
            "That is the forecast for one average row. Predict for every row, and then average.": (
                lambda model, X, *a: mean_forecast(model, X.mean().to_frame().T, *a)
            ),
        },
    ),
    Exercise(
        cubic_features,
        "Expand (xz + 1)³. Write each of its four terms as something in x times the same thing "
        "in z.",
        lambda rng: (rng.uniform(-2, 2, rng.integers(6, 10)),),
        {
            "Those are plain monomials. The expansion has coefficients too.": lambda x: np.vander(
                x, 4
            ),
            "Your 3 is counted twice, once for x and once for z. Use its root.": lambda x: (
                np.vander(x, 4) * [1, 3, 3, 1]
            ),
        },
        judge=_judge_cubic,
        key=_dot_products,
    ),
    Exercise(
        kernel_matrix,
        "X @ Z.T has the dot product of every row of X with every row of Z. Add 1, and use **.",
        [partial(_two_tables, degree) for degree in (2, 3, 4)],
        {
            "The + 1 is missing, so only the monomials of degree d remain.": lambda X, Z, d: (
                (X @ Z.T) ** d
            ),
            "Add the 1 before you take the power.": lambda X, Z, d: (X @ Z.T) ** d + 1,
            "It is transposed. Give each row of X a row.": lambda X, Z, d: kernel_matrix(Z, X, d),
        },
    ),
    Exercise(
        kernel_objective,
        "The predictions at the examples are K @ alpha. The penalty is on θ, not on α.",
        _weights,
        {
            "You penalized αᵀα. But ‖θ‖² is αᵀKα.": lambda a, K, y, penalty: (
                kernel_objective(a, K, y, 0) + penalty * a @ a
            ),
            "That is the loss alone. Add the penalty.": lambda a, K, y, _: kernel_objective(
                a, K, y, 0
            ),
            "You averaged the loss. Ours is summed.": lambda a, K, y, penalty: (
                kernel_objective(a, K, y, penalty * len(y)) / len(y)
            ),
        },
    ),
    Exercise(
        kernel_predict,
        "You need two kernel matrices: the examples against themselves to find α, and the new "
        "inputs against the examples to predict.",
        _examples,
        {
            "λ is missing. Add it to the diagonal of K.": lambda X, y, new, s, _: kernel_predict(
                X, y, new, s, 0
            ),
            "You forgot the 2 in 2σ².": lambda X, y, new, s, penalty: kernel_predict(
                X, y, new, s / 2**0.5, penalty
            ),
            "Those are predictions at X. Predict at new.": lambda X, y, _, *a: kernel_predict(
                X, y, X, *a
            ),
            "KernelRidge scales its inputs, and this exercise does not.": _by_estimator,
            "That is α. Use it to predict at new.": lambda X, y, _, s, penalty: np.linalg.solve(
                rbf_kernel(X, X, s) + penalty * np.eye(len(X)), y
            ),
        },
    ),
    Exercise(
        seasonal_model,
        'Give GridSearchCV pdlib\'s KernelRidge(), with np.linspace(0.2, 1, 9) for "bandwidth" '
        'and [0.01, 0.1, 1] for "penalty". Pass cv=folds and scoring="neg_mean_squared_error". '
        "After fit, return its best_estimator_.",
        _two_inputs,
        judge=_judge_seasonal,
        trials=1,
    ),
    Exercise(
        car_kernel,
        'Chain a scaler and scikit-learn\'s KernelRidge(kernel="rbf"). That model has no '
        "intercept, so standardize the targets too, with TransformedTargetRegressor. Keep alpha "
        "at 0.1, and try powers of ten for gamma. The check tells you each model's RMSE.",
        _cars,
        judge=_judge_car_kernel,
        trials=1,
    ),
]
