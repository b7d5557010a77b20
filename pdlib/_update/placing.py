"""Find a student's work in their copy of a lesson, and its place in a new edition."""

import ast
import re
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from textwrap import shorten
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from pdlib._cells import tags_of
from pdlib._update import names
from pdlib._update.editions import digest

NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell}


@dataclass
class Work:
    """A student's cell. A whole `place` replaces the lesson's cell there; a half lies between."""

    cell: NotebookNode
    kind: Literal["answer", "added cell", "edited cell"]
    place: float
    label: str
    under: str  # the heading that it followed
    number: int  # where it was in the student's copy


def code_of(*cells: NotebookNode) -> list[ast.stmt]:
    sources = (cell.source for cell in cells if cell.cell_type == "code")
    return [statement for source in sources for statement in names.statements(source)]


def _heading(cell: NotebookNode) -> str | None:
    found = cell.cell_type == "markdown" and re.match(r"#+ +(.+)", cell.source)
    return found[1] if found else None


def exercises_in(cells: list[NotebookNode]) -> dict[str, int]:
    return {
        found[1]: number
        for number, cell in enumerate(cells)
        if "exercise" in tags_of(cell) and (found := re.search(r"check\((\w+)\)\s*$", cell.source))
    }


def _answer_cell(name: str, cells: list[NotebookNode], began: list[str | None]) -> int | None:
    """Find an exercise's own cell or, if that is gone, the cell that took over from it."""
    ranked = []
    for number, cell in enumerate(cells):
        defines = bool(re.search(rf"(?m)^(def {name}\(|{name} *=)", cell.source))
        checks, tagged = f"check({name})" in cell.source, "exercise" in tags_of(cell)
        if cell.cell_type == "code" and (defines or (tagged and checks)):
            ranked.append((tagged, began[number] is not None, checks, number))
    return max(ranked)[-1] if ranked else None


def _end_of_section(heading: str, lesson: list[NotebookNode]) -> float | None:
    starts = [(number, text) for number, cell in enumerate(lesson) if (text := _heading(cell))]
    heading, texts = heading.casefold(), [text.casefold() for _, text in starts]
    longer = [text for text in texts if heading in text]
    for match in get_close_matches(heading, texts, n=1, cutoff=0.8) or longer:
        return [*(number for number, _ in starts), len(lesson)][texts.index(match) + 1] - 0.5
    return None


def _own_copy(cell: NotebookNode, replaced: NotebookNode | None) -> NotebookNode:
    """Copy a cell in today's format, with the id of the cell that it replaces or a new one."""
    copy = NEW_CELL.get(cell.cell_type, new_raw_cell)()
    copy.update({key: cell[key] for key in cell.keys() & {*copy, "attachments"} - {"id"}})
    if replaced:
        copy.id, copy.metadata = replaced.id, deepcopy(replaced.metadata)
    else:
        copy.metadata["tags"] = [tag for tag in tags_of(cell) if tag != "exercise"]
    if copy.cell_type == "code":  # with this tag, Run All goes on past an error in the cell
        copy.metadata["tags"] = sorted({*tags_of(copy), "raises-exception"})
    return copy


def find_work(
    cells: list[NotebookNode], began: list[str | None], lesson: list[NotebookNode]
) -> list[Work]:
    """Pick out the student's cells, and give each a place in `lesson`, or just beyond its end."""
    stubs = exercises_in(lesson)
    answers = {_answer_cell(name, cells, began): name for name in stubs}
    texts: list[str | None] = [digest(cell.source) for cell in lesson]
    settings = next((n for n, cell in enumerate(lesson) if "settings" in tags_of(cell)), None)
    nowhere = len(lesson) + 0.5
    found: list[Work] = []
    place, under = -0.5, "The start"
    for number, (cell, original) in enumerate(zip(cells, began, strict=True)):
        twin = texts.index(original) if texts.count(original) == 1 else None
        twin = stubs[answers[number]] if number in answers else twin
        heading = _heading(cell) if original else None
        under = heading or under
        if twin is not None:
            place = twin + 0.5
        elif settings is not None and "settings" in tags_of(cell):
            place = settings + 0.5
        elif heading:
            place = _end_of_section(heading, lesson) or nowhere
            following = next((n for n in range(number + 1, len(cells)) if began[n]), -1)
            if following in answers:
                place = stubs[answers[following]] - 0.5
        if original == digest(cell.source) or not cell.source.strip():
            continue

        label = f"“{shorten(cell.source.strip().splitlines()[0], 50, placeholder='…')}”"
        work = Work(cell, "edited cell" if original else "added cell", place, label, under, number)
        if number in answers:
            work = Work(cell, "answer", stubs[answers[number]], answers[number], under, number)
        elif "exercise" in tags_of(cell) and original:
            work.place = nowhere
        elif (
            twin is not None
            and all(other.place != twin for other in found)
            and names.sets(*code_of(cell)) >= names.sets(*code_of(lesson[twin]))
        ):
            work.place = twin
        work.cell = _own_copy(cell, None if work.place % 1 else lesson[int(work.place)])
        if original and work.place % 1:
            work.cell.metadata["slideshow"] = {"slide_type": "skip"}
        found.append(work)
    _helpers_first(found)
    return found


def _helpers_first(found: list[Work]) -> None:
    """Move an added cell ahead of the student's later cells that need it."""
    for number, work in reversed(list(enumerate(found))):
        wanted = names.sets(*code_of(work.cell)) if work.kind == "added cell" else set()
        for later in found[number + 1 :]:
            if later.place < work.place and wanted & names.needs(code_of(later.cell)):
                work.place = later.place if later.place % 1 else later.place - 0.5
            wanted -= names.sets(*code_of(later.cell))
