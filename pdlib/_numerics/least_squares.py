"""Polynomial fits with no penalty, by the route that keeps their digits."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics import monomials
from pdlib._numerics.orthogonal import OrthogonalPolynomials
from pdlib._numerics.orthogonal_several import OrthogonalInSeveral
from pdlib._numerics.rows import Distinct
from pdlib._numerics.solvers import SAFE, Features, LostInRounding, Many, in_blocks, ridge
from pdlib._numerics.threads import threads_by_size


@dataclass(frozen=True)
class _OfOneInput:
    polynomials: OrthogonalPolynomials
    column: int
    degrees: Any

    def __call__(self, X: Matrix) -> Vector:
        polynomials, x = self.polynomials, X[:, [self.column]]
        return in_blocks(
            lambda x: polynomials.predict(x[:, 0], self.degrees), x, len(polynomials.weights)
        )


@threads_by_size
def solve_least_squares(
    features: Features, degree: int | Many, X: Matrix, y: Vector, free_intercept: bool
) -> tuple[Vector, Callable[[Matrix], Vector] | None]:
    """Return θ = (ΦᵀΦ)⁻¹Φᵀy for the monomials Φ = features(X), and a function that predicts.

    The function is None where Φθ is accurate as it stands.
    """
    if isinstance(degree, Many):  # `sweep` sends these for one input, and reads no θ
        polynomials = OrthogonalPolynomials(Distinct.merge(X, y), int(degree.values.max()))
        return np.empty(0), _OfOneInput(polynomials, 0, degree.values)
    degree, varying = _checks.whole(degree, "degree"), np.flatnonzero(X.any(axis=0))
    if len(varying) == 1:
        data = Distinct.merge(X[:, varying], y)
        monomials.count(len(data.X), X.shape[1], degree)
        polynomials = OrthogonalPolynomials(data, degree)
        # Of all the monomials, only the powers of the one varying input have any weight.
        theta = features(abs(X).max(axis=0, keepdims=True))[0]
        with np.errstate(over="ignore", invalid="ignore"):
            weights = polynomials.monomial_weights()
        theta[theta == 1] = np.pad(weights, (0, degree + 1 - len(weights)))
        return theta, _OfOneInput(polynomials, varying[0], degree)
    data = Distinct.merge(X, y)
    with suppress(LostInRounding):
        weights, intercepts = ridge(features(data.X), data, np.zeros(1), free_intercept, SAFE)
        weights[0] += intercepts
        return weights[:, 0], None
    fit = OrthogonalInSeveral(data, degree)
    with np.errstate(over="ignore", invalid="ignore"):
        theta = fit.monomial_weights(X.shape[1])
    return theta, partial(in_blocks, fit.predict, width=len(fit.weights))
