"""A few features that reproduce a smooth kernel to rounding error."""

import math

import numpy as np

from pdlib._checks import Matrix
from pdlib.kernels import Kernel

TOLERANCE = 1e-14  # a share of K(x, x) that is only rounding error


def _hopeless(digits: list[float], most: int, patient: bool) -> bool:
    """Say whether `digits`, growing as a power of the rank, will fall short at rank `most`."""
    rank = len(digits) - 1
    if rank < (max(128, most // 5) if patient else max(1, most // 16)):
        return False
    # A narrow kernel starts slowly, and then speeds up. After that, the pace only slackens.
    pace = 2 if digits[-1] < 3 else math.log2(digits[-1] / digits[rank // 2])
    return digits[-1] * (most / rank) ** (pace if patient else 1) < -math.log10(TOLERANCE)


def pivoted_cholesky(
    kernel: Kernel, X: Matrix, most: int, patient: bool
) -> tuple[Matrix, list[int]] | None:
    """Return features L with L Lᵀ = K to rounding, and the rows of `X` that they are built on.

    Each step takes the row that L explains worst and adds its column of K, less what L already
    explains. K is never formed, and a smooth kernel needs few steps. Return None if it needs more
    than `most`: as soon as that seems likely, or if `patient`, once its pace is clear.
    """
    X, diagonal = np.ascontiguousarray(X), kernel.diagonal(X)
    m, unexplained = len(X), diagonal.copy()
    L = np.empty((min(most, m), m))  # transposed, so that rows never reached cost no memory
    pivots: list[int] = []
    digits = []  # how far the mean unexplained share has fallen, at each rank
    for rank in range(len(L) + 1):
        shares = unexplained / diagonal
        pivot = int(shares.argmax())
        if shares[pivot] < TOLERANCE:
            return L[:rank].T, pivots
        digits.append(-math.log10(min(max(shares.sum() / m, 1e-99), 0.999)))
        if rank == most or (most < m and _hopeless(digits, most, patient)):
            break
        column = kernel(X[pivot, None], X)[0] - L[:rank, pivot] @ L[:rank]
        L[rank] = column / math.sqrt(unexplained[pivot])
        unexplained -= L[rank] ** 2
        unexplained[pivot] = 0
        pivots.append(pivot)
    return None
