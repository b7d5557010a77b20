"""Check the arguments, grade the submissions, and write the results."""

import secrets
import sys
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from joblib import cpu_count
from tqdm import tqdm

from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.grading import report, syllabus, workers
from pdlib.classroom.grading.submissions import collect
from pdlib.classroom.grading.workers import Rules
from pdlib.classroom.verdicts import assess


class CannotGrade(Exception):
    """Why nothing was graded, and what to do about it."""


def _vetted(rules: Rules) -> list[str]:
    """Name the private exercises. A fault in one must not be charged to the whole class."""
    try:
        with TemporaryDirectory() as scratch, chdir(scratch):
            exercises = syllabus.private_exercises(rules.private)
            verdicts = [assess(each, each.solution, rules.seed) for each in exercises.values()]
    except Exception as error:
        raise CannotGrade(f"Cannot use {rules.private}. {type(error).__name__}: {error}") from None
    for verdict in verdicts:
        if not verdict:
            raise CannotGrade(f"With --seed {rules.seed}, your own solution fails.\n{verdict}")
        if (name := verdict.exercise) in EXERCISES:
            print(f"Warning: your {name} replaces the course's, in lessons too.", file=sys.stderr)
    return list(exercises)


def grade(
    folder: Path,
    out: Path,
    private: Path | None,
    only: list[str],
    seed: int | None,
    seconds: float,
    megabytes: float,
) -> None:
    """Write a row to `out` for each exercise of each notebook under `folder`, and print a tally."""
    if not folder.is_dir():
        raise CannotGrade(f"{folder} is not a folder. Name the one that holds the notebooks.")
    seed = 1 + secrets.randbelow(10**9) if seed is None else seed  # `check` uses 0
    rules = Rules(seed, seconds, megabytes, private and private.resolve())
    names = _vetted(rules)
    if unknown := [name for name in only if name not in [*EXERCISES, *names]]:
        known = ", ".join(sorted({*EXERCISES, *names}))
        raise CannotGrade(f"There is no exercise {unknown[0]}. Choose from: {known}.")
    submissions = collect(folder, lambda notebook: only or syllabus.assigned(notebook, names))
    submissions = [it for it in submissions if (folder / it.file).resolve() != rules.private]
    if not submissions:
        raise CannotGrade(f"There are no notebooks in {folder}.")
    room = int(psutil.virtual_memory().available / 1e6 / megabytes)
    jobs = max(1, min(cpu_count(), room))
    try:  # Excel takes a file for UTF-8 only if it starts with a signature
        file = out.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="")
    except FileExistsError:
        raise CannotGrade(f"{out} exists already. Delete it, or choose another --out.") from None
    except OSError as error:
        raise CannotGrade(f"Cannot write {out}: {error.strerror}.") from None
    print(f"Grading with --seed {seed}. This runs the students' code, and is no sandbox.")
    try:
        with file:
            with closing(workers.run(submissions, rules, jobs)) as graded:
                for _ in tqdm(graded, total=len(submissions), unit="notebook"):
                    pass
            report.write_table(submissions, file)
    except BaseException:
        out.unlink()
        raise
    print(report.tally(submissions), f"Wrote {out}", sep="\n")
