"""From raw inputs to features: scaling, monomials, distances and radial basis functions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics import distances, monomials


@dataclass(frozen=True)
class Scaling:
    """The map that sends each training input's range to [-1, 1], and a constant input to 0.

    Examples
    --------
    >>> Scaling.learn(np.array([[10.0], [30.0]]))(np.array([[20.0], [40.0]]))
    array([[0.],
           [2.]])
    """

    low: Vector
    span: Vector

    @classmethod
    def learn(cls, X: Matrix) -> Scaling:
        """Return the scaling of the training rows `X`."""
        low, span = X.min(axis=0), np.ptp(X, axis=0)
        rounding = 1e-13 * abs(low)  # a column of 0.3 and 0.1 + 0.2 is constant too
        return cls(low, np.where(span > rounding, span, 0))

    def __call__(self, X: Matrix) -> Matrix:
        varies = self.span > 0
        return (2 * (X - self.low) / np.where(varies, self.span, 1) - 1) * varies


def polynomial_features(X: ArrayLike, degree: int) -> Matrix:
    """Return every monomial of the inputs up to `degree`, lowest first, the constant included.

    The order is that of `itertools.combinations_with_replacement`: 1, a, b, a², ab, b², …

    Examples
    --------
    >>> polynomial_features([[2, 3]], degree=2)
    array([[1., 2., 3., 4., 6., 9.]])
    """
    X, degree = _checks.matrix(X), _checks.whole(degree, "degree")
    Phi = np.empty((len(X), monomials.count(len(X), X.shape[1], degree)), order="F")
    Phi[:, 0] = 1
    with _checks.no_overflow(degree):
        # Each new monomial is an earlier one times an input: a × (a, b) gives a² and ab.
        for new, earlier, i in monomials.steps(X.shape[1], degree):
            np.multiply(Phi[:, earlier], X[:, i, None], out=Phi[:, new])
    return Phi


def squared_distances(X: ArrayLike, Z: ArrayLike) -> Matrix:
    """Return ‖x - z‖² for every row x of `X` and row z of `Z`.

    Examples
    --------
    >>> squared_distances([[1e9, 0]], [[1e9, 0], [1e9 + 3, 4]])
    array([[ 0., 25.]])
    """
    X, Z = _checks.matrices(X, Z)
    # ‖x‖² + ‖z‖² - 2xᵀz is the same, but for a close pair it leaves only rounding error.
    return cdist(X, Z, "sqeuclidean")


def rbf_features(X: ArrayLike, centers: ArrayLike, bandwidth: float) -> Matrix:
    """Return a constant, then the bump exp(-‖x - μ‖² / (2σ²)) for each center μ.

    Examples
    --------
    >>> rbf_features([20], centers=[20, 30], bandwidth=10).round(3)
    array([[1.   , 1.   , 0.607]])
    """
    X, centers = _checks.matrices(X, centers, "centers")
    bandwidth = _checks.bandwidth(bandwidth)
    Phi = distances.squares_times(-0.5 / bandwidth**2, X, np.vstack([centers[0], centers]))
    Phi[:, 0] = 0  # that extra column becomes the constant, since exp(0) = 1
    return np.exp(Phi, out=Phi)


def median_bandwidth(X: ArrayLike) -> float:
    """Return the median of the nonzero distances between rows of `X`.

    Above 2,000 rows it uses a fixed sample of the pairs, the same in any row order.

    Examples
    --------
    >>> median_bandwidth([0, 0, 1, 4]), median_bandwidth([0, 1, 3, 7])
    (3.0, 3.5)
    """
    squares = distances.squares_of_pairs(_checks.matrix(X))
    zeros = int(np.count_nonzero(squares == 0))
    if zeros == len(squares):
        raise ValueError("The median bandwidth needs at least two different rows.")
    # Squares sort as the distances do, so only those in the middle need a square root.
    return float(np.sqrt(distances.middle_two(squares, skip=zeros)).mean())
