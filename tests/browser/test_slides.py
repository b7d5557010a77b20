"""Give a talk with `pdlib start --present`, as a lecturer would."""

import shutil
import string
from pathlib import Path

import nbformat
import pytest
import sample
from lessons import each_lesson, slides
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

SCREENS = [(1920, 1080), (1024, 768), (1280, 720)]
SHOWN = ".pdlib-talk [data-pdlib=shown]"
OVERFLOWS = """cells => cells.flatMap(cell => [cell, ...cell.querySelectorAll(
        "img, table, pre, mjx-container, .cm-scroller, .jp-RenderedHTMLCommon, .jp-OutputArea-child"
    )]).filter(part => {
        const box = part.getBoundingClientRect();
        return box.height > 0 && (
            box.top < 0 || box.bottom > innerHeight || box.left < 0 || box.right > innerWidth
            || (part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 2)
        );
    }).map(part => part.className || part.tagName)"""
SCALE = "cell => cell.getBoundingClientRect().width / cell.offsetWidth"
SOURCES = "jupyterapp.shell.currentWidget.model.toJSON().cells.map(cell => cell.source)"
POLL = "## Poll\n\n" + "\n\n".join(
    f"<details><summary>Option {n}</summary>\n\nAnswer {n}\n\n</details>" for n in (1, 2)
)
EXPLORER = """import matplotlib.pyplot as plt
from pdlib.classroom.explorers.live import Control, Explorer
Explorer(plt.figure(figsize=(8, 3)), [], {"n": Control("n", range(11))}, lambda n: "")"""
TALK = [
    ("slide", "# A talk"),
    ("skip", "import time\ntime.sleep(1)\nsize = 6"),
    ("slide", "## Code"),
    ("fragment", "print(size * 7)"),
    ("notes", "Speak up."),
    ("slide", POLL),
    ("slide", "## A figure"),
    ("fragment", EXPLORER),
    ("slide", "## The end\n\n[Next](released.ipynb)"),
]


def write_talk(lab, name, cells):
    notebook = new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python"}})
    for kind, source in cells:
        new_cell = new_markdown_cell if source[0] in "#S" else new_code_cell
        notebook.cells.append(new_cell(source, metadata={"slideshow": {"slide_type": kind}}))
    nbformat.write(notebook, lab.folder / name)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def settle(page):
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")


def run_lesson(page):
    press(page, "Shift+R")
    expect(page.locator("#pdlib-status")).to_contain_text("Running")
    expect(page.locator("#pdlib-status")).not_to_contain_text("Running", timeout=180_000)


@pytest.fixture
def begin(presenting_lab, page):
    """Open a notebook as slides, and return the cells on screen."""

    def begin(name, cells=None):
        if cells:
            write_talk(presenting_lab, name, cells)
        presenting_lab.open(page, name)
        expect(page.locator(SHOWN).locator("h1:visible")).to_be_visible()
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        return page.locator(SHOWN)

    yield begin
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


@each_lesson
def test_every_slide_fits_with_large_text(begin, page, screenshot, name):
    shown, problems = begin(name), {}
    run_lesson(page)
    expect(page.locator("#pdlib-status")).to_be_empty()
    for number, cells in enumerate(slides(name), 1):
        title = cells[0].source.splitlines()[0].lstrip("# ")
        expect(shown.first.locator("h1, h2, h3").filter(visible=True)).to_contain_text(
            title.split("$")[0].split("`")[0]
        )
        press(page, *["ArrowRight"] * len(cells[1:]))
        expect(shown).to_have_count(len(cells))
        press(page, *"123456789"[: shown.locator("summary:visible").count()])
        # The layout is the same on every screen, so the slides take the sizes in turn.
        width, height = SCREENS[number % len(SCREENS)]
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        screenshot(f"slide-{name[:2]}-{number:02}")
        if overflowing := shown.evaluate_all(OVERFLOWS):
            problems[title] = overflowing
        if (scale := shown.first.evaluate(SCALE) * 1280 / width) < 0.85:
            problems[title] = f"shrunk to {scale:.0%}"
        press(page, "Space")
    assert problems == {}


def test_prose_grows_with_the_height_of_the_screen(begin, page):
    shown = begin("prose.ipynb", TALK)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        assert shown.first.evaluate(SCALE) == pytest.approx(1.25 * height / 720, abs=0.01)


