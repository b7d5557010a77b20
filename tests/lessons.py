"""The committed notebooks, for the tests that read them."""

import nbformat
import pytest

from pdlib._paths import NOTEBOOKS

LESSONS = {path.name: nbformat.read(path, 4) for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
each_notebook = pytest.mark.parametrize("name", LESSONS)
each_lesson = pytest.mark.parametrize("name", [name for name in LESSONS if name[0].isdigit()])


def tagged(name, tag):
    return [cell for cell in LESSONS[name].cells if tag in cell.metadata.get("tags", [])]


def has_picture(cell):
    return any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


def slides(name):
    """Return the cells that the audience sees, slide by slide."""
    found = []
    for cell in LESSONS[name].cells:
        kind = cell.metadata.slideshow.slide_type
        if kind == "slide":
            found.append([cell])
        elif kind == "fragment":
            found[-1].append(cell)
    return found
