"""The exercises of lesson 2."""

import math
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from pdlib import PolynomialRegression, small_town
from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, compare, numbers
from pdlib.classroom.exercises.common import judge_mileage, some_cars, some_workdays


def scale(train: Vector, new: Vector) -> Vector:
    low, high = train.min(), train.max()  # `new` has no say in these
    return 2 * (new - low) / (high - low) - 1


def first_wild_degree(x: Vector, y: Vector) -> int | None:
    # A fit is tame at its training inputs. It goes wild between them, so look there.
    # With fewer days the gaps are wider, and that tends to happen at a lower degree.
    grid = np.linspace(x.min(), x.max(), 500).reshape(-1, 1)
    for degree in range(1, 101):
        model = PolynomialRegression(degree=degree).fit(x.reshape(-1, 1), y)
        if model.predict(grid).min() < 0:
            return degree
    return None


def monomials(x: Vector, degree: int) -> list[float]:
    # A monomial of degree d is a choice of d inputs, repeats allowed, order ignored.
    # Choosing none gives the empty product, 1.
    values = []
    for d in range(degree + 1):
        for chosen in combinations_with_replacement(x, d):
            values.append(math.prod(chosen))
    return values


def largest_degree(n: int, limit: int) -> int:
    degree = 0
    while math.comb(n + degree + 1, degree + 1) <= limit:  # would one more degree still fit?
        degree += 1
    return degree


def power_features(x: Vector, degree: int) -> Matrix:
    columns = []
    for power in range(degree + 1):  # x**0 is the column of ones
        columns.append(x**power)
    return np.column_stack(columns)


def fit_mileage_curve(cars: Any, degree: int) -> Any:
    # The scaler comes first, because the powers of a raw year are too alike for the solver.
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=degree), LinearRegression())
    return model.fit(cars[["weight", "year"]], cars["mpg"])


def parabola_forecast(x: Vector, y: Vector, new: Vector) -> Vector:
    model = LinearRegression().fit(np.column_stack([x, x**2]), y)
    return model.predict(np.column_stack([new, new**2]))  # the same two features


def training_errors(X: Any, y: Any, degrees: list[int]) -> list[float]:
    errors = []
    for degree in degrees:
        model = make_pipeline(MinMaxScaler((-1, 1)), PolynomialFeatures(degree), LinearRegression())
        residuals = y - model.fit(X, y).predict(X)
        errors.append(np.mean(residuals**2))
    return errors


def hour_features(hours: Vector) -> Matrix:
    angle = 2 * np.pi * hours / 24  # a day is one full turn
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _wild_plus(offset: int, x: Vector, y: Vector) -> int:
    return (first_wild_degree(x, y) or 0) + offset


def _wild_at_once(rng: np.random.Generator) -> tuple[Vector, Vector]:
    """Return a demand so curved that even the line dips below zero."""
    x = rng.uniform(10, 40, 50)
    return x, np.exp(x / 4) / 2000


def _wild_late(rng: np.random.Generator) -> tuple[Vector, Vector]:
    """Return days with no wide gap between them, on which a fit stays tame beyond degree 50."""
    return np.linspace(10, 40, 270), rng.normal(6, 0.4, 270)


def _in_order(values: Any) -> Vector:
    return np.sort(numbers(list(values) if isinstance(values, set) else values), axis=None)


def _judge_monomials(answer: Any, x: Vector, degree: int) -> None:
    got, expected = _in_order(answer), _in_order(monomials(x, degree))
    if len(got) != len(expected):
        raise Wrong(
            f"{len(x)} inputs have {len(expected)} monomials up to degree {degree}, not {len(got)}."
        )
    compare(got, expected, "the answer, sorted,")


def _numbers_and_degree(count: int, degree: int, rng: np.random.Generator) -> tuple[Vector, int]:
    return rng.uniform(1.1, 2, count), degree


