"""A lesson as it is read with no kernel: on a page, on a slide or on paper."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from io import BytesIO
from itertools import takewhile
from pathlib import Path

import nbformat
from nbformat import NotebookNode as Cell
from PIL import Image

from pdlib._cells import checks_in, tags_of
from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.explorers.live import NOTE_HEIGHT

IN_JUPYTER = re.compile(r' ?<span class="in-jupyter">.*?</span>')  # words that need a kernel


@dataclass
class Lesson:
    name: str
    cells: list[Cell]

    @property
    def title(self) -> str:
        return self.cells[0].source.splitlines()[0].removeprefix("# ")

    @property
    def question(self) -> str:
        """The first line in bold or italics that asks something. A teacher may add others."""
        found = re.search(r"(?m)^\*+([^\s*].*\?)\*+ *$", self.cells[0].source)
        return found[1] if found else ""

    @property
    def has_deck(self) -> bool:
        return self.name[0].isdigit()

    @property
    def explorers(self) -> list[Cell]:
        return [cell for cell in self.cells if "explorer" in tags_of(cell)]


def help_with(exercise: Cell) -> dict[str, str]:
    """Return the hint and the solution of an exercise's cell, in Markdown."""
    found = EXERCISES[checks_in(exercise)[0]]
    hint = re.sub(r"([*_\[<`])", r"\\\1", found.hint)
    return {"Hint": hint, "Solution": f"```python\n{solution_text(found)}```"}


def _without_note(png: str) -> str:
    picture = Image.open(BytesIO(b64decode(png)))
    picture.crop((0, 0, picture.width, picture.height - NOTE_HEIGHT)).save(file := BytesIO(), "png")
    return b64encode(file.getvalue()).decode()


def read(path: Path) -> Lesson:
    """Return the lesson without what only makes sense in Jupyter."""
    cells = nbformat.read(path, 4).cells
    opening = list(takewhile(lambda cell: cell.cell_type == "markdown", cells))
    cells = [cell for cell in cells if not (cell in opening and "aside" in tags_of(cell))]
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    for cell in takewhile(lambda cell: not cell.source.startswith("## "), prose):
        cell.source = re.sub(r"^###", "##", cell.source)  # a page may not skip a level of heading
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = IN_JUPYTER.sub("", cell.source)
        if words := cell.metadata.slideshow.get("words"):
            cell.metadata.slideshow.words = IN_JUPYTER.sub("", words)
        if "exercise" in tags_of(cell):
            cell.outputs = []
        if "explorer" in tags_of(cell):
            data = cell.outputs[0].data
            data["image/png"] = _without_note(data["image/png"])
    return Lesson(path.stem, cells)
