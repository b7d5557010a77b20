"""Find the submissions, grade them, and write the results."""

import os
import secrets
from collections.abc import Collection
from contextlib import chdir, closing
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from joblib import cpu_count
from tqdm import tqdm

from pdlib._update import editions
from pdlib.classroom.grading import report, syllabus, workers
from pdlib.classroom.grading.workers import Rules, Submission
from pdlib.classroom.verdicts import Verdict, assess


class CannotGrade(Exception):
    """Why nothing was graded, and what to do about it."""


def _notebooks(folder: Path) -> list[Path]:
    """Return the notebooks under `folder`, and each folder in it that cannot be opened."""
    found: list[Path] = []
    for parent, inner, files in os.walk(folder, onerror=lambda it: found.append(Path(it.filename))):
        inner[:] = [name for name in inner if not name.startswith(".")]
        for name in files:  # a browser may save a notebook as .ipynb.json or .ipynb.txt
            copy = name.startswith("._") or fnmatch(name, "*.before-update*.ipynb")
            if name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt")) and not copy:
                found.append(Path(parent, name))
    return sorted(found)


def _submission(path: Path, folder: Path, private: Collection[str]) -> Submission:
    file = path.relative_to(folder).as_posix()
    try:
        notebook = editions.read(path.read_bytes())
    except (OSError, editions.Unreadable) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a notebook"
        return Submission(file, verdicts=[Verdict("", "error", f"Cannot read it: {reason}.")])
    if exercises := syllabus.assigned(notebook, private):
        return Submission(file, syllabus.code_cells(notebook), exercises)
    return Submission(file, verdicts=[Verdict("", "not attempted", "It holds no known exercise.")])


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
    return list(exercises)


def grade(
    folder: Path,
    out: Path,
    private: Path | None,
    seed: int | None,
    seconds: float,
    megabytes: float,
) -> None:
    """Write a row to `out` for each exercise of each notebook under `folder`, and print a tally."""
    if not folder.is_dir():
        raise CannotGrade(f"{folder} is not a folder. Name the one that holds the notebooks.")
    if not (paths := _notebooks(folder)):
        raise CannotGrade(f"There are no notebooks in {folder}. If they are zipped, unzip them.")
    seed = 1 + secrets.randbelow(10**9) if seed is None else seed  # `check` uses 0
    rules = Rules(seed, seconds, megabytes, private and private.resolve())
    names = _vetted(rules)
    room = int(psutil.virtual_memory().available / 1e6 / megabytes)
    jobs = max(1, min(cpu_count(), room, 60))  # Windows can wait on no more
    try:  # Excel takes a file for UTF-8 only if it starts with a signature
        file = out.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="")
    except FileExistsError:
        raise CannotGrade(f"{out} exists already. Delete it, or choose another --out.") from None
    except OSError as error:
        raise CannotGrade(f"Cannot write {out}: {error.strerror}.") from None
    print(f"Grading with --seed {seed}. This runs the students' code, and is no sandbox.")
    try:
        with file:
            submissions = [_submission(path, folder, names) for path in paths]
            with closing(workers.run(submissions, rules, jobs)) as graded:
                for _ in tqdm(graded, total=len(submissions), unit="notebook"):
                    pass
            report.write_table(submissions, file)
    except BaseException:
        out.unlink()
        raise
    print(report.tally(submissions), f"Wrote {out}", sep="\n")
