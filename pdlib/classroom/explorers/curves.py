"""Explorers of curves through one input, and of the settings that make them overfit."""

from collections.abc import Callable
from functools import cache
from numbers import Real

import numpy as np
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.explorers.parts import add_legend, decades, holdout, new_figure, round_steps
from pdlib.classroom.explorers.scene import Scene, examples
from pdlib.kernels import rbf_kernel
from pdlib.models import KernelRidge, PolynomialRegression, RBFRegression
from pdlib.plots.display import format_number
from pdlib.plots.draw.penalties import power_names
from pdlib.plots.fits import Held, dots, in_view, weighted_bumps
from pdlib.plots.style import DATA, GOLD, GREEN, INK, SHADE, TRAIN, name_of, padded

SAMPLES = 20


def explore_degree(
    X: ArrayLike, y: ArrayLike, *, held: Held | bool = True, highest: int = 100
) -> Explorer:
    """Choose a polynomial's degree, up to `highest`.

    `held` is True to validate on 30% of the rows, False for no validation, or examples (X, y).
    """
    scene, degrees = Scene(X, y, held=held), range(_checks.whole(highest, "highest", 2) + 1)

    def update(degree: int) -> str:
        return scene.show(scene.fit(PolynomialRegression(degree)))

    return scene.explore({"degree": Control("degree d", degrees, 2)}, update)


