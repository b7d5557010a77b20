"""Step through every slide in jupyterlab-deck, as a lecturer would."""

from lessons import each_lesson, slides, tagged
from playwright.sync_api import expect

SHOWN = ".jp-Cell.jp-deck-mod-onscreen.jp-deck-mod-visible"
OVERFLOWS = """cells => cells.flatMap(cell => [cell, ...cell.querySelectorAll(
        "img, table, pre, mjx-container, .cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-child"
    )]).filter(part => {
        const box = part.getBoundingClientRect();
        return box.height > 0 && (
            box.top < 0 || box.bottom > innerHeight || box.left < 0 || box.right > innerWidth
            || (part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 2)
        );
    }).map(part => part.className || part.tagName)"""


@each_lesson
def test_every_slide_fits_and_shows_something(presenting_lab, page, screenshot, name):
    presenting_lab.open(page, name)
    expect(page.locator("body")).to_have_attribute("data-jp-deck-mode", "presenting")
    shown, problems = page.locator(SHOWN), {}
    expect(shown.locator("h1")).to_be_visible()
    page.keyboard.press("Shift+R")
    expect(page.locator(".noUi-handle").first).to_be_attached()
    expect(shown.locator("h1")).to_be_visible(timeout=90_000)
    page.wait_for_function("jupyterapp.shell.currentWidget.content.selectedCells.length === 1")

    for number, cells in enumerate(slides(name), 1):
        title = cells[0].source.splitlines()[0].lstrip("# ")
        expect(shown.first.locator("h1, h2, h3")).to_contain_text(title.split("$")[0].split("`")[0])
        for _ in cells[1:]:
            page.keyboard.press("ArrowRight")
        expect(shown).to_have_count(len(cells))
        expect(shown.locator("mjx-container, img, pre, table, li, details").last).to_be_attached()
        if cells[-1] in tagged(name, "explorer"):
            address = shown.locator("img").get_attribute("src")
            shown.locator(".noUi-handle").last.press("ArrowRight")
            expect(shown.locator("img")).not_to_have_attribute("src", address)
        for option in shown.locator("summary").all():
            option.click()
        page.wait_for_timeout(150)
        screenshot(f"slide-{name[:2]}-{number:02}")
        if overflowing := shown.evaluate_all(OVERFLOWS):
            problems[title] = overflowing
        page.keyboard.press("Space")
    assert problems == {}

    page.keyboard.press("Home")
    expect(shown.locator("h1")).to_be_visible()
    page.keyboard.press("q")
    expect(page.locator("#jp-top-panel")).to_be_visible()
    presenting_lab.command(page, "deck:start")  # the next lesson's page reads that setting
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
