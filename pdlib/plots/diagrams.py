"""Drawings of ideas rather than of data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv

from pdlib.features import rbf_features
from pdlib.plots.style import DATA, GREEN, INK, SHADE, TRAIN, VALIDATION, axes_or_new, panels


def plot_sketch(*, ax: Axes | None = None) -> Axes:
    """Sketch training and generalization error against a model's complexity."""
    ax, complexity = axes_or_new(ax), np.linspace(0, 1, 200)
    training = 0.1 + 0.8 * np.exp(-5 * complexity)
    ax.plot(complexity, training, color=TRAIN, label="training error")
    new = training + 0.04 + 0.7 * complexity**3
    ax.plot(complexity, new, "--", color=VALIDATION, label="generalization error")
    for x, y, text in (0.17, 0.8, "underfitting"), (0.44, 0.4, "best"), (0.8, 0.8, "overfitting"):
        ax.text(x, y, text, ha="center")
    ax.set(xticks=[], yticks=[], xlabel="model complexity", ylabel="error", ylim=(0, 1.1))
    ax.legend(loc="upper center")
    return ax


def plot_splits(cv: Any, y: ArrayLike | None = None, *, ax: Axes | None = None) -> Axes:
    """Show which examples each split trains and validates on. `cv` is as for `sweep`.

    The examples are those with the targets `y`, or else 50 made-up ones.
    """
    y = np.arange(50) % 2 if y is None else np.asarray(y)
    splits = list(check_cv(cv).split(y, y))
    rows = max(len(y), *(1 + max(np.max(train), np.max(held)) for train, held in splits))
    ax = panels(1, height=1.6 + 0.4 * min(len(splits), 6))[0] if ax is None else ax
    roles = np.zeros((len(splits), rows))
    for role, (train, held) in zip(roles, splits, strict=True):
        role[train], role[held] = 1, 2
    colors = {"unused": SHADE, "training": TRAIN, "validation": VALIDATION}
    palette = ListedColormap(list(colors.values()))
    ax.pcolormesh(roles, cmap=palette, vmin=0, vmax=2, edgecolors="white", linewidth=50 / rows)
    ax.plot(
        *(np.argwhere(roles == 2) + 0.5).T[::-1], "^", color="white", ms=250 / max(rows, 50), mew=0
    )
    ax.set_yticks(np.arange(len(splits)) + 0.5, map(str, range(1, len(splits) + 1)))
    ax.set(xlabel="examples, in date order", ylabel="split", xticks=[], ylim=(len(splits), 0))
    keys = [Patch(color=color, label=name) for name, color in colors.items()][int(roles.min()) :]
    ax.legend(handles=keys, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax


def plot_bump(*, ax: Axes | None = None) -> Axes:
    """Draw one radial basis function, with its center, bandwidth and heights marked."""
    ax, x = axes_or_new(ax), np.linspace(-4, 4, 201)
    ax.plot(x, rbf_features(x, [0], 1)[:, 1], color=INK)
    for distance, height in enumerate(rbf_features([0, 1, 2, 3], [0], 1)[:, 1]):
        ax.plot([distance, distance], [0, height], ":o", color=GREEN, markevery=[1], lw=1.5)
        ax.text(distance + 0.12, height + 0.03, f"{height:.2f}")
    ax.set_xticks(range(-3, 4), ["μ − 3σ", "μ − 2σ", "μ − σ", "μ", "μ + σ", "μ + 2σ", "μ + 3σ"])
    ax.set(xlabel="input x", ylabel="value of the feature", ylim=(0, 1.15))
    return ax


def plot_hinge(*, ax: Axes | None = None) -> Axes:
    """Draw the hinge loss above the count of mistakes that it stands in for."""
    ax, margins = axes_or_new(ax), np.array([-2, 0, 0, 1, 3])
    ax.plot(margins, [1, 1, 0, 0, 0], "--", color=DATA, label="1 for a mistake, else 0")
    ax.plot(margins, np.maximum(0, 1 - margins), color=INK, label="hinge loss")
    for x, text in (-1, "wrong"), (0.5, "right, but\nnot sure"), (2, "right and sure"):
        ax.text(x, -0.45, text, ha="center", va="center")
    ax.set(xlabel="margin: label × score", ylabel="loss", ylim=(-0.85, 3.1), yticks=range(4))
    ax.legend()
    return ax
