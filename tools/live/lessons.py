"""Run as much of a notebook as its explorers need, and keep their recordings under build/."""

import json
import os
import shutil
import sys
from hashlib import sha256
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from pdlib._cells import tags_of
from tools.lessons.source import Cell, sections
from tools.live.recording import PROBLEM

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "build" / "live"
INPUTS = ["pdlib/**/*.py", "tools/live/*.py", "data/*.*", "constraints.txt"]

# What the kernel runs first, and then before and after each explorer's cell.
START = """\
import pathlib as _pathlib, pdlib.classroom as _classroom, tools.live.recording as _recording
_shown = []
_classroom.Explorer.show = lambda self: _shown.append(self)"""
BEFORE = "_shown.clear()"
AFTER = """\
assert len(_shown) == 1, "A cell with the tag 'explorer' must show one explorer."
_recording.write(_shown[0], _pathlib.Path({folder!r}))"""


def needed(cells: list[Cell]) -> list[Cell]:
    """Return the code of the opening, and of each section as far as its last explorer."""
    opening, *rest = sections(cells)
    for section in rest:
        ends = [i + 1 for i, cell in enumerate(section) if "explorer" in tags_of(cell)]
        opening += section[: max(ends, default=0)]
    return [
        cell for cell in opening if cell.cell_type == "code" and "exercise" not in tags_of(cell)
    ]


def _fingerprint(cells: list[Cell]) -> str:
    # An explorer's saved picture stands for whatever else the notebook reads.
    code = [[cell.source, "explorer" in tags_of(cell) and cell.outputs] for cell in cells]
    digest = sha256(json.dumps(code).encode())
    for pattern in INPUTS:
        for path in sorted(ROOT.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _run(cells: list[Cell], home: Path, folders: list[Path]) -> None:
    code, waiting = [START], iter(folders)
    for cell in cells:
        if "explorer" in tags_of(cell):
            code += [BEFORE, cell.source, AFTER.format(folder=str(next(waiting)))]
        else:
            code.append(cell.source)
    notebook = new_notebook(cells=[new_code_cell(source) for source in code])
    # The fits are small, and more threads only slow them.
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    NotebookClient(notebook).execute(cwd=home, env=environment, stderr=DEVNULL)


def record(notebook_path: Path | str, out_folder: Path | str) -> list[str]:
    """Record each cell tagged `explorer` in a folder under `out_folder`, and return their names.

    An explorer that cannot be recorded is named on stderr, and its folder tells the player to
    leave the picture.
    """
    path = Path(notebook_path).resolve()
    cells = needed(nbformat.read(path, 4).cells)
    count = sum("explorer" in tags_of(cell) for cell in cells)
    names = [f"{path.stem}-{number}" for number in range(1, count + 1)]
    kept = CACHE / path.stem / _fingerprint(cells)
    if names and not kept.exists():
        shutil.rmtree(kept.parent, ignore_errors=True)
        kept.parent.mkdir(parents=True)
        with TemporaryDirectory(dir=kept.parent) as scratch:
            _run(cells, path.parent, [Path(scratch, "new", name) for name in names])
            Path(scratch, "new").rename(kept)
    for number, name in enumerate(names, 1):
        shutil.rmtree(Path(out_folder, name), ignore_errors=True)
        shutil.copytree(kept / name, Path(out_folder, name), ignore=shutil.ignore_patterns(PROBLEM))
        if (kept / name / PROBLEM).exists():
            reason = (kept / name / PROBLEM).read_text("utf-8")
            print(f"{path.name}: explorer {number} stays a picture: {reason}", file=sys.stderr)
    return names
