"""The committed notebooks, for the tests that read them."""

import re

import nbformat
import pytest

from pdlib._paths import NOTEBOOKS

LESSONS = {path.name: nbformat.read(path, 4) for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
each_lesson = pytest.mark.parametrize("name", LESSONS)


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


def printed(name):
    """Return the text that a student sees under the cells, titles and labels of figures too."""
    texts = []
    for cell in LESSONS[name].cells:
        for output in cell.get("outputs", []):
            text = output.get("text") or output.data["text/plain"]
            if "image/png" in output.get("data", {}):
                text = "\n".join(re.findall(r"(?:Figure|Axes|text) '(.*?)'", text))
            texts.append(text.replace("\\n", "; "))
    return "\n".join(texts)
