"""The seven explorers. Each holds out 30% of the rows, and shows both errors as it moves."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.model_selection import ShuffleSplit
from sklearn.svm import SVC

from pdlib import _checks
from pdlib._checks import Vector
from pdlib._jupyter.display import format_number
from pdlib.classroom.live import Control, Explorer
from pdlib.features import Scaling
from pdlib.models import KernelRidge, PolynomialRegression, RBFRegression
from pdlib.plots.fits import frame_data, heights, in_view, one_input, plot_data, weighted_bumps
from pdlib.plots.plane import REGIONS, mesh, plot_classes
from pdlib.plots.style import GREEN, INK, SHADE, padded

CAPTION = "training error {}      validation error {}"


def _holdout(rows: int, seed: int = 0) -> tuple[Any, Any]:
    return next(ShuffleSplit(1, test_size=0.3, random_state=seed).split(np.arange(rows)))


def _decades(low: int, high: int, steps: int = 1) -> list[float]:
    """Return `steps` values in each decade from 10^low to 10^high, rounded to two digits."""
    return [float(f"{10 ** (i / steps):.2g}") for i in range(low * steps, high * steps + 1)]


def _figure(*widths: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 4), dpi=100, layout="constrained")
    return figure, list(figure.subplots(1, len(widths), width_ratios=widths, squeeze=False).flat)


class _Scene:
    """Training and validation examples with one input, and a curve that moves over them."""

    def __init__(self, X: ArrayLike, y: ArrayLike, *widths: float) -> None:
        self.x, self.y = one_input(X, y)
        self.figure, (self.ax, *self.others) = _figure(*widths or [1])
        plot_data(X, y, held=(X, y), ax=self.ax)
        self.dots = list(self.ax.lines)
        self.split(0)
        self.grid = frame_data(self.ax, self.x[self.train], self.y, padded(self.x, 0.08))
        (self.curve,) = self.ax.plot([], [], color=INK)

    def split(self, seed: int) -> None:
        self.train, self.held = _holdout(len(self.y), seed)
        for dots, rows in zip(self.dots, [self.train, self.held], strict=True):
            dots.set_data(self.x[rows], self.y[rows])

    def fit(self, model: Any) -> Any:
        return model.fit(self.x[self.train, None], self.y[self.train])

    def show(self, model: Any) -> str:
        """Move the curve to a fitted model or a function, and return its errors as a caption."""
        at_data, curve = np.split(heights(model, np.append(self.x, self.grid)), [len(self.x)])
        self.curve.set_data(self.grid, in_view(self.ax, curve))
        squares = (at_data - self.y) ** 2
        errors = (format_number(squares[rows].mean()) for rows in (self.train, self.held))
        return CAPTION.format(*errors)

    def explore(
        self, controls: Mapping[str, Control], update: Callable[..., str], *moving: Any
    ) -> Explorer:
        return Explorer(self.figure, [*moving, self.curve], controls, update)


def explore_line(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Fit a line by hand, while a second panel shows where it stands on the training loss."""
    scene = _Scene(X, y, 3, 2)
    x, targets, (bowl,) = scene.x[scene.train], scene.y[scene.train], scene.others
    middle, steepest = float(f"{x.mean():.2g}"), 2 * targets.std() / (x.std() or 1)

    def round_steps(center: float, reach: float) -> list[float]:
        step = float(f"{(reach or 1) / 40:.1g}")
        return [step * i for i in round(center / step) + np.arange(-40, 41)]

    levels, slopes = round_steps(targets.mean(), 2 * targets.std()), round_steps(0, steepest)
    across, up = np.meshgrid(levels, slopes)
    losses = [np.mean((a + np.outer(slopes, x - middle) - targets) ** 2, axis=1) for a in levels]
    loss = np.transpose(losses)
    bowl.contour(across, up, loss, np.unique(np.quantile(loss, 0.5 ** np.arange(8))), colors=GREEN)
    bowl.set(xlabel=f"height at {middle:g}", ylabel="slope", title="contours of training error")
    (here,) = bowl.plot([], [], "o", color=INK, ms=10)

    def update(height: float, slope: float) -> str:
        here.set_data([height], [slope])
        return scene.show(lambda x: height + slope * (x - middle))

    controls = {
        "height": Control(f"height at {middle:g}", levels, levels[15]),
        "slope": Control("slope", slopes, 0),
    }
    return scene.explore(controls, update, here)


