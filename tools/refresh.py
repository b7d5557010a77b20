"""Execute the notebooks and save their outputs. Run it with `make notebooks`."""

import re
import sys
import time
from base64 import b64decode
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbval.plugin import get_sanitize_patterns

from pdlib._jupyter.saving import keep_pictures
from pdlib._paths import NOTEBOOKS

ROOT = NOTEBOOKS.parent
SANITIZER = ROOT / "tests" / "nbval.cfg"


def _without_timings(outputs: list[Any]) -> list[Any]:
    ((pattern, _),) = get_sanitize_patterns(SANITIZER.read_text("utf-8"))
    return [output | {"text": re.sub(pattern, "", output.get("text", ""))} for output in outputs]


def refresh(path: Path) -> None:
    """Re-execute one notebook. A cell whose timings alone have changed keeps its old output."""
    notebook = nbformat.read(path, 4)
    before = [cell.get("outputs", []) for cell in notebook.cells]
    client = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.execute(cwd=path.parent)
    keep_pictures(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info.pop("version", None)
    for cell, old in zip(notebook.cells, before, strict=True):
        if old and _without_timings(old) == _without_timings(cell.outputs):
            cell.outputs = old
        if "cover" in cell.metadata.get("tags", []):  # the README's picture
            (ROOT / "docs" / "cover.png").write_bytes(b64decode(cell.outputs[0].data["image/png"]))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(map(str, NOTEBOOKS.glob("*.ipynb")))):
        start = time.perf_counter()
        refresh(path)
        print(f"{path.name}: {time.perf_counter() - start:.1f} s")
