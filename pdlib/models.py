"""scikit-learn estimators. Each scales its inputs to [-1, 1], builds features, and solves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from pdlib import _checks, kernels
from pdlib._checks import Matrix, Vector
from pdlib._numerics.centers import place_centers, spacing
from pdlib._numerics.kernel_ridge import LowRank, kernel_ridge
from pdlib._numerics.orthogonal import OrthogonalPolynomials
from pdlib._numerics.solvers import COPIES, Distinct, Linear, ridge
from pdlib._numerics.threads import threads_for
from pdlib.features import (
    Scaling,
    count_monomials,
    median_bandwidth,
    polynomial_features,
    rbf_features,
    row_blocks,
)


@dataclass(frozen=True)
class _Nested:
    """Unpenalized polynomial fits to one column of the inputs: one for each of `degrees`."""

    polynomials: OrthogonalPolynomials
    column: int
    degrees: Sequence[int]

    def __call__(self, scaled: Matrix) -> Matrix:
        return self.polynomials.predict(scaled[:, self.column], self.degrees)


Fits = Linear | LowRank | _Nested


def predict_all(fits: Fits, scaled: Matrix) -> Matrix:
    """Return a column of predictions for each fit, holding only some rows' features at a time."""
    width = len(fits.polynomials.weights if isinstance(fits, _Nested) else fits.theta)
    with np.errstate(over="ignore", invalid="ignore"), threads_for(len(scaled) * width):
        return np.vstack([fits(scaled[rows]) for rows in row_blocks(len(scaled), width, 2**20)])


def _inputs(estimator: BaseEstimator, X: Any, reset: bool) -> Matrix:
    """Check `X` as scikit-learn expects of an estimator, but explain in the course's terms."""
    if reset:  # a failed refit must not leave half of an older model
        vars(estimator).pop("scaling_", None)
    else:
        check_is_fitted(estimator, "scaling_")
    if getattr(X, "ndim", None) == 1 or (isinstance(X, list) and X and np.isscalar(X[0])):
        raise ValueError(
            "X needs a column for each input, but it is 1-D. Reshape your data: "
            'table[["temperature"]] or x.reshape(-1, 1).'
        )
    names = getattr(estimator, "feature_names_in_", ())
    if not reset and len(names) == 1 and not hasattr(X, "columns") and np.shape(X)[1:] == (1,):
        X = pd.DataFrame(X, columns=names)  # one input cannot be out of order, so do not warn
    return _checks.matrix(validate_data(estimator, X, reset=reset, ensure_all_finite=False))


def _bandwidth(setting: float | str, scaled: Matrix, centers: Matrix | None = None) -> float:
    if not isinstance(setting, str):
        return _checks.bandwidth(setting)
    _checks.choice(setting, "bandwidth", ["median"] if centers is None else ["median", "spacing"])
    if centers is not None and setting == "spacing":
        return spacing(centers)
    return median_bandwidth(scaled) if scaled.any() else 1.0


