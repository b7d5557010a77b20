"""Unpenalized polynomial fits to several inputs, where the monomials are too alike to solve.

As for one input, each polynomial is an earlier one times an input, made orthogonal to all before
it. A monomial that adds nothing on the training rows (workday², say) is left out, and so are its
multiples.
"""

from collections.abc import Iterator

import numpy as np

from pdlib._checks import Matrix, Vector
from pdlib._numerics import monomials
from pdlib._numerics.rows import Distinct
from pdlib._numerics.solvers import LostInRounding

NOTHING_NEW = 1e-11


def _build(X: Matrix, roots: Vector, degree: int) -> tuple[Matrix, list[tuple[int, int, Vector]]]:
    """Return orthonormal rows Q, and for each after the first a step (i, parent, h).

    The step says that input i times Q[parent] is h @ Q[:len(h)], which defines the last of those.
    """
    table = monomials.powers(X.shape[1], degree)
    Q = np.empty((min(len(table), len(X)), len(X)))
    Q[0] = roots / np.linalg.norm(roots)
    kept, steps = {(0,) * X.shape[1]: 0}, []
    for powers in map(tuple, table[1:].tolist()):
        inputs = [i for i, power in enumerate(powers) if power]
        parents = [kept.get((*powers[:i], powers[i] - 1, *powers[i + 1 :]), -1) for i in inputs]
        if -1 in parents or len(kept) == len(Q):
            continue
        earlier, products = Q[: len(kept)], X.T[inputs] * Q[parents]
        overlaps = products @ earlier.T
        products -= overlaps @ earlier
        best = int(np.linalg.norm(products, axis=1).argmax())  # it magnifies rounding least
        left = earlier @ products[best]
        q = products[best] - left @ earlier
        if (norm := np.linalg.norm(q)) > NOTHING_NEW:
            Q[len(kept)] = q / norm
            kept[powers] = len(kept)
            steps.append((inputs[best], parents[best], np.append(overlaps[best] + left, norm)))
    return Q[: len(kept)], steps


def _keys(X: Matrix) -> Iterator[bytes]:
    return (row.tobytes() for row in X + 0.0)  # -0.0 + 0.0 is 0.0


class OrthogonalInSeveral:
    """The least-squares polynomial of `degree`. If many fit equally, one of lowest degree."""

    def __init__(self, data: Distinct, degree: int) -> None:
        roots = np.sqrt(data.counts)
        Q, self.steps = _build(data.X, roots, degree)
        self.degree, self.first = degree, Q[0, 0] / roots[0]
        self.weights = Q @ (roots * data.y)
        self.values = Q / roots
        fitted = self.weights @ self.values
        self.known = dict(zip(_keys(data.X), fitted.tolist(), strict=True))

        # With several inputs rounding can grow from step to step. Other rounding would show it.
        again = _build(0.9 * data.X[::-1], roots[::-1], degree)[0][:, ::-1]
        change = again @ (roots * data.y) @ again / roots - fitted
        if abs(change).max() > 1e-5 * data.y.std() + 1e-12 * abs(data.y).max():
            raise LostInRounding(
                f"With no penalty, degree {degree} on these inputs is lost in rounding. "
                "Lower the degree, or add a small penalty, such as 1e-10."
            )

    def predict(self, X: Matrix) -> Vector:
        """Return the fit at each row of `X`."""
        Q = np.full((len(self.weights), len(X)), self.first)
        for j, (i, parent, h) in enumerate(self.steps, 1):
            Q[j] = (X[:, i] * Q[parent] - h[:j] @ Q[:j]) / h[j]
        # The recurrence is unstable at isolated training inputs, so look those values up.
        return np.array(list(map(self.known.get, _keys(X), self.weights @ Q)))

    def monomial_weights(self, inputs: int) -> Vector:
        """Return the fit as weights of the monomials."""
        table = monomials.powers(inputs, self.degree)
        above = monomials.raised(table)
        Q = np.zeros((len(self.weights), len(table)))
        Q[0, 0] = self.first
        for j, (i, parent, h) in enumerate(self.steps, 1):
            Q[j, above[i]] = Q[parent, : len(above[i])]
            Q[j] = (Q[j] - h[:j] @ Q[:j]) / h[j]
        return self.weights @ Q
