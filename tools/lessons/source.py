"""Read a lesson's source text, and work out each cell's role from its place and its heading."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import jupytext

from pdlib._cells import checks_in, tags_of
from pdlib._paths import NOTEBOOKS

SOURCE = NOTEBOOKS / "source"
QUOTE = re.compile("«(.+?)»")  # a Python expression, with an optional :format
SLIDE_LINE = re.compile(r"(?m)^%(?: (.*))?$\n?")  # a comment to MyST, and a slide's words to us
SECTION = re.compile(r"## (Part \d|Takeaways|The fast route|Your turn|More practice|Further)")
EXPLORER = re.compile(r"(?m)^explore_\w+")  # the call with which an explorer's cell ends
ANSWER = "<details><summary>Worked answer</summary>"
FOLDED = (
    "<details><summary>What this shows"
    ' <span class="in-jupyter">(run the cell first)</span></summary>'
)
OPENINGS = {
    "task": "### Exercise",
    "problem": ("### Problem", "### Fix the bug", "## Your turn", ANSWER),
    "poll": "### Poll",
    "recall": "### Recall",
    "pencil": "### By pencil",
    "practice": ("## More practice", "## The fast route"),
}
OFF_SLIDES = {"task", "problem", "recall", "exercise", "practice", "further", "claim", "aside"}

MINUTES_TO_START = 5
WORDS_A_MINUTE = 60
MINUTES_A_LINE = 0.5
MINUTES = {"poll": 2, "pencil": 4, "explorer": 3, "exercise": 7, "yours": 20}
MINUTES_FOR = {"$$": 0.75, ANSWER: 2}  # a displayed formula has two such marks

Cell = Any


def _tag(cell: Cell, further: bool) -> None:
    if cell.cell_type == "markdown":
        roles = {tag: cell.source.startswith(start) for tag, start in OPENINGS.items()}
    else:
        roles = {
            "exercise": bool(checks_in(cell)) and "claim" not in tags_of(cell),
            "explorer": bool(EXPLORER.search(cell.source)),
        }
    found = [tag for tag, holds in (roles | {"further": further}).items() if holds]
    if found:
        cell.metadata.tags = [*tags_of(cell), *found]


def _take_words(cell: Cell) -> str:
    """Remove the slide's own words from a Markdown cell, and return them."""
    words = "\n".join(SLIDE_LINE.findall(cell.source))
    cell.source = re.sub(r"\n{3,}", "\n\n", SLIDE_LINE.sub("", cell.source)).strip()
    return words


def _lay_out_slide(heading: Cell, *under: Cell) -> None:
    """Show the heading, its first code cell, and any later words. Other prose is the notes."""
    on_slide, has_code = not OFF_SLIDES.intersection(tags_of(heading)), False
    for cell in heading, *under:
        words = _take_words(cell) if cell.cell_type == "markdown" else ""
        if not on_slide or OFF_SLIDES.intersection(tags_of(cell)):
            kind = "skip"
        elif cell is heading:
            kind, words = "slide", words and f"{cell.source.splitlines()[0]}\n\n{words}"
        elif cell.cell_type == "markdown":
            kind = "fragment" if words else "notes"
        elif has_code or "setup_notebook()" in cell.source:
            kind = "skip"
        else:
            kind, has_code = "fragment", True
        cell.metadata.slideshow = {"slide_type": kind} | ({"words": words} if words else {})


def _fold_results(passage: list[Cell]) -> None:
    """Fold the output of a cell that answers a question, and the prose that discusses it."""
    shown = [cell for cell in passage if "claim" not in tags_of(cell)]
    for cell, after in pairwise(shown):
        if "reveal" in tags_of(cell):  # running the cell unfolds its output
            cell.metadata.update(collapsed=True, jupyter={"outputs_hidden": True})
            after.source = f"{FOLDED}\n\n{after.source}\n\n</details>"


def _cut(cells: list[Cell], start: str | re.Pattern[str]) -> list[list[Cell]]:
    found: list[list[Cell]] = []
    for cell in cells:
        if not found or (cell.cell_type == "markdown" and re.match(start, cell.source)):
            found.append([])
        found[-1].append(cell)
    return found


def sections(cells: list[Cell]) -> list[list[Cell]]:
    """Cut a lesson into its opening, its Parts, its closing sections and its Further sections."""
    return _cut(cells, SECTION)


def passages(cells: list[Cell]) -> list[list[Cell]]:
    """Cut a lesson at every heading."""
    return _cut(cells, "#")


def minutes(cells: list[Cell]) -> int:
    """Return the time that a student needs for `cells`, by the rule in docs/teaching.md."""
    total: float = MINUTES_TO_START
    for cell in cells:
        if cell.cell_type == "markdown":
            prose = re.sub(r"(?s)\$\$.*?\$\$|«.*?»|\|", "", cell.source)
            total += len(prose.split()) / WORDS_A_MINUTE
            total += sum(cell.source.count(mark) * each for mark, each in MINUTES_FOR.items())
        elif not {"claim", "exercise"} & set(tags_of(cell)):
            total += len(cell.source.splitlines()) * MINUTES_A_LINE
        total += sum(MINUTES.get(role, 0) for role in tags_of(cell))
    return 5 * round(total / 5)


def read(path: Path) -> list[Cell]:
    """Return the cells of a source file, tagged and given their slides and their times."""
    cells, further = jupytext.read(path).cells, False
    for cell in cells:
        further = further or cell.source.startswith("## Further")
        _tag(cell, further)
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.pop("alt")}}
    for passage in passages(cells):
        _lay_out_slide(*passage)
        _fold_results(passage)
    for first, *rest in sections(cells):
        first.source = first.source.replace("MINUTES", f"«{minutes([first, *rest])}»")
    return cells
