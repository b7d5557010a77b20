"""The support vector machine, by subgradient descent."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dger

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.solvers import COPIES
from pdlib._numerics.threads import threads_for

SQUEEZE = 4
TOLERANCE = 1e-4


def _descend(signed: Matrix, penalties: Vector) -> Vector:
    """Minimize Σ max(0, 1 - signed·w) + Σ penalties·w² by Shor's r-algorithm.

    Plain subgradient steps zigzag across the hinge's creases. Here each step squeezes space along
    the direction in which the subgradient just jumped, so later steps run along the crease.
    """
    m, k = signed.shape
    w, shortfall, step = np.zeros(k), np.ones(m), m**0.5 / 3
    space, subgradient = np.eye(k, order="F"), -signed.sum(axis=0)
    best, lowest = w, [float(m)]
    for _ in range(5000 + 100 * k):
        seen = space.T @ subgradient
        if (length := np.linalg.norm(seen)) == 0:
            return w
        direction = space @ (seen / length)
        slopes, moves = signed @ direction, 0
        # By `reach` the penalty alone has undone the gain. Longer strides would feed on each other.
        curvature = penalties @ direction**2
        reach = length / curvature if curvature else np.inf
        while True:  # walk downhill until the loss turns up again
            stride = min(step, reach)
            w, shortfall, moves = w - stride * direction, shortfall + stride * slopes, moves + 1
            inside = (shortfall > 0).astype(float)
            downhill = 2 * (penalties * w) @ direction - inside @ slopes
            if downhill <= 0:
                break
            step *= 1.2 if moves > 1 else 1
        step *= 0.95 if moves == 1 else 1

        loss = inside @ shortfall + penalties @ w**2
        best = w if loss < lowest[-1] else best
        lowest.append(min(loss, lowest[-1]))
        patience = 30 if lowest[-1] > k else 30 + 3 * k  # separable data has long plateaus
        recent_gain = lowest[-patience:][0] - lowest[-1]
        if max(10 * recent_gain, loss - lowest[-1], -stride * downhill) <= TOLERANCE * lowest[-1]:
            return best

        previous, subgradient = subgradient, 2 * penalties * w - inside @ signed
        jump = space.T @ (subgradient - previous)
        if (length := np.linalg.norm(jump)) == 0:
            return best
        jump /= length
        space = dger(1 / SQUEEZE - 1, space @ jump, jump, a=space, overwrite_a=True)
    raise ValueError("The descent did not settle. Scale the features, or raise the penalty.")


def fit_svm(features: ArrayLike, y: ArrayLike, penalty: float) -> tuple[Vector, float]:
    """Return θ and b that minimize Σ max(0, 1 - y(θᵀφ + b)) + λ‖θ‖², for labels y = ±1.

    `SVC(kernel="linear", C=1 / (2 * penalty))` solves the same problem.

    Examples
    --------
    >>> theta, intercept = fit_svm([0, 1, 3, 4], [-1, -1, 1, 1], penalty=0.1)
    >>> theta.round(3), round(intercept, 3)
    (array([1.]), -2.0)
    """
    features, penalty = _checks.matrix(features, "features"), _checks.penalty(penalty)
    y, (m, k) = _checks.targets(y, len(features)), features.shape
    if (abs(y) != 1).any():
        raise ValueError(
            f"Labels must be -1 or +1, but y has {y[abs(y) != 1][0]:g}. For 0 and 1, use 2 * y - 1."
        )
    _checks.memory(
        COPIES * m * k, f"An SVM on {m:,} rows of {k:,} features", "Use fewer of either."
    )

    # Descend in coordinates where the features are centered, uncorrelated and equally large.
    features, origin = features - features[0], features[0]
    means = features.mean(axis=0)
    with threads_for(m * k):
        U, s, Vt = np.linalg.svd(features - means, full_matrices=False)
    useful = (s > 1e-13 * s[0]) & (s**2 > 1e-10 * penalty)
    sizes = np.sqrt(s[useful] ** 2 + 2 * penalty)
    whitened = np.column_stack([U[:, useful] * (s[useful] / sizes), np.full(m, m**-0.5)])
    with threads_for(0):  # its many small steps alternate between two libraries' thread pools
        w = _descend(np.asfortranarray(y[:, None] * whitened), np.append(penalty / sizes**2, 0))
    theta = (w[:-1] / sizes) @ Vt[useful]
    return theta, float(w[-1] * m**-0.5 - (origin + means) @ theta)
