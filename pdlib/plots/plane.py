"""Data with two inputs: classes, decision boundaries, fitted surfaces and centers."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix
from pdlib._jupyter.summary import BACKGROUND
from pdlib.plots.fits import as_input, dots
from pdlib.plots.style import GREEN, INK, PINK, axes_or_new, name_axes, name_of, padded

REGIONS = ListedColormap(["#e2f4ee", "#f8e6f0"])


def two_inputs(X: ArrayLike, ax: Axes, margin: float = 0.05) -> Matrix:
    """Return `X` as a matrix, and fit the view and the axis names to it."""
    inputs = _checks.matrix(X)
    if inputs.shape[1] != 2:
        raise ValueError(f"This plot shows two inputs, but X has {inputs.shape[1]}.")
    ax.set(xlim=padded(inputs[:, 0], margin), ylim=padded(inputs[:, 1], margin))
    name_axes(ax, name_of(X, "first input", 0), name_of(X, "second input", 1))
    return inputs


def mesh(ax: Axes, steps: int) -> Matrix:
    """Return a grid across the view, of shape (steps, steps, 2)."""
    across, up = np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps)
    return np.stack(np.meshgrid(across, up), axis=-1)


def plot_classes(
    X: ArrayLike, y: ArrayLike, *, names: tuple[str, str] | None = None, ax: Axes | None = None
) -> Axes:
    """Plot examples labeled ±1. `names` names the classes -1 and +1 in a legend."""
    ax = axes_or_new(ax)
    inputs = two_inputs(X, ax)
    positive = _checks.targets(y, len(inputs)) > 0
    first, second = inputs.T
    dots(ax, first[~positive], second[~positive], GREEN, "o", names[0] if names else "")
    dots(ax, first[positive], second[positive], "#a8437b", "^", names[1] if names else "")
    if names:
        ax.legend(loc="lower right", markerscale=1.8)
    return ax


def plot_boundary(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: tuple[str, str] | None = None,
    margin: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Plot a fitted classifier's decision boundary over the examples.

    With `margin`, also draw where its score is ±1, and ring the examples on or within that margin.
    """
    ax = plot_classes(X, y, names=names, ax=ax)
    grid = mesh(ax, 120)
    scores = model.decision_function(as_input(model, grid.reshape(-1, 2))).reshape(grid.shape[:2])
    surface = grid[..., 0], grid[..., 1], scores
    reach = abs(scores).max() + 1
    ax.contourf(*surface, [-reach, 0, reach], cmap=REGIONS, zorder=0).set_gid(BACKGROUND)
    ax.contour(*surface, [0], colors=INK, linewidths=1.8, zorder=3)
    if margin:
        ax.contour(*surface, [-1, 1], colors=INK, linewidths=1, linestyles="--", zorder=3)
        inputs = _checks.matrix(X)
        support = np.asarray(y) * model.decision_function(as_input(model, inputs)) < 1.001
        ax.plot(*inputs[support].T, "o", ms=8, mew=0.6, mfc="none", color=INK)
    return ax


def plot_surface(model: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot a fitted regressor's predictions as colors, under the examples' inputs."""
    ax = axes_or_new(ax)
    inputs, grid = two_inputs(X, ax, margin=0.01), mesh(ax, 100)
    surface = model.predict(as_input(model, grid.reshape(-1, 2))).reshape(grid.shape[:2])
    bands = ax.contourf(grid[..., 0], grid[..., 1], surface, 10, cmap="viridis")
    ax.figure.colorbar(bands, ax=ax, label="predicted " + name_of(y, "y"))
    ax.plot(*inputs.T, "o", color="white", ms=3, mew=0)
    return ax


def plot_centers(
    X: ArrayLike, centers: ArrayLike, *, rings: ArrayLike = (), ax: Axes | None = None
) -> Axes:
    """Plot `centers` over the examples, with circles of radii `rings` around the middle center."""
    ax = axes_or_new(ax)
    inputs, points = two_inputs(X, ax, margin=0.08), _checks.matrix(centers, "centers")
    dots(ax, *inputs.T)
    ax.plot(*points.T, "X", color=INK, ms=9, mew=0)
    for radius, dashes in zip(np.ravel(rings), ["-", "--", ":"], strict=False):
        middle = tuple(points[len(points) // 2])
        ax.add_patch(Circle(middle, radius, fill=False, ec=PINK, lw=2.5, ls=dashes, zorder=3))
        ax.set_aspect("equal")
    return ax
