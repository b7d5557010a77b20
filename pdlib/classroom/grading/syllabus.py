"""Which exercises a notebook is graded on, whatever its file is called."""

import json
import re
import runpy
from collections.abc import Collection
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from pdlib._cells import checks_in
from pdlib._update import copies, editions
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.exercises import EXERCISES

# The exercises of each lesson, in each release. A student may have deleted some.
RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
DEFINED = re.compile(r"(?m)^[ \t]*(?:def +|(?=\w+ *= *lambda\b))(\w+)")


def private_exercises(file: Path | None) -> dict[str, Exercise]:
    """Run an instructor's file, and return what its list `EXERCISES` holds."""
    if file is None:
        return {}
    found = runpy.run_path(str(file)).get("EXERCISES")
    if not isinstance(found, list | tuple) or {type(each) for each in found} != {Exercise}:
        raise ValueError("it must define a list, EXERCISES = [Exercise(...), ...]")
    named = {each.name: each for each in found}
    if len(named) < len(found) or "<lambda>" in named:
        raise ValueError("each solution must be a def with a name of its own")
    return named


def named_in(cell: NotebookNode) -> list[str]:
    """Name what a code cell defines or checks."""
    return DEFINED.findall(cell.source) + checks_in(cell) if cell.cell_type == "code" else []


def _checked(notebook: NotebookNode) -> list[str]:
    return [name for cell in notebook.cells for name in checks_in(cell)]


def _digests(notebook: NotebookNode) -> set[str]:
    return {editions.digest(cell.source) for cell in notebook.cells}


@cache
def _editions() -> list[tuple[set[str], list[str]]]:
    """Return the digests of the cells, and the exercises, of each lesson in each known edition."""
    known = []
    for path in copies.lessons():
        lesson = editions.read(path.read_bytes())
        known.append((_digests(lesson), _checked(lesson)))
    for version, lessons in RELEASED.items():
        for file, names in lessons.items():
            known.append((set(editions.RELEASED[version][file].split()), names.split()))
    return known


def assigned(notebook: NotebookNode, private: Collection[str]) -> list[str]:
    """Name the exercises of `notebook`, with those that the student has deleted from a lesson."""
    cells = _digests(notebook)
    edition, names = max(_editions(), key=lambda it: len(it[0] & cells) / len(it[0] | cells))
    if len(edition & cells) < len(edition) / 4:  # it is no lesson, or little of one is left
        names = [] if private else [name for cell in notebook.cells for name in named_in(cell)]
    names = [name for name in [*names, *_checked(notebook)] if name in EXERCISES]
    return list(dict.fromkeys([*names, *private]))
