"""PDFs: each lesson with its answers at the back, and the course on one sheet."""

import re
import shutil
import sys
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from nbformat import NotebookNode as Cell
from playwright.sync_api import Error, Page, sync_playwright

from pdlib._cells import CHECK, tags_of
from tools.site.address import Address
from tools.site.downloads import ROOT
from tools.site.reading import Lesson, help_with
from tools.site.rendering import render

FOLD = re.compile(r"<details>\s*<summary>(.*?)</summary>\s*(.*?)\s*</details>\s*", re.DOTALL)
FOOTER = """<div style="width: 100%; font: 8pt sans-serif; color: #595959; text-align: center">
<span class="title"></span> · <span class="pageNumber"></span></div>"""


@dataclass
class Answer:
    heading: str
    text: str


def _take_answer(cell: Cell) -> str:
    """Leave only the question in `cell`, and return its answer, if it has one."""
    if "exercise" in tags_of(cell):
        answer = "**Hint.** {Hint}\n\n{Solution}".format_map(help_with(cell))
        cell.source = CHECK.sub("", cell.source).rstrip().removesuffix("...").rstrip()
        return answer
    if not {"poll", "recall", "problem"}.intersection(tags_of(cell)):
        cell.source = FOLD.sub(lambda it: it[0].replace("<details>", "<details open>"), cell.source)
        return ""
    answers, folds = [], list(FOLD.finditer(cell.source))
    is_list = "problem" not in tags_of(cell)
    for letter, fold in zip(ascii_uppercase, folds, strict=False):
        mark = f"({letter}) " * is_list
        question = f"{mark}{fold[1].removeprefix(f'{letter}. ')}\n\n" * is_list
        cell.source = cell.source.replace(fold[0], question)
        title = f"**{fold[1]}**\n\n" * (len(folds) > 1)
        answers.append((mark or title) + fold[2])
    return "\n\n".join(answers)


def as_html(lesson: Lesson, address: Address) -> str:
    lesson, answers, heading = deepcopy(lesson), [], ""
    for cell in lesson.cells:
        cell.metadata.pop("recording", None)
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            heading = cell.source.splitlines()[0].lstrip("# ")
            cell.metadata.anchor = heading.replace(" ", "-")  # as in Jupyter
        if text := _take_answer(cell):
            answers.append(Answer(heading, text))
            cell.metadata.answer = len(answers)
    html = render("handout.html", lesson=lesson, answers=answers, address=address)
    link = rf'<a href="{address.url}/notebooks/\1.html">\2</a>' if address.url else r"\2"
    return re.sub(r'<a href="(\w+)\.ipynb">(.*?)</a>', link, html)


def typeset(page: Page, html: str, site: Path) -> None:
    page.goto("about:blank")  # a new window object, since MathJax starts only once in each
    page.set_content(html)
    page.add_script_tag(path=site / "_static/mathjax/tex-svg-full.js")
    page.evaluate("MathJax.startup.promise")


def _print(page: Page, path: Path) -> None:
    page.pdf(
        path=path,
        prefer_css_page_size=True,
        display_header_footer=True,
        header_template="<span></span>",
        footer_template=FOOTER,
        outline=True,
        tagged=True,
    )


def write(site: Path, lessons: list[Lesson], address: Address) -> None:
    documents = {lesson.name: as_html(lesson, address) for lesson in lessons}
    documents["sheet"] = render("sheet.html", text=(ROOT / "docs/sheet.md").read_text("utf-8"))
    with sync_playwright() as playwright:
        try:
            program = shutil.which("chromium") or shutil.which("chromium-browser")
            page = playwright.chromium.launch(executable_path=program).new_page()
        except Error as error:
            advice = f"Put it on PATH, or run: {sys.executable} -m playwright install chromium"
            sys.exit(f"{error.message.splitlines()[0]}\nThe handouts need chromium. {advice}")
        for name, html in documents.items():
            typeset(page, html, site)
            _print(page, site / "handouts" / f"{name}.pdf")
