"""Grade a folder of notebooks with otter run, and gather the points and the feedback."""

import argparse
import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode

from pdlib._spreadsheet import as_text
from pdlib._update import editions
from tools.homework.build import BUILT
from tools.homework.masters import NAMES
from tools.lessons.build import METADATA


class Ungraded(Exception):
    """A submission that the teacher must look at."""


def otter_run(notebook: NotebookNode, autograder: Path, seconds: int) -> list[Any]:
    """Return otter's result for each question."""
    notebook.metadata.kernelspec = METADATA["kernelspec"]  # the student's own may not be here
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        file = Path(scratch, "submission.ipynb")
        file.write_bytes(editions.write(notebook))
        options = ["--autograder", str(autograder), "--output-dir", scratch]
        command = [sys.executable, "-m", "otter", "run", *options, str(file)]
        env = os.environ | {"TMPDIR": scratch}  # a stopped otter leaves the hidden tests there
        try:
            done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise Ungraded(f"It was still running after {seconds} seconds.") from None
        if done.returncode:
            raise Ungraded(done.stderr.strip().rpartition("\n")[-1] or "Otter was stopped.")
        tests = json.loads(Path(scratch, "results.json").read_text("utf-8"))["tests"]
    if not (questions := [test for test in tests if "score" in test]):
        raise Ungraded("It ran, but otter got no results from it.")
    return sorted(questions, key=lambda test: test["name"])


def written_answers(notebook: NotebookNode) -> list[str]:
    """Return the text between each written question and otter's mark for its end."""
    answers, inside = [], False
    for cell in notebook.cells:
        if "<!-- BEGIN QUESTION -->" in cell.source:
            answers.append("")
            inside = True
        elif "<!-- END QUESTION -->" in cell.source:
            inside = False
        elif inside:
            answers[-1] += f"{cell.source}\n"
    return [answer.strip() for answer in answers]


def grade(file: Path, autograder: Path, seconds: int) -> tuple[dict[str, Any], str]:
    """Return a submission's row of the table, and its feedback."""
    row: dict[str, Any] = {"file": file.name}
    try:
        notebook = editions.read(file.read_bytes())
        row |= {f"w{i}": text for i, text in enumerate(written_answers(notebook), start=1)}
        questions = otter_run(notebook, autograder, seconds)
    except (editions.Unreadable, OSError):
        row["problem"] = "It is not a notebook. Ask for the .ipynb file."
    except Ungraded as error:
        row["problem"] = str(error)
    if "problem" in row:
        return row, f"Not graded. {row['problem']}"
    row |= {test["name"]: test["score"] for test in questions}
    row["total"] = sum(test["score"] for test in questions)
    parts = ("{name}: {score:g} of {max_score:g}\n{output}".format_map(it) for it in questions)
    return row, "\n\n".join(parts)


def main(name: str, folder: Path, seconds: int, built: Path = BUILT) -> None:
    autograder, out = built / name / "autograder.zip", built / name / "graded"
    if not autograder.exists():
        sys.exit(f"There is no {autograder}. Run make homework with your class's seed.")
    if not list(folder.glob("*.ipynb")):
        sys.exit(f"There is no .ipynb file in {folder}. Name the folder of notebooks with FROM=.")
    if out.exists():
        sys.exit(f"{out} exists, and may hold your marks. Move it, and try again.")
    out.mkdir()
    rows = []
    for file in sorted(folder.glob("[!.]*")):
        row, feedback = grade(file, autograder, seconds)
        (out / f"{file.name}.txt").write_text(f"{feedback}\n", "utf-8")
        print(f"{file.name}: {row.get('problem') or row['total']}", flush=True)
        rows.append({column: as_text(str(value)) for column, value in row.items()})
    others = sorted({column for row in rows for column in row} - {"file", "total", "problem"})
    with (out / "points.csv").open("w", encoding="utf-8-sig", newline="") as table:
        writer = csv.DictWriter(table, ["file", "total", "problem", *others])
        writer.writeheader()
        writer.writerows(rows)
    print(f"The table and the feedback are in {out}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make homework-points", description=__doc__)
    parser.add_argument("name", metavar="HW", choices=NAMES)
    parser.add_argument("folder", metavar="FROM", type=Path)
    parser.add_argument("--seconds", type=int, default=600, help="the limit for one notebook")
    arguments = parser.parse_args()
    main(arguments.name, arguments.folder, arguments.seconds)
