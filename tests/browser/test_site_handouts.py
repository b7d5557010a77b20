"""The PDFs hold all of a lesson once, within the margins, and the answers only at the back."""

import re
from pathlib import Path
from unicodedata import normalize

from built_site import NEEDS_A_KERNEL, SITE
from lessons import LESSONS, each_notebook, has_picture, tagged
from pypdf import PdfReader

from tools.site import handouts, reading
from tools.site.address import Address

PRINTED_WIDTH = 642  # A4 within the margins, in CSS pixels


def letters(text):
    return re.sub(r"[^A-Za-z0-9]", "", normalize("NFKC", text))


def text_of(pdf):
    """Return the text without each page's foot, which ends in the page's number."""
    feet = (f"{pdf.metadata.title} · {number}" for number in range(1, len(pdf.pages) + 1))
    pages = zip(pdf.pages, feet, strict=True)
    return "\n".join(page.extract_text().replace(foot, "") for page, foot in pages)


@each_notebook
def test_a_handout_holds_its_lesson(name):
    pdf, cells = PdfReader(SITE / "handouts" / f"{Path(name).stem}.pdf"), LESSONS[name].cells
    assert pdf.metadata.title == cells[0].source.splitlines()[0][2:]
    assert sum(len(page.images) for page in pdf.pages) == sum(map(has_picture, cells))
    text = text_of(pdf)
    assert not re.findall(r"\$|\\(?!n)[a-z]{3}", text) and not NEEDS_A_KERNEL.findall(text)

    front, _, back = map(letters, text.partition("\nAnswers\n"))
    rest = front
    for cell in cells:
        if cell.cell_type == "code":
            code = letters(re.sub(r"check\(\w+\)$", "", cell.source))
            assert code in rest, cell.source
            rest = rest.partition(code)[2]
    questions = [cell for tag in ("recall", "poll", "problem") for cell in tagged(name, tag)]
    questions = [cell for cell in questions if "<details>" in cell.source]
    folded = " ".join(cell.source.partition("</summary>")[2] for cell in questions)
    folded = re.sub(r"<summary>.*?</summary>", "", folded)
    for phrase in re.findall(r"[A-Za-z ,]{50,}", re.sub(r"\$.*?\$", "$", folded)):
        assert letters(phrase) in back
    assert not re.search(r"\([A-D]\) (Yes|No)\.", text.partition("\nAnswers\n")[0])
    asked = len(questions) + len(tagged(name, "exercise"))
    assert re.findall(r"Answer(\d+)isattheback", front) == [str(n + 1) for n in range(asked)]
    assert back.count("Hint") == len(tagged(name, "exercise"))
    links = [it["/A"]["/URI"] for page in pdf.pages for it in page.get("/Annots", []) if "/A" in it]
    assert all(link.startswith("http") for link in links)


@each_notebook
def test_nothing_reaches_into_the_margin(page, name):
    page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    lesson = reading.read(SITE.parent / "notebooks" / name)
    handouts.typeset(page, handouts.as_html(lesson, Address()), SITE)
    assert (page.locator("mjx-container").count() > 0) == any("$" in c.source for c in lesson.cells)
    assert page.evaluate("document.documentElement.scrollWidth") == PRINTED_WIDTH


def test_the_sheet_has_two_sides():
    pdf = PdfReader(SITE / "handouts" / "sheet.pdf")
    assert len(pdf.pages) <= 2
    last_row = (SITE.parent / "docs" / "sheet.md").read_text("utf-8").splitlines()[-1]
    assert letters(last_row) in letters(text_of(pdf))
