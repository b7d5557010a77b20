"""Unpenalized polynomial fits, where the monomials are too alike to solve.

High powers of x are nearly the same function, and rounding cannot tell them apart. So we build
polynomials q₀, q₁, … that are orthonormal on the training rows (the Arnoldi process): each is an
earlier one times an input, made orthogonal to all before it. In that basis each weight is one dot
product, and raising the degree leaves the earlier weights alone. A monomial that adds nothing on
the training rows (workday², say) is left out, and so are its multiples.
"""

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics import monomials
from pdlib._numerics.rows import Distinct, distinct_rows
from pdlib._numerics.solvers import SAFE, Features, LostInRounding, Many, in_blocks, ridge

Step = tuple[int, int, Vector, float]  # input i times Q[parent] is h @ Q[:j] + norm × Q[j]


@lru_cache(4)
def _factors(inputs: int, degree: int) -> list[tuple[int, dict[int, int]]]:
    """Return each monomial's degree, and for each monomial just below it, the missing input."""
    table = monomials.powers(inputs, degree)
    factors: list[dict[int, int]] = [{} for _ in table]
    for i, above in enumerate(monomials.raised(table)):
        for lower, higher in enumerate(above.tolist()):
            factors[higher][lower] = i
    return list(zip(table.sum(axis=1).tolist(), factors, strict=True))


def _build(
    X: Matrix, roots: Vector, highest: int, least: float
) -> tuple[Matrix, list[int], list[Step]]:
    """Return the rows qⱼ(X) × `roots`, their degrees, and the step to each after the first."""
    factors = _factors(X.shape[1], min(highest, len(X) - 1))
    Q = np.empty((min(len(factors), len(X)), len(X)))
    Q[0] = roots / np.linalg.norm(roots)
    kept, degrees, steps = {0: 0}, [0], []
    for monomial, (degree, below) in enumerate(factors[1:], 1):
        if (j := len(kept)) == len(Q) or not below.keys() <= kept.keys():
            continue
        # In exact arithmetic, the product overlaps no polynomial that is three degrees lower.
        first, tries = degrees.index(max(degree - 2, 0)), []
        near, earlier = Q[first:j], Q[:j]
        for lower, i in below.items():
            q = X[:, i] * Q[kept[lower]]
            overlaps = near.dot(q)
            q -= overlaps.dot(near)
            tries.append((q.dot(q), i, kept[lower], q, overlaps))
        _, i, parent, q, overlaps = max(tries)  # the longest magnifies rounding least
        h = earlier.dot(q)
        q -= h.dot(earlier)  # remove what rounding left
        h[first:] += overlaps
        if (norm := math.sqrt(q.dot(q))) > least:
            np.divide(q, norm, out=Q[j])
            kept[monomial] = j
            degrees.append(degree)
            steps.append((i, parent, h, norm))
    return Q[: len(kept)], degrees, steps


class OrthogonalPolynomials:
    """The least-squares polynomial of a degree, or of each of several.

    Where many fit equally well, it is one of lowest degree.

    Examples
    --------
    >>> data = Distinct.merge(np.array([[-1.0], [0], [1]]), np.array([2.0, 1, 6]))
    >>> OrthogonalPolynomials(data, degree=[0, 1, 2]).predict(np.array([[2.0]]))
    array([[ 3.,  7., 17.]])
    """

    def __init__(self, data: Distinct, degree: ArrayLike) -> None:
        self.X, self.highest, roots = data.X, int(np.max(degree)), np.sqrt(data.counts)
        what = f"degree {self.highest} on {len(roots):,} distinct inputs"
        size = 3 * min(self.highest + 1, len(roots)) * len(roots)
        _checks.memory(size, what, "Lower the degree, or use KernelRidge.")
        several = data.X.any(axis=0).sum() > 1  # then rounding can grow from step to step
        least = 1e-11 if several else 1e-13  # what is shorter than this is only rounding
        Q, degrees, self.steps = _build(data.X, roots, self.highest, least)
        self.weights, self.values = Q @ (roots * data.y), Q / roots
        self.last = np.searchsorted(degrees, degree, side="right") - 1
        if several:  # other rounding would show it
            again = _build(0.9 * data.X[::-1], roots[::-1], self.highest, least)[0][:, ::-1]
            change = again @ (roots * data.y) @ again / roots - self.weights @ self.values
            if abs(change).max() > 1e-5 * data.y.std() + 1e-12 * abs(data.y).max():
                raise LostInRounding(
                    f"With no penalty, degree {self.highest} on these inputs is lost in rounding. "
                    "Lower the degree, or add a small penalty, such as 1e-10."
                )

    def predict(self, X: Matrix) -> Matrix:
        """Return the fit at each row of `X`, with a column for each degree if there are several."""
        return in_blocks(self._predict, X, len(self.weights))

    def _predict(self, X: Matrix) -> Matrix:
        # The recurrence is unstable at isolated training rows, so look those values up.
        m, index = len(self.X), distinct_rows(np.vstack([self.X, X]))[1]
        training = np.full(len(index), -1)
        training[index[:m]] = np.arange(m)
        known = training[index[m:]]
        terms, new = self.values.take(known, axis=1), X[known < 0].T
        Q = np.full((len(terms), new.shape[1]), self.values[0, 0])
        for j, (i, parent, h, norm) in enumerate(self.steps, 1):
            Q[j] = (new[i] * Q[parent] - h.dot(Q[:j])) / norm
        terms[:, known < 0] = Q
        terms *= self.weights[:, None]
        return terms.cumsum(axis=0)[self.last].T

    def monomial_weights(self) -> Vector:
        """Return the fit as weights of the monomials."""
        table = monomials.powers(self.X.shape[1], self.highest)
        above = monomials.raised(table)
        Q = np.zeros((len(self.weights), len(table)))
        Q[0, 0] = self.values[0, 0]
        with np.errstate(over="ignore", invalid="ignore"):
            for j, (i, parent, h, norm) in enumerate(self.steps, 1):
                Q[j, above[i]] = Q[parent, : len(above[i])]
                Q[j] = (Q[j] - h @ Q[:j]) / norm
            return self.weights @ Q


def solve_least_squares(
    features: Features, degree: int | Many, X: Matrix, y: Vector, free_intercept: bool
) -> tuple[Vector, Features | None]:
    """Return θ = (ΦᵀΦ)⁻¹Φᵀy for the monomials Φ = features(X), and a function that predicts.

    The function is None where Φθ is accurate as it stands.
    """
    data = Distinct.merge(X, y)
    if isinstance(degree, Many):  # `sweep` sends these for one input, and reads no θ
        return np.empty(0), OrthogonalPolynomials(data, degree.values).predict
    degree = _checks.whole(degree, "degree")
    monomials.count(len(data.X), X.shape[1], degree)
    if X.any(axis=0).sum() != 1:
        with suppress(LostInRounding):
            weights, intercepts = ridge(features(data.X), data, np.zeros(1), free_intercept, SAFE)
            weights[0] += intercepts
            return weights[:, 0], None
    fit = OrthogonalPolynomials(data, degree)
    return fit.monomial_weights(), fit.predict
