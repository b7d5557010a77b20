"""Where to put the centers of radial basis functions, and how far apart they end up."""

import numpy as np
from scipy.spatial import KDTree
from sklearn.cluster import KMeans, kmeans_plusplus

from pdlib import _checks
from pdlib._checks import Matrix

PLACEMENTS = ("auto", "grid", "sample", "k-means++", "k-means")


def _grid(scaled: Matrix, count: int) -> Matrix:
    varies = scaled.any(axis=0)
    n = int(varies.sum())
    per_axis = round(count ** (1 / n))
    if per_axis**n != count:
        raise ValueError(
            f"centers counts the whole grid, so on {n} inputs it must be (centers per axis)^{n}, "
            f"such as {max(per_axis, 2) ** n:,}, not {count}. Or use placement='k-means++'."
        )
    axis = np.linspace(-1, 1, per_axis) if per_axis > 1 else np.zeros(1)
    centers = np.zeros((count, scaled.shape[1]))
    for power, column in enumerate(np.flatnonzero(varies)[::-1]):
        centers[:, column] = axis[np.arange(count) // per_axis**power % per_axis]
    return centers


def place_centers(scaled: Matrix, count: int, placement: str, seed: int | None) -> Matrix:
    """Return `count` centers for inputs scaled to [-1, 1].

    "auto" is a grid for one input and k-means++ for several. Centers taken from the data never
    repeat, so there are at most as many as there are distinct rows.

    Examples
    --------
    >>> place_centers(np.array([[-1.0], [0.2], [1.0]]), 5, "auto", seed=0).ravel()
    array([-1. , -0.5,  0. ,  0.5,  1. ])
    """
    _checks.choice(placement, "placement", PLACEMENTS)
    varying = scaled.any(axis=0).sum()
    if varying and (placement == "grid" or (placement == "auto" and varying == 1)):
        return _grid(scaled, count)
    rows, repeats = np.unique(scaled, axis=0, return_counts=True)
    if count >= len(rows):
        return rows
    if placement == "sample":
        shares = repeats / repeats.sum()
        return np.random.default_rng(seed).choice(rows, count, replace=False, p=shares)
    centers, _ = kmeans_plusplus(
        rows, count, sample_weight=repeats, random_state=seed, n_local_trials=1
    )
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
