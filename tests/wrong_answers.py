"""Wrong answers beyond an exercise's listed `mistakes`, by a phrase that the reply must contain."""

import numpy as np
from scipy.spatial.distance import pdist
from sklearn import kernel_ridge
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVC

from pdlib import KernelRidge, PolynomialRegression, RBFRegression


def with_rest(m, parts):
    return [([i for i in range(m) if i not in part], part) for part in parts]


def wild_at_the_training_points(x, y):
    for degree in range(1, 101, 33):
        if PolynomialRegression(degree).fit(x[:, None], y).predict(x[:, None]).min() < 0:
            return degree


def expansion(X, Z, two=2):
    return (X * X).sum(1)[:, None] + (Z * Z).sum(1) - two * X @ Z.T


def line(cars, *names):
    return LinearRegression().fit(cars[list(names)], cars["mpg"])


WRONG = {
    "fit_mileage": {
        "only weight and year": lambda cars: line(cars, "weight"),
        "not fitted": lambda cars: LinearRegression(),
        "model itself": lambda cars: line(cars, "weight", "year").coef_,
    },
    "fit_mileage_curve": {
        "should give": lambda cars, _: line(cars, "weight", "year"),
        "only weight and year": lambda cars, _: line(cars, "weight", "year", "cylinders"),
    },
    "rare_class_model": {
        "below 0.9": lambda *_: SVC(class_weight="balanced"),
        "scikit-learn's SVC": lambda *_: LinearRegression(),
    },
    "simplest_degree": {
        "should be": lambda e, margin: np.argmax(e <= e.min() + 2 * margin),
        "not yet": lambda e, margin: np.argmax(abs(np.diff(e)) <= margin),
    },
    "best_car_alpha": {"should be": lambda X, y, alphas, _: alphas[2]},
    "car_kernel": {
        "not below 2.9": lambda *_: kernel_ridge.KernelRidge(kernel="rbf"),
        "built on scikit-learn's": lambda *_: KernelRidge(),
        "cannot be fitted": lambda *_: kernel_ridge.KernelRidge(gamma=-1),
    },
    "mean_squared_error": {"expected one number": lambda p, y: (p - y) ** 2},
    "comfort_point": {
        "not its error": lambda x, y: y.var() / 3,
        "more than half a degree": lambda x, y: 18,
    },
    "first_wild_degree": {"predict on the grid": wild_at_the_training_points},
    "lucky_seed": {
        "other seeds": lambda X, y: 0,
        "Return a seed": lambda X, y: 0.145,
        "from 0 to 99, not 100": lambda X, y: 100,
    },
    "kfold_indices": {
        "remainder": lambda m, k: with_rest(m, np.arange(m // k * k).reshape(k, -1)),
        "both train and held": lambda m, k: [(range(m), range(i, m, k)) for i in range(k)],
        "held out twice": lambda m, k: with_rest(m, [range(m // k)] * k),
        "pairs": lambda m, k: np.array_split(np.arange(m), k),
    },
    "taming_penalty": {
        "finer grid": lambda *_: 1e-6,
        "idxmin": lambda *_: 0.1575,
        "logarithm": lambda *_: -0.5,
    },
    "bump_features": {"Wrong shape": lambda x, c, s: np.ones((len(c) + 1, len(x)))},
    "frugal_model": {
        "at most 3": lambda *_: RBFRegression(4),
        "Search σ and λ": lambda *_: RBFRegression(3),
        "cannot be fitted": lambda *_: RBFRegression(3, 0),
    },
    "pairwise_squares": {
        "Far from the origin": lambda X, Z: np.maximum(0, expansion(X, Z)),
        "NaN": lambda X, Z: expansion(X - X.mean(0), Z - X.mean(0)),
        "should be": lambda X, Z: expansion(X - X.mean(0), Z - X.mean(0), two=1),
    },
    "median_trick": {"repeated rows": lambda X: np.median(pdist(list(set(map(tuple, X)))))},
    "cubic_features": {"rounded a root": lambda x: np.vander(x, 4) * [1, 1.73, 1.73, 1]},
    "seasonal_model": {
        "Search σ and λ": lambda *_: KernelRidge(),
        "the model itself": lambda *_: (0.5, 0.1),
    },
    "better_pair": {
        "different things": lambda *_: ("mean area", "mean radius"),
        "two column names": lambda *_: "worst area",
        "'worst_smoothness'": lambda *_: ["worst area", "worst_smoothness"],
    },
}