class Regressor(RegressorMixin, BaseEstimator):
    """What the three regressors share. A subclass says how to `solve` for many penalties."""

    penalty: float
    free_intercept: bool

    def solve(self, scaled: Matrix, data: Distinct, penalties: Vector) -> Fits:
        """Fit the scaled inputs, merged in `data`, once for each penalty."""
        raise NotImplementedError

    def _ridge(
        self, features: Callable[[Matrix], Matrix], data: Distinct, penalties: Vector
    ) -> Linear:
        return Linear(features, *ridge(features(data.X), data, penalties, self.free_intercept))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the scaling and the weights from the rows of `X` and their targets `y`."""
        X = _inputs(self, X, reset=True)
        _checks.flag(self.free_intercept, "free_intercept")
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        if np.asarray(y).shape[1:] == (1,):
            y = column_or_1d(y, warn=True)
        scaling = Scaling.learn(X)
        scaled = scaling(X)
        data = Distinct.merge(scaled, _checks.targets(y, len(X)))
        self._keep(self.solve(scaled, data, np.array([_checks.penalty(self.penalty)])))
        self.scaling_ = scaling
        return self

    def _keep(self, fits: Fits) -> None:
        self._fits = fits

    def predict(self, X: ArrayLike) -> Vector:
        """Return the prediction for each row of `X`."""
        X = _inputs(self, X, reset=False)
        predictions = predict_all(self._fits, self.scaling_(X))[:, 0]
        if not np.isfinite(predictions).all():
            raise ValueError("Some predictions are too large for a float. Lower the degree.")
        return predictions


def _with_intercept(fits: Linear | LowRank) -> Vector:
    theta = fits.theta[:, 0].copy()
    theta[0] += fits.intercepts[0]
    return theta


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
        The weights of `polynomial_features` of the scaled inputs.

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

    @staticmethod
    def solve_degrees(data: Distinct, degrees: Sequence[int]) -> _Nested | None:
        """Fit all `degrees` without a penalty in one pass. None unless just one input varies."""
        columns = np.flatnonzero(data.X.any(axis=0))
        if len(columns) != 1:
            return None
        degrees = [_checks.whole(degree, "degree") for degree in degrees]
        order = np.argsort(data.X[:, columns[0]])
        polynomials = OrthogonalPolynomials(
            data.X[order, columns[0]], data.y[order], data.counts[order], max(degrees)
        )
        return _Nested(polynomials, columns[0], degrees)

    def solve(self, scaled: Matrix, data: Distinct, penalties: Vector) -> Fits:
        degree = _checks.whole(self.degree, "degree")
        count_monomials(len(data.X), data.X.shape[1], degree, COPIES)
        if not penalties.any() and (nested := self.solve_degrees(data, [degree] * len(penalties))):
            return nested
        return self._ridge(partial(polynomial_features, degree=degree), data, penalties)

    def _keep(self, fits: Fits) -> None:
        self._fits = fits
        if not isinstance(fits, _Nested):
            self.theta_ = _with_intercept(fits)
            return
        # Of all the monomials, only the powers of the one varying input have any weight.
        is_power = polynomial_features([np.arange(self.n_features_in_) == fits.column], self.degree)
        with np.errstate(over="ignore", invalid="ignore"):
            weights = fits.polynomials.monomial_weights()
        self.theta_ = np.zeros(is_power.size)
        self.theta_[np.flatnonzero(is_power)[: len(weights)]] = weights


class _Bumps:
    """The settings and the placing of centers that `RBFFeatures` and `RBFRegression` share."""

    centers: int
    bandwidth: float | str
    placement: str
    random_state: int | None

    def _place(self, scaled: Matrix, floats_per_center: int) -> None:
        count = _checks.whole(self.centers, "centers", least=1)
        what = f"{count:,} centers on {len(scaled):,} rows"
        _checks.memory(floats_per_center * count, what, "Use fewer centers, or KernelRidge.")
        self.centers_ = place_centers(scaled, count, self.placement, self.random_state)


class RBFFeatures(_Bumps, TransformerMixin, BaseEstimator):
    """Turn inputs into `rbf_features`: a constant, then one bump for each center.

    Parameters
    ----------
    centers : int
        How many centers, p, in all.
    bandwidth : float, "median" or "spacing"
        σ in scaled units, the median distance between training rows, or the centers' spacing.
    placement : "auto", "grid", "sample", "k-means++" or "k-means"
        Where the centers go. "auto" is an even grid for one input, and k-means++ for several.
    random_state : int or None
        The seed for centers taken from the data.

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
        X = _inputs(self, X, reset=True)
        scaling = Scaling.learn(X)
        scaled = scaling(X)
        self._place(scaled, len(X))
        self.bandwidth_ = _bandwidth(self.bandwidth, scaled, self.centers_)
        self.scaling_ = scaling
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """Return the features of each row of `X`."""
        X = _inputs(self, X, reset=False)
        return rbf_features(self.scaling_(X), self.centers_, self.bandwidth_)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Return "constant", "bump1", "bump2", …"""
        check_is_fitted(self, "scaling_")
        return np.array(["constant", *(f"bump{j + 1}" for j in range(len(self.centers_)))], object)


class RBFRegression(_Bumps, Regressor):
    """Minimize summed squared loss + λ‖θ‖² on radial basis functions of the scaled inputs.

    Parameters
    ----------
    centers, bandwidth, placement, random_state
        As for `RBFFeatures`.
    penalty, free_intercept
        As for `PolynomialRegression`.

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

    def solve(self, scaled: Matrix, data: Distinct, penalties: Vector) -> Fits:
        self._place(scaled, COPIES * len(data.X))
        return self.solve_placed(scaled, data, penalties)

    def solve_placed(self, scaled: Matrix, data: Distinct, penalties: Vector) -> Fits:
        """Like `solve`, but keep the centers that the last `solve` placed."""
        self.bandwidth_ = _bandwidth(self.bandwidth, scaled, self.centers_)
        features = partial(rbf_features, centers=self.centers_, bandwidth=self.bandwidth_)
        return self._ridge(features, data, penalties)

    def _keep(self, fits: Fits) -> None:
        assert isinstance(fits, Linear)
        self._fits, self.theta_ = fits, _with_intercept(fits)


