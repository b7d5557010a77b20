"""The exercises of lesson 2."""

import math
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, numbers, same
from pdlib.classroom.exercises.common import judge_mileage, some_cars, some_workdays
from pdlib.models import PolynomialRegression


def scale(train: Vector, new: Vector) -> Vector:
    low, high = train.min(), train.max()  # `new` has no say in these
    return 2 * (new - low) / (high - low) - 1


def first_wild_degree(x: Vector, y: Vector) -> int | None:
    # A fit is tame at its training inputs. It goes wild between them, so look there.
    # With fewer days the gaps are wider, and that tends to happen at a lower degree.
    grid = np.linspace(x.min(), x.max(), 500).reshape(-1, 1)
    for degree in range(1, 101):
        if PolynomialRegression(degree).fit(x.reshape(-1, 1), y).predict(grid).min() < 0:
            return degree
    return None


def monomials(x: Vector, degree: int) -> list[float]:
    # A monomial of degree d is a choice of d inputs, repeats allowed, order ignored.
    # Choosing none gives the empty product, 1.
    return [
        math.prod(chosen)
        for d in range(degree + 1)
        for chosen in combinations_with_replacement(x, d)
    ]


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
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
    return model.fit(cars[["weight", "year"]], cars["mpg"])


def _wild_plus(offset: int, x: Vector, y: Vector) -> int:
    return (first_wild_degree(x, y) or 0) + offset


def _gives_up_early(x: Vector, y: Vector) -> int | None:
    return 1 if first_wild_degree(x, y) == 1 else None


def _in_order(values: Any) -> Vector:
    return np.sort(numbers(list(values) if isinstance(values, set) else values), axis=None)


def _judge_monomials(answer: Any, x: Vector, degree: int) -> None:
    got, expected = _in_order(answer), _in_order(monomials(x, degree))
    if same(got, expected):
        return
    raise Wrong(
        f"{len(x)} inputs have {len(expected)} monomials up to degree {degree}. You return "
        f"{len(got)} values" + (", but not the right ones." if len(got) == len(expected) else ".")
    )


def _budget(spare: int, rng: np.random.Generator) -> tuple[int, int]:
    n, degree = map(int, rng.integers(2, 9, 2))
    return n, math.comb(n + degree, degree) + spare


def _one_hot_day(rng: np.random.Generator) -> tuple[Vector, Vector]:
    train = rng.uniform(12, 38, 9)
    return train, np.append(rng.uniform(train.min(), train.max(), 3), 44)


def _judge_curve(answer: Any, cars: Any, degree: int) -> None:
    try:
        judge_mileage(answer, fit_mileage_curve(cars, degree), cars)
    except Wrong as wrong:
        raise Wrong(f"{wrong} The degree was {degree}.") from None


EXERCISES = [
    Exercise(
        power_features,
        "Loop over range(degree + 1), append x**power to a list, and give the list to "
        "np.column_stack.",
        lambda rng: (rng.uniform(1.1, 2, 8), int(rng.integers(2, 6))),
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
        "Take the lowest and the highest value from train alone, and put new through the formula.",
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
        "Loop over degrees 1 to 100. Fit PolynomialRegression(degree) to x.reshape(-1, 1), "
        "predict on the grid, also reshaped, and stop when the lowest prediction is below 0.",
        some_workdays,
        {
            "That is the last tame degree. Return the next.": lambda *a: _wild_plus(-1, *a),
            "One too high: the degree before is wild too.": lambda *a: _wild_plus(1, *a),
            "It finds no wild degree. Check that you predict on the grid and not at x, that one "
            "negative value is enough, and that your loop goes on to degree 100.": _gives_up_early,
        },
    ),
    Exercise(
        monomials,
        "For each d from 0 to degree, combinations_with_replacement(x, d) gives the factors of "
        "each monomial. math.prod multiplies them, and gives 1 for no factors at all.",
        lambda rng: (rng.uniform(1.1, 3, rng.integers(2, 5)), int(rng.integers(2, 5))),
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
        [partial(_budget, spare) for spare in (0, -1, 7)],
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
        "Copy the pipeline above, with PolynomialFeatures(degree=degree). Fit it to "
        'cars[["weight", "year"]] and cars["mpg"].',
        [lambda rng: (some_cars(rng), 2), lambda rng: (some_cars(rng), 3)],
        judge=_judge_curve,
        trials=2,
    ),
]
