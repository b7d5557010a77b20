"""One legend under a figure's panels, where it cannot cover the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from pdlib.plots.visibility import KEY

FONT = 13


class _LegendBelow(Legend):
    """A legend that hangs under the x label of `host`, centered on a figure or a panel."""

    def __init__(self, host: Axes, entries: dict[str, Any], across: Any) -> None:
        self.host, self.across, names = host, across, list(entries)
        room = across.bbox.width / host.figure.dpi * 72
        super().__init__(
            host,
            list(entries.values()),
            names,
            loc="upper center",
            ncols=_columns(names, room),
            fontsize=FONT,
            frameon=False,
            borderaxespad=0.1,
            columnspacing=1.2,
            handlelength=1.8,
            handletextpad=0.5,
            labelspacing=0.3,
        )
        for handle in self.legend_handles:
            if isinstance(handle, Line2D):
                handle.set(alpha=1, markersize=min(max(handle.get_markersize(), 8), 14))
        host.legend_ = self
        self._remove_method = lambda _: setattr(host, "legend_", None)

    def get_bbox_to_anchor(self) -> Bbox:
        bottom = self.host.xaxis.label.get_window_extent().y0
        return Bbox.from_bounds(self.across.bbox.x0, bottom, self.across.bbox.width, 0)

    def get_tightbbox(self, renderer: Any = None) -> Bbox:
        # Ask the layout for height only. The width would squeeze the panel that holds the legend.
        box = self.get_window_extent(renderer)
        return Bbox.from_bounds(self.host.bbox.x0, box.y0, 1, box.height)


def _columns(names: list[str], room: float) -> int:
    """Return the number of columns that fits `names` into the fewest rows of `room` points."""
    font, measure = FontProperties(size=FONT), text_to_path.get_text_width_height_descent
    lengths = [measure(name.replace("\n", " "), font, False)[0] + 3.6 * FONT for name in names]
    for rows in range(1, len(names)):
        columns = -(-len(names) // rows)
        if sum(max(column) for column in np.array_split(lengths, columns)) <= room:
            return columns
    return 1


def _entries(panels: Sequence[Axes]) -> dict[str, Any]:
    pairs = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in panels)
    return {name: handle for pair in pairs for handle, name in pair}


def _agree(panels: Sequence[Axes]) -> bool:
    """Say whether each look of a line has the same name in all of `panels`, and the reverse."""
    pairs = {
        (name, (str(line.get_color()), line.get_linestyle(), str(line.get_marker())))
        for ax in panels
        for name, line in _entries([ax]).items()
        if isinstance(line, Line2D)
    }
    return len(pairs) == len(dict(pairs)) == len({look for _, look in pairs})


def _row_height(ax: Axes) -> float:
    return round(ax.get_position(original=True).y0, 3)


def add_key(ax: Axes, label: str, **style: Any) -> None:
    """Name in the legend something that cannot name itself, such as a contour."""
    ax.add_line(Line2D([], [], label=label, gid=KEY, **style))


def legend_below(ax: Axes) -> Axes:
    """Name all that has a label in the figure of `ax`, in one legend under its panels.

    The plot functions do this themselves. Call it again after you add a labeled line.
    """
    figure: Any = ax.figure
    panels = [
        panel
        for panel in figure.axes
        if panel.get_label() != "<colorbar>"
        and (panel is ax or type(panel.get_legend()) is not Legend)  # the user's own stays
    ] or [ax]
    for panel in panels:
        panel.legend_ = None
    groups = [(panels, figure)] if _agree(panels) else [([panel], panel) for panel in panels]
    for group, across in groups:
        if entries := _entries(group):
            lowest = min(group, key=lambda each: (not each.axison, _row_height(each)))
            _LegendBelow(lowest, entries, across)
    whole = figure.figure
    if whole.get_layout_engine() is None and all(each.get_subplotspec() for each in whole.axes):
        whole.set_layout_engine("tight")  # or the legend would hang off the page
    return ax
