"""Lesson 6: what a kernel can fit, and the features that it stands for."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from sklearn.kernel_ridge import KernelRidge

from pdlib._checks import Matrix, Vector
from pdlib.kernels import rbf_kernel
from pdlib.plots.display import Panels
from pdlib.plots.fits import dots
from pdlib.plots.legend import legend_below
from pdlib.plots.plane import plot_boundary, plot_classes
from pdlib.plots.style import DATA, GOLD, GREEN, INK, SKY, name_axes, panels


def three_shapes() -> list[Axes]:
    """Fit one RBF kernel model to three made-up tables, each of sixty examples from 0 to 10."""
    rng, axes = np.random.default_rng(0), Panels(panels(3, height=3.8))
    x, grid = np.linspace(0, 10, 60), np.linspace(0, 10, 200)
    shapes = {
        "a valley": (x - 5) ** 2 / 12 - 1,
        "waves": np.sin(1.7 * x),
        "a step": np.tanh(2 * (x - 5)),
    }
    for ax, (name, shape) in zip(axes, shapes.items(), strict=True):
        y = shape + rng.normal(0, 0.15, len(x))
        dots(ax, x, y, DATA, label="examples")
        fitted = KernelRidge(kernel="rbf", gamma=1, alpha=0.1).fit(x[:, None], y)
        ax.plot(grid, fitted.predict(grid[:, None]), color=INK, label="the model")
        ax.set(title=name, xlabel="input")
    axes[0].set_ylabel("target")
    legend_below(axes[0])
    return axes


def _pictures() -> tuple[Matrix, Any]:
    """Return made-up pictures of two pixels, and whether those are alike or different."""
    corners = np.tile([[-1, -1], [-1, 1], [1, -1], [1, 1]], (15, 1))
    pixels = corners + np.random.default_rng(0).normal(0, 0.2, corners.shape)
    return pixels, np.where(corners[:, 0] == corners[:, 1], "alike", "different")


def two_pixels() -> list[Axes]:
    """Draw made-up pictures of two pixels, alike or different, and the product that tells which."""
    raw, lifted = axes = Panels(panels(2, share=False, height=4.2))
    pixels, kinds = _pictures()
    plot_classes(pixels, kinds, ax=raw)
    raw.set(title="no line separates them", xlabel="left pixel", ylabel="right pixel")
    for corner in np.sign(pixels[:4]):  # a sample picture, beside its cloud
        place = (0.42 * corner[0] - 0.2, corner[1] - 0.15, 0.4, 0.3)
        sample = raw.inset_axes(place, transform=raw.transData, xticks=[], yticks=[])
        sample.pcolormesh([corner], cmap="gray_r", vmin=-1.2, vmax=1.4, ec=INK, lw=1)
    plot_classes(np.column_stack([pixels[:, 0], pixels.prod(axis=1)]), kinds, ax=lifted)
    lifted.set(title="with the product, one does", xlabel="left pixel", ylabel="left × right")
    lifted.axhline(0, color=INK, label="the line")
    legend_below(raw)
    return axes


def times_tables(first: Sequence[int], second: Sequence[int]) -> list[Axes]:
    """Draw the products of two entries of each list, and the terms of those tables' dot product."""
    axes = Panels(panels(3, share=False, height=3.9))
    both = np.multiply(first, second).tolist()
    lists = first, second, both
    total = f"multiplied: the sum is {sum(both) ** 2}"
    titles = "picture A's features", "picture B's features", total
    for ax, entries, title, color in zip(axes, lists, titles, [GOLD, SKY, GREEN], strict=True):
        table, places = np.outer(entries, entries), np.arange(len(entries)) + 0.5
        ax.pcolormesh(table, cmap=ListedColormap([color]), alpha=0.3, ec="white", lw=4)
        for (row, column), value in np.ndenumerate(table):
            ax.text(places[column], places[row], f"{value}", ha="center", va="center", size=20)
        ax.set_xticks(places, map(str, entries))
        ax.set_yticks(places, map(str, entries))
        ax.set(title=title, aspect="equal", ylim=(len(entries), 0), frame_on=False)
        ax.tick_params(length=0, labeltop=True, labelbottom=False)
    return axes


def cheapest(example: Sequence[int], thetas: Sequence[tuple[int, int]]) -> Axes:
    """Draw some `thetas` that all predict the same for one example, each with its ‖θ‖²."""
    (ax,) = panels(1, height=4.6)
    ax.axline(*thetas[:2], color=DATA, linestyle="dashed", label="the same prediction")
    ax.axline((0, 0), (example[0], example[1]), color=GOLD, label="multiples of the example")
    for theta in thetas:
        ax.annotate("", theta, (0, 0), arrowprops={"arrowstyle": "->", "color": INK, "lw": 1.8})
        text = f"θ = {theta}\n‖θ‖² = {np.dot(theta, theta)}"
        ax.annotate(text, theta, xytext=(16, 2), textcoords="offset points")
    ax.plot(*example, "o", color=GOLD, mec=INK, ms=11, label="the example's features", zorder=4)
    right, top = np.max(thetas, axis=0) + 2.5
    ax.set(xlim=(-0.5, right + 0.5), ylim=(-0.5, top - 0.5), aspect="equal")
    name_axes(ax, "first entry", "second entry")
    return legend_below(ax)


def two_pixel_fits(models: Mapping[str, Any]) -> list[Axes]:
    """Fit each regressor to those pictures, with the targets ±1, and color by its sign."""
    axes, (pixels, kinds) = Panels(panels(len(models), height=4.2)), _pictures()
    signs = np.where(kinds == "different", 1, -1)  # a score is positive for the second class
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        wrong = np.sum(np.sign(model.fit(pixels, signs).predict(pixels)) != signs)
        plot_boundary(SimpleNamespace(decision_function=model.predict), pixels, kinds, ax=ax)
        ax.set_title(f"{name}\n{wrong} of {len(kinds)} wrong")
        name_axes(ax, "left pixel", "right pixel")
    legend_below(axes[0])
    return axes


def kernel_table(K: Matrix, temperatures: Vector) -> Axes:
    """Draw a small kernel matrix, with each day's temperature and each entry written out."""
    (ax,), names = panels(1, height=4.8), [f"{each:.0f}" for each in temperatures]
    ax.imshow(K, "Greens", vmin=0, vmax=1.5, aspect="auto")
    for (row, column), value in np.ndenumerate(K):
        ax.text(column, row, f"{value:.2f}", ha="center", va="center", size=12)
    ax.set_xticks(range(len(K)), names)
    ax.set_yticks(range(len(K)), names)
    ax.set(xlabel="one day's temperature (°C)", ylabel="the other day's (°C)")
    return ax


def shared_bumps(day: float, others: list[float], sigma: float) -> list[Axes]:
    """Draw the features of `day` over those of each other day, and give their dot product."""
    centers, axes = np.arange(5, 50), Panels(panels(len(others), height=3.8))
    features = rbf_kernel([day, *others], centers, sigma / np.sqrt(2))
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    for ax, other, theirs in zip(axes, others, features[1:], strict=True):
        ax.bar(centers, features[0], color=GOLD, alpha=0.7, label="features of the new day")
        ax.bar(centers, theirs, color=SKY, alpha=0.6, label="features of the old day")
        title = f"{day} °C and {other} °C: dot product {features[0] @ theirs:.2f}"
        ax.set(title=title, xlabel="center of the bump (°C)", xlim=(10, 45))
    axes[0].set_ylabel("value of the feature")
    legend_below(axes[0])
    return axes
