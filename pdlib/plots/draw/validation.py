"""Lesson 3: splits, folds, and the curves of errors that they give."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.base import clone

from pdlib._checks import Vector
from pdlib.models import PolynomialRegression
from pdlib.plots.display import Panels
from pdlib.plots.draw.small import small_fit, squared_error
from pdlib.plots.fits import in_view
from pdlib.plots.inputs import heights
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import (
    DATA,
    GOLD,
    GREEN,
    INK,
    SHADE,
    TRAIN,
    VALIDATION,
    name_axes,
    padded,
    panels,
)
from pdlib.town import small_town, true_demand
from pdlib.validation import sweep

ERROR = "mean squared error (GW²)"


def split(test: bool = False) -> Axes:
    """Draw a table of days, cut into a training set, a validation set and perhaps a test set."""
    (ax,), left = panels(1, height=2.2), 0
    parts = [
        (70, TRAIN, "training set", "fit the model here"),
        (30, VALIDATION, "validation set", "score the model here"),
    ]
    if test:
        parts = [
            (46, TRAIN, "training set", "choose the coefficients"),
            (29, VALIDATION, "validation set", "choose the degree"),
            (25, INK, "test set", "score once, at the end"),
        ]
    for width, color, name, job in parts:
        ax.barh(0, width, 1, left, color=color, edgecolor="white", linewidth=3)
        ax.text(left + width / 2, 0, name, color="white", size=17, ha="center", va="center")
        ax.text(left + width / 2, -0.75, job, size=14, ha="center", va="center")
        left += width
    ax.text(50, 0.75, "all the days that we have", size=14, ha="center", va="center")
    ax.set(xlim=(0, 100), ylim=(-1, 1))
    ax.set_axis_off()
    return ax


def _both_errors(ax: Axes, values: Any, training: Any, validation: Any) -> None:
    fitted, held = ("-o", "--^") if len(values) < 30 else ("-", "--")
    ax.plot(values, training, fitted, color=TRAIN, ms=6.4, label="training error")
    ax.plot(values, validation, held, color=VALIDATION, ms=8, label="validation error")


def validation_curve(
    values: Sequence[float],
    training: ArrayLike,
    validation: ArrayLike,
    name: str,
    *,
    regions: Mapping[str, tuple[float, float]] | None = None,
    top: float | None = None,
    bottom: float | None = None,
) -> Axes:
    """Draw both errors against the hyperparameter `name`, with named stretches of its values."""
    (ax,), held = panels(1), np.asarray(validation)
    _both_errors(ax, values, training, np.minimum(held, 5 * (top or np.inf)))
    if 0 < min(values) < max(values) / 200:
        ax.set_xscale("log")
    elif len(values) < 20:
        ax.set_xticks(values)
    ring: dict[str, Any] = {"ms": 19, "mew": 2, "mfc": "none", "color": INK, "label": "lowest"}
    ax.plot(values[int(held.argmin())], held.min(), "o", **ring)
    top = top or (1.3 if regions else 1.1) * held.max()
    ax.set(xlim=ax.get_xlim(), ylim=(bottom or -0.03 * top, top), xlabel=name, ylabel=ERROR)
    for words, edges in (regions or {}).items():
        low, high = np.clip(edges, *ax.get_xlim())
        ax.axvspan(low, high, color=SHADE, lw=0, zorder=0)
        middle = np.sqrt(low * high) if ax.get_xscale() == "log" else (low + high) / 2
        ax.text(middle, 0.97 * top, words, ha="center", va="top", size=14)
    return legend_below(ax)


def many_samples(models: Mapping[str, Any], samples: int = 20) -> list[Axes]:
    """Fit each model to many sets of ten days from the town, and draw the true curve."""
    axes, grid = Panels(panels(len(models), height=4.2)), np.linspace(10, 37, 200)
    towns = [small_town(seed)[:2] for seed in range(samples)]
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        ax.set(ylim=(3, 9.5), title=name)
        for X, y in towns:
            curve = heights(clone(model).fit(X, y), grid, X)
            ax.plot(grid, in_view(ax, curve), color=DATA, lw=0.8)
        ax.lines[-1].set_label("the fit to one sample")
        ax.plot(grid, true_demand(grid), "--", color=GREEN, lw=3.5, label="the true curve")
        name_axes(ax, "temperature (°C)", "demand (GW)")
    legend_below(axes[0])
    return axes


def lucky_splits(errors: Mapping[str, Mapping[int, float]], top: float = 0.35) -> list[Axes]:
    """Draw each set of validation errors, by degree, and ring its winner."""
    axes = Panels(panels(len(errors), height=4))
    for ax, (name, held) in zip(axes, pd.DataFrame(errors).items(), strict=True):
        ax.plot(held, "--^", color=VALIDATION, ms=8, label="validation error")
        ax.plot(held.idxmin(), held.min(), "o", ms=19, mew=2, mfc="none", color=INK, label="lowest")
        ax.set(title=f"{name}: degree {held.idxmin()} wins", xticks=held.index)
        ax.set_ylim(0, top)
        name_axes(ax, "degree", ERROR)
    legend_below(axes[0])
    return axes


def many_towns(exams: Mapping[str, Any], towns: int) -> list[Axes]:
    """Let each way of splitting choose the degree in many towns, and count its choices."""
    axes, degrees = Panels(panels(len(exams), height=4)), range(1, 10)
    samples = map(small_town, range(towns))
    tables = [(np.vstack([X, X_new]), np.append(y, y_new)) for X, y, X_new, y_new in samples]
    for ax, (name, cv) in zip(axes, exams.items(), strict=True):
        curves = [sweep(PolynomialRegression(), "degree", degrees, *each, cv) for each in tables]
        counts = np.bincount([each["validation"].idxmin() for each in curves], minlength=10)[1:]
        ax.bar_label(ax.bar(degrees, counts, color=DATA))
        ax.bar(2, counts[1], color=GREEN, label="the true degree")
        ax.set(title=name, xticks=degrees, ylim=(0, 0.8 * towns))
        name_axes(ax, "the degree that was chosen", "number of towns")
    legend_below(axes[0])
    return axes


def folds(cv: Any, rows: int) -> Axes:
    """Draw one strip for each round of `cv`, with the rows that it fits and scores."""
    splits = list(cv.split(np.arange(rows)))
    (ax,) = panels(1, height=1.6 + 0.48 * len(splits))
    for number, (train, held) in enumerate(splits):
        ax.barh(number, rows, 0.8, color=SHADE)
        for part, color in (train, TRAIN), (held, VALIDATION):
            runs = np.split(part, np.flatnonzero(np.diff(part) > 1) + 1)
            ax.broken_barh([(run[0], len(run)) for run in runs], (number - 0.4, 0.8), color=color)
        if np.ptp(held) < len(held):
            ax.text(held.mean() + 0.5, number, "score", color="white", ha="center", va="center")
    ax.set_yticks(range(len(splits)), [f"round {i + 1}" for i in range(len(splits))])
    ax.set(xlim=(0, rows), ylim=(len(splits) - 0.5, -0.5), xlabel="the rows of the table, in order")
    keys = {"training: fit on these": TRAIN, "validation: score on these": VALIDATION}
    keys |= {"not used": SHADE} if sum(map(len, splits[0])) < rows else {}
    for name, color in keys.items():
        add_key(ax, name, color=color, lw=12, solid_capstyle="butt")
    return legend_below(ax)


def rounds(model: Any, X: pd.DataFrame, y: pd.Series, cv: Any) -> list[Axes]:
    """Draw the fit of each of five rounds, with its hidden days, and the mean of their errors."""
    axes, errors = Panels(panels(3, 2, height=4.8)), []
    for ax, (train, held) in zip(axes, cv.split(X), strict=False):
        seen, hidden = (X.iloc[train], y.iloc[train]), (X.iloc[held], y.iloc[held])
        fitted = clone(model).fit(*seen)
        small_fit(ax, fitted, *seen, hidden, "hidden")
        errors.append(squared_error(fitted, *hidden))
        ax.set(title=f"round {len(errors)}: error {errors[-1]:.3f}", ylim=padded(y, 0.12))
    last = axes[-1]
    axes[2].tick_params(labelbottom=True)
    words = f"the mean of\nthe five errors:\n{np.mean(errors):.3f}"
    last.text(0.5, 0.5, words, size=16, ha="center", va="center", transform=last.transAxes)
    last.set_axis_off()
    legend_below(axes[0])
    return axes


def two_exams(demand: Vector, hidden: int) -> list[Axes]:
    """Predict one hidden day from its two nearest training days, with and without the future."""
    axes, days = Panels(panels(2, height=4)), np.arange(hidden - 6, hidden + 7)
    exams = {"shuffled": days[days != hidden], "in time order": days[days < hidden]}
    for ax, (name, seen) in zip(axes, exams.items(), strict=True):
        nearest = seen[np.argsort(abs(seen - hidden), kind="stable")[:2]]
        guess, later = demand[nearest].mean(), np.setdiff1d(days, [*seen, hidden])
        for day in nearest:
            arrow = {"arrowstyle": "->", "color": INK, "shrinkA": 5, "shrinkB": 9, "lw": 1.5}
            ax.annotate("", (hidden, guess), (day, demand[day]), arrowprops=arrow)
        ax.plot(seen, demand[seen], "o", color=TRAIN, ms=8, label="training days")
        if len(later):
            ax.plot(later, demand[later], "o", color=DATA, mfc="none", label="not yet known")
        ax.plot(hidden, demand[hidden], "^", color=VALIDATION, ms=11, label="the hidden day")
        ax.plot(hidden, guess, "*", color=GOLD, mec=INK, ms=17, label="its prediction")
        ax.set(title=name, xticks=days[::3])
        name_axes(ax, "day", "demand (GW)")
    legend_below(axes[0])
    return axes


def differences(gains: Mapping[str, Vector]) -> Axes:
    """Draw each comparison's gain in every fold, and their mean with two standard errors."""
    (ax,) = panels(1, height=4)
    for row, gain in enumerate(gains.values()):
        ax.plot(gain, np.full(len(gain), row - 0.13), "o", color=DATA, ms=7, label="one fold")
        reach = 2 * gain.std(ddof=1) / np.sqrt(len(gain)) * np.array([-1, 0, 1])
        bar: dict[str, Any] = {"color": GREEN, "lw": 4, "ms": 11, "markevery": [1], "mfc": INK}
        ax.plot(gain.mean() + reach, [row + 0.13] * 3, "-|", mec=INK, mew=3, **bar)
    ax.lines[-1].set_label("their mean ± 2 standard errors")
    ax.axvline(0, color=INK, lw=1.2, ls="--", label="no difference")
    ax.set_yticks(range(len(gains)), list(gains))
    ax.set(ylim=(len(gains) - 0.5, -0.5), xlabel="error saved by the higher degree (GW²)")
    return legend_below(ax)


