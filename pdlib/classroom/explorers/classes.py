"""Explorers of two classes, and of the boundaries between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import nnls
from sklearn.svm import SVC

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.explorers.parts import (
    CAPTION,
    add_legend,
    decades,
    holdout,
    include_best,
    new_figure,
    round_steps,
)
from pdlib.features import Scaling
from pdlib.plots.fits import dots
from pdlib.plots.inputs import labels_of
from pdlib.plots.plane import CLASSES, REGIONS, mesh, plot_classes
from pdlib.plots.style import INK


def _two_classes(
    X: ArrayLike, y: ArrayLike, names: Sequence[str] | None, ax: Axes
) -> tuple[Matrix, NDArray[np.intp], list[Line2D]]:
    """Draw the examples. Return their inputs, their classes as 0 and 1, and each class's dots."""
    found, classes = np.unique(labels_of(X, y), return_inverse=True)
    if len(found) != 2:
        raise ValueError(f"This explorer shows two classes, but y has {len(found)}.")
    return _checks.matrix(X), classes, list(plot_classes(X, y, names=names, ax=ax).lines)


def _rings(ax: Axes, label: str) -> Line2D:
    return ax.plot([], [], "o", ms=15, mew=1.3, mfc="none", color=INK, label=label)[0]


def explore_lift() -> Explorer:
    """Raise made-up points from a line to height lift·x², until a straight cut separates them."""
    x = np.array([-0.8, -0.5, -0.2, 0.1, 0.4, 0.7, -2, -1.7, -1.4, 1.3, 1.6, 1.9])
    outer = abs(x) > 1
    figure, (ax,) = new_figure(1)
    ax.set(xlim=(-2.3, 2.3), ylim=(-0.7, 4.5), xlabel="x", ylabel="height = lift · x²")
    groups = [
        dots(ax, [], [], *mark, f"{name} class")
        for mark, name in zip(CLASSES[1::-1], ["inner", "outer"], strict=True)
    ]
    (line,) = ax.plot([], [], color=INK, label="the cut")
    sides = [
        ax.axhspan(edge, edge, color=REGIONS(1 - i), lw=0, label=f"predicted {name}")
        for i, (edge, name) in enumerate([(-0.7, "inner"), (4.5, "outer")])
    ]
    rings = _rings(ax, "on the wrong side")
    add_legend(figure)

    def update(lift: float, cut: float) -> str:
        height = lift * x**2
        wrong = (height > cut) != outer
        for points, rows in zip([*groups, rings], [~outer, outer, wrong], strict=True):
            points.set_data(x[rows], height[rows])
        line.set_data(ax.get_xlim(), [cut, cut])
        for side in sides:
            side.set_height(cut - side.get_y())
        return f"{wrong.sum()} of {len(x)} points on the wrong side"

    controls = {
        "lift": Control("lift", [i / 20 for i in range(21)], 0),
        "cut": Control("height of the cut", [i / 10 for i in range(-5, 43)], 2.5),
    }
    return Explorer(figure, [*sides, line, *groups, rings], controls, update)


def _normal(angle: float) -> Vector:
    """Return the unit vector at a right angle to a line that rises at `angle` degrees."""
    return np.array([-np.sin(np.radians(angle)), np.cos(np.radians(angle))])


def _widest_line(points: Matrix, signs: Vector) -> tuple[float, float]:
    """Return the angle and offset of the line with the widest margin.

    It halves the shortest path between the two classes' convex hulls, whose ends are averages
    of examples: weights of 0 or more, with the same total in each class.
    """
    system = np.vstack([signs * points.T / abs(points).max(), 1e3 * signs, np.ones(len(signs))])
    across, up = (signs * nnls(system, [0, 0, 0, 1])[0]) @ points
    angle = (np.degrees(np.arctan2(-across, up)) + 1) % 180 - 1
    scores = points @ _normal(angle)
    lower, upper = sorted([scores[signs < 0], scores[signs > 0]], key=np.mean)
    if upper.min() <= lower.max():
        raise ValueError("No straight line separates these classes, so there is no margin to show.")
    return angle, (lower.max() + upper.min()) / 2


