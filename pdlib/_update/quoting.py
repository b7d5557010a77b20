"""Show a code cell and its output as text, which no Run All can run."""

import re
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

PICTURES = {"image/png": "png", "image/jpeg": "jpg"}


def link(file: str) -> str:
    return f"[{file}]({quote(file)})"


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def quoted(cell: NotebookNode, old_file: str) -> NotebookNode:
    parts = [f"*Your code, as text. It runs in* {link(old_file)}.", _fenced(cell.source, "python")]
    attachments = {}
    for number, output in enumerate(cell.get("outputs", [])):
        data = output.get("data", {})
        if kind := next((kind for kind in PICTURES if kind in data), None):
            name = f"output-{number}.{PICTURES[kind]}"
            attachments[name] = {kind: data[kind]}
            parts.append(f"![Its figure](attachment:{name})")
        elif "ename" in output:
            parts.append(_fenced(f"{output.ename}: {output.evalue}", "text"))
        elif text := output.get("text") or data.get("text/plain"):
            parts.append(_fenced(re.sub(r"\x1b\[[\d;]*m", "", text).removesuffix("\n"), "text"))
    return new_markdown_cell("\n\n".join(parts), attachments=attachments)
