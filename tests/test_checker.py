"""What the checker does for any exercise."""

import functools
import itertools
import linecache
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline

from pdlib.classroom import check, solution
from pdlib.classroom.exercise import Exercise

X, Y = np.arange(6.0).reshape(3, 2) ** 2, np.array([1.0, 4, 2])


def written(source, **notebook):
    """Return the verdict on a cell that defines mean_squared_error."""
    notebook["np"] = np
    linecache.cache["cell"] = 0, None, source.splitlines(True), "cell"
    exec(compile(source, "cell", "exec"), notebook)
    return check(notebook["mean_squared_error"])


def body(*lines, **notebook):
    return written("\n    ".join(["def mean_squared_error(p, y):", *lines]), **notebook)


def against(expected, answer):
    return check(lambda: answer, Exercise(lambda: expected, "", lambda _: ()))


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (2.0, 2.0 * (1 + 9e-6)),
        (2.0, np.array([[2]])),
        (Y, pd.DataFrame(Y)),
        (Y, [1, np.array([4, 2])]),
        ((X, Y, 3), [X.tolist(), Y[:, None], 3.0]),
        ({"a": 1.0, "b": Y}, {"b": list(Y), "a": 1}),
        ({"a": 1.0}, pd.Series({"a": 1})),
        ({"a", "b"}, ["b", "a"]),
        (["a", "b"], pd.Index(["a", "b"])),
        (("linear", 0.5), ["linear", 0.5]),
        (True, np.True_),
        (Ridge(2.0), Ridge(2).fit(X, Y)),
        (make_pipeline(Ridge()).fit(X, Y), Pipeline([("mine", Ridge())]).fit(X, Y)),
    ],
)
def test_right_values_pass_in_any_container(expected, answer):
    assert against(expected, answer)


@pytest.mark.parametrize(
    ("expected", "answer", "phrase"),
    [
        (2.0, 2.0 * (1 + 1.1e-5), "should be 2, not 2.00002."),
        (3**0.5, 1.73, "should be 1.73205, not 1.73."),
        (10**7, 10**7 + 1, "10000000, not 10000001"),
        (2.0, "2.0", "is text"),
        (2.0, 2 + 1j, "complex"),
        (Y, [1, None, 2], "is None"),
        (Y, [X, Y], "shape (3, 2) and shape (3,)"),
        (Y, {1, 4, 2}, "no order"),
        (X, X.T, "expected shape (3, 2)"),
        ((X, Y), (Y, X), "part 1 of the answer has shape (3,)"),
        ((X, Y), 3, "Expected 2 parts"),
        ({"a": 1}, {"b": 1}, "keys ['a']"),
        ({"a": 1}, {"a": 2}, "'a' in the answer should be 1, not 2"),
        ("rbf", "linear", "should be 'rbf', not 'linear'"),
        (Ridge(), LinearRegression(), "Expected a Ridge"),
        (Ridge(2), Ridge(3), "`alpha` should be 2, not 3"),
        (Ridge().fit(X, Y), Ridge(), "not fitted"),
        (Ridge().fit(X, Y), Ridge().fit(X, -Y), "`coef_`"),
        (Y, itertools.count(), "ever stop"),
    ],
)
def test_a_difference_is_put_plainly(expected, answer, phrase):
    verdict = against(expected, answer)
    assert verdict.status == "wrong" and phrase in verdict.feedback
    assert "round" not in verdict.feedback


def test_a_mistake_is_named_only_if_it_alone_explains_every_trial():
    inputs = [lambda _: (2,), lambda _: (3,)]
    mistakes = {"doubled": lambda x: 2 * x, "squared": lambda x: x * x, "times x": lambda x: x**2}
    exercise = Exercise(lambda x: x, "", inputs, mistakes)
    assert check(lambda x: x + x, exercise).mistake == "doubled"
    for other in lambda x: x + 2, lambda x: x * x:
        assert "should be 2, not 4" in check(other, exercise).feedback


def test_the_verdict_is_printed_once_and_can_be_asserted_on(capsys):
    verdict = written("mean_squared_error = lambda p, y: np.mean((p - y) ** 2)")
    assert verdict and verdict.status == "correct"
    assert DisplayFormatter().format(verdict) == ({}, {})
    assert capsys.readouterr().out == "✓ mean_squared_error: correct.\n"
    assert not body("return 1") and not body("...") and not body("return 1 / 0")