def explore_split(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose the seed of the split, and the degree."""
    scene = Scene(X, y)

    def update(seed: int, degree: int) -> str:
        scene.split(*holdout(len(scene.y), seed))
        return scene.show(scene.fit(PolynomialRegression(degree)))

    controls = {
        "seed": Control("seed", range(100), 0),
        "degree": Control("degree d", range(31), 12),
    }
    return scene.explore(controls, update, *scene.shades, *scene.dots)


def explore_penalty(X: ArrayLike, y: ArrayLike, degree: int = 100) -> Explorer:
    """Choose λ for a polynomial of high degree, and see its weights beside the fit."""
    scene, degree = Scene(X, y, 3, 2), _checks.whole(degree, "degree", 1)
    (sizes,) = scene.others
    unit = scene.y.std() or 1
    sizes.set(xlim=(0, degree + 1), ylim=(1e-12 * unit, 1e9 * unit), yscale="log")
    sizes.set(xlabel="power j", ylabel="size of the weight θⱼ")
    (weights,) = sizes.plot([], [], "o", color=GREEN, ms=4, mew=0, label="its weights")

    def update(penalty: float) -> str:
        model = scene.fit(PolynomialRegression(degree, penalty=penalty))
        weights.set_data(np.arange(1, degree + 1), abs(model.theta_[1:]))
        return scene.show(model)

    return scene.explore(
        {"penalty": Control("penalty λ", decades(-15, 10, 2), 1e-6)}, update, weights
    )


def explore_coefficients(X: ArrayLike, y: ArrayLike, *, held: Held | bool = True) -> Explorer:
    """Choose λ for degree 9, and see its signed coefficients. `held` is as for `explore_degree`."""
    scene, powers = Scene(X, y, 1, 1, held=held), np.arange(1, 10)
    (ax,) = scene.others
    reach = 1.2 * abs(scene.fit(PolynomialRegression(9)).theta_[1:]).max()
    ax.set_yscale("symlog", linthresh=10.0 ** np.floor(np.log10(reach or 1) - 2))
    ax.set(xlim=(0.4, 9.6), ylim=(-reach or -1, reach or 1), xlabel="feature", ylabel="coefficient")
    ax.set_xticks(powers, power_names(9))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.grid(axis="y", color=SHADE)
    bars = LineCollection([], colors=GREEN, linewidths=14, label="its coefficients")
    ax.add_collection(bars, autolim=False)

    def update(penalty: float) -> str:
        model = scene.fit(PolynomialRegression(9, penalty=penalty))
        bars.set_segments([np.array([(j, 0), (j, model.theta_[j])]) for j in powers])
        return scene.show(model)

    return scene.explore({"penalty": Control("penalty λ", [0, *decades(-6, 3, 2)])}, update, bars)


def explore_rbf(
    X: ArrayLike, y: ArrayLike, *, scaled: bool = True, held: Held | bool = True
) -> Explorer:
    """Choose the number of centers, σ and λ, and see the weighted bumps under the fit.

    σ is in scaled units, as for `RBFRegression`, or with `scaled=False` in the input's own.
    `held` is as for `explore_degree`.
    """
    scene = Scene(X, y, held=held)
    unit = 1 if scaled else np.ptp(scene.x[scene.train]) / 2
    widths = [float(f"{unit * width:.2g}") for width in decades(-2, 1, 6)]
    bumps = LineCollection([], colors=GREEN, linewidths=1, label="weighted bumps")
    scene.ax.add_collection(bumps, autolim=False)

    def update(centers: int, bandwidth: float, penalty: float) -> str:
        model = scene.fit(RBFRegression(centers, bandwidth=bandwidth / unit, penalty=penalty))
        curves = in_view(scene.ax, weighted_bumps(model, scene.grid))
        bumps.set_segments([np.column_stack([scene.grid, curve]) for curve in curves.T])
        return scene.show(model)

    controls = {
        "centers": Control("centers p", [*range(1, 11), 15, 20, 30, 40, 60, 80], 10),
        "bandwidth": Control("bandwidth σ", widths, widths[8]),
        "penalty": Control("penalty λ", decades(-8, 4), 0.1),
    }
    return scene.explore(controls, update, bumps)


def explore_similarity(X: ArrayLike, y: ArrayLike, alpha: ArrayLike, sigma: float) -> Explorer:
    """Move a new input, and see its similarity to each example, and Σ αᵢK(xᵢ, x)."""
    x, targets = examples(X, y)
    alpha, grid = _checks.targets(alpha, len(x)), np.linspace(*padded(x, 0.15), 200)
    figure, (ax, bars) = new_figure(3, 2)
    dots(ax, x, targets, TRAIN, label="old days")
    ax.plot(grid, rbf_kernel(grid, x, sigma) @ alpha, color=INK, label="the model")
    ax.set(xlabel=name_of(X, "input x"), ylabel=name_of(y, "target y"))
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    (new,) = ax.plot([], [], "*", color=GOLD, mec=INK, ms=20, label="the new day")
    similar = LineCollection([], colors=GREEN, linewidths=14, label="its similarities")
    bars.add_collection(similar, autolim=False)
    bars.set(xlim=padded(x, 0.15), ylim=(0, 1), xlabel="old day", ylabel="similarity")
    bars.set_xticks(x[:8])
    add_legend(figure)

    def update(at: float) -> str:
        similarities = rbf_kernel([at], x, sigma)[0]
        similar.set_segments(list(np.transpose([[x, x], [0 * x, similarities]], (2, 1, 0))))
        new.set_data([at], [similarities @ alpha])
        return f"the sum of similarity × coefficient is {similarities @ alpha:.2f}"

    stops = round_steps(x.min(), x.max(), 40)
    controls = {"at": Control("new input", stops, stops[len(stops) * 5 // 6])}
    return Explorer(figure, [similar, new], controls, update)


def explore_kernel(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose the kernel, σ and λ of kernel ridge regression."""
    scene = Scene(X, y)
    degrees = {f"degree {degree}": degree for degree in (1, 2, 4, 10, 30)}

    def update(kernel: str, bandwidth: float, penalty: float) -> str:
        if kernel == "RBF":
            return scene.show(scene.fit(KernelRidge("rbf", bandwidth=bandwidth, penalty=penalty)))
        model = KernelRidge("polynomial", degree=degrees[kernel], penalty=penalty)
        return scene.show(scene.fit(model)) + "      (σ is not used)"

    controls = {
        "kernel": Control("kernel", ["RBF", *degrees], "RBF"),
        "bandwidth": Control("bandwidth σ", decades(-2, 1, 6), 0.1),
        "penalty": Control("penalty λ", decades(-8, 4), 0.1),
    }
    return scene.explore(controls, update)


def explore_sample(
    truth: Callable[[Vector], ArrayLike], *, examples: int = 30, noise: float = 0.3
) -> Explorer:
    """Draw new samples around a known curve, and see how much a polynomial's fit varies.

    Sample s comes from `rng = np.random.default_rng(s)`: first `x = rng.uniform(0, 1, examples)`,
    then `y = truth(x) + rng.normal(0, noise, examples)`. The generalization error is noise² plus
    the mean of (h(x) - truth(x))² from 0 to 1.
    """
    examples = _checks.whole(examples, "examples", 2)
    if not isinstance(noise, Real) or not 0 <= float(noise) < np.inf:
        raise ValueError(f"noise must be a finite number, 0 or more, not {noise!r}.")
    grid = (np.arange(4000) + 0.5) / 4000
    if not callable(truth) or np.shape(truth(grid)) != grid.shape:
        raise ValueError("truth must be a function that gives one y for each x, such as np.sin.")
    true, drawn = _checks.finite(truth(grid), "truth(x)"), np.linspace(0, 3999, 150).astype(int)
    samples = []
    for seed in range(SAMPLES):
        rng = np.random.default_rng(seed)
        x = rng.uniform(0, 1, examples)
        samples.append((x[:, None], truth(x) + rng.normal(0, noise, examples)))

    figure, (ax,) = new_figure(1)
    ax.set(xlim=(0, 1), ylim=padded([y for _, y in samples], 0.1), xlabel="x", ylabel="y")
    (target,) = ax.plot(grid[drawn], true[drawn], "--", color=GREEN, label="the true curve")
    (points,) = ax.plot([], [], "o", color=TRAIN, ms=7, mew=0, label="this sample")
    (curve,) = ax.plot([], [], color=INK, label="its fit")
    others = LineCollection([], colors=DATA, linewidths=0.6, label="fits to the other samples")
    ax.add_collection(others, autolim=False)
    add_legend(figure)

    @cache
    def fits(degree: int) -> tuple[list[PolynomialRegression], Matrix]:
        models = [PolynomialRegression(degree).fit(X, y) for X, y in samples]
        return models, np.array([model.predict(grid[drawn, None]) for model in models])

    def update(sample: int, degree: int) -> str:
        (X, y), (models, heights) = samples[sample], fits(degree)
        curves = [np.column_stack([grid[drawn], row]) for row in in_view(ax, heights)]
        points.set_data(X[:, 0], y)
        curve.set_data(*curves.pop(sample).T)
        others.set_segments(curves)
        training = format_number(np.mean((models[sample].predict(X) - y) ** 2))
        missed = np.mean((models[sample].predict(grid[:, None]) - true) ** 2)
        generalization = format_number(missed + noise**2)
        return f"training error {training}      generalization error {generalization}"

    controls = {
        "sample": Control("sample", range(SAMPLES), 0),
        "degree": Control("degree d", range(13), 1),
    }
    return Explorer(figure, [others, target, points, curve], controls, update)
