"""Wrong answers beyond an exercise's listed `mistakes`.

`WRONG` has them by a phrase that the reply must contain. Those in `UNFORESEEN` must get the two
values, and no reason.
"""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist
from sklearn import kernel_ridge
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from pdlib import KernelRidge, PolynomialRegression, RBFRegression

MSE = "neg_mean_squared_error"
SHUFFLED = KFold(5, shuffle=True, random_state=0)


def with_rest(m, parts):
    return [([i for i in range(m) if i not in part], part) for part in parts]


def wild_degree(x, y, degrees=range(1, 101), points=500):
    grid = np.linspace(x.min(), x.max(), points)[:, None]
    fits = (PolynomialRegression(degree).fit(x[:, None], y) for degree in degrees)
    return next((fit.degree for fit in fits if fit.predict(grid).min() < 0), degrees[-1])


def curve(degree, scaler=StandardScaler, solver=LinearRegression, **options):
    return make_pipeline(scaler(), PolynomialFeatures(degree, **options), solver())


def scaled_late(degree, solver=LinearRegression):
    return make_pipeline(PolynomialFeatures(degree), StandardScaler(), solver())


def fitted(model, cars):
    return model.fit(cars[["weight", "year"]], cars["mpg"])


def car_degree(cars, folds, degrees=range(1, 6), model=curve, inputs=("weight", "year"), **options):
    options = {"cv": folds, "scoring": MSE} | options
    X, y = cars[list(inputs)], cars["mpg"]
    return max(degrees, key=lambda d: cross_val_score(model(d), X, y, **options).mean())


def car_alpha(X, y, alphas, folds, model=None, **options):
    options = {"cv": folds, "scoring": MSE} | options
    search = GridSearchCV(model or curve(3, solver=Ridge), {"ridge__alpha": alphas}, **options)
    return search.fit(X, y).best_params_["ridge__alpha"]


def svm_accuracy(X, y, folds, scaler=StandardScaler, costs=(0.1, 1, 10, 100), **options):
    grid = {"svc__C": costs, "svc__gamma": [0.01, 0.1, 1]}
    model = make_pipeline(scaler(), SVC(**options))
    return GridSearchCV(model, grid, cv=folds).fit(X, y).best_score_


def setting(degrees, penalties, X, y, folds, **options):
    options = {"cv": folds, "scoring": MSE} | options
    grid = {"degree": degrees, "penalty": penalties}
    best = GridSearchCV(PolynomialRegression(), grid, **options).fit(X, y).best_params_
    return best["degree"], best["penalty"]


def one_after_the_other(degrees, penalties, *data):
    degree, _ = setting(degrees, penalties[:1], *data)
    return setting([degree], penalties, *data)


def other_scores(search):
    """Return `search` with other folds, and with other measures than the squared error."""
    changes = {"cv": 5}, {"cv": SHUFFLED}, {"scoring": None}, {"scoring": "neg_mean_absolute_error"}
    return [partial(search, **change) for change in changes]


def held_error(model, X, y, train, held):
    return np.mean((y[held] - model.fit(X[train], y[train]).predict(X[held])) ** 2)


