"""Set, answer and grade an nbgrader assignment in the current folder. autograder.sh runs this."""

import csv
import re
import subprocess
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

DOC = Path(__file__).parents[1] / "docs" / "grading.md"
ANSWERS = {
    "right": "return sum((predictions - y) ** 2) / len(y)",
    "wrong": "return sum((predictions - y) ** 2)",
    "blank": "raise NotImplementedError()",
}


def save(notebook, folder):
    Path(folder).mkdir(parents=True)
    nbformat.write(notebook, Path(folder, "lesson.ipynb"))


def nbgrader(*arguments):
    subprocess.run(["nbgrader", *arguments, "--log-level=WARN"], check=True)


def main():
    recipe = DOC.read_text("utf-8").split("## With nbgrader")[1]
    answer, test = map(new_code_cell, re.findall(r"(?s)```python\n(.*?)```", recipe))
    common = {"schema_version": 3, "locked": False, "solution": False, "grade": False}
    answer.metadata.nbgrader = common | {"grade_id": "answer", "solution": True}
    test.metadata.nbgrader = common | {"grade_id": "test", "grade": True, "points": 1}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    save(new_notebook(cells=[answer, test], metadata={"kernelspec": kernel}), "source/week1")
    Path("nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'\n")
    nbgrader("generate_assignment", "week1")

    for student, line in ANSWERS.items():
        notebook = nbformat.read("release/week1/lesson.ipynb", 4)
        notebook.cells[0].source = notebook.cells[0].source.replace(ANSWERS["blank"], line)
        save(notebook, f"submitted/{student}/week1")
    nbgrader("autograde", "week1")
    nbgrader("generate_feedback", "week1")
    nbgrader("export")

    rows = csv.DictReader(Path("grades.csv").read_text().splitlines())
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    assert scores == {"right": 1, "wrong": 0, "blank": 0}, scores
    for student, reply in ("wrong", "That is the sum."), ("blank", "not attempted yet"):
        assert reply in Path(f"feedback/{student}/week1/lesson.html").read_text("utf-8")
    print(f"nbgrader's scores: {scores}")


if __name__ == "__main__":
    main()
