"""The exercises of lesson 5."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.linear_model import Ridge
from sklearn.metrics import pairwise
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import minmax_scale

from pdlib import RBFRegression, rbf_features, squared_distances
from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong, compare, numbers
from pdlib.classroom.exercises.common import FOLDS, some_cars, validation_error, workdays


def bump_features(x: Vector, centers: Vector, bandwidth: float) -> Matrix:
    gaps = x.reshape(-1, 1) - centers  # a column minus a row: every input against every center
    bumps = np.exp(-(gaps**2) / (2 * bandwidth**2))
    return np.column_stack([np.ones(len(x)), bumps])


def frugal_model(X: Any, y: Any, folds: Any) -> RBFRegression:
    model = RBFRegression(centers=3)
    # σ and λ are searched together, because the best value of one depends on the other.
    options = {"bandwidth": np.linspace(0.2, 1, 9), "penalty": np.logspace(-4, 0, 5)}
    search = GridSearchCV(model, options, cv=folds, scoring="neg_mean_squared_error")
    search.fit(X, y)
    return search.best_estimator_


def pairwise_squares(X: Matrix, Z: Matrix) -> Matrix:
    middle = X.mean(axis=0)
    X, Z = X - middle, Z - middle  # the same shift for both leaves the distances alone
    squares = (X**2).sum(axis=1).reshape(-1, 1) + (Z**2).sum(axis=1) - 2 * X @ Z.T
    return np.maximum(squares, 0)  # rounding can leave a zero slightly negative


def median_trick(X: Matrix) -> float:
    distances = np.sqrt(squared_distances(X, X))
    # Each pair appears twice, which leaves the median as it is. The zeros would lower it.
    return float(np.median(distances[distances > 0]))


def one_bump(x: Vector, center: float, bandwidth: float) -> Vector:
    return np.exp(-((x - center) ** 2) / (2 * bandwidth**2))


def bump_predict(x: Vector, centers: Vector, bandwidth: float, theta: Vector) -> Vector:
    return rbf_features(x, centers, bandwidth) @ theta  # h(x) = θᵀφ(x), for each row


def car_bumps(X: Matrix, y: Vector, new: Matrix, centers: Matrix, bandwidth: float) -> Vector:
    gamma = 1 / (2 * bandwidth**2)
    bumps = pairwise.rbf_kernel(X, centers, gamma=gamma)
    new_bumps = pairwise.rbf_kernel(new, centers, gamma=gamma)  # the same centers
    return Ridge(alpha=0.1).fit(bumps, y).predict(new_bumps)


def _bumps(rng: np.random.Generator) -> tuple[Vector, Vector, float]:
    return rng.uniform(10, 40, rng.integers(7, 12)), rng.uniform(10, 40, 4), rng.uniform(4, 9)


def _as_density(x: Vector, centers: Vector, bandwidth: float) -> Matrix:
    features = bump_features(x, centers, bandwidth)
    features[:, 1:] /= bandwidth * np.sqrt(2 * np.pi)
    return features


def _judge_frugal(answer: Any, X: Any, y: Any, folds: Any) -> str:
    error = validation_error(answer, RBFRegression, X, y, folds)
    score = f"{answer.centers} centers reach a validation error of {error:.4g}."
    if answer.centers > 3:
        raise Wrong(f"{score} The task allows at most 3 centers.")
    if error >= 0.164:
        raise Wrong(f"{score} It should be below 0.164.")
    return f"{score} A cubic, which has four weights, does worse."


def _near(rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    X = rng.normal(size=(rng.integers(20, 30), 3))
    return X, np.vstack([X[:4], X[:12] + 1e-10, X[:3] + 1])


def _far(rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    X, Z = _near(rng)
    return X + 1e8, Z + 1e8


def _judge_squares(answer: Any, X: Matrix, Z: Matrix) -> None:
    got, expected = numbers(answer), cdist(X, Z, "sqeuclidean")
    # A far trial is judged only after a near one has passed.
    far = ", for rows 100,000,000 from the origin," if X.mean() > 1e6 else ""
    compare(got, expected, f"the answer{far}")
    if got.min() < 0:
        raise Wrong(f"One entry is {got.min():.0e}, and its root would be NaN. Raise it to 0.")


def _with_repeats(rng: np.random.Generator) -> tuple[Matrix]:
    # On 16 rows of whole numbers every method is exact, so a repeat's distance is exactly 0.
    X = rng.integers(-99, 99, (10, 2)).astype(float)
    return (np.vstack([X, X[:3], X[:3]]),)


def _nonzero(X: Matrix) -> Vector:
    return pdist(X)[pdist(X) > 0]


def _cars(rng: np.random.Generator) -> tuple[Any, ...]:
    cars = some_cars(rng, 80)
    X, y = minmax_scale(cars[["weight", "year"]], (-1, 1)), cars["mpg"].to_numpy()
    return X[:70], y[:70], X[70:], X[:6], rng.uniform(0.4, 0.6)


EXERCISES = [
    Exercise(
        one_bump,
        "Square x - center, divide by 2 * bandwidth**2 (in brackets), and take np.exp of "
        "minus that.",
        lambda rng: (rng.uniform(15, 35, 6), rng.uniform(20, 30), rng.uniform(4, 9)),
        {
            "You forgot the 2 in 2σ².": lambda x, mu, s: one_bump(x, mu, s / 2**0.5),
            "σ should be squared in 2σ².": lambda x, mu, s: one_bump(x, mu, s**0.5),
            "You multiplied by σ². Put 2 * bandwidth**2 in brackets.": lambda x, mu, s: one_bump(
                x, mu, 1 / s
            ),
            "The minus sign is missing.": lambda *a: 1 / one_bump(*a),
        },
    ),
    Exercise(
        bump_features,
        "x.reshape(-1, 1) - centers has a row for each input and a column for each center. Put "
        "each gap through exp(-gap² / 2σ²), then add the ones with np.column_stack.",
        _bumps,
        {
            "You forgot the 2 in 2σ².": lambda x, mu, s: bump_features(x, mu, s / 2**0.5),
            "σ should be squared in 2σ².": lambda x, mu, s: bump_features(x, mu, s**0.5),
            "You squared the 2 as well: it is 2σ², not (2σ)².": lambda x, mu, s: bump_features(
                x, mu, s * 2**0.5
            ),
            "You lost the constant. Start with a column of ones.": lambda *a: bump_features(*a)[
                :, 1:
            ],
            "The constant goes first, not last.": lambda *a: np.roll(bump_features(*a), -1, axis=1),
            "That is a density. A bump has height 1, with no factor in front.": _as_density,
        },
    ),
    Exercise(
        bump_predict,
        "Build the feature matrix: a column of ones, then a column of bumps for each center. "
        "The predictions are that matrix @ theta.",
        lambda rng: (*_bumps(rng), rng.normal(2, 1, 5)),
        {
            "You lost the constant, theta[0].": lambda *a: bump_predict(*a) - a[3][0],
            "The constant's weight is the first, not the last.": lambda x, mu, s, t: bump_predict(
                x, mu, s, np.roll(t, 1)
            ),
            "You forgot the 2 in 2σ².": lambda x, mu, s, t: bump_predict(x, mu, s / 2**0.5, t),
        },
    ),
    Exercise(
        median_trick,
        "Take the root of pdlib's squared_distances(X, X), keep the entries above 0, and use "
        "np.median.",
        _with_repeats,
        {
            "You counted zeros, of a row to itself or to its repeat.": lambda X: np.median(
                cdist(X, X)
            ),
            "A row and its repeat are at distance 0. Leave that out.": lambda X: np.median(
                pdist(X)
            ),
            "That is a squared distance. Take roots first.": lambda X: np.median(_nonzero(X) ** 2),
            "That is the mean, not the median.": lambda X: _nonzero(X).mean(),
            "You dropped the repeated rows. Keep them, and drop only the zero distances.": (
                lambda X: np.median(pdist(np.unique(X, axis=0)))
            ),
        },
        trials=10,
    ),
    Exercise(
        frugal_model,
        "Give GridSearchCV an RBFRegression(centers=3), with np.linspace(0.2, 1, 9) for "
        '"bandwidth" and np.logspace(-4, 0, 5) for "penalty". Pass cv=folds and '
        'scoring="neg_mean_squared_error". After fit, return its best_estimator_.',
        lambda _: (*workdays(), FOLDS),
        judge=_judge_frugal,
        trials=1,
    ),
    Exercise(
        car_bumps,
        "rbf_kernel, from sklearn.metrics.pairwise, takes gamma, which is 1/(2σ²). Call it twice "
        "with the same centers: on X to fit, and on new to predict.",
        _cars,
        {
            "gamma is not the bandwidth. It is 1/(2σ²).": lambda X, y, new, mu, s: car_bumps(
                X, y, new, mu, (2 * s) ** -0.5
            ),
            "You forgot the 2 in 2σ².": lambda X, y, new, mu, s: car_bumps(
                X, y, new, mu, s / 2**0.5
            ),
            "Those are predictions for X. Predict for new.": lambda X, y, _, *a: car_bumps(
                X, y, X, *a
            ),
        },
    ),
    Exercise(
        pairwise_squares,
        "Subtract X.mean(axis=0) from both matrices, so that no digits are lost far from the "
        "origin. Then use ‖x - z‖² = ‖x‖² + ‖z‖² - 2xᵀz, and finish with np.maximum(..., 0).",
        [_near, _far],
        {
            "Those are distances. Leave them squared.": cdist,
            "Shifting X and Z by different amounts changes their distances.": lambda X, Z: (
                pairwise_squares(X - X.mean(axis=0), Z - Z.mean(axis=0))
            ),
        },
        judge=_judge_squares,
        trials=10,
    ),
]