def test_edit_run_and_explore_in_place_on_each_screen(begin, page, screenshot):
    shown = begin("edit.ipynb", TALK)
    press(page, "Space", "Space")
    run_lesson(page)
    expect(shown.locator(".jp-OutputArea")).to_have_text("42")
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        assert shown.first.evaluate(SCALE) == pytest.approx(width / 1020, abs=0.01)
        shown.locator(".cm-content:visible").click()
        press(page, "ArrowUp", "ArrowDown", "Control+a")
        page.keyboard.type(f"size * {width}")
        press(page, "Shift+Enter")
        expect(shown.locator(".jp-OutputArea")).to_contain_text(str(6 * width))
        expect(shown.locator("h2")).to_be_in_viewport()

        press(page, "PageDown", "PageDown", "PageDown")
        handle, track = shown.get_by_role("slider"), shown.locator(".noUi-base").bounding_box()
        picture = shown.locator("img").get_attribute("src")
        page.mouse.click(track["x"] + 0.7 * track["width"], track["y"] + track["height"] / 2)
        expect(handle).to_have_attribute("aria-valuenow", "7.0")
        handle.press("ArrowLeft")
        expect(handle).to_have_attribute("aria-valuenow", "6.0")
        expect(shown.locator("img")).not_to_have_attribute("src", picture)

        expect(shown.locator("img")).not_to_have_css("clip-path", "none")
        handle.blur()
        expect(handle).not_to_have_css("background-color", "rgb(255, 255, 255)")

        expect(shown.last.locator(".cm-content")).to_be_hidden()
        press(page, "c")
        shown.last.locator(".cm-content").click()
        press(page, "Shift+Enter")
        expect(handle).to_have_attribute("aria-valuenow", "0.0")
        settle(page)
        screenshot(f"code-{width}")
        assert shown.evaluate_all(OVERFLOWS) == []
        expect(page.locator("#pdlib-status")).to_be_empty()
        press(page, "PageUp", "PageUp", "PageUp")


def test_no_stray_key_changes_the_notebook(begin, page):
    shown = begin("keys.ipynb", TALK)
    run_lesson(page)
    letters = string.ascii_lowercase.replace("q", "")
    keys = [*letters, *"dd00123", "Enter", "x", "Delete", "Backspace", "Shift+M", "Control+Shift+-"]
    press(page, "Space", "Space")
    shown.locator("h2").dblclick()
    press(page, *["Tab", "x"] * 8, *["Shift+Tab", "x"] * 8)
    press(page, *keys, "Escape", "Alt+Enter", "Control+Shift+ArrowUp", "End", "PageUp")
    shown.get_by_role("slider").click()
    press(page, "x", *keys, "Escape")

    press(page, "b")
    expect(page.locator("#pdlib-blank")).to_be_visible()
    press(page, "PageDown")
    expect(page.locator("#pdlib-blank")).to_be_hidden()
    expect(shown.locator("h2")).to_contain_text("A figure")

    press(page, "q")
    page.get_by_role("menuitem", name="File", exact=True).hover()
    press(page, "x", "b", "a", "Space")
    expect(shown.locator("h2")).to_contain_text("A figure")
    assert page.evaluate(SOURCES) == [source for _, source in TALK]


def test_a_failing_cell_is_shown_and_the_place_is_kept(begin, page, screenshot):
    shown = begin("fails.ipynb", [*TALK[:1], ("skip", TALK[1][1] + " / 0"), *TALK[2:]])
    press(page, "Space", "Space")
    run_lesson(page)
    expect(shown).to_contain_text("ZeroDivisionError")
    screenshot("failure")
    press(page, "Space")
    expect(shown.last).to_contain_text("size * 7")
    expect(page.locator("#pdlib-status")).to_contain_text("failed")

    press(page, "f")
    shown.locator(".cm-content").click()
    press(page, "Control+End", "Backspace", "2", "Shift+Enter")
    expect(page.locator("#pdlib-status")).to_be_empty()
    run_lesson(page)
    expect(shown.locator(".jp-OutputArea")).to_have_text("21.0")


def test_an_endless_cell_and_a_dead_kernel_do_not_end_the_talk(begin, page):
    cells = [TALK[0], ("fragment", "print('before')"), ("fragment", "6 * 7")]
    shown = begin("endless.ipynb", cells)
    press(page, "Space", "Shift+Enter")
    expect(shown.locator(".jp-OutputArea")).to_have_text("before")
    shown.last.locator(".cm-content").fill("print('started', flush=True)\nwhile True: pass")
    press(page, "Shift+Enter")
    expect(shown.locator(".jp-OutputArea")).to_contain_text("started")
    press(page, "i")
    expect(page.locator("#pdlib-status")).to_contain_text("Stopped")
    expect(shown.locator(".jp-OutputArea")).to_have_text("before")

    shown.last.locator(".cm-content").fill("import os; os._exit(1)")
    press(page, "Shift+Enter")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(page.locator("#pdlib-status")).not_to_contain_text("Running")
    shown.last.locator(".cm-content").fill("pass")
    press(page, "PageDown", "Shift+R")
    expect(shown.last.locator(".jp-OutputArea")).to_contain_text("42")


