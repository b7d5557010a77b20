"""Data with one input, and the curves fitted to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib.features import rbf_features
from pdlib.plots.display import Panels, format_number
from pdlib.plots.inputs import as_input, heights, labels_of, one_input
from pdlib.plots.legend import legend_below
from pdlib.plots.style import (
    DATA,
    GREEN,
    INK,
    PINK,
    SERIES,
    SHADE,
    TRAIN,
    VALIDATION,
    axes_or_new,
    date_ticks,
    name_axes,
    name_of,
    padded,
    panels,
    plain,
)
from pdlib.plots.summary import BACKGROUND, NOISE

Held = tuple[ArrayLike, ArrayLike]
Span = tuple[float, float]


def in_view(ax: Axes, y: Any) -> Any:
    """Cut off heights far outside the view, which are slow to draw and can be 1e50."""
    return np.clip(y, *padded(ax.get_ylim(), 3))


def dots(
    ax: Axes, x: Any, y: Any, color: str = DATA, marker: str = "o", label: str = "", among: int = 0
) -> Any:
    """Draw examples, smaller when they are many, or are `among` many."""
    count = max(len(x), among)
    size = 8 if count < 30 else 5 if count < 5000 else 1.5
    size *= 0.8 if ax.bbox.width < 3 * ax.figure.dpi else 1
    alpha = 1 if count < 30 else 0.7
    size *= 1.25 if marker == "^" else 1  # a triangle looks smaller than its size
    return ax.plot(x, y, marker, color=color, ms=size, mew=0, alpha=alpha, label=label)[0]


def plot_data(
    X: ArrayLike,
    y: ArrayLike,
    *,
    held: Held | None = None,
    names: tuple[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot examples with one input, and beside them the validation examples `held` = (X, y).

    `names` replaces "training" and "validation" in the legend.
    """
    if names is not None and (isinstance(names, str) or len(names) != 2):
        raise ValueError('names must be two names, such as ("summer", "winter").')
    first, second = map(plain, names or ("training", "validation"))
    examples, ax = one_input(X, y), axes_or_new(ax)
    if held is None:
        dots(ax, *examples, label=first if names else "")
    else:
        training = dots(ax, *examples, TRAIN, "o", first)
        training.set_zorder(2.5 if len(training.get_xdata()) < 30 else 2)  # a few must not drown
        dots(ax, *one_input(*held), VALIDATION, "^", second)
    name_axes(ax, name_of(X, "x"), name_of(y, "y"))
    return legend_below(ax)


