"""A scoreboard: one bar for each method."""

from __future__ import annotations

from collections.abc import Collection
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pdlib.plots.display import format_number
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import DATA, GOLD, GREEN, INK, PINK, RESERVED, SKY, axes_or_new, plain

COLORS, HIGHLIGHT = [DATA, GREEN, PINK, GOLD, SKY], "#fcf0d6"


def _written(value: float, whole: bool) -> str:
    if np.isnan(value):
        return "no value"
    if (whole or abs(value) >= 99.95) and abs(value) < 1e7:
        return f"{value:.0f}"
    return f"{value:#.3g}" if 1 <= abs(value) < 100 else format_number(value)


def _bars(ax: Axes, places: Any, values: Any, top: float, **style: Any) -> Any:
    """Draw bars up to `top` at most, with a gap in each that is cut short."""
    bars = ax.barh(places, np.nan_to_num(values, neginf=0).clip(max=top), **style)
    for place in places[values > top]:
        edges = place + style["height"] * np.array([0.52, -0.52])
        ax.fill_betweenx(edges, top * np.array([0.9, 0.92]), top * np.array([0.92, 0.94]), fc="w")
    return bars


def plot_scores(
    scores: pd.Series | pd.DataFrame,
    label: str,
    *,
    new: Collection[str] = (),
    key: str = "new in this lesson",
    top: float | None = None,
    intervals: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a horizontal bar for each score, the first on top, and write its value.

    Parameters
    ----------
    scores, label
        The scores by name, and what they measure. A table gives each name a bar for each column.
    new, key
        The names to emphasize, and what the legend calls them.
    top
        Cut longer bars here. They keep their true number.
    intervals
        For one column of scores: the low and the high end of each one's 95% interval, by name.
    """
    table = pd.DataFrame(scores if isinstance(scores, pd.DataFrame) else pd.Series(scores))
    values, (rows, columns) = table.to_numpy(float, na_value=np.nan), table.shape
    if not np.isfinite(values).any() or columns > len(COLORS):
        raise ValueError(f"scores must hold numbers, in 1 to {len(COLORS)} columns.")
    new = [new] if isinstance(new, str) else list(new)
    if unknown := [name for name in new if name not in table.index]:
        raise ValueError(f"new has {unknown[0]!r}, but the scores' names are {list(table.index)}.")
    if top is not None and not top > 0:
        raise ValueError(f"top must be above 0, not {top}.")
    finite = values[np.isfinite(values)]
    if intervals is not None:
        if (
            columns > 1
            or np.shape(intervals)[1:] != (2,)
            or set(table.index) - set(intervals.index)
        ):
            raise ValueError("intervals needs two columns, and a row for each of a list of scores.")
        ends = intervals.loc[table.index].to_numpy(float)
        finite = np.append(finite, ends[np.isfinite(ends)])
    low, high = min(finite.min(), 0), min(max(finite.max(), 0), top or np.inf)

    ax, is_new, height = axes_or_new(ax), table.index.isin(new), 0.76 / columns
    size = 13 if values.size <= 12 else 11 if values.size <= 18 else 9
    counts = bool((finite == finite.round()).all())
    for i, name in enumerate(table.columns):
        places = np.arange(rows) + (i - (columns - 1) / 2) * height
        color = np.where(is_new, GREEN, DATA) if columns == 1 else RESERVED.get(name, COLORS[i:])[0]
        bars = _bars(ax, places, values[:, i], high, height=height, color=np.ravel(color))
        numbers = [_written(value, counts) for value in values[:, i]]
        for text in ax.bar_label(bars, numbers, padding=4, fontsize=size):
            if intervals is not None:  # beside the line, it would be read as the interval's end
                text.xy = (0, text.xy[1])
        if columns > 1:
            bars.set_label(plain(name))
    if intervals is not None:
        ax.hlines(range(rows), *ends.clip(max=high).T, color=INK, lw=2, label="95% interval")
    if new and columns == 1:
        add_key(ax, plain(key), color=GREEN, linewidth=10, solid_capstyle="butt")
    elif new:
        for row in np.flatnonzero(is_new):
            ax.axhspan(row - 0.48, row + 0.48, color=HIGHLIGHT, lw=0, zorder=0, label=plain(key))
    if (values > high).any():
        add_key(ax, "bar cut short", color=INK, marker="$//$", ms=12, mew=0, linestyle="")

    names = [fill(plain(name), 36 if rows <= 7 else 60) for name in table.index]
    ax.set_yticks(range(rows), names, fontsize=12 if max(map(len, names)) < 50 else 11)
    for tick, bold in zip(ax.get_yticklabels(), is_new, strict=True):
        tick.set_fontweight("bold" if bold else "normal")
    ax.tick_params(axis="y", length=0)
    room = 0.2 * ((high - low) or 1)  # for the numbers
    ax.set(xlim=(low - room * (low < 0), high + room), ylim=(rows - 0.5, -0.5), xlabel=plain(label))
    return legend_below(ax)


def plot_rmses(residuals: pd.DataFrame, label: str, **emphasis: Any) -> Axes:
    """Draw the RMSE of each column of daily `residuals`, with its 95% interval.

    The interval holds the middle 95% of the RMSEs of 2,000 years that are made by drawing the
    whole weeks at random, with repeats. Lesson 6 does this by hand.
    """
    count = len(residuals) // 7
    weeks = (residuals.to_numpy()[: 7 * count] ** 2).reshape(count, 7, -1).mean(axis=1)
    years = np.sqrt(weeks[np.random.default_rng(0).integers(count, size=(2000, count))].mean(1))
    intervals = pd.DataFrame(np.percentile(years, [2.5, 97.5], axis=0).T, residuals.columns)
    return plot_scores((residuals**2).mean() ** 0.5, label, intervals=intervals, **emphasis)
