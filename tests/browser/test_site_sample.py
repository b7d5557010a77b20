"""Each kind of cell, in the book, in a deck and in a handout."""

import shutil

import nbformat
import pytest
import sample
from built_site import open_speakers_window, visit
from nbformat.v4 import new_notebook
from playwright.sync_api import expect
from serving import serve
from sphinx.cmd.build import build_main

from tools.site import book, decks, handouts, reading, vendor
from tools.site.address import Address
from tools.site.downloads import ROOT
from tools.site.rendering import HERE

OTHER = sample.text("slide", "# Another", words="# Its words")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return reading.read(sample.write(tmp_path_factory.mktemp("lesson")))


@pytest.fixture(scope="module")
def site(lesson, tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    nbformat.write(book.page(lesson, Address()), source / "index.ipynb")
    orphan = new_notebook(cells=[OTHER], metadata={"orphan": True})
    nbformat.write(orphan, source / "10_other.ipynb")
    assert build_main(["-q", "--fail-on-warning", "-c", str(HERE), str(source), str(site)]) == 0
    vendor.write(site / "_static")
    for file in ROOT.glob("tools/live/player.*"):
        shutil.copy(file, site / "_static")
    other = reading.Lesson("10_other", [OTHER])
    decks.write(site / "notebooks", [lesson, other])
    return site


@pytest.fixture(scope="module")
def address(site):
    with serve(site) as url:
        yield url


def test_the_book_shows_the_prose_and_folds_each_answer(address, page, screenshot):
    visit(page, f"{address}/index.html")
    article = page.locator("article")
    screenshot("sample-book", full_page=True)
    assert "Brief" not in article.text_content()
    seen = article.inner_text()
    assert all(it in seen for it in ("Long prose concludes", "size * 7", "broken", "# Your code"))
    assert not any(it in seen for it in ("42", "mended", "doubled", "2 * 3"))
    expect(article.get_by_alt_text("Teal")).to_be_hidden()
    for sign in article.get_by_text("Show the result").all():
        sign.click()
    expect(article.get_by_text("42")).to_be_visible()
    expect(article.get_by_alt_text("Teal")).to_be_visible()


def test_a_deck_shows_the_words_and_keeps_the_prose_as_notes(address, page, screenshot):
    visit(page, f"{address}/notebooks/09_sample.slides.html#/2")
    slide = page.locator("section.present")
    expect(slide.locator("li mjx-container")).to_be_visible()
    expect(slide.get_by_role("table")).to_be_visible()
    for step in "42", "Brief words conclude.":
        expect(slide.get_by_text(step)).to_be_hidden()
        page.keyboard.press("Space")
        expect(slide.get_by_text(step)).to_be_visible()
    screenshot("sample-deck")
    assert "Long" not in slide.inner_text()
    notes = open_speakers_window(page)[0].locator(".speaker-controls-notes .value")
    for prose in "Long prose asks it.", "Long prose concludes.":
        expect(notes).to_contain_text(prose)
    expect(notes.locator("mjx-container > svg")).to_be_visible()
    expect(notes.locator("math")).to_have_count(0)  # a formula's spoken copy
    page.evaluate("Reveal.slide(4)")
    page.keyboard.press("2")
    expect(slide.locator("details[open] p")).to_have_text(["Brief B"])


@pytest.mark.parametrize("served", [True, False])
@pytest.mark.parametrize("in_the_room", [True, False])
def test_the_speakers_window_follows_next(address, site, page, served, in_the_room):
    visit(page, f"{address if served else site.as_uri()}/notebooks/09_sample.slides.html#/5")
    speaker, preview = open_speakers_window(page)
    (page if in_the_room else preview).get_by_role("link", name="Next").click()
    for window in page, preview, speaker.frame_locator("#upcoming-slide iframe"):
        expect(window.locator("section.present > * > h1")).to_have_text("Its words")
    expect(speaker.locator(".speaker-controls-notes .value")).to_have_text("Another")


def test_search_quotes_a_sentence(address, page):
    for query, quote in ("concluded", "Long prose concludes."), ("pdlib", "What is it for?"):
        visit(page, f"{address}/search.html?q={query}")
        expect(page.locator("#search-results .context")).to_have_text(quote)


def test_on_a_phone_the_contents_close_on_the_chosen_section(address, page):
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, f"{address}/index.html")
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_text("Your turn").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("article").get_by_text("Double the size.")).to_be_in_viewport()


def test_a_handout_prints_results_and_notes_with_answers_at_the_back(
    lesson, site, page, screenshot
):
    handouts.typeset(page, handouts.as_html(lesson, Address()), site)
    screenshot("sample-handout", full_page=True)
    front, back = page.locator("body").inner_text().split("\nAnswers\n")
    assert all(it in front for it in ("42", "2 * 3", "broken", "# Your code"))
    assert not any(it in front for it in ("Brief", "```", "mended", "doubled", "Long A"))
    expect(page.locator("#Your-turn")).to_contain_text("Double the size.")
    assert all(it in back for it in ("2. Fix the bug", "mended", "3. Your turn", "doubled"))
    expect(page.get_by_alt_text("Teal")).to_be_visible()
