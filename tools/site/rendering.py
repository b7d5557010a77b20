"""Fill in the files of templates/."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter

HERE = Path(__file__).resolve().parent


def markdown(text: str) -> Markup:
    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True)
    return Markup(MarkdownWithMath(renderer=renderer).render(text))


_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=select_autoescape(["html.j2"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["markdown"] = markdown
_TEMPLATES.filters["literal"] = lambda text: re.sub(
    r"[!-/:-@[-`{-~]", r"\\\g<0>", text
)  # in Markdown
_TEMPLATES.filters["code"] = lambda source: markdown(f"```python\n{source}\n```")
_TEMPLATES.globals["code_style"] = Markup(HtmlFormatter().get_style_defs(".highlight"))


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.j2").render(values)
