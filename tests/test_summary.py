"""A figure's summary tells what a viewer sees, and names what is blank."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from pdlib.plots.summary import NOISE, blank_parts, summarize

SPOILERS = {
    "above": lambda ax, line: ax.set_ylim(5, 6),
    "beside": lambda ax, line: ax.set_xlim(-3, -2),
    "emptied": lambda ax, line: line.set_data([], []),
    "one point": lambda ax, line: line.set_data([1], [1]),
    "NaN": lambda ax, line: line.set_ydata([np.nan] * 3),
    "gap": lambda ax, line: line.set_ydata([0, np.nan, 1]),
    "past a corner": lambda ax, line: ax.set(xlim=(0, 0.2), ylim=(0.8, 1)),
    "hidden": lambda ax, line: line.set_visible(False),
    "hidden axes": lambda ax, line: ax.set_visible(False),
    "transparent": lambda ax, line: line.set_alpha(0),
    "white": lambda ax, line: line.set_color("white"),
    "no width": lambda ax, line: line.set_linewidth(0),
    "no stroke": lambda ax, line: line.set_linestyle(""),
}
DRAWINGS = {
    "scatter": lambda ax: ax.scatter([0, 1], [0, 1]),
    "bars": lambda ax: ax.bar([0, 1], [1, 2]),
    "image": lambda ax: ax.imshow(np.eye(2)),
    "mesh": lambda ax: ax.pcolormesh(np.eye(2)),
    "contour": lambda ax: ax.contour(np.eye(2)),
    "band": lambda ax: ax.fill_between([0, 1], 0, 1),
    "segments": lambda ax: ax.vlines([0, 1], 0, 1),
}


@pytest.mark.parametrize("gid", [None, NOISE])
@pytest.mark.parametrize("case", SPOILERS)
def test_a_line_that_cannot_be_seen_is_blank(case, gid):
    ax = Figure().subplots()
    (line,) = ax.plot([0, 1, 2], [0, 1, 0], label="curve", gid=gid)
    ax.axvspan(-9, 9)
    assert "BLANK" not in summarize(ax.figure)
    SPOILERS[case](ax, line)
    parts = blank_parts(ax.figure)
    assert "nothing is drawn" in parts[0] and "'curve'" in parts[1]
    assert summarize(ax.figure).splitlines()[-2:] == [f"  BLANK {part}" for part in parts]


@pytest.mark.parametrize("kind", DRAWINGS)
def test_other_drawings_are_blank_only_out_of_view(kind):
    ax = Figure().subplots()
    DRAWINGS[kind](ax)
    assert blank_parts(ax.figure) == []
    ax.set_xlim(50, 60)
    assert "nothing is drawn" in blank_parts(ax.figure)[0]


def test_an_empty_curve_over_visible_data_is_blank():
    ax = Figure().subplots()
    ax.plot([0, 1], [0, 1], "o")
    ax.plot([], [])
    assert blank_parts(ax.figure) == ["axes 1 '': line 2 '' is empty, invisible or out of view"]


def test_a_line_that_only_crosses_the_view_and_a_spare_panel_are_not_blank():
    ax, spare = Figure().subplots(2)
    ax.plot([1, 100], [1, 100])
    ax.set(xlim=(5, 6), ylim=(5, 6), xscale="log", yscale="log")
    spare.axis("off")
    assert blank_parts(ax.figure) == []


def test_rounding_and_the_size_of_the_figure_leave_the_summary_alone():
    def summary(error, inches):
        ax = Figure(figsize=(inches, 4)).subplots(2)
        ax[0].plot([0, 1, 2], np.array([0, 0.1235, 1]) + error)
        ax[0].set_ylim(0, 1)
        ax[1].semilogy([0, 1], [abs(error), 1], gid=NOISE)
        return summarize(ax[0].figure)

    assert summary(1e-13, 5) == summary(-3e-16, 9)