def test_a_run_stops_even_if_python_misses_the_interrupt(begin, page):
    deaf = """import time
try:
    print("started", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    pass"""
    shown = begin("deaf.ipynb", [TALK[0], ("fragment", deaf), ("fragment", "6 * 7")])
    press(page, "End", "Shift+R")
    expect(shown.locator(".jp-OutputArea").first).to_contain_text("started")
    press(page, "i")
    expect(page.locator("#pdlib-status")).to_contain_text("Stopped")
    expect(shown.last).not_to_contain_text("42")


def test_a_slide_first_runs_what_a_fresh_kernel_lacks(begin, page):
    cells = [*TALK[:3], ("fragment", "size += 1\nprint(size)")]
    output = begin("fresh.ipynb", cells).locator(".jp-OutputArea")
    press(page, "End")
    for _ in "first kernel", "restarted":
        for size in "7", "8":
            press(page, "Shift+Enter")
            expect(output).to_have_text(size)
            expect(page.locator("#pdlib-status")).to_be_empty()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")


def test_after_leaving_the_notebook_fits_its_panel(begin, page):
    begin("leave.ipynb", TALK)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        press(page, "q")
        settle(page)
        panel, notebook = (
            page.locator(it).bounding_box() for it in (".pdlib-talk", ".jp-Notebook")
        )
        for side, room in ("width", width), ("height", height):
            assert 0.8 * panel[side] < notebook[side] <= panel[side] < room
        page.get_by_text("Back to the slides").click()


def test_next_opens_a_released_lesson_and_a_reload_keeps_the_place(begin, page, presenting_lab):
    released = Path(__file__).parents[1] / "released/0.1.0/02_polynomial_fits.ipynb"
    shutil.copy(released, presenting_lab.folder / "released.ipynb")
    shown = begin("next.ipynb", TALK)
    press(page, "End")
    page.reload()
    shown.get_by_role("link", name="Next").click()
    expect(shown.locator("h1")).to_contain_text("2.")
    covered = """() => [1, innerWidth - 1].flatMap(x => [1, innerHeight - 1].map(
        y => Boolean(document.elementFromPoint(x, y).closest(".pdlib-talk"))))"""
    for _ in range(3):
        assert page.evaluate(covered) == [True] * 4
        press(page, "Space")
    expect(shown.locator("h1")).to_have_count(0)


def test_a_slide_shows_its_words_and_its_result_and_leaves_the_file_alone(
    begin, page, presenting_lab, screenshot
):
    shown = begin(sample.write(presenting_lab.folder).name)
    press(page, "Space", "Space")
    expect(shown.locator("li mjx-container")).to_be_visible()
    expect(shown.get_by_role("table")).to_be_visible()
    for step in "42", "Brief words conclude.":
        expect(page.locator(".pdlib-talk").get_by_text(step)).to_be_hidden()
        press(page, "Space")
        expect(shown.get_by_text(step)).to_be_visible()
    screenshot("sample-slide")
    assert "Long" not in "".join(shown.all_inner_texts())
    press(page, "Space", "Space")
    expect(shown.locator(".jp-RenderedImage img")).to_be_visible()
    press(page, "Space")
    expect(shown.locator("summary:visible")).to_have_count(2)
    press(page, "2")
    expect(shown.locator("details[open] p")).to_have_text(["Brief B"])

    run_lesson(page)
    saved = presenting_lab.save(page, sample.NAME).cells
    assert [(it.source, it.metadata) for it in saved] == [
        (it.source, it.metadata) for it in sample.CELLS
    ]
    press(page, "q")
    expect(page.locator(".jp-OutputPlaceholder")).to_have_count(2)
    seen = page.locator(".pdlib-talk").inner_text()
    assert "Long prose concludes." in seen and "Brief" not in seen

    cell = "jupyterapp.shell.currentWidget.model.cells.get(8)"
    page.evaluate(f"{cell}.setMetadata('slideshow', {{slide_type: 'slide', words: 'New words'}})")
    page.get_by_text("Back to the slides").click()
    expect(shown.get_by_text("New words")).to_be_visible()
