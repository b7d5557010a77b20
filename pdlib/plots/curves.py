"""Tables of results as pictures: error curves, other curves, and heat maps."""

from __future__ import annotations

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._units import if_unchanged
from pdlib.plots.legend import legend_below
from pdlib.plots.style import (
    DATA,
    RESERVED,
    SERIES,
    TRAIN,
    VALIDATION,
    axes_or_new,
    date_ticks,
    name_axes,
    padded,
    plain,
)
from pdlib.plots.summary import NOISE

SYMBOLS = {"degree": "degree d", "penalty": "penalty λ", "bandwidth": "bandwidth σ"}


def _text(value: Any) -> str:
    """Return a row's or a column's label, as a tick or a legend shows it."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{value:.0f}" if 1000 <= abs(float(value)) < 1e6 else f"{value:.4g}"
    return plain(value).removesuffix(" 00:00:00")


def _axis_name(index: pd.Index) -> str:
    return "" if index.name is None else plain(SYMBOLS.get(index.name, index.name))


def _plottable(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` indexed by dates or numbers in order, or else by text."""
    index = table.index
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    elif index.inferred_type == "date":
        index = pd.DatetimeIndex(index)
    numbers = pd.api.types.is_any_real_numeric_dtype(index) and not index.hasnans
    if isinstance(index, pd.DatetimeIndex) or (numbers and np.isfinite(index).all()):
        return table.set_axis(index).sort_index(kind="stable")
    return table.set_axis(pd.Index([_text(value) for value in index], name=index.name))


def _across(ax: Axes, index: pd.Index, ylabel: str) -> None:
    """Name the axes. Values that span decades get a log scale, and whole numbers whole ticks."""
    if isinstance(index, pd.DatetimeIndex):
        date_ticks(ax, index)
    elif pd.api.types.is_integer_dtype(index) and (index.max() < 1000 or np.ptp(index) < 50):
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    elif pd.api.types.is_numeric_dtype(index) and 0 < index.min() < index.max() / 50:
        ax.set_xscale("log")
    name_axes(ax, _axis_name(index), plain(ylabel))


