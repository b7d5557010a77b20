"""Write what an explorer draws at every position of its sliders.

A recording is a folder. index.js holds the sliders, the background and a list of the other files.
Each of those holds the frames of a run of positions, counted with the last slider moving fastest.
"""

import gzip
import json
import math
import shutil
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from io import StringIO
from itertools import product
from pathlib import Path
from typing import Any

from matplotlib import rc_context

from pdlib.classroom import Explorer
from tools.live.shapes import UNITS, Shape, Tracer

MOST_POSITIONS = 50_000
FILE_SIZE = 150_000  # characters, before compression
PROBLEM = "problem.txt"

Frame = tuple[str, list[Shape]]


def _script(content: Any) -> str:
    """Wrap data as a script, which a page can load from any host, and from file:// too."""
    packed = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), 6, mtime=0)
    return f'document.currentScript.recording = "{b64encode(packed).decode()}";\n'


def _background(explorer: Explorer) -> str:
    shown = [artist for artist in explorer.moving if artist.get_visible()]
    for artist in shown:
        artist.set_visible(False)
    with rc_context({"svg.fonttype": "path", "svg.hashsalt": "", "savefig.bbox": "standard"}):
        explorer.figure.savefig(file := StringIO(), format="svg", metadata={"Date": None})
    for artist in shown:
        artist.set_visible(True)
    return file.getvalue()


def _frames(explorer: Explorer) -> Iterator[Frame]:
    tracer, controls = Tracer(explorer.figure), explorer.controls
    artists = [artist for artist in explorer.moving if artist is not explorer.caption]
    for options in product(*(control.options for control in controls.values())):
        values = dict(zip(controls, options, strict=True))
        try:
            _settings, caption = explorer.move(**values).split("\n", 1)
            yield caption, tracer.trace(artists)
        except Exception as error:
            raise ValueError(f"at {values}, {type(error).__name__}: {error}") from error


def _runs(frames: Iterator[Frame]) -> Iterator[list[Frame]]:
    """Cut the frames into runs that each fill one file."""
    run, seen, size = [], set[Shape](), 0
    for caption, shapes in frames:
        run.append((caption, shapes))
        size += len(caption) + sum(len(it.data) + 5 * len(it.places) for it in set(shapes) - seen)
        seen.update(shapes)
        if size > FILE_SIZE:
            yield run
            run, seen, size = [], set(), 0
    if run:
        yield run


def _tables(run: list[Frame]) -> dict[str, Any]:
    """State each style and each shape once, and refer to them by number."""
    shapes: dict[Shape, int] = {}
    styles: dict[Any, int] = {}
    frames = [[text, [shapes.setdefault(it, len(shapes)) for it in drawn]] for text, drawn in run]
    rows = [[styles.setdefault(it[:3], len(styles)), it.data, it.places] for it in shapes]
    return {"styles": list(styles), "shapes": rows, "frames": frames}


def _write_frames(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """Write the files of frames, and return their index."""
    count = math.prod(len(control.options) for control in explorer.controls.values())
    if count > MOST_POSITIONS:
        raise ValueError(f"it has {count:,} positions. Give it {MOST_POSITIONS:,} or fewer.")
    controls = [
        {"label": it.label, "names": it.names, "start": it.position(explorer.values[name])}
        for name, it in explorer.controls.items()
    ]
    # The page sets the caption as text, so the picture ends below it.
    size = explorer.figure.bbox.width, explorer.caption.get_window_extent().y0
    background, files, first, longest = _background(explorer), [], 0, ""
    for run in _runs(_frames(explorer)):
        script = _script(_tables(run))
        # Named for its content, so that a browser never mixes the files of two builds.
        name = sha256(script.encode()).hexdigest()[:12] + ".js"
        (folder / name).write_text(script, "ascii")
        files.append({"name": name, "first": first})
        first += len(run)
        longest = max(
            longest, *(caption for caption, _ in run), key=lambda it: (it.count("\n"), len(it))
        )
    return {
        "controls": controls,
        "size": [int(pixels) for pixels in size],
        "units": UNITS,
        "background": background,
        "longest": longest,
        "files": files,
    }


def write(explorer: Explorer, folder: Path) -> None:
    """Record `explorer` in a new folder. If that fails, leave an empty index and the reason."""
    folder.mkdir(parents=True)
    try:
        index = _write_frames(explorer, folder)
    except ValueError as error:
        shutil.rmtree(folder)
        folder.mkdir()
        (folder / PROBLEM).write_text(str(error), "utf-8")
        index = None
    (folder / "index.js").write_text(_script(index), "ascii")
