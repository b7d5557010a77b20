"""Drawings of ideas rather than of data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import type_of_target

from pdlib import _checks
from pdlib.features import rbf_features
from pdlib.plots.inputs import labels_of
from pdlib.plots.legend import add_key, legend_below
from pdlib.plots.style import (
    DATA,
    GREEN,
    INK,
    PINK,
    SHADE,
    TRAIN,
    VALIDATION,
    axes_or_new,
    name_axes,
    panels,
)
from pdlib.validation import make_folds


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
    return legend_below(ax)


def _made_up_rows(cv: Any, X: Any, groups: Any) -> int:
    if X is not None or groups is not None:
        return len(groups if X is None else X)
    if isinstance(cv, list):
        return max([50, *(1 + np.max(rows, initial=0) for split in cv for rows in split)])
    return 50


def plot_splits(
    cv: Any,
    y: ArrayLike | None = None,
    *,
    X: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    classifier: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Show which examples each of `sweep`'s splits trains and validates on.

    Parameters
    ----------
    cv, y, X, groups
        As for `sweep`. Without `y` or `X`, the examples are 50 made-up ones.
    classifier
        Whether the model is a classifier, whose folds each get their share of every class.
        By default it is one if `y` holds text, or up to ten whole numbers that repeat.
    """
    if y is None:
        cv = list(cv) if isinstance(cv, Iterable) and not isinstance(cv, str) else cv
        y, classifier = np.arange(_made_up_rows(cv, X, groups)) % 2, bool(classifier)
    inputs: Any = y if X is None else X
    labels = labels_of(inputs, y)
    if classifier is None:
        few = len(np.unique(labels)) <= min(10, len(labels) / 2)
        classifier = labels.dtype.kind in "OUS" or (few and type_of_target(labels) != "continuous")
    splits, rows = make_folds(cv, inputs, labels, groups, classifier), len(labels)
    ax = panels(1, height=1.7 + 0.4 * min(len(splits), 6))[0] if ax is None else ax
    roles = np.zeros((len(splits), rows))
    for role, (train, held) in zip(roles, splits, strict=True):
        role[train], role[held] = 1, 2
    colors = {"unused": SHADE, "training": TRAIN, "validation": VALIDATION}
    palette = ListedColormap(list(colors.values()))
    ax.pcolormesh(roles, cmap=palette, vmin=0, vmax=2, edgecolors="white", linewidth=50 / rows)
    marks = (np.argwhere(roles == 2) + 0.5).T[::-1]
    ax.plot(*marks, "^", color="white", ms=250 / max(rows, 50), mew=0)
    shown = np.arange(0, len(splits), 1 + len(splits) // 11)
    ax.set_yticks(shown + 0.5, map(str, shown + 1))
    ax.set(xlabel="examples, first row to last", ylabel="split", xticks=[], ylim=(len(splits), 0))
    for name, color in list(colors.items())[int(roles.min()) :]:
        marker = "^" if name == "validation" else ""
        add_key(ax, name, color=color, lw=12, solid_capstyle="butt", marker=marker, mfc="white")
    return legend_below(ax)


def plot_bump(*, ax: Axes | None = None) -> Axes:
    """Draw one radial basis function, with its center, bandwidth and heights marked."""
    ax, x = axes_or_new(ax), np.linspace(-4, 4, 201)
    ax.plot(x, rbf_features(x, [0], 1)[:, 1], color=INK, label="bump with center μ and bandwidth σ")
    for distance, height in enumerate(rbf_features([0, 1, 2, 3], [0], 1)[:, 1]):
        ax.plot([distance, distance], [0, height], ":o", color=GREEN, markevery=[1], lw=1.5)
        ax.text(distance + 0.12, height + 0.03, f"{height:.2f}")
    ax.lines[-1].set_label("its height at 0, 1, 2 and 3 σ")
    ax.set_xticks(range(-3, 4), ["μ − 3σ", "μ − 2σ", "μ − σ", "μ", "μ + σ", "μ + 2σ", "μ + 3σ"])
    ax.set(xlabel="input x", ylabel="value of the feature", ylim=(0, 1.15))
    return legend_below(ax)


def plot_hinge(*, ax: Axes | None = None) -> Axes:
    """Draw the hinge loss above the count of mistakes that it stands in for."""
    ax, margins = axes_or_new(ax), np.array([-2, 0, 0, 1, 3])
    ax.plot(margins, [1, 1, 0, 0, 0], "--", color=DATA, label="1 for a mistake, else 0")
    ax.plot(margins, np.maximum(0, 1 - margins), color=INK, label="hinge loss")
    for x, text in (-1, "wrong"), (0.5, "right, but in\nthe street"), (2, "right, and clear"):
        ax.text(x, -0.45, text, ha="center", va="center")
    ax.set(xlabel="label × score", ylabel="loss", ylim=(-0.85, 3.1), yticks=range(4))
    return legend_below(ax)


def plot_descent(
    features: ArrayLike, y: ArrayLike, path: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """Draw the path of gradient descent on contours of the loss Σ(θᵀφ - y)².

    Parameters
    ----------
    features, y
        The examples, with two features each.
    path
        The two weights θ at each step, the start first. A path that blows up leaves the view.
    """
    Phi, steps = _checks.matrix(features, "features"), np.asarray(path, float)
    targets = _checks.targets(_checks.paired(features, y), len(Phi))
    if Phi.shape[1] != 2 or steps.ndim != 2 or steps.shape[1] != 2:
        raise ValueError(
            "This plot shows two weights, so features and path need two columns each. "
            f"Their shapes are {Phi.shape} and {steps.shape}."
        )
    start, best = _checks.finite(steps[:1], "path")[0], np.linalg.lstsq(Phi, targets, rcond=None)[0]
    gram, reach = Phi.T @ Phi, np.linalg.norm(start - best) or 1
    steps = steps[abs(steps - best).max(axis=1) <= 1e6 * reach]
    # The loss is its lowest value plus (θ - best)ᵀΦᵀΦ(θ - best).
    lowest, at_start = np.sum((Phi @ best - targets) ** 2), np.sum((Phi @ (start - best)) ** 2)
    at_start = at_start or np.trace(gram) or 1
    # A descent that converges stays inside its first contour, and comes ever closer to the minimum.
    widths = np.sqrt(at_start * np.diag(np.linalg.pinv(gram)))
    widths = 1.15 * np.maximum(widths.clip(reach / 100, reach), abs(start - best))
    across, up = np.linspace(best - widths, best + widths, 300).T

    ax = axes_or_new(ax)
    ax.set(xlim=(across[0], across[-1]), ylim=(up[0], up[-1]))
    offsets = np.stack(np.meshgrid(across, up), axis=-1) - best
    loss = lowest + ((offsets @ gram) * offsets).sum(axis=-1)
    levels = np.unique(lowest + at_start * 2.5 ** np.arange(-5, 5))
    ax.contour(across, up, loss, levels, colors=DATA, linewidths=1)
    add_key(ax, "equal loss", color=DATA, linewidth=1)
    ax.plot(*steps.T, "-o", color=GREEN, lw=1.5, ms=5 if len(steps) < 60 else 3, label="steps")
    ax.plot(*start, "s", color=INK, ms=10, label="start")
    ax.plot(*best, "*", color=PINK, mec=INK, mew=0.8, ms=17, label="minimum")
    first, second = "₀₁" if (Phi[:, 0] == 1).all() else "₁₂"
    name_axes(ax, f"coefficient θ{first}", f"coefficient θ{second}")
    return legend_below(ax)
