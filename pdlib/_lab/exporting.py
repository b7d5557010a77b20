"""A Jupyter Server extension that makes the sanitized HTML export of a lesson readable.

nbconvert sanitizes Markdown after turning it into HTML, with a list of allowed tags that lacks
headings, paragraphs, table heads and pictures. A lesson's list has them, and still admits no
script. Any other notebook is exported as it would be without the course.
"""

import re
from dataclasses import replace
from typing import Any

from jinja2 import pass_context
from nbformat import NotebookNode
from turbohtml.clean import Policy, Sanitizer

from pdlib._lab import IMPORT

TABLE_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
FORMULA = re.compile(r"\$(?!\s)[^$]+(?<!\s)\$")
# MathJax breaks a formula at the width of its column, which it measures while that is still empty.
WHOLE_FORMULAS = "<style>main table .mjx-test .mjx-right-box { display: none }</style>"


def _data_only_in_pictures(tag: str, name: str, value: str) -> str | None:
    is_data = "".join(value.split()).lower().startswith("data:")
    return None if is_data and (tag, name) != ("img", "src") else value


_PROSE = Policy.relaxed()
_POLICY = replace(
    _PROSE,
    tags=_PROSE.tags | {"details", "summary", "kbd", "font", "center", "input"},
    attributes={
        **_PROSE.attributes,
        "*": frozenset({"class", "id", "style", "title"}),
        "font": frozenset({"color", "face", "size"}),
        "input": frozenset({"checked"}),
    },
    set_attributes={"input": {"type": "checkbox", "disabled": ""}},
    css_properties=frozenset({"text-align", "color", "background-color", "font-weight"}),
    url_schemes=_PROSE.url_schemes | {"data"},  # a picture pasted into a cell
    attribute_filter=_data_only_in_pictures,
    remove_with_content=frozenset({"style", "script"}),
)


def _spell_bars(formula: re.Match[str]) -> str:
    """nbconvert would take a bar in a formula for the end of a table's column."""
    return formula[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")


def prepare(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
    """Rewrite what a lesson's export would garble. nbconvert passes a copy of the notebook."""
    code = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    resources["pdlib_lesson"] = any(re.search(IMPORT, it, re.MULTILINE) for it in code)
    if not resources["pdlib_lesson"]:
        return notebook, resources
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = TABLE_ROW.sub(lambda row: FORMULA.sub(_spell_bars, row[0]), cell.source)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            # scikit-learn's diagram is nothing without its style. Its plain text says the same.
            if resources["should_sanitize_html"] and "sk-top-container" in data.get(
                "text/html", ""
            ):
                del data["text/html"]
    return notebook, resources


@pass_context
def clean_html(context: Any, html: str | bytes) -> str:
    from nbconvert import filters  # here, or every server would start more slowly

    if not context["resources"].get("pdlib_lesson"):
        return filters.clean_html(html)
    clean = Sanitizer(_POLICY).sanitize(html.decode() if isinstance(html, bytes) else str(html))
    return clean + WHOLE_FORMULAS if "<table" in clean else clean


def _load_jupyter_server_extension(server: Any) -> None:
    exporter = server.config.HTMLExporter
    exporter.preprocessors.append(f"{__name__}.prepare")
    exporter.filters = {"clean_html": f"{__name__}.clean_html", **exporter.get("filters", {})}
