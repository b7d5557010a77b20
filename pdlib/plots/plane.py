"""Data with two inputs: classes, decision boundaries, fitted surfaces and centers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline

from pdlib import _checks
from pdlib._checks import Matrix
from pdlib.plots.fits import dots
from pdlib.plots.inputs import as_input, labels_of
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import (
    GOLD,
    GREEN,
    INK,
    PINK,
    SKY,
    axes_or_new,
    name_axes,
    name_of,
    padded,
    plain,
)
from pdlib.plots.summary import BACKGROUND

CLASSES = [(GREEN, "o"), ("#a8437b", "^"), (GOLD, "s"), (SKY, "D"), ("#555555", "v")]
TINTS = ["#e2f4ee", "#f8e6f0", "#fcf0d6", "#e3f2fb", "#e8e8e8"]
SUPPORT = "support vectors"  # the gid of their dots
REGIONS = ListedColormap(TINTS[:2])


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


def _classes(labels: Any, model: Any = None) -> list[Any]:
    """Return the classes in order, with any that the model knows and `labels` lacks."""
    found = np.unique(labels).tolist()
    signs = labels.dtype.kind in "if" and set(found) <= {-1, 1}
    classes = np.asarray(getattr(model, "classes_", [-1, 1] if signs else found)).tolist()
    if not set(found) <= set(classes):
        raise ValueError(f"The model's classes are {classes}, but y has {found[:6]}. Use the same.")
    if len(classes) > len(CLASSES):
        raise ValueError(f"This plot shows up to {len(CLASSES)} classes, not {len(classes)}.")
    return classes


def _class_name(label: Any, classes: list[Any]) -> str:
    if isinstance(label, str | bool):
        return str(label)
    return f"class {label:{'+' if classes == [-1, 1] else ''}.12g}".replace("-", "−")


def _names(classes: list[Any], names: Sequence[str] | None) -> list[str]:
    names = [_class_name(label, classes) for label in classes] if names is None else names
    if isinstance(names, str) or len(names) != len(classes):
        raise ValueError(f"names must give one name for each class, in the order {classes}.")
    return [plain(name) for name in names]


def _draw_classes(
    ax: Axes, inputs: Matrix, labels: Any, classes: list[Any], names: list[str]
) -> dict[Any, Any]:
    """Draw the examples, and return the dots of each class that has some."""
    drawn = {}
    for label, name, (color, marker) in zip(classes, names, CLASSES, strict=False):
        first, second = inputs[labels == label].T
        if len(first):
            drawn[label] = dots(ax, first, second, color, marker, name, among=len(labels))
    return drawn


def plot_classes(
    X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Plot examples of up to five classes. `names` renames them, in the labels' sorted order."""
    ax = axes_or_new(ax)
    inputs, labels = two_inputs(X, ax), labels_of(X, y)
    classes = _classes(labels)
    _draw_classes(ax, inputs, labels, classes, _names(classes, names))
    return legend_below(ax)


def _scores(model: Any, points: Any, classes: list[Any]) -> Any:
    """Return scores that are positive for the second of two classes, if the model has such."""
    if len(classes) != 2 or not hasattr(model, "decision_function"):
        return None
    scores = np.ravel(model.decision_function(points))
    if hasattr(model, "predict"):  # a tuned threshold moves the boundary away from a score of 0
        second, some = np.ravel(model.predict(points[::7])) == classes[1], scores[::7]
        if (second != (some > 0))[abs(some) > 1e-9].any():
            return None
    return scores


def _draw_regions(ax: Axes, model: Any, X: ArrayLike, classes: list[Any]) -> None:
    """Draw the regions and their borders from the predicted classes alone."""
    grid = mesh(ax, 250)
    predicted = np.reshape(model.predict(as_input(model, grid.reshape(-1, 2), X)), grid.shape[:2])
    if not np.isin(predicted, classes).all():
        raise ValueError("This model predicts numbers that are not classes. Use plot_surface.")
    for label, tint in zip(classes, TINTS, strict=False):
        region = grid[..., 0], grid[..., 1], (predicted == label).astype(float)
        ax.contourf(*region, [0.5, 2], colors=[tint], zorder=0).set_gid(BACKGROUND)
        ax.contour(*region, [0.5], colors=INK, linewidths=1.5, zorder=3)


