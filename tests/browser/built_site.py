"""The site that `make site` built, for the tests that visit it."""

import re
from pathlib import Path

from lessons import has_picture
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "site"
NEEDS_A_KERNEL = re.compile(
    r"Shift ?\+ ?Enter|Restart Kernel|NameError`?, run|Double-click|\brun (\w+ ){0,3}cell", re.I
)


def visit(page, url):
    failed = []
    page.on("response", lambda it: it.status >= 400 and failed.append(it.url))
    page.on("pageerror", lambda error: failed.append(error.message))
    page.goto(url)
    page.evaluate("window.MathJax?.startup?.promise")
    assert [url for url in failed if "favicon" not in url] == []
    expect(page.locator("[data-mml-node=merror]")).to_have_count(0)


def alt_texts(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(it => it.naturalWidth && it.alt)")


def written_alt_texts(cells):
    return [cell.metadata.mystnb.image.alt for cell in cells if has_picture(cell)]


def move_a_slider(explorer):
    explorer.scroll_into_view_if_needed()
    slider, caption = explorer.get_by_role("slider").first, explorer.get_by_role("status")
    expect(slider).to_be_visible()
    before = caption.inner_text()
    slider.press("Home" if slider.input_value() != "0" else "End")
    expect(caption).not_to_have_text(before)
    slider.blur()


def open_speakers_window(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    preview = speaker.frame_locator("#current-slide iframe")
    expect(preview.locator(".reveal.ready")).to_be_visible()
    return speaker, preview
