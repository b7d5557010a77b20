"""The look that all figures share: colors, sizes and axis names."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes

from pdlib._jupyter.display import set_up_display

# Okabe and Ito's colorblind-safe colors. Blue and vermilion only ever mean training and validation.
TRAIN, VALIDATION, DATA, INK, SHADE = "#0072B2", "#D55E00", "#929292", "#1a1a1a", "#ececec"
GREEN, PINK, GOLD, SKY = "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
SERIES = [(INK, "-"), (GREEN, "--"), (PINK, "-."), (GOLD, ":"), (SKY, "-")]

STYLE: dict[Any, Any] = {
    "figure.figsize": (9, 4),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "font.size": 13,
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[color for color, _ in SERIES]),
    "lines.linewidth": 2.2,
    "legend.fontsize": 12,
    "legend.edgecolor": "none",
}


def setup_notebook() -> None:
    """Use the course's style for figures and tables, and give each figure a text summary."""
    plt.rcParams.update(STYLE)
    set_up_display()


def panels(columns: int, rows: int = 1, *, share: bool = True, height: float = 4) -> list[Axes]:
    """Return the axes of a new figure, row by row. They share their scales unless told not to."""
    size = (10 if columns * rows > 1 else 9, height)
    _, axes = plt.subplots(rows, columns, sharex=share, sharey=share, figsize=size, squeeze=False)
    return list(axes.flat)


def axes_or_new(ax: Axes | None) -> Axes:
    return panels(1)[0] if ax is None else ax


def name_of(values: Any, default: str, column: int = 0) -> str:
    """Return a column's name, with its unit only if the table itself states one."""
    name = values.columns[column] if hasattr(values, "columns") else getattr(values, "name", None)
    unit = getattr(values, "attrs", {}).get("units", {}).get(name)
    return f"{default if name is None else name}" + (f" ({unit})" if unit else "")


def name_axes(ax: Axes, x: str, y: str) -> None:
    """Name the axes, except where a neighboring panel with the same scale does."""
    spec = ax.get_subplotspec()
    if spec is None or spec.is_last_row() or len(ax.get_shared_x_axes().get_siblings(ax)) == 1:
        ax.set_xlabel(x)
    if spec is None or spec.is_first_col() or len(ax.get_shared_y_axes().get_siblings(ax)) == 1:
        ax.set_ylabel(y)


def padded(values: Any, share: float) -> tuple[float, float]:
    """Return the range of `values`, widened on each side by `share` of its length."""
    margin = share * (np.ptp(values) or 1)
    return np.min(values) - margin, np.max(values) + margin
