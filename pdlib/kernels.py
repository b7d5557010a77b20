"""Kernels: dot products of features, computed without the features."""

from __future__ import annotations

import math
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
    _checks.table(len(X), len(Z))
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

    def bump(squared_distance: Matrix) -> Matrix:
        return np.exp(squared_distance * (-0.5 / bandwidth**2))

    return distances.for_each_pair(bump, X, Z)


@dataclass(frozen=True)
class PolynomialKernel:
    """`polynomial_kernel` of one degree."""

    degree: int

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return polynomial_kernel(X, Z, self.degree)

    def diagonal(self, X: Matrix) -> Vector:
        """Return K(x, x) for each row."""
        return ((X**2).sum(axis=1) + 1) ** self.degree

    def count_features(self, inputs: int) -> float:
        """Return how many features the kernel stands for."""
        return math.comb(inputs + self.degree, self.degree)

    def features(self, X: Matrix) -> Matrix:
        """Return the monomials, weighted so that their dot product is (xᵀz + 1)ᵈ.

        Examples
        --------
        >>> PolynomialKernel(degree=2).features(np.array([[1.0, 1.0]])) ** 2
        array([[1., 2., 2., 1., 2., 1.]])
        """
        Phi = polynomial_features(X, self.degree)
        Phi *= np.sqrt(monomials.multinomials(X.shape[1], self.degree))
        return Phi


@dataclass(frozen=True)
class RBFKernel:
    """`rbf_kernel` of one bandwidth."""

    bandwidth: float

    def __call__(self, X: Matrix, Z: Matrix) -> Matrix:
        return rbf_kernel(X, Z, self.bandwidth)

    def diagonal(self, X: Matrix) -> Vector:
        """Return K(x, x) for each row."""
        return np.ones(len(X))

    def count_features(self, inputs: int) -> float:
        """Return how many features the kernel stands for."""
        return math.inf
