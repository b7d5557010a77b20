"""Time `pdlib grade` beside `nbgrader autograde` on the same submissions, and compare the grades.

With nbgrader installed beside pdlib, run: python tools/benchmark/grading.py
"""

import argparse
import csv
import os
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from pdlib._cells import checks_in
from pdlib._paths import NOTEBOOKS
from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES


def save(notebook: NotebookNode, folder: str, name: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, Path(folder, name))


def as_assignment(lesson: NotebookNode) -> NotebookNode:
    """Give each exercise an answer cell and a test cell, as docs/grading.md does."""
    common = {"schema_version": 3, "locked": False, "solution": False, "grade": False}
    cells = []
    for cell in lesson.cells:
        if names := [name for name in checks_in(cell) if name in EXERCISES]:
            answer = new_code_cell(cell.source.replace(f"check({names[0]})", ""))
            test = new_code_cell(f"assert check({names[0]})")
            answer.metadata.nbgrader = common | {"grade_id": names[0], "solution": True}
            test.metadata.nbgrader = common | {"grade_id": f"test_{names[0]}", "grade": True}
            test.metadata.nbgrader.points = 1
        cells += [answer, test] if names else [cell]
    return NotebookNode(lesson, cells=cells)


def set_up(lessons: list[Path], students: int) -> None:
    """Each student leaves the last exercise of a lesson blank, so that every cell must be run."""
    Path("nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'\n")
    for path in lessons:
        save(as_assignment(nbformat.read(path, 4)), "source/course", path.name)
    timed("nbgrader", "generate_assignment", "course")
    for path in lessons:
        solved = nbformat.read(f"release/course/{path.name}", 4)
        answers = [it for it in solved.cells if it.metadata.get("nbgrader", {}).get("solution")]
        for cell in answers[:-1]:
            cell.source = solution_text(EXERCISES[cell.metadata.nbgrader.grade_id])
        for student in range(students):
            save(solved, f"submitted/{student}/course", path.name)


def timed(*command: str) -> tuple[float, float]:
    """Return the seconds by the clock, and the processor time of all the command's processes."""
    began, used = time.perf_counter(), {}
    with Path("log").open("w") as log:
        run = psutil.Popen([sys.executable, "-m", *command], stdout=log, stderr=log)
    while run.poll() is None:
        with suppress(psutil.Error):
            for process in [run, *run.children(recursive=True)]:
                used[process.pid] = sum(process.cpu_times()[:2])
        time.sleep(0.1)
    if run.returncode:
        raise SystemExit(Path("log").read_text())
    return time.perf_counter() - began, sum(used.values())


def rows(file: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(file).read_text("utf-8-sig").splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2, help="each hands in every lesson")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--lessons", type=Path, default=NOTEBOOKS)
    arguments = parser.parse_args()
    lessons = sorted(arguments.lessons.resolve().glob("0*.ipynb"))
    os.environ.update(OMP_NUM_THREADS="1", TQDM_DISABLE="1")
    with TemporaryDirectory() as folder, chdir(folder):
        set_up(lessons, arguments.students)
        print(f"{len(lessons) * arguments.students} notebooks, {os.cpu_count()} cores")
        for number in range(arguments.rounds):
            ours = timed("pdlib", "grade", "submitted", "--out", f"{number}.csv")
            theirs = timed("nbgrader", "autograde", "course", "--force")
            for clock, a, b in zip(["clock", "processor"], ours, theirs, strict=True):
                print(f"{clock}: pdlib {a:.1f} s, nbgrader {b:.1f} s, {b / a:.1f}x", flush=True)
        timed("nbgrader", "export")
        correct = sum(row["status"] == "correct" for row in rows("0.csv"))
        points = sum(float(row["score"]) for row in rows("grades.csv"))
        print(f"correct answers: pdlib {correct}, nbgrader {points:g}")
        if correct != points:
            raise SystemExit("The grades differ.")


if __name__ == "__main__":
    main()
