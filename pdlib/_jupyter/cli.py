"""The `pdlib` command."""

import argparse
import os
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from pdlib._jupyter.presenting import choose_slides
from pdlib._paths import NOTEBOOKS


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy each notebook that `folder` lacks, say what was kept, and return all of them."""
    folder.mkdir(parents=True, exist_ok=True)
    targets = []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        target, content = folder / source.name, source.read_bytes()
        targets.append(target)
        try:
            file = target.open("xb")  # fails, where a test followed by a write could overwrite
        except FileExistsError:
            print(f"Kept your {target.name}")
            continue
        try:
            with file:
                file.write(content)
        except OSError:
            target.unlink()  # or half a notebook would be kept as the student's
            raise
        print(f"Copied {target.name}")
    print(f"The lessons are in {folder.resolve()}")
    print("For a fresh copy of one, rename yours and run this again.")
    return targets


def open_lab(first: Path) -> None:
    """Run JupyterLab in the folder of the notebook `first`, and open that."""
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", str(first.resolve())]
    os.chdir(first.parent)
    if os.name == "posix":  # JupyterLab replaces this process, and so handles Ctrl-C itself
        sys.stdout.flush()
        os.execv(sys.executable, command)
    with suppress(KeyboardInterrupt):
        sys.exit(subprocess.call(command))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pdlib", description="Start the course.")
    about = "Copy the notebooks to a folder and open JupyterLab. No file is ever overwritten."
    start = parser.add_subparsers(required=True).add_parser("start", help=about, description=about)
    start.add_argument(
        "folder", nargs="?", type=Path, default="my-notebooks", help="default: my-notebooks"
    )
    start.add_argument("--no-open", action="store_true", help="only copy")
    start.add_argument("--present", action="store_true", help="open the notebooks as slides")
    arguments = parser.parse_args(argv)
    if arguments.present and not find_spec("jupyterlab_deck"):
        sys.exit("Slides need one more package: pip install jupyterlab-deck")
    try:
        notebooks = copy_notebooks(arguments.folder.expanduser())
        if arguments.present:
            choose_slides(notebooks[0].parent)
    except OSError as error:
        sys.exit(f"Cannot write to {error.filename or arguments.folder}: {error.strerror}.")
    if not arguments.no_open:
        open_lab(notebooks[0])
