"""Kernel functions, and explicit features that reproduce them."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib.features import fill_bumps, pair_table, polynomial_features

Kernel = Callable[..., Matrix]  # (X, Z) → K
Diagonal = Callable[[Matrix], Vector]  # X → K(x, x) for each row
TOLERANCE = 1e-14  # a share of K(x, x) that is only rounding error


def unchecked_polynomial(X: Matrix, Z: Matrix, degree: int) -> Matrix:
    K = np.matmul(X, Z.T, out=pair_table(len(X), len(Z)))
    K += 1
    try:
        with np.errstate(over="raise"):
            K **= degree
    except FloatingPointError:
        raise ValueError(f"The kernel overflows at degree {degree}. Lower the degree.") from None
    return K


def unchecked_rbf(X: Matrix, Z: Matrix, bandwidth: float) -> Matrix:
    return fill_bumps(pair_table(len(X), len(Z)), X, Z, bandwidth)


def polynomial_diagonal(X: Matrix, degree: int) -> Vector:
    return ((X**2).sum(axis=1) + 1) ** degree


def rbf_diagonal(X: Matrix) -> Vector:
    return np.ones(len(X))


def polynomial_kernel(X: ArrayLike, Z: ArrayLike, degree: int) -> Matrix:
    """Return (xᵀz + 1)ᵈ for every row x of `X` and row z of `Z`.

    Examples
    --------
    >>> polynomial_kernel([[1, 2]], [[3, 1]], degree=2)
    array([[36.]])
    """
    return unchecked_polynomial(*_checks.matrices(X, Z), _checks.whole(degree, "degree"))


def rbf_kernel(X: ArrayLike, Z: ArrayLike, bandwidth: float) -> Matrix:
    """Return exp(-‖x - z‖² / 2σ²) for every row x of `X` and row z of `Z`.

    Examples
    --------
    >>> rbf_kernel([[0.0]], [[0.0], [1.0]], bandwidth=1.0).round(3)
    array([[1.   , 0.607]])
    """
    return unchecked_rbf(*_checks.matrices(X, Z), _checks.bandwidth(bandwidth))


def polynomial_kernel_features(X: Matrix, degree: int) -> Matrix:
    """Return the monomials, weighted so that their dot product is (xᵀz + 1)ᵈ.

    Examples
    --------
    >>> polynomial_kernel_features(np.array([[1.0, 1.0]]), degree=2) ** 2
    array([[1., 2., 2., 1., 2., 1.]])
    """
    return polynomial_features(X, degree) * _multinomial_roots(X.shape[1], degree)


@cache
def _multinomial_roots(inputs: int, degree: int) -> Vector:
    # A monomial's coefficient counts the orders in which its d factors, 1s included, can come.
    picks = combinations_with_replacement(range(inputs + 1), degree)
    repeats = (math.prod(map(math.factorial, Counter(pick).values())) for pick in picks)
    return np.sqrt([float(math.factorial(degree) // count) for count in repeats])


def pivoted_cholesky(
    kernel: Kernel, X: Matrix, diagonal: Vector, most: int
) -> tuple[Matrix, list[int]] | int:
    """Return features L with L Lᵀ = K to rounding, and the rows of `X` that they are built on.

    Each step takes the row that L explains worst and adds its column of K, less what L already
    explains. K is never formed, and a smooth kernel needs few steps. As soon as it is clear that
    more than `most` are needed, return an estimate of their number instead.
    """
    m, unexplained = len(X), diagonal.copy()
    L = np.empty((min(most, m), m))  # transposed, so that rows never reached cost no memory
    pivots: list[int] = []
    for rank in range(len(L) + 1):
        shares = unexplained / diagonal
        pivot = int(shares.argmax())
        if shares[pivot] < TOLERANCE:
            return L[:rank].T, pivots
        if most < m and rank >= most // 16:
            # Suppose that the mean share keeps falling by the same factor at every step.
            expected = rank * math.log(TOLERANCE) / math.log(np.clip(shares.mean(), 1e-99, 0.999))
            if expected > most or rank == most:
                return min(m, max(int(expected), most + 1))
        column = kernel(X[pivot, None], X)[0] - L[:rank, pivot] @ L[:rank]
        L[rank] = column / math.sqrt(unexplained[pivot])
        unexplained -= L[rank] ** 2
        unexplained[pivot] = 0
        pivots.append(pivot)
    raise AssertionError("after m steps nothing is unexplained")
