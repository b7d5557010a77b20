"""From raw inputs to features: scaling, monomials, distances and radial basis functions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.threads import threads_for

MEDIAN_ROWS = 2000
BLOCK = 2**18  # distances computed at a time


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
    def learn(cls, X: Matrix) -> "Scaling":
        """Return the scaling of the training rows `X`."""
        return cls(X.min(axis=0), np.ptp(X, axis=0))

    def __call__(self, X: Matrix) -> Matrix:
        varies = self.span > 0
        return (2 * (X - self.low) / np.where(varies, self.span, 1) - 1) * varies


def count_monomials(rows: int, inputs: int, degree: int, copies: int = 1) -> int:
    """Return C(n + d, d), if `copies` of such a feature matrix fit in memory."""
    count = math.comb(inputs + degree, degree)
    shown = f"{count:,}" if count < 1e18 else "over 10¹⁸"
    what = f"degree {degree} on {inputs} inputs means {shown} features for each of {rows:,} rows"
    _checks.memory(copies * rows * count, what, "Lower the degree, or use KernelRidge.")
    return count


def polynomial_features(X: ArrayLike, degree: int) -> Matrix:
    """Return every monomial of the inputs up to `degree`, lowest first, the constant included.

    The order is that of `itertools.combinations_with_replacement`: 1, a, b, a², ab, b², …

    Examples
    --------
    >>> polynomial_features([[2, 3]], degree=2)
    array([[1., 2., 3., 4., 6., 9.]])
    """
    X, degree = _checks.matrix(X), _checks.whole(degree, "degree")
    m, n = X.shape
    features = np.ones((m, count_monomials(m, n, degree)), order="F")
    # Input i multiplies those monomials of the previous degree that have no input before i.
    starts, end = [0] * n, 1
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(degree):
            previous_end = end
            for i in range(n):
                previous = features[:, starts[i] : previous_end]
                starts[i], end = end, end + previous.shape[1]
                np.multiply(previous, X[:, i, None], out=features[:, starts[i] : end])
    if not np.isfinite(features[:, starts]).all():  # the pure powers overflow first
        raise ValueError(
            f"degree {degree} overflows on inputs this large. Lower it, or scale them."
        )
    return features


def row_blocks(rows: int, columns: int, floats: int) -> Iterator[slice]:
    """Cut `rows` into slices of about `floats` entries each."""
    step = max(1, floats // columns)
    return (slice(start, start + step) for start in range(0, rows, step))


def _distance_blocks(X: Matrix, Z: Matrix) -> Iterator[tuple[slice, Matrix]]:
    """Yield squared distances for a few rows of `X` at a time, so that they stay in cache."""
    if X.shape[1] == 1 or min(len(X), len(Z)) < 32:  # here subtracting directly is no slower
        for rows in row_blocks(len(X), len(Z), BLOCK):
            yield rows, cdist(X[rows], Z, "sqeuclidean")
        return
    # One product gives ‖x‖² + ‖z‖² - 2xᵀz. Centering keeps those three terms small.
    middle = Z.mean(axis=0)
    right = Z - middle
    right = np.column_stack([-2 * right, np.ones(len(Z)), np.einsum("ij,ij->i", right, right)])
    for rows in row_blocks(len(X), len(Z), BLOCK):
        left = X[rows] - middle
        norms = np.einsum("ij,ij->i", left, left)
        block = np.column_stack([left, norms, np.ones(len(left))]) @ right.T
        # For close pairs the terms cancel and leave only rounding, so subtract those directly.
        i, j = np.divmod(np.flatnonzero(block <= 1e-6 * norms.max()), len(Z))
        block[i, j] = ((X[rows][i] - Z[j]) ** 2).sum(axis=1)
        yield rows, block


def pair_table(rows: int, columns: int) -> Matrix:
    """Return an unfilled table, if it fits in memory."""
    what = f"A table of {rows:,} × {columns:,} numbers"
    _checks.memory(rows * columns, what, "Use fewer rows or centers, or let KernelRidge fit it.")
    return np.empty((rows, columns))


def squared_distances(X: ArrayLike, Z: ArrayLike) -> Matrix:
    """Return ‖x - z‖² for every row x of `X` and row z of `Z`. None is negative.

    Examples
    --------
    >>> squared_distances([[1e9, 0]], [[1e9, 0], [1e9 + 3, 4]])
    array([[ 0., 25.]])
    """
    X, Z = _checks.matrices(X, Z)
    out = pair_table(len(X), len(Z))
    for rows, block in _distance_blocks(X, Z):
        out[rows] = block
    return out


def fill_bumps(out: Matrix, X: Matrix, Z: Matrix, bandwidth: float) -> Matrix:
    """Write exp(-‖x - z‖² / 2σ²) into `out`, for arguments that are already checked."""
    # An exponent that overflows to -∞ rightly gives 0. Threads pay only from about 500 inputs.
    with np.errstate(over="ignore"), threads_for(2000 * X.shape[1]):
        for rows, block in _distance_blocks(X, Z):
            block *= -0.5 / bandwidth**2
            np.exp(block, out=out[rows])
    return out


def rbf_features(X: ArrayLike, centers: ArrayLike, bandwidth: float) -> Matrix:
    """Return a constant, then the bump exp(-‖x - μ‖² / 2σ²) for each center μ.

    Examples
    --------
    >>> rbf_features([20], centers=[20, 30], bandwidth=10).round(3)
    array([[1.   , 1.   , 0.607]])
    """
    X, centers = _checks.matrices(X, centers, "centers")
    features = pair_table(len(X), 1 + len(centers))
    features[:, 0] = 1
    fill_bumps(features[:, 1:], X, centers, _checks.bandwidth(bandwidth))
    return features


def median_bandwidth(X: ArrayLike) -> float:
    """Return the median of the nonzero distances between rows of `X`.

    Above 2,000 rows it uses a fixed sample of 2,000, the same in any row order.

    Examples
    --------
    >>> median_bandwidth([0, 0, 1, 4])
    3.0
    """
    X = _checks.matrix(X)
    if not np.ptp(X, axis=0).any():
        raise ValueError("The median bandwidth needs at least two different rows.")
    if len(X) > MEDIAN_ROWS:
        order = np.lexsort(X.T)
        picks = np.random.default_rng(0).choice(len(X), MEDIAN_ROWS, replace=False)
        sample = X[order[picks]]
        common = sample[0]
        if (sample == common).all():  # then nearly every nonzero distance is to that one row
            others = np.linalg.norm(X - common, axis=1)
            return float(np.median(others[others > 0]))
        X = sample
    distances = pdist(X)
    return float(np.median(distances[distances > 0], overwrite_input=True))
