"""A short lesson with each kind of cell that the course's build writes."""

from base64 import b64encode
from io import BytesIO

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

NAME = "09_sample.ipynb"


def fold(summary, body):
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def text(kind, source, *tags, **words):
    metadata = {"slideshow": {"slide_type": kind, **words}, "tags": list(tags)}
    return new_markdown_cell(source, metadata=metadata)


def code(kind, source, *tags, outputs=(), **metadata):
    metadata |= {"slideshow": {"slide_type": kind}, "tags": list(tags)}
    if "reveal" in tags:
        metadata |= {"collapsed": True, "jupyter": {"outputs_hidden": True}}
    return new_code_cell(source, metadata=metadata, outputs=list(outputs))


def picture():
    Image.new("RGB", (600, 300), "teal").save(file := BytesIO(), "png")
    data = {"image/png": b64encode(file.getvalue()).decode(), "text/plain": "a teal valley"}
    return new_output("display_data", data)


def poll(word):
    return "### Poll\n\n" + "\n\n".join(fold(f"{it}. Maybe", f"{word} {it}") for it in "AB")


CELLS = [
    text("slide", "# 9. A sample\n\n*What is it for?*\n\n[Skip ahead](#Your-turn)"),
    code("skip", "import pdlib\nsize = 6"),
    text("slide", "## Part 1: a guess"),
    text(
        "slide",
        "### How many?\n\nLong prose asks it.\n\n" + fold("What is `*`?", "```python\n2 * 3\n```"),
        words="### How many?\n\n- Brief words ask for $x^2$.\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    ),
    code("fragment", "print(size * 7)", "reveal", outputs=[new_output("stream", text="42\n")]),
    text("fragment", "Long prose concludes. So $y^2$.", words="Brief words conclude."),
    text("slide", "### Which shape?"),
    code("fragment", "pass", "reveal", outputs=[picture()], mystnb={"image": {"alt": "Teal"}}),
    text("slide", poll("Long"), "poll", words=poll("Brief")),
    text(
        "skip",
        "### Fix the bug\n\n```python\nsize = broken\n```\n\n"
        + fold("Answer", "```python\nsize = mended\n```"),
        "problem",
    ),
    text("skip", "## Your turn\n\nDouble the size.", "problem"),
    code("skip", "# Your code", "yours"),
    text("skip", fold("A model answer", "```python\ndoubled = 2 * size\n```"), "problem"),
    text("skip", "## More practice\n\nTriple it."),
    text("slide", "## The end\n\n[Next](10_other.ipynb)"),
]


def write(folder, name=NAME):
    kernel = {"name": "python3", "display_name": "Python"}
    nbformat.write(new_notebook(cells=CELLS, metadata={"kernelspec": kernel}), folder / name)
    return folder / name
