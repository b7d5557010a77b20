"""On each of SEEDS draws, run the key and its variants against the autograder's own tests."""

import os
import re
from contextlib import chdir, redirect_stdout, suppress
from io import StringIO
from zipfile import ZipFile

import matplotlib.pyplot as plt
import nbformat
import pytest
from mistakes import MISTAKES, OTHER_WAYS
from otter.test_files import ExceptionTestFile

from tools.homework.build import assign
from tools.homework.masters import NAMES, draw

SEEDS = int(os.environ.get("SEEDS") or 2)
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
plt.switch_backend("agg")


class Edition:
    """One homework from one seed. Its code runs in this process, which is faster than a kernel."""

    def __init__(self, name, seed, wheel, folder):
        self.name, self.folder, self.scenario = name, folder, draw(name, seed)
        assign(name, self.scenario, wheel, folder, run=False)
        for archive in "autograder.zip", "handout.zip":
            ZipFile(folder / archive).extractall(folder)
        self.questions = sorted(path.stem for path in folder.glob("tests/*.py"))
        self.key, self.blank = self.code("key.ipynb"), self.code(f"{name}/{name}.ipynb")
        self.solved = self.run(self.key.values(), {})

    def code(self, file):
        """Return the code that leads up to each check."""
        found, waiting = {}, []
        for cell in nbformat.read(self.folder / file, 4).cells:
            if check := re.match(r'grader.check\("(\w+)"\)', cell.source):
                found[check[1]], waiting = "\n".join(waiting), []
            elif cell.cell_type == "code":
                waiting.append(cell.source)
        return found

    def run(self, sources, names):
        with chdir(self.folder / "files"), redirect_stdout(StringIO()):
            for source in sources:
                exec(source, names)
        plt.close("all")
        return names

    def grade(self, question, names):
        result = ExceptionTestFile.from_file(self.folder / "tests" / f"{question}.py")
        with chdir(self.folder / "files"):
            result.run(names)
        return result

    def total(self, names):
        return sum(self.grade(question, names).score for question in self.questions)

    def changed(self, question, old, new):
        assert old in self.key[question]
        names = self.run([self.key[question].replace(old, new)], dict(self.solved))
        return self.grade(question, names)


@pytest.fixture(scope="module")
def last_years(wheel, tmp_path_factory):
    return {
        name: Edition(name, "last year", wheel, tmp_path_factory.mktemp(name)) for name in NAMES
    }


@pytest.fixture(scope="module", params=[f"{name}-{n}" for n in range(SEEDS) for name in NAMES])
def edition(request, wheel, tmp_path_factory):
    name, number = request.param.split("-")
    return Edition(name, f"trial {number}", wheel, tmp_path_factory.mktemp(name))


def test_the_key_scores_full_marks_and_so_reaches_the_par(edition):
    results = [edition.grade(question, edition.solved) for question in edition.questions]
    assert [result.summary() for result in results if not result.passed_all] == []
    assert sum(result.score for result in results) == 40


def test_the_blank_handout_runs_and_scores_nothing(edition):
    names = edition.run(edition.blank.values(), {})
    for question in edition.questions:
        result = edition.grade(question, names)
        assert result.score == 0 and not result.passed_all_public, question


def test_usual_mistakes_lose_points(edition):
    assert [it for it in MISTAKES[edition.name] if edition.changed(*it).passed_all] == []


def test_other_right_answers_keep_their_points(edition):
    results = {it: edition.changed(*it) for it in OTHER_WAYS[edition.name]}
    assert {it: each.summary() for it, each in results.items() if not each.passed_all} == {}


def test_each_possible_bug_fails_a_hidden_test_and_no_public_one(edition):
    (question,) = (name for name, code in edition.key.items() if "wrong_line" in code)
    for bug in edition.scenario.values["bugs"]:
        unmended = bug.broken.replace("def colleague_", "def mended_")
        result = edition.grade(question, edition.run([unmended], dict(edition.solved)))
        assert result.passed_all_public and not result.passed_all, bug.right


def test_last_years_work_does_not_earn_full_marks(edition, last_years):
    last_year, rerun = last_years[edition.name], {}
    for source in last_year.key.values():
        with suppress(Exception):  # as Run All in the autograder goes on past an error
            edition.run([source], rerun)
    answers, code = edition.total(last_year.solved), edition.total(rerun)
    print(f"{edition.name}: last year's answers earn {answers}, and its code run again {code}")
    assert answers < 30 and code < 40
