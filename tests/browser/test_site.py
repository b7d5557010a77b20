"""The web book and the reveal.js decks that `make site` built."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from lessons import LESSONS, each_lesson, has_picture, slides, tagged
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "site"
FITS = """() => {
    const slide = Reveal.getCurrentSlide(), box = slide.getBoundingClientRect();
    return box.top >= 0 && box.bottom <= innerHeight && slide.scrollWidth <= slide.clientWidth;
}"""


@pytest.fixture(scope="module")
def address():
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def visit(page, url):
    failed = []
    page.on("response", lambda it: it.status >= 400 and failed.append(it.url))
    page.goto(url)
    page.evaluate("window.MathJax?.startup.promise")
    assert [url for url in failed if "favicon" not in url] == []
    expect(page.locator("[data-mml-node=merror]")).to_have_count(0)


def alt_texts(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(it => it.naturalWidth && it.alt)")


def written_alt_texts(cells):
    return [cell.metadata.mystnb.image.alt for cell in cells if has_picture(cell)]


@each_lesson
@pytest.mark.parametrize("width", [1280, 375])
def test_a_lessons_page(address, page, screenshot, name, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, f"{address}/notebooks/{Path(name).stem}.html")
    article = page.locator("article")
    assert alt_texts(page, "article img") == written_alt_texts(LESSONS[name].cells)
    assert article.locator(".math").count() == article.locator(".math > mjx-container").count() > 5
    assert "$" not in article.inner_text() and "Axes '" not in article.inner_text()

    solutions = article.locator("details", has_text="def ")
    expect(solutions).to_have_count(len(tagged(name, "exercise")))
    for fold in solutions.first, article.locator("details", has_text="Yes.").first:
        expect(fold.locator("p, pre").first).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.locator("p, pre").first).to_be_visible()
    screenshot(f"page-{width}-{name[:2]}")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@each_lesson
def test_a_lessons_deck(address, page, screenshot, name):
    visit(page, f"{address}/notebooks/{Path(name).stem}.html")
    visit(page, page.get_by_text("Open as slides").evaluate("link => link.href"))
    shown = [cell for slide in slides(name) for cell in slide]
    assert alt_texts(page, "img") == written_alt_texts(shown)
    for number, cells in enumerate(slides(name), 1):
        for _ in cells[1:]:
            page.keyboard.press("Space")
        slide = page.locator("section.present")
        slide.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
        page.wait_for_timeout(250)
        screenshot(f"deck-{name[:2]}-{number:02}")
        assert len(slide.inner_text()) > 5 and "$" not in slide.inner_text()
        assert page.evaluate(FITS), cells[0].source
        page.keyboard.press("Space")
    assert page.evaluate("Reveal.isLastSlide()")


def test_search_finds_a_lesson_and_the_reference(address, page, screenshot):
    visit(page, f"{address}/index.html")
    screenshot("page-front")
    assert all(alt_texts(page, "article img"))
    visit(page, f"{address}/search.html?q=subgradient")
    expect(page.locator("#search-results")).to_contain_text("Nonlinear classification")
    visit(page, f"{address}/api.html#pdlib.sweep")
    screenshot("page-api")
    for name in "pdlib.sweep", "pdlib.KernelRidge.fit", "pdlib.plots.plot_fit":
        expect(page.locator(f"[id='{name}']")).to_be_visible()
