"""The look that all figures share: colors, sizes and axis names."""

from __future__ import annotations

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DayLocator
from matplotlib.layout_engine import TightLayoutEngine

from pdlib._units import unit_of
from pdlib.plots.display import set_up_display

# Okabe and Ito's colorblind-safe colors. Blue and vermilion only ever mean training and validation.
TRAIN, VALIDATION, DATA, INK, SHADE = "#0072B2", "#D55E00", "#929292", "#1a1a1a", "#ececec"
GREEN, PINK, GOLD, SKY = "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
SERIES = [(INK, "-"), (GREEN, "--"), (PINK, "-."), (GOLD, ":"), (SKY, "-")]
RESERVED = {
    "training": (TRAIN, "-"),
    "validation": (VALIDATION, "--"),
    "generalization": (VALIDATION, "--"),
}

STYLE: dict[Any, Any] = {
    "figure.figsize": (9, 4.5),
    "figure.dpi": 100,
    "figure.autolayout": True,  # the constrained layout refuses plt.tight_layout() after a colorbar
    "font.size": 13,
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[color for color, _ in SERIES]),
    "lines.linewidth": 2.2,
    "legend.fontsize": 12,
    "legend.edgecolor": "none",
}


class _SettledLayout(TightLayoutEngine):
    """The tight layout, twice: the first pass resizes the axes, which can change their ticks."""

    def execute(self, fig: Any) -> None:
        super().execute(fig)
        super().execute(fig)


def setup_notebook() -> None:
    """Use the course's style for figures and tables, and give each figure a text summary."""
    plt.rcParams.update(STYLE)
    set_up_display()


def panels(columns: int, rows: int = 1, *, share: bool = True, height: float = 4.5) -> list[Axes]:
    """Return the axes of a new figure, row by row. They share their scales unless told not to."""
    size = (10 if columns * rows > 1 else 9, height)
    figure = plt.figure(figsize=size, layout=_SettledLayout(pad=0.5))
    axes = figure.subplots(rows, columns, sharex=share, sharey=share, squeeze=False)
    return list(axes.flat)


def axes_or_new(ax: Axes | None) -> Axes:
    return panels(1)[0] if ax is None else ax


def plain(text: Any) -> str:
    """Return a user's text such that matplotlib shows it as it is, and not as mathematics."""
    return str(text).replace("$", r"\$")


def name_of(values: Any, default: str, column: int = 0) -> str:
    """Return a column's name, with its unit only if the table itself states one."""
    values = values.iloc[:, column] if isinstance(values, pd.DataFrame) else values
    name, unit = getattr(values, "name", None), unit_of(values)
    return plain(f"{default if name is None else name}" + (f" ({unit})" if unit else ""))


def date_ticks(ax: Axes, dates: pd.DatetimeIndex) -> None:
    """Mark the x axis with dates, and with clock times only if `dates` has them."""
    few_days = dates.is_normalized and dates.max() - dates.min() < pd.Timedelta(days=7)
    ticks = DayLocator(tz=dates.tz) if few_days else AutoDateLocator(dates.tz, 3, 9)
    names = ConciseDateFormatter(ticks, dates.tz)
    names.formats[2] = names.zero_formats[2] = names.zero_formats[3] = "%d %b"
    names.offset_formats[2:] = ["%Y", "%Y", "%d %b %Y", "%d %b %Y"]
    ax.xaxis.set(major_locator=ticks, major_formatter=names)


def name_axes(ax: Axes, x: str, y: str) -> None:
    """Name the axes, except where a neighboring panel with the same scale does."""
    spec = ax.get_subplotspec()
    spec = spec and spec.get_topmost_subplotspec()  # a colorbar splits its panel
    if spec is None or spec.is_last_row() or len(ax.get_shared_x_axes().get_siblings(ax)) == 1:
        ax.set_xlabel(x)
    if spec is None or spec.is_first_col() or len(ax.get_shared_y_axes().get_siblings(ax)) == 1:
        ax.set_ylabel(y)


def padded(values: Any, share: float) -> tuple[float, float]:
    """Return the range of `values`, widened on each side by `share` of its length."""
    margin = share * (np.ptp(values) or 1)
    return np.min(values) - margin, np.max(values) + margin
