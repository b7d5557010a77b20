"""A matplotlib renderer that notes what artists draw, as SVG shapes in fractions of a pixel."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

UNITS = 8  # to a pixel. Coordinates are whole units, from the figure's lower left corner.
FAR = 1e6  # pixels; browsers drop shapes that reach much further
COMMANDS = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE3: "q", Path.CURVE4: "c"}

Attributes = tuple[tuple[str, Any], ...]


class Shape(NamedTuple):
    """An SVG element, cut to the box `clip`, with a copy at each of the `places` x, y, x, y, …"""

    clip: tuple[int, ...]
    tag: str
    style: Attributes
    data: str  # a path's outline, or an image's address
    places: tuple[int, ...] = (0, 0)


def _units(pixels: Any) -> Any:
    return np.rint(np.clip(pixels, -FAR, FAR) * UNITS).astype(int)


def _color(rgba: Iterable[float]) -> str:
    return "#" + bytes(round(255 * part) for part in rgba).hex()


def _outline(path: Path) -> str:
    """Write a cleaned path as steps from point to point, which compress well."""
    points, codes = _units(np.asarray(path.vertices)[:-1]), np.asarray(path.codes)[:-1]
    if len(codes) and (codes[1:] == Path.LINETO).all():
        points[1:] -= points[:-1].copy()
        return "m" + " ".join(map(str, points.ravel().tolist()))
    words, here, start, i = [], np.zeros(2, int), np.zeros(2, int), 0
    while i < len(codes):
        code, ahead = codes[i], points[i : i + Path.NUM_VERTICES_FOR_CODE[codes[i]]]
        if code == Path.CLOSEPOLY:
            words.append("z")
            here = start
        else:
            words.append(COMMANDS[code] + " ".join(map(str, (ahead - here).ravel().tolist())))
            here = ahead[-1]
            start = here if code == Path.MOVETO else start
        i += len(ahead)
    return "".join(words)


@cache
def _lettering(text: str, font: FontProperties, pixels: float, angle: float, math: Any) -> str:
    points, codes = text_to_path.get_text_path(font, text, math)
    turn = Affine2D().scale(pixels / text_to_path.FONT_SCALE).rotate_deg(angle)
    return _outline(Path(np.reshape(points, (-1, 2)), codes).cleaned(turn, curves=True))


class Tracer(RendererBase):
    """Turns artists into shapes. It raises NotImplementedError for what it would draw wrong."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.dpi, self.page = figure.dpi, figure.bbox.frozen()
        self.shapes: list[Shape] = []

    def trace(self, artists: Iterable[Artist]) -> list[Shape]:
        self.shapes = []
        for artist in artists:
            artist.draw(self)
        return self.shapes

    def _clip(self, gc: GraphicsContextBase) -> tuple[int, ...]:
        if gc.get_hatch() or gc.get_sketch_params() or gc.get_clip_path()[0] is not None:
            raise NotImplementedError("hatching, sketching and clip paths cannot be recorded")
        box = gc.get_clip_rectangle() or self.page
        return tuple(round(UNITS * edge) for edge in box.bounds)

    def _style(self, gc: Any, face: Any) -> Attributes:
        style: dict[str, Any] = {"fill": "none"}
        if face is not None:
            own_alpha = len(face) == 4 and not gc.get_forced_alpha()
            style["fill"] = _color(face if own_alpha else [*face[:3], gc.get_alpha()])
        if gc.get_linewidth() and gc.get_rgb()[3]:
            point, (offset, dashes) = UNITS * self.points_to_pixels(1), gc.get_dashes()
            style["stroke"] = _color(gc.get_rgb())
            style["stroke-width"] = round(float(point * gc.get_linewidth()), 1)
            style["stroke-linecap"] = gc.get_capstyle().replace("projecting", "square")
            style["stroke-linejoin"] = gc.get_joinstyle()
            if dashes is not None:
                style["stroke-dasharray"] = " ".join(f"{point * dash:.2f}" for dash in dashes)
                style["stroke-dashoffset"] = round(float(point * offset), 1)
        return tuple(style.items())

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        # As matplotlib's own renderers do, drop what is off the page or too fine to see.
        line = rgbFace is None
        path = path.cleaned(
            transform,
            remove_nans=True,
            clip=tuple(self.page.extents) if line else None,
            simplify=line and path.should_simplify,
            curves=True,
        )
        self.shapes.append(Shape(self._clip(gc), "path", self._style(gc, rgbFace), _outline(path)))

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        points = trans.transform(path.vertices)
        places = tuple(_units(points[np.isfinite(points).all(axis=1)]).ravel().tolist())
        outline = _outline(marker_path.cleaned(marker_trans, curves=True))
        self.shapes.append(Shape(self._clip(gc), "path", self._style(gc, rgbFace), outline, places))

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if s.strip():
            size = self.points_to_pixels(prop.get_size_in_points())
            outline = _lettering(s, prop.copy(), size, angle, ismath)
            style, place = (("fill", _color(gc.get_rgb())),), tuple(_units([x, y]).tolist())
            self.shapes.append(Shape(self._clip(gc), "path", style, outline, place))

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        Image.fromarray(im).save(file := BytesIO(), "png")
        address = "data:image/png;base64," + b64encode(file.getvalue()).decode()
        size = ("width", UNITS * im.shape[1]), ("height", UNITS * im.shape[0])
        place = tuple(_units([x, y]).tolist())
        self.shapes.append(Shape(self._clip(gc), "image", size, address, place))

    def draw_gouraud_triangles(self, *_: Any, **__: Any) -> None:
        raise NotImplementedError("Gouraud shading cannot be recorded")

    def start_filter(self) -> None:
        raise NotImplementedError("filters cannot be recorded")

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.page.width, self.page.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72
