"""Build notebooks/ from notebooks/source/. Run it with `make notebooks`."""

import sys
import time
from base64 import b64decode
from pathlib import Path

import nbformat

from pdlib._cells import tags_of
from pdlib._paths import NOTEBOOKS
from tools.lessons.build import assemble, execute
from tools.lessons.source import SOURCE, read


def rebuild(source: Path) -> None:
    """Write one notebook."""
    notebook, target = assemble(execute(read(source))), NOTEBOOKS / f"{source.stem}.ipynb"
    for cell in notebook.cells:
        if "cover" in tags_of(cell):  # the README's picture
            picture = b64decode(cell.outputs[0].data["image/png"])
            (NOTEBOOKS.parent / "docs" / "cover.png").write_bytes(picture)
    nbformat.write(notebook, target)


if __name__ == "__main__":
    for path in sorted(SOURCE.glob("*.md")):
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            start = time.perf_counter()
            rebuild(path)
            print(f"{path.stem}: {time.perf_counter() - start:.1f} s")
