"""Data with one input, and the curves fitted to it."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter, MonthLocator
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib._jupyter.display import Panels
from pdlib._jupyter.summary import NOISE
from pdlib.features import rbf_features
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
    name_axes,
    name_of,
    padded,
    panels,
)

Held = tuple[ArrayLike, ArrayLike]
Span = tuple[float, float]


def one_input(X: ArrayLike, y: ArrayLike) -> tuple[Vector, Vector]:
    """Return `X` and `y` as two vectors."""
    inputs = _checks.matrix(X)
    if inputs.shape[1] != 1:
        raise ValueError(f"This plot shows one input, but X has {inputs.shape[1]} columns.")
    return inputs[:, 0], _checks.targets(y, len(inputs))


def as_input(model: Any, points: Matrix) -> Any:
    """Return `points` as a table if that is how `model` was fitted."""
    names = getattr(model, "feature_names_in_", None)
    return points if names is None else pd.DataFrame(points, columns=names)


def heights(model: Any, x: Vector) -> Vector:
    """Return the predictions at `x` of a fitted model, or of a function."""
    if hasattr(model, "predict"):
        return model.predict(as_input(model, x[:, None]))
    return model(x)


def in_view(ax: Axes, y: Any) -> Any:
    """Cut off heights far outside the view, which are slow to draw and can be 1e50."""
    return np.clip(y, *padded(ax.get_ylim(), 3))


def dots(ax: Axes, x: Any, y: Any, color: str = DATA, marker: str = "o", label: str = "") -> Any:
    """Draw examples, smaller when there are many."""
    size = 8 if len(x) < 30 else 5 if len(x) < 5000 else 1.5
    alpha = 1 if len(x) < 30 else 0.7
    size *= 1.25 if marker == "^" else 1  # a triangle looks smaller than its size
    return ax.plot(x, y, marker, color=color, ms=size, mew=0, alpha=alpha, label=label)[0]


def plot_data(
    X: ArrayLike, y: ArrayLike, *, held: Held | None = None, ax: Axes | None = None
) -> Axes:
    """Plot examples with one input, and beside them the validation examples `held` = (X, y)."""
    ax = axes_or_new(ax)
    if held is None:
        dots(ax, *one_input(X, y))
    else:
        training = dots(ax, *one_input(X, y), TRAIN, "o", "training")
        training.set_zorder(2.5 if len(training.get_xdata()) < 30 else 2)  # a few must not drown
        dots(ax, *one_input(*held), VALIDATION, "^", "validation")
        ax.legend(loc="upper center", markerscale=1.6)
    name_axes(ax, name_of(X, "x"), name_of(y, "y"))
    return ax


def plot_groups(X: ArrayLike, y: ArrayLike, groups: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot examples with one input, marked by the name that `groups` gives to each."""
    ax, (x, targets), names = axes_or_new(ax), one_input(X, y), np.asarray(groups)
    for i, name in enumerate(np.unique(names)):
        rows = names == name
        dots(ax, x[rows], targets[rows], SERIES[(i + 1) % 5][0], "so^Dv"[i % 5], str(name))
    ax.legend(loc="upper center", markerscale=1.6)
    name_axes(ax, name_of(X, "x"), name_of(y, "y"))
    return ax


def frame_data(ax: Axes, x: Vector, y: Vector, span: Span | None = None) -> Vector:
    """Fix the view on the data, shade what lies beyond `x`, and return inputs across the view."""
    left, right = span or padded(x, 0.08)
    ax.set(xlim=(left, right), ylim=padded(y, 0.22))
    for edges in (left, x.min()), (x.max(), right):
        if edges[0] < edges[1]:
            ax.axvspan(*edges, color=SHADE, lw=0, zorder=0)
    return np.linspace(left, right, 700)


def plot_fit(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    held: Held | None = None,
    span: Span | None = None,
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
    span
        The range of inputs to show.
    noise
        The curve shows rounding error, so its values stay out of the figure's text summary.
    """
    ax = plot_data(X, y, held=held, ax=ax)
    x, targets = one_input(X, y)
    if held is not None:
        held_x, held_y = one_input(*held)
        span, targets = span or padded(np.append(x, held_x), 0.08), np.append(targets, held_y)
    grid = frame_data(ax, x, targets, span)

    def draw(each: Any, **style: Any) -> None:
        ax.plot(grid, in_view(ax, heights(each, grid)), gid=NOISE if noise else None, **style)

    if isinstance(model, Mapping):
        for (name, each), (color, dashes) in zip(model.items(), cycle(SERIES)):
            draw(each, color=color, linestyle=dashes, label=name)
        ax.legend(loc="upper center", markerscale=1.6)
    elif isinstance(model, list):
        for each in model:
            draw(each, color=INK, linewidth=0.8, alpha=0.5)
    else:
        draw(model, color=INK)
    return ax


def plot_fits(
    models: Mapping[str, Any],
    X: ArrayLike,
    y: ArrayLike,
    *,
    span: Span | None = None,
    ax: Sequence[Axes] | None = None,
) -> list[Axes]:
    """Plot each of the fitted `models` in a panel of its own, titled with its training error."""
    axes = Panels(panels(len(models)) if ax is None else ax)
    x, targets = one_input(X, y)
    for panel, (name, model) in zip(axes, models.items(), strict=True):
        error = np.mean((heights(model, x) - targets) ** 2)
        plot_fit(model, X, y, span=span, ax=panel).set_title(f"{name}\ntraining error {error:.3f}")
    return axes


def plot_residuals(model: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot each example's residual, y - h(x), against its input."""
    ax, (x, targets) = axes_or_new(ax), one_input(X, y)
    dots(ax, x, targets - heights(model, x))
    ax.axhline(0, color=INK)
    name_axes(ax, name_of(X, "x"), "residual of " + name_of(y, "y"))
    return ax


def weighted_bumps(model: Any, x: Vector) -> Matrix:
    """Return a column for each bump of a fitted `RBFRegression`: the constant plus θⱼφⱼ(x)."""
    features = rbf_features(model.scaling_(x[:, None]), model.centers_, model.bandwidth_)
    return model.theta_[0] + features[:, 1:] * model.theta_[1:]


def plot_bumps(model: Any, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot a fitted `RBFRegression` with its weighted bumps, which stand on the constant."""
    ax = plot_fit({"the fit": model}, X, y, ax=ax)
    grid = np.linspace(*ax.get_xlim(), 300)
    bumps = ax.plot(grid, in_view(ax, weighted_bumps(model, grid)), color=GREEN, lw=1.3)
    bumps[0].set_label("weighted bumps")
    ax.axhline(model.theta_[0], color=PINK, ls="--", label="the constant")
    ax.legend(loc="upper center")
    return ax


def plot_timeline(days: pd.DataFrame, *, ax: Sequence[Axes] | None = None) -> list[Axes]:
    """Plot the `temperature` and the `demand` of `days` against the date, one above the other."""
    axes = Panels(panels(1, 2, share=False, height=4.4) if ax is None else ax)
    for panel, column in zip(axes, ["temperature", "demand"], strict=True):
        panel.plot(days.index, days[column], color=INK, lw=0.9)
        panel.set_ylabel(name_of(days[column], column))
        months = MonthLocator(range(1, 13, 3 if len(days) < 1200 else 12))
        panel.xaxis.set(major_locator=months, major_formatter=ConciseDateFormatter(months))
    axes[-1].set_xlabel("date")
    return axes
