"""Check the arguments, grade the submissions, and write the results."""

import secrets
import sys
from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.grading import report, syllabus, workers
from pdlib.classroom.grading.submissions import collect
from pdlib.classroom.verdicts import assess


def _vetted(private: Path | None, seed: int) -> list[str]:
    """Name the private exercises. A fault in one must not be charged to the whole class."""
    try:
        with TemporaryDirectory() as scratch, chdir(scratch):
            exercises = syllabus.private_exercises(private)
            verdicts = [assess(each, each.solution, seed) for each in exercises.values()]
    except Exception as error:
        sys.exit(f"Cannot use {private}. {type(error).__name__}: {error}")
    for verdict in verdicts:
        if not verdict:
            sys.exit(f"With --seed {seed}, your own solution fails.\n{verdict}")
        if (name := verdict.exercise) in EXERCISES:
            print(f"Warning: your {name} replaces the course's, in lessons too.", file=sys.stderr)
    return list(exercises)


def grade(arguments: Namespace) -> None:
    """Write a row to `out` for each exercise of each notebook under `folder`, and print a tally."""
    folder, out, only, seed = arguments.folder, arguments.out, arguments.only, arguments.seed
    seed = arguments.seed = 1 + secrets.randbelow(10**9) if seed is None else seed  # `check` uses 0
    if not (arguments.seconds > 0 and arguments.megabytes >= 500 and seed >= 0):
        sys.exit("--seconds must be above 0, --megabytes at least 500, and --seed 0 or more.")
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder. Name the one that holds the notebooks.")
    private = arguments.exercises = arguments.exercises and arguments.exercises.resolve()
    names = _vetted(private, seed)
    if unknown := [name for name in only if name not in [*EXERCISES, *names]]:
        known = ", ".join(sorted({*EXERCISES, *names}))
        sys.exit(f"There is no exercise {unknown[0]}. Choose from: {known}.")
    submissions = collect(folder, lambda notebook: only or syllabus.assigned(notebook, names))
    submissions = [it for it in submissions if (folder / it.file).resolve() != private]
    if not submissions:
        sys.exit(f"There are no notebooks in {folder}.")
    try:  # Excel takes a file for UTF-8 only if it starts with a signature
        file = out.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="")
    except OSError as error:
        sys.exit(f"Cannot write {out}: {error.strerror}. Choose another --out.")
    print(f"Grading with --seed {seed}. This runs the students' code, and is no sandbox.")
    try:
        with file:
            workers.run(submissions, arguments)
            table = report.tabulate(submissions)
            table.drop(columns="mistake").to_csv(file, index=False)
    except BaseException:
        out.unlink()
        raise
    print(report.tally(table), f"Wrote {out}", sep="\n")
