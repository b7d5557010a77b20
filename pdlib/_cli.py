"""The `pdlib` command."""

import argparse
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from pdlib import _course
from pdlib._lab.presenting import choose_slides
from pdlib._update import copies


class Output:
    """A stream that writes at once, and goes quiet if its reader leaves early, as `head` does."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        try:
            print(text, end="", file=self.stream, flush=True)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
        return len(text)


def open_lab(first: Path) -> None:
    """Run JupyterLab in the folder of the notebook `first`, and open that."""
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", str(first.resolve())]
    os.chdir(first.parent)
    if os.name == "posix":  # JupyterLab replaces this process, and so handles Ctrl-C itself
        os.execv(sys.executable, command)
    with suppress(KeyboardInterrupt):
        sys.exit(subprocess.call(command))


def start(arguments: argparse.Namespace) -> None:
    try:
        if byline := _course.read().byline:
            print(byline)
    except ValueError as error:
        sys.exit(str(error))
    try:
        notebooks = copies.start(arguments.folder)
        if arguments.present:
            choose_slides(notebooks[0].parent)
    except OSError as error:
        sys.exit(f"Cannot write to {arguments.folder}: {error.strerror}.")
    if not arguments.no_open:
        open_lab(notebooks[0])


def update(arguments: argparse.Namespace) -> None:
    if problems := copies.update(arguments.folder):
        sys.exit("\n".join(problems))


def grade(arguments: argparse.Namespace) -> None:
    from pdlib.classroom.grading import command  # it loads scikit-learn, which `start` must not

    try:
        command.grade(arguments)
    except KeyboardInterrupt:
        sys.exit("Stopped. No grades were written.")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pdlib", description="Take or teach the course.")
    commands = parser.add_subparsers(required=True)
    in_folder = argparse.ArgumentParser(add_help=False)
    in_folder.add_argument(
        "folder", nargs="?", type=_path, default="my-notebooks", help="default: my-notebooks"
    )

    about = "Copy the notebooks to a folder and open JupyterLab. No file is ever overwritten."
    command = commands.add_parser("start", help=about, description=about, parents=[in_folder])
    command.add_argument("--no-open", action="store_true", help="only copy")
    command.add_argument("--present", action="store_true", help="open the notebooks as slides")
    command.set_defaults(run=start)

    about = "Bring in newer editions of the lessons, with your work. The old files are kept."
    command = commands.add_parser("update", help=about, description=about, parents=[in_folder])
    command.set_defaults(run=update)

    about = "Grade every notebook under a folder. This runs students' code, and is no sandbox."
    command = commands.add_parser("grade", help=about, description=about)
    add = command.add_argument
    add("folder", type=_path, help="the submissions, in subfolders and zips too")
    add("--out", type=_path, default="grades.csv", help="a new file; default: grades.csv")
    add("--exercises", type=_path, metavar="FILE", help="a Python file of your own exercises")
    add("--only", nargs="+", default=[], metavar="NAME", help="the exercises that count")
    add("--seed", type=int, help="repeat an earlier run; default: a fresh seed")
    add("--seconds", type=float, default=60, help="processor time for one cell; default: 60")
    add("--megabytes", type=float, default=2000, help="memory for one submission; default: 2000")
    command.set_defaults(run=grade)

    stdout: Any = sys.stdout
    stdout.reconfigure(errors="replace")  # on Windows, a redirected λ cannot be encoded
    with redirect_stdout(Output(stdout)), redirect_stderr(Output(sys.stderr)):
        arguments = parser.parse_args(argv)
        arguments.run(arguments)
