"""The exercises of lesson 3."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, ShuffleSplit, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, one_number
from pdlib.classroom.exercises.common import regression, some_cars, some_workdays, workdays
from pdlib.models import PolynomialRegression
from pdlib.validation import Rows, sweep


def holdout_error(degree: int, X: Matrix, y: Vector, train: Rows, held: Rows) -> float:
    model = PolynomialRegression(degree).fit(X[train], y[train])  # it never sees `held`
    return float(np.mean((model.predict(X[held]) - y[held]) ** 2))


def lucky_seed(X: Any, y: Any) -> int | None:
    for seed in range(100):
        split = ShuffleSplit(1, test_size=0.3, random_state=seed)
        errors = sweep(PolynomialRegression(), "degree", [4, 25], X, y, cv=split)["validation"]
        if errors[25] < errors[4]:
            return seed
    return None


def kfold_indices(m: int, k: int) -> list[tuple[Rows, Rows]]:
    rows = np.arange(m)
    # array_split spreads the remainder, so no row is lost when k does not divide m.
    return [(np.setdiff1d(rows, held), held) for held in np.array_split(rows, k)]


def loo_predictions(features: Matrix, y: Vector) -> Vector:
    hat = features @ np.linalg.solve(features.T @ features, features.T)
    residuals = y - hat @ y
    # Left out, example i is missed by r / (1 - h). Its prediction is its target less that miss.
    return y - residuals / (1 - np.diag(hat))


def bias_and_variance(predictions: Vector, true_value: float) -> tuple[float, float]:
    middle = predictions.mean()
    return (middle - true_value) ** 2, np.mean((predictions - middle) ** 2)


def simplest_degree(errors: Vector, margin: float) -> int | None:
    limit = errors.min() + margin
    for degree in range(len(errors)):
        if errors[degree] <= limit:
            return degree
    return None


def best_car_degree(cars: Any, folds: Any) -> int:
    degrees = [1, 2, 3, 4, 5]
    model = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())
    _, scores = validation_curve(
        model,
        cars[["weight", "year"]],
        cars["mpg"],
        cv=folds,
        scoring="neg_mean_squared_error",
        param_name="polynomialfeatures__degree",
        param_range=degrees,
    )
    errors = -scores.mean(axis=1)  # one for each degree
    return degrees[errors.argmin()]


def _a_split(rng: np.random.Generator) -> tuple[Any, ...]:
    x, y = some_workdays(rng)
    return int(rng.integers(2, 6)), x[:, None], y, *np.split(rng.permutation(len(y)), [140])


def _judge_seed(answer: Any, X: Any, y: Any) -> str:
    seed = one_number(answer)
    if seed not in range(100):
        raise Wrong(f"Return a seed that the explorer can show, from 0 to 99, not {seed:g}.")
    split = ShuffleSplit(1, test_size=0.3, random_state=int(seed))
    low, high = sweep(PolynomialRegression(), "degree", [4, 25], X, y, split)["validation"]
    scores = f"With seed {seed:.0f}, degree 25 scores {high:.3g} and degree 4 scores {low:.3g}."
    if high >= low:
        raise Wrong(f"{scores} Those are its validation errors. Try other seeds.")
    hottest = X.to_numpy()[next(split.split(X))[1]].max()
    return f"{scores} It validates nothing above {hottest} °C, so it misses the wild end."


def _uneven(rng: np.random.Generator) -> tuple[int, int]:
    k = int(rng.integers(3, 8))
    return k * int(rng.integers(4, 9)) + int(rng.integers(2, k)), k


def _judge_folds(answer: Any, m: int, k: int) -> None:
    try:
        rows = np.arange(m)  # indexing accepts row numbers and Boolean masks alike
        pairs = [(list(rows[list(train)]), list(rows[list(held)])) for train, held in answer]
    except (TypeError, ValueError, IndexError):
        raise Wrong(
            "Return (train, held) pairs, each part whole numbers from 0 to m - 1."
        ) from None
    if len(pairs) != k:
        raise Wrong(f"With k = {k} there should be {k} pairs, not {len(pairs)}.")
    if any(set(train) & set(held) for train, held in pairs):
        raise Wrong("A row is in both train and held, so the model would see its answer.")
    if all(len(train) < len(held) for train, held in pairs):
        raise Wrong("The parts are swapped: train, the larger, comes first.")
    validated = sorted(row for _, held in pairs for row in held)
    if len(validated) > len(set(validated)):
        raise Wrong("A row is held out twice. Divide the rows once, not anew for each fold.")
    if validated != list(range(m)):
        raise Wrong(f"With m = {m} and k = {k}, some rows are never held out. Mind the remainder.")
    if any(sorted(train + held) != validated for train, held in pairs):
        raise Wrong("Each train should hold every row that is not in its held, once.")
    if np.ptp([len(held) for _, held in pairs]) > 1:
        raise Wrong("The folds' sizes differ by more than 1. Spread the remainder.")


def _fitted(features: Matrix, y: Vector) -> Vector:
    return features @ np.linalg.lstsq(features, y, rcond=None)[0]


def _near_ties(rng: np.random.Generator) -> tuple[Vector, float]:
    """Return a curve with a plateau just outside the margin, and then degrees just inside it."""
    margin, lowest = rng.uniform(0.01, 0.1), rng.uniform(0.1, 2)
    ranges = (3, 9), (1.1, 1.5), (0.5, 0.9), (0, 0), (0.1, 0.9), (2, 20)  # in margins above it
    counts = rng.integers([1, 2, 1, 1, 1, 1], [4, 5, 5, 2, 3, 5])
    above = [rng.uniform(*each, count) for each, count in zip(ranges, counts, strict=True)]
    return lowest + margin * np.concatenate(above), margin


def _cars_of_degree(degree: int, rng: np.random.Generator) -> tuple[Any, ...]:
    """Return cars with a made-up mileage, so that the best degree is not always the same."""
    cars = some_cars(rng)
    heavy = (cars["weight"] - 3000) / 2000
    mpg = 25 - 30 * heavy**degree + rng.normal(0, 0.5, len(cars))
    return cars.assign(mpg=mpg), KFold(4, shuffle=True, random_state=0)


EXERCISES = [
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
        "Fit PolynomialRegression(degree) to X[train] and y[train]. Predict X[held], and compare "
        "with y[held].",
        _a_split,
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
        _near_ties,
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
        "Loop over seeds. For each, pass cv=ShuffleSplit(1, test_size=0.3, random_state=seed) to "
        'sweep with the degrees [4, 25], and compare the two entries of the "validation" column.',
        workdays,
        judge=_judge_seed,
        trials=1,
    ),
    Exercise(
        kfold_indices,
        "np.array_split(np.arange(m), k) gives the held parts. np.setdiff1d gives the other rows.",
        _uneven,
        judge=_judge_folds,
    ),
    Exercise(
        best_car_degree,
        'Use validation_curve as above, on cars[["weight", "year"]] and cars["mpg"]. Or loop '
        "over the "
        "degrees with cv_error. The check changes the mileages, so the answer varies.",
        [lambda rng: _cars_of_degree(1, rng), lambda rng: _cars_of_degree(3, rng)],
        {
            "One too low. Position 0 in your list is degree 1.": lambda *a: best_car_degree(*a) - 1,
            "You always return 5, as the training error would. Use the "
            "validation error.": lambda *_: 5,
        },
        trials=2,
    ),
    Exercise(
        loo_predictions,
        "The shortcut gives each example's miss when it is left out, and a miss is the target "
        "minus the prediction. Solve that for the prediction.",
        regression,
        {
            "Those predictions come from the fit to all rows. Each row must be left out.": _fitted,
            "Those are the misses. Subtract them from y.": lambda F, y: y - loo_predictions(F, y),
            "The sign is off: subtract the misses from y.": lambda F, y: (
                2 * y - loo_predictions(F, y)
            ),
        },
    ),
]
