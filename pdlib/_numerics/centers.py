"""Where to put the centers of radial basis functions, and how far apart they end up."""

from bisect import bisect_left
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._numerics.rows import distinct_rows

PLACEMENTS = ("auto", "grid", "sample", "k-means++", "k-means")
CROWDED = 0.2  # a median distance below this is under a tenth of the scaled range
_draws = lru_cache(8)(lambda seed, count: check_random_state(seed).uniform(size=count))


def _grid(scaled: Matrix, count: int) -> Matrix:
    varies = scaled.any(axis=0)
    n = int(varies.sum())
    per_axis = round(count ** (1 / n))
    if per_axis**n != count:
        raise ValueError(
            f"centers counts the whole grid, so on {n} inputs it must be (centers per axis)^{n}, "
            f"such as {max(per_axis, 2) ** n:,}, not {count}. Or use placement='k-means++'."
        )
    centers = np.zeros((count, scaled.shape[1]))
    if per_axis > 1:
        centers[:, varies] = list(product(np.linspace(-1, 1, per_axis), repeat=n))
    return centers


def _spread_out(rows: Matrix, repeats: Vector, count: int, seed: Any, reach: float) -> Matrix:
    """Draw rows by k-means++: each in proportion to its squared distance from those drawn.

    No distance counts for more than `reach`, which scikit-learn's `kmeans_plusplus` cannot do.
    """
    # Seeding is slow, so the draws of a fixed seed are kept.
    draws, (m, n) = (_draws if type(seed) is int else _draws.__wrapped__)(seed, count), rows.shape
    moved = rows - rows.mean(axis=0)
    norms = (1 + 1e-15 * n) * (moved**2).sum(axis=1)  # so that rounding leaves no chance negative
    # One product gives repeats × (‖x‖² + ‖z‖² - 2xᵀz) for every row x.
    own = np.column_stack([moved, norms, np.ones(m)])
    others = np.ascontiguousarray(np.vstack([-2 * moved.T, np.ones(m), norms]) * repeats)
    chances, nearest, drawn = repeats, repeats * reach**2, []
    starts = np.arange(0, m, size := int(2 * m**0.5))  # a running sum is slow: first find a block
    for draw in draws.tolist():
        ends = np.add.accumulate(np.add.reduceat(chances, starts)).data
        block = bisect_left(ends, point := draw * ends[-1])
        inside = np.add.accumulate(chances[size * block : size * (block + 1)]).data
        drawn.append(size * block + bisect_left(inside, point - ends[block] + inside[-1]))
        chances = np.minimum(nearest, own[drawn[-1]].dot(others), out=nearest)
        chances[drawn[-1]] = 0
    return rows[drawn]


def place_centers(
    scaled: Matrix, count: int, placement: str, seed: int | None, median: float = np.inf
) -> Matrix:
    """Return `count` centers for inputs scaled to [-1, 1].

    "auto" is a grid for one input and k-means++ for several. Both spend their centers on the
    whole range. So if the bumps are to have a `median` bandwidth that is tiny beside that range,
    "auto" draws centers where many rows are not yet under a bump. Centers taken from the data
    never repeat, so there are at most as many as there are distinct rows.

    Examples
    --------
    >>> place_centers(np.array([[-1.0], [0.2], [1.0]]), 5, "auto", seed=0).ravel()
    array([-1. , -0.5,  0. ,  0.5,  1. ])
    """
    count = _checks.whole(count, "centers", least=1)
    _checks.choice(placement, "placement", PLACEMENTS)
    rows, index = distinct_rows(scaled)
    what = f"{count:,} centers on {len(scaled):,} rows"
    _checks.memory(len(rows) * count, what, "Use fewer centers, or KernelRidge.")
    varying, crowded = scaled.any(axis=0).sum(), placement == "auto" and median < CROWDED
    if varying and (placement == "grid" or (placement == "auto" and varying == 1 and not crowded)):
        return _grid(scaled, count)

    # Sorted, the rows give the same draws in any order. Small integers sort fastest.
    ranks = [np.unique(column, return_inverse=True)[1] for column in rows.T]
    order = np.lexsort(np.array(ranks[::-1], np.min_scalar_type(len(rows))))
    rows, repeats = rows.T.take(order, axis=1).T, np.bincount(index)[order].astype(float)
    if count >= len(rows):
        return rows
    if placement == "sample":
        shares = repeats / repeats.sum()
        return np.random.default_rng(seed).choice(rows, count, replace=False, p=shares)
    centers = _spread_out(rows, repeats, count, seed, median if crowded else np.inf)
    if placement == "k-means":
        return KMeans(count, init=centers, n_init=1).fit(rows, None, repeats).cluster_centers_
    return centers


def spacing(centers: Matrix) -> float:
    """Return the median distance from a center to the nearest other: on a grid, its step.

    Examples
    --------
    >>> spacing(np.array([[-1.0], [0.0], [1.0]]))
    1.0
    """
    if len(centers) == 1:
        return 2.0  # the whole scaled range
    distances, _ = KDTree(centers).query(centers, k=2)
    return float(np.median(distances[:, 1]))
