"""The helper library of a course on nonlinear modeling, cross-validation and regularization.

Figures are in `pdlib.plots`; explorers and exercises are in `pdlib.classroom`.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "load_peak_demand": "datasets",
    "load_half_hourly_demand": "datasets",
    "seven_inputs": "datasets",
    "load_tumors": "datasets",
    "load_cars": "datasets",
    "polynomial_features": "features",
    "squared_distances": "features",
    "median_bandwidth": "features",
    "rbf_features": "features",
    "polynomial_kernel": "kernels",
    "rbf_kernel": "kernels",
    "leave_one_out": "_numerics.solvers",
    "fit_svm": "svm",
    "PolynomialRegression": "models",
    "RBFRegression": "models",
    "RBFFeatures": "models",
    "KernelRidge": "models",
    "sweep": "validation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    # Importing on first use spares `pdlib start` and the loaders a wait for scikit-learn.
    if name not in _HOMES:
        raise AttributeError(f"pdlib has no {name!r}")
    return getattr(import_module(f"pdlib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
