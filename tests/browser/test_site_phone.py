"""Figures and sliders on a phone, upright and sideways."""

from pathlib import Path

import pytest
from built_site import SITE, move_a_slider, visit, written_alt_texts
from lessons import LESSONS, each_notebook
from playwright.sync_api import expect
from serving import serve

PIXELS = 100 / 72  # to a point
SMALLEST = {"img": 9, ".live-figure": 11}  # points, in a figure and in an explorer
SCALE = """it => it.getBoundingClientRect().width / (it.naturalWidth ?? it.viewBox.baseVal.width)"""
CENTER = "it => it.scrollIntoView({block: 'center', behavior: 'instant'})"


@pytest.fixture(scope="module")
def address():
    with serve(SITE) as url:
        yield url


@pytest.fixture(params=[(390, 664), (844, 340)], ids=["upright", "sideways"])
def page(browser, request):
    screen = dict(zip(["width", "height"], request.param, strict=True))
    with browser.new_context(viewport=screen, has_touch=True, is_mobile=True) as context:
        yield context.new_page()


@each_notebook
def test_a_tap_makes_each_figure_legible_and_sliders_stay_in_view(address, page, screenshot, name):
    visit(page, f"{address}/notebooks/{Path(name).stem}.html")
    page.locator("article details").evaluate_all("all => all.forEach(it => it.open = true)")
    figures, dialog = page.locator("article .enlargeable"), page.locator("dialog[open]")
    expect(figures).to_have_count(len(written_alt_texts(LESSONS[name].cells)))
    screen, bar = page.viewport_size, page.locator(".bd-header-article").bounding_box()["height"]
    for number, figure in enumerate(figures.all()):
        figure.evaluate(CENTER)
        kind = ".live-figure" if figure.locator(".live-explorer").count() else "img"
        expect(figure.locator(kind)).to_be_visible()
        box = figure.locator("img" if kind == "img" else ".live-player").bounding_box()
        assert box["height"] <= screen["height"] - bar
        assert box["x"] + box["width"] <= screen["width"]

        figure.locator(kind).tap()
        place = page.evaluate("scrollY")
        assert dialog.locator(kind).evaluate(SCALE) * SMALLEST[kind] * PIXELS >= 11 - 1e-3
        assert dialog.locator(kind).bounding_box()["x"] >= 0  # or no drag would reach its left
        if kind != "img":
            for part in *dialog.get_by_role("slider").all(), dialog.locator(".live-view"):
                expect(part).to_be_in_viewport(ratio=0.99)
            move_a_slider(dialog)
            screenshot(f"phone-{screen['width']}-{name[:2]}-{number}")
        dialog.get_by_role("button", name="Close").tap()
        expect(figure.locator(kind)).to_be_in_viewport()
        expect(page.locator(".enlarged")).to_have_count(0)
        assert page.evaluate("scrollY") == place


def test_a_keyboard_enlarges_a_figure_and_gets_back(address, page):
    visit(page, f"{address}/index.html")
    sign = page.get_by_role("button", name="Tap to enlarge")
    sign.press("Enter")
    move_a_slider(page.locator("dialog[open]"))
    page.keyboard.press("Escape")
    expect(sign).to_be_focused()
    move_a_slider(page.locator("article .live-explorer"))
    expect(page.locator("article [role=status]")).to_contain_text("validation error")
