"""Least squares and ridge regression, for many penalties at once. ΦᵀΦ is never formed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.threads import threads_for

EPSILON = np.finfo(float).eps
COPIES = 6  # an SVD fit holds about this many arrays as large as its features


@dataclass(frozen=True)
class Distinct:
    """Training examples with repeated inputs merged.

    Fitting each distinct input's mean target, weighted by its count, is the same problem as
    fitting every example. It is smaller, and repeats no longer masquerade as rounding error.

    Examples
    --------
    >>> merged = Distinct.merge(np.array([[5.0], [2.0], [5.0]]), np.array([1.0, 7.0, 3.0]))
    >>> merged.X.ravel(), merged.y, merged.counts
    (array([2., 5.]), array([7., 2.]), array([1, 2]))
    """

    X: Matrix
    y: Vector
    counts: NDArray[np.intp]
    index: NDArray[np.intp]  # example i became row index[i]

    @classmethod
    def merge(cls, X: Matrix, y: Vector) -> "Distinct":
        """Merge the examples (`X`, `y`)."""
        # Viewing a whole row as one value is far faster than np.unique(axis=0).
        rows = X if X.shape[1] == 1 else np.ascontiguousarray(X).view(f"V{8 * X.shape[1]}")
        distinct, index = np.unique(rows.ravel(), return_inverse=True)
        counts = np.bincount(index)
        distinct = distinct.view(float).reshape(len(counts), -1)
        return cls(distinct, np.bincount(index, y) / counts, counts, index)


@dataclass(frozen=True)
class Linear:
    """Fits that share their features: one column of `theta` and one intercept for each."""

    features: Callable[[Matrix], Matrix]
    theta: Matrix
    intercepts: Vector

    def __call__(self, scaled: Matrix) -> Matrix:
        return self.features(scaled) @ self.theta + self.intercepts


def _weighted(features: Matrix, data: Distinct, free_intercept: bool) -> tuple[Matrix, Vector]:
    """Return the table [Φ y], centered if the intercept is free, times √counts; and its means."""
    table = np.empty((len(features), features.shape[1] + 1), order="F")
    table[:, :-1], table[:, -1] = features, data.y
    means = np.zeros(table.shape[1])
    if free_intercept:
        first = table[0].copy()  # subtracted first, it turns a constant column into exact zeros
        table -= first
        offsets = data.counts @ table / data.counts.sum()
        table -= offsets
        means = first + offsets
    table *= np.sqrt(data.counts)[:, None]
    return table, means


def _svd(A: Matrix, most: int, penalties: Vector) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s, Vᵀ of `A`, less the directions that are only rounding error."""
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    # Nothing damps rounding error at λ = 0, so there we keep a wider margin from it.
    noise = EPSILON * s[0] * (2 if penalties.all() else 200)
    rank = min(most, int((s > noise).sum()))
    if s[0] > 1e11 * max(1, penalties.min() ** 0.5) and rank < min(most, A.any(axis=0).sum()):
        raise ValueError(
            f"Some features are so large (about {s[0]:.0e}) that the small ones are lost in "
            "rounding. Scale the inputs to [-1, 1], lower the degree, or raise the penalty."
        )
    return U[:, :rank], s[:rank], Vt[:rank]


def ridge(
    features: Matrix, data: Distinct, penalties: Vector, free_intercept: bool
) -> tuple[Matrix, Vector]:
    """Return θ (a column for each λ) and the intercepts that minimize ‖Φθ + b - y‖² + λ‖θ‖².

    With Φ = U diag(s) Vᵀ, θ = V diag(s / (s² + λ)) Uᵀy. At λ = 0 that is the least-squares θ of
    smallest norm. `features` has a row for each row of `data`.
    """
    table, means = _weighted(features, data, free_intercept)
    with threads_for(table.size):
        if len(table) > table.shape[1]:  # R of a QR poses the same problem in fewer rows
            table = np.asarray(np.linalg.qr(table, mode="r"))
        U, s, Vt = _svd(table[:, :-1], len(features) - free_intercept, penalties)
    theta = Vt.T @ ((s * (table[:, -1] @ U))[:, None] / (s[:, None] ** 2 + penalties))
    return theta, means[-1] - means[:-1] @ theta


def leave_one_out(
    features: ArrayLike, y: ArrayLike, penalties: ArrayLike, free_intercept: bool = True
) -> Vector:
    """Return ridge regression's mean squared leave-one-out error for each penalty.

    Left out, example i is missed by rᵢ / (1 - hᵢᵢ), where r holds the residuals of the one fit to
    all examples and h is its hat matrix. Below, the three lines miss by 3, 1.5 and 3, and the
    three means, which a huge penalty leaves, miss by 3, 1.5 and 4.5.

    Examples
    --------
    >>> leave_one_out([0, 1, 2], [0, 1, 5], penalties=[0, 1e12]).round(2)
    array([ 6.75, 10.5 ])
    """
    features, penalties = _checks.matrix(features, "features"), _checks.penalties(penalties)
    free_intercept = _checks.flag(free_intercept, "free_intercept")
    if penalties.any() and not penalties.all():  # λ = 0 is cut off from rounding differently
        means = np.full(len(penalties), leave_one_out(features, y, 0, free_intercept)[0])
        means[penalties > 0] = leave_one_out(features, y, penalties[penalties > 0], free_intercept)
        return means
    y, (m, k) = _checks.targets(y, len(features)), features.shape
    if m < 2:
        raise ValueError("Leaving one out needs at least 2 rows.")
    what = f"Leave-one-out on {m:,} rows, {k:,} features and {len(penalties):,} penalties"
    _checks.memory(COPIES * m * (k + len(penalties)), what, "Use fewer of any of them.")

    data = Distinct.merge(features, y)
    table, _ = _weighted(data.X, data, free_intercept)
    with threads_for(table.size):
        U, s, _ = _svd(table[:, :-1], len(table) - free_intercept, penalties)
    along = table[:, -1] @ U
    # Residuals and 1 - h each have a part that no θ can fit, plus a part that λ gives up.
    unfit = table[:, -1] - U @ along
    free = 1 - (U**2).sum(axis=1) - free_intercept * data.counts / m
    given_up = penalties / (s[:, None] ** 2 + penalties)
    interpolates = len(s) + free_intercept == len(table)
    if interpolates:
        unfit[:] = free[:] = 0
        if len(table) == m:  # λ cancels in r / (1 - h), which therefore has a limit at λ = 0
            given_up = (s[-1] ** 2 + penalties) / (s[:, None] ** 2 + penalties)
    misses = (unfit[:, None] + (U * along) @ given_up) / np.sqrt(data.counts)[:, None]
    counts = data.counts[:, None]
    slack = (counts - 1 + free[:, None] + U**2 @ given_up) / counts  # 1 - h
    scatter = np.bincount(data.index, (y - data.y[data.index]) ** 2)[:, None]

    shaky = slack.min(axis=1) < (1e-100 if interpolates else 1e-8)
    errors = (scatter + counts * misses**2) / np.where(shaky[:, None], 1, slack) ** 2
    for row in np.flatnonzero(shaky):  # 1 - h is lost in rounding here, so really leave it out
        others = data.index != row
        rest = Distinct.merge(features[others], y[others])
        theta, intercepts = ridge(rest.X, rest, penalties, free_intercept)
        errors[row] = (data.X[row] @ theta + intercepts - data.y[row]) ** 2
    return errors.sum(axis=0) / m
