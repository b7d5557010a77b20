"""Kernel ridge regression: as ridge on a few features where K has low rank, or else from K."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import linalg

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.solvers import COPIES, Distinct, Linear, ridge
from pdlib.features import row_blocks
from pdlib.kernels import TOLERANCE, Diagonal, Kernel, pivoted_cholesky

MOST_PIVOTS = 2500  # past this, adding one column at a time takes minutes


@dataclass(frozen=True)
class LowRank:
    """Fits on features φ(x) with φ(x)ᵀφ(z) = K(x, z) for every training row z, to rounding.

    That holds only for x among the training rows. Far from them, φ misses a little of K, and
    the huge α of a small penalty magnifies it. There we add back what it missed.
    """

    kernel: Kernel
    diagonal: Diagonal
    X: Matrix
    pivots: list[int]
    factor: Matrix
    theta: Matrix
    intercepts: Vector
    alpha: Matrix
    projected: Matrix  # Σ αᵢφ(xᵢ)
    harmless: float  # missing this much of K(x, x) does not show in a prediction

    def __call__(self, X: Matrix) -> Matrix:
        K = self.kernel(X, self.X[self.pivots])
        features = linalg.solve_triangular(self.factor, K.T, lower=True, overwrite_b=True).T
        predictions = features @ self.theta + self.intercepts
        missed = self.diagonal(X) - np.einsum("ij,ij->i", features, features)
        far = np.flatnonzero(missed > self.harmless)
        for block in row_blocks(len(far), len(self.X), 2**20):
            rows = far[block]
            whole = self.kernel(X[rows], self.X) @ self.alpha
            predictions[rows] += whole - features[rows] @ self.projected
        return predictions


def _low_rank(
    kernel: Kernel,
    diagonal: Diagonal,
    L: Matrix,
    pivots: list[int],
    data: Distinct,
    penalties: Vector,
    free_intercept: bool,
) -> LowRank:
    theta, intercepts = ridge(L, data, penalties, free_intercept)
    # λα is the residual. Where λ is itself as small as rounding error, α is unknown and left at 0.
    noise = TOLERANCE * diagonal(data.X).max()
    residuals = data.counts[:, None] * (data.y[:, None] - L @ theta - intercepts)
    alpha = residuals / np.where(penalties > 100 * noise, penalties, np.inf)
    # Missing u of K(x, x) moves the prediction at x by about ‖α‖ √(u × noise).
    gain = noise * (alpha**2).sum(axis=0).max()
    harmless = max(1e-12 * data.y.var() / gain, 1e6 * noise) if gain else np.inf
    return LowRank(
        kernel, diagonal, data.X, pivots, L[pivots], theta, intercepts, alpha, L.T @ alpha, harmless
    )


def _dense(
    kernel: Kernel, data: Distinct, penalties: Vector, free_intercept: bool
) -> tuple[Matrix, Vector]:
    """Solve (K + λI)α + b = y. A free intercept b is the one that makes α sum to zero."""
    K, roots = kernel(data.X, data.X).T, np.sqrt(data.counts)  # LAPACK works in place on K.T
    if roots.max() > 1:
        K *= roots
        K *= roots[:, None]
    level = data.y.mean() * free_intercept
    sides = np.column_stack([roots * (data.y - level), roots])
    if len(penalties) == 1:
        K[np.diag_indices_from(K)] += penalties[0]
        factor = linalg.cho_factor(K, lower=True, overwrite_a=True, check_finite=False)
        of_y, of_ones = linalg.cho_solve(factor, sides, check_finite=False).T[:, :, None]
    else:
        values, V = linalg.eigh(K, overwrite_a=True, check_finite=False, driver="evd")
        of_y, of_ones = (
            V @ (side[:, None] / (values[:, None] + penalties)) for side in sides.T @ V
        )
    intercepts = free_intercept * (roots @ of_y) / (roots @ of_ones)
    return roots[:, None] * (of_y - intercepts * of_ones), level + intercepts


def kernel_ridge(
    kernel: Kernel, diagonal: Diagonal, data: Distinct, penalties: Vector, free_intercept: bool
) -> Linear | LowRank:
    """Return the fits Σ αᵢK(xᵢ, x) + b, one for each λ. `diagonal` gives K(x, x)."""
    m, trace = len(data.X), data.counts @ diagonal(data.X)
    dense_size = m * m * (1 if len(penalties) == 1 else 3)
    # Solving with K itself needs λ to stand well clear of the rounding error in K.
    clear = penalties.min() > 1e-11 * trace
    dense = clear and dense_size <= _checks.memory_limit()
    most = min(_checks.memory_limit() // (COPIES * m), MOST_PIVOTS, m // 3 if dense else m)

    found = pivoted_cholesky(kernel, data.X, diagonal(data.X), most)
    if not isinstance(found, int):
        return _low_rank(kernel, diagonal, *found, data, penalties, free_intercept)
    what = f"This kernel has no low-rank shortcut, so {m:,} distinct rows need their full K"
    _checks.memory(dense_size, what, "Widen the bandwidth, use fewer rows, or use RBFRegression.")
    if not clear:
        raise ValueError(
            f"penalty {penalties.min():g} is lost in rounding beside this {m:,} × {m:,} kernel "
            f"matrix. Raise it above {2e-11 * trace:.0e}, or use fewer rows."
        )
    return Linear(partial(kernel, Z=data.X), *_dense(kernel, data, penalties, free_intercept))