def scaled_kernel(**settings):
    return make_pipeline(StandardScaler(), kernel_ridge.KernelRidge(**settings))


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
        "should predict": lambda cars, _: line(cars, "weight", "year"),
        "Put a scaler first": lambda cars, degree: fitted(curve(degree)[1:], cars),
        "only weight and year": lambda cars, _: line(cars, "weight", "year", "cylinders"),
    },
    "rare_class_model": {
        "below 0.9": lambda *_: SVC(class_weight="balanced"),
        "scikit-learn's SVC": lambda *_: LinearRegression(),
    },
    "car_kernel": {
        "not below 2.9": lambda *_: kernel_ridge.KernelRidge(kernel="rbf"),
        "built on scikit-learn's": lambda *_: KernelRidge(),
        "yours is 'poly'": lambda *_: scaled_kernel(kernel="poly", degree=2, alpha=0.1),
        "yours is 'laplacian'": lambda *_: GridSearchCV(
            kernel_ridge.KernelRidge(kernel="rbf"), {"kernel": ["laplacian"]}
        ),
        "cannot be fitted": lambda *_: kernel_ridge.KernelRidge(gamma=-1),
    },
    "mean_squared_error": {"expected one number": lambda p, y: (p - y) ** 2},
    "lucky_seed": {
        "should have the lower": lambda X, y: 0,
        "Return a seed": lambda X, y: 0.145,
        "from 0 to 99, not 100": lambda X, y: 100,
    },
    "kfold_indices": {
        "once, not 0 times": lambda m, k: with_rest(m, np.arange(m // k * k).reshape(k, -1)),
        "both train and held": lambda m, k: [(range(m), range(i, m, k)) for i in range(k)],
        "row 0 should be held out once": lambda m, k: with_rest(m, [range(m // k)] * k),
        "a train should hold row": lambda m, k: [([], range(i, m, k)) for i in range(k)],
        "swapped": lambda m, k: [pair[::-1] for pair in KFold(k).split(range(m))],
        "differ by more than 1": lambda m, k: with_rest(
            m, np.split(np.arange(m), np.arange(1, k) * (m // k))
        ),
        "pairs": lambda m, k: np.array_split(np.arange(m), k),
    },
    "time_rounds": {
        "round 1 should be": lambda m, rounds, size: [
            (range(i), range(i, i + size)) for i in range(1, rounds + 1)
        ],
        "pairs, not 1": lambda m, _, size: [(range(m - size), range(m - size, m))],
    },
    "taming_penalty": {
        "below 0.160": lambda *_: 1e-6,
        "below 0.01, not 0.1575": lambda *_: 0.1575,
        "at least 0": lambda *_: -0.5,
    },
    "bump_features": {"Wrong shape": lambda x, c, s: np.ones((len(c) + 1, len(x)))},
    "frugal_model": {
        "at most 3": lambda *_: RBFRegression(4),
        "below 0.164": lambda *_: RBFRegression(3),
        "cannot be fitted": lambda *_: RBFRegression(3, 0),
    },
    "pairwise_squares": {
        "from the origin": lambda X, Z: np.maximum(0, expansion(X, Z)),
        "NaN": lambda X, Z: expansion(X - X.mean(0), Z - X.mean(0)),
        "should be": lambda X, Z: expansion(X - X.mean(0), Z - X.mean(0), two=1),
    },
    "median_trick": {"repeated rows": lambda X: np.median(pdist(list(set(map(tuple, X)))))},
    "seasonal_model": {
        "not below 0.0915": lambda *_: KernelRidge(),
        "the model itself": lambda *_: (0.5, 0.1),
    },
    "better_pair": {
        "below 95%": lambda *_: ("mean area", "mean radius"),
        "two different names": lambda *_: "worst area",
        "different names": lambda *_: ["worst area"] * 2,
        "'worst_smoothness'": lambda *_: ["worst area", "worst_smoothness"],
    },
}

UNFORESEEN = {
    "comfort_point": [
        lambda x, y: y.var() / 3,
        lambda x, y: 22,
        lambda x, y: x[y.argmin()],
        lambda x, y: x.mean(),
    ],
    "first_wild_degree": [
        partial(wild_degree, degrees=range(2, 101)),
        partial(wild_degree, degrees=range(1, 41)),
        partial(wild_degree, points=50),
    ],
    "power_features": [lambda x, _: np.vander(x, 4, increasing=True) * 1.001],
    "fit_mileage_curve": [
        lambda cars, _: fitted(curve(2), cars),
        lambda cars, degree: fitted(curve(degree), cars[:100]),
        lambda cars, degree: fitted(curve(degree, solver=Ridge), cars),
    ],
    "holdout_error": [lambda _, *a: held_error(PolynomialRegression(), *a)],
    "simplest_degree": [
        lambda e, margin: np.argmax(e <= e.min() + 2 * margin),
        lambda e, margin: np.argmax(e <= e.min() * (1 + margin)),
        lambda e, margin: np.argmax(e < e.min() + margin),
        lambda e, margin: np.argmax(e[1:] <= e.min() + margin) + 1,
        lambda e, margin: np.argmax(abs(np.diff(e)) <= margin),
    ],
    "best_car_degree": [
        *(partial(car_degree, degrees=range(*ends)) for ends in [(1, 5), (2, 6), (0, 6), (1, 7)]),
        *other_scores(car_degree),
        partial(car_degree, inputs=["weight"]),
        partial(car_degree, inputs=["weight", "year", "displacement"]),
        partial(car_degree, model=partial(curve, interaction_only=True)),
        lambda *_: 5,
    ],
    "best_setting": [
        *other_scores(setting),
        one_after_the_other,
        lambda degrees, *a: setting(degrees[-1:], *a),
        lambda degrees, penalties, *a: setting(degrees, penalties[-1:], *a),
        lambda degrees, penalties, *_: (max(degrees), min(penalties)),
    ],
    "best_car_alpha": [
        *other_scores(car_alpha),
        *(partial(car_alpha, model=curve(degree, solver=Ridge)) for degree in (2, 4)),
        partial(car_alpha, model=make_pipeline(StandardScaler(), Ridge())),
        partial(car_alpha, model=curve(3, MinMaxScaler, Ridge)),
        partial(car_alpha, model=curve(3, partial(MinMaxScaler, (-1, 1)), Ridge)),
        partial(car_alpha, model=scaled_late(3, Ridge)),
        lambda X, y, alphas, _: alphas[3],
    ],
    "tuned_accuracy": [
        partial(svm_accuracy, scaler=lambda: None),
        partial(svm_accuracy, costs=[1]),
        partial(svm_accuracy, kernel="linear"),
        lambda X, y, _: svm_accuracy(X, y, 3),
    ],
    "cubic_features": [lambda x: np.vander(x, 4) * [1, 1.73, 1.73, 1]],
}