class KernelRidge(Regressor):
    """Predict Σ αᵢK(xᵢ, x) + b, minimizing summed squared loss + λαᵀKα, on the scaled inputs.

    Parameters
    ----------
    kernel : "rbf" or "polynomial"
        exp(-‖x - z‖² / 2σ²) or (xᵀz + 1)ᵈ.
    bandwidth : float or "median"
        σ in scaled units, or the median distance between training rows.
    degree : int
        d.
    penalty : float
        λ.
    free_intercept : bool
        Fit an unpenalized b. With False, b = 0 and α = (K + λI)⁻¹y.

    Attributes
    ----------
    bandwidth_ : float
        The σ in use, for the RBF kernel.
    n_weights_ : int
        How many weights the fit needed: far fewer than one per example if K has low rank.

    Examples
    --------
    >>> KernelRidge(penalty=1e-9).fit([[0], [1], [2]], [3, 1, 4]).predict([[1]]).round(6)
    array([1.])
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

    def solve(self, scaled: Matrix, data: Distinct, penalties: Vector) -> Fits:
        (m, n), degree = data.X.shape, _checks.whole(self.degree, "degree")
        if _checks.choice(self.kernel, "kernel", ["rbf", "polynomial"]) == "rbf":
            self.bandwidth_ = _bandwidth(self.bandwidth, scaled)
            kernel = partial(kernels.unchecked_rbf, bandwidth=self.bandwidth_)
            return kernel_ridge(kernel, kernels.rbf_diagonal, data, penalties, self.free_intercept)

        _bandwidth(1.0 if self.bandwidth == "median" else self.bandwidth, scaled)
        if degree * math.log10(kernels.polynomial_diagonal(data.X, 1).max()) > 100:
            raise ValueError(f"At degree {degree} the kernel passes 1e100. Lower the degree.")
        if math.comb(n + degree, degree) <= max(m, 500):  # K's rounding would swamp low powers
            count_monomials(m, n, degree, COPIES)
            features = partial(kernels.polynomial_kernel_features, degree=degree)
            return self._ridge(features, data, penalties)
        kernel = partial(kernels.unchecked_polynomial, degree=degree)
        diagonal = partial(kernels.polynomial_diagonal, degree=degree)
        return kernel_ridge(kernel, diagonal, data, penalties, self.free_intercept)

    def _keep(self, fits: Fits) -> None:
        assert not isinstance(fits, _Nested)
        self._fits, self.n_weights_ = fits, len(fits.theta)
