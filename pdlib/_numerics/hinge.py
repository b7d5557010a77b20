"""Minimize the penalized hinge loss, for `fit_svm`."""

import numpy as np
from scipy.linalg.lapack import dposv

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.interior_point import minimize_from_inside
from pdlib._numerics.threads import threads_for

TOLERANCE = 1e-4  # of the objective


def minimize_hinge(signed: Matrix, y: Vector, penalty: float) -> tuple[Vector, float]:
    """Return θ and b that minimize Σ max(0, 1 - margin) + λ‖θ‖², with margin = signed·θ + y·b."""
    m, k = signed.shape
    _checks.memory(8 * m * k, f"An SVM on {m:,} rows of {k:,} features", "Use fewer of either.")
    with threads_for(0):  # the many small steps alternate between two libraries' thread pools
        return _by_rounding(signed, y, penalty) or minimize_from_inside(signed, y, penalty)


def _by_rounding(signed: Matrix, y: Vector, penalty: float) -> tuple[Vector, float] | None:
    """Solve by the augmented Lagrangian method, or return None if λ is too faint for it.

    An example pulls on θ with a force α: 1 inside the margin, 0 beyond it, and in between on the
    hinge's rounded corner. Only the few examples on the corner enter a Newton step.
    """
    m, k = signed.shape
    size, stiffness = float(np.einsum("ij,ij", signed, signed)) / m, 2 * penalty
    if not max(1e-10 * size, 1e-100) < stiffness < 1e100:
        return None
    unit = 10 * (size + stiffness) ** 0.5  # in so large a unit, b is hardly damped along with θ
    examples = np.ascontiguousarray(np.column_stack([signed, unit * y]))  # read by rows
    curvature = np.append(np.full(k, stiffness), 0)
    sharpness = stiffness * k / (size + 2 * stiffness * k)
    w, shortfall, ramp = np.zeros(k + 1), np.ones(m), np.full(m, sharpness)
    alpha, downhill = ramp, ramp.dot(examples)
    for _ in range(150):
        corner = examples.compress(alpha == ramp, axis=0)
        direction = _newton(corner, stiffness / sharpness, downhill) / sharpness
        rates, bend = examples.dot(direction), curvature * direction
        step, ramp, alpha = _walk(
            ramp, rates, sharpness, bend.dot(w), bend.dot(direction), downhill.dot(direction)
        )
        w, shortfall = w + step * direction, shortfall - step * rates

        pull, loss = curvature * w, np.maximum(shortfall, 0).sum()
        downhill = alpha.dot(examples) - pull
        # Together these bound how far the objective is above its minimum.
        from_rounding = loss - alpha.dot(shortfall)
        from_descent = downhill.dot(downhill) / (2 * stiffness)
        if from_rounding + from_descent <= TOLERANCE * (loss + pull.dot(w) / 2):
            return w[:k], float(unit * w[k])
        # On separable data every α is tiny, and so must the descent be before sharpening helps.
        if from_descent < 10 * (alpha.max() * loss - alpha.dot(shortfall)):
            sharpness *= 2
            ramp = alpha + sharpness * shortfall
            alpha = ramp.clip(0.0, 1.0)
            downhill = alpha.dot(examples) - pull
    return None


def _newton(A: Matrix, ridge: float, downhill: Vector) -> Vector:
    """Return (AᵀA + ridge·I)⁻¹·downhill for the rows A on the corner, by the smaller system."""
    if len(A) == 0:
        return downhill / ridge
    few = len(A) < len(downhill)
    products, right = (A.dot(A.T), A.dot(downhill)) if few else (A.T.dot(A), downhill)
    products.ravel()[:: len(right) + 1] += ridge
    solved = dposv(products.T, right, lower=1, overwrite_a=1)[1]
    return (downhill - solved.dot(A)) / ridge if few else solved


def _walk(
    ramp: Vector, rates: Vector, sharpness: float, pull: float, bend: float, start: float
) -> tuple[float, Vector, Vector]:
    """Return the step at which the slope has fallen to a tenth of `start`, its ramp and its α."""
    low, high, trial, fall = 0.0, np.inf, 1.0, sharpness * rates
    for _ in range(40):
        step, moved = trial, ramp - trial * fall
        alpha = moved.clip(0.0, 1.0)
        slope = alpha.dot(rates) - pull - step * bend
        if abs(slope) <= 0.1 * start:
            break
        low, high = (step, high) if slope > 0 else (low, step)
        change = bend + (rates * fall).dot(alpha == moved)
        trial = step + slope / change if change > 1e-12 * abs(slope) else low
        if not low < trial < high:
            trial = min((low + high) / 2, 2 * step)
    return step, moved, alpha