@pytest.mark.parametrize(
    "lines",
    [
        ["# 1. Subtract.", "..."],
        ['"""Doc."""'],
        ["residuals = ...", "return ..."],
        ["error = ...", "return error"],
        ["pass"],
        ["return"],
    ],
)
def test_a_stub_is_not_attempted(lines, capsys):
    assert body(*lines).status == "not attempted"
    told = "mean_squared_error: not attempted yet. Replace the ... with your code.\n"
    assert capsys.readouterr().out == told


@pytest.mark.parametrize(
    ("lines", "phrase"),
    [
        (["residuals = ...", "return np.mean(residuals**2)"], "still has a ..."),
        (["residuals = p - y", "return np.mean(...)"], "still has a ..."),
        (["residuals = p - y", "..."], "`return` missing"),
        (["return p"], "expected one number"),
        (["return p[..., 0] - y[..., len(y) - 1]"], "should be"),
    ],
)
def test_a_half_filled_stub_gets_a_plain_reply(lines, phrase):
    assert phrase in body(*lines).feedback


@pytest.mark.parametrize("line", ["yield 1 / 0", "return (1 / 0 for _ in p)", "raise SystemExit"])
def test_an_exception_anywhere_is_an_error_at_the_students_line(line):
    verdict = body(line)
    assert verdict.status == "error" and "failed at line 2" in verdict.feedback


def test_a_blank_is_named_beside_the_values_and_spoils_no_right_answer():
    assert "should be" in body("spare = ...", "return 1").feedback
    assert body("spare = ...", "return np.mean((y - p) ** 2)")


def test_a_stub_is_found_among_its_namesakes_and_under_a_decorator():
    stub, wrong = (f"def mean_squared_error(p, y): {line}\n" for line in ("...", "return 1"))
    assert written(wrong + stub).status == "not attempted"
    assert written(stub + wrong).status == "wrong"
    wrap = "wrap = lambda f: functools.wraps(f)(lambda *a: f(*a))\n@wrap\n"
    assert written(wrap + stub, functools=functools).status == "not attempted"


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("return np.mean((y - p) ** 2)", "✓"),
        ("...", "It returns nothing"),
        ("return 1 / 0", "failed at line 1.\n  ZeroDivisionError"),
    ],
)
def test_a_function_with_no_source_is_judged_by_what_it_does(line, reply):
    names = {"np": np}
    exec(compile(f"def mean_squared_error(p, y): {line}", "<nowhere>", "exec"), names)
    for function in names["mean_squared_error"], functools.partial(names["mean_squared_error"]):
        assert reply.split("\n")[-1] in str(check(function, "mean_squared_error"))
    assert reply in str(check(names["mean_squared_error"]))


def test_ipython_cells_give_their_source():
    cells = [
        "from pdlib.classroom import Exercise, check, solution",
        "%precision 3\ndef scale(train, new):\n    ...\ncheck(scale)",
        "def scale(train, new):\n    low = ...\n    return new - low\ncheck(scale)",
        "import math, os\ndef root(x):\n    return math.sqrt(x)",
        "solution(Exercise(root, '', lambda _: (2,)))",
    ]
    program = f"import IPython; list(map(IPython.InteractiveShell.instance().run_cell, {cells}))"
    printed = subprocess.check_output([sys.executable, "-Xutf8", "-c", program], encoding="utf-8")
    assert "not attempted yet" in printed and "still has a ..." in printed
    assert "import math\n\n\ndef root(x):" in printed


def test_a_solution_begins_with_the_imports_that_it_uses(capsys):
    def model(x: pd.Series) -> Pipeline:
        return make_pipeline(Ridge(np.mean(x)))

    solution(Exercise(model, "", lambda _: (Y,)))
    assert capsys.readouterr().out.split("\n\n\ndef model(x):")[0].splitlines() == [
        "import numpy as np",
        "from sklearn.linear_model import Ridge",
        "from sklearn.pipeline import make_pipeline",
    ]


def test_a_solution_is_printed_without_its_annotations(capsys):
    def first(rows: list[tuple[int, int]], at: int | None = 0) -> tuple[int, int]:
        return rows[at]

    solution(Exercise(first, "", lambda _: ([],)))
    assert capsys.readouterr().out == "def first(rows, at=0):\n    return rows[at]\n"