def explore_degree(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose a polynomial's degree."""
    scene = _Scene(X, y)

    def update(degree: int) -> str:
        return scene.show(scene.fit(PolynomialRegression(degree)))

    return scene.explore({"degree": Control("degree d", range(101), 2)}, update)


def explore_split(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose the seed of the split, and the degree."""
    scene = _Scene(X, y)
    for patch in list(scene.ax.patches):
        patch.remove()
    left, right = scene.ax.get_xlim()
    shades = [scene.ax.axvspan(edge, edge, color=SHADE, lw=0) for edge in (left, right)]

    def update(seed: int, degree: int) -> str:
        scene.split(seed)
        shades[0].set_width(scene.x[scene.train].min() - left)
        shades[1].set_width(scene.x[scene.train].max() - right)
        return scene.show(scene.fit(PolynomialRegression(degree)))

    controls = {
        "seed": Control("seed", range(100), 0),
        "degree": Control("degree d", range(31), 12),
    }
    return scene.explore(controls, update, *shades, *scene.dots, scene.ax.get_legend())


def explore_penalty(X: ArrayLike, y: ArrayLike, degree: int = 100) -> Explorer:
    """Choose λ for a polynomial of high degree, and see its weights beside the fit."""
    scene = _Scene(X, y, 3, 2)
    (sizes,) = scene.others
    sizes.set(xlim=(0, degree + 1), ylim=(1e-12, 1e9), yscale="log")
    sizes.set(xlabel="power j", ylabel="size of the weight θⱼ")
    (weights,) = sizes.plot([], [], "o", color=GREEN, ms=4, mew=0)

    def update(penalty: float) -> str:
        model = scene.fit(PolynomialRegression(degree, penalty))
        weights.set_data(np.arange(1, degree + 1), abs(model.theta_[1:]))
        return scene.show(model)

    return scene.explore(
        {"penalty": Control("penalty λ", _decades(-15, 10, 2), 1e-6)}, update, weights
    )


def explore_rbf(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose the number of centers, σ and λ, and see the weighted bumps under the fit."""
    scene = _Scene(X, y)
    bumps = LineCollection([], colors=GREEN, linewidths=1)
    scene.ax.add_collection(bumps, autolim=False)

    def update(centers: int, bandwidth: float, penalty: float) -> str:
        model = scene.fit(RBFRegression(centers, bandwidth, penalty))
        curves = in_view(scene.ax, weighted_bumps(model, scene.grid))
        bumps.set_segments([np.column_stack([scene.grid, curve]) for curve in curves.T])
        return scene.show(model)

    controls = {
        "centers": Control("centers p", [*range(1, 11), 15, 20, 30, 40, 60, 80], 10),
        "bandwidth": Control("bandwidth σ", _decades(-2, 1, 6), 0.22),
        "penalty": Control("penalty λ", _decades(-8, 4), 0.1),
    }
    return scene.explore(controls, update, bumps)


def explore_kernel(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose the kernel, σ and λ of kernel ridge regression."""
    scene = _Scene(X, y)
    kernels: dict[str, dict[str, Any]] = {"RBF": {"kernel": "rbf"}}
    kernels |= {f"degree {d}": {"kernel": "polynomial", "degree": d} for d in (1, 2, 4, 10, 30)}

    def update(kernel: str, bandwidth: float, penalty: float) -> str:
        model = KernelRidge(bandwidth=bandwidth, penalty=penalty, **kernels[kernel])
        return scene.show(scene.fit(model)) + ("" if kernel == "RBF" else "      (σ is not used)")

    controls = {
        "kernel": Control("kernel", list(kernels), "RBF"),
        "bandwidth": Control("bandwidth σ", _decades(-2, 1, 6), 0.1),
        "penalty": Control("penalty λ", _decades(-8, 4), 0.1),
    }
    return scene.explore(controls, update)


def explore_boundary(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose C and σ of a support vector machine with the RBF kernel, on two inputs."""
    figure, (ax,) = _figure(1)
    plot_classes(X, y, ax=ax)
    inputs, labels = _checks.matrix(X), np.asarray(y)
    train, held = _holdout(len(labels))
    scaling, grid = Scaling.learn(inputs[train]), mesh(ax, 160)
    scaled, across, up = scaling(inputs), grid[0, :, 0], grid[:, 0, 1]
    ticks = scaling(np.column_stack([across, up]))
    corners = (across[0], across[-1], up[0], up[-1])
    regions = ax.imshow(np.eye(2), REGIONS, extent=corners, origin="lower", aspect="auto")
    regions.set_interpolation("nearest")
    boundary = LineCollection([], colors=INK, linewidths=1.8)
    ax.add_collection(boundary, autolim=False)

    def update(C: float, bandwidth: float) -> str:
        gamma = 1 / (2 * bandwidth**2)
        model = SVC(C=C, gamma=gamma, tol=1e-5).fit(scaled[train], labels[train])
        # A bump is a product of one factor per input, so the grid's scores are one matrix product.
        along = np.exp(-gamma * (ticks[:, None] - model.support_vectors_) ** 2)
        scores = (along[..., 1] * model.dual_coef_) @ along[..., 0].T + model.intercept_
        regions.set_data(scores > 0)
        pieces: Any = contour_generator(across, up, scores).lines(0)
        boundary.set_segments(pieces)
        wrong: Vector = model.predict(scaled) != labels
        return CAPTION.format(*(f"{wrong[rows].mean():.1%}" for rows in (train, held)))

    controls = {
        "C": Control("C", _decades(-2, 3, 2), 10),
        "bandwidth": Control("bandwidth σ", _decades(-2, 1, 6), 0.15),
    }
    return Explorer(figure, [regions, *ax.lines, boundary], controls, update)
