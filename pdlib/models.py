"""scikit-learn estimators. Each scales its inputs to [-1, 1], builds features, and solves."""

from __future__ import annotations

from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._estimator import Estimator, Regressor
from pdlib._numerics import monomials
from pdlib._numerics.centers import place_centers, spacing
from pdlib._numerics.kernel_ridge import solve_kernel_ridge
from pdlib._numerics.orthogonal import solve_least_squares
from pdlib._numerics.solvers import listed, solve_ridge, weighted_sum
from pdlib.features import median_bandwidth, polynomial_features, rbf_features
from pdlib.kernels import Kernel


class PolynomialRegression(Regressor):
    """Minimize summed squared loss + λ‖θ‖² on every monomial of the scaled inputs.

    Parameters
    ----------
    degree : int
        The highest degree, d.
    penalty : float
        λ.
    free_intercept : bool
        Leave the constant's weight out of the penalty.

    Attributes
    ----------
    theta_ : ndarray
        The weights of `polynomial_features` of the scaled inputs. `weights` names them.

    Examples
    --------
    >>> model = PolynomialRegression(degree=2).fit([[10], [20], [30]], [2, 1, 6])
    >>> model.theta_.round(6), model.predict([[40]]).round(6)
    (array([1., 2., 3.]), array([17.]))
    """

    def __init__(self, degree: int = 2, penalty: float = 0, free_intercept: bool = True) -> None:
        self.degree = degree
        self.penalty = penalty
        self.free_intercept = free_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn θ = (ΦᵀΦ + λI)⁻¹Φᵀy, where Φ holds the monomials of the scaled inputs."""
        scaled, y = self._examples(X, y)
        features = partial(polynomial_features, degree=self.degree)
        if not listed(self.penalty).any():  # λ = 0
            self.theta_, self._orthogonal = solve_least_squares(
                features, self.degree, scaled, y, self.free_intercept
            )
        else:
            self.theta_ = solve_ridge(features, scaled, y, self.penalty, self.free_intercept)
            self._orthogonal = None
        self._degree, self._largest_target = self.degree, abs(y).max()
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """Return h(x) = θᵀφ(x) for each row x of `X`."""
        scaled = self._scale(X)
        if self._orthogonal:  # the same polynomial, written without huge weights that cancel
            return self._orthogonal(scaled)
        return weighted_sum(partial(polynomial_features, degree=self._degree), scaled, self.theta_)

    def weights(self, scaled: bool = False) -> pd.Series:
        """Return each monomial's weight by name, for the inputs in their own units.

        With `scaled`, return `theta_`: the weights for the inputs scaled to [-1, 1].

        Examples
        --------
        >>> X = pd.DataFrame({"temperature": [10, 20, 30]})
        >>> PolynomialRegression(degree=2).fit(X, [2, 1, 6]).weights().round(6).to_dict()
        {'1': 9.0, 'temperature': -1.0, 'temperature²': 0.03}
        """
        check_is_fitted(self)
        powers = monomials.powers(self.n_features_in_, int(self._degree))
        names = monomials.names(powers, getattr(self, "feature_names_in_", None))
        theta = self.theta_
        if not _checks.flag(scaled, "scaled"):
            low, span = self.scaling_.low, self.scaling_.span
            theta = monomials.unscale(theta, powers, low, span, self._largest_target)
        return pd.Series(theta, index=names, name="weight", copy=True)


def _choose_bandwidth(bandwidth: float | str, scaled: Matrix) -> float:
    """Return σ: the number given, or the median distance between the rows."""
    if not isinstance(bandwidth, str):
        return _checks.bandwidth(bandwidth)
    _checks.choice(bandwidth, "bandwidth", ["median"])
    return median_bandwidth(scaled) if scaled.any() else 1.0


def _choose_bumps(model: RBFRegression | RBFFeatures, scaled: Matrix) -> tuple[Matrix, float]:
    """Return the centers and σ that the model's settings ask for."""
    place = partial(place_centers, scaled, model.centers, model.placement, model.random_state)
    named = isinstance(model.bandwidth, str)
    if named and _checks.choice(model.bandwidth, "bandwidth", ["median", "spacing"]) == "spacing":
        centers = place()
        return centers, spacing(centers)
    bandwidth = _choose_bandwidth(model.bandwidth, scaled)
    return place(bandwidth if named else np.inf), bandwidth


