"""A student hands a lesson in: File > Save and Export Notebook As > HTML, with its defaults."""

import nbformat
from lessons import LESSONS, has_picture
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

DOT = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
NOTES = """## My notes

If $a < b$ and $b > c$, see <my sketch>: ![sketch](attachment:dot.gif)

<script>window.ran = true</script>
<img src="missing.png" onerror="window.ran = true">

<a href="javascript:window.ran = true">one</a> <a href="data:text/html,hello">two</a>
"""


def test_the_default_export_is_readable_and_runs_no_script(lab, page, screenshot, tmp_path):
    lesson = list(LESSONS.values())[2]
    notes = new_markdown_cell(NOTES, attachments={"dot.gif": {"image/gif": DOT}})
    nbformat.write(
        nbformat.from_dict(lesson | {"cells": [*lesson.cells, notes]}), lab.folder / "mine.ipynb"
    )
    lab.open(page, "mine.ipynb")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    page.get_by_role("menuitem", name="File", exact=True).click()
    for item in "Save and Export Notebook As", "HTML":
        page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    expect(page.get_by_label("Sanitize HTML output")).to_be_checked()
    with page.expect_download() as download:
        page.locator(".jp-Dialog .jp-mod-accept").click()
    download.value.save_as(tmp_path / "mine.html")

    page.route("https://*/**", lambda route: route.abort())  # nbconvert links to MathJax
    page.goto((tmp_path / "mine.html").as_uri())
    screenshot("export", full_page=True)
    prose = [cell.source for cell in lesson.cells if cell.cell_type == "markdown"]
    text = page.locator("main").inner_text()
    assert not [tag for tag in ("<h", "<p>", "<th", "<details", "<style", "<img") if tag in text]
    expect(page.locator("h1")).to_contain_text(prose[0].splitlines()[0].lstrip("# "))
    expect(page.locator(".jp-RenderedHTML thead th").last).to_be_visible()

    pictures = page.locator(".jp-RenderedImage img, img[alt=sketch]")
    widths = pictures.evaluate_all("pictures => pictures.map(picture => picture.naturalWidth)")
    assert len(widths) > sum(map(has_picture, lesson.cells)) and all(widths)

    expect(page.locator("summary")).to_have_count("".join(prose).count("<summary>"))
    answer = page.locator("details p").first
    expect(answer).to_be_hidden()
    page.locator("summary").first.click()
    expect(answer).to_be_visible()

    expect(page.locator("script[src*=mathjax]")).to_be_attached()
    assert "If $a < b$ and $b > c$, see <my sketch" in text
    assert page.evaluate("window.ran") is None
    expect(page.locator("main script, [onerror], [href^=javascript], [href^=data]")).to_have_count(
        0
    )
