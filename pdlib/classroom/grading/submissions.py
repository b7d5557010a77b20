"""What the students sent: every file under a folder, and in its zips."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from nbformat import NotebookNode

from pdlib._update import editions
from pdlib.classroom.verdicts import Verdict

Step = tuple[str, int | str]  # a cell, and the number of a statement or the exercise being tried


@dataclass
class Submission:
    file: str
    verdicts: dict[str, Verdict]
    cells: list[NotebookNode] = field(default_factory=list)  # the code
    stopped: dict[Step, str] = field(default_factory=dict)  # the steps to leave out, and why


def _entries(folder: Path) -> list[Path]:
    """List a folder without its hidden files, or the backups of notebooks that are there too."""
    names = {it.name for it in folder.iterdir() if not it.name.startswith((".", "__MACOSX"))}
    backups = {it for it in names if re.sub(r"\.before-update[-\d]*", "", it) in names - {it}}
    return [folder / name for name in sorted(names - backups)]


def _read(path: Path, file: str) -> Iterator[tuple[str, NotebookNode | str]]:
    """Yield each notebook in a file, folder or zip, or else the reason why there is none."""
    try:
        if path.is_dir() and not path.is_symlink():
            if not (inside := _entries(path)):
                yield file, "It is empty."
            for each in inside:
                yield from _read(each, f"{file}/{each.name}")
        elif path.suffix.lower() == ".zip":
            with ZipFile(path) as archive, TemporaryDirectory() as folder:
                archive.extractall(folder)
                yield from _read(Path(folder), file)
        else:
            yield file, editions.read(path.read_bytes())
    except editions.Unreadable:
        yield file, "It is not a notebook. Ask for the .ipynb file."
    except Exception as error:  # a damaged or locked zip raises one of many kinds
        yield file, f"Cannot read it: {getattr(error, 'strerror', None) or error}."


def collect(folder: Path, assigned: Callable[[NotebookNode], list[str]]) -> list[Submission]:
    """Return a submission for each file. One that cannot be graded has its verdict already."""
    found = []
    for file, notebook in (it for entry in _entries(folder) for it in _read(entry, entry.name)):
        if isinstance(notebook, str):
            found.append(Submission(file, {"": Verdict("", "error", notebook)}))
        elif names := assigned(notebook):
            blank = {it: Verdict(it, "not attempted", f"It does not define {it}.") for it in names}
            code = [cell for cell in notebook.cells if cell.cell_type == "code"]
            bare = [NotebookNode(cell_type="code", source=cell.source) for cell in code]
            found.append(Submission(file, blank, bare))
        else:
            nothing = Verdict("", "not attempted", "It holds no known exercise.")
            found.append(Submission(file, {"": nothing}))
    return found
