"""How a notebook shows which of its cells are the course's, and which a student has changed."""

import json
import re
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import nbformat
from nbformat import NotebookNode

PREFIX = "pdlib-"
RECORD = Path(__file__).with_name("released.json")
# The digests of each lesson's cells, in each version. `python -m tools.editions` adds a version.
RELEASED: dict[str, dict[str, str]] = json.loads(RECORD.read_text())


class Unreadable(Exception):
    """The file is not a notebook."""


def digest(source: str) -> str:
    return sha256(source.encode()).hexdigest()[:12]


def cell_id(source: str, repeat: int = 0) -> str:
    """Return the id that the course gives to a cell with this text.

    Jupyter keeps a cell's id when its text is edited, so an id that no longer matches marks a
    student's change. `repeat` counts the earlier cells of the notebook that have the same text.
    """
    return f"{PREFIX}{digest(source)}-{repeat}"


def read(content: bytes) -> NotebookNode:
    """Parse a notebook, accepting what Colab and editors write although the format forbids it."""
    try:
        notebook = nbformat.v4.to_notebook_json(json.loads(content))
        for cell in notebook.cells:  # each part that is used later must be text
            digest(cell.cell_type + cell.source + "".join(cell.metadata.get("tags", [])))
        if "pdlib" in notebook.metadata:
            record = notebook.metadata.pdlib
            digest(record.version + record.cells + record.get("added", ""))
    except (ValueError, TypeError, AttributeError, KeyError) as error:
        raise Unreadable("it is not a readable notebook. Rename it to get a fresh copy") from error
    return notebook


def write(notebook: NotebookNode) -> bytes:
    return f"{nbformat.v4.writes_json(notebook)}\n".encode()


def issue(lesson: Path) -> NotebookNode:
    """Return an installed lesson with a record of its edition, which outlives the cells' ids."""
    notebook = read(lesson.read_bytes())
    cells = " ".join(digest(cell.source) for cell in notebook.cells)
    notebook.metadata["pdlib"] = {"version": version("pdlib"), "cells": cells}
    return notebook


def _named_by_id(cell: NotebookNode) -> str | None:
    found = re.fullmatch(rf"{PREFIX}(\w{{12}})-\d+", str(cell.get("id")))
    return found[1] if found else None


def _known(name: str, lesson: NotebookNode) -> list[list[str]]:
    """Return the digests of the installed edition of a lesson, and then of each released one."""
    released = (edition[name] for edition in RELEASED.values() if name in edition)
    return [cells.split() for cells in (lesson.metadata.pdlib.cells, *released)]


def _record(copy: NotebookNode, name: str, lesson: NotebookNode) -> list[str]:
    """Return the digests of the cells that `copy` had when it was new, as far as is known."""
    if stamp := copy.metadata.get("pdlib"):
        return stamp.cells.split()
    named = {text for cell in copy.cells if (text := _named_by_id(cell))}
    shown = named or {digest(cell.source) for cell in copy.cells}
    closest = max(_known(name, lesson), key=lambda it: (len(shown.intersection(it)), -len(it)))
    return closest if named.issubset(closest) and shown.intersection(closest) else []


def originals(copy: NotebookNode, name: str, lesson: NotebookNode) -> list[str | None]:
    """Return, for each cell of `copy`, the digest of the course's cell that it began as, if any."""
    added = copy.metadata.get("pdlib", {}).get("added", "").split()  # by the last update
    known = {text: text for text in _record(copy, name, lesson) + added}
    return [_named_by_id(cell) or known.get(digest(cell.source)) for cell in copy.cells]


def age(copy: NotebookNode, name: str, lesson: NotebookNode) -> Literal["older", "same", "other"]:
    """Compare the edition of a student's `copy` with that of the installed `lesson`."""
    had, (installed, *released) = _record(copy, name, lesson), _known(name, lesson)
    return "same" if had == installed else "older" if had in released else "other"
