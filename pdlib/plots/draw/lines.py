"""Lesson 1: lines, their residuals, and the bowl of their loss."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pdlib._checks import Matrix, Vector
from pdlib.plots.display import Panels
from pdlib.plots.fits import dots
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import DATA, GREEN, INK, PINK, SERIES, TRAIN, name_axes, padded, panels

RESIDUAL = "#a8437b"


def signed(value: float, digits: int = 1) -> str:
    """Write a number with its sign, unless it is zero."""
    return f"{value:+.{digits}f}".replace("-", "−") if round(value, digits) else "0"


def losses(x: Vector, y: Vector, slopes: ArrayLike) -> Vector:
    """Return the squared loss of h(x) = θx for each θ in `slopes`."""
    return ((y - np.multiply.outer(slopes, x)) ** 2).sum(axis=-1)


def _line(ax: Axes, x: Vector, y: Vector, intercept: float, slope: float, ends: Vector) -> None:
    dots(ax, x, y, TRAIN, label="what happened").set_zorder(3)
    ax.plot(ends, intercept + slope * ends, color=INK, label="what the line predicts")
    ax.set_xlim(*ends)


def _residuals(ax: Axes, x: Vector, y: Vector, predicted: Vector) -> None:
    ax.vlines(x, y, predicted, RESIDUAL, linewidth=3, label="residual")
    for across, up, residual in zip(x, y, y - predicted, strict=True):
        above = round(residual, 9) >= 0
        offset: Any = {"xytext": (0, 9 if above else -19), "textcoords": "offset points"}
        text = signed(residual, 2).rstrip("0").rstrip(".") or "0"
        ax.annotate(text, (across, up), ha="center", color=RESIDUAL, **offset)


def rival_lines(
    x: Vector, y: Vector, lines: Mapping[str, tuple[float, float]], residuals: bool = False
) -> list[Axes]:
    """Draw each of the `lines`, given as (intercept, slope), over the same few days."""
    axes = Panels(panels(len(lines), height=4))
    for ax, (name, (intercept, slope)) in zip(axes, lines.items(), strict=True):
        _line(ax, x, y, intercept, slope, np.array(padded(x, 0.14)))
        if residuals:
            _residuals(ax, x, y, intercept + slope * x)
        ax.set(title=f"line {name}: {intercept:g} + {slope:g} x", ylim=padded(y, 0.4), xticks=x)
        name_axes(ax, "temperature x (°C)", "demand y (GW)")
    legend_below(axes[0])
    return axes


def bowl(x: Vector, y: Vector) -> list[Axes]:
    """Draw the best line through the origin, and its loss against θ with three tangents."""
    left, right = axes = Panels(panels(2, share=False, height=4))
    best = float(x @ y / (x @ x))
    _line(left, x, y, 0, best, np.array([0, 1.15 * x.max()]))
    _residuals(left, x, y, best * x)
    left.set(xlabel="input x", ylabel="target y", title="the best line through (0, 0)", ylim=0)
    thetas = np.linspace(0, 2 * best, 200)
    right.plot(thetas, losses(x, y, thetas), color=DATA, label="the loss")
    for share, words in (0.35, "negative"), (1, "zero"), (1.65, "positive"):
        theta, reach = share * best, 0.2 * best * np.array([-1, 0, 1])
        height, derivative = losses(x, y, theta), 2 * (x @ x * theta - x @ y)
        right.plot(theta + reach, height + derivative * reach, "-o", color=GREEN, markevery=[1])
        offset: Any = {"xytext": (round(65 * (1 - share)), 14), "textcoords": "offset points"}
        right.annotate(f"derivative\n{words}", (theta, height), ha="center", **offset)
    right.lines[-1].set_label("its tangent")
    right.set(xlabel="coefficient θ", ylabel="loss L(θ)", title="the loss of every θ", ylim=0)
    legend_below(left)
    return axes


def _rings(ax: Axes, design: Matrix, y: Vector, reach: Vector, levels: Sequence[float]) -> None:
    """Draw and label the rings of each loss in `levels`, within `reach` of the lowest point."""
    best, (lowest,), *_ = np.linalg.lstsq(design, y, rcond=None)
    thetas = np.stack(np.meshgrid(*np.linspace(best - reach, best + reach, 300).T), axis=-1)
    heights = ((y - thetas @ design.T) ** 2).sum(axis=-1)
    ground = {"fc": "white", "ec": "none", "pad": 0.5}
    ups = {level: np.sqrt((level - lowest) / np.sum(design[:, 1] ** 2)) for level in levels}
    shown = [level for level in levels if ups[level] < reach[1]]  # a label is above the middle
    ax.contour(thetas[..., 0], thetas[..., 1], heights, shown, colors=DATA, linewidths=1)
    for level in shown:
        ax.text(best[0], best[1] + ups[level], f"{level:g}", ha="center", va="center", bbox=ground)
    add_key(ax, "ring, with its loss", color=DATA, lw=1)
    ax.set(xlabel="intercept θ₀", ylabel="slope θ₁", aspect="equal")


def map_of_lines(x: Vector, y: Vector, lines: Mapping[str, tuple[float, float]]) -> list[Axes]:
    """Draw each of the `lines` over the examples, and as a point on the contours of the loss."""
    left, right = axes = Panels(panels(2, share=False, height=4.2))
    design, ends = np.vander(x, 2, increasing=True), np.array([0, 1.15 * x.max()])
    _rings(right, design, y, np.array([8, 5.5]), [20, 60, 120, 200])
    dots(left, x, y, TRAIN, label="examples").set_zorder(3)
    for (name, theta), (color, dashes) in zip(lines.items(), SERIES[2::-1], strict=False):
        label = f"line {name}: loss {np.sum((y - design @ theta) ** 2):g}"
        left.plot(ends, theta[0] + theta[1] * ends, dashes, color=color, label=label)
        right.plot(*theta, "o", color=color, ms=11)
        right.annotate(name, theta, xytext=(9, -7), textcoords="offset points", size=16)
    left.set(xlabel="input x", ylabel="target y", xlim=ends)
    legend_below(left)
    return axes


def descents(x: Vector, y: Vector, rates: Sequence[float], steps: int = 4) -> list[Axes]:
    """Draw gradient descent from θ = 0 on the loss of h(x) = θx, once for each learning rate."""
    axes, best = Panels(panels(len(rates), height=4)), x @ y / (x @ x)
    paths = [best * (1 - (1 - 2 * rate * (x @ x)) ** np.arange(steps + 1)) for rate in rates]
    reach = 1.25 * abs(np.array(paths) - best).max()
    thetas = best + np.linspace(-reach, reach, 200)
    for ax, rate, path in zip(axes, rates, paths, strict=True):
        ax.plot(thetas, losses(x, y, thetas), color=DATA, label="the loss")
        points = np.column_stack([path, losses(x, y, path)])
        ax.plot(*points.T, "o", color=GREEN, label="after each step")
        for start, end in pairwise(points):
            head = "->" if abs(end - start)[0] > reach / 5 else "-"
            ax.annotate("", end, start, arrowprops={"arrowstyle": head, "color": GREEN, "lw": 2})
        ax.plot(*points[0], "s", color=INK, ms=9, label="start")
        ax.plot(
            best, losses(x, y, best), "*", color=PINK, mec=INK, ms=15, label="minimum", zorder=1
        )
        ax.set_title(f"learning rate η = {rate:g}")
        name_axes(ax, "coefficient θ", "loss L(θ)")
    legend_below(axes[0])
    return axes


def walk(x: Vector, y: Vector, rate: float) -> list[Axes]:
    """Draw the best line, and descent from (0, 0) until it is within 0.01 of that line's θ."""
    left, right = axes = Panels(panels(2, share=False, height=4.4))
    grid: Any = left.get_gridspec()
    grid.set_width_ratios([2, 3])
    design, path = np.vander(x, 2, increasing=True), [np.zeros(2)]
    best = np.linalg.lstsq(design, y, rcond=None)[0]
    while 0.01 < abs(path[-1] - best).max() < 1000 and len(path) <= 100_000:
        path.append(path[-1] + 2 * rate * design.T @ (y - design @ path[-1]))
    left.axvline(0, color=DATA, lw=1, ls=":")
    dots(left, x, y, TRAIN, label="examples").set_zorder(3)
    left.plot(x, design @ best, color=INK, label="the best line")
    left.set(xlim=(-7, 13), xlabel="input", ylabel="target y")
    left.set_title("best: {:.3g} + {:.3g} × input".format(*best))
    _rings(right, design, y, abs(best).max() * np.array([1.25, 0.8]), [50, 200, 500])
    right.plot(*np.transpose(path), "-o", color=GREEN, ms=5, label="steps", scalex=False)
    right.plot(0, 0, "s", color=INK, ms=9, label="start")
    right.plot(*best, "*", color=PINK, mec=INK, ms=15, label="minimum")
    result = "to arrive" if abs(path[-1] - best).max() <= 0.01 else "without arriving"
    right.set_title(f"η = {rate:g}: {len(path) - 1:,} steps {result}")
    legend_below(left)
    return axes


def healthy_residuals() -> list[Axes]:
    """Draw a line through made-up examples that are straight but for noise, and its residuals."""
    left, right = axes = Panels(panels(2, share=False, height=3.8))
    x = np.linspace(20, 40, 60)
    y = 3 + 0.12 * x + np.random.default_rng(1).normal(0, 0.25, len(x))
    predicted = np.polyval(np.polyfit(x, y, 1), x)
    for ax, values, line in (left, y, predicted), (right, y - predicted, 0 * x):
        dots(ax, x, values, DATA, label="made-up days")
        ax.plot(x, line, color=INK, label="the line")
        ax.set_xlabel("temperature (°C)")
    left.set(title="a line that suits its data", ylabel="demand (GW)")
    right.set(title="its residual plot", ylabel="residual (GW)", ylim=(-1.5, 1.5))
    legend_below(left)
    return axes
