"""Distances between rows: fast, accurate for close pairs, and a block at a time."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.distance import cdist, pdist

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.rows import fingerprints, row_blocks
from pdlib._numerics.threads import threads_by_size

BLOCK = 2**17  # distances computed at a time, so that they stay in cache
ALL_PAIRS_ROWS = 2000
SAMPLED_PAIRS = 100_000


def centered(X: Matrix, Z: Matrix) -> tuple[Matrix, Matrix]:
    """Return both tables less a point in the midst of `Z`, which no outlier moves."""
    some = np.sort(Z[:: 1 + len(Z) // 32], axis=0)
    middle = some[len(some) // 2]
    return X - middle, Z - middle


def redo_close_pairs(squares: Matrix, X: Matrix, Z: Matrix, norms: Vector) -> Matrix:
    """Subtract directly wherever `squares` is tiny beside the `norms` that it came from."""
    for rows in row_blocks(len(X), len(Z), 2**20):
        block, limits = squares[rows].ravel(), 1e-6 * norms[rows]
        close = np.flatnonzero(~(block > limits.max()))  # NaN too, which an overflow leaves
        if len(close) > len(limits):
            close = close[~(block[close] > limits[close // len(Z)])]
        for some in row_blocks(len(close), X.shape[1], BLOCK):
            i, j = np.divmod(close[some], len(Z))
            squares[rows][i, j] = ((X[rows][i] - Z[j]) ** 2).sum(axis=1)
    return squares


def _blocks(X: Matrix, Z: Matrix) -> Iterator[tuple[slice, Matrix]]:
    """Yield squared distances for a few rows of `X` at a time."""
    if X.shape[1] == 1 or min(len(X), len(Z)) < 32:  # here subtracting directly is no slower
        for rows in row_blocks(len(X), len(Z), BLOCK):
            yield rows, cdist(X[rows], Z, "sqeuclidean")
        return
    A, B = centered(X, Z)
    norms = np.einsum("ij,ij->i", A, A)
    # With two more columns on each side, one product gives ‖a‖² + ‖b‖² - 2aᵀb.
    A = np.column_stack([A, norms, np.ones(len(A))])
    B = np.vstack([-2 * B.T, np.ones(len(B)), np.einsum("ij,ij->i", B, B)])
    for rows in row_blocks(len(X), len(Z), max(BLOCK, min(B.size, 2**20))):
        yield rows, redo_close_pairs(A[rows] @ B, X[rows], Z, norms[rows])


@threads_by_size
def for_each_pair(
    function: Callable[[Matrix], Matrix], X: Matrix, Z: Matrix, constant_first: bool = False
) -> Matrix:
    """Return function(squared_distances(X, Z)), after a column of ones if `constant_first`."""
    first = int(constant_first)
    _checks.table(len(X), first + len(Z))
    table = np.empty((len(X), first + len(Z)))
    table[:, :first] = 1
    with np.errstate(over="ignore", invalid="ignore"):  # a bump is rightly 0 at infinity
        for rows, squares in _blocks(X, Z):
            table[rows, first:] = function(squares)
    return table


def squares_of_pairs(X: Matrix) -> Vector:
    """Return the squared distance of every two rows; for many rows, of a fixed sample of pairs."""
    if len(X) <= ALL_PAIRS_ROWS:
        return pdist(np.ascontiguousarray(X), "sqeuclidean")
    # Shuffle, then pair each row with the next few. Even a lone odd row is in some pair.
    order = np.argsort(fingerprints(X))[np.random.default_rng(0).permutation(len(X))]
    few = 1 + SAMPLED_PAIRS // len(X)
    ring = X.T.take(np.concatenate([order, order[:few]]), axis=1)
    steps = (ring[:, shift : shift + len(X)] - ring[:, : len(X)] for shift in range(1, few + 1))
    return np.concatenate([np.einsum("ij,ij->j", step, step) for step in steps])


def middle_two(squares: Vector, skip: int) -> Vector:
    """Return the middle two `squares` without the `skip` lowest, or the middle one twice.

    It reorders them, and takes a tenth of the time of `np.median`.
    """
    half, odd = divmod(len(squares) + skip, 2)
    squares.view(np.int64).partition(half)  # with no sign, their bits sort alike, and faster
    return np.array([squares[half] if odd else squares[:half].max(), squares[half]])
