"""The numerical jobs of the benchmark."""

import tracemalloc
from collections.abc import Iterator
from typing import Any

import numpy as np
from himalaya.kernel_ridge import KernelRidgeCV
from himalaya.ridge import RidgeCV as HimalayaRidgeCV
from sklearn import kernel_ridge, linear_model, metrics, model_selection, pipeline, preprocessing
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
    folds = list(model_selection.KFold(10, shuffle=True, random_state=0).split(X))
    degrees, penalties = np.arange(51), np.logspace(-3, 10, 100)

    def by_degree() -> Any:
        return pdlib.sweep(pdlib.PolynomialRegression(), "degree", degrees, X, y, folds).validation

    def normal_equations() -> Any:
        errors = np.empty((len(folds), len(degrees)))
        for i, (train, held) in enumerate(folds):
            powers = np.vander(Scaling.learn(X[train])(X)[:, 0], len(degrees), increasing=True)
            fit_on, check_on = powers[train], powers[held]
            for d in degrees:
                Phi = fit_on[:, : d + 1]
                theta = np.linalg.solve(Phi.T @ Phi, Phi.T @ y[train])
                errors[i, d] = np.mean((check_on[:, : d + 1] @ theta - y[held]) ** 2)
        return errors.mean(axis=0)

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
        return -held.mean(axis=1)

    def low_degrees_agree(a: Any, b: Any) -> bool:
        return np.allclose(a[:11], b[:11], rtol=1e-5)

    name = "Degrees 0-50, 10 folds"
    yield Job(name, "NumPy normal equations", 3, by_degree, normal_equations, low_degrees_agree)
    yield Job(name, "`validation_curve`", 3, by_degree, validation_curve, low_degrees_agree)

    Phi = pdlib.polynomial_features(scaled(X), 100)
    ridge = pdlib.PolynomialRegression(100, free_intercept=False)
    inner = shared_folds(X, 10)
    yield Job(
        "100 penalties, degree 100, 10 folds",
        "himalaya `RidgeCV`",
        10,
        lambda: pdlib.sweep(ridge, "penalty", penalties, X, y, inner).validation.min(),
        lambda: -HimalayaRidgeCV(penalties, cv=inner).fit(Phi, y).cv_scores_[0],
    )
    peer = linear_model.RidgeCV(penalties, store_cv_results=True)
    yield Job(
        "Leave-one-out, 100 penalties",
        "scikit-learn `RidgeCV`",
        3,
        lambda: pdlib.leave_one_out(Phi, y, penalties),
        lambda: peer.fit(Phi, y).cv_results_.mean(axis=0),
    )


def kernel_search(name: str, target: float, X: Any, y: Any, bandwidth: float) -> Job:
    folds, penalties, unit = shared_folds(X, 5), np.logspace(-4, 3, 30), scaled(X)
    ours = pdlib.KernelRidge(bandwidth=bandwidth, free_intercept=False)
    peer = KernelRidgeCV(penalties, "rbf", kernel_params={"gamma": 0.5 / bandwidth**2}, cv=folds)
    return Job(
        name,
        "himalaya `KernelRidgeCV`",
        target,
        lambda: pdlib.sweep(ours, "penalty", penalties, X, y, folds).validation.min(),
        lambda: -peer.fit(unit, y).cv_scores_[0],
    )


def kernel_jobs() -> Iterator[Job]:
    rng, table = np.random.default_rng(0), pdlib.load_half_hourly_demand()
    X, y = table.drop(columns="demand").to_numpy(float), table["demand"].to_numpy()
    order, unit = rng.permutation(len(y)), scaled(X)
    few, many = order[:2000], order[:8000]
    yield kernel_search("Kernel ridge, 30 penalties, 2,000 × 3", 10, X[few], y[few], 1)

    wide = scaled(rng.uniform(-1, 1, (2000, 64)))
    target = np.sin(wide[:, :8].sum(axis=1)) + rng.normal(0, 0.1, 2000)
    yield kernel_search("The same, full rank, 2,000 × 64", 1, wide, target, 4)
    ours = pdlib.KernelRidge(bandwidth=4, penalty=0.1, free_intercept=False)
    peer = kernel_ridge.KernelRidge(0.1, kernel="rbf", gamma=1 / 32)
    yield Job(
        "One full-rank fit and prediction",
        "scikit-learn `KernelRidge`",
        1,
        lambda: ours.fit(wide, target).predict(wide),
        lambda: peer.fit(wide, target).predict(wide),
    )

    big = pdlib.KernelRidge(bandwidth=1, penalty=0.1, free_intercept=False)
    big_peer = kernel_ridge.KernelRidge(0.1, kernel="rbf", gamma=0.5)
    tracemalloc.start()
    big.fit(X, y).predict(X)
    gigabytes = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    yield Job(
        f"Kernel ridge on 52,608 rows ({gigabytes:.2f} GB allocated)",
        "scikit-learn on 8,000",
        1,
        lambda: big.fit(X, y).predict(X[few]),
        lambda: big_peer.fit(scaled(X[many]), y[many]).predict(scaled(X[many])[:2000]),
        lambda _, b: gigabytes < 1.5 and np.allclose(big.fit(X[many], y[many]).predict(X[few]), b),
    )
    yield Job(
        "RBF features, 52,608 × 500",
        "scikit-learn `rbf_kernel`",
        1,
        lambda: pdlib.rbf_features(unit, unit[order[:500]], 0.5)[:, 1:],
        lambda: metrics.pairwise.rbf_kernel(unit, unit[order[:500]], gamma=2),
    )


def svm_jobs() -> Iterator[Job]:
    table, tumors = pdlib.load_half_hourly_demand()[::5], pdlib.load_tumors()
    inputs = scaled(table.drop(columns="demand").to_numpy(float))
    sizes = scaled(tumors[["mean area", "mean concave points"]].to_numpy())

    def job(Phi: Any, y: Any) -> Job:
        def loss(theta: Any, intercept: Any) -> float:
            return np.maximum(0, 1 - y * (Phi @ theta + intercept)).sum() + 0.05 * theta @ theta

        def theirs() -> float:
            model = SVC(kernel="linear", C=10).fit(Phi, y)
            return loss(model.coef_[0], model.intercept_)

        name = f"`fit_svm`, {Phi.shape[0]:,} × {Phi.shape[1]}"
        return Job(name, "`SVC`", None, lambda: loss(*pdlib.fit_svm(Phi, y, 0.05)), theirs, near)

    def near(a: float, b: float) -> bool:
        return a < 1.001 * b

    yield job(sizes, tumors["label"].to_numpy())
    yield job(pdlib.polynomial_features(sizes, 10), tumors["label"].to_numpy())
    yield job(pdlib.polynomial_features(inputs, 3), np.where(table["demand"] > 5, 1, -1))
