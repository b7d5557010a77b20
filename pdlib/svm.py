"""The support vector machine."""

from __future__ import annotations

from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Vector
from pdlib._numerics.hinge import minimize_hinge


def fit_svm(features: ArrayLike, y: ArrayLike, penalty: float) -> tuple[Vector, float]:
    """Return θ and b that minimize Σ max(0, 1 - y(θᵀφ + b)) + λ‖θ‖², for labels y = ±1.

    An example's signed score y(θᵀφ + b) is positive on the right side of the boundary. Above 1 it
    has no loss, so only the other examples, the support vectors, decide where the boundary lies.
    `SVC(kernel="linear", C=1 / (2 * penalty))` solves the same problem.

    Examples
    --------
    >>> theta, intercept = fit_svm([0, 1, 3, 4], [-1, -1, 1, 1], penalty=0.1)
    >>> theta.round(3), round(intercept, 3)
    (array([1.]), -2.0)
    """
    Phi, penalty = _checks.matrix(features, "features"), _checks.penalty(penalty)
    y = _checks.targets(_checks.paired(features, y), len(Phi))
    if (abs(y) != 1).any():
        raise ValueError(
            f"Labels must be -1 or +1, but y has {y[abs(y) != 1][0]:g}. For 0 and 1, use 2 * y - 1."
        )

    # The penalty leaves b free, so centering the features changes only b.
    center = Phi.mean(axis=0)
    signed = y[:, None] * (Phi - center)  # the signed scores are signed @ θ + y * b

    # Plain descent zigzags across the hinge's corner. This rounds the corner off, takes Newton
    # steps downhill, and sharpens the corner again until no θ and b can do 0.01% better.
    theta, b = minimize_hinge(signed, y, penalty)
    return theta, float(b - center @ theta)
