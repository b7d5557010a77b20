"""Run a lesson's source, and make the notebook that students get."""

import os
import re
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from subprocess import DEVNULL
from typing import Any

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from nbval.plugin import get_sanitize_patterns

from pdlib._cells import tags_of
from pdlib._lab.saving import keep_pictures
from pdlib._paths import NOTEBOOKS
from pdlib._update.editions import cell_id
from tools.lessons.source import QUOTE, Cell

SANITIZER = NOTEBOOKS.parent / "tests" / "nbval.cfg"
EXAMPLE = re.compile(r"(?ms)^```python\n(.*?)^```")
QUIETLY = """\
from IPython.utils.capture import capture_output as _quietly
with _quietly(stderr=False):
    exec({!r})
    __import__("matplotlib.pyplot").pyplot.close("all")
"""
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def without_timings(text: str) -> str:
    ((pattern, _),) = get_sanitize_patterns(SANITIZER.read_text("utf-8"))
    return re.sub(pattern, "", text)


def words_of(cell: Cell) -> str:
    """Return the words that a slide shows in place of `cell`, if it has any."""
    return cell.metadata.get("slideshow", {}).get("words", "")


def _examples(cell: Cell) -> str:
    """Return code that runs the Python blocks of a Markdown cell, and shows nothing."""
    blocks = "\n".join(EXAMPLE.findall(cell.source)) if cell.cell_type == "markdown" else ""
    return QUIETLY.format(blocks) if blocks else ""


def _as_code(cell: Cell, before: Cell) -> str:
    """Return what the kernel runs for a cell. Prose and claims cannot set the lesson's names."""
    if cell.cell_type == "markdown":
        quotes = QUOTE.findall(cell.source + words_of(cell))
        code = _examples(cell) + "\n".join(f"print(f'''{{{quote}}}''')" for quote in quotes)
        return f"exec({code!r}, _prose := dict(globals()))" if code else ""
    if "claim" in tags_of(cell):  # after a worked answer, it has that answer's names too
        return f"exec({cell.source!r}, {'_prose' if _examples(before) else 'dict(globals())'})"
    return cell.source


def _fill_in(cell: Cell, values: list[str]) -> None:
    waiting = iter(values)
    cell.source = QUOTE.sub(lambda _: next(waiting), cell.source)
    if words_of(cell):
        cell.metadata.slideshow["words"] = QUOTE.sub(lambda _: next(waiting), words_of(cell))


def _run_in_new_kernel(cells: list[Cell]) -> list[Cell]:
    notebook, settings = new_notebook(cells=cells), os.environ | {"TQDM_DISABLE": "1"}
    client = NotebookClient(notebook, store_widget_state=False, coalesce_streams=True)
    return client.execute(cwd=NOTEBOOKS, env=settings, stderr=DEVNULL).cells


def execute(
    cells: list[Cell], run: Callable[[list[Cell]], list[Cell]] = _run_in_new_kernel
) -> list[Cell]:
    """Return `cells` with their outputs, and each quote filled in. A false claim raises."""
    code = run([new_code_cell(it) for it in map(_as_code, cells, [new_code_cell(), *cells])])
    keep_pictures({"cells": code})
    done = deepcopy(cells)
    for cell, ran in zip(done, code, strict=True):
        if cell.cell_type == "code":
            cell.outputs = ran.outputs
        else:
            _fill_in(cell, "".join(output.text for output in ran.outputs).splitlines())
    return done


def assemble(cells: list[Cell]) -> Any:
    """Return the notebook of `cells`, without the claims, numbered as by Run All."""
    cells, seen = [cell for cell in cells if "claim" not in tags_of(cell)], Counter[str]()
    for cell in cells:
        cell.id = cell_id(cell.source, seen[cell.source])
        seen[cell.source] += 1
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), 1):
        for counted in cell, *(output for output in cell.outputs if "execution_count" in output):
            counted.execution_count = count
    return new_notebook(cells=cells, metadata=METADATA)
