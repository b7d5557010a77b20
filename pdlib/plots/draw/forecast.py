"""Lesson 6: the forecast in its test year."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pdlib._checks import Vector
from pdlib.plots.display import Panels
from pdlib.plots.legend import legend_below
from pdlib.plots.scores import plot_rmses
from pdlib.plots.style import DATA, GREEN, INK, date_ticks, name_axes, panels


def whole_year(real: pd.Series, forecast: Vector) -> list[Axes]:
    """Draw the real demand and its forecast on each day, with the residuals under them."""
    above, below = axes = Panels(panels(1, 2, share=False, height=5))
    grid: Any = above.get_gridspec()
    grid.set_height_ratios([2, 1])
    above.plot(real, color=DATA, lw=3, label="real")
    above.plot(real.index, forecast, color=GREEN, lw=1.2, label="our forecast")
    below.vlines(real.index, 0, real - forecast, INK, linewidth=1.5)
    rmse = 1000 * np.sqrt(np.mean((real - forecast) ** 2))
    above.set(title=f"RMSE {rmse:.0f} MW", ylabel="demand (GW)")
    below.set_ylabel("residual (GW)")
    for ax in axes:
        date_ticks(ax, pd.DatetimeIndex(real.index))
        ax.set_xlim(real.index[0], real.index[-1])
    legend_below(above)
    return axes


def pretend_years(rmses: Sequence[float]) -> Axes:
    """Draw the RMSEs of some pretend years, and their middle 95%."""
    (ax,) = panels(1, height=4)
    counts, *_ = ax.hist(rmses, 30, color=GREEN)
    ends = np.quantile(rmses, [0.025, 0.975])
    ax.hlines(1.08 * np.max(counts), *ends, color=INK, lw=2, label="the middle 95%")
    name_axes(ax, "RMSE of a pretend year (MW)", "number of pretend years")
    return legend_below(ax)


def final_scores(real: pd.Series, forecasts: Mapping[str, Vector | float], ours: str) -> Axes:
    """Draw the RMSE of each forecast of the test year, with its interval."""
    residuals = pd.DataFrame({name: 1000 * (real - each) for name, each in forecasts.items()})
    return plot_rmses(residuals, "RMSE in 2014 (MW)", new=[ours], key="our choice, before the test")


def leads(by_rival: Mapping[str, Vector]) -> Axes:
    """Draw the middle 95% of our lead over each rival in some pretend years, beside zero."""
    (ax,) = panels(1, height=3.6)
    ax.axvline(0, color=DATA, linestyle="dashed", label="no lead")
    for row, each in enumerate(by_rival.values()):
        low, high = np.quantile(each, [0.025, 0.975])
        ax.hlines(row, low, high, color=GREEN, lw=6, label="the middle 95% of the pretend years")
        text = f"{low:.0f} to {high:.0f}".replace("-", "−")
        ax.annotate(text, (max(high, 0), row), xytext=(8, -5), textcoords="offset points")
    ax.set_yticks(range(len(by_rival)), [f"over {name}" for name in by_rival])
    ax.set(xlabel="our lead (MW)", ylim=(len(by_rival) - 0.5, -0.5), xmargin=0.2)
    return legend_below(ax)


def beliefs(model: Any, X: pd.DataFrame, units: Mapping[str, str]) -> list[Axes]:
    """Draw the mean forecast over the days of `X`, as each input in turn is set to one value."""
    axes = Panels(panels(len(units), share=False, height=4))
    for ax, (name, unit) in zip(axes, units.items(), strict=True):
        values = np.linspace(X[name].min(), X[name].max(), 30)
        means = [model.predict(X.assign(**{name: value})).mean() for value in values]
        ax.plot(values, means, color=INK)
        ax.sharey(axes[0])
        name_axes(ax, f"{name} ({unit})", "mean forecast (GW)")
    return axes
