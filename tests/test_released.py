"""A student's copy of a released notebook still runs, and its answers outlive `pdlib update`.

tests/released/ holds those notebooks without their pictures, and the solutions of 0.2.0.
"""

import re
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_markdown_cell
from shared_kernel import errors, printed

from pdlib import _cli as cli
from pdlib._cells import checks_in, tags_of
from pdlib._paths import NOTEBOOKS
from pdlib._update import copies, editions
from tools.lessons.build import without_timings
from tools.lessons.source import sections

FOLDER = Path(__file__).with_name("released")
RELEASED = sorted(FOLDER.glob("*/*.ipynb"))
SOLUTIONS = {
    found[1]: found[0].strip()
    for found in re.finditer(
        r"(?ms)^def (\w+).*?(?=^def |\Z)", (FOLDER / "solutions.py").read_text("utf-8")
    )
}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda it: f"{it.parent.name}/{it.stem}")


def exercises(cells):
    return {checks_in(cell)[0]: cell for cell in cells if "exercise" in tags_of(cell)}


def truths(cell):
    text = "".join(out.get("text") or out.data.get("text/plain", "") for out in cell.outputs)
    return re.findall(r"True|False", text)


def digests(paths):
    return {path.name: editions.issue(path).metadata.pdlib.cells for path in paths}


def test_the_record_holds_each_edition():
    frozen = {path.parent for path in RELEASED}
    expected = {version("pdlib"): digests(copies.lessons())}
    expected |= {folder.name: digests(folder.glob("*.ipynb")) for folder in frozen}
    teachers = {each for each in editions.RELEASED if ".post" in each and each not in expected}
    ours = {each: cells for each, cells in editions.RELEASED.items() if each not in teachers}
    assert expected == ours, "After a change to a lesson or the version, run make edition."


def test_the_frozen_solutions_answer_each_released_exercise():
    asked = [name for path in RELEASED for name in exercises(nbformat.read(path, 4).cells)]
    assert set(asked) == SOLUTIONS.keys() and (len(asked), len(SOLUTIONS)) == (28 + 46, 46)


@each(RELEASED)
def test_a_released_notebook_prints_what_it_did(path, run_all):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    stubs = exercises(cells)
    for name, stub in stubs.items():
        stub.source += f"\n{SOLUTIONS[name]}\ncheck({name})"
    for before, now in zip(cells, run_all(deepcopy(cells)), strict=True):
        if before in stubs.values():
            assert re.fullmatch(r".*not attempted.*\n✓ .*\n", printed(now))
        else:
            assert without_timings(printed(now)) == without_timings(printed(before))
            assert truths(now) == truths(before)


@pytest.fixture
def updated(tmp_path, tmp_path_factory):
    """Update a copy to today's lesson, with one cell more in case that is still the same."""

    def updated(notebook, name):
        lesson = nbformat.read(NOTEBOOKS / name, 4)
        lesson.cells.append(new_markdown_cell("New in this edition"))
        (tmp_path / name).write_bytes(editions.write(notebook))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(copies, "NOTEBOOKS", tmp_path_factory.mktemp("course"))
            nbformat.write(lesson, copies.NOTEBOOKS / name)
            assert copies.update(tmp_path) == []
        merged = nbformat.read(tmp_path / name, 4)
        nbformat.validate(merged)
        return lesson.cells, merged.cells

    return updated


@each(RELEASED)
@pytest.mark.parametrize("ids", ["kept", "lost"])
def test_an_untouched_copy_becomes_the_new_lesson(path, ids, updated, capsys):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells if ids == "lost" else []:
        del cell["id"]
    lesson, merged = updated(notebook, path.name)
    assert merged == lesson and "Carried" not in capsys.readouterr().out


@each([path for path in RELEASED if path.stem != "project"])
def test_each_carried_answer_gets_its_tick(path, updated, run_all):
    notebook = nbformat.read(path, 4)
    answers = exercises(notebook.cells)
    for name, cell in answers.items():
        cell.source = f"{SOLUTIONS[name]}\n\n\ncheck({name})"
    lesson, merged = updated(notebook, path.name)
    carried = {name: exercises(merged)[name] for name in answers}
    for name, cell in carried.items():
        assert cell.source.split("\n", 1)[1] == answers[name].source
    setup = next(cell for cell in lesson if cell.cell_type == "code")
    ran = run_all([cell for cell in merged if cell == setup or cell not in lesson])
    assert sorted(re.findall(r"✓ (\w+)", printed(*ran))) == sorted(answers) and not errors(*ran)


def test_carried_answers_are_graded_as_they_are_checked(updated, tmp_path):
    notebook = nbformat.read(FOLDER / "0.2.0/02_polynomial_fits.ipynb", 4)
    cells = exercises(notebook.cells)
    for name in "monomials", "largest_degree":  # they need the old setup cell's imports
        cells[name].source = f"{SOLUTIONS[name]}\nprint(undefined)\ncheck({name})"
    cells["scale"].source = cells["scale"].source.replace("...", "return (")
    updated(notebook, "02_polynomial_fits.ipynb")
    cli.main(["grade", str(tmp_path), "--out", str(tmp_path / "grades.csv")])
    grades = pd.read_csv(tmp_path / "grades.csv", index_col="exercise")["status"]
    tried = {"monomials": "correct", "largest_degree": "correct", "scale": "error"}
    assert dict(grades[grades != "not attempted"]) == tried


def test_the_settings_of_a_released_project_still_hold(updated, run_all):
    notebook = nbformat.read(FOLDER / "0.2.0/project.ipynb", 4)
    (settings,) = (cell for cell in notebook.cells if "settings" in tags_of(cell))
    settings.source = settings.source.replace('= "mpg", "miles', '= "acceleration", "miles')
    settings.source += "\nprint(target, len(table))"
    lesson, merged = updated(notebook, "project.ipynb")
    last = max(n for n, cell in enumerate(merged) if "settings" in tags_of(cell))
    assert merged[last].source == settings.source
    _, *worked, _ = sections(merged[: last + 1])  # the student's Part needs only the setup cell
    unneeded = [cell for section in worked for cell in section if cell in lesson]
    ran = run_all([cell for cell in merged[: last + 1] if cell not in unneeded])
    assert printed(ran[-1]) == "acceleration 398\n"
