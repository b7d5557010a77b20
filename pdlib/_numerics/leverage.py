"""The two halves of the leave-one-out formula rᵢ / (1 - hᵢᵢ), each accurate even when tiny."""

import numpy as np

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics import monomials
from pdlib._numerics.orthogonal import OrthogonalPolynomials
from pdlib._numerics.rows import Distinct
from pdlib._numerics.solvers import (
    COPIES,
    EPSILON,
    SAFE,
    WEAKEST,
    LostInRounding,
    trusted_svd,
    weighted_table,
)
from pdlib._numerics.threads import threads_for

NEAR = 1e-8  # below this, 1 - h found by subtraction has too few digits


def _for_each_example(
    misses: Matrix, slack: Matrix, data: Distinct, y: Vector
) -> tuple[Matrix, Matrix]:
    """Turn r and 1 - h of the merged, weighted rows into those of the examples."""
    counts = data.counts[:, None]
    residuals = (misses / np.sqrt(counts))[data.index]
    residuals += (y - data.y[data.index])[:, None]
    return residuals, ((counts - 1 + slack) / counts)[data.index]


def _directions(
    A: Matrix, constant: Vector, penalty: float, weakest: float
) -> tuple[Matrix, Vector]:
    """Return U and s of `A`, with even the weakest direction orthogonal to `constant`."""
    if not constant.any() or len(A) == 1:
        return trusted_svd(A, len(A), penalty, weakest)[:2]
    # This reflection takes the constant to the first row, where it can be left out exactly.
    mirror = np.append(constant[0] + 1, constant[1:]) / np.sqrt(1 + constant[0])
    U, s, _ = trusted_svd(A[1:] - np.outer(mirror[1:], mirror @ A), len(A) - 1, penalty, weakest)
    return np.pad(U, ((1, 0), (0, 0))) - np.outer(mirror, mirror[1:] @ U), s


def _by_svd(
    Phi: Matrix, y: Vector, penalties: Vector, free: bool, weakest: float = WEAKEST
) -> tuple[Matrix, Matrix]:
    data = Distinct.merge(Phi, y)
    table, _ = weighted_table(data.X, data, free)
    constant = free * np.sqrt(data.counts / len(y))
    U, s = _directions(table[:, :-1], constant, penalties.min(), weakest)
    along, inverse = table[:, -1] @ U, 1 / (s[:, None] ** 2 + penalties)
    # r and 1 - h each have a part that no θ can fit, and a part that is λ times something.
    basis = np.column_stack([U, constant])
    unfit, outside = table[:, -1] - U @ along, 1 - (basis**2).sum(axis=1)
    miss_rate, slack_rate = (U * along) @ inverse, U**2 @ inverse

    # Where h is near 1, take both from what the basis leaves of that row's unit vector.
    near = np.flatnonzero((outside < NEAR) & (data.counts == 1))
    left = -basis[near] @ basis.T
    left[np.arange(len(near)), near] += 1
    left -= left @ basis @ basis.T
    unfit[near], outside[near] = left @ unfit, (left**2).sum(axis=1)
    misses = unfit[:, None] + penalties * miss_rate
    slack = outside[:, None] + penalties * slack_rate

    # If nothing is left, the row has a feature to itself. Then λ cancels, even in the limit of 0.
    noise = EPSILON * s.max(initial=0) * np.where(penalties, 4, 200)
    limit = np.minimum(noise**2 * slack_rate[near], np.where(penalties, 1e-24, 1))
    alone = outside[near, None] <= limit
    misses[near] = np.where(alone, miss_rate[near], misses[near])
    slack[near] = np.where(alone, slack_rate[near], slack[near])
    return _for_each_example(misses, slack, data, y)


def _by_polynomials(X: Matrix, degree: int, y: Vector) -> tuple[Matrix, Matrix]:
    X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1)
    data = Distinct.merge(X, y)
    fit = OrthogonalPolynomials(data, degree)
    misses = np.sqrt(data.counts) * (data.y - fit.weights @ fit.values)
    slack = 1 - data.counts * (fit.values**2).sum(axis=0)
    for row in np.flatnonzero((slack < NEAR) & (data.counts == 1)):  # really leave these out
        others = data.index != row
        fit = OrthogonalPolynomials(Distinct.merge(X[others], y[others]), degree)
        misses[row], slack[row] = data.y[row] - fit.predict(data.X[[row]])[0], 1
    return _for_each_example(misses[:, None], slack[:, None], data, y)


def _unpenalized(Phi: Matrix, y: Vector, free: bool) -> tuple[Matrix, Matrix]:
    """With no penalty only the span of the features matters, so a better basis may stand in."""
    try:
        return _by_svd(Phi, y, np.zeros(1), free, SAFE)
    except LostInRounding:
        found = monomials.recognize(Phi) or (
            free and monomials.recognize(np.column_stack([np.ones(len(Phi)), Phi]))
        )
    if found:
        return _by_polynomials(*found, y)
    sizes = abs(Phi).max(axis=0)
    return _by_svd(Phi / np.where(sizes, sizes, 1), y, np.zeros(1), free)


def residuals_and_leverage(
    Phi: Matrix, y: Vector, penalties: Vector, free_intercept: bool
) -> tuple[Matrix, Matrix]:
    """Return r = y - Hy and 1 - diag(H) for H = Φ(ΦᵀΦ + λI)⁻¹Φᵀ, a column for each λ.

    Where both vanish, they are scaled up together, so that their ratio is still right.
    """
    m, k = Phi.shape
    if m < 2:
        raise ValueError("Leaving one out needs at least 2 rows.")
    what = f"Leave-one-out on {m:,} rows, {k:,} features and {len(penalties):,} penalties"
    _checks.memory(COPIES * m * (k + len(penalties)), what, "Use fewer of any of them.")
    with threads_for(Phi.size):
        if penalties.all():
            return _by_svd(Phi, y, penalties, free_intercept)
        both = np.repeat(_unpenalized(Phi, y, free_intercept), len(penalties), 2)
        if (positive := penalties > 0).any():
            both[..., positive] = _by_svd(Phi, y, penalties[positive], free_intercept)
    return both[0], both[1]