def _budget(spare: int, rng: np.random.Generator) -> tuple[int, int]:
    n, degree = map(int, rng.integers(2, 9, 2))
    return n, math.comb(n + degree, degree) + spare


def _one_hot_day(rng: np.random.Generator) -> tuple[Vector, Vector]:
    train = rng.uniform(12, 38, 9)
    return train, np.append(rng.uniform(train.min(), train.max(), 3), 44)


def _scaling_mends(answer: Any, expected: Any, cars: Any) -> bool:
    """Return whether a pipeline is right once a scaler is put in front of it."""
    if isinstance(answer, Pipeline):
        with suppress(Wrong, ValueError, TypeError):
            X, y = cars[["weight", "year"]], cars["mpg"]
            judge_mileage(make_pipeline(StandardScaler(), clone(answer)).fit(X, y), expected, cars)
            # One that was only fitted to other rows is mended by the new fit, not by the scaler.
            return not np.allclose(clone(answer).fit(X, y).predict(X), expected.predict(X))
    return False


def _judge_curve(answer: Any, cars: Any, degree: int) -> None:
    expected = fit_mileage_curve(cars, degree)
    try:
        judge_mileage(answer, expected, cars)
    except Wrong as wrong:
        reason = (
            " Put a scaler first, before the features. The powers of a raw year are so alike that "
            "the solver cannot tell them apart, and scaling them afterwards is too late."
        )
        mended = _scaling_mends(answer, expected, cars)
        raise Wrong(f"{wrong} The degree was {degree}.{reason if mended else ''}") from None


def _some_degrees(rng: np.random.Generator) -> tuple[Any, ...]:
    X, y, _, _ = small_town(int(rng.integers(1000)))
    return X, y, [1, int(rng.integers(3, 5)), 6]


