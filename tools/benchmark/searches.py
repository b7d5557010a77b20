"""scikit-learn's own searches, on our regressors and on its pipelines for the same models."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import kernel_ridge
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFRegression
from tools.benchmark.race import Job, close

PENALTIES = [1e-5, 1e-3, 0.1]
MODELS = {  # ours, and the steps of the same model in scikit-learn
    "degree 4": (PolynomialRegression(4), [PolynomialFeatures(4), Ridge()]),
    "degree 3, no penalty": (PolynomialRegression(3), [PolynomialFeatures(3), LinearRegression()]),
    "100 RBFs": (RBFRegression(100), [Nystroem(gamma=0.1, random_state=0), Ridge()]),
    "RBF kernel": (
        KernelRidge(bandwidth=2, free_intercept=False),
        [kernel_ridge.KernelRidge(kernel="rbf", gamma=1 / 8)],
    ),
    "polynomial kernel": (
        KernelRidge("polynomial", degree=4, free_intercept=False),
        [kernel_ridge.KernelRidge(kernel="polynomial", gamma=1, degree=4)],
    ),
}
FOLDS = {"cv": KFold(5, shuffle=True, random_state=0), "scoring": "neg_mean_squared_error"}


def about_as_good(ours: float, theirs: float) -> bool:
    """Compare fits on different centers, which can only be about equal."""
    return ours < 1.1 * theirs


def half_hours(rows: int) -> tuple[Any, Any]:
    """Return a sample of half hours, with seven inputs like those of `seven_inputs`."""
    table = pdlib.load_half_hourly_demand().astype(float)
    angle = 2 * np.pi * table.index.day_of_year / 365.25
    previous = table[["temperature", "demand"]].shift(48).add_prefix("previous ")
    table = table.assign(sine=np.sin(angle), cosine=np.cos(angle)).join(previous)
    table = table.dropna().sample(rows, random_state=0)
    return table.drop(columns="demand"), table["demand"]


def search_jobs() -> Iterator[Job]:
    X, y = pdlib.seven_inputs(pdlib.load_peak_demand())

    def lowest_error(model: Any, grid: dict[str, Any]) -> float:
        return -GridSearchCV(model, grid, **FOLDS).fit(X, y).best_score_

    for name, (ours, steps) in MODELS.items():
        theirs = make_pipeline(MinMaxScaler((-1, 1)), *steps)
        alphas = {key: PENALTIES for key in theirs.get_params() if key.endswith("__alpha")}
        yield Job(
            f"`GridSearchCV`, {name}, 1,095 × 7",
            ", ".join(f"`{type(step).__name__}`" for step in steps),
            partial(lowest_error, ours, {"penalty": PENALTIES} if alphas else {}),
            partial(lowest_error, theirs, alphas),
            about_as_good if isinstance(ours, RBFRegression) else close,
        )

    many, bumps = half_hours(7000), Nystroem(gamma=0.5, random_state=0)
    peer = make_pipeline(MinMaxScaler((-1, 1)), bumps, Ridge(1e-4))
    yield Job(
        "`cross_val_score`, 100 RBFs, 7,000 × 7",
        "`Nystroem`, `Ridge`",
        lambda: -cross_val_score(RBFRegression(100, 1, 1e-4), *many, **FOLDS).mean(),
        lambda: -cross_val_score(peer, *many, **FOLDS).mean(),
        about_as_good,
    )
