"""Read a lesson's source text, and work out each cell's role from its place and its heading."""

import re
from pathlib import Path
from typing import Any

import jupytext

from pdlib._cells import tags_of
from pdlib._paths import NOTEBOOKS

SOURCE = NOTEBOOKS / "source"
QUOTE = re.compile("«(.+?)»")  # a Python expression, with an optional :format
SECTION = re.compile(r"## (Part \d|Further)")
HEADINGS = {
    "Exercise": "task",
    "Problem": "problem",
    "Poll": "poll",
    "Recall": "recall",
    "By pencil": "pencil",
}
OFF_SLIDES = {"task", "problem", "recall", "exercise", "further", "claim", "aside"}

WORDS_A_MINUTE = 130
MINUTES = {"code": 0.75, "poll": 1, "pencil": 2, "explorer": 3, "problem": 4, "exercise": 5}

Cell = Any


def _tag(cell: Cell, further: bool) -> None:
    if cell.cell_type == "markdown":
        roles = {tag: cell.source.startswith(f"### {start}") for start, tag in HEADINGS.items()}
    else:
        roles = {
            "exercise": bool(re.search(r"(?m)^check\(\w+\)\Z", cell.source)),
            "explorer": cell.source.startswith("explore_"),
        }
    found = [tag for tag, holds in (roles | {"further": further}).items() if holds]
    if found:
        cell.metadata.tags = [*tags_of(cell), *found]


def read(path: Path) -> list[Cell]:
    """Return the cells of a source file, tagged and given their slide types.

    A heading starts a slide, the first code cell under it is the slide's one fragment, and the
    prose under it is the speaker's notes.
    """
    cells, further, on_slide, has_code = jupytext.read(path).cells, False, False, False
    for cell in cells:
        heading = cell.cell_type == "markdown" and cell.source.startswith("#")
        further = further or cell.source.startswith("## Further")
        _tag(cell, further)
        shown = not OFF_SLIDES.intersection(tags_of(cell)) and "setup_notebook()" not in cell.source
        if heading:
            on_slide, has_code, kind = shown, False, "slide"
        elif cell.cell_type == "markdown":
            kind = "notes"
        else:
            kind, has_code = "skip" if has_code else "fragment", has_code or shown
        cell.metadata.slideshow = {"slide_type": kind if shown and on_slide else "skip"}
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.pop("alt")}}
    _state_minutes(cells)
    return cells


def sections(cells: list[Cell]) -> list[list[Cell]]:
    """Cut a lesson into its opening, its Parts and its Further sections."""
    found: list[list[Cell]] = [[]]
    for cell in cells:
        if cell.cell_type == "markdown" and SECTION.match(cell.source):
            found.append([])
        found[-1].append(cell)
    return found


def minutes(cells: list[Cell]) -> int:
    """Return the time that a student needs for `cells`, by the rule in docs/teaching.md."""
    total = 0.0
    for cell in cells:
        if cell.cell_type == "markdown":
            total += len(re.sub(r"(?s)\$\$.*?\$\$", "", cell.source).split()) / WORDS_A_MINUTE
        if "claim" not in tags_of(cell):
            total += max(MINUTES.get(role, 0) for role in [cell.cell_type, *tags_of(cell)])
    return 5 * round(total / 5)


def _state_minutes(cells: list[Cell]) -> None:
    for section in sections(cells):
        first = section[0]
        first.source = first.source.replace("MINUTES", f"«{minutes(section)}»")
