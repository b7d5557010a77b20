"""The helper library of a course on nonlinear modeling, cross-validation and regularization.

Figures are in `pdlib.plots`; explorers and exercises are in `pdlib.classroom`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [  # noqa: RUF022 (the order of the course, which the API reference follows)
    "small_town",
    "load_peak_demand",
    "load_half_hourly_demand",
    "seven_inputs",
    "load_tumors",
    "load_cars",
    "polynomial_features",
    "squared_distances",
    "median_bandwidth",
    "rbf_features",
    "polynomial_kernel",
    "rbf_kernel",
    "PolynomialRegression",
    "RBFRegression",
    "RBFFeatures",
    "KernelRidge",
    "sweep",
    "leave_one_out",
    "fit_svm",
]

if TYPE_CHECKING:
    from pdlib.datasets import (
        load_cars,
        load_half_hourly_demand,
        load_peak_demand,
        load_tumors,
        seven_inputs,
    )
    from pdlib.features import (
        median_bandwidth,
        polynomial_features,
        rbf_features,
        squared_distances,
    )
    from pdlib.kernels import polynomial_kernel, rbf_kernel
    from pdlib.models import KernelRidge, PolynomialRegression, RBFFeatures, RBFRegression
    from pdlib.svm import fit_svm
    from pdlib.town import small_town
    from pdlib.validation import leave_one_out, sweep
else:

    def __getattr__(name: str) -> object:
        # Importing on first use spares `pdlib start` and the loaders a wait for scikit-learn.
        if name in __all__:
            for home in "datasets", "town", "features", "kernels", "models", "validation", "svm":
                if hasattr(module := import_module(f"pdlib.{home}"), name):
                    return getattr(module, name)
        raise AttributeError(f"pdlib has no {name!r}")

    def __dir__() -> list[str]:
        return sorted([*globals(), *__all__])
