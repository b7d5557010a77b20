"""Build the web book and the reveal.js decks in site/. Run it with `make site`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter
from sphinx.cmd.build import build_main

from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
# The site carries its own copies of these, so that it needs no other host.
VENDORED = {
    "mathjax@3.2.2": ["LICENSE", "es5/tex-svg-full.js"],
    "reveal.js@5.2.1": ["LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"],
}


def vendor(static: Path) -> None:
    npm, cache = shutil.which("npm"), ROOT / "build" / "npm"
    if npm is None:
        sys.exit("The site needs npm, to fetch MathJax and reveal.js. Install Node.js.")
    quiet = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run([npm, "install", "--prefix", cache, *quiet, *VENDORED], check=True)
    for package, files in VENDORED.items():
        name = package.split("@")[0]
        (static / name).mkdir(parents=True)
        for file in files:
            shutil.copy(cache / "node_modules" / name / file, static / name)


def as_page(lesson: Path) -> Any:
    """Return the lesson with a link to its deck, and a folded hint and solution for each stub."""
    notebook, cells = nbformat.read(lesson, 4), []
    notebook.cells[0].source += (
        f'\n\n<a href="{lesson.stem}.slides.html">Open as slides</a>. '
        "To move the sliders and check your answers, [run the course](../index.md)."
    )
    for cell in notebook.cells:
        cells.append(cell)
        if "exercise" in cell.metadata.get("tags", []):
            exercise, cell.outputs = EXERCISES[re.findall(r"check\((\w+)\)", cell.source)[0]], []
            hint = re.sub(r"([*_\[<`])", r"\\\1", exercise.hint)
            folds = {"Hint": hint, "Solution": f"```python\n{solution_text(exercise)}```"}
            for title, body in folds.items():
                fold = f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
                cells.append(nbformat.v4.new_markdown_cell(fold))
    notebook.cells = cells
    return notebook


def stage(source: Path) -> None:
    """Lay the book's sources out as in the repository, so that relative links hold in both."""
    shutil.copytree(ROOT / "docs", source / "docs")
    for name in "data/README.md", "CHANGELOG.md":
        (source / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    shutil.copy(HERE / "api.rst", source)
    front = (ROOT / "README.md").read_text("utf-8") + (HERE / "contents.md").read_text("utf-8")
    (source / "index.md").write_text(front, "utf-8")
    (source / "notebooks").mkdir()
    for lesson in LESSONS:
        nbformat.write(as_page(lesson), source / "notebooks" / lesson.name)


def write_decks(site: Path) -> None:
    exporter = HTMLExporter(
        template_file=str(HERE / "deck.html.j2"), exclude_anchor_links=True, theme="light"
    )
    resources = {"code_style": HtmlFormatter().get_style_defs(".highlight")}
    for lesson in LESSONS:
        html, _ = exporter.from_filename(str(lesson), dict(resources))
        deck = site / "notebooks" / f"{lesson.stem}.slides.html"
        deck.write_text(html.replace('.ipynb"', '.slides.html"'), "utf-8")


def main(site: Path) -> None:
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        stage(source)
        options = ["-q", "--fail-on-warning", "-c", HERE, "-d", Path(scratch, "doctrees")]
        if build_main([*map(str, options), str(source), str(Path(scratch, "html"))]):
            sys.exit("The book has warnings or errors.")
        shutil.copytree(Path(scratch, "html"), site, dirs_exist_ok=True)
    vendor(site / "_static")
    write_decks(site)
    (site / ".nojekyll").touch()  # or GitHub Pages hides _static
