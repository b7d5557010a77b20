"""`pdlib update` while the lesson is open in JupyterLab."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from pdlib import _cli as cli

RELEASED = Path(__file__).parents[1] / "released/0.1.0/01_peak_demand.ipynb"


def test_an_open_lesson_reloads_and_runs_past_a_broken_cell(lab, page):
    old, file = nbformat.read(RELEASED, 4), lab.folder / RELEASED.name
    old.cells.insert(2, new_code_cell("1 / 0"))
    old.metadata.pdlib = {"version": "0.1.0", "cells": ""}
    nbformat.write(old, file)
    lab.open(page, file.name)
    page.wait_for_timeout(1000)  # JupyterLab overlooks a change within 500 ms of its own
    cli.main(["update", str(lab.folder)])

    page.keyboard.press("Control+s")
    expect(page.locator(".jp-Dialog")).to_contain_text("has changed on disk")
    page.locator(".jp-Dialog").get_by_text("Reload from Disk").click()
    page.wait_for_function("jupyterapp.shell.currentWidget.model.metadata.pdlib.cells")
    lab.command(page, "notebook:run-all-cells")
    last = sum(cell.cell_type == "code" for cell in nbformat.read(file, 4).cells)
    prompts = page.locator(".jp-CodeCell .jp-InputPrompt")
    expect(prompts.last).to_have_text(f"[{last}]:", timeout=90_000)
