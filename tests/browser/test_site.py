"""The web book."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from built_site import (
    NEEDS_A_KERNEL,
    SITE,
    alt_texts,
    move_a_slider,
    visit,
    written_alt_texts,
)
from lessons import LESSONS, each_notebook, tagged
from playwright.sync_api import expect
from serving import serve

import pdlib
from pdlib import classroom, plots
from pdlib._paths import NOTEBOOKS
from tools.site.address import Address, locate
from tools.site.reading import Lesson, read
from tools.site.rendering import render

LAPTOP, PHONE, SMALL_PHONE = 1280, 375, 320
CLIPPED = """() => [...document.querySelectorAll("article *:not(mjx-container *)")]
    .filter(it => it.clientWidth > 1 && it.scrollWidth > it.clientWidth + 1)
    .filter(it => getComputedStyle(it).overflowX !== "visible")
    .map(it => [it.textContent.slice(0, 60), getComputedStyle(it, "::after").content])"""
SETTLED = """async () => {  // the theme slides its sidebars away
    const frames = async () => { for (let n = 3; n--;) await new Promise(requestAnimationFrame) };
    await frames();
    await Promise.allSettled(document.getAnimations().map(it => it.finished));
    await frames();
}"""
GAPS = """cells => cells.filter(it => it.nextElementSibling?.innerText && it.innerText).map(it => {
    const text = cell => { const all = new Range(); all.selectNodeContents(cell); return all; };
    const [left, right] = [it, it.nextElementSibling].map(it => text(it).getBoundingClientRect());
    return right.left - left.right;
})"""


@pytest.fixture(scope="module")
def address():
    with serve(SITE) as url:
        yield url


def assert_nothing_is_hidden_sideways(page, width):
    """Nothing scrolls on a laptop. On a phone, what does says so."""
    page.set_viewport_size({"width": width, "height": 800})
    signs = "false" if width == LAPTOP else "sign.includes('scroll')"
    page.evaluate(SETTLED)
    assert page.evaluate(f"({CLIPPED})().filter(([_, sign]) => !{signs})") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@each_notebook
def test_a_lessons_page(address, page, screenshot, name):
    visit(page, f"{address}/notebooks/{Path(name).stem}.html")
    article = page.locator("article")
    assert alt_texts(page, "article img") == written_alt_texts(LESSONS[name].cells)
    formulas = article.locator(".math").count()
    assert formulas == article.locator(".math > mjx-container").count()
    assert (formulas > 0) == any("$" in cell.source for cell in LESSONS[name].cells)
    assert "$" not in article.inner_text() and "Axes '" not in article.inner_text()

    answers = article.locator("details > p, details > div pre")
    expect(answers.filter(visible=True)).to_have_count(0)
    expect(article.get_by_text("Solution", exact=True)).to_have_count(len(tagged(name, "exercise")))
    article.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
    expect(answers.filter(visible=False)).to_have_count(0)
    assert not NEEDS_A_KERNEL.findall(article.inner_text())

    expect(article.locator(".live-explorer")).to_have_count(len(tagged(name, "explorer")))
    for explorer in article.locator(".live-explorer").all():
        move_a_slider(explorer)
    for width in LAPTOP, PHONE, SMALL_PHONE:
        assert_nothing_is_hidden_sideways(page, width)
        assert all(gap > 10 for gap in page.locator(".dataframe :is(th, td)").evaluate_all(GAPS))
        screenshot(f"page-{width}-{name[:2]}")


def test_the_manual_fits_a_phone(address, page):
    for path in [*SITE.glob("docs/*.html"), *(SITE / f"{it}.html" for it in ("start", "api"))]:
        visit(page, f"{address}/{path.relative_to(SITE).as_posix()}")
        for width in LAPTOP, PHONE:
            assert_nothing_is_hidden_sideways(page, width)


def test_the_front_page_has_an_explorer_and_leads_to_everything(address, page, screenshot):
    visit(page, f"{address}/index.html")
    expect(page.get_by_role("slider")).to_be_in_viewport()
    move_a_slider(page.locator(".live-explorer"))
    screenshot("page-front")
    links = page.locator(".bd-docs-nav a").evaluate_all("all => all.map(it => it.pathname)")
    names = [Path(link).stem for link in links]
    assert names[: len(LESSONS) + 2] == ["start", *(Path(name).stem for name in LESSONS), "sheet"]
    assert names.index("teaching") < names.index("grading") < names.index("contributing")
    assert {path.stem for path in SITE.parent.glob("docs/*.md")} < set(names)
    assert_nothing_is_hidden_sideways(page, PHONE)


def test_every_link_within_the_site_leads_to_a_file():
    for path in [it for it in SITE.rglob("*.html") if "_static" not in it.parts]:
        for link in BeautifulSoup(path.read_text("utf-8"), "html.parser").select("a[href]"):
            if not (target := urlsplit(link["href"])).scheme:
                assert not target.path.startswith("/"), "The site may be served from a subfolder."
                assert (path.parent / unquote(target.path)).exists(), (path.name, target.path)


def test_search_shows_no_tex(address, page):
    results = page.locator("#search-results")
    for query in "intercept", "bandwidth", "hinge", "transpose":
        visit(page, f"{address}/search.html?q={query}")
        expect(results).to_contain_text("Search finished")
        page.wait_for_load_state("networkidle")
        quotes = results.locator(".context").all_inner_texts()
        assert quotes and not any("\\" in quote for quote in quotes)


def test_the_reference_is_complete():
    reference = BeautifulSoup((SITE / "api.html").read_text("utf-8"), "html.parser")
    for module in pdlib, plots, classroom:
        for name in module.__all__:
            assert reference.find(id=f"{module.__name__}.{name}"), name
    attributes = {
        name for it in reference.select(".field-list strong") for name in it.text.split(", ")
    }
    assert {"theta_", "centers_", "bandwidth_", "alpha_"} <= attributes


@pytest.mark.parametrize(
    ("url", "command", "services"),
    [
        ("https://a.github.io/b", "https://a.github.io/b/downloads/p.whl", {"Colab", "Binder"}),
        ("https://example.org/b/", "https://example.org/b/downloads/p.whl", set()),
        ("", "p.whl", set()),
    ],
)
def test_the_way_in_suits_the_address(url, command, services):
    lessons = [Lesson(Path(name).stem, lesson.cells) for name, lesson in LESSONS.items()]
    text = render("start.md", lessons=lessons, address=locate(url, ""), wheel="p.whl")
    assert f"\npip install -U {command}\npdlib start\n" in text
    assert {name for name in ("Colab", "Binder") if f" · [{name}]" in text} == services
    assert ('href="downloads/p.whl"' in text) == (locate(url, "") == Address())


def test_no_order_to_run_a_cell_is_left_for_a_reader_without_a_kernel():
    order = re.compile(r"(?i)Shift\+Enter|\brun (\w+ ){1,2}cells?\b|double-click|in-jupyter")
    for name, notebook in LESSONS.items():
        prose = "\n".join(cell.source for cell in read(NOTEBOOKS / name).cells)
        assert not order.search(prose), name
        assert prose.count("<details>") == sum(c.source.count("<details>") for c in notebook.cells)
