"""Less work on many rows: merge the repeats, and take a block at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pdlib._checks import Matrix, Vector


def row_blocks(rows: int, columns: int, floats: int) -> Iterator[slice]:
    """Cut `rows` into slices of about `floats` entries each."""
    step = max(1, floats // columns)
    return (slice(start, start + step) for start in range(0, rows, step))


def fingerprints(X: Matrix) -> Vector:
    """Return a number for each row: the same for equal rows, and seldom for others."""
    return (X * (np.cos(np.arange(X.shape[1])) / X.shape[1])).sum(axis=1)


def distinct_rows(X: Matrix) -> tuple[Matrix, NDArray[np.intp]]:
    """Return the distinct rows, and where among them each row of `X` is. One input is sorted."""
    keys = fingerprints(X)
    if X.shape[1] > 1 and np.diff(np.sort(keys)).all():
        return X, np.arange(len(X))
    keys, index = np.unique(keys, return_inverse=True)
    if X.shape[1] == 1:
        return keys[:, None], index
    distinct = np.empty((len(keys), X.shape[1]), order="F")
    distinct[index] = X
    if (distinct[index] != X).any():  # exact, but twenty times as slow
        distinct, index = np.unique(X, axis=0, return_inverse=True)
    return distinct, index.ravel()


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
    def merge(cls, X: Matrix, y: Vector) -> Self:
        """Merge the examples (`X`, `y`)."""
        distinct, index = distinct_rows(X)
        counts = np.bincount(index)
        return cls(distinct, np.bincount(index, y) / counts, counts, index)
