"""Ridge regression, for one penalty or many at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.linalg.blas import dsyr, dtrsv
from scipy.linalg.lapack import dgelsy, dgeqrt

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.rows import Distinct, distinct_rows, row_blocks
from pdlib._numerics.threads import threads_for

Features = Callable[[Matrix], Matrix]

EPSILON = np.finfo(float).eps
COPIES = 6  # an SVD fit holds about this many arrays as large as its features
CLEAR = 1e-11  # a penalty above this share of a matrix's trace stands clear of its rounding
WEAKEST = 1e-13  # a direction below this share of the strongest keeps under three digits
SAFE = 1e-10  # and one above this share keeps six
FEW = 12  # up to this many Cholesky factors cost less than one eigendecomposition


class LostInRounding(ValueError):
    """The answer depends on digits that floats do not hold."""


@dataclass(frozen=True)
class Many:
    """Several values of a setting, which `sweep` has one `fit` solve together.

    The weights and the predictions then have a column for each value.
    """

    values: NDArray[Any]


def listed(penalty: float | Many) -> Vector:
    """Return the values of λ to solve for."""
    return penalty.values if isinstance(penalty, Many) else np.array([_checks.penalty(penalty)])


def as_asked(results: Matrix, setting: float | Many) -> Any:
    """Drop the last axis, which runs over the values, unless there are `Many`."""
    return results if isinstance(setting, Many) else results.T[0]


def in_blocks(predict: Features, X: Matrix, width: int) -> Matrix:
    """Return predict(X), holding `width` features for only some rows at a time."""
    X, index = distinct_rows(X) if X.shape[1] == 1 else (X, None)
    with threads_for(X.size), np.errstate(over="ignore", invalid="ignore"):
        blocks = [predict(X[rows]) for rows in row_blocks(len(X), width, 2**20)]
    predictions = np.concatenate(blocks)
    if predictions.ndim == 1 and not np.isfinite(predictions).all():
        raise ValueError("Some predictions are too large for a float. Lower the degree.")
    return predictions if index is None else predictions.take(index, axis=0)


def weighted_sum(features: Features, X: Matrix, weights: Vector) -> Vector:
    """Return features(X) @ weights, without holding the features of every row at once."""
    return in_blocks(lambda rows: features(rows) @ weights, X, len(weights))


def shifted_solver(G: Matrix, penalties: Vector) -> Callable[[Matrix], Matrix]:
    """Return the function that takes each column b to (G + λI)⁻¹b, for that column's λ.

    Only the lower triangle of `G` is read, and it is overwritten.
    """
    if len(penalties) > FEW:
        values, V = linalg.eigh(G, overwrite_a=True, check_finite=False, driver="evd")
        return lambda sides: V @ (V.T @ sides / (values[:, None] + penalties))
    factors = []
    for j, penalty in enumerate(penalties, 1):
        shifted = G if j == len(penalties) else G.copy(order="F")
        shifted[np.diag_indices(len(G))] += penalty
        factors.append(linalg.cho_factor(shifted, True, overwrite_a=True, check_finite=False)[0])

    def solve(sides: Matrix) -> Matrix:
        pairs = zip(factors, np.broadcast_to(sides.T, (len(factors), len(G))), strict=True)
        return np.column_stack([dtrsv(L, dtrsv(L, b, lower=1), lower=1, trans=1) for L, b in pairs])

    return solve


def solver_size(order: int, penalties: Vector) -> int:
    """Return how many floats `shifted_solver` holds."""
    return order**2 * (3 if len(penalties) > FEW else len(penalties))


def _by_normal_equations(
    features: Matrix, data: Distinct, penalties: Vector, free_intercept: bool
) -> tuple[Matrix, Vector] | None:
    """Solve (ΦᵀΦ + λI)θ = Φᵀy. None unless every λ stands clear of the rounding in ΦᵀΦ."""
    (m, k), roots, total = features.shape, np.sqrt(data.counts), len(data.index)
    size = (1 + (total > m)) * m * k + solver_size(min(m, k), penalties)
    if size > _checks.memory_limit():
        return None
    A = features * roots[:, None] if total > m else features
    entries = A.ravel(order="K")
    with np.errstate(over="ignore"):
        trace = entries @ entries
    if not penalties.min() > CLEAR * trace * (1 if k <= m else 100):
        return None
    # A free intercept centers Φ and y. Doing so inside the products spares a copy of Φ.
    shares = free_intercept * roots / total
    means, level = shares @ A, shares @ (roots * data.y)
    target = (roots * (data.y - level))[:, None]
    if k > m:  # θ = Φᵀ(ΦΦᵀ + λI)⁻¹y is the same, from a smaller matrix
        A = A - np.outer(roots, means)
        theta = A.T @ shifted_solver((A @ A.T).T, penalties)(target)
        return theta, level - means @ theta
    solve = shifted_solver(dsyr(-total, means, lower=1, a=(A.T @ A).T, overwrite_a=1), penalties)
    theta = solve(A.T @ target - np.outer(means, roots @ target))
    if penalties.min() < 1e5 * CLEAR * trace:  # one correction wins back the digits lost
        residuals = target - A @ theta
        residuals -= np.outer(roots, shares @ residuals)
        theta += solve(A.T @ residuals - penalties * theta)
    return theta, level - means @ theta


def weighted_table(features: Matrix, data: Distinct, free_intercept: bool) -> tuple[Matrix, Vector]:
    """Return the table [Φ y], centered if the intercept is free, times √counts; and its means."""
    m, k = features.shape
    _checks.memory(COPIES * m * k, f"A fit to {m:,} rows of {k:,} features", "Use fewer features.")
    table = np.empty((m, k + 1), order="F")
    table[:, :-1], table[:, -1] = features, data.y
    means = np.zeros(k + 1)
    if free_intercept:
        first = table[0].copy()  # subtracted first, it turns a constant column into exact zeros
        table -= first
        offsets = data.counts @ table / data.counts.sum()
        table -= offsets
        means = first + offsets
    table *= np.sqrt(data.counts)[:, None]
    return table, means


def trusted_svd(
    A: Matrix, most: int, penalty: float, weakest: float
) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s, Vᵀ of `A`, less the directions that are only rounding error.

    Those are harmless if the penalty damps them, or if a wide gap parts them from the others,
    which shows that they are exact repeats. Otherwise raise `LostInRounding`.
    """
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    damped = penalty**0.5 > WEAKEST * s[0]
    rank = min(most, int((s > EPSILON * s[0] * (2 if damped else 200)).sum()))
    dropped = rank < min(most, A.any(axis=0).sum())
    if not damped and rank and s[rank - 1] < s[0] * (1e-8 if dropped else weakest):
        scale = "Scale the inputs to [-1, 1], use" if s[0] > 1e6 else "Use"
        enough = max(1e-10, min(10 * WEAKEST * s[0], 1e150) ** 2)
        raise LostInRounding(
            f"At penalty {penalty:g}, the differences between these features are lost in rounding. "
            f"{scale} fewer features, or raise the penalty to {enough:.0e}."
        )
    return U[:, :rank], s[:rank], Vt[:rank]


