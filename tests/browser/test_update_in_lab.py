"""`pdlib update` while the lesson is open in JupyterLab."""

from base64 import b64encode
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from pdlib import _cli as cli
from pdlib._cells import checks_in

RELEASED = Path(__file__).parents[1] / "released/0.1.0/01_peak_demand.ipynb"
PICTURE = b64encode((Path(__file__).parents[2] / "docs/cover.png").read_bytes()).decode()
ODD = 'print("$5 <b>and</b> $6 ```")\n1 / 0'


def test_an_open_lesson_reloads_and_runs_with_the_students_work(lab, page, screenshot):
    old, file = nbformat.read(RELEASED, 4), lab.folder / RELEASED.name
    stubs = {name: cell for cell in old.cells for name in checks_in(cell)}
    right, broken = stubs["mean_squared_error"], stubs["loss_gradient"]
    right.source = right.source.replace("...", "return np.mean(square(predictions - y))")
    right.source = right.source.replace("check(", "print(no_such_result)\ncheck(")
    broken.source = broken.source.replace("...", "return (2 *")
    outputs = [
        new_output("stream", text="91\n"),
        new_output("display_data", {"image/png": PICTURE}),
    ]
    old.cells[3:3] = [
        new_code_cell("from numpy import square"),
        new_code_cell(ODD, outputs=outputs),
    ]
    nbformat.write(old, file)
    page.set_viewport_size({"width": 1280, "height": 1200})
    lab.open(page, file.name)
    page.wait_for_timeout(1000)  # JupyterLab overlooks a change within 500 ms of its own
    cli.main(["update", str(lab.folder)])

    page.keyboard.press("Control+s")
    expect(page.locator(".jp-Dialog")).to_contain_text("has changed on disk")
    page.locator(".jp-Dialog").get_by_text("Reload from Disk").click()
    page.wait_for_function("jupyterapp.shell.currentWidget.model.metadata.pdlib?.cells")
    lab.command(page, "notebook:run-all-cells")
    cells = nbformat.read(file, 4).cells
    last = sum(cell.cell_type == "code" for cell in cells)
    ran = """count => jupyterapp.shell.currentWidget.model.toJSON().cells
        .some(cell => cell.execution_count === count)"""
    page.wait_for_function(ran, arg=last, timeout=90_000, polling=500)

    def show(name, text):
        number = next(n for n, cell in enumerate(cells) if text in cell.source)
        page.evaluate(
            "n => jupyterapp.shell.currentWidget.content.scrollToItem(n, 'center')", number
        )
        cell = page.locator(f'.jp-Cell[data-windowed-list-index="{number}"]')
        expect(cell).to_be_visible()
        screenshot(f"update-{name}")
        return cell

    expect(show("names", "%%earlier_names").locator(".cm-editor")).to_be_hidden()
    expect(show("answer", right.source)).to_contain_text("✓ mean_squared_error")
    expect(show("broken", broken.source)).to_contain_text("SyntaxError")
    text = show("text", ODD)
    assert text.locator("pre code").all_text_contents() == [ODD, "91"]
    assert text.locator("img").evaluate("image => image.naturalWidth") > 100
    text.get_by_role("link", name="before-update").click()
    page.wait_for_function("jupyterapp.shell.currentWidget.context.path.includes('before-update')")
