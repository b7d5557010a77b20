"""Explorers of a straight line and its loss."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from pdlib._checks import Vector
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.explorers.parts import (
    add_legend,
    include_best,
    new_figure,
    round_steps,
    round_to,
)
from pdlib.classroom.explorers.scene import Scene, examples
from pdlib.plots.diagrams import plot_descent
from pdlib.plots.display import format_number
from pdlib.plots.draw.lines import RESIDUAL, losses
from pdlib.plots.fits import Held, dots, plot_data
from pdlib.plots.legend import add_key
from pdlib.plots.style import DATA, GOLD, INK, TRAIN, name_of, padded

STEPS = 30


def _best_line(x: Vector, y: Vector) -> Vector:
    """Return the height at x = 0 and the slope of the least-squares line."""
    size = x.std() or 1
    return np.linalg.lstsq(np.vander(x / size, 2, increasing=True), y, rcond=None)[0] / [1, size]


def _draw_bowl(ax: Axes, x: Vector, y: Vector, heights: ArrayLike, slopes: ArrayLike) -> None:
    """Draw contours of the mean squared error of the lines height + slope·x."""
    height, slope = np.meshgrid(heights, slopes)
    best_height, best_slope = _best_line(x, y)
    # The error above the lowest, whose root grows evenly with the distance from the best line.
    shift, tilt = height - best_height, slope - best_slope
    root = np.hypot(shift + tilt * x.mean(), tilt * x.std())
    ax.contour(height, slope, root, np.linspace(0, root.max(), 10)[1:-1], colors=DATA, linewidths=1)
    add_key(ax, "equal loss", color=DATA, lw=1)


def explore_slope(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Turn a line that is pinned to the examples' mean, and see its error against its slope."""
    inputs, targets = examples(X, y)
    x, above = inputs - inputs.mean(), targets - targets.mean()
    best, reach = _best_line(x, above)[1], 1.2 * (targets.std() or 1) / x.std()
    slopes = round_steps(best - reach, best + reach, 40)

    figure, (ax, bowl) = new_figure(1, 1)
    dots(ax, inputs, targets, TRAIN, label="examples")
    ax.plot(
        inputs.mean(), targets.mean(), "o", color=GOLD, ms=17, alpha=0.7, zorder=1, label="the pin"
    )
    ends = np.array(padded(inputs, 0.1))
    ax.set(xlim=ends, ylim=padded(targets, 0.6))
    ax.set(xlabel=name_of(X, "input x"), ylabel=name_of(y, "target y"))
    (line,) = ax.plot([], [], color=INK, label="your line")
    gaps = LineCollection([], colors=RESIDUAL, linewidths=3, label="residuals")
    ax.add_collection(gaps, autolim=False)
    bowl.plot(slopes, losses(x, above, slopes) / len(x), color=DATA, label="every slope")
    bowl.set(xlabel="slope", ylabel="mean squared error", xlim=bowl.get_xlim())
    bowl.set_ylim(0, bowl.get_ylim()[1])
    (here,) = bowl.plot([], [], "o", color=INK, ms=10, label="your slope")
    add_legend(figure)

    def update(slope: float) -> str:
        predicted, error = targets.mean() + slope * x, losses(x, above, slope) / len(x)
        line.set_data(ends, targets.mean() + slope * (ends - inputs.mean()))
        gaps.set_segments(list(np.transpose([[inputs, inputs], [targets, predicted]], (2, 1, 0))))
        here.set_data([slope], [error])
        return f"mean squared error {format_number(float(error))}"

    start = slopes[len(slopes) // 6]
    return Explorer(figure, [gaps, line, here], {"slope": Control("slope", slopes, start)}, update)


def explore_line(X: ArrayLike, y: ArrayLike, *, held: Held | bool = True) -> Explorer:
    """Fit a line by hand, while a second panel shows where it stands on the training loss.

    `held` is as for `explore_degree`.
    """
    scene = Scene(X, y, 3, 2, held=held)
    targets, (bowl,) = scene.y[scene.train], scene.others
    spread = scene.x[scene.train].std() or scene.x.std()
    middle = round_to(scene.x[scene.train].mean(), spread)
    x, reach = scene.x[scene.train] - middle, 2 * (targets.std() or 1)
    levels = round_steps(targets.mean() - reach, targets.mean() + reach, 90)
    slopes = round_steps(-reach / spread, reach / spread, 90)

    def training_error(height: float, slope: float) -> str:
        return format_number(np.mean((height + slope * x - targets) ** 2))

    include_best([levels, slopes], list(_best_line(x, targets)), training_error)
    _draw_bowl(bowl, x, targets, levels, slopes)
    bowl.set(xlabel=f"height (at x = {middle:.15g})", ylabel="slope")
    (here,) = bowl.plot([], [], "o", color=INK, ms=10, label="its coefficients")
    scene.curve.set_label("your line")

    def update(height: float, slope: float) -> str:
        here.set_data([height], [slope])
        return scene.show(lambda x: height + slope * (x - middle))

    controls = {
        "height": Control(bowl.get_xlabel(), levels, levels[len(levels) // 5]),
        "slope": Control("slope", slopes, min(slopes, key=abs)),
    }
    return scene.explore(controls, update, here)


def explore_descent(X: ArrayLike, y: ArrayLike) -> Explorer:
    """Choose the learning rate η, and follow gradient descent down the bowl, step by step.

    The one input is standardized: minus its mean, over its standard deviation. From θ = (0, 0),
    each step is θ ← θ - η·2Xᵀ(Xθ - y), for the squared loss summed over all m rows. That lands on
    the best line at η = 1/2m, overshoots it above that, and diverges above η = 1/m.
    """
    inputs, targets = examples(X, y)
    x = (inputs - inputs.mean()) / inputs.std()
    features, best = np.vander(x, 2, increasing=True), _best_line(x, targets)
    figure, (ax, bowl) = new_figure(3, 2)
    plot_data(X, y, ax=ax).lines[0].set_label("examples")
    ends = np.array(padded(inputs, 0.05))
    ax.set(xlim=ends, ylim=padded([0, 2 * best[0], *targets], 0.06))
    (line,) = ax.plot([], [], color=INK, label="the line now")

    plot_descent(features, targets, [[0, 0]], ax=bowl).set_aspect("equal")
    (path,) = (each for each in bowl.lines if each.get_label() == "steps")
    reach = np.ptp(bowl.get_xlim()) / 2
    (here,) = bowl.plot([], [], "o", color=INK, ms=8, label="θ now")
    numbers = [bowl.text(0, 0, step, ha="center", size=11, clip_on=True) for step in "012345"]
    add_legend(figure)

    def loss(theta: Vector) -> str:
        return format_number(np.sum((features @ theta - targets) ** 2))

    def update(rate: float, steps: int) -> str:
        thetas = [np.zeros(2)]
        for _ in range(steps):
            thetas.append(thetas[-1] - rate * 2 * features.T @ (features @ thetas[-1] - targets))
        theta = thetas[-1]
        line.set_data(ends, theta[0] + theta[1] * (ends - inputs.mean()) / inputs.std())
        path.set_data(*np.transpose(thetas))
        here.set_data(*theta[:, None])
        # The path doubles back on itself, so number its steps, as far as there is room.
        for step, number in enumerate(numbers):
            at = thetas[min(step, steps)]
            room = all(np.linalg.norm(at - earlier) > reach / 8 for earlier in thetas[:step])
            number.set(x=at[0], y=at[1] + reach / 10, text=str(step) if room else "")
        caption = f"loss {loss(theta)}      lowest possible {loss(best)}"
        return caption + ("      (θ is out of view)" if abs(theta - best).max() > reach else "")

    rates = round_steps(0, 1.1 / len(x), 16)[1:]
    controls = {
        "rate": Control("learning rate η", [rates[0] / 10, rates[0] / 2, *rates], rates[0]),
        "steps": Control("steps", range(STEPS + 1), 5),
    }
    return Explorer(figure, [line, path, here, *numbers], controls, update)
