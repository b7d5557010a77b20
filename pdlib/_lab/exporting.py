"""A Jupyter Server extension that makes the sanitized HTML export readable.

nbconvert sanitizes Markdown after turning it into HTML, with a list of allowed tags that lacks
headings, paragraphs, table heads and pictures. This list has them, and still admits no script.
"""

from dataclasses import replace
from typing import Any

from turbohtml.clean import Policy, Sanitizer


def _data_only_in_pictures(tag: str, name: str, value: str) -> str | None:
    is_data = "".join(value.split()).lower().startswith("data:")
    return None if is_data and (tag, name) != ("img", "src") else value


_PROSE = Policy.relaxed()
_POLICY = replace(
    _PROSE,
    tags=_PROSE.tags | {"details", "summary", "kbd"},
    attributes={**_PROSE.attributes, "*": frozenset({"class", "id", "style", "title"})},
    css_properties=frozenset({"text-align"}),
    url_schemes=_PROSE.url_schemes | {"data"},  # a picture pasted into a cell
    attribute_filter=_data_only_in_pictures,
    remove_with_content=frozenset({"style"}),  # pandas writes one before each table
)


def clean_html(html: str | bytes) -> str:
    return Sanitizer(_POLICY).sanitize(html.decode() if isinstance(html, bytes) else str(html))


def _load_jupyter_server_extension(server: Any) -> None:
    exporter = server.config.HTMLExporter
    exporter.filters = {"clean_html": f"{__name__}.clean_html", **exporter.get("filters", {})}


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
