"""A student's first hour, in JupyterLab."""

import inspect
from pathlib import Path

import nbformat
import pytest
import sample
from lessons import LESSONS, each_lesson, has_picture, tagged
from playwright.sync_api import expect

from pdlib._lab.saving import WIDGET
from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES

FIRST = next(iter(LESSONS))
RELEASED = Path(__file__).parents[1] / "released"


def cell_at(page, name, cell):
    found = page.locator(".jp-Notebook .jp-Cell").nth(LESSONS[name].cells.index(cell))
    found.scroll_into_view_if_needed()
    return found


def expect_pictures_and_mathematics(page, name):
    for cell in LESSONS[name].cells:
        if cell in tagged(name, "reveal"):
            expect(cell_at(page, name, cell).locator(".jp-OutputPlaceholder")).to_be_visible()
        elif has_picture(cell):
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
    expect(page.locator(".jp-OutputPlaceholder")).to_have_count(0)

    explorer = cell_at(page, name, tagged(name, "explorer")[0])
    picture = explorer.locator("img")
    for handle in explorer.locator(".noUi-handle").all()[::-1]:
        before = picture.screenshot()
        address = picture.get_attribute("src")
        at_the_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        handle.press("ArrowLeft" if at_the_end else "ArrowRight")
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

    saved = lab.save(page, name)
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


def test_a_result_is_folded_until_its_cell_runs(lab, page, screenshot):
    lab.open(page, sample.write(lab.folder).name)
    folded = page.locator(".jp-OutputPlaceholder .jp-Placeholder-contentContainer")
    expect(folded).to_have_count(2)
    for sign in folded.all():
        assert "Run this cell" in sign.evaluate("it => getComputedStyle(it, '::before').content")
    screenshot("sample-lab")
    seen = page.locator(".jp-Notebook").inner_text()
    assert "Long prose" in seen and not any(it in seen for it in ("42", "valley", "Brief"))
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator(".jp-OutputArea").get_by_text("42")).to_be_visible()
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


@pytest.mark.parametrize("edition", ["0.1.0", "0.2.0", "foreign"])
def test_a_double_click_opens_a_polls_source_only_outside_the_course(lab, page, edition):
    if edition == "foreign":
        notebook = nbformat.read(sample.write(lab.folder, "foreign.ipynb"), 4)
        notebook.cells[1].source = "import pdlibrary  # not: import pdlib"
    else:
        notebook = nbformat.read(RELEASED / edition / "01_peak_demand.ipynb", 4)
    nbformat.write(notebook, lab.folder / f"{edition}.ipynb")
    lab.open(page, f"{edition}.ipynb")
    cells = page.locator(".jp-MarkdownCell")
    cells.filter(has=page.locator("details")).first.locator("summary").first.dblclick()
    cells.locator("h1").dblclick()
    expect(cells.first.locator(".cm-content")).to_be_visible()
    editing = "jupyterapp.shell.currentWidget.content.widgets.filter(it => it.rendered === false)"
    assert page.evaluate(f"{editing}.length") == (2 if edition == "foreign" else 1)
    expect(page.locator(".pdlib-talk")).to_have_count(0)
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
