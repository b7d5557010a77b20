"""Tables of results as pictures: error curves, other curves, and heat maps."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._jupyter.summary import NOISE
from pdlib.plots.style import DATA, SERIES, TRAIN, VALIDATION, axes_or_new, name_axes, padded

SYMBOLS = {"degree": "degree d", "penalty": "penalty λ", "bandwidth": "bandwidth σ"}


def _across(ax: Axes, index: pd.Index, ylabel: str) -> None:
    """Name the axes. Values that span decades get a log scale, and whole numbers whole ticks."""
    if pd.api.types.is_integer_dtype(index) and index.max() < 1000:
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    elif pd.api.types.is_numeric_dtype(index) and 0 < index.min() < index.max() / 50:
        ax.set_xscale("log")
    name_axes(ax, SYMBOLS.get(index.name, index.name or ""), ylabel)


def plot_errors(
    errors: pd.DataFrame, *, top: float | None = None, band: bool = False, ax: Axes | None = None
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
    """
    ax = axes_or_new(ax)
    if pd.api.types.is_numeric_dtype(errors.index):
        errors = errors.sort_index()
    else:
        errors = errors.set_axis(errors.index.map(str))
    both = errors[["train", "validation"]].clip(upper=1e200 if top is None else 10 * top)
    if top is not None:
        ax.set_ylim(padded([both.min(axis=None), top], 0.08)[0], top)
    elif 0 < both.min(axis=None) < both.max(axis=None) / 30:
        ax.set_yscale("log")
    x, held = errors.index, both["validation"]
    ax.plot(x, both["train"], "-", color=TRAIN, label="training")
    ax.plot(x, held, "--", color=VALIDATION, label="validation")
    ax.plot(held.idxmin(), held.min(), "o", ms=11, mew=2, mfc="none", color=VALIDATION)
    if band:
        low, high = held - errors["validation_se"], held + errors["validation_se"]
        ax.fill_between(x, low, high, color=VALIDATION, alpha=0.15, lw=0)
    _across(ax, errors.index, errors.attrs.get("error", "error"))
    ax.legend()
    return ax


def plot_curves(
    table: pd.DataFrame | pd.Series,
    ylabel: str,
    *,
    log: bool = False,
    noise: Collection[str] = (),
    ax: Axes | None = None,
) -> Axes:
    """Plot each column of `table` against its index.

    Parameters
    ----------
    table, ylabel
        The curves, and what they measure. Columns "training" and "validation" get their colors.
    log
        Use a log scale for the heights.
    noise
        Columns that show rounding error. Their values stay out of the figure's text summary.
    """
    ax, table = axes_or_new(ax), pd.DataFrame(table)
    reserved = {"training": (TRAIN, "-"), "validation": (VALIDATION, "--")}
    many = table.shape[1] > len(SERIES)
    for i, (name, column) in enumerate(table.items()):
        color, dashes = reserved.get(name, SERIES[i % len(SERIES)])
        (line,) = ax.plot(
            table.index, column, "-" if many else dashes, color=color, label=str(name)
        )
        line.set(gid=NOISE if name in noise else None, linewidth=1.4 if many else 2.2)
    if log:
        ax.set_yscale("log")
    _across(ax, table.index, ylabel)
    if table.shape[1] > 1 and not many:
        ax.legend()
    return ax


def plot_counts(values: pd.Series, ylabel: str, *, ax: Axes | None = None) -> Axes:
    """Draw a bar for how often each whole number occurs in `values`."""
    ax, counts = axes_or_new(ax), values.value_counts().sort_index()
    ax.bar(counts.index, counts, color=DATA)
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    _across(ax, counts.index, ylabel)
    return ax


def plot_heatmap(
    table: pd.DataFrame, label: str, *, top: float | None = None, ax: Axes | None = None
) -> Axes:
    """Show `table` in color, up to `top`, with its rows going up, and ring its lowest entry."""
    ax, values = axes_or_new(ax), table.to_numpy(float)
    image = ax.imshow(values.clip(max=top or np.inf), "viridis_r", origin="lower", aspect="auto")
    ax.figure.colorbar(image, ax=ax, label=label, extend="max" if top else "neither")
    row, column = np.unravel_index(values.round(12).argmin(), values.shape)
    ax.plot(column, row, "o", ms=13, mew=2.5, mfc="none", color="black")
    for axis, index in (ax.xaxis, table.columns), (ax.yaxis, table.index):
        ticks = range(0, len(index), 1 + len(index) // 10)
        axis.set_ticks(ticks, [f"{index[i]:.4g}" for i in ticks])
        axis.set_label_text(SYMBOLS.get(index.name, index.name))
    return ax


def plot_matrix(K: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Show a kernel matrix in color."""
    ax = axes_or_new(ax)
    ax.figure.colorbar(ax.imshow(_checks.matrix(K, "K"), "viridis"), ax=ax, label="K(xᵢ, xⱼ)")
    ax.set(xlabel="example j", ylabel="example i")
    return ax
