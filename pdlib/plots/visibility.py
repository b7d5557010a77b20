"""Whether a viewer can see an artist: it must leave ink, and leave it inside its axes."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.colors import to_rgba_array
from matplotlib.contour import ContourSet
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

KEY = "legend key"  # the gid of an empty line that exists only to appear in a legend
VIEW = Bbox.unit().padded(1e-6)


def _shows(colors: Any, ax: Axes) -> bool:
    """Say whether any of `colors` differs from what lies behind it."""
    rgba = to_rgba_array(colors)
    colored = ax.images or any(isinstance(each, ContourSet | QuadMesh) for each in ax.collections)
    differs = (rgba[:, :3] != to_rgba_array(ax.get_facecolor())[:, :3]).any(axis=1)
    return bool(((rgba[:, 3] > 0) & (differs | bool(colored))).any())


def _stroked(line: Line2D, ax: Axes) -> bool:
    drawn = line.get_linestyle() != "None" and line.get_linewidth() > 0
    return drawn and len(np.asarray(line.get_xydata())) > 1 and _shows(line.get_color(), ax)


def _marked(line: Line2D, ax: Axes) -> bool:
    drawn = str(line.get_marker()).lower() not in ("none", "", " ") and line.get_markersize() > 0
    return drawn and _shows([line.get_markerfacecolor(), line.get_markeredgecolor()], ax)


def has_ink(artist: Any, ax: Axes) -> bool:
    """Say whether `artist` would leave a mark, if it were in view."""
    if not (ax.get_visible() and artist.get_visible()) or np.all(artist.get_alpha() == 0):
        return False
    match artist:
        case Line2D():
            return _stroked(artist, ax) or _marked(artist, ax)
        case Collection() | Patch() if getattr(artist, "get_array", lambda: None)() is None:
            edged = np.any(artist.get_linewidth()) and _shows(artist.get_edgecolor(), ax)
            return bool(edged) or _shows(artist.get_facecolor(), ax)
    return True


def _in_axes(points: Any, transform: Any, ax: Axes) -> Any:
    """Return `points` as shares of the view."""
    points = np.ma.filled(np.ma.asarray(points, float), np.nan).reshape(-1, 2)
    with np.errstate(all="ignore"):
        return ax.transAxes.inverted().transform(transform.transform(points))


def points_in_view(artist: Line2D | PathCollection, ax: Axes) -> int:
    """Count the points of a line or a scatter plot that lie inside the axes."""
    if isinstance(artist, Line2D):
        return VIEW.count_contains(_in_axes(artist.get_xydata(), artist.get_transform(), ax))
    return VIEW.count_contains(_in_axes(artist.get_offsets(), artist.get_offset_transform(), ax))


def _crosses(path: Path, transform: Any, ax: Axes, filled: bool) -> bool:
    points = _in_axes(path.vertices, transform, ax)
    if filled:
        return len(points) > 1 and Path(points, path.codes).intersects_bbox(VIEW)
    # Path.intersects_bbox would join a line across its gaps.
    points[~np.isfinite(points)] = np.nan
    start, end = points[:-1], points[1:]
    joined = True if path.codes is None else np.asarray(path.codes)[1:] != Path.MOVETO
    near = ((np.minimum(start, end) <= VIEW.max) & (np.maximum(start, end) >= VIEW.min)).all(axis=1)
    start, step = start[near & joined], (end - start)[near & joined]
    corners = VIEW.corners()[:, None] - start
    sides = step[:, 0] * corners[..., 1] - step[:, 1] * corners[..., 0]
    return bool(((sides.min(axis=0) < 0) & (sides.max(axis=0) > 0)).any())


def is_seen(artist: Any, ax: Axes) -> bool:
    """Say whether any of `artist` can be seen."""
    if not has_ink(artist, ax):
        return False
    ax.get_xlim()  # brings automatic limits up to date
    transform = artist.get_transform()
    match artist:
        case Line2D():
            crosses = _stroked(artist, ax) and _crosses(artist.get_path(), transform, ax, False)
            return crosses or (_marked(artist, ax) and points_in_view(artist, ax) > 0)
        case PathCollection():
            return points_in_view(artist, ax) > 0 and bool(np.any(artist.get_sizes()))
        case AxesImage():
            corners = np.reshape(artist.get_extent(), (2, 2)).T
            return VIEW.overlaps(Bbox(_in_axes(corners, transform, ax)))
        case QuadMesh():
            corners = np.asarray(artist.get_coordinates())[[0, -1], [0, -1]]
            return VIEW.overlaps(Bbox(_in_axes(corners, transform, ax)))
        case Collection():
            filled = len(artist.get_facecolor()) > 0
            return any(_crosses(path, transform, ax, filled) for path in artist.get_paths())
        case Patch():
            return _crosses(artist.get_path(), transform, ax, artist.get_fill())
    return isinstance(artist, Text) and bool(artist.get_text())
