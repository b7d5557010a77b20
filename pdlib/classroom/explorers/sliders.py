"""An explorer in a notebook: one output with its sliders, and below it one with its picture.

The picture is an ordinary output that is replaced at each move, so a notebook saves the last one.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from pdlib._lab.saving import EXPLORER, WIDGET

# Jupyter marks a widget as disconnected when its kernel restarts.
STYLE = """<style>
.pdlib-sliders.jupyter-widgets-disconnected > * { display: none; }
.pdlib-sliders.jupyter-widgets-disconnected::before {
    content: "Python has restarted. For the sliders, run the cells above, then this one.";
    grid-column: 1 / -1; font: inherit; color: inherit; text-align: left;
}
</style>"""

_runs: dict[str, tuple[str, list["Sliders"]]] = {}  # for each cell, its last run and what it showed


class Sliders:
    """A row for each label in `stops`: the label, a slider, and the stop at which it stands.

    `moved` is called with every slider's position.
    """

    def __init__(
        self,
        stops: Sequence[tuple[str, Sequence[str]]],
        start: Sequence[int],
        moved: Callable[[list[int]], None],
        width: int,
    ) -> None:
        self.stops, self.moved = [names for _, names in stops], moved
        self.tracks: list[Any] = []
        self.readouts: list[Any] = []
        cells = [widgets.HTML(STYLE, layout={"display": "none"})]
        for (label, names), position in zip(stops, start, strict=True):
            # A slider's own readout accepts typing, and then shows a value that is not in use.
            track = widgets.IntSlider(position, 0, len(names) - 1, readout=False)
            track.layout.width = "auto"
            track.observe(self._move, "value")
            self.tracks.append(track)
            self.readouts.append(widgets.Label(names[position]))
            cells += [widgets.Label(label), track, self.readouts[-1]]
        longest = max(len(name) for names in self.stops for name in names)
        columns = f"max-content minmax(0, 1fr) {longest + 2}ch"
        layout = {"grid_template_columns": columns, "grid_gap": "0 12px", "max_width": f"{width}px"}
        self.box = widgets.GridBox(cells, layout=layout).add_class("pdlib-sliders")

    def _move(self, change: object) -> None:
        positions = [track.value for track in self.tracks]
        self.moved(positions)
        for readout, names, position in zip(self.readouts, self.stops, positions, strict=True):
            readout.value = names[position]

    def show(self) -> None:
        """Display the sliders, and close those of this cell's earlier run."""
        request: Mapping[str, Any] = getattr(get_ipython(), "parent_header", {})
        if cell := request.get("metadata", {}).get("cellId"):
            run, shown = _runs.get(cell, ("", []))
            while shown and run != request["msg_id"]:
                shown.pop().close()
            _runs[cell] = request["msg_id"], [*shown, self]
        view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        display({WIDGET: view}, metadata={EXPLORER: {}}, raw=True)

    def close(self) -> None:
        """Free every widget, in the kernel and in the browser."""
        for part in self.box.children:
            for widget in part, part.layout, part.style:
                widget.close()
        self.box.close()
        self.box.layout.close()
