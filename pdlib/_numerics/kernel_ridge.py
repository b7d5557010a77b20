"""Kernel ridge regression: as ridge on a few features where K has low rank, or else from K."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics import solvers
from pdlib._numerics.low_rank import TOLERANCE, pivoted_cholesky
from pdlib._numerics.rows import Distinct, row_blocks
from pdlib._numerics.solvers import Features, LostInRounding, Many, as_asked
from pdlib._numerics.threads import threads_for
from pdlib.kernels import Kernel

MOST_PIVOTS = 2500  # past this, adding one column at a time takes minutes
FAINTEST = 9e-9  # below this share of K(x, x), λ lets rounding into the fourth digit of a fit


@dataclass(frozen=True)
class Linear:
    """Predictions as a weighted sum of features."""

    features: Features
    weights: Matrix
    intercept: Vector

    def __call__(self, X: Matrix) -> Matrix:
        return solvers.weighted_sum(self.features, X, self.weights) + self.intercept


class LowRank:
    """Predictions from features φ(x) with φ(x)ᵀφ(z) = K(x, z) for every training row z.

    That holds, to rounding, only for x among the training rows. Far from them, φ misses a little
    of K, and the huge α of a small penalty magnifies it. There we add back what it missed.
    """

    def __init__(
        self, kernel: Kernel, L: Matrix, pivots: list[int], data: Distinct, penalty: Any, free: bool
    ) -> None:
        self.kernel, self.X, self.pivots, self.factor = kernel, data.X, pivots, L[pivots]
        self.weights, self.intercept, self.alpha = _on_features(L, data, penalty, free)
        self.projected = L.T @ self.alpha  # Σ αᵢφ(xᵢ)
        # Missing u of K(x, x) moves the prediction at x by about ‖α‖ √(u × noise).
        noise = TOLERANCE * kernel.diagonal(data.X).max()
        gain = (len(pivots) < len(L)) * noise * (self.alpha**2).sum(axis=0).max()
        self.harmless = max(1e-12 * data.y.var() / gain, 1e6 * noise) if gain else np.inf

    def __call__(self, X: Matrix) -> Matrix:
        return solvers.in_blocks(self._predict, X, len(self.weights))

    def _predict(self, X: Matrix) -> Matrix:
        K = self.kernel(X, self.X[self.pivots])
        features = linalg.solve_triangular(self.factor, K.T, lower=True, overwrite_b=True).T
        predictions = features @ self.weights + self.intercept
        missed = self.kernel.diagonal(X) - np.einsum("ij,ij->i", features, features)
        if (far := missed > self.harmless).any():
            whole = solvers.weighted_sum(partial(self.kernel, Z=self.X), X[far], self.alpha)
            predictions[far] += whole - features[far] @ self.projected
        return predictions


def _on_features(
    Phi: Matrix, data: Distinct, penalty: float | Many, free_intercept: bool
) -> tuple[Any, Any, Any]:
    """Return θ, b and α of ridge on features with ΦΦᵀ = K."""
    penalties = solvers.listed(penalty)
    theta, intercepts = solvers.ridge(Phi, data, penalties, free_intercept)
    residuals = data.counts[:, None] * (data.y[:, None] - Phi @ theta - intercepts)
    alpha = residuals / np.where(penalties, penalties, 1)
    # Where the residuals are only rounding error, θ = Φᵀα says more about α than they do.
    exact = abs(residuals).max(axis=0) < 1e-7 * abs(data.y).max()
    if (vague := (penalties == 0) | (exact & (Phi.shape[1] + free_intercept >= len(Phi)))).any():
        conditions = np.vstack([Phi.T, np.full(len(Phi), free_intercept)])  # and Σα = 0
        sides = np.vstack([theta, np.zeros(len(penalties))])[:, vague]
        alpha[:, vague] = np.linalg.lstsq(conditions, sides, rcond=None)[0]
    return as_asked(theta, penalty), as_asked(intercepts, penalty), as_asked(alpha, penalty)


def _dense(kernel: Kernel, data: Distinct, penalty: float | Many, free: bool) -> Linear:
    """Solve (K + λI)α + b = y. A free intercept b is the one that makes α sum to zero."""
    m, roots = len(data.X), np.sqrt(data.counts)
    K = np.zeros((m, m), order="F")
    for rows in row_blocks(m, m, min(m * max(m // 8, 224), 2**22)):  # only one triangle is read
        K.T[rows, rows.start :] = kernel(data.X[rows], data.X[rows.start :])
    if roots.max() > 1:
        K *= roots
        K *= roots[:, None]
    level, solve = data.y.mean() * free, solvers.shifted_solver(K, solvers.listed(penalty))
    alpha = solve((roots * (data.y - level))[:, None])
    intercepts = np.zeros(alpha.shape[1])
    if free:
        of_ones = solve(roots[:, None])
        intercepts = (roots @ alpha) / (roots @ of_ones)
        alpha -= intercepts * of_ones
    weights = as_asked(roots[:, None] * alpha, penalty)
    return Linear(partial(kernel, Z=data.X), weights, as_asked(level + intercepts, penalty))


def _solve(
    kernel: Kernel, data: Distinct, penalty: float | Many, free: bool
) -> tuple[Matrix, Linear | LowRank]:
    """Return α for the distinct rows, and the fit."""
    (m, n), penalties = data.X.shape, solvers.listed(penalty)
    with np.errstate(over="ignore"):
        diagonal = kernel.diagonal(data.X)
    if diagonal.max() > 1e100:
        raise ValueError("At this degree the kernel passes 1e100. Lower the degree.")
    if kernel.bandwidth is None and math.comb(n + kernel.degree, n) <= max(m, 500):
        # K's rounding would swamp the low powers.
        theta, intercept, alpha = _on_features(kernel.features(data.X), data, penalty, free)
        return alpha, Linear(kernel.features, theta, intercept)

    least, size = solvers.CLEAR * (data.counts @ diagonal), solvers.solver_size(m, penalties)
    clear = penalties.min() > least
    dense = clear and size <= _checks.memory_limit()
    copies = 3 if clear else solvers.COPIES  # a clear penalty needs no SVD
    most = min(_checks.memory_limit() // (copies * m), MOST_PIVOTS, m)
    if dense:  # past this rank, solving with K itself is faster
        most = min(most, m // 3, m if len(penalties) > solvers.FEW else 32 + m // 12)
    hopeful = not dense or most >= 20 * n  # even a smooth kernel needs dozens for each input
    with threads_for(m * n):
        found = hopeful and pivoted_cholesky(kernel, data.X, most, patient=n == 1 or not dense)
    if found:
        L, pivots = found
        # Each row needs either λ or what sets it apart from the others to stand clear of rounding.
        apart = np.bincount(pivots, L[pivots].diagonal() ** 2, m)
        needed = (FAINTEST * diagonal - apart).max()
        if penalties.min() >= needed:
            low_rank = LowRank(kernel, L, pivots, data, penalty, free)
            return low_rank.alpha, low_rank
        least = min(least, needed) if size <= _checks.memory_limit() else needed
    else:
        what = f"This kernel has no low-rank shortcut, so {m:,} distinct rows need their full K"
        _checks.memory(size, what, "Widen the bandwidth, use fewer rows, or use RBFRegression.")
    if not dense:
        raise LostInRounding(
            f"penalty {penalties.min():g} is lost in rounding beside this kernel matrix. "
            f"Raise it to {10 ** np.ceil(np.log10(least) + 1e-9):.0e} or more."
        )
    fit = _dense(kernel, data, penalty, free)
    return fit.weights, fit


def solve_kernel_ridge(
    kernel: Kernel, X: Matrix, y: Vector, penalty: float | Many, free_intercept: bool
) -> tuple[Vector, Any, Linear | LowRank | None]:
    """Return α = (K + λI)⁻¹(y - b), then b, then a better way to predict if there is one.

    b is 0, or with `free_intercept` the number that makes α sum to zero. If λ is 0 and K has no
    inverse, α is a set of weights that gives the least-squares fit.
    """
    data, penalties = Distinct.merge(X, y), solvers.listed(penalty)
    merged, fit = _solve(kernel, data, penalty, free_intercept)
    # Repeats share their row's α, apart from what their own targets add to the residual λα.
    scatter = (y - data.y[data.index])[:, None] / np.where(penalties, penalties, np.inf)
    alpha = (merged.T / data.counts).T[data.index] + as_asked(scatter, penalty)
    is_textbook = isinstance(fit, Linear) and fit.weights is merged and len(merged) == len(X)
    return alpha, fit.intercept, None if is_textbook else fit