def ridge(
    features: Matrix,
    data: Distinct,
    penalties: Vector,
    free_intercept: bool,
    weakest: float = WEAKEST,
) -> tuple[Matrix, Vector]:
    """Return θ (a column for each λ) and the intercepts that minimize ‖Φθ + b - y‖² + λ‖θ‖².

    Where ΦᵀΦ would lose too much: with Φ = U diag(s) Vᵀ, θ = V diag(s / (s² + λ)) Uᵀy. At λ = 0
    that is the least-squares θ of smallest norm. `features` has a row for each row of `data`.
    """
    with threads_for(features.size):
        if solution := _by_normal_equations(features, data, penalties, free_intercept):
            return solution
        table, means = weighted_table(features, data, free_intercept)
        if len(table) > table.shape[1]:  # R of a QR poses the same problem in fewer rows
            packed = dgeqrt(min(16, table.shape[1]), table, overwrite_a=1)[0]
            table = np.triu(packed[: table.shape[1]])
        A, target, k = table[:, :-1], table[:, -1:], features.shape[1]
        if len(A) > k and penalties.tolist() == [0]:  # pivoted QR will do if the rank is clear
            R, theta, _, rank, _ = dgelsy(A, target, np.zeros(k, np.int32), 1e-6, 64 * k)
            if rank == k or abs(R[rank, rank]) < 20 * EPSILON * abs(R[0, 0]):
                return theta[:k], means[-1] - means[:-1] @ theta[:k]
        most = len(features) - free_intercept
        U, s, Vt = trusted_svd(A, most, penalties.min(), weakest)
    theta = Vt.T @ (s[:, None] * (U.T @ target) / (s[:, None] ** 2 + penalties))
    return theta, means[-1] - means[:-1] @ theta


def solve_ridge(
    features: Features, X: Matrix, y: Vector, penalty: float | Many, free_intercept: bool
) -> Vector:
    """Return θ = (ΦᵀΦ + λI)⁻¹Φᵀy for Φ = features(X), whose first column is the constant.

    With `free_intercept`, the first entry of I is 0.
    """
    penalties, data = listed(penalty), Distinct.merge(X, y)
    theta, intercepts = ridge(features(data.X), data, penalties, free_intercept)
    theta[0] += intercepts
    return as_asked(theta, penalty)
