"""scikit-learn's own searches, on our regressors and on its pipelines for the same models."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn import kernel_ridge
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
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


def search_jobs() -> Iterator[Job]:
    X, y = pdlib.seven_inputs(pdlib.load_peak_demand())
    folds = KFold(5, shuffle=True, random_state=0)

    def lowest_error(model: Any, grid: dict[str, Any]) -> float:
        search = GridSearchCV(model, grid, cv=folds, scoring="neg_mean_squared_error")
        return -search.fit(X, y).best_score_

    for name, (ours, steps) in MODELS.items():
        theirs = make_pipeline(MinMaxScaler((-1, 1)), *steps)
        alphas = {key: PENALTIES for key in theirs.get_params() if key.endswith("__alpha")}
        yield Job(
            f"`GridSearchCV`, {name}, 1,095 × 7",
            ", ".join(f"`{type(step).__name__}`" for step in steps),
            partial(lowest_error, ours, {"penalty": PENALTIES} if alphas else {}),
            partial(lowest_error, theirs, alphas),
            # Fits on different centers can only be about equal.
            (lambda a, b: a < 1.1 * b) if isinstance(ours, RBFRegression) else close,
        )
