"""Unpenalized polynomial fits to one input, accurate at any degree.

High powers of x are nearly the same function, and rounding cannot tell them apart. So we build
polynomials q₀, q₁, … that are orthonormal on the training inputs (the Arnoldi process). In that
basis each weight is one dot product, and raising the degree leaves the earlier weights alone.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.rows import Distinct


class OrthogonalPolynomials:
    """The least-squares polynomials of every degree up to `degree`.

    With fewer distinct inputs than weights, the fit is the one of lowest degree.

    Examples
    --------
    >>> data = Distinct.merge(np.array([[-1.0], [0], [1]]), np.array([2.0, 1, 6]))
    >>> OrthogonalPolynomials(data, degree=2).predict(np.array([2.0]), degrees=[0, 1, 2])
    array([[ 3.,  7., 17.]])
    """

    def __init__(self, data: Distinct, degree: int) -> None:
        x, y, counts = data.X[:, 0], data.y, data.counts
        roots, size = np.sqrt(counts), min(degree + 1, len(x))
        what = f"degree {degree} on {len(x):,} distinct inputs"
        _checks.memory(3 * size * len(x), what, "Lower the degree, or use KernelRidge.")
        # The recurrence is norms[j + 1] qⱼ₊₁ = (x - shifts[j]) qⱼ - norms[j] qⱼ₋₁.
        self.shifts: list[float] = []
        self.norms = [math.sqrt(counts.sum())]
        Q = np.empty((size, len(x)))  # row j is qⱼ at the inputs, times √counts
        Q[0] = roots / self.norms[0]
        for j in range(size - 1):
            earlier, q = Q[: j + 1], x * Q[j]
            last_two = earlier[-2:]  # in exact arithmetic, x qⱼ overlaps no others
            overlaps = last_two.dot(q)
            q -= overlaps.dot(last_two)
            q -= earlier.dot(q).dot(earlier)  # remove what rounding left
            norm = math.sqrt(q.dot(q))
            if norm < 1e-13:  # the remaining inputs differ only by rounding
                Q = earlier
                break
            np.divide(q, norm, out=Q[j + 1])
            self.shifts.append(overlaps[-1])
            self.norms.append(norm)
        self.weights = Q @ (roots * y)
        self.inputs, self.values = x, Q / roots

    def _recur(self, x: Vector) -> Matrix:
        norms = np.array(self.norms)
        factors = (x - np.array(self.shifts)[:, None]) / norms[1:, None]
        Q = [np.zeros(len(x)), np.full(len(x), 1 / norms[0])]  # q₋₁ and q₀
        for factor, ratio in zip(factors, norms[:-1] / norms[1:], strict=True):
            Q.append(factor * Q[-1] - ratio * Q[-2])
        return np.array(Q[1:])

    def predict(self, x: Vector, degrees: ArrayLike) -> Matrix:
        """Return the fits at `x`, a column for each of `degrees` if there are several."""
        # The recurrence is unstable at isolated training inputs, so look those values up.
        nearest = np.searchsorted(self.inputs, x).clip(max=len(self.inputs) - 1)
        terms, new = self.values[:, nearest], self.inputs[nearest] != x
        if new.any():
            terms[:, new] = self._recur(x[new])
        terms *= self.weights[:, None]
        return terms.cumsum(axis=0)[np.minimum(degrees, len(terms) - 1)].T

    def monomial_weights(self) -> Vector:
        """Return the highest-degree fit as weights of 1, x, x², …"""
        previous, current, theta = np.zeros((3, len(self.norms)))
        current[0] = 1 / self.norms[0]
        theta += self.weights[0] * current
        for j, shift in enumerate(self.shifts):
            times_x = np.concatenate([[0], current[:-1]])
            following = times_x - shift * current - self.norms[j] * previous
            previous, current = current, following / self.norms[j + 1]
            theta += self.weights[j + 1] * current
        return theta
