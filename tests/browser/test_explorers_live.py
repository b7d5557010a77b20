"""Explorers in JupyterLab: moved, saved, exported, run again, and left without a kernel."""

from base64 import b64decode
from io import BytesIO

import nbformat
import numpy as np
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from pdlib import classroom
from pdlib._lab.saving import WIDGET

SETUP = """import gc, ipywidgets, numpy as np
from sklearn.datasets import make_blobs
from pdlib.classroom import *
from pdlib.classroom.exercises.common import workdays
from pdlib.plots import setup_notebook
setup_notebook()
X, y = workdays()
points, labels = make_blobs(40, centers=[(0, 0), (5, 4)], random_state=0)"""
ARGUMENTS = {
    "explore_boundary": "points, labels",
    "explore_margin": "points, labels",
    "explore_lift": "",
    "explore_sample": "lambda x: np.sin(2 * np.pi * x)",
    "explore_similarity": "[1, 2, 4], [3, 1, 2], [2, 0, 2], 1",
    "explore_threshold": "np.linspace(0, 1, 40), labels, 9",
}
NAMES = [name for name in classroom.__all__ if "explore_" in name]
CALLS = [f"{name}({ARGUMENTS.get(name, 'X, y')})" for name in NAMES]
OWN = """import matplotlib.pyplot as plt
figure, ax = plt.subplots()
(curve,) = ax.plot([0, 1], [0, 1])
def update(word):
    curve.set_ydata([0, 1 / len(word)])
    return "mine"
Explorer(figure, [curve], {"word": Control("<i>label</i>", ["<b>a</b>", "b", ""])}, update)"""
COUNT = """gc.collect()
sum(isinstance(it, ipywidgets.Widget) for it in gc.get_objects())"""


def open_new(lab, page, name, cells):
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), lab.folder / name)
    lab.open(page, name)
    lab.command(page, "notebook:run-all-cells")


@pytest.fixture
def run(lab, page, request):
    """Return a function that opens a notebook of these cells, runs it, and returns the cells."""
    name = f"{request.node.name}.ipynb"

    def start(*sources):
        open_new(lab, page, name, [new_code_cell(source) for source in (SETUP, *sources)])
        return [page.locator(".jp-Notebook .jp-Cell").nth(i + 1) for i in range(len(sources))]

    start.name = name
    yield start
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def nudge(cell, handle=0, key="ArrowRight"):
    """Move a slider by one stop, and return the new picture's address."""
    before = cell.locator("img").get_attribute("src")
    cell.locator(".noUi-handle").nth(handle).press(key)
    expect(cell.locator("img")).not_to_have_attribute("src", before)
    return cell.locator("img").get_attribute("src")


def rerun(lab, page, index):
    page.evaluate("i => jupyterapp.shell.currentWidget.content.activeCellIndex = i", index)
    lab.command(page, "notebook:run-cell")


def test_the_last_picture_survives_saving_reopening_and_export(lab, page, screenshot, run):
    cells, last = run(*CALLS), []
    for call, cell in zip(CALLS, cells, strict=True):
        cell.scroll_into_view_if_needed()
        expect(cell.locator(".noUi-handle").first).to_be_visible()
        for i, track in enumerate(cell.locator(".noUi-base").all()):
            assert track.bounding_box()["width"] > 400
            address = nudge(cell, i)
        last.append((address, cell.locator(".widget-label:visible").all_inner_texts()))
        expect(cell.locator(".jp-OutputArea :is(input, [contenteditable]):visible")).to_have_count(
            0
        )
        screenshot(call.split("(")[0])

    lab.command(page, "docmanager:save")
    saved = nbformat.read(lab.folder / run.name, 4)
    assert WIDGET not in nbformat.writes(saved)
    html, _ = HTMLExporter().from_notebook_node(saved)
    for cell, (address, words) in zip(saved.cells[1:], last, strict=True):
        (output,) = cell.outputs
        assert output.data["image/jpeg"] == address.split(",")[1] and address in html
        for label, value in zip(words[::2], words[1::2], strict=True):
            assert f"{label} = {value}" in output.data["text/plain"]

    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.open(page, run.name)
    for cell, (address, _) in zip(cells, last, strict=True):
        cell.scroll_into_view_if_needed()
        expect(cell.locator("img")).to_have_attribute("src", address)
        expect(cell).not_to_contain_text("model not found")
    screenshot("explorer-reopened")


