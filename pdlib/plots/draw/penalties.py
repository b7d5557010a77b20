"""Lesson 4: coefficients, and what a penalty does to them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pdlib._checks import Vector
from pdlib.plots.curves import plot_heatmap
from pdlib.plots.display import Panels
from pdlib.plots.draw.lines import losses, signed
from pdlib.plots.draw.small import titled_fit
from pdlib.plots.fits import Held
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import DATA, GREEN, INK, PINK, SERIES, name_axes, panels


def power_names(degree: int) -> list[str]:
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    return ["x", *(f"x{power}".translate(raised) for power in range(2, degree + 1))]


def _written(value: float, digits: int) -> str:
    """Write a coefficient that is not zero with enough digits to show that."""
    return signed(value, next((n for n in range(digits, 6) if round(value, n)), 6))


def coefficients(
    models: Mapping[str, Any], X: ArrayLike, y: ArrayLike, new: Held | None = None
) -> list[Axes]:
    """Draw each fitted pipeline, with its coefficients under it, on one scale."""
    axes = Panels(panels(len(models), 2, share=False, height=5.4))
    grid: Any = axes[0].get_gridspec()
    grid.set_height_ratios([1, 1])
    reach = 1.35 * max(abs(model[-1].coef_).max() for model in models.values())
    most = max(len(model[-1].coef_) for model in models.values())
    for above, below, (name, model) in zip(axes, axes[len(models) :], models.items(), strict=False):
        titled_fit(above, name, model, X, y, new)
        above.set_title(above.get_title().replace("\nerror on new days", ", validation"))
        theta = model[-1].coef_
        bars = below.bar(power_names(len(theta)), theta, color=GREEN)
        below.bar_label(
            bars, [_written(each, int(abs(each) < 10)).lstrip("+") for each in theta], size=9.5
        )
        below.axhline(0, color=INK, lw=0.8)
        below.set(xlim=(-0.6, most - 0.4), ylim=(-reach, reach), ylabel="coefficient")
    legend_below(axes[0])
    return axes


def cancelling(model: Any, X: pd.DataFrame) -> list[Axes]:
    """Draw the sum of a pipeline's positive terms, that of its negative terms, and their total."""
    left, right = axes = Panels(panels(2, share=False, height=4.2))
    x = np.linspace(X.min().item(), X.max().item(), 400)
    terms = model[:-1].transform(pd.DataFrame(x, columns=X.columns)) * model[-1].coef_
    parts = {"the positive terms": terms.clip(min=0), "the negative terms": terms.clip(max=0)}
    for (name, part), (color, dashes) in zip(parts.items(), SERIES[1:], strict=False):
        left.plot(x, part.sum(axis=1), dashes, color=color, label=name)
    for ax, title in zip(axes, ["what is added up", "the total, close up"], strict=True):
        ax.plot(x, model[-1].intercept_ + terms.sum(axis=1), color=INK, label="intercept + both")
        ax.set(title=title, xlabel="temperature (°C)", ylabel="demand (GW)")
    legend_below(right)
    return axes


def _add_up(ax: Axes, thetas: Vector, loss: Vector, penalty: Vector) -> float:
    """Draw a loss, a penalty and their sum, and return the θ at which the sum is lowest."""
    total = loss + penalty
    ax.plot(thetas, loss, "--", color=DATA, label="loss")
    ax.plot(thetas, penalty, "-.", color=GREEN, label="penalty")
    ax.plot(thetas, total, color=INK, label="their sum")
    ax.plot(
        thetas[total.argmin()], total.min(), "*", color=PINK, mec=INK, ms=17, label="its minimum"
    )
    name_axes(ax, "coefficient θ", "value")
    return float(thetas[total.argmin()])


def penalized_bowl(x: Vector, y: Vector, penalties: Sequence[float]) -> list[Axes]:
    """Draw the loss of h(x) = θx, the penalty and their sum, once for each λ."""
    axes, thetas = Panels(panels(len(penalties), height=4)), np.linspace(-0.5, 6, 651)
    for ax, penalty in zip(axes, penalties, strict=True):
        loss = losses(x, y, thetas)
        best = _add_up(ax, thetas, loss, penalty * thetas**2)
        ax.set(title=f"λ = {penalty:g}: best θ = {best:.3g}", ylim=(0, 1.3 * loss.max()))
    legend_below(axes[0])
    return axes


def bowl_and_corner(price: float) -> list[Axes]:
    """Draw the loss (θ - 1)² with ridge's penalty, and with the lasso's."""
    axes, thetas = Panels(panels(2, height=4)), np.arange(-100, 301) / 200
    for ax, name, power in zip(axes, ["ridge", "the lasso"], [2, 1], strict=True):
        best = _add_up(ax, thetas, (thetas - 1) ** 2, price * abs(thetas) ** power)
        ax.set(title=f"{name}: lowest at {best:.3g}", xlabel="coefficient", ylim=(0, 3))
    legend_below(axes[0])
    return axes


def kept_inputs(table: pd.DataFrame) -> list[Axes]:
    """Draw each column of coefficients as bars, and mark those that are exactly zero."""
    axes = Panels(panels(table.shape[1], height=4.8))
    for ax, (name, theta) in zip(axes, table.items(), strict=True):
        bars = ax.barh(theta.index, theta, color=GREEN)
        written = [_written(each, 3) if each else "" for each in theta]
        ax.bar_label(bars, written, size=11, padding=3)
        if (theta == 0).any():
            ax.plot(theta[theta == 0], theta.index[theta == 0], "X", color=PINK, mec=INK, ms=11)
        ax.axvline(0, color=INK, lw=0.8)
        ax.set(title=str(name), xlabel="coefficient", ylim=(len(theta) - 0.4, -0.6))
        ax.set_xlim(1.9 * table.min(axis=None), 1.45 * table.max(axis=None))
    add_key(axes[0], "exactly zero", marker="X", color=PINK, mec=INK, ms=11, linestyle="")
    legend_below(axes[0])
    return axes


def grid_scores(search: Any, scores: Vector, top: float) -> Axes:
    """Draw the `scores` of a grid search over a penalty and one other setting, as a heat map."""
    tried = pd.DataFrame(search.cv_results_["params"])
    tried.columns = [name.split("__")[-1].replace("alpha", "penalty") for name in tried]
    (other,) = tried.columns.drop("penalty")
    table = tried.assign(score=scores).pivot(index="penalty", columns=other, values="score")
    return plot_heatmap(table, "validation RMSE (MW)", top=top)