class RBFRegression(Regressor):
    """Minimize summed squared loss + λ‖θ‖² on radial basis functions of the scaled inputs.

    Parameters
    ----------
    centers : int
        How many centers, p, in all.
    bandwidth : float, "median" or "spacing"
        σ in scaled units, the median distance between training rows, or the centers' spacing.
    penalty : float
        λ.
    free_intercept : bool
        Leave the constant's weight out of the penalty.
    placement : "auto", "grid", "sample", "k-means++" or "k-means"
        Where the centers go. "auto" is an even grid for one input, and k-means++ for several.
        If most rows crowd together, the "median" bumps are narrow, and "auto" follows the crowd.
    random_state : int or None
        The seed for centers taken from the data.

    Attributes
    ----------
    theta_ : ndarray
        The constant's weight, then each bump's.
    centers_, bandwidth_
        The centers and σ in use, in scaled units.

    Examples
    --------
    >>> RBFRegression(centers=5, bandwidth="spacing").fit([[10], [30]], [1, 2]).bandwidth_
    0.5
    """

    def __init__(
        self,
        centers: int = 20,
        bandwidth: float | str = "median",
        penalty: float = 0.01,
        free_intercept: bool = True,
        placement: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.centers = centers
        self.bandwidth = bandwidth
        self.penalty = penalty
        self.free_intercept = free_intercept
        self.placement = placement
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn θ = (ΦᵀΦ + λI)⁻¹Φᵀy, where Φ holds a constant and a bump for each center."""
        scaled, y = self._examples(X, y)
        self.centers_, self.bandwidth_ = _choose_bumps(self, scaled)
        features = partial(rbf_features, centers=self.centers_, bandwidth=self.bandwidth_)
        self.theta_ = solve_ridge(features, scaled, y, self.penalty, self.free_intercept)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """Return h(x) = θᵀφ(x) for each row x of `X`."""
        scaled = self._scale(X)
        features = partial(rbf_features, centers=self.centers_, bandwidth=self.bandwidth_)
        return weighted_sum(features, scaled, self.theta_)


class RBFFeatures(TransformerMixin, Estimator):
    """Turn inputs into `rbf_features`: a constant, then one bump for each center.

    Parameters
    ----------
    centers, bandwidth, placement, random_state
        As for `RBFRegression`.

    Attributes
    ----------
    centers_, bandwidth_
        The centers and σ in use, in scaled units.

    Examples
    --------
    >>> RBFFeatures(centers=3, bandwidth="spacing").fit([[10], [30]]).transform([[20]]).round(3)
    array([[1.   , 0.607, 1.   , 0.607]])
    """

    def __init__(
        self,
        centers: int = 20,
        bandwidth: float | str = "median",
        placement: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.centers = centers
        self.bandwidth = bandwidth
        self.placement = placement
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the scaling, the centers and the bandwidth from the rows of `X`."""
        scaled = self._learn_scaling(X)
        self.centers_, self.bandwidth_ = _choose_bumps(self, scaled)
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """Return φ(x) for each row x of `X`."""
        return rbf_features(self._scale(X), self.centers_, self.bandwidth_)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return "constant", "bump1", "bump2", … Any `input_features` must be those of `fit`."""
        check_is_fitted(self)
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # for its checks
        return np.array(["constant", *(f"bump{j + 1}" for j in range(len(self.centers_)))], object)


class KernelRidge(Regressor):
    """Predict Σ αᵢK(xᵢ, x) + b, minimizing summed squared loss + λαᵀKα, on the scaled inputs.

    Parameters
    ----------
    kernel : "rbf" or "polynomial"
        exp(-‖x - z‖² / (2σ²)) or (xᵀz + 1)ᵈ.
    bandwidth : float or "median"
        For "rbf": σ in scaled units, or the median distance between training rows.
    degree : int
        For "polynomial": d.
    penalty : float
        λ.
    free_intercept : bool
        Fit an unpenalized b. With False, b = 0 and α = (K + λI)⁻¹y.

    Attributes
    ----------
    alpha_ : ndarray
        α: one weight for each training row.
    intercept_ : float
        b.
    bandwidth_ : float
        The σ in use, for the RBF kernel.
    n_weights_ : int
        How many weights a prediction needs: far fewer than one per example if K has low rank.

    Examples
    --------
    >>> model = KernelRidge("polynomial", degree=1, penalty=2, free_intercept=False)
    >>> model.fit([[10], [30]], [4, 8]).alpha_.round(6)  # K = 2I, so α = y / 4
    array([1., 2.])
    """

    def __init__(
        self,
        kernel: str = "rbf",
        bandwidth: float | str = "median",
        degree: int = 3,
        penalty: float = 0.1,
        free_intercept: bool = True,
    ) -> None:
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.degree = degree
        self.penalty = penalty
        self.free_intercept = free_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn α = (K + λI)⁻¹(y - b), where K holds the kernel of every two training rows."""
        self._rows, y = self._examples(X, y)
        self._kernel = self._choose_kernel(self._rows)
        self.alpha_, self.intercept_, self._shortcut = solve_kernel_ridge(
            self._kernel, self._rows, y, self.penalty, self.free_intercept
        )
        self.n_weights_ = len(self._shortcut.weights if self._shortcut else self.alpha_)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """Return h(x) = Σ αᵢK(xᵢ, x) + b for each row x of `X`."""
        scaled = self._scale(X)
        if self._shortcut:  # the same function, from fewer weights or with less rounding
            return self._shortcut(scaled)
        similarities = partial(self._kernel, Z=self._rows)
        return weighted_sum(similarities, scaled, self.alpha_) + self.intercept_

    def _choose_kernel(self, scaled: Matrix) -> Kernel:
        degree = _checks.whole(self.degree, "degree")
        if _checks.choice(self.kernel, "kernel", ["rbf", "polynomial"]) == "polynomial":
            if not (isinstance(self.bandwidth, str) and self.bandwidth == "median"):
                raise ValueError(
                    "The polynomial kernel has no bandwidth. Name its degree instead: "
                    'KernelRidge("polynomial", degree=10).'
                )
            return Kernel(degree=degree)
        if degree != 3:
            raise ValueError(
                'The RBF kernel has no degree. Set its bandwidth, or use kernel="polynomial".'
            )
        self.bandwidth_ = _choose_bandwidth(self.bandwidth, scaled)
        return Kernel(self.bandwidth_)
