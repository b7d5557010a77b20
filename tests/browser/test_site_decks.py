"""The reveal.js decks, with the speaker's window."""

from io import BytesIO
from pathlib import Path

import pytest
from built_site import (
    NEEDS_A_KERNEL,
    SITE,
    alt_texts,
    move_a_slider,
    open_speakers_window,
    visit,
    written_alt_texts,
)
from lessons import LESSONS, each_lesson, slides
from playwright.sync_api import expect
from pypdf import PdfReader
from serving import serve

from pdlib._cells import tags_of

FITS = """async () => {
    await new Promise(done => setTimeout(() => requestAnimationFrame(done)));
    const slide = Reveal.getCurrentSlide(), box = slide.getBoundingClientRect();
    const foot = document.querySelector("nav").getBoundingClientRect();
    return box.top >= 0 && box.bottom <= foot.top && slide.scrollWidth <= slide.clientWidth
        && slide.firstElementChild.style.zoom >= 0.7;
}"""


@pytest.fixture(scope="module")
def address():
    with serve(SITE) as url:
        yield url


def first(address, tag):
    """Return the address of the course's first slide that has a cell with this tag."""
    numbered = ((name, *it) for name in LESSONS for it in enumerate(slides(name)))
    return next(
        deck(address, name, number)
        for name, number, cells in numbered
        if any(tag in tags_of(cell) for cell in cells)
    )


def deck(address, name, number=0):
    return f"{address}/notebooks/{Path(name).stem}.slides.html#/{number}"


@each_lesson
def test_a_lessons_deck(address, page, screenshot, name):
    visit(page, deck(address, name))
    shown = [cell for slide in slides(name) for cell in slide]
    assert alt_texts(page, "img") == written_alt_texts(shown)
    assert not NEEDS_A_KERNEL.findall(page.locator(".slides").text_content())
    slide = page.locator("section.present")
    for number, cells in enumerate(slides(name), 1):
        for _ in cells[1:]:
            page.keyboard.press("Space")
        for option in range(slide.locator("summary:visible").count()):
            page.keyboard.press(str(option + 1))
        expect(slide.locator("details:not([open]):visible")).to_have_count(0)
        if any("explorer" in tags_of(cell) for cell in cells):
            move_a_slider(slide.locator(".live-explorer"))
        screenshot(f"deck-{name[:2]}-{number:02}")
        expect(page.locator(".slide-number")).to_have_text(f"{number} / {len(slides(name))}")
        assert len(slide.inner_text()) > 5 and "$" not in slide.inner_text()
        assert page.evaluate(FITS), cells[0].source
        page.keyboard.press("Space")
    assert page.evaluate("Reveal.isLastSlide()")
    assert page.get_by_text("Back to the book").get_attribute("href") == f"{Path(name).stem}.html"


def test_a_double_click_opens_one_answer(address, page):
    visit(page, first(address, "poll"))
    page.locator("section.present summary").first.dblclick()
    expect(page.locator("details[open]")).to_have_count(1)
    page.keyboard.press("Space")
    expect(page.locator("section.past details[open]")).to_have_count(1)


def test_the_room_follows_the_speakers_polls(address, page):
    for place in address, SITE.as_uri():
        visit(page, first(place, "poll"))
        page.keyboard.press("2")
        speaker, preview = open_speakers_window(page)
        expect(preview.locator("details[open] summary")).to_contain_text(["B."])
        speaker.keyboard.press("1")
        expect(page.locator("details[open] summary")).to_contain_text(["A.", "B."])
        preview.locator("section.present summary").nth(1).click()
        expect(page.locator("details[open] summary")).to_have_count(1)
        speaker.close()


def test_the_room_follows_the_speakers_sliders(address, page):
    visit(page, first(address, "explorer"))
    speaker, preview = open_speakers_window(page)
    speaker.keyboard.press("Space")
    move_a_slider(preview.locator("section.present .live-explorer"))
    caption = preview.locator("section.present [role=status]").inner_text()
    expect(page.locator("section.present [role=status]")).to_have_text(caption)


@each_lesson
def test_a_printed_deck_has_a_page_for_each_slide(address, page, name):
    visit(page, deck(address, name, 3))
    pages = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == len(slides(name))