def plot_errors(
    errors: pd.DataFrame,
    *,
    top: float | None = None,
    band: bool = False,
    ylabel: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the training and validation errors from `sweep`, and ring the lowest validation error.

    Parameters
    ----------
    errors
        The table that `sweep` returns.
    top
        Zoom in on errors below this. Without it, errors that span decades get a log scale.
    band
        Shade one standard error on each side of the validation error.
    ylabel
        What the errors measure, if the table does not say, or says it otherwise.
    """
    needed = ["train", "validation", *(["validation_se"] if band else [])]
    if not set(needed) <= set(getattr(errors, "columns", [])):
        raise ValueError(f"errors must be a table with the columns {needed}, as from sweep.")
    if top is not None and not top > (lowest := errors["validation"].min()):
        raise ValueError(f"top={top} hides every validation error. The lowest is {lowest:.3g}.")
    ax, errors = axes_or_new(ax), _plottable(errors)
    both = errors[["train", "validation"]].clip(upper=1e200 if top is None else 10 * top)
    if top is not None:
        ax.set_ylim(padded([both.min(axis=None), top], 0.08)[0], top)
    elif 0 < both.min(axis=None) < both.max(axis=None) / 30:
        ax.set_yscale("log")
    x, held = errors.index, both["validation"]
    ax.plot(x, both["train"], "-", color=TRAIN, label="training")
    ax.plot(x, held, "--", color=VALIDATION, label="validation")
    (ring,) = ax.plot(held.idxmin(), held.min(), "o", ms=11, mew=2, mfc="none", color=VALIDATION)
    ring.set_label("lowest validation error")
    if band:
        low, high = held - errors["validation_se"], held + errors["validation_se"]
        ax.fill_between(x, low, high, color=VALIDATION, alpha=0.2, lw=0, label="± 1 standard error")
    measured = if_unchanged(errors.attrs.get("error"), errors["validation"]) or "error"
    _across(ax, errors.index, measured if ylabel is None else ylabel)
    return legend_below(ax)


def plot_curves(
    table: pd.DataFrame | pd.Series,
    ylabel: str,
    *,
    log: bool = False,
    markers: bool = False,
    noise: Collection[str] = (),
    ax: Axes | None = None,
) -> Axes:
    """Plot each column of `table` against its index, which may hold numbers, dates or text.

    Parameters
    ----------
    table, ylabel
        The curves, and what they measure. Columns "training" and "validation" get their colors.
    log
        Use a log scale for the heights.
    markers
        Mark each value with a dot.
    noise
        Columns that show rounding error. Their values stay out of the figure's text summary.
    """
    ax, table = axes_or_new(ax), _plottable(pd.DataFrame(table))
    count = table.shape[1]
    many = count > len(SERIES)
    # Many curves run through a scale of colors, of which the legend names a dozen at most.
    styles = [(colormaps["viridis"](shade), "-") for shade in np.linspace(0, 0.9, count)]
    named = np.linspace(0, count - 1, count if count <= 12 else 6).round()
    for i, (name, column) in enumerate(table.items()):
        color, dashes = RESERVED.get(name, (styles if many else SERIES)[i])
        (line,) = ax.plot(table.index, column, color=color, linestyle=dashes)
        line.set(gid=NOISE if name in noise else None, linewidth=1.6 if many else 2.2)
        if markers or len(table) == 1:
            line.set_marker("os^Dv"[i % 5])
        if i in named and (count > 1 or name in RESERVED):
            prefix = _axis_name(table.columns) or "curve" if isinstance(name, Real) else ""
            line.set_label(f"{prefix} {_text(name)}".strip())
    if log:
        ax.set_yscale("log")
    _across(ax, table.index, ylabel)
    return legend_below(ax)


def plot_counts(values: pd.Series, ylabel: str, *, ax: Axes | None = None) -> Axes:
    """Draw a bar for how often each whole number occurs in `values`."""
    ax, counts = axes_or_new(ax), values.value_counts().sort_index()
    counts = _plottable(counts.to_frame()).iloc[:, 0]
    ax.bar(counts.index, counts, color=DATA)
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    _across(ax, counts.index, ylabel)
    return ax


def plot_heatmap(
    table: pd.DataFrame, label: str, *, top: float | None = None, ax: Axes | None = None
) -> Axes:
    """Show `table` in color, up to `top`, with its rows going up, and ring its lowest entry."""
    values = table.to_numpy(float, na_value=np.nan)
    if not (finite := np.isfinite(values)).any():
        raise ValueError("The table has no finite entry to show.")
    if top is not None and not top > values[finite].min():
        raise ValueError(f"top={top} hides every entry. The lowest is {values[finite].min():.3g}.")
    ax, highest = axes_or_new(ax), values[finite].max() if top is None else top
    image = ax.imshow(values.clip(max=highest), "viridis_r", origin="lower", aspect="auto")
    ax.figure.colorbar(image, ax=ax, label=plain(label), extend="neither" if top is None else "max")
    lowest = np.isclose(values, values[finite].min(), rtol=1e-11, atol=0)
    row, column = np.argwhere(lowest)[0]
    if max(values.shape) <= 7:  # few enough to write each entry in its cell
        for (i, j), value in np.ndenumerate(values):
            color = "white" if np.asarray(image.norm(value)) > 0.55 else "black"
            text = f"{value:.0f}" if 100 <= value < 1e5 else f"{value:.3g}"
            if finite[i, j]:
                ax.text(j, i, text, color=color, ha="center", va="center_baseline", size=11)
    size = 37 if ax.texts else 13
    ax.plot(column, row, "o", ms=size, mew=2, mfc="none", color="black", label="lowest")
    if np.isnan(values).any():
        ax.plot(*np.argwhere(np.isnan(values)).T[::-1], "x", color=DATA, label="no value")
    for axis, index in (ax.xaxis, table.columns), (ax.yaxis, table.index):
        numeric = pd.api.types.is_numeric_dtype(index)
        ticks = range(0, len(index), 1 + len(index) // (10 if numeric else 20))
        axis.set_ticks(ticks, [_text(index[i]) for i in ticks])
        axis.set_label_text(_axis_name(index))
    if sum(len(tick.get_text()) + 2 for tick in ax.get_xticklabels()) > 70:
        for tick in ax.get_xticklabels():
            tick.set(rotation=30, ha="right", rotation_mode="anchor")
    return legend_below(ax)


def plot_matrix(K: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Show a kernel matrix in color."""
    ax = axes_or_new(ax)
    ax.figure.colorbar(ax.imshow(_checks.matrix(K, "K"), "viridis"), ax=ax, label="K(xᵢ, xⱼ)")
    ax.set(xlabel="example j", ylabel="example i")
    return ax
