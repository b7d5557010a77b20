"""Kernels: dot products of features, computed without the features."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics import distances, monomials
from pdlib.features import polynomial_features


def polynomial_kernel(X: ArrayLike, Z: ArrayLike, degree: int) -> Matrix:
    """Return (xᵀz + 1)ᵈ for every row x of `X` and row z of `Z`.

    Examples
    --------
    >>> polynomial_kernel([[1, 2]], [[3, 1]], degree=2)
    array([[36.]])
    """
    X, Z = _checks.matrices(X, Z)
    degree = _checks.whole(degree, "degree")
    with _checks.no_overflow(degree):
        K = X @ Z.T
        K += 1
        K **= degree
    return K


def rbf_kernel(X: ArrayLike, Z: ArrayLike, bandwidth: float) -> Matrix:
    """Return exp(-‖x - z‖² / (2σ²)) for every row x of `X` and row z of `Z`.

    Examples
    --------
    >>> rbf_kernel([[0.0]], [[0.0], [1.0]], bandwidth=1.0).round(3)
    array([[1.   , 0.607]])
    """
    X, Z = _checks.matrices(X, Z)
    bandwidth = _checks.bandwidth(bandwidth)
    K = distances.squares_times(-0.5 / bandwidth**2, X, Z)
    return np.exp(K, out=K)


@dataclass(frozen=True)
class Kernel:
    """`rbf_kernel` of one bandwidth or, if there is none, `polynomial_kernel` of one degree."""

    bandwidth: float | None = None
    degree: int = 0

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        if self.bandwidth is None:
            return polynomial_kernel(X, Z, self.degree)
        return rbf_kernel(X, Z, self.bandwidth)

    def diagonal(self, X: Matrix) -> Vector:
        """Return K(x, x) for each row. For the RBF kernel, whose `degree` is 0, that is 1."""
        return ((X**2).sum(axis=1) + 1) ** self.degree

    def features(self, X: Matrix) -> Matrix:
        """Return the monomials, weighted so that their dot product is (xᵀz + 1)ᵈ.

        Examples
        --------
        >>> Kernel(degree=2).features(np.array([[1.0, 1.0]])) ** 2
        array([[1., 2., 2., 1., 2., 1.]])
        """
        Phi = polynomial_features(X, self.degree)
        Phi *= np.sqrt(monomials.multinomials(X.shape[1], self.degree))
        return Phi
