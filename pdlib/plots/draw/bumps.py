"""Lessons 5 and 6: curves that are sums of bumps, and pictures of digits."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pdlib._checks import Matrix, Vector
from pdlib.kernels import rbf_kernel
from pdlib.plots.display import Panels
from pdlib.plots.fits import dots
from pdlib.plots.inputs import one_input
from pdlib.plots.legend import legend_below
from pdlib.plots.plane import plot_centers
from pdlib.plots.style import (
    DATA,
    GOLD,
    GREEN,
    INK,
    PINK,
    SKY,
    TRAIN,
    name_axes,
    name_of,
    padded,
    panels,
)

BUMP_COLORS = [GREEN, PINK, GOLD, SKY, "#7a5195"]


def sum_of_bumps(
    X: ArrayLike, y: ArrayLike, centers: Vector, sigma: float, theta: Vector, intercept: float = 0
) -> list[Axes]:
    """Draw some bumps, each times its coefficient, and their sum over the examples."""
    x, targets = one_input(X, y)
    grid = np.linspace(*padded(x, 0.2), 300)
    axes, bumps = Panels(panels(3, share=False, height=4)), rbf_kernel(centers, grid, sigma)
    box = {"fc": "white", "lw": 0, "pad": 0.5, "alpha": 0.8}
    for center, bump, coefficient, color in zip(centers, bumps, theta, cycle(BUMP_COLORS)):
        axes[0].plot(grid, bump, color=color, label=f"at {center:.0f} °C")
        axes[1].plot(grid, coefficient * bump, color=color)
        text, side = f"{coefficient:+.1f}".replace("-", "−"), "bottom" if coefficient > 0 else "top"
        axes[1].text(center, 1.04 * coefficient, text, ha="center", va=side, size=12, bbox=box)
    axes[1].axhline(0, color=DATA, lw=0.8)
    axes[2].plot(grid, intercept + theta @ bumps, color=INK, label="the model")
    axes[1].set_ylim(padded([0, *theta], 0.15))
    dots(axes[2], x, targets, TRAIN, label="days").set_zorder(3)
    if intercept:
        axes[2].axhline(intercept, color=DATA, ls="--", lw=1.5, label="intercept")
    titles = "1. the bumps", "2. times their coefficients", "3. added up"
    for ax, title, ylabel in zip(axes, titles, ["height", "GW", name_of(y, "GW")], strict=True):
        ax.set(title=title, xlabel="temperature (°C)", ylabel=ylabel)
        ax.set_xticks([10, 20, 30, 40])
    legend_below(axes[0])
    return axes


def round_bump(sigma: float, day: tuple[float, float]) -> list[Axes]:
    """Draw a bump of two inputs from above, and its height against the distance, with one `day`."""
    above, side = axes = Panels(panels(2, share=False, height=4.2))
    across, distance = np.linspace(-2 * sigma, 2 * sigma, 81), float(np.hypot(*day))
    height = rbf_kernel(across, [0], sigma)[:, 0]
    hill = above.contourf(across, across, np.outer(height, height), 10, cmap="Greens", vmax=1.4)
    above.figure.colorbar(hill, ax=above)
    above.plot([0, day[0], day[0]], [0, 0, day[1]], ":", color=INK)
    above.plot([0, day[0]], [0, day[1]], color=INK, label="the distance")
    above.plot(0, 0, "X", color=INK, ms=11, label="the center")
    above.set(title="the feature, from above", aspect="equal")
    name_axes(above, "first input", "second input")
    side.plot(across[40:], height[40:], color=GREEN)
    value = rbf_kernel([distance], [0], sigma).item()
    for ax, point in (above, day), (side, (distance, value)):
        ax.plot(*point, "*", color=GOLD, mec=INK, ms=19, label="a day")
    side.annotate(f"{value:.2f}", (distance, value), xytext=(12, 6), textcoords="offset points")
    side.set(title=f"the same feature, with σ = {sigma:g}", ylim=(0, 1.05))
    side.set_xlabel("distance from the center")
    legend_below(above)
    return axes


def placements(points: pd.DataFrame, centers: Mapping[str, Matrix], sigma: float) -> list[Axes]:
    """Draw each set of centers over the same points, with a circle of radius σ around one."""
    axes = Panels(panels(len(centers), height=4.6))
    for ax, (name, each) in zip(axes, centers.items(), strict=True):
        plot_centers(points, each, rings=[sigma], ax=ax).set_title(name)
    return axes


def digits(
    pixels: Matrix, labels: Sequence[Any], said: Sequence[Any] | None = None, count: int = 12
) -> list[Axes]:
    """Draw the first pictures of 8 × 8 pixels, each with its label and what a model `said`."""
    axes = Panels(panels(count, share=False, height=1.3 if said is None else 1.6))
    for number, ax in enumerate(axes):
        ax.imshow(pixels[number].reshape(8, 8), "gray_r")
        title = f"{labels[number]}" if said is None else f"is {labels[number]}\nsaid {said[number]}"
        ax.set(title=title, xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    return axes
