"""scikit-learn's own searches, on our regressors and on its pipelines for the same models."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import kernel_ridge
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFRegression
from tools.benchmark.race import Job

SETTINGS = {"cv": KFold(5, shuffle=True, random_state=0), "scoring": "neg_mean_squared_error"}


def half_hours(rows: int) -> tuple[Any, Any]:
    """Return a sample of half hours, with seven inputs like those of `seven_inputs`."""
    table = pdlib.load_half_hourly_demand().astype(float)
    angle = 2 * np.pi * table.index.day_of_year / 365.25
    previous = table[["temperature", "demand"]].shift(48).add_prefix("previous ")
    table = table.assign(sine=np.sin(angle), cosine=np.cos(angle)).join(previous)
    table = table.dropna().sample(rows, random_state=0)
    return table.drop(columns="demand"), table["demand"]


def scaled(features: Any, model: Any) -> Pipeline:
    return Pipeline([("scale", MinMaxScaler((-1, 1))), ("features", features), ("model", model)])


def as_good(ours: Any, theirs: Any) -> bool:
    """Compare fits on different centers, which can only be about equal."""
    return bool(np.min(ours) < 1.1 * np.min(theirs))


def score_jobs() -> Iterator[Job]:
    X, y = pdlib.seven_inputs(pdlib.load_peak_demand())
    days, many = (X[:700], y[:700]), half_hours(7000)

    def job(name: str, peer: str, target: int, ours: Any, theirs: Any, data: Any) -> Job:
        work = Job(
            f"`cross_val_score`, {name}, {len(data[0]):,} × 7",
            peer,
            target,
            lambda: -cross_val_score(ours, *data, **SETTINGS).mean(),
            lambda: -cross_val_score(theirs, *data, **SETTINGS).mean(),
        )
        if isinstance(ours, RBFRegression):
            work.agree = as_good
        return work

    for degree, data in (4, days), (3, many):
        ours, theirs = PolynomialRegression(degree, 1), scaled(PolynomialFeatures(degree), Ridge(1))
        yield job(f"degree {degree}", "`PolynomialFeatures`, `Ridge`", 2, ours, theirs, data)
    theirs = scaled(PolynomialFeatures(3), LinearRegression())
    yield job("degree 3, λ = 0", "`LinearRegression`", 1, PolynomialRegression(3), theirs, days)
    theirs = scaled(Nystroem(gamma=0.5, n_components=100, random_state=0), Ridge(1e-4))
    for data in days, many:
        yield job("100 RBFs", "`Nystroem`, `Ridge`", 2, RBFRegression(100, 1, 1e-4), theirs, data)
        ours = RBFRegression(100, penalty=1e-4)
        yield job("100 RBFs, median σ", "The same, given σ", 1, ours, theirs, data)
    theirs = scaled(None, kernel_ridge.KernelRidge(0.1, kernel="rbf", gamma=1 / 8))
    ours = KernelRidge(bandwidth=2, free_intercept=False)
    yield job("RBF kernel", "scikit-learn `KernelRidge`", 2, ours, theirs, days)
    theirs = scaled(None, kernel_ridge.KernelRidge(0.1, kernel="polynomial", gamma=1, degree=4))
    ours = KernelRidge("polynomial", degree=4, free_intercept=False)
    yield job("polynomial kernel", "scikit-learn `KernelRidge`", 2, ours, theirs, days)


def grid_jobs() -> Iterator[Job]:
    X, y = pdlib.seven_inputs(pdlib.load_peak_demand())
    penalties, bandwidths = [1e-3, 0.1, 10], np.array([0.5, 2, 8])
    gammas = 0.5 / bandwidths**2

    def job(name: str, peer: str, ours: Any, grid: Any, theirs: Any, their_grid: Any) -> Job:
        def errors(model: Any, settings: Any) -> Any:
            search = GridSearchCV(model, settings, error_score="raise", **SETTINGS).fit(X, y)
            return np.sort(-search.cv_results_["mean_test_score"])

        return Job(
            f"`GridSearchCV`, {name} × 3 penalties, 1,095 × 7",
            peer,
            2,
            lambda: errors(ours, {**grid, "penalty": penalties}),
            lambda: errors(theirs, {**their_grid, "model__alpha": penalties}),
        )

    degrees = [1, 2, 3, 4, 5]
    yield job(
        "5 degrees",
        "`PolynomialFeatures`, `Ridge`",
        PolynomialRegression(),
        {"degree": degrees},
        scaled(PolynomialFeatures(), Ridge()),
        {"features__degree": degrees},
    )
    bumps = job(
        "100 RBFs, 3 bandwidths",
        "`Nystroem`, `Ridge`",
        RBFRegression(100),
        {"bandwidth": bandwidths},
        scaled(Nystroem(n_components=100, random_state=0), Ridge()),
        {"features__gamma": gammas},
    )
    bumps.agree = as_good
    yield bumps
    yield job(
        "RBF kernel, 3 bandwidths",
        "scikit-learn `KernelRidge`",
        KernelRidge(free_intercept=False),
        {"bandwidth": bandwidths},
        scaled(None, kernel_ridge.KernelRidge(kernel="rbf")),
        {"model__gamma": gammas},
    )
    yield job(
        "polynomial kernel, 5 degrees",
        "scikit-learn `KernelRidge`",
        KernelRidge("polynomial", free_intercept=False),
        {"degree": degrees},
        scaled(None, kernel_ridge.KernelRidge(kernel="polynomial", gamma=1)),
        {"model__degree": degrees},
    )
