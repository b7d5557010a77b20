"""Minimize the hinge loss where the penalty is faint or 0: slower than `hinge`, but never lost."""

import numpy as np
from scipy.linalg import qr, solve_triangular
from scipy.linalg.lapack import dpotrs

from pdlib._checks import Matrix, Vector

TOLERANCE = 1e-6  # of the objective
FAINTEST = 1e-11  # a direction this much smaller than its columns is rounding error


def minimize_from_inside(signed: Matrix, y: Vector, penalty: float) -> tuple[Vector, float]:
    """Return what `minimize_hinge` does, in coordinates where the features are uncorrelated."""
    origin = y[0] * signed[0]  # from here, a constant feature is exactly 0
    signed, basis = signed - np.outer(y, origin), None
    if signed.shape[1] >= len(y):  # θ is a combination of the rows, which are fewer
        _, s, Vt = np.linalg.svd(signed, full_matrices=False)
        basis = Vt[s >= 1e-14 * s[0]]
        signed = signed @ basis.T
    m, k = signed.shape
    sizes = abs(signed).max(axis=0)
    roots = np.maximum(penalty**0.5, np.where(sizes > 0, FAINTEST * sizes, 1))
    Q, R = qr(np.block([[y[:, None], signed], [np.zeros((k, 1)), np.diag(roots)]]), mode="economic")
    weights = solve_triangular(R, _mehrotra(Q[:m], 2**0.5 * Q[m:]))
    theta = weights[1:] if basis is None else weights[1:] @ basis
    return theta, float(weights[0] - origin @ theta)


def _mehrotra(examples: Matrix, root: Matrix) -> Vector:
    """Minimize Σ max(0, 1 - example·w) + ½ ‖root·w‖² by Mehrotra's interior-point method.

    Each margin is 1 + surplus - shortfall. These two `slacks` have the `prices` α and 1 - α, and
    at the minimum each slack or its price is 0. Newton steps shrink all their products together.
    """
    m, k = examples.shape
    w, slacks, prices = np.zeros(k), np.outer([1.0, 2.0], np.ones(m)), np.full((2, m), 0.5)
    for _ in range(500):
        penalized, gap = root @ w, np.vdot(slacks, prices)
        if gap <= TOLERANCE * (slacks[1].sum() + penalized @ penalized / 2) + 1e-30:
            return w
        downhill, ratios = prices[0] @ examples - penalized @ root, slacks / prices
        weights = 1 / ratios.sum(axis=0)
        # The Hessian's Cholesky factor, found without forming the Hessian and losing its digits.
        factor = np.linalg.qr(np.vstack([examples * np.sqrt(weights)[:, None], root]), mode="r")

        wanted = -slacks
        for predicting in (True, False):
            push = weights * (wanted[0] - wanted[1])
            d_w = dpotrs(factor, downhill + push @ examples)[0]
            d_prices = np.outer([1.0, -1.0], push - weights * (examples @ d_w))
            d_slacks = wanted - ratios * d_prices
            step = 0.99 / max(0.99, -(d_prices / prices).min(), -(d_slacks / slacks).min())
            if predicting:
                cross = d_slacks * d_prices
                left = 1 - step + step**2 * cross.sum() / gap
                wanted = wanted + (left**3 * gap / (2 * m) - cross) / prices
        w, slacks, prices = w + step * d_w, slacks + step * d_slacks, prices + step * d_prices
    raise ValueError("The SVM did not settle. Scale the features, or raise the penalty.")
