"""A few examples, drawn large enough to follow each one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pdlib.models import PolynomialRegression
from pdlib.plots.display import Panels
from pdlib.plots.fits import Held, dots, in_view
from pdlib.plots.inputs import heights, one_input
from pdlib.plots.legend import legend_below
from pdlib.plots.style import INK, TRAIN, VALIDATION, name_axes, name_of, padded, panels


def squared_error(model: Any, X: ArrayLike, y: ArrayLike) -> float:
    x, targets = one_input(X, y)
    return float(np.mean((heights(model, x, X) - targets) ** 2))


def small_fit(
    ax: Axes, model: Any, X: ArrayLike, y: ArrayLike, new: Held | None = None, name: str = "new"
) -> None:
    """Draw a fit and its training days, with the residuals of the `new` days."""
    x, targets = one_input(X, y)
    new_x, new_y = (x[:0], targets[:0]) if new is None else one_input(*new)
    all_x, all_y = np.append(x, new_x), np.append(targets, new_y)
    room = 0.4 if new else 0.65 if len(x) <= 10 else 0.15  # few days let a curve swing
    ax.set(xlim=padded(all_x, 0.05), ylim=padded(all_y, room))
    grid = np.linspace(all_x.min(), all_x.max(), 400)
    dots(ax, x, targets, TRAIN, "o", "training days").set_zorder(3)
    ax.plot(grid, in_view(ax, heights(model, grid, X)), color=INK, label="the fit")
    if new is not None:
        dots(ax, new_x, new_y, VALIDATION, "^", f"{name} days").set(ms=7, alpha=1)
        ends = in_view(ax, heights(model, new_x, X))
        ax.vlines(new_x, new_y, ends, VALIDATION, linewidth=1, label="their residuals")
    name_axes(ax, name_of(X, "x"), name_of(y, "y"))


def titled_fit(ax: Axes, name: str, model: Any, X: Any, y: Any, new: Held | None) -> None:
    small_fit(ax, model, X, y, new)
    title = f"{name}\ntraining error {squared_error(model, X, y):.2f}"
    ax.set_title(title + (f"\nerror on new days {squared_error(model, *new):.2f}" if new else ""))


def small_fits(
    models: Mapping[str, Any], X: ArrayLike, y: ArrayLike, new: Held | None = None
) -> list[Axes]:
    """Draw each fitted model in a panel, titled with its errors."""
    axes = Panels(panels(len(models), height=4.2))
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        titled_fit(ax, name, model, X, y, new)
    legend_below(axes[0])
    return axes


def polynomials(X: ArrayLike, y: ArrayLike, degrees: Sequence[int]) -> list[Axes]:
    """Fit a polynomial of each degree, and draw them side by side."""
    fits = {f"degree {degree}": PolynomialRegression(degree).fit(X, y) for degree in degrees}
    return small_fits(fits, X, y)