def plot_boundary(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Sequence[str] | None = None,
    margin: bool = False,
    view: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a fitted classifier's decision boundary over the examples, tinted by predicted class.

    With `margin`, also draw where its score is ±1, and outline the support vectors: the examples
    on that margin or on its wrong side. `names` is as for `plot_classes`. The picture frames the
    rows of `view`, or else those of `X`.
    """
    ax = axes_or_new(ax)
    inputs, labels = two_inputs(X, ax), labels_of(X, y)
    if view is not None:
        two_inputs(view, ax)
    grid = mesh(ax, 120)
    classes = _classes(labels, model)
    scores = _scores(model, as_input(model, grid.reshape(-1, 2), X), classes)
    if margin and scores is None:
        raise ValueError("margin=True needs two classes, split where decision_function is 0.")
    names = _names(classes, names)
    drawn = _draw_classes(ax, inputs, labels, classes, names)
    for name, tint in zip(names, TINTS, strict=False):
        add_key(ax, f"predicted {name}", color=tint, linewidth=12, solid_capstyle="butt")
    add_key(ax, "decision boundary", color=INK, linewidth=1.8)
    if scores is None:
        _draw_regions(ax, model, X, classes)
        return legend_below(ax)

    surface = grid[..., 0], grid[..., 1], scores.reshape(grid.shape[:2])
    reach = abs(scores).max() + 1
    ax.contourf(*surface, [-reach, 0, reach], colors=TINTS[:2], zorder=0).set_gid(BACKGROUND)
    ax.contour(*surface, [0], colors=INK, linewidths=1.8, zorder=3)
    if margin:
        ax.contour(*surface, [-1, 1], colors=INK, linewidths=1.2, linestyles="--", zorder=3)
        add_key(ax, "edge of the street", color=INK, linewidth=1.2, linestyle="--")
        signs = np.where(labels == classes[1], 1, -1)
        margins = signs * np.ravel(model.decision_function(as_input(model, inputs, X)))
        support = _support(model, margins)
        for label, class_dots in drawn.items():
            _outline(ax, class_dots, inputs[support & (labels == label)])
        add_key(ax, "outlined: support vector", color=INK, marker="o", mfc="none", linestyle="")
    return legend_below(ax)


def _support(model: Any, margins: Any) -> Any:
    """Mark the support vectors: the model's own list, if these are the rows that it refers to."""
    svm, within = model[-1] if isinstance(model, Pipeline) else model, margins < 1.001
    listed = np.isin(np.arange(len(margins)), getattr(svm, "support_", []))
    same_rows = listed.any() and (margins[listed] < 1.01).all() and listed[margins < 0.99].all()
    return listed if same_rows else within


def _outline(ax: Axes, class_dots: Any, points: Matrix) -> None:
    """Fade a class, and draw `points` of it again with an outline. Rings would merge in a clump."""
    class_dots.set_alpha(0.35)
    if len(points):
        size, color = class_dots.get_markersize(), class_dots.get_color()
        style = {"color": color, "mec": INK, "ms": 1.15 * size, "mew": size**2 / 40, "gid": SUPPORT}
        ax.plot(*points.T, class_dots.get_marker(), **style)


def plot_surface(model: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot a fitted regressor's predictions as colors, under the examples' inputs."""
    ax = axes_or_new(ax)
    inputs, grid = two_inputs(X, ax, margin=0.01), mesh(ax, 100)
    surface = np.reshape(model.predict(as_input(model, grid.reshape(-1, 2), X)), grid.shape[:2])
    bands = ax.contourf(grid[..., 0], grid[..., 1], surface, 10, cmap="viridis")
    ax.figure.colorbar(bands, ax=ax, label="predicted " + name_of(y, "y"))
    ax.plot(*inputs.T, "o", color="white", mec=INK, ms=3.5, mew=0.4, label="examples")
    return legend_below(ax)


def plot_centers(
    X: ArrayLike,
    centers: ArrayLike,
    *,
    rings: ArrayLike = (),
    ax: Axes | None = None,
) -> Axes:
    """Plot `centers` over the examples, with circles of radii `rings` around the middle center.

    The first radius is the bandwidth σ, and the legend gives the others as multiples of it.
    """
    ax, radii = axes_or_new(ax), np.ravel(rings)
    if isinstance(X, pd.DataFrame) and set(getattr(centers, "columns", [])) == set(X.columns):
        centers = pd.DataFrame(centers)[X.columns]
    inputs, points = two_inputs(X, ax, margin=0.08), _checks.matrices(X, centers, "centers")[1]
    dots(ax, inputs[:, 0], inputs[:, 1], label="examples")
    ax.plot(*points.T, "X", color=INK, ms=9, mew=0, label="centers")
    for radius, dashes in zip(radii, cycle(["-", "--", ":"])):
        multiple = f"{radius / radii[0]:.3g}"
        label = f"{'' if multiple == '1' else multiple}σ from a center"
        style: dict[str, Any] = {"ec": PINK, "lw": 2.5, "ls": dashes, "zorder": 3, "label": label}
        ax.add_patch(Circle(tuple(points[len(points) // 2]), radius, fill=False, **style))
        ax.set_aspect("equal")
    return legend_below(ax)
