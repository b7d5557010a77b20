"""The mechanism behind every explorer: sliders that redraw only the parts of a figure that move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from pdlib._jupyter.saving import EXPLORER, WIDGET
from pdlib._jupyter.summary import summarize


@dataclass(frozen=True)
class Control:
    """A slider over `options`, which starts at the option `start`."""

    label: str
    options: Sequence[Any]
    start: Any

    def slider(self) -> widgets.SelectionSlider:
        names = [option if isinstance(option, str) else f"{option:.3g}" for option in self.options]
        return widgets.SelectionSlider(
            options=list(zip(names, self.options, strict=True)),
            value=self.start,
            description=self.label,
            style={"description_width": "initial"},
            layout={"flex": "1 1 250px", "margin": "2px 36px 2px 2px"},
        )


class Explorer:
    """A figure with sliders.

    `update` takes each control's value by name, changes the artists in `moving`, and returns the
    caption. All else in `figure` is drawn once.
    """

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        controls: Mapping[str, Control],
        update: Callable[..., str],
    ) -> None:
        self.figure, self.update = figure, update
        self.sliders = {name: control.slider() for name, control in controls.items()}
        self.caption = figure.suptitle(update(**self.values), fontsize=14)
        self.moving = [*moving, self.caption]
        self.canvas = FigureCanvasAgg(figure)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for artist in self.moving:
            artist.set_animated(True)
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(figure.bbox)

        self.image = widgets.Image(format="jpeg", layout={"max_width": "100%"})
        self.image.layout.width = f"{figure.bbox.width:.0f}px"
        row = widgets.HBox(list(self.sliders.values()), layout={"flex_flow": "row wrap"})
        row.layout.max_width = self.image.layout.width
        self.widget = widgets.VBox([row, self.image])
        for slider in self.sliders.values():
            slider.observe(self.redraw, "value")
        self.redraw()

    @property
    def values(self) -> dict[str, Any]:
        """Where each slider stands."""
        return {name: slider.value for name, slider in self.sliders.items()}

    def redraw(self, change: object = None) -> None:
        """Refit for the sliders' values, and send the new picture to the browser."""
        self.caption.set_text(self.update(**self.values))
        self.canvas.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        self.image.value = self._picture("jpeg", quality=92, subsampling=0)  # PNG is far slower

    def _picture(self, kind: str, **options: Any) -> bytes:
        pixels, file = self.canvas.buffer_rgba(), BytesIO()
        image = Image.frombytes("RGB", self.canvas.get_width_height(), pixels, "raw", "RGBX")
        image.save(file, kind, **options)
        return file.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # A live notebook shows the widget. Saving drops it, and leaves the picture.
        return {
            WIDGET: self.widget._repr_mimebundle_()[WIDGET],
            "image/png": self._picture("png"),
            "text/plain": summarize(self.figure),
        }, {EXPLORER: {}}
