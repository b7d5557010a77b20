"""A student hands a lesson in: File > Save and Export Notebook As > HTML, with its defaults."""

import subprocess
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from lessons import LESSONS, has_picture
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from traitlets.config import Config

from pdlib._lab import exporting

RELEASED = Path(__file__).parents[1] / "released"
DOT = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
NOTES = r"""## My notes

If $a < b$ and $b > c$, see <my sketch>: ![sketch](attachment:dot.gif)

- [x] read it
- [ ] ask about <font color="red">this</font>

| $h = 101a - 99b$ | Mine | Price |
|---|---|---|
| $|x| + \|w\|^2$ | $5 | $6 |

<script>window.ran = true</script>
<img src="missing.png" onerror="window.ran = true">

<a href="javascript:window.ran = true">one</a> <a href="data:text/html,hello">two</a>
"""


def own_cells():
    model = make_pipeline(StandardScaler(), Ridge(alpha=3))
    shown = new_output("display_data", model._repr_mimebundle_())
    notes = new_markdown_cell(NOTES, attachments={"dot.gif": {"image/gif": DOT}})
    return [notes, new_code_cell("model", outputs=[shown])]


@pytest.fixture(scope="module")
def mathjax(tmp_path_factory):
    """The version to which nbconvert links."""
    folder = tmp_path_factory.mktemp("npm")
    quiet = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--silent"]
    subprocess.run(["npm", "install", "--prefix", folder, *quiet, "mathjax@2.7.7"], check=True)
    return folder / "node_modules/mathjax"


@pytest.mark.parametrize("edition", ["0.1.0", "0.2.0", "today"])
def test_the_default_export_is_readable_and_runs_no_script(
    lab, page, screenshot, tmp_path, mathjax, edition
):
    lesson, name = list(LESSONS.values())[2], f"{edition}.ipynb"
    if edition != "today":
        lesson = nbformat.read(RELEASED / edition / "03_cross_validation.ipynb", 4)
    mine = nbformat.from_dict(lesson | {"cells": [*lesson.cells, *own_cells()]})
    nbformat.write(mine, lab.folder / name)
    lab.open(page, name)
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    page.get_by_role("menuitem", name="File", exact=True).click()
    for item in "Save and Export Notebook As", "HTML":
        page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    expect(page.get_by_label("Sanitize HTML output")).to_be_checked()
    with page.expect_download() as download:
        page.locator(".jp-Dialog .jp-mod-accept").click()
    download.value.save_as(tmp_path / "mine.html")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")

    def from_disk(route):
        url = route.request.url
        if "latest.js" in url:  # it would ask the host for the newest version
            script = f'<script src="{url.replace("latest", "MathJax")}"></script>'
            route.fulfill(body=f"document.write({script!r})", content_type="text/javascript")
        else:
            route.fulfill(path=mathjax / url.split("/2.7.7/")[1].split("?")[0])

    page.route("https://*/**", lambda route: route.abort())
    page.route("https://*/**/mathjax/2.7.7/**", from_disk)
    page.goto((tmp_path / "mine.html").as_uri())
    notes = page.locator(".jp-MarkdownCell").last
    expect(notes.locator("table .MathJax_CHTML:visible")).to_have_count(2)
    notes.scroll_into_view_if_needed()
    screenshot("export")
    expect(page.locator("table .mjx-full-width, .mjx-merror")).to_have_count(0)  # a broken formula
    expect(notes.locator("td")).to_contain_text(["x", "$5", "$6"])
    formulas = notes.locator("script[type='math/tex']").all_text_contents()
    assert formulas[:2] == ["a < b", "b > c"]
    assert [box.is_checked() for box in notes.get_by_role("checkbox").all()] == [True, False]
    expect(notes.get_by_text("this", exact=True)).to_have_css("color", "rgb(255, 0, 0)")
    model = page.locator(".jp-OutputArea").last
    assert "Ridge(alpha=3)" in model.inner_text() and model.bounding_box()["height"] < 100

    prose = [cell.source for cell in lesson.cells if cell.cell_type == "markdown"]
    text = page.locator("main").inner_text()
    assert not [tag for tag in ("<h", "<p>", "<th", "<details", "<style", "<img") if tag in text]
    expect(page.locator("h1")).to_contain_text(prose[0].splitlines()[0].lstrip("# "))

    pictures = page.locator(".jp-RenderedImage img, img[alt=sketch]")
    widths = pictures.evaluate_all("pictures => pictures.map(picture => picture.naturalWidth)")
    assert len(widths) > sum(map(has_picture, lesson.cells)) and all(widths)

    expect(page.locator("summary")).to_have_count("".join(prose).count("<summary>"))
    answer = page.locator("details > :not(summary)").first
    expect(answer).to_be_hidden()
    page.locator("summary").first.click()
    expect(answer).to_be_visible()

    assert "see <my sketch" in text and page.evaluate("window.ran") is None
    active = "main script:not([type^='math/tex']), [onerror], [href^=javascript], [href^=data]"
    expect(page.locator(active)).to_have_count(0)


@pytest.mark.parametrize("sanitize", [True, False])
def test_another_notebook_is_exported_as_without_the_course(sanitize):
    def export(first_line, with_course):
        config = Config()
        if first_line == "cleared":  # the user's own settings still hold
            config.Exporter.preprocessors = ["nbconvert.preprocessors.ClearOutputPreprocessor"]
        if with_course:
            exporting._load_jupyter_server_extension(SimpleNamespace(config=config))
        notebook = new_notebook(cells=[new_code_cell(first_line, id="first"), *cells])
        return HTMLExporter(config=config, sanitize_html=sanitize).from_notebook_node(notebook)[0]

    cells = own_cells()
    for line, same in ("import pdlibrary", True), ("cleared", True), ("import pdlib", False):
        assert (export(line, True) == export(line, False)) == same