def learning_curves(curves: Mapping[str, tuple[Any, Any, Any]], top: float) -> list[Axes]:
    """Draw the median errors in each of `curves`, as scikit-learn's `learning_curve` gives them."""
    axes = Panels(panels(len(curves), height=4.2))
    for ax, (name, (sizes, *scores)) in zip(axes, curves.items(), strict=True):
        ax.set(title=name, ylim=(0, top))
        _both_errors(ax, sizes, *(in_view(ax, -np.median(each, axis=1)) for each in scores))
        name_axes(ax, "number of training days", "error (GW²), median of the splits")
    legend_below(axes[0])
    return axes


def dice_means(counts: Sequence[int]) -> list[Axes]:
    """Draw 10,000 means of each number of dice, and their standard deviation."""
    axes, rng = Panels(panels(len(counts), share=False, height=3.6)), np.random.default_rng(0)
    for ax, count in zip(axes, counts, strict=True):
        means = rng.integers(1, 7, (10_000, count)).mean(axis=1)
        ax.bar(*np.unique(means, return_counts=True), width=0.8 / count, color=DATA)
        name = "one die" if count == 1 else f"the mean of {count} dice"
        ax.set(title=f"{name}\nstandard deviation {means.std():.2f}", xlim=(0.4, 6.6))
        ax.set(xlabel="result", xticks=range(1, 7), yticks=[])
    axes[0].set_ylabel("how often")
    return axes
