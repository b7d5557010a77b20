"""The exercises of lesson 3."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, minmax_scale

from pdlib import PolynomialRegression, load_cars
from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, one_number
from pdlib.classroom.exercises.common import (
    regression,
    some_workdays,
    three_folds,
    validation_error,
    workdays,
)
from pdlib.validation import Rows


def holdout_error(degree: int, X: Matrix, y: Vector, train: Rows, held: Rows) -> float:
    model = PolynomialRegression(degree=degree)
    model.fit(X[train], y[train])  # it never sees the held rows
    residuals = y[held] - model.predict(X[held])
    return float(np.mean(residuals**2))


def time_rounds(m: int, rounds: int, size: int) -> list[tuple[Rows, Rows]]:
    pairs = []
    for start in range(m - rounds * size, m, size):  # the first held row of each round
        pairs.append((np.arange(start), np.arange(start, start + size)))
    return pairs


def same_as_today(y: Vector) -> float:
    residuals = y[1:] - y[:-1]  # each day, minus the day before it
    return float(np.sqrt(np.mean(residuals**2)))


def lucky_seed(X: Any, y: Any) -> int | None:
    for seed in range(100):
        split = ShuffleSplit(n_splits=1, test_size=0.3, random_state=seed)
        errors = {}
        for degree in [4, 25]:
            model = PolynomialRegression(degree=degree)
            scores = cross_val_score(model, X, y, cv=split, scoring="neg_mean_squared_error")
            errors[degree] = -scores.mean()  # a score is minus an error
        if errors[25] < errors[4]:
            return seed
    return None


def kfold_indices(m: int, k: int) -> list[tuple[Rows, Rows]]:
    rows = np.arange(m)
    pairs = []
    # array_split spreads the remainder, so no row is lost when k does not divide m.
    for held in np.array_split(rows, k):
        train = np.setdiff1d(rows, held)  # all the other rows
        pairs.append((train, held))
    return pairs


def loo_predictions(features: Matrix, y: Vector) -> Vector:
    hat = features @ np.linalg.solve(features.T @ features, features.T)
    residuals = y - hat @ y
    left_out = residuals / (1 - np.diag(hat))  # each example's residual when it is left out
    return y - left_out  # a residual is y - prediction, so a prediction is y - residual


def bias_and_variance(predictions: Vector, true_value: float) -> tuple[float, float]:
    middle = predictions.mean()
    bias = middle - true_value
    variance = np.mean((predictions - middle) ** 2)
    return bias**2, variance


def simplest_degree(errors: Vector, margin: float) -> int | None:
    limit = errors.min() + margin
    for degree in range(len(errors)):
        if errors[degree] <= limit:
            return degree
    return None


def best_car_degree(cars: Any, folds: Any) -> int:
    X, y = cars[["weight", "year"]], cars["mpg"]
    degrees = [1, 2, 3, 4, 5]
    errors = []
    for degree in degrees:
        features = PolynomialFeatures(degree=degree)
        model = make_pipeline(StandardScaler(), features, LinearRegression())
        scores = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")
        errors.append(-scores.mean())  # a score is minus an error
    return degrees[np.argmin(errors)]  # argmin is the position of the lowest error


def paired_gain(simple: Vector, rich: Vector) -> tuple[float, float]:
    gains = simple - rich  # within each fold, so that a hard fold counts against neither
    return gains.mean(), gains.std(ddof=1) / np.sqrt(len(gains))


def _two_models(rng: np.random.Generator) -> tuple[Vector, Vector]:
    simple = rng.uniform(0.1, 0.3, rng.integers(5, 11))
    return simple, simple - rng.normal(0.02, 0.01, len(simple))


def _a_split(degree: int, rng: np.random.Generator) -> tuple[Any, ...]:
    x, y = some_workdays(rng)
    return degree, x[:, None], y, *np.split(rng.permutation(len(y)), [140])


def _judge_seed(answer: Any, X: Any, y: Any) -> str:
    seed = one_number(answer)
    if seed not in range(100):
        raise Wrong(f"Return a seed from 0 to 99, not {seed:g}.")
    split = ShuffleSplit(1, test_size=0.3, random_state=int(seed))
    low, high = (
        validation_error(PolynomialRegression(degree), PolynomialRegression, X, y, split)
        for degree in (4, 25)
    )
    errors = (
        f"With seed {seed:.0f}, degree 25 has an error of {high:.4g}, and degree 4 of {low:.4g}."
    )
    if high >= low:
        raise Wrong(f"{errors} Degree 25 should have the lower one.")
    hottest = X.to_numpy()[next(split.split(X))[1]].max()
    return (
        f"{errors} It validates no day over {hottest} °C, and the hottest has {X.max().item()} °C."
    )


def _uneven(k: int, rng: np.random.Generator) -> tuple[int, int]:
    return k * int(rng.integers(4, 9)) + int(rng.integers(2, k)), k


def _a_table(rounds: int, size: int, rng: np.random.Generator) -> tuple[int, int, int]:
    return 6 * size + int(rng.integers(1, 5)), rounds, size


def _flaw(pairs: list[tuple[list[int], list[int]]], m: int) -> str | None:
    """Describe the first way in which `pairs` are not folds of `m` rows."""
    for train, held in pairs:
        if both := set(train) & set(held):
            return f"row {min(both)} is in both train and held of one pair"
    validated = [row for _, held in pairs for row in held]
    for row in range(m):
        if (times := validated.count(row)) != 1:
            return f"row {row} should be held out once, not {times} times"
    for train, held in pairs:
        if sorted(train + held) != list(range(m)):
            row = next(row for row in range(m) if (train + held).count(row) != 1)
            return f"a train should hold row {row} once, not {train.count(row)} times"
    sizes = [len(held) for _, held in pairs]
    return f"the folds' sizes {sizes} differ by more than 1" if np.ptp(sizes) > 1 else None


def _pairs(answer: Any, m: int, count: int) -> list[tuple[list[int], list[int]]]:
    """Return the `count` pairs of row numbers that `answer` must hold."""
    try:
        rows = np.arange(m)  # indexing accepts row numbers and Boolean masks alike
        pairs = [(rows[list(train)].tolist(), rows[list(held)].tolist()) for train, held in answer]
    except (TypeError, ValueError, IndexError):
        raise Wrong(
            "Return (train, held) pairs, each part whole numbers from 0 to m - 1."
        ) from None
    if len(pairs) != count:
        raise Wrong(f"Here there should be {count} pairs, not {len(pairs)}.")
    return pairs


def _judge_rounds(answer: Any, m: int, rounds: int, size: int) -> None:
    wanted = _pairs(time_rounds(m, rounds, size), m, rounds)
    for number, (theirs, ours) in enumerate(zip(_pairs(answer, m, rounds), wanted, strict=True), 1):
        if theirs != ours:
            raise Wrong(
                f"With m = {m}, rounds = {rounds} and size = {size}, round {number} should be "
                f"{ours}, not {theirs}."
            )


def _judge_folds(answer: Any, m: int, k: int) -> None:
    pairs = _pairs(answer, m, k)
    if problem := _flaw(pairs, m):
        if not _flaw([(held, train) for train, held in pairs], m):
            raise Wrong("The parts are swapped: train, the larger, comes first.")
        raise Wrong(f"With m = {m} and k = {k}, {problem}.")


def _fitted(features: Matrix, y: Vector) -> Vector:
    return features @ np.linalg.lstsq(features, y, rcond=None)[0]


def _near_ties(rng: np.random.Generator) -> tuple[Vector, float]:
    """Return a curve with a plateau just outside the margin, and then degrees just inside it."""
    margin, lowest = rng.uniform(0.01, 0.1), rng.uniform(0.1, 2)
    ranges = (3, 9), (1.1, 1.5), (0.5, 0.9), (0, 0), (0.1, 0.9), (2, 20)  # in margins above it
    counts = rng.integers([1, 2, 1, 1, 1, 1], [4, 5, 5, 2, 3, 5])
    above = [rng.uniform(*each, count) for each, count in zip(ranges, counts, strict=True)]
    return lowest + margin * np.concatenate(above), margin


def _exact_tie(rng: np.random.Generator) -> tuple[Vector, float]:
    """Return a curve whose degree 0 is exactly at the margin. Eighths have no rounding error."""
    return (rng.integers(20, 40) + np.array([2, 5, 1, 0, 1, 9])) / 8, 2 / 8


def _cars(shuffle: int, made_up: list[float] | None, rng: np.random.Generator) -> tuple[Any, ...]:
    """Return cars with their own mileage, or with this Chebyshev series in the weight."""
    cars = load_cars().iloc[::4].iloc[:96].copy()
    # The task asks for no scaler, so rounding must not choose the degree of a model without one.
    cars[["weight", "year"]] = minmax_scale(cars[["weight", "year"]], (-1, 1))
    if made_up:
        noise = np.sin(np.arange(96) ** 2) / 10
        cars["mpg"] = np.polynomial.Chebyshev(made_up)(cars["weight"].to_numpy()) + noise
    return cars.assign(mpg=cars["mpg"] * rng.uniform(0.8, 1.2)), three_folds(shuffle)


EXERCISES = [
    Exercise(
        time_rounds,
        "The first held row is m - rounds * size, and each round starts size rows later. With that "
        "start, train is np.arange(start), and held is np.arange(start, start + size).",
        [partial(_a_table, rounds, size) for rounds, size in [(2, 3), (3, 2), (4, 1)]],
        {
            "Each pair is (train, held), in that order.": lambda *a: [
                pair[::-1] for pair in time_rounds(*a)
            ],
            "List the earliest round first.": lambda *a: time_rounds(*a)[::-1],
            "You also train on the rows after the held ones, which are the future.": lambda m, *a: [
                (np.setdiff1d(np.arange(m), held), held) for _, held in time_rounds(m, *a)
            ],
        },
        judge=_judge_rounds,
    ),
    Exercise(
        same_as_today,
        "The real demands are y[1:], and their forecasts are y[:-1]. Square the differences, take "
        "the mean, and then the root.",
        lambda rng: (rng.normal(6, 1, rng.integers(8, 15)),),
        {
            "That is the mean squared error. Take its root.": lambda y: same_as_today(y) ** 2,
            "Square the residuals before you take their mean.": lambda y: abs(np.diff(y).mean()),
            "Leave the result in the units of y.": lambda y: 1000 * same_as_today(y),
        },
    ),
    Exercise(
        paired_gain,
        "Subtract rich from simple, to get a gain for each fold. Return their mean, and "
        "np.std(gains, ddof=1) divided by the root of their number.",
        _two_models,
        {
            "The sign is reversed: a gain is simple minus rich.": lambda a, b: paired_gain(b, a),
            "That is the standard deviation. Divide it by the root of the number of folds.": (
                lambda a, b: (np.mean(a - b), np.std(a - b, ddof=1))
            ),
            "Nearly. Pass ddof=1 to np.std.": lambda a, b: (
                np.mean(a - b),
                np.std(a - b) / np.sqrt(len(a)),
            ),
        },
    ),
    Exercise(
        bias_and_variance,
        "Both parts use predictions.mean(). The bias compares it with true_value, and the variance "
        "compares each prediction with it.",
        lambda rng: (rng.normal(3, 1, 7), rng.uniform(5, 7)),
        {
            "The order is (bias², variance).": lambda *a: bias_and_variance(*a)[::-1],
            "That is the bias. Square it.": lambda p, true: (p.mean() - true, p.var()),
            "Measure the variance from the mean prediction, not from the truth.": lambda p, true: (
                (p.mean() - true) ** 2,
                np.mean((p - true) ** 2),
            ),
            "That is the standard deviation. Square it.": lambda p, true: (
                (p.mean() - true) ** 2,
                p.std(),
            ),
        },
    ),
    Exercise(
        holdout_error,
        "Fit pdlib's PolynomialRegression(degree=degree) to X[train] and y[train]. Predict "
        "X[held], and compare with y[held].",
        [partial(_a_split, degree) for degree in (3, 1, 5, 2, 4)],
        {
            "Your model saw the held rows. Fit it to the training rows alone.": (
                lambda d, X, y, _, held: holdout_error(d, X, y, np.arange(len(y)), held)
            ),
            "That is the training error. Score the held rows.": lambda d, X, y, train, _: (
                holdout_error(d, X, y, train, train)
            ),
            "You fitted the held rows. Fit train, and only score held.": lambda d, X, y, _, held: (
                holdout_error(d, X, y, held, held)
            ),
            "That is the sum. Take the mean.": lambda *a: holdout_error(*a) * len(a[4]),
        },
    ),
    Exercise(
        simplest_degree,
        "The limit is errors.min() + margin. Loop over range(len(errors)), and return the first "
        "degree whose error is not above it.",
        [_near_ties, _near_ties, _near_ties, _near_ties, _exact_tie],
        {
            "That degree has the lowest error. A simpler one nearly ties.": lambda e, _: e.argmin(),
            "That is the highest near-tie. Return the lowest.": lambda e, margin: np.flatnonzero(
                e <= e.min() + margin
            )[-1],
            "That is the error. Return its degree.": lambda e, margin: e[
                simplest_degree(e, margin)
            ],
        },
    ),
    Exercise(
        lucky_seed,
        "Loop over seeds. For each, score degrees 4 and 25 with cross_val_score, passing "
        "cv=ShuffleSplit(n_splits=1, test_size=0.3, random_state=seed) and "
        'scoring="neg_mean_squared_error". The higher score has the lower error.',
        workdays,
        judge=_judge_seed,
        trials=1,
    ),
    Exercise(
        kfold_indices,
        "np.array_split(np.arange(m), k) gives the held parts. np.setdiff1d gives the other rows.",
        [partial(_uneven, k) for k in (5, 3, 7)],
        judge=_judge_folds,
    ),
    Exercise(
        best_car_degree,
        "For each degree, chain a StandardScaler, PolynomialFeatures and LinearRegression. Score "
        'that on cars[["weight", "year"]] and cars["mpg"] with cross_val_score, passing cv=folds '
        'and scoring="neg_mean_squared_error". The check tries other cars, so the answer varies.',
        [
            *(partial(_cars, shuffle, None) for shuffle in (0, 2, 24)),  # degrees 2, 3 and 4 win
            partial(_cars, 0, [25]),  # 1 wins, and 0 would
            partial(_cars, 0, [25, 0, 0, 0, 0, 10, 2]),  # 5 wins, and 6 would
        ],
        {
            "One too low. Position 0 in your list is degree 1.": lambda *a: best_car_degree(*a) - 1,
        },
    ),
    Exercise(
        loo_predictions,
        "Left out, example i has the residual r[i] / (1 - H[i, i]), where r holds the residuals "
        "of the fit to all rows and H is its hat matrix. A residual is the target minus the "
        "prediction. Solve that for the prediction.",
        regression,
        {
            "Those predictions come from the fit to all rows. Each row must be left out.": _fitted,
            "Those are the residuals. Subtract them from y.": lambda F, y: (
                y - loo_predictions(F, y)
            ),
            "The sign is off: subtract the residuals from y.": lambda F, y: (
                2 * y - loo_predictions(F, y)
            ),
        },
    ),
]
