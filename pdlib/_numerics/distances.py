"""Distances between rows, with less work than subtracting each from each."""

import numpy as np
from scipy.spatial.distance import cdist, pdist

from pdlib._checks import Matrix, Vector
from pdlib._numerics.rows import fingerprints
from pdlib._numerics.threads import threads_for

ALL_PAIRS_ROWS = 2000
SAMPLED_PAIRS = 100_000


def squares_times(factor: float, X: Matrix, Z: Matrix) -> Matrix:
    """Return factor × squared_distances(X, Z), with the digits that an exponent needs."""
    # A bump is rightly 0 at infinity.
    with threads_for(max(X.size, Z.size)), np.errstate(over="ignore", invalid="ignore"):
        if X.shape[1] > 1 and min(len(X), len(Z)) >= 32:  # or else subtracting is no slower
            middle = Z.mean(axis=0)
            A, B = X - middle, Z - middle
            a, b = np.einsum("ij,ij->i", A, A), np.einsum("ij,ij->i", B, B)
            if max(a.max(), b.max()) * abs(factor) < 5e3:  # or a bump would show their rounding
                # With two more columns on each side, one product gives ‖a‖² + ‖b‖² - 2aᵀb.
                A = np.column_stack([A, a, np.ones(len(A))])
                return A @ (factor * np.vstack([-2 * B.T, np.ones(len(B)), b]))
        squares = cdist(X, Z, "sqeuclidean")
        return np.multiply(squares, factor, out=squares)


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
