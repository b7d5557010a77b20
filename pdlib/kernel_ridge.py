"""Kernel ridge regression: as ridge on a few features where K has low rank, or else from K."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from pdlib import checks
from pdlib.checks import Matrix, Vector
from pdlib.kernels import Kernel, pivoted_cholesky
from pdlib.solvers import COPIES, Distinct, ridge

MOST_PIVOTS = 2500  # past this, adding one column at a time takes minutes


@dataclass(frozen=True)
class KernelFeatures:
    """The kernel between an input and each of `rows`, made orthonormal by `factor` if given."""

    kernel: Kernel
    rows: Matrix
    factor: Matrix | None = None

    def __call__(self, X: Matrix) -> Matrix:
        K = self.kernel(X, self.rows)
        if self.factor is None:
            return K
        return linalg.solve_triangular(self.factor, K.T, lower=True, overwrite_b=True).T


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
    kernel: Kernel, diagonal: Vector, data: Distinct, penalties: Vector, free_intercept: bool
) -> tuple[KernelFeatures, Matrix, Vector]:
    """Return features, their weights (a column for each λ) and intercepts that predict Σ αᵢK + b.

    `diagonal` holds K(x, x) for each row of `data`.
    """
    m = len(data.X)
    dense_size = m * m * (1 if len(penalties) == 1 else 3)
    # Solving with K itself needs λ to stand well clear of the rounding error in K.
    clear = penalties.min() > 1e-11 * (data.counts @ diagonal)
    dense = clear and dense_size <= checks.memory_limit()
    most = min(checks.memory_limit() // (COPIES * m), MOST_PIVOTS, m // 3 if dense else m)

    found = pivoted_cholesky(kernel, data.X, diagonal, most)
    if not isinstance(found, int):
        L, pivots = found
        features = KernelFeatures(kernel, data.X[pivots], L[pivots])
        return features, *ridge(L, data, penalties, free_intercept)
    what = f"This kernel has no low-rank shortcut, so {m:,} distinct rows need their full K"
    checks.memory(dense_size, what, "Widen the bandwidth, use fewer rows, or use RBFRegression.")
    if not clear:
        raise ValueError(
            f"penalty {penalties.min():g} is lost in rounding beside this {m:,} × {m:,} kernel "
            f"matrix. Raise it above {2e-11 * (data.counts @ diagonal):.0e}, or use fewer rows."
        )
    return KernelFeatures(kernel, data.X), *_dense(kernel, data, penalties, free_intercept)
