"""A student's first hour, in JupyterLab."""

import inspect

import nbformat
from lessons import LESSONS, each_lesson, has_picture, tagged
from playwright.sync_api import expect

from pdlib._lab.saving import WIDGET
from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES

FIRST = next(iter(LESSONS))


def cell_at(page, name, cell):
    found = page.locator(".jp-Notebook .jp-Cell").nth(LESSONS[name].cells.index(cell))
    found.scroll_into_view_if_needed()
    return found


def expect_pictures_and_mathematics(page, name):
    for cell in LESSONS[name].cells:
        if has_picture(cell):
            picture = cell_at(page, name, cell).locator(".jp-RenderedImage img")
            expect(picture).not_to_have_js_property("naturalWidth", 0)
        elif cell.cell_type == "markdown" and "$" in cell.source:
            text = cell_at(page, name, cell).locator(".jp-RenderedMarkdown")
            expect(text.locator("mjx-container").first).to_be_attached()
            expect(text).not_to_contain_text("$")
    expect(page.locator("mjx-merror, .jupyter-widgets-error-widget")).to_have_count(0)
    expect(page.locator(".jp-Notebook")).not_to_contain_text("model not found")
    expect(page.locator(".jp-Notebook")).not_to_contain_text("Axes '")  # a figure's summary


def answer(page, cell, code):
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


@each_lesson
def test_read_run_explore_answer_and_reopen(lab, page, screenshot, name):
    lab.open(page, name)
    expect_pictures_and_mathematics(page, name)

    lab.command(page, "notebook:run-all-cells")
    code = [cell for cell in LESSONS[name].cells if cell.cell_type == "code"]
    expect(page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(f"[{len(code)}]:")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    explorer = cell_at(page, name, tagged(name, "explorer")[0])
    picture = explorer.locator("img")
    for handle in explorer.locator(".noUi-handle").all()[::-1]:
        before = picture.screenshot()
        address = picture.get_attribute("src")
        handle.press("ArrowRight")
        expect(picture).not_to_have_attribute("src", address)
        page.wait_for_timeout(300)
        assert picture.screenshot() != before
    expect(explorer.locator(".noUi-handle").first).to_be_visible()
    screenshot(f"lab-{name[:2]}-explorer")

    stub = tagged(name, "exercise")[0]
    exercise, function = cell_at(page, name, stub), stub.source.split("check(")[1].rstrip(")")
    expect(exercise).to_contain_text("not attempted yet")
    solution = EXERCISES[function].solution
    arguments = ", ".join(inspect.signature(solution).parameters)
    broken = f"def {function}({arguments}):\n    return {{}}['<b>oops</b>']\ncheck({function})"
    expect(answer(page, exercise, broken)).to_contain_text("line 2: return {}['<b>oops</b>']")
    expect(answer(page, exercise, stub.source.replace("...", "return 1"))).to_contain_text("✗")
    screenshot(f"lab-{name[:2]}-exercise")
    right = f"{solution_text(EXERCISES[function])}\ncheck({function})"
    expect(answer(page, exercise, right)).to_contain_text("✓")

    lab.command(page, "docmanager:save")
    saved = nbformat.read(lab.folder / name, 4)
    assert right in [cell.source for cell in saved.cells]
    assert WIDGET not in nbformat.writes(saved)
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.open(page, name)
    expect(cell_at(page, name, tagged(name, "explorer")[0]).locator("img")).to_be_visible()
    expect(page.locator(".jp-Notebook")).not_to_contain_text("model not found")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def test_a_poll_unfolds_one_answer_at_a_time_in_the_dark_theme(lab, page, screenshot):
    lab.open(page, FIRST)
    lab.command(page, "apputils:change-theme", {"theme": "JupyterLab Dark"})
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    options = cell_at(page, FIRST, tagged(FIRST, "poll")[0]).locator("details")
    options.first.locator("summary").click()
    expect(options.first.locator("p")).to_be_visible()
    expect(options.last.locator("p")).to_be_hidden()
    screenshot("lab-dark-poll")
    lab.command(page, "notebook:run-all-cells")
    explorer = cell_at(page, FIRST, tagged(FIRST, "explorer")[0])
    expect(explorer.locator(".noUi-handle").first).to_be_visible()
    screenshot("lab-dark-explorer")
    lab.command(page, "apputils:change-theme", {"theme": "JupyterLab Light"})
