"""A figure as text, for nbval to compare: it ignores pictures.

Front ends show the picture, so a student never sees this text. Three digits catch a changed fit,
and are few enough to be the same on every machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from pdlib.plots.visibility import KEY, has_ink, is_seen, points_in_view

NOISE = "rounding noise"  # the gid of an artist whose values depend on the machine
BACKGROUND = "background"  # the gid of an artist that only repeats another


def _number(value: float, digits: int = 3) -> str:
    # Rounding twice keeps a value such as 0.1235 from falling either way by its last bit.
    return f"{float(f'{value:.9g}') + 0.0:.{digits}g}"


def _series(values: Any, log: bool = False) -> str:
    values = np.ma.filled(np.ma.asarray(values, float), np.nan).ravel()
    values = values[np.isfinite(values)]
    if values.size == 0:
        return "none"
    tiny = 0 if log else 1e-9 * abs(values).max()
    picks = values[np.linspace(0, len(values) - 1, min(len(values), 7)).astype(int)]
    shown = np.array([values.min(), values.max(), values.mean(), *picks])
    low, high, mean, *some = map(_number, np.where(abs(shown) < tiny, 0, shown))
    return f"{low} to {high}, mean {mean} [{' '.join(some)}]"


def _points(xy: Any, ax: Axes) -> str:
    x, y = np.reshape(xy, (-1, 2)).T
    log_x, log_y = ax.get_xscale() == "log", ax.get_yscale() == "log"
    return f"{len(x)} points; x {_series(x, log_x)}; y {_series(y, log_y)}"


def _contours(contours: ContourSet, ax: Axes) -> Iterator[str]:
    """Give each level's length and center, as shares of the view. Its vertices are arbitrary."""
    for level, pieces in zip(contours.levels, contours.allsegs, strict=False):
        pieces = [ax.transLimits.transform(piece) for piece in pieces if len(piece) > 1]
        if pieces:
            lengths = np.concatenate([np.hypot(*np.diff(piece, axis=0).T) for piece in pieces])
            middles = np.concatenate([(piece[1:] + piece[:-1]) / 2 for piece in pieces])
            x, y = np.average(middles, axis=0, weights=lengths + 1e-12).round(9)
            yield f"level {_number(level)} length {_number(lengths.sum(), 2)} at {x:.2f} {y:.2f}"


def _describe(artist: Artist, ax: Axes) -> str | None:
    if artist.get_gid() in (NOISE, BACKGROUND):  # whether a background is drawn may be noise too
        return NOISE if artist.get_gid() == NOISE else None

    match artist:
        case Line2D():
            return f"line, {_points(artist.get_xydata(), ax)}; {points_in_view(artist, ax)} in view"
        case ContourSet():
            return "contours, " + "; ".join(_contours(artist, ax))
        case AxesImage() | QuadMesh():
            values: Any = artist.get_array()
            return f"map {values.shape}, {_series(values)}; first row {_series(values[0])}"
        case PathCollection():
            colors = artist.get_array()
            shades = "" if colors is None else f"; color {_series(colors)}"
            seen = f"; {points_in_view(artist, ax)} in view"
            return "dots, " + _points(artist.get_offsets(), ax) + shades + seen
        case Collection():
            vertices = [np.asarray(path.vertices) for path in artist.get_paths()]
            return "shapes, " + _points(np.concatenate([np.empty((0, 2)), *vertices]), ax)
        case Patch():
            corners = artist.get_path().get_extents(artist.get_patch_transform()).get_points()
            return "patch, " + " ".join(map(_number, corners.round(9).ravel()))
        case Text():
            return f"text {artist.get_text()!r}"
    return None


def _artists(ax: Axes) -> list[Artist]:
    drawn = [*ax.lines, *ax.collections, *ax.images, *ax.patches, *ax.texts]
    return [artist for artist in drawn if artist.get_gid() != KEY]


def _name(artist: Artist) -> str:
    label = str(artist.get_label() or "")
    return "" if label.startswith("_") else label


def _frame(ax: Axes) -> Iterator[str]:
    """Give the limits of the view, the ticks that were named, and the legend."""
    noisy = any(artist.get_gid() == NOISE for artist in _artists(ax))
    for name, axis, limits, automatic in (
        ("x", ax.xaxis, np.array(ax.get_xlim()), ax.get_autoscalex_on()),
        ("y", ax.yaxis, np.array(ax.get_ylim()), ax.get_autoscaley_on()),
    ):
        if not (noisy and automatic):
            tiny = 0 if axis.get_scale() == "log" else 1e-9 * abs(limits).max()
            low, high = map(_number, np.where(abs(limits) < tiny, 0, limits))
            yield f"view {name} {low} to {high}"
        if isinstance(axis.get_major_locator(), FixedLocator):
            yield f"ticks {name} {[tick.get_text() for tick in axis.get_ticklabels()]}"
    if (legend := ax.get_legend()) and legend.get_visible():
        yield f"legend {[text.get_text() for text in legend.get_texts()]}"


def _is_data(artist: Artist, ax: Axes) -> bool:
    """Say whether `artist` shows data, unlike a caption, or a rule or shade across the axes."""
    if isinstance(artist, Text):
        return not ax.axison
    return isinstance(artist, PathCollection) or artist.get_transform().contains_branch(
        ax.transData
    )


def _blanks(ax: Axes, number: int) -> Iterator[str]:
    artists, where = _artists(ax), f"axes {number} {ax.get_title()!r}"
    if not artists and not (ax.axison and ax.get_visible()):
        return  # a spare panel, switched off
    if not any(_is_data(artist, ax) and is_seen(artist, ax) for artist in artists):
        yield f"{where}: nothing is drawn in view"
    lines = [each for each in artists if isinstance(each, Line2D | LineCollection | PathCollection)]
    for i, line in enumerate(lines, 1):
        if not is_seen(line, ax):
            yield f"{where}: line {i} {_name(line)!r} is empty, invisible or out of view"


def blank_parts(figure: Figure) -> list[str]:
    """Name each axes that shows nothing, and each line or set of dots that cannot be seen."""
    panels = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
    blanks = [part for number, ax in enumerate(panels, 1) for part in _blanks(ax, number)]
    return blanks if panels else ["the figure has no axes"]


def summarize(figure: Figure) -> str:
    """Return the labels of `figure`, and the size, range and some values of all that it draws."""
    lines = [f"Figure {figure.get_suptitle()!r}"]
    for ax in figure.axes:
        if ax.get_label() == "<colorbar>":
            lines.append(f"Color bar {ax.get_ylabel()!r}")
            continue
        names = f"x {ax.get_xlabel()!r} {ax.get_xscale()}, y {ax.get_ylabel()!r} {ax.get_yscale()}"
        lines.append(f"Axes {ax.get_title()!r}: {names}")
        lines += [f"  {line}" for line in _frame(ax)]
        for artist in _artists(ax):
            if has_ink(artist, ax) and (description := _describe(artist, ax)):
                lines.append(f"  {_name(artist)}{': ' if _name(artist) else ''}{description}")
    lines += [f"Legend {[text.get_text() for text in each.get_texts()]}" for each in figure.legends]
    return "\n".join(lines + [f"  BLANK {part}" for part in blank_parts(figure)])
