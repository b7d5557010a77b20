"""The picture under most explorers: examples with one input, some held out, and a curve."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pdlib._checks import Vector
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.explorers.parts import CAPTION, add_legend, holdout, new_figure
from pdlib.plots.display import format_number
from pdlib.plots.fits import Held, heights, in_view, one_input, plot_data
from pdlib.plots.style import INK, SHADE, padded


def examples(X: ArrayLike, y: ArrayLike) -> tuple[Vector, Vector]:
    """Return `X` and `y` as two vectors. The input must vary."""
    x, targets = one_input(X, y)
    if np.ptp(x) == 0:
        raise ValueError(f"The input is {x[0]:g} in every row. Choose an input that varies.")
    return x, targets


class Scene:
    """Training and validation examples, and a curve that moves over them.

    `held` is True to hold out 30% of the rows, False for no validation, or the examples (X, y).
    """

    def __init__(self, X: Any, y: Any, *widths: float, held: Held | bool = True) -> None:
        self.x, self.y = examples(X, y)
        self.figure, (self.ax, *self.others) = new_figure(*widths or [1])
        given = len(self.y)
        if isinstance(held, bool):
            plot_data(X, y, held=(X, y), ax=self.ax)
        else:
            plot_data(X, y, held=held, ax=self.ax)
            self.x, self.y = np.hstack([(self.x, self.y), one_input(*held)])
        if held is False:
            self.ax.lines[1].remove()
        self.dots = list(self.ax.lines)
        self.grid = np.linspace(*padded(self.x, 0.08), 700)
        self.edges = self.grid[0], self.grid[-1]
        self.ax.set(xlim=self.edges, ylim=padded(self.y, 0.22 if given > 20 else 0.6))
        (self.curve,) = self.ax.plot([], [], color=INK, label="the fit")
        self.shades = [self.ax.axvspan(x, x, color=SHADE, lw=0, zorder=0) for x in self.edges]
        self.shades[0].set_label("beyond the training range")
        if held is False:  # nothing is predicted there
            for shade in self.shades:
                shade.remove()
        self.split(*holdout(given) if held is True else np.split(np.arange(len(self.y)), [given]))

    def split(self, train: Any, held: Any) -> None:
        """Train and validate on these rows."""
        self.train, self.held = train, held
        for dots, rows in zip(self.dots, [train, held], strict=False):
            dots.set_data(self.x[rows], self.y[rows])
        self.shades[0].set_width(self.x[self.train].min() - self.edges[0])
        self.shades[1].set_width(self.x[self.train].max() - self.edges[1])

    def fit(self, model: Any) -> Any:
        """Fit `model` to the training rows."""
        return model.fit(self.x[self.train, None], self.y[self.train])

    def show(self, model: Any) -> str:
        """Move the curve to a fitted model or a function, and return its errors as a caption."""
        at_data, curve = np.split(heights(model, np.append(self.x, self.grid)), [len(self.x)])
        self.curve.set_data(self.grid, in_view(self.ax, curve))
        squares = (at_data - self.y) ** 2
        error = squares[self.train].mean()
        training = format_number(error if error > 1e-20 * self.y.var() else 0)  # not its rounding
        if len(self.held) == 0:
            return f"training error {training}"
        return CAPTION.format(training, format_number(squares[self.held].mean()))

    def explore(
        self, controls: Mapping[str, Control], update: Callable[..., str], *moving: Any
    ) -> Explorer:
        """Return the explorer in which `moving` and the curve move."""
        add_legend(self.figure)
        return Explorer(self.figure, [*moving, self.curve], controls, update)
