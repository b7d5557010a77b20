"""Lesson 7: boundaries, margins, and the mistakes of a classifier."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_score

from pdlib._checks import Matrix, Vector
from pdlib.plots.display import Panels
from pdlib.plots.fits import dots
from pdlib.plots.inputs import as_input, one_input
from pdlib.plots.legend import legend_below
from pdlib.plots.plane import CLASSES, TINTS, plot_boundary, plot_classes
from pdlib.plots.style import DATA, GOLD, INK, SHADE, name_axes, name_of, padded, panels


def rival_boundaries(
    X: Matrix, y: Vector, lines: Mapping[str, tuple[float, float]], new: tuple[float, float]
) -> list[Axes]:
    """Draw each of the `lines`, given as (intercept, slope), between two classes."""
    axes = Panels(panels(len(lines), height=4))
    for ax, (name, (intercept, slope)) in zip(axes, lines.items(), strict=True):
        plot_classes(X, y, ax=ax).set(title=f"line {name}", aspect="equal")
        ends = np.array(ax.get_xlim())
        for far, tint in zip([-100, 100], TINTS, strict=False):
            ax.fill_between(ends, intercept + slope * ends, far, color=tint, lw=0, zorder=0)
        ax.plot(ends, intercept + slope * ends, color=INK, label="decision boundary")
        ax.plot(*new, "*", color=GOLD, mec=INK, ms=20, label="a new point")
    legend_below(axes[0])
    return axes


def streets(models: Mapping[str, Any], data: Sequence[tuple[Matrix, Vector]]) -> list[Axes]:
    """Draw each fitted SVM with its margin, over its own examples. The first sets the view."""
    axes = Panels(panels(len(models), height=4.6))
    for ax, (name, model), (X, y) in zip(axes, models.items(), data, strict=True):
        plot_boundary(model, X, y, margin=True, view=data[0][0], ax=ax)
        ax.set(title=name, aspect="equal")
    return axes


def lifted(X: Matrix, y: Vector, cut: float) -> list[Axes]:
    """Draw two rings from above, and from the side after each point has risen by x₁² + x₂²."""
    above, side = axes = Panels(panels(2, share=False, height=4.2))
    names, turn = ("outer", "inner"), np.linspace(0, 2 * np.pi, 100)
    plot_classes(X, y, names=names, ax=above).set(title="from above", aspect="equal")
    above.plot(cut**0.5 * np.cos(turn), cut**0.5 * np.sin(turn), color=INK, label="the cut")
    plot_classes(np.column_stack([X[:, 0], (X**2).sum(axis=1)]), y, names=names, ax=side)
    side.set(title="lifted, from the side", ylabel="height x₁² + x₂²")
    side.axhline(cut, color=INK, label="the cut")
    legend_below(above)
    return axes


def signed_bumps(model: Any, x: Vector, y: Vector) -> list[Axes]:
    """Fit an `SVC` with the RBF kernel to one input. Draw its bumps, and the score they make."""
    left, right = axes = Panels(panels(2, height=4.4))
    grid, held = np.linspace(*padded(x, 0.15), 300), model.fit(x[:, None], y).support_
    bumps = rbf_kernel(grid[:, None], model.support_vectors_, model.gamma) * model.dual_coef_
    score, own = bumps.sum(axis=1) + model.intercept_, model.decision_function(x[:, None])
    right.plot(grid, score, color=INK, label="the score")
    right.hlines([-1, 1], grid[0], grid[-1], INK, "dashed", linewidth=1, label="score ±1")
    for sign, (color, marker), tint, name in zip([-1, 1], CLASSES, TINTS, "−+", strict=False):
        left.plot(grid, bumps[:, y[held] == sign], color=color, lw=1.5)
        right.fill_between(grid, score, where=(sign * score > 0).tolist(), color=tint, lw=0)
        for ax, height in (left, 0 * x), (right, own):
            dots(ax, x[y == sign], height[y == sign], color, marker, f"class {name}1").set_zorder(3)
    for ax, height in (left, 0 * x), (right, own):
        ax.axhline(0, color=DATA, lw=0.8)
        ax.plot(x[held], height[held], "o", ms=15, mfc="none", mec=INK, label="support vector")
        ax.set_xlabel("input x")
    left.set(title="a bump on each support vector", ylabel="height")
    right.set_title("their total, with the intercept")
    legend_below(left)
    return axes


def boundaries(
    models: Mapping[str, Any],
    X: ArrayLike,
    y: ArrayLike,
    cv: Any,
    names: Sequence[str] | None = None,
    rows: int = 1,
) -> list[Axes]:
    """Fit and draw each classifier, titled with its training and validation accuracy."""
    axes = Panels(panels(len(models) // rows, rows, height=3.2 + 1.1 * rows))
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        held, trained = cross_val_score(model, X, y, cv=cv).mean(), model.fit(X, y).score(X, y)
        plot_boundary(model, X, y, names=names, ax=ax)
        gap = "\n" if len(models) // rows > 3 else ", "
        ax.set_title(f"{name}\ntraining {trained:.0%}{gap}validation {held:.0%}", size=12)
    return axes


def score_and_distance() -> Axes:
    """Draw the lines of equal score of 3x₁ + 4x₂ - 10, and one walk along θ."""
    (ax,), ends = panels(1), np.array([-3, 10])
    for score in range(-10, 40, 5):
        style: Any = {"color": INK, "label": "score 0: the boundary"}
        style = style if score == 0 else {"color": DATA, "lw": 1, "label": "scores in steps of 5"}
        ax.plot(ends, (score + 10 - 3 * ends) / 4, **style)
    arrow = {"arrowstyle": "-|>", "color": CLASSES[1][0], "lw": 3, "mutation_scale": 22}
    ax.annotate("", (5, 5), (2, 1), arrowprops=arrow)
    box = {"fc": "white", "lw": 0, "pad": 1.5}
    ax.text(3.9, 2.6, "θ = (3, 4), of length 5", color=CLASSES[1][0], size=14, bbox=box)
    for x, y in (2, 1), (5, 5), (0, 0):
        ax.plot(x, y, "o", color=INK, ms=9)
        ax.text(x + 0.3, y - 0.2, f"score {3 * x + 4 * y - 10}".replace("-", "−"), bbox=box)
    ax.set(xlim=ends, ylim=(-1, 6), aspect="equal", xlabel="first input", ylabel="second input")
    return legend_below(ax)


def _score_and_street(ax: Axes, ends: Vector, theta: float, b: float = 0) -> None:
    """Draw the score θx + b of one input, and the stretch in which it lies between -1 and 1."""
    ax.axvspan((-1 - b) / theta, (1 - b) / theta, color=SHADE, lw=0, label="the street")
    ax.hlines([-1, 1], ends[0], ends[1], INK, "dashed", linewidth=1, label="score ±1")
    ax.plot(ends, theta * ends + b, color=INK, label="the score")


def steep_and_gentle(slopes: Sequence[float]) -> list[Axes]:
    """Draw the score θx for each of the `slopes`, with examples up to the edges of its street."""
    axes, ends = Panels(panels(len(slopes), height=4)), np.array([-4, 4])
    for ax, slope in zip(axes, slopes, strict=True):
        _score_and_street(ax, ends, slope)
        for sign, (color, marker), name in zip([-1, 1], CLASSES, "−+", strict=False):
            x = sign * (1 / slope + np.array([0, 0.3, 0.7]))
            dots(ax, x, slope * x, color, marker, f"class {name}1")
        ax.set(xlim=ends, ylim=(-2.8, 2.8), title=f"θ = {slope:g}: margin {1 / slope:g}")
        name_axes(ax, "input x", "score θx")
    legend_below(axes[0])
    return axes


def shortfalls(x: Vector, y: Vector, theta: float, b: float) -> Axes:
    """Draw the score θx + b at some examples, and how far each falls short of its label."""
    (ax,), ends = panels(1), np.array(padded(x, 0.1))
    _score_and_street(ax, ends, theta, b)
    scores = theta * x + b
    for across, score, label in zip(x, scores, y, strict=True):
        if (short := 1 - label * score) > 0:
            ax.vlines(across, score, label, GOLD, linewidth=5, label="falls short by")
            ax.text(across + 0.1, label * 0.75, f"{short:g}", size=15, va="center")
    for sign, (color, marker), name in zip([-1, 1], CLASSES, "−+", strict=False):
        dots(ax, x[y == sign], scores[y == sign], color, marker, f"class {name}1").set_ms(11)
    ax.set(xlim=ends, xlabel="input x", ylabel="score")
    return legend_below(ax)


def confusion(y: ArrayLike, said: Mapping[str, ArrayLike], names: Sequence[str]) -> list[Axes]:
    """Draw a confusion matrix for each set of predictions. The second class is the rare one."""
    axes = Panels(panels(len(said), share=False, height=3.8))
    kinds = np.array([["no alarm", "false alarms"], ["missed", "found"]])
    for ax, (title, predicted) in zip(axes, said.items(), strict=True):
        counts = confusion_matrix(y, predicted)
        ax.imshow(np.eye(2), "Greys", vmax=6, aspect=0.6)
        for (row, column), count in np.ndenumerate(counts):
            ax.text(
                column, row, f"{count}\n{kinds[row, column]}", ha="center", va="center", size=14
            )
        ax.set_xticks([0, 1], names)
        ax.set_yticks([0, 1], names)
        ax.set(title=title, xlabel="what the model said", ylabel="the truth")
    return axes


def probabilities(model: Any, X: ArrayLike, y: ArrayLike, names: Sequence[str]) -> Axes:
    """Draw a classifier's probability against its one input, and the share in groups of cases."""
    (x, labels), (ax,) = one_input(X, y), panels(1)
    second = labels == labels.max()
    for height, (color, _), name in zip([0, 1], CLASSES, names, strict=False):
        rows = x[second == height]
        ax.plot(rows, 0 * rows + height, "|", color=color, ms=14, mew=1.2, label=f"{name} cases")
    groups = np.array_split(np.argsort(x, kind="stable"), 12)
    shares = [(x[rows].mean(), second[rows].mean()) for rows in groups]
    label = f"real share, in groups of {len(groups[-1])}"
    ax.plot(*np.transpose(shares), "s", color=GOLD, mec=INK, ms=9, zorder=3, label=label)
    grid = np.linspace(x.min(), x.max(), 200)
    curve = model.predict_proba(as_input(model, grid[:, None], X))[:, 1]
    ax.plot(grid, curve, color=INK, label="the model")
    ax.set(xlabel=name_of(X, "x"), ylabel=f"probability of {names[1]}")
    return legend_below(ax)
