"""The web book: a front page, the lessons and the manual, built by Sphinx."""

import re
import shutil
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat.v4 import new_markdown_cell, new_notebook, new_output
from sphinx.cmd.build import build_main

from pdlib import _course
from pdlib._cells import tags_of
from tools.lessons.build import METADATA
from tools.site.address import Address
from tools.site.downloads import ROOT
from tools.site.reading import Lesson, help_with
from tools.site.rendering import HERE, render

MANUAL = {
    "To look up": ["docs/sheet", "docs/notation", "docs/own-data", "data/README", "api"],
    "For teachers": [
        "docs/teaching",
        "docs/serving",
        "docs/presenting",
        "docs/grading",
        "docs/homework",
    ],
    "Behind the course": ["docs/numerics", "docs/performance", "docs/contributing", "CHANGELOG"],
}
SHOWCASE = re.compile(r"explore_degree\((?!.*held=False)")  # the front page speaks of validation
ANCHOR = re.compile(r"(?<=\]\(#)[^)\s]+")  # Jupyter keeps a heading's capitals, and Sphinx does not
SETUP = {"code_prompt_show": "Show the setup", "code_prompt_hide": "Hide the setup"}
RESULT = {"code_prompt_show": "Show the result", "code_prompt_hide": "Hide the result"}


def page(lesson: Lesson, address: Address) -> nbformat.NotebookNode:
    """Return the lesson with its links, live explorers, and a folded hint and solution."""
    cells = []
    for cell in deepcopy(lesson.cells):
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = ANCHOR.sub(lambda it: default_slugify(it[0]), cell.source)
        elif "exercise" in tags_of(cell):
            for title, body in help_with(cell).items():
                fold = f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
                cells.append(new_markdown_cell(fold))
        elif "explorer" in tags_of(cell):
            html = render("outputs.html", cell=cell, root="../")
            cell.outputs = [new_output("display_data", {"text/html": html})]
        elif "setup_notebook()" in cell.source:
            cell.metadata.update(tags=["hide-cell"], mystnb=SETUP)
        if "reveal" in tags_of(cell):
            cell.metadata.update(
                tags=["hide-output"], mystnb=cell.metadata.get("mystnb", {}) | RESULT
            )
    cells[0].source += "\n\n" + render("links.html", lesson=lesson, address=address)
    return new_notebook(cells=cells, metadata=METADATA)


def _contents(source: Path) -> dict[str, list[str]]:
    """Return the manual's pages in order. One that MANUAL does not place comes last."""
    pages = {path.relative_to(source).with_suffix("").as_posix() for path in source.rglob("*.*")}
    contents = {part: [name for name in names if name in pages] for part, names in MANUAL.items()}
    docs = {f"docs/{path.stem}" for path in source.glob("docs/*.md")}
    [*contents.values()][-1].extend(sorted(docs.difference(*contents.values())))
    return contents


def _stage(source: Path, lessons: list[Lesson], address: Address, wheel: str) -> None:
    """Lay the book's sources out as in the repository, so that relative links hold in both."""
    shutil.copytree(ROOT / "docs", source / "docs")
    for name in "data/README.md", "CHANGELOG.md":
        (source / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    shutil.copy(HERE / "api.rst", source)
    sheet = source / "docs/sheet.md"
    link = '\n\n<p class="links"><a href="../handouts/sheet.pdf">Print it (PDF)</a></p>\n\n'
    sheet.write_text(sheet.read_text("utf-8").replace("\n", link, 1), "utf-8")

    explorers = (cell for lesson in lessons for cell in lesson.explorers)
    showcase = next(cell for cell in explorers if SHOWCASE.match(cell.source))
    values = {
        "course": _course.read(),
        "lessons": lessons,
        "address": address,
        "wheel": wheel,
        "contents": _contents(source),
        "explorer": render("outputs.html", cell=showcase, root=""),
        "credit": (ROOT / "README.md").read_text("utf-8").split("\n## ")[-1],
    }
    for name in "index.md", "start.md":
        (source / name).write_text(render(name, **values), "utf-8")
    (source / "notebooks").mkdir()
    for lesson in lessons:
        nbformat.write(page(lesson, address), source / "notebooks" / f"{lesson.name}.ipynb")


def write(site: Path, lessons: list[Lesson], address: Address, wheel: str) -> None:
    with TemporaryDirectory() as scratch:
        source, html = Path(scratch, "source"), Path(scratch, "html")
        _stage(source, lessons, address, wheel)
        options = ["-q", "--fail-on-warning", "-c", HERE, "-d", Path(scratch, "doctrees")]
        if build_main([*map(str, options), str(source), str(html)]):
            sys.exit("The book has warnings or errors.")
        shutil.copytree(html, site, dirs_exist_ok=True)
    (site / ".nojekyll").touch()  # or GitHub Pages hides _static
