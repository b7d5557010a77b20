"""The exercises of lesson 1."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, one_number
from pdlib.classroom.exercises.common import (
    judge_mileage,
    regression,
    some_cars,
    some_workdays,
    workdays,
)
from pdlib.datasets import load_peak_demand
from pdlib.features import Scaling


def mean_squared_error(predictions: Vector, y: Vector) -> float:
    residuals = y - predictions
    # Square first, so that positive and negative residuals cannot cancel.
    return float(np.mean(residuals**2))


def loss_gradient(features: Matrix, y: Vector, theta: Vector) -> Vector:
    predictions = features @ theta  # one for each example
    # predictions - y is minus the residuals.
    return 2 * features.T @ (predictions - y)  # one entry for each weight


def least_squares(x: Vector, y: Vector) -> Vector:
    features = np.column_stack([np.ones(len(x)), x])  # the ones carry the intercept
    return np.linalg.solve(features.T @ features, features.T @ y)


def month_slope(days: Any, month: int) -> float:
    workdays = days[days["workday"]]
    chosen = workdays[workdays.index.month == month]
    line = LinearRegression().fit(chosen[["temperature"]], chosen["demand"])
    return line.coef_[0]


def _slope_of_all_months(days: Any, month: int) -> float:
    workdays = days[days["workday"]]
    return np.polyfit(workdays["temperature"], workdays["demand"], 1)[0]


def comfort_point(x: Vector, y: Vector) -> float:
    # For a fixed c, the V is a line in the new input |x - c|. So fit a line for each c.
    candidates = np.linspace(x.min(), x.max(), 200)
    errors = []
    for c in candidates:
        features = np.column_stack([np.ones(len(x)), np.abs(x - c)])
        theta = np.linalg.solve(features.T @ features, features.T @ y)
        residuals = y - features @ theta
        errors.append(np.mean(residuals**2))
    return candidates[np.argmin(errors)]  # argmin is the position of the lowest error


def baseline_rmse(y_train: Vector, y_new: Vector) -> float:
    guess = y_train.mean()  # the new targets are unknown when we predict
    residuals = y_new - guess
    return float(np.sqrt(np.mean(residuals**2)))


def line_forecast(x: Vector, y: Vector, tomorrow: float) -> float:
    model = LinearRegression().fit(x.reshape(-1, 1), y)
    return model.predict([[tomorrow]])[0]  # a table goes in, and an array comes out


def descend(x: Vector, y: Vector, rate: float, steps: int) -> float:
    theta = 0.0
    for _ in range(steps):
        residuals = y - theta * x  # they change with every step
        derivative = -2 * np.sum(x * residuals)
        theta = theta - rate * derivative
    return theta


def standard_forecast(x: Vector, theta: Vector, new: Vector) -> Vector:
    # The mean and the standard deviation are those of the training inputs.
    standard = (new - x.mean()) / x.std()
    return theta[0] + theta[1] * standard


def fit_mileage(cars: Any) -> LinearRegression:
    # A list of names selects a table, and one name selects a column.
    return LinearRegression().fit(cars[["weight", "year"]], cars["mpg"])


def _weights_too(rng: np.random.Generator) -> tuple[Any, ...]:
    features, y = regression(rng)
    return features, y, rng.normal(size=features.shape[1])


def _another_climate(rng: np.random.Generator) -> tuple[Vector, Vector]:
    x, y = some_workdays(rng)
    y[x.argmin()] = y.min() - 0.1  # the day of lowest demand must not give c away
    return x + rng.uniform(-6, 6), y


def _v_error(x: Vector, y: Vector, c: Any) -> Any:
    """Return the error of the best line in |x - c|, for one c or for each of many."""
    v = abs(np.subtract.outer(c, x))
    return y.var() - (v @ (y - y.mean()) / len(y)) ** 2 / v.var(axis=-1)


def _v_errors(x: Vector, y: Vector) -> Vector:
    return _v_error(x, y, np.linspace(x.min(), x.max(), 200))


@cache
def _comfort_remark() -> str:
    x, y = (np.ravel(part) for part in workdays())
    c = comfort_point(x, y)
    score = f"c = {c:.0f} °C gives an error of {_v_error(x, y, c):.3f}"
    return f"On our workdays, {score}. A new input bent the line."


def _judge_comfort(answer: Any, x: Vector, y: Vector) -> str:
    c, grid = one_number(answer), np.arange(x.min(), x.max(), 0.01)
    errors = _v_error(x, y, grid)
    best = grid[errors.argmin()]
    # The valley is lopsided, so the best whole degree can lie a little more than half a degree
    # away. Any c passes that does as well as one within half a degree.
    if not x.min() <= c <= x.max() or _v_error(x, y, c) > errors[abs(grid - best) < 0.525].max():
        raise Wrong(
            f"In a test climate, c should be within half a degree of {best:.2f}, not {c:.4g}."
        )
    return _comfort_remark()


EXERCISES = [
    Exercise(
        line_forecast,
        "Fit LinearRegression() to x.reshape(-1, 1) and y. Its predict wants a table too, such as "
        "[[tomorrow]].",
        lambda rng: (*some_workdays(rng), rng.uniform(30, 38)),
        {
            "You left out the intercept.": lambda x, y, at: np.polyfit(x, y, 1)[0] * at,
            "x and y are swapped: the inputs come first.": lambda x, y, at: line_forecast(y, x, at),
        },
    ),
    Exercise(
        descend,
        "In each step, find the residuals y - theta * x, then the derivative "
        "-2 * np.sum(x * residuals), and subtract rate times that from theta.",
        lambda rng: (
            *rng.uniform(1, 3, (2, 4)),
            rng.uniform(0.002, 0.005),
            int(rng.integers(3, 7)),
        ),
        {
            "You stepped uphill. Subtract rate times the derivative.": lambda x, y, rate, steps: (
                descend(x, y, -rate, steps)
            ),
            "You lost the 2 in the derivative.": lambda x, y, rate, steps: descend(
                x, y, rate / 2, steps
            ),
            "Your derivative never changes. Compute it again in every step.": (
                lambda x, y, rate, steps: steps * descend(x, y, rate, 1)
            ),
        },
    ),
    Exercise(
        standard_forecast,
        "Subtract x.mean() from new, and divide by x.std(). Multiply that by the slope, theta[1], "
        "and add the intercept, theta[0].",
        lambda rng: (rng.uniform(20, 38, 6), rng.uniform([5, 0.3], [7, 1]), rng.uniform(30, 42, 3)),
        {
            "You used the mean and the spread of new. The line learned those of x.": (
                lambda _, theta, new: standard_forecast(new, theta, new)
            ),
            "This line expects standardized inputs, and you gave it raw ones.": (
                lambda _, theta, new: theta[0] + theta[1] * new
            ),
            "You centered new. Now divide it by the standard deviation of x.": (
                lambda x, theta, new: theta[0] + theta[1] * (new - x.mean())
            ),
        },
    ),
    Exercise(
        mean_squared_error,
        "The residuals are y - predictions. Square them with ** 2, and take np.mean of that.",
        lambda rng: tuple(rng.normal(6, 1, (2, rng.integers(5, 12)))),
        {
            "That is the sum. Divide by the number of examples.": lambda p, y: sum((p - y) ** 2),
            "That is half the error. This course never halves it.": lambda p, y: (
                mean_squared_error(p, y) / 2
            ),
            "That is the root of the error. Leave the root out.": lambda p, y: (
                mean_squared_error(p, y) ** 0.5
            ),
            "You squared the mean. Square each residual first.": lambda p, y: np.mean(p - y) ** 2,
            "That is the mean absolute error. Square the residuals.": lambda p, y: np.mean(
                abs(p - y)
            ),
        },
    ),
    Exercise(
        loss_gradient,
        "The predictions are features @ theta. The gradient has one entry for each column of "
        "features, so multiply features.T by predictions - y, with @. Then double it.",
        _weights_too,
        {
            "You lost the 2 from differentiating the square.": lambda *a: loss_gradient(*a) / 2,
            "The sign is reversed. The gradient points uphill.": lambda *a: -loss_gradient(*a),
            "That is for the mean loss. Ours is the sum.": lambda *a: loss_gradient(*a) / len(a[1]),
        },
    ),
    Exercise(
        least_squares,
        "Build a matrix of two columns with np.column_stack: ones, then x. Then hand the two "
        "sides of the normal equations to np.linalg.solve.",
        some_workdays,
        {
            "The order is reversed: the intercept comes first.": lambda *a: least_squares(*a)[::-1],
            "Those weights are for x scaled to [-1, 1]. Use x as it is.": lambda x, y: (
                least_squares(Scaling.learn(x)(x), y)
            ),
            "You lost the constant. Add a column of ones.": lambda x, y: [x @ y / (x @ x)],
        },
    ),
    Exercise(
        month_slope,
        'workdays = days[days["workday"]] keeps the workdays, and workdays[workdays.index.month '
        "== month] keeps one month of them. A fitted model has its slope in coef_[0].",
        lambda rng: (load_peak_demand().loc[:"2013"], int(rng.choice([1, 2, 3, 6, 7, 11, 12]))),
        {
            "You kept the days off. Use only the workdays.": lambda days, month: month_slope(
                days.assign(workday=True), month
            ),
            "You used all the months. Keep only the one that is asked for.": _slope_of_all_months,
        },
    ),
    Exercise(
        baseline_rmse,
        "The prediction is y_train.mean(). Subtract it from y_new, square, take the mean, and "
        "then np.sqrt.",
        lambda rng: (rng.normal(6, 1, 9), rng.normal(8, 1, 6)),
        {
            "That is the mean squared error. Take its root.": lambda *a: baseline_rmse(*a) ** 2,
            "You used the mean of y_new. The baseline knows only y_train.": lambda _, new: (
                new.std()
            ),
            "That is the RMSE on y_train. Score y_new.": lambda train, _: train.std(),
            "Keep the targets' own units: leave out the 1000.": lambda *a: 1000 * baseline_rmse(*a),
        },
    ),
    Exercise(
        comfort_point,
        "Loop over many values of c between x.min() and x.max(). For each, fit a line to "
        "abs(x - c) and compute its mean squared error. Keep the c with the lowest.",
        _another_climate,
        {
            "That is the lowest error. Return the c that gives it.": lambda *a: _v_errors(*a).min(),
            "That is the position of the lowest error. Return the c at that position.": lambda *a: (
                _v_errors(*a).argmin()
            ),
        },
        judge=_judge_comfort,
    ),
    Exercise(
        fit_mileage,
        'The inputs are cars[["weight", "year"]], and the targets are cars["mpg"]. The fit method '
        "returns the model, so you can return its result.",
        lambda rng: (some_cars(rng),),
        judge=lambda answer, cars: judge_mileage(answer, fit_mileage(cars), cars),
        trials=2,
    ),
]
