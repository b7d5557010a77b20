"""What the explorers share: their figure, their holdout, and the stops of their sliders."""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.model_selection import ShuffleSplit

CAPTION = "training error {}      validation error {}"


def new_figure(*widths: float) -> tuple[Figure, list[Axes]]:
    """Return a figure with panels of these relative widths."""
    figure = Figure(figsize=(9, 4), dpi=100, layout="constrained")
    axes = list(figure.subplots(1, len(widths), width_ratios=widths, squeeze=False).flat)
    for ax in axes:
        ax.locator_params(steps=[1, 2, 5, 10])  # ticks such as 2012.5 would run together
    return figure, axes


def add_legend(figure: Figure) -> None:
    """Name all that has a label, outside the panels, where nothing moves over it."""
    for ax in figure.axes:
        if legend := ax.get_legend():
            legend.remove()
    tight: Any = {"fontsize": 11, "handlelength": 1.4, "borderpad": 0, "frameon": False}
    if len(figure.axes) == 1:
        legend = figure.axes[0].legend(loc="center left", bbox_to_anchor=(1.02, 0.5), **tight)
        for text in legend.get_texts():
            text.set_text(textwrap.fill(text.get_text(), 20))
    else:
        figure.legend(
            loc="outside lower center", ncols=9, columnspacing=1, handletextpad=0.5, **tight
        )


def holdout(rows: int, seed: int = 0) -> tuple[Any, Any]:
    """Return the numbers of the training rows, 70% of all, and of the validation rows."""
    if rows < 4:
        raise ValueError(f"This explorer needs 4 or more examples, but there are {rows}.")
    return next(ShuffleSplit(1, test_size=0.3, random_state=seed).split(np.arange(rows)))


def decades(low: int, high: int, steps: int = 1) -> list[float]:
    """Return `steps` values in each decade from 10^low to 10^high, rounded to two digits."""
    return [float(f"{10 ** (i / steps):.2g}") for i in range(low * steps, high * steps + 1)]


def round_to(value: float, size: float, digits: int = 0) -> float:
    """Round `value` at the first digit of `size`, or `digits` places further right."""
    return round(float(value), digits - math.floor(math.log10(size))) + 0.0


def round_steps(low: float, high: float, most: int) -> list[float]:
    """Return about `most` values or fewer from `low` to `high`: 1, 2 or 5 times 10ᵏ apart."""
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [round_to(step * i, power) for i in multiples]


def include_best(
    stops: Sequence[list[float]], best: Sequence[float], shown: Callable[..., str]
) -> None:
    """Move one of each slider's `stops` to `best`, in the fewest digits that `shown` allows."""
    steps = [options[1] - options[0] for options in stops]
    for digits in range(7):
        point = [round_to(value, step, digits) for value, step in zip(best, steps, strict=True)]
        if shown(*point) == shown(*best):
            break
    for options, value in zip(stops, point, strict=True):
        options[np.argmin(abs(np.subtract(options, value)))] = value
