"""An instructor's own edition."""

import pytest
import sample
from built_site import visit
from lessons import LESSONS
from playwright.sync_api import expect

from pdlib import _course
from tools.site import book, byline, decks, handouts, reading, vendor
from tools.site.address import Address
from tools.site.reading import Lesson

TITLE, NAME = "<b>Stats</b> *301* & $5 or $6 #", '<i>Dr.</i> "Ü" \\(x\\) </script>'
BYLINE = f"{TITLE} · {NAME}"


@pytest.mark.parametrize(
    "added", ["", "\nStats 101", "\n\nStats 101", "\n\n**Stats 101**", "\n\n* Stuck? Ask *us?*"]
)
def test_a_line_under_the_title_is_not_the_question(added):
    opening = sample.text("slide", f"# 9. A sample{added}\n\n**It bends. Why?**\n\n*And how?*")
    lesson = Lesson("09_sample", [opening])
    assert (lesson.title, lesson.question) == ("9. A sample", "It bends. Why?")


def test_every_lesson_has_a_question():
    assert all(Lesson(name, lesson.cells).question for name, lesson in LESSONS.items())


def test_the_site_shows_the_title_and_the_name_as_text(page, tmp_path, monkeypatch, screenshot):
    monkeypatch.setattr(_course, "SETTING", tmp_path / "course.toml")
    _course.SETTING.write_text(f"title = '{TITLE}'\ninstructor = '{NAME}'", "utf-8")
    lessons, site = (
        [reading.read(book.ROOT / "notebooks" / it) for it in LESSONS],
        tmp_path / "site",
    )
    for lesson in lessons:
        byline.sign(lesson)
    book.write(site, lessons, Address(), "p.whl")
    decks.write(site / "notebooks", lessons)
    vendor.write(site / "_static")

    visit(page, (site / "index.html").as_uri())
    screenshot("edition-front")
    expect(page.locator("article h1")).to_contain_text(TITLE)
    expect(page.locator(".navbar-brand")).to_have_text(TITLE)
    expect(page.locator("h1 + .byline")).to_have_text(NAME)
    expect(page.locator("article table")).to_contain_text(lessons[0].question)
    for kind in "html", "slides.html":
        visit(page, (site / f"notebooks/{lessons[0].name}.{kind}").as_uri())
        screenshot(f"edition-{kind}")
        expect(page.locator("h1 + .byline:visible")).to_have_text(BYLINE)
        assert kind != "html" or TITLE in page.title()
    handouts.typeset(page, handouts.as_html(lessons[0], Address()), site)
    expect(page.locator("h1 + .byline")).to_have_text(BYLINE)


def test_jupyterlab_shows_them_on_the_slide_and_in_the_notebook(signed_lab, page, screenshot):
    signed_lab.open(page, next(iter(LESSONS)))
    expect(page.locator("#pdlib-status")).to_be_attached()
    for view in "slide", "notebook":
        title = page.locator(".pdlib-lesson h1:visible")
        shown = title.evaluate("it => getComputedStyle(it, '::after').content")
        assert shown == r'"<b>301</b> · A \\ \"B\""'
        screenshot(f"edition-{view}")
        page.keyboard.press("q")