def explore_margin(X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None) -> Explorer:
    """Turn and shift a line between two separable classes, to make its margin as wide as you can.

    The margin is the distance from the line to the nearest example, in the units of the inputs.
    The offset is the line's distance from the middle of the picture. `names` renames the classes
    in the legend, in the labels' sorted order.
    """
    figure, (ax,) = new_figure(1)
    inputs, classes, groups = _two_classes(X, y, names, ax)
    middle = (inputs.min(axis=0) + inputs.max(axis=0)) / 2
    points, signs = inputs - middle, 2.0 * classes - 1
    if not points.any():
        raise ValueError("All the examples are at one point, so there is no margin to show.")
    best, reach = _widest_line(points, signs), np.hypot(*points.T).max()
    half = 1.2 * (abs(points) / [2, 1]).max() * np.array([2, 1])
    left_and_right, bottom_and_top = np.transpose([middle - half, middle + half])
    ax.set(xlim=left_and_right, ylim=bottom_and_top, aspect="equal")
    (line,) = ax.plot([], [], color=INK, label="your line")
    (band,) = ax.fill(*inputs[:1].T, color="#dcdcdc", lw=0, label="empty street")
    rings = _rings(ax, "nearest, or on the wrong side")
    add_legend(figure)

    def distances(angle: float, offset: float) -> Vector:
        """Return each example's distance from the line: negative on the wrong side."""
        signed = signs * (points @ _normal(angle) - offset)
        return max(signed, -signed, key=lambda each: (each > 0).sum())

    def margin(angle: float, offset: float) -> str:
        return f"{float(f'{distances(angle, offset).min():.3g}'):g}"

    def update(angle: float, offset: float) -> str:
        away, across = distances(angle, offset), _normal(angle)
        wrong, width = away < 0, max(away.min(), 0)
        ends = middle + offset * across + np.outer([-4, 4], reach * _normal(angle + 90))
        line.set_data(*ends.T)
        band.set_xy(np.vstack([ends + width * across, ends[::-1] - width * across]))
        rings.set_data(*inputs[wrong if wrong.any() else away <= 1.02 * width].T)
        now = (
            f"{wrong.sum()} on the wrong side" if wrong.any() else f"margin {margin(angle, offset)}"
        )
        return f"{now}      widest possible margin {margin(*best)}"

    angles, offsets = [float(i) for i in range(0, 180, 2)], round_steps(-reach / 2, reach / 2, 40)
    if abs(best[1]) > reach / 2:
        offsets = round_steps(-reach, reach, 40)
    include_best([angles, offsets], best, margin)
    # Start at the worst line that still separates the classes, so that there is a band to widen.
    tried = ((distances(a, b).min(), a, b) for a in angles for b in offsets)
    _, angle, offset = min(it for it in tried if it[0] > distances(*best).min() / 5)
    controls = {
        "angle": Control("angle in degrees", angles, angle),
        "offset": Control("offset", offsets, offset),
    }
    return Explorer(figure, [band, line, *groups, rings], controls, update)


def explore_boundary(X: ArrayLike, y: ArrayLike, *, names: Sequence[str] | None = None) -> Explorer:
    """Choose C and σ of a support vector machine with the RBF kernel, on two inputs.

    `names` renames the classes in the legend, in the labels' sorted order.
    """
    figure, (ax,) = new_figure(1)
    inputs, classes, groups = _two_classes(X, y, names, ax)
    train, held = holdout(len(classes))
    if np.ptp(classes[train]) == 0:
        raise ValueError("The training rows hold only one class. Give more examples of the other.")
    labels = [group.get_label() for group in groups]
    for i, name in enumerate(labels):
        training, color = groups[i], groups[i].get_color()
        training.set(data=inputs[train][classes[train] == i].T, label=f"{name}, training")
        (validation,) = ax.plot(*inputs[held][classes[held] == i].T)
        validation.update_from(training)
        validation.set(mfc="white", mec=color, mew=1.2, alpha=1, label=f"{name}, validation")
        groups.append(validation)
    for i, name in enumerate(labels):
        ax.fill([], [], color=REGIONS(i), label=f"predicted {name}")

    scaling, grid = Scaling.learn(inputs[train]), mesh(ax, 160)
    scaled, across, up = scaling(inputs), grid[0, :, 0], grid[:, 0, 1]
    ticks = scaling(np.column_stack([across, up]))
    corners = (across[0], across[-1], up[0], up[-1])
    regions = ax.imshow(np.eye(2), REGIONS, extent=corners, origin="lower", aspect="auto")
    regions.set_interpolation("nearest")
    boundary = LineCollection([], colors=INK, linewidths=1.8, label="decision boundary")
    ax.add_collection(boundary, autolim=False)
    add_legend(figure)

    def update(C: float, bandwidth: float) -> str:
        gamma = 1 / (2 * bandwidth**2)
        model = SVC(C=C, gamma=gamma, tol=1e-5).fit(scaled[train], classes[train])
        # A bump is a product of one factor per input, so the grid's scores are one matrix product.
        along = np.exp(-gamma * (ticks[:, None] - model.support_vectors_) ** 2)
        scores = (along[..., 1] * model.dual_coef_) @ along[..., 0].T + model.intercept_
        regions.set_data(scores > 0)
        pieces: Any = contour_generator(across, up, scores).lines(0)
        boundary.set_segments(pieces)
        wrong = model.predict(scaled) != classes
        return CAPTION.format(*(f"{wrong[rows].mean():.1%}" for rows in (train, held)))

    controls = {
        "C": Control("C", decades(-2, 3, 2), 10),
        "bandwidth": Control("bandwidth σ", decades(-2, 1, 6), 0.15),
    }
    return Explorer(figure, [regions, *groups, boundary], controls, update)
