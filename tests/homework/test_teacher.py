"""The teacher's path, from the seed to a table of points, through otter's own kernels."""

import csv
import re
import secrets
from zipfile import ZipFile

import nbformat
import pytest
import yaml

from tools.homework import build, masters, points
from tools.lessons.source import QUOTE

SEED = "5f1c9a7e03b8d2466c0e91ab37f4d825"
# What a handout may quote. Any other value of a scenario is, or gives away, an answer.
TOLD = {
    "hw1": "days up down rise fall old_kind new_kind degree pair[0] pair[1] bug.broken",
    "hw2": "plots fields on_time count state floor learning_table rich test_size bug.broken "
    "split[story]",
    "hw3": "samples tiles false_alarm miss intercept center other_center first second gamma "
    "between sigmas state constant recall precision batch bad bug.broken",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    build.main(SEED, folder)
    return folder


def handout(folder):
    with ZipFile(folder / "handout.zip") as archive:
        files = [name for name in archive.namelist() if not name.endswith("/")]
        return {name.partition("/")[2]: archive.read(name).decode() for name in files}


@pytest.mark.parametrize("seed", ["", "2027", "machine learning, spring term 2027", "0" * 32])
def test_a_guessable_seed_is_refused_and_a_fresh_one_offered(seed, tmp_path):
    offers = set()
    for _ in range(2):
        with pytest.raises(SystemExit, match="32 random") as refusal:
            build.main(seed, tmp_path)
        offers.update(re.findall("SEED=([0-9a-f]{32})", str(refusal.value)))
    assert len(offers) == 2 and not list(tmp_path.iterdir())


def test_another_seed_does_not_replace_the_keys(built):
    with pytest.raises(SystemExit, match="another seed"):
        build.main(secrets.token_hex(16), built)
    assert (built / "seed.txt").read_text().strip() == SEED


@pytest.mark.parametrize("name", masters.NAMES)
def test_a_handout_holds_nothing_private_and_the_seed_repeats_it(name, built):
    files, tables = handout(built / name), masters.draw(name, SEED).tables
    for file, table in tables.items():
        assert files.pop(file) == table.to_csv(index=False, lineterminator="\n")
    notebook = files[f"{name}.ipynb"]
    assert all(re.fullmatch(r"hw\d\.ipynb|tests/q\d\.py", file) for file in files)
    for secret in SEED, "SOLUTION", "hidden=True", "hidden.csv", "Marking guide", "«":
        assert secret not in "".join(files.values())
    cells = nbformat.reads(notebook, 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    text = "\n".join(cell.source for cell in cells)
    assert sum(map(int, re.findall(r"_Points:_ (\d+)", text))) == 50 and "made up" in text


@pytest.mark.parametrize("name", masters.NAMES)
def test_no_answer_is_quoted_in_a_handout(name, wheel, tmp_path, monkeypatch):
    quoted = []

    def marked(quote):
        quoted.append(quote[1].partition(":")[0])
        return f"QUOTE_{len(quoted) - 1}_"

    monkeypatch.setattr(masters, "_filled", lambda line, _: QUOTE.sub(marked, line))
    build.assign(name, masters.draw(name, SEED), wheel, tmp_path, run=False)
    numbers = re.findall(r"QUOTE_(\d+)_", "".join(handout(tmp_path).values()))
    everywhere = {"opening", "closing", "hidden", "halfway", "par"}
    assert {quoted[int(number)] for number in numbers} == {*TOLD[name].split(), *everywhere}


def test_the_autograder_holds_what_its_environment_installs(built):
    with ZipFile(built / "hw1" / "autograder.zip") as archive:
        wanted = yaml.safe_load(archive.read("environment.yml"))["dependencies"][-1]["pip"]
        files = re.findall(r"/autograder/source/(\S+)", "\n".join(wanted))
        assert len(files) == 2 and set(files) <= set(archive.namelist())


def test_the_wheel_holds_no_homework(wheel):
    assert not [name for name in ZipFile(wheel).namelist() if re.search(r"homework|hw\d", name)]


def test_a_class_gets_points_feedback_and_its_written_answers(built, tmp_path):
    key = nbformat.read(built / "hw1" / "key.ipynb", 4)
    solutions = {cell.id: cell.source for cell in key.cells if cell.cell_type == "code"}
    work = nbformat.reads(handout(built / "hw1")["hw1.ipynb"], 4)
    for cell in work.cells:
        cell.source = solutions.get(cell.id, cell.source).replace(
            "residuals.idxmax()", "residuals.idxmin()"
        )
        cell.source = cell.source.replace("_Type your answer here", "=1+1 is my answer")
    work.cells.insert(1, nbformat.v4.new_code_cell("1 / 0"))
    work.cells.insert(1, nbformat.v4.new_code_cell("from pdlib import PolynomialRegression"))
    (challenge,) = (cell for cell in work.cells if "def forecast" in cell.source)
    challenge.source = re.sub("final = .*", "final = PolynomialRegression(2)", challenge.source)
    work.metadata.kernelspec.name = "a-kernel-that-only-the-student-has"
    nbformat.write(work, tmp_path / "renamed (1).ipynb")
    work.metadata.otter.assignment_name = "hw1-00000000"
    nbformat.write(work, tmp_path / "another seed.ipynb")
    (tmp_path / "export.html").write_text("<html>")

    points.main("hw1", tmp_path, seconds=600, built=built)
    graded = built / "hw1" / "graded"
    with (graded / "points.csv").open(encoding="utf-8-sig") as table:
        other, export, good = csv.DictReader(table)
    assert (good["total"], good["q1"], good["q7"], good["problem"]) == ("38", "2", "8", "")
    assert good["w1"].startswith("'=1+1 is my answer") and good["w2"] == good["w1"]
    assert "most positive" in (graded / "renamed (1).ipynb.txt").read_text("utf-8")
    assert other["total"] == "" and "hw1-00000000" in other["problem"]
    assert export["total"] == "" and "not a notebook" in export["problem"]
    with pytest.raises(SystemExit, match="may hold your marks"):
        points.main("hw1", tmp_path, seconds=600, built=built)


def test_a_notebook_that_never_ends_is_reported(built, tmp_path):
    work = nbformat.reads(handout(built / "hw1")["hw1.ipynb"], 4)
    work.cells.insert(0, nbformat.v4.new_code_cell("import time; time.sleep(600)"))
    nbformat.write(work, tmp_path / "slow.ipynb")
    row, _ = points.grade(tmp_path / "slow.ipynb", built / "hw1" / "autograder.zip", 5)
    assert "still running" in row["problem"] and "total" not in row
