"""The numerical jobs of the benchmark."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from himalaya.kernel_ridge import KernelRidgeCV
from himalaya.ridge import RidgeCV as HimalayaRidgeCV
from sklearn import linear_model, model_selection, pipeline, preprocessing
from sklearn.svm import SVC

import pdlib
from pdlib.features import Scaling
from tools.benchmark.race import Job


def scaled(X: Any) -> Any:
    return Scaling.learn(X)(X)


def shared_folds(X: Any, count: int) -> list[tuple[Any, Any]]:
    """Return folds that always train on the extreme rows, since peers scale only once."""
    extremes = np.union1d(X.argmin(axis=0), X.argmax(axis=0))
    splits = model_selection.KFold(count, shuffle=True, random_state=0).split(X)
    return [(np.union1d(train, extremes), np.setdiff1d(held, extremes)) for train, held in splits]


def daily_jobs() -> Iterator[Job]:
    days = pdlib.load_peak_demand()
    X, y = days[["temperature"]].to_numpy(), days["demand"].to_numpy()
    folds = shared_folds(X, 10)
    degrees, penalties = np.arange(51), np.logspace(-3, 10, 100)

    def by_degree() -> Any:
        model = pdlib.PolynomialRegression()
        return pdlib.sweep(model, "degree", degrees, X, y, folds).validation[:11]

    def validation_curve() -> Any:
        model = pipeline.make_pipeline(
            preprocessing.MinMaxScaler((-1, 1)),
            preprocessing.PolynomialFeatures(),
            linear_model.LinearRegression(fit_intercept=False),
        )
        grid = {"param_name": "polynomialfeatures__degree", "param_range": degrees}
        _, held = model_selection.validation_curve(
            model, X, y, cv=folds, scoring="neg_mean_squared_error", **grid
        )
        return -held.mean(axis=1)[:11]  # the degrees at which it is accurate

    yield Job("`sweep`, degrees 0-50", "`validation_curve`", by_degree, validation_curve)

    Phi = pdlib.polynomial_features(scaled(X), 100)
    ridge = pdlib.PolynomialRegression(100, free_intercept=False)
    yield Job(
        "`sweep`, 100 penalties at degree 100",
        "himalaya `RidgeCV`",
        lambda: pdlib.sweep(ridge, "penalty", penalties, X, y, folds).validation.min(),
        lambda: -HimalayaRidgeCV(penalties, cv=folds).fit(Phi, y).cv_scores_[0],
    )
    peer = linear_model.RidgeCV(penalties, store_cv_results=True)
    yield Job(
        "`leave_one_out`, 100 penalties",
        "scikit-learn `RidgeCV`",
        lambda: pdlib.leave_one_out(Phi, y, penalties),
        lambda: peer.fit(Phi, y).cv_results_.mean(axis=0),
    )


def kernel_jobs() -> Iterator[Job]:
    table = pdlib.load_half_hourly_demand().sample(2000, random_state=0)
    X, y = scaled(table.drop(columns="demand").to_numpy(float)), table["demand"].to_numpy()
    folds, penalties = shared_folds(X, 5), np.logspace(-4, 3, 30)
    ours = pdlib.KernelRidge(bandwidth=1, free_intercept=False)
    peer = KernelRidgeCV(penalties, "rbf", kernel_params={"gamma": 0.5}, cv=folds)
    yield Job(
        "`sweep`, 30 kernel penalties, 2,000 × 3",
        "himalaya `KernelRidgeCV`",
        lambda: pdlib.sweep(ours, "penalty", penalties, X, y, folds).validation.min(),
        lambda: -peer.fit(X, y).cv_scores_[0],
    )


def svm_jobs() -> Iterator[Job]:
    tumors = pdlib.load_tumors()
    y = tumors["label"].to_numpy()
    sizes = scaled(tumors[["mean area", "mean concave points"]].to_numpy())
    Phi = pdlib.polynomial_features(sizes, 10)

    def loss(theta: Any, intercept: Any) -> float:
        return np.maximum(0, 1 - y * (Phi @ theta + intercept)).sum() + 0.05 * theta @ theta

    def theirs() -> float:
        model = SVC(kernel="linear", C=10).fit(Phi, y)
        return loss(model.coef_[0], model.intercept_)

    yield Job(
        "`fit_svm`, 569 × 66",
        "`SVC`",
        lambda: loss(*pdlib.fit_svm(Phi, y, 0.05)),
        theirs,
        lambda a, b: a < 1.001 * b,
    )
