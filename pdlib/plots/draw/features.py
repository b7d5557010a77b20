"""Lesson 2: what new features do."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pdlib._checks import Vector
from pdlib.plots.display import Panels
from pdlib.plots.fits import dots, plot_groups
from pdlib.plots.inputs import one_input
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import (
    DATA,
    GREEN,
    INK,
    PINK,
    SERIES,
    TRAIN,
    name_axes,
    name_of,
    padded,
    panels,
)


def straightened(X: ArrayLike, y: ArrayLike, mild: float) -> list[Axes]:
    """Draw the best line against the temperature, and against its squared distance from `mild`."""
    (x, targets), axes = one_input(X, y), Panels(panels(2, share=False, height=4.2))
    inputs = {name_of(X, "x"): x, f"the feature (temperature − {mild:g})²": (x - mild) ** 2}
    for ax, (name, across) in zip(axes, inputs.items(), strict=True):
        dots(ax, across[x < mild], targets[x < mild], GREEN, "s", f"days below {mild:g} °C")
        dots(ax, across[x >= mild], targets[x >= mild], TRAIN, "o", "warmer days")
        line, ends = np.polyfit(across, targets, 1), np.array([across.min(), across.max()])
        ax.plot(ends, np.polyval(line, ends), color=INK, label="the best straight line")
        error = np.mean((np.polyval(line, across) - targets) ** 2)
        ax.set(xlabel=name, ylabel=name_of(y, "y"), ylim=padded(targets, 0.15))
        ax.set_title(f"training error {error:.2f}")
    legend_below(axes[0])
    return axes


def weighted_sum(theta: Vector) -> list[Axes]:
    """Draw the features 1, x and x², each times its coefficient, and their sum."""
    axes, x = Panels(panels(3, height=4)), np.linspace(0, 4, 100)
    features = np.vander(x, 3, increasing=True)
    for name, feature, term, (color, dashes) in zip(
        ["the constant 1", "x", "x²"], features.T, (features * theta).T, SERIES[1:], strict=False
    ):
        axes[0].plot(x, feature, dashes, color=color, label=name)
        axes[1].plot(x, term, dashes, color=color)
    axes[2].plot(x, features @ theta, color=INK, label="the model")
    times = ", ".join(f"{each:g}".replace("-", "−") for each in theta)
    for ax, title in zip(axes, ["three features", f"times {times}", "added up"], strict=True):
        ax.axhline(0, color=DATA, lw=0.8)
        ax.set_title(title)
        name_axes(ax, "input x", "value")
    legend_below(axes[0])
    return axes


def powers(X: ArrayLike, first: int) -> list[Axes]:
    """Draw two neighboring powers of the input, raw and scaled to [-1, 1]."""
    axes, x = Panels(panels(2, share=False, height=4)), np.asarray(X, float)
    ranges = {"raw temperature (°C)": (x.min(), x.max()), "scaled temperature": (-1, 1)}
    for ax, (name, (low, high)) in zip(axes, ranges.items(), strict=True):
        grid = np.linspace(low, high, 200)
        for power, (color, dashes) in zip([first, first + 1], SERIES, strict=False):
            ax.plot(grid, (grid / high) ** power, dashes, color=color, label=f"power {power}")
        ax.set(xlabel=name, ylabel="the power ÷ its largest value")
    legend_below(axes[0])
    return axes


def interaction() -> list[Axes]:
    """Draw the perimeter and the area of a room against its length, for three widths."""
    axes, a = Panels(panels(2, height=4.2)), np.array([2, 6])
    for b, (color, dashes) in zip([2, 3.5, 5], SERIES, strict=False):
        axes[0].plot(a, 2 * a + 2 * b, dashes, color=color, label=f"width b = {b:g} m")
        axes[1].plot(a, a * b, dashes, color=color)
    axes[0].set(title="perimeter = 2a + 2b", xlabel="length a (m)", ylabel="perimeter (m)")
    axes[1].set(title="area = ab", xlabel="length a (m)", ylabel="area (m²)", ylim=(0, 32))
    legend_below(axes[0])
    return axes


def monomials(degree: int = 3) -> Axes:
    """Draw the monomials of a and b in a triangle, with a row for each degree up to 5."""
    (ax,), raised = panels(1, height=3.2), ["", "", "²", "³", "⁴", "⁵"]
    for d in range(degree + 1):
        for of_b in range(d + 1):
            factors = ("a", d - of_b), ("b", of_b)
            text = "".join(name + raised[power] for name, power in factors if power) or "1"
            box = {"boxstyle": "round,pad=0.4", "fc": "white", "lw": 3, "ec": DATA}
            box |= {"ec": PINK, "fc": "#f8e6f0"} if 0 < of_b < d else {}
            ax.text(of_b - d / 2, d, text, size=19, ha="center", va="center", bbox=box)
        ax.text(-degree / 2 - 1.2, d, f"degree {d}", size=15, va="center")
    ax.set(xlim=(-degree / 2 - 1.3, degree / 2 + 0.6), ylim=(degree + 0.5, -0.5))
    ax.set_axis_off()
    add_key(ax, "powers of one input", color=DATA, lw=4)
    add_key(ax, "interactions", color=PINK, lw=4)
    ax.legend(loc="upper right")
    return ax


def two_curves(models: dict[str, Any], features: pd.DataFrame, days: pd.DataFrame) -> list[Axes]:
    """Draw what each model of some columns of `features` predicts on workdays and on days off."""
    axes = Panels(panels(len(models)))
    kinds = np.where(days["workday"], "workday", "day off")
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        plot_groups(days["temperature"], days["demand"], kinds, ax=ax)
        fitted = pd.Series(model.predict(features[model.feature_names_in_]), days["temperature"])
        curves = [fitted[kinds == kind].sort_index() for kind in ("workday", "day off")]
        for curve, kind, dashes in zip(curves, ["workday", "day off"], ["-", "--"], strict=True):
            ax.plot(curve, dashes, color=INK, label=f"fit, {kind}")
        for high in 13, 35:  # the gap between the curves, near each end
            low, top = (np.interp(high, c.index, c) for c in curves[::-1])
            ax.plot([high, high], [low, top], "-_", color=INK, lw=3, ms=12, mew=3)
            words = f"gap at {high} °C:\n{top - low:.2f} GW"
            place = (high + 2, 8) if high < 20 else (high - 8, 8.6)
            arrow = {"arrowstyle": "-", "color": INK, "lw": 0.8}
            ax.annotate(words, (high, top), place, ha="center", size=12, arrowprops=arrow)
        rmse = 1000 * np.sqrt(np.mean((fitted.to_numpy() - days["demand"]) ** 2))
        ax.set_title(f"{name}\ntraining RMSE {rmse:.0f} MW")
    legend_below(axes[0])
    return axes


def year_circle() -> list[Axes]:
    """Draw the days of a year on a line, and on a circle."""
    line, circle = axes = Panels(panels(2, share=False, height=4.2))
    days = np.arange(1, 366)
    angle = 2 * np.pi * days / 365.25
    places = [np.column_stack([days, 0 * days]), np.column_stack([np.cos(angle), np.sin(angle)])]
    for ax, points in zip(axes, places, strict=True):
        ax.plot(*points.T, color=DATA, lw=4, label="the days of a year")
        ax.plot(*points[0], "s", color=GREEN, ms=15, label="1 January")
        ax.plot(*points[-1], "o", color=PINK, mec=INK, ms=10, label="31 December")
    for date in pd.date_range("2013", periods=12, freq="MS") + pd.Timedelta(days=15):
        x, y = (0.78 * places[1][date.day_of_year - 1]).round(2)
        circle.text(x, y, f"{date:%b}", ha="center", va="center", size=12)
    circle.plot([1, 0, 0.5], [0, 0, 0.866], color=INK, lw=1)
    circle.text(0.14, 0.07, "angle", size=12)
    line.set(xlabel="day of the year", yticks=[], title="one input")
    line.spines["left"].set_visible(False)
    circle.set(xlabel="cosine", ylabel="sine", aspect="equal", title="two inputs")
    legend_below(line)
    return axes