def test_a_drag_ends_on_its_last_stop_and_the_page_keeps_still(page, run):
    (cell,) = run("explore_split(X, y)")
    handle, track = cell.locator(".noUi-handle").first, cell.locator(".noUi-base").first
    handle.hover()
    cell.evaluate("""cell => {
        window.heights = new Set();
        (function look() { heights.add(cell.offsetHeight); requestAnimationFrame(look); })();
    }""")
    box = track.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 20, box["y"], steps=60)
    page.mouse.up()
    expect(cell.locator(".widget-label:visible").nth(1)).to_have_text("99")
    assert page.evaluate("heights.size") == 1
    output = "jupyterapp.shell.currentWidget.content.widgets[1].model.outputs.get(1)"
    assert page.evaluate(f"{output}.data['text/plain']").startswith("seed = 99,")
    picture = Image.open(BytesIO(b64decode(cell.locator("img").get_attribute("src").split(",")[1])))
    assert picture.size == (900, 416) and np.ptp(picture) > 200


def test_without_a_kernel_the_sliders_give_way_to_words(lab, page, screenshot, run):
    (cell,) = run("explore_degree(X, y)")
    address, sliders = nudge(cell), cell.locator(".pdlib-sliders")
    words = "box => getComputedStyle(box, '::before').content"
    assert "run the cells above" not in sliders.evaluate(words)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(cell.locator(".noUi-handle")).to_be_hidden()
    assert "run the cells above" in sliders.evaluate(words)
    expect(cell.locator("img")).to_have_attribute("src", address)
    screenshot("explorer-restarted")
    lab.command(page, "notebook:run-all-cells")
    expect(cell.locator(".noUi-handle")).to_be_visible()
    assert nudge(cell) == address


def test_reruns_leave_nothing_behind_and_spare_other_explorers(lab, page, run):
    twice = "display(explore_lift())\nexplore_degree(X, y)"
    cell, other, count = run(twice, "explore_degree(X, y)", COUNT)
    before = count.locator(".jp-OutputArea-output").inner_text()
    for _ in range(10):
        rerun(lab, page, 1)
    rerun(lab, page, 3)
    expect(count.locator(".jp-OutputPrompt")).to_have_text("[15]:")
    assert count.locator(".jp-OutputArea-output").inner_text() == before
    nudge(other)
    expect(cell.locator(".noUi-handle")).to_have_count(3)


def test_an_instructors_explorer_shows_once_and_its_words_stay_text(page, screenshot, run):
    (cell,) = run(OWN)
    expect(cell.locator(".widget-label:visible")).to_have_text(["<i>label</i>", "<b>a</b>"])
    expect(cell.locator("img")).to_have_count(1)
    nudge(cell)
    cell.locator(".noUi-handle").press("ArrowRight")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("ZeroDivisionError")
    expect(cell.locator("img")).to_have_count(0)
    screenshot("explorer-own")
    cell.locator(".noUi-handle").press("ArrowLeft")
    expect(cell.locator("img")).to_be_visible()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_three_sliders_are_long_and_fit_on_a_slide(presenting_lab, page, screenshot, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    cell = new_code_cell(
        f"{SETUP}\nexplore_kernel(X, y)", metadata={"jupyter": {"source_hidden": True}}
    )
    open_new(presenting_lab, page, f"slide{size[0]}.ipynb", [cell])
    expect(page.locator("body.pdlib-presenting")).to_be_attached()
    output = page.locator(".jp-OutputArea")
    nudge(output)
    screenshot(f"explorer-slide-{size[0]}")
    assert min(it.bounding_box()["width"] for it in output.locator(".noUi-base").all()) > 400
    box = output.locator("img").bounding_box()
    assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"]
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
