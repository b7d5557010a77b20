"""The exercises accept right answers, wait for missing ones, and explain wrong ones."""

import inspect
import re

import numpy as np
import pytest
from lessons import LESSONS, tagged
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold
from wrong_answers import WRONG, expansion

from pdlib.classroom import check, hint, solution
from pdlib.classroom.checking import verdict
from pdlib.classroom.exercises import EXERCISES

STUBS = {
    re.match(r"def (\w+)", cell.source)[1]: (lesson, cell)
    for lesson in LESSONS
    for cell in tagged(lesson, "exercise")
}
each_exercise = pytest.mark.parametrize("name", EXERCISES)


def reply(name, function):
    function.__name__ = name
    return verdict(function)


def centered_distances(X):
    return np.sqrt(np.maximum(0, expansion(X - X.mean(axis=0), X - X.mean(axis=0))))


def names_at_the_top(lesson):
    """Return what a student has imported by the time of any exercise."""
    names, first = {}, next(cell for cell in LESSONS[lesson].cells if cell.cell_type == "code")
    exec(first.source.split("setup_notebook()\n")[0].removesuffix("setup_notebook()"), names)
    return names


def test_the_notebooks_hold_every_exercise():
    assert list(STUBS) == list(EXERCISES) == list(WRONG)


@each_exercise
def test_a_stub_is_not_attempted_and_nothing_else_uses_its_name(name, capsys):
    lesson, stub = STUBS[name]
    names = names_at_the_top(lesson)
    assert name not in names
    exec(stub.source, names)
    assert f"{name}: not attempted yet" in capsys.readouterr().out
    theirs, ours = (inspect.signature(each) for each in (names[name], EXERCISES[name].solution))
    assert list(theirs.parameters) == list(ours.parameters)
    others = [cell for cell in LESSONS[lesson].cells if cell.cell_type == "code" and cell != stub]
    assert not any(re.search(rf"\b{name}( =|\()", cell.source) for cell in others)


@each_exercise
def test_the_printed_solution_passes_when_pasted_into_its_lesson(name, capsys):
    solution(name)
    names = names_at_the_top(STUBS[name][0])
    exec(capsys.readouterr().out, names)
    assert verdict(names[name]).startswith(f"✓ {name}: correct")
    hint(names[name])
    assert len(capsys.readouterr().out) > 40


@each_exercise
def test_wrong_answers_get_the_right_reply(name):
    assert len(WRONG[name]) >= 2
    for phrase, function in WRONG[name].items():
        text = reply(name, function)
        assert text.startswith("✗") and phrase in text


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("least_squares", lambda x, y: tuple(np.polyfit(x, y, 1)[::-1])),
        ("kfold_indices", lambda m, k: KFold(k, shuffle=True, random_state=1).split(range(m))),
        ("pairwise_squares", lambda X, Z: cdist(X, Z) ** 2),
        ("cubic_features", lambda x: -np.vander(x, 4) * np.sqrt([1, 3, 3, 1])),
        ("taming_penalty", lambda *_: 3e-5),
        (
            "kfold_indices",
            lambda m, k: [(np.arange(m) % k != j, np.arange(m) % k == j) for j in range(k)],
        ),
        ("cubic_features", lambda x: np.vander(x, 4) * [1, 1.732, 1.732, 1]),
        ("median_trick", lambda X: np.median((D := centered_distances(X))[D > 0])),
        ("mean_squared_error", lambda p, y: np.mean(np.subtract(p, y, out=p) ** 2)),
    ],
)
def test_any_correct_method_passes(name, function):
    assert reply(name, function).startswith("✓")


@each_exercise
def test_any_kind_of_answer_gets_a_reply_and_no_traceback(name):
    for junk in "text", np.nan, [], [[1, 2], [3]], {"a": 1}, np.ones((2, 2, 2)), -1e300, print:
        assert reply(name, lambda *_, junk=junk: junk).startswith("✗")


def test_an_exception_shows_the_students_own_line():
    def least_squares(x, y):
        singular = np.ones((2, 2))
        return np.linalg.solve(singular, y[:2])

    text = verdict(least_squares)
    assert "return np.linalg.solve(singular, y[:2])" in text and "Singular matrix" in text


def test_a_missing_return_and_changed_arguments_are_named():
    def scale(train, new):
        new - train.min()

    assert "`return` missing" in verdict(scale)
    assert "Keep its arguments" in reply("scale", lambda only: only)


def test_reading_the_notebooks_data_by_mistake_is_named():
    notebook = {"targets": np.zeros(502), "np": np}
    exec("def mean_squared_error(p, y): return np.mean((p - targets) ** 2)", notebook)
    assert "uses the notebook's `targets`" in verdict(notebook["mean_squared_error"])


def test_misuse_of_check_is_explained():
    with pytest.raises(ValueError, match="without calling it"):
        check(0.5)
    with pytest.raises(ValueError, match=r"Unknown exercise 'scael'.*scale"):
        hint("scael")