def plot_groups(X: ArrayLike, y: ArrayLike, groups: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot examples with one input, marked by the name that `groups` gives to each."""
    (x, targets), names = one_input(X, y), labels_of(X, groups, "groups")
    if len(kinds := np.unique(names)) > 25:
        raise ValueError(f"This plot tells up to 25 groups apart, not {len(kinds)}. Merge some.")
    ax = axes_or_new(ax)
    for i, name in enumerate(kinds):
        rows, color, marker = names == name, SERIES[(i + 1) % 5][0], "so^Dv"[(i + i // 5) % 5]
        dots(ax, x[rows], targets[rows], color, marker, plain(name))
    name_axes(ax, name_of(X, "x"), name_of(y, "y"))
    return legend_below(ax)


def frame_data(ax: Axes, x: Vector, y: Vector, span: Span | None = None) -> Vector:
    """Fix the view on the data, shade what lies beyond `x`, and return inputs across the view."""
    left, right = padded(x, 0.08) if span is None else span
    ax.set(xlim=(left, right), ylim=padded(y, 0.22))
    for edges in (left, x.min()), (x.max(), right):
        if edges[0] < edges[1]:
            ax.axvspan(*edges, color=SHADE, lw=0, zorder=0, label="beyond the training range")
    legend_below(ax)
    return np.linspace(left, right, 700)


def _curve(ax: Axes, model: Any, grid: Vector, X: ArrayLike, **style: Any) -> None:
    """Draw a fit. Where it swings wildly it is thin, faint and behind the examples."""
    curve, (low, high) = heights(model, grid, X), ax.get_ylim()
    if np.nansum(abs(np.diff(curve.clip(low, high)))) > 6 * (high - low):
        x = _checks.matrix(X)[:, 0]  # between two steps of any grid, it may dart to an example
        grid = np.union1d(np.linspace(grid[0], grid[-1], 3000), x[:3000].clip(grid[0], grid[-1]))
        curve = heights(model, grid, X)
        with np.errstate(all="ignore"):
            steepness = abs(np.gradient(curve, grid)) * np.ptp(grid) / (high - low)
        calm = np.where((steepness < 40) & (low < curve) & (curve < high), curve, np.nan)
        if np.isfinite(np.diff(calm)).any():
            ax.plot(grid, calm, lw=1.1)[0].set(**style | {"gid": BACKGROUND, "label": "_"})
        style = {"linewidth": 0.7, "alpha": 0.45, "zorder": 1.5} | style
    ax.plot(grid, in_view(ax, curve), **style)


def plot_fit(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    held: Held | None = None,
    names: tuple[str, str] | None = None,
    span: Span | None = None,
    misses: bool = False,
    noise: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Plot a fit over its training data. Inputs beyond the training range are shaded.

    Parameters
    ----------
    model
        A fitted model, a function of x, or several: a dict by name, or a list to draw thinly.
    X, y
        The training examples.
    held
        Validation examples (X, y), to draw too.
    names
        What the legend calls the training and the validation examples.
    span
        The range of inputs to show.
    misses
        Join each training example to the curve.
    noise
        The curve shows rounding error, so its values stay out of the figure's text summary.
    """
    if span is not None and (np.shape(span) != (2,) or not span[0] < span[1]):
        raise ValueError(f"span must be (lowest, highest), such as (20, 45), not {span}.")
    if misses and isinstance(model, Mapping | list):
        raise ValueError("misses=True shows the misses of one model. Pass only one.")
    x, targets = one_input(X, y)
    all_x, all_y = np.hstack([(x, targets), *([] if held is None else [one_input(*held)])])
    left, right = padded(all_x, 0.08) if span is None else span
    shown = all_y[(left <= all_x) & (all_x <= right)]
    if misses:
        predicted = heights(model, x, X)
        shown = np.append(shown, predicted[(left <= x) & (x <= right)].clip(*padded(all_y, 1)))
    names = names or (("examples", "") if held is None else None)
    ax = plot_data(X, y, held=held, names=names, ax=ax)
    grid = frame_data(ax, x, shown if len(shown) else all_y, (left, right))

    gid = NOISE if noise else None
    if isinstance(model, Mapping):
        for (name, each), (color, dashes) in zip(model.items(), cycle(SERIES)):
            _curve(ax, each, grid, X, gid=gid, color=color, linestyle=dashes, label=plain(name))
    elif isinstance(model, list):
        for each in model:
            _curve(ax, each, grid, X, gid=gid, color=INK, linewidth=0.8, alpha=0.5)
        ax.lines[-1].set_label("one line for each fit")
    else:
        _curve(ax, model, grid, X, gid=gid, color=INK, label="fit")
    if misses:
        ends, width = in_view(ax, predicted), 2 if len(x) < 30 else 1
        ax.vlines(x, targets, ends, PINK, label="residual", linewidth=width, zorder=1.8, gid=gid)
    return legend_below(ax)


def plot_fits(
    models: Mapping[str, Any],
    X: ArrayLike,
    y: ArrayLike,
    *,
    held: Held | None = None,
    names: tuple[str, str] | None = None,
    span: Span | None = None,
    ax: Sequence[Axes] | None = None,
) -> list[Axes]:
    """Plot each of the fitted `models` in a panel of its own, titled with its training error.

    With `held` = (X, y), each panel also shows those examples and their validation error.
    `names` and `span` are as for `plot_fit`.
    """
    if not isinstance(models, Mapping) or not models:
        raise ValueError('models must be a dict of fitted models, such as {"line": line}.')
    axes = Panels(panels(len(models)) if ax is None else ax)
    parts = {"training": (X, y)} | ({} if held is None else {"validation": held})
    for panel, (name, model) in zip(axes, models.items(), strict=True):
        plot_fit(model, X, y, held=held, names=names, span=span, ax=panel)
        title = [plain(name)]
        for part, examples in parts.items():
            x, targets = one_input(*examples)
            with np.errstate(over="ignore"):
                error = float(np.mean((heights(model, x, examples[0]) - targets) ** 2))
            title.append(f"{part} error {format_number(error)}")
        panel.set_title("\n".join(title), **({"fontsize": 11.5} if len(models) > 3 else {}))
    return axes


def plot_residuals(model: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot each residual, y - h(x), against the input, or against h(x) if there are several."""
    if np.ndim(X) == 2 and np.shape(X)[1] > 1:
        targets = _checks.targets(_checks.paired(X, y), np.shape(X)[0])
        predict = getattr(model, "predict", model)
        across = predicted = np.ravel(predict(as_input(model, X, X)))
        xlabel = "predicted " + name_of(y, "y")
    else:
        across, targets = one_input(X, y)
        predicted, xlabel = heights(model, across, X), name_of(X, "x")
    ax = axes_or_new(ax)
    dots(ax, across, targets - predicted, label="actual − predicted")
    ax.axhline(0, color=INK, label="a perfect prediction")
    name_axes(ax, xlabel, "residual of " + name_of(y, "y"))
    return legend_below(ax)


def weighted_bumps(model: Any, x: Vector) -> Matrix:
    """Return a column for each bump of a fitted `RBFRegression`: the constant plus θⱼφⱼ(x)."""
    features = rbf_features(model.scaling_(x[:, None]), model.centers_, model.bandwidth_)
    return model.theta_[0] + features[:, 1:] * model.theta_[1:]


def plot_bumps(model: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot a fitted `RBFRegression` with its weighted bumps, which stand on the constant."""
    ax = plot_fit(model, X, y, ax=ax)
    grid = np.linspace(*ax.get_xlim(), 300)
    curves, view = weighted_bumps(model, grid), ax.get_ylim()
    wanted = padded(np.append(curves, model.theta_[0]), 0.03)
    ax.set_ylim(*np.clip([min(wanted[0], view[0]), max(wanted[1], view[1])], *padded(view, 2.5)))
    bumps = ax.plot(grid, in_view(ax, curves), color=GREEN, lw=1.3)
    bumps[0].set_label("weighted bumps")
    ax.axhline(model.theta_[0], color=PINK, ls="--", label="the constant")
    return legend_below(ax)


def plot_timeline(days: pd.DataFrame, *, ax: Sequence[Axes] | None = None) -> list[Axes]:
    """Plot the `temperature` and the `demand` of `days` against the date, one above the other."""
    if not isinstance(days.index, pd.DatetimeIndex):
        raise ValueError('days must be indexed by date. Use days.set_index("date").')
    axes = Panels(panels(1, 2, share=False, height=4.4) if ax is None else ax)
    days = days.sort_index()
    for panel, column in zip(axes, ["temperature", "demand"], strict=True):
        panel.plot(days.index, days[column], color=INK, lw=0.9 if len(days) > 100 else 1.8)
        panel.set_ylabel(name_of(days[column], column))
        date_ticks(panel, pd.DatetimeIndex(days.index))
    axes[-1].set_xlabel("date")
    return axes
