"""The `pdlib` command."""

import argparse
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pdlib._jupyter import copies
from pdlib._jupyter.presenting import choose_slides


def open_lab(first: Path) -> None:
    """Run JupyterLab in the folder of the notebook `first`, and open that."""
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", str(first.resolve())]
    os.chdir(first.parent)
    if os.name == "posix":  # JupyterLab replaces this process, and so handles Ctrl-C itself
        sys.stdout.flush()
        os.execv(sys.executable, command)
    with suppress(KeyboardInterrupt):
        sys.exit(subprocess.call(command))


def start(arguments: argparse.Namespace) -> None:
    try:
        notebooks = copies.start(arguments.folder.expanduser())
        if arguments.present:
            choose_slides(notebooks[0].parent)
    except OSError as error:
        sys.exit(f"Cannot write to {arguments.folder}: {error.strerror}.")
    if not arguments.no_open:
        open_lab(notebooks[0])


def update(arguments: argparse.Namespace) -> None:
    if problems := copies.update(arguments.folder.expanduser()):
        sys.exit("\n".join(problems))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pdlib", description="Take or teach the course.")
    commands = parser.add_subparsers(required=True)
    in_folder = argparse.ArgumentParser(add_help=False)
    in_folder.add_argument(
        "folder", nargs="?", type=Path, default="my-notebooks", help="default: my-notebooks"
    )

    about = "Copy the notebooks to a folder and open JupyterLab. No file is ever overwritten."
    command = commands.add_parser("start", help=about, description=about, parents=[in_folder])
    command.add_argument("--no-open", action="store_true", help="only copy")
    command.add_argument("--present", action="store_true", help="open the notebooks as slides")
    command.set_defaults(run=start)

    about = "Bring in newer editions of the lessons, with your work. The old files are kept."
    command = commands.add_parser("update", help=about, description=about, parents=[in_folder])
    command.set_defaults(run=update)

    arguments = parser.parse_args(argv)
    arguments.run(arguments)