EXERCISES = [
    Exercise(
        training_errors,
        "In the loop, make a pipeline of a scaler, PolynomialFeatures(degree) and "
        "LinearRegression(). Fit it, and append np.mean((y - model.predict(X)) ** 2).",
        _some_degrees,
        {
            "Those are RMSEs. Leave out the root.": lambda *a: np.sqrt(training_errors(*a)),
            "You added the squares up. Take their mean.": lambda X, y, degrees: (
                len(y) * np.array(training_errors(X, y, degrees))
            ),
        },
    ),
    Exercise(
        parabola_forecast,
        "np.column_stack([x, x**2]) is the table to fit. Build the table for new in the same way, "
        "and give it to the fitted model's predict.",
        lambda rng: (*some_workdays(rng), rng.uniform(12, 38, 4)),
        {
            "That is a straight line. Add the column of squares.": lambda x, y, new: np.polyval(
                np.polyfit(x, y, 1), new
            ),
            "Your model has only the squares. Give it x as well.": lambda x, y, new: np.polyval(
                np.polyfit(x**2, y, 1), new**2
            ),
            "Those are the predictions for x. Predict for new.": lambda x, y, _: parabola_forecast(
                x, y, x
            ),
        },
    ),
    Exercise(
        hour_features,
        "A full turn, 2 * np.pi, takes 24 hours. Give the cosine and the sine of that angle to "
        "np.column_stack.",
        lambda rng: (rng.uniform(0, 24, 6),),
        {
            "The cosine comes first.": lambda hours: hour_features(hours)[:, ::-1],
            "You used the hour itself as the angle. A day should be one full turn.": lambda hours: (
                hour_features(hours * 24 / (2 * np.pi))
            ),
            "That goes round once a year. It should once a day.": lambda hours: hour_features(
                hours * 24 / 365.25
            ),
        },
    ),
    Exercise(
        power_features,
        "Loop over range(degree + 1), append x**power to a list, and give the list to "
        "np.column_stack.",
        [partial(_numbers_and_degree, 4 + 2 * degree, degree) for degree in (3, 2, 5)],
        {
            "You lost the constant. Start at x**0.": lambda *a: power_features(*a)[:, 1:],
            "The highest power is missing. range(degree) stops one short.": lambda x, d: (
                power_features(x, d - 1)
            ),
            "The powers are in rows. Use np.column_stack.": lambda *a: power_features(*a).T,
            "The order is reversed: the constant comes first.": lambda x, d: np.vander(x, d + 1),
        },
    ),
    Exercise(
        scale,
        "Take low and high from train alone. (new - low) / (high - low) maps that range to "
        "[0, 1]. Then stretch and shift it to [-1, 1].",
        _one_hot_day,
        {
            "You scaled by the new rows. Take the range from train.": lambda _, new: scale(
                new, new
            ),
            "The new rows changed your range. Take it from train alone.": lambda train, new: scale(
                np.append(train, new), new
            ),
            "That maps to [0, 1]. Double it, and subtract 1.": lambda *a: (scale(*a) + 1) / 2,
            "You clipped. A new input may fall outside [-1, 1].": lambda *a: scale(*a).clip(-1, 1),
            "You returned the scaled training rows.": lambda train, _: scale(train, train),
        },
    ),
    Exercise(
        first_wild_degree,
        "Loop over degrees 1 to 100. Fit pdlib's PolynomialRegression(degree=degree) to "
        "x.reshape(-1, 1). Predict at the 500 temperatures, also reshaped, and stop when the "
        "lowest prediction is below 0.",
        [some_workdays, some_workdays, _wild_at_once, _wild_late],
        {
            "That is the last tame degree. Return the next.": lambda *a: _wild_plus(-1, *a),
            "One too high: the degree before is wild too.": lambda *a: _wild_plus(1, *a),
        },
        trials=4,
    ),
    Exercise(
        monomials,
        "For each d from 0 to degree, itertools.combinations_with_replacement(x, d) gives the "
        "factors of each monomial. math.prod multiplies them, and gives 1 for no factors at all.",
        [partial(_numbers_and_degree, n, degree) for n, degree in [(2, 2), (4, 3), (3, 4)]],
        {
            "You lost the constant: degree 0 counts too.": lambda *a: monomials(*a)[1:],
            "The highest degree is missing. range(degree) stops one short.": lambda x, degree: (
                monomials(x, degree - 1)
            ),
            "Those are separate powers. The products of different inputs are missing.": (
                lambda x, degree: [1, *(value**d for value in x for d in range(1, degree + 1))]
            ),
            "Some monomials appear more than once: a·b and b·a are the same.": lambda x, degree: [
                math.prod(chosen) for d in range(degree + 1) for chosen in product(x, repeat=d)
            ],
        },
        judge=_judge_monomials,
        key=_in_order,
    ),
    Exercise(
        largest_degree,
        "math.comb(n + d, d) counts the features. Raise d for as long as the count stays at or "
        "below the limit.",
        [
            *(partial(_budget, spare) for spare in (0, -1, 7)),
            lambda rng: (9, int(rng.integers(2, 9))),
        ],
        {
            "That degree is one too high: its features, constant included, pass the limit.": (
                lambda *a: largest_degree(*a) + 1
            ),
            "One more degree fits: the count may equal the limit.": lambda n, limit: largest_degree(
                n, limit - 1
            ),
            "That is one too low: the next degree fits as well.": lambda *a: largest_degree(*a) - 1,
            "The constant is a monomial too. Count it.": lambda n, limit: largest_degree(
                n, limit + 1
            ),
            "You counted separate powers, not all monomials.": lambda n, limit: (limit - 1) // n,
        },
        trials=12,
    ),
    Exercise(
        fit_mileage_curve,
        "Give make_pipeline a StandardScaler, then PolynomialFeatures(degree=degree), then a "
        'LinearRegression. Fit it to cars[["weight", "year"]] and cars["mpg"].',
        [lambda rng: (some_cars(rng), 2), lambda rng: (some_cars(rng), 3)],
        judge=_judge_curve,
        trials=2,
    ),
]
