"""Build notebooks/ from notebooks/source/. Run it with `make notebooks`."""

import sys
import time
from base64 import b64decode
from pathlib import Path

import nbformat

from pdlib._paths import NOTEBOOKS
from tools.lessons.build import assemble, execute, without_timings
from tools.lessons.source import SOURCE, Cell, read, tags


def _prints(cell: Cell) -> bool:
    return bool(cell.get("outputs")) and "text" in cell.outputs[0]


def rebuild(source: Path) -> None:
    """Write one notebook. A cell whose timings alone have changed keeps its old output."""
    notebook, target = assemble(execute(read(source))), NOTEBOOKS / f"{source.stem}.ipynb"
    before = nbformat.read(target, 4).cells if target.exists() else []
    streams = {cell.id: cell.outputs[0] for cell in before if _prints(cell)}
    for cell in notebook.cells:
        old = streams.get(cell.id) if _prints(cell) else None
        if old and without_timings(old.text) == without_timings(cell.outputs[0].text):
            cell.outputs[0] = old
        if "cover" in tags(cell):  # the README's picture
            picture = b64decode(cell.outputs[0].data["image/png"])
            (NOTEBOOKS.parent / "docs" / "cover.png").write_bytes(picture)
    nbformat.write(notebook, target)


if __name__ == "__main__":
    for path in sorted(SOURCE.glob("*.md")):
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            start = time.perf_counter()
            rebuild(path)
            print(f"{path.stem}: {time.perf_counter() - start:.1f} s")
