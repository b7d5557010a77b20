"""The exercises accept right answers, wait for missing ones, and explain wrong ones."""

import inspect
import linecache
import os
import pickle
import re
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial, wraps
from pathlib import Path

import nbformat
import numpy as np
import pytest
from folds import share
from lessons import LESSONS
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.preprocessing import MinMaxScaler
from wrong_answers import (
    MSE,
    UNFORESEEN,
    WRONG,
    car_alpha,
    car_degree,
    curve,
    expansion,
    fitted,
    scaled_kernel,
    scaled_late,
    setting,
    wild_degree,
)

from pdlib import KernelRidge, PolynomialRegression, RBFRegression, polynomial_features, sweep
from pdlib._cells import checks_in, tags_of
from pdlib.classroom import check, exercises, hint, solution
from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.verdicts import _run, assess

RELEASED = Path(__file__).with_name("released")
EDITIONS = {
    "today": LESSONS,
    **{
        edition: {
            path.name: nbformat.read(path, 4) for path in (RELEASED / edition).glob("*.ipynb")
        }
        for edition in ("0.1.0", "0.2.0")
    },
}
each_exercise = pytest.mark.parametrize("name", EXERCISES)


@pytest.fixture(scope="module", autouse=True)
def each_fold_once():
    with pytest.MonkeyPatch.context() as patch:
        share(assign=patch.setattr)
        yield


def remembering(function):
    results = {}

    @wraps(function)
    def remembered(*case):
        if (key := pickle.dumps(case)) not in results:
            results[key] = _run(function, case)
        return deepcopy(results[key])

    return remembered


@cache
def quick(name):
    """Return a copy with each input made once and each of its own functions run once on it."""
    exercise = EXERCISES[name]
    mistakes = {text: remembering(mistake) for text, mistake in exercise.mistakes.items()}
    copy = replace(exercise, solution=remembering(exercise.solution), mistakes=mistakes)
    vars(copy)["cases"] = cache(exercise.cases)  # the checker hands out only copies of them
    return copy


def reply(name, function, seed=0):
    return str(assess(quick(name), function, seed))


def verdict(function):
    return str(check(function))


def seeds(name):
    """Return the seed of `check`, and fresh ones unless the exercise has one fixed input."""
    usual = 1 if name.startswith("best_") else 4  # these slow searches keep their rows and folds
    return range(int(os.environ.get("SEEDS", usual)) if EXERCISES[name].trials > 1 else 1)


def centered_distances(X):
    return np.sqrt(np.maximum(0, expansion(X - X.mean(axis=0), X - X.mean(axis=0))))


def stubs(notebook):
    cells = [cell for cell in notebook.cells if "exercise" in tags_of(cell)]
    return [(name, cell) for cell in cells for name in checks_in(cell)]


def places(name):
    """Yield the exercise's cell, and all the code cells of its lesson, in each edition."""
    for edition in EDITIONS.values():
        for notebook in edition.values():
            if stub := dict(stubs(notebook)).get(name):
                yield stub, [cell for cell in notebook.cells if cell.cell_type == "code"]


def names_at_the_top(cells):
    """Return what a student has imported by the time of any exercise."""
    names = {}
    exec(cells[0].source.split("setup_notebook()\n")[0].removesuffix("setup_notebook()"), names)
    return names


def test_each_lesson_holds_the_exercises_of_its_module_in_any_order():
    lessons = [notebook for name, notebook in LESSONS.items() if name[0].isdigit()]
    for notebook, module in zip(lessons, exercises.LESSONS, strict=True):
        held = [name for name, _ in stubs(notebook)]
        assert sorted(held) == sorted(each.name for each in module.EXERCISES)


@each_exercise
def test_a_stub_is_not_attempted_and_nothing_else_uses_its_name(name, capsys, monkeypatch):
    for stub, cells in places(name):
        names = names_at_the_top(cells)
        assert name not in names
        monkeypatch.setitem(
            linecache.cache, "cell", (0, None, stub.source.splitlines(True), "cell")
        )
        exec(compile(stub.source, "cell", "exec"), names)
        assert f"{name}: not attempted yet" in capsys.readouterr().out
        theirs, ours = (inspect.signature(each) for each in (names[name], EXERCISES[name].solution))
        assert list(theirs.parameters) == list(ours.parameters)
        others = [cell for cell in cells if cell != stub]
        assert not any(re.search(rf"(?<![\w.]){name}( =|\()", cell.source) for cell in others)


@each_exercise
def test_the_printed_solution_runs_alone_and_changes_no_name_of_its_lesson(name, capsys):
    solution(name)
    pasted = {}
    exec(capsys.readouterr().out, pasted)
    assert verdict(pasted[name]).startswith(f"✓ {name}: correct")
    for _, cells in places(name):
        names = names_at_the_top(cells)
        assert not [each for each in pasted.keys() & names if pasted[each] is not names[each]]


@each_exercise
def test_the_help_stands_alone(name, capsys):
    hint(name)
    text = capsys.readouterr().out
    assert len(text) > 40
    text += " ".join([solution_text(EXERCISES[name]), *EXERCISES[name].mistakes])
    leaning = r"above[,.]|sweep|cv_error|with_care|explorer|figure|the lesson|\bmiss(es|ed)?\b"
    assert not re.findall(leaning, text.lower())


@each_exercise
def test_on_any_seed_no_whole_number_argument_can_be_ignored(name):
    for seed in seeds(name):
        for values in zip(*quick(name).cases(seed), strict=True):
            assert not isinstance(values[0], int) or len(set(values)) > 1, seed


@each_exercise
def test_on_any_seed_the_solution_passes_and_each_listed_mistake_is_named(name):
    exercise = EXERCISES[name]
    assert len(exercise.mistakes) + len([*WRONG.get(name, {}), *UNFORESEEN.get(name, [])]) >= 2
    for seed in seeds(name):
        assert assess(quick(name), exercise.solution, seed), seed
        for message, mistake in exercise.mistakes.items():
            assert assess(quick(name), mistake, seed).mistake == message, seed


@pytest.mark.parametrize("name", WRONG)
def test_other_wrong_answers_get_the_right_reply(name):
    for seed in seeds(name):
        for phrase, function in WRONG[name].items():
            text = reply(name, function, seed)
            assert text.startswith("✗") and phrase in text, seed


@pytest.mark.parametrize("name", UNFORESEEN)
def test_an_unforeseen_mistake_gets_the_two_values_and_no_reason(name):
    values = r"[^.]*(\.\d[^.]*)* should [^,]*, not [-+\de.]+\.( The degree was \d\.)?"
    for seed in seeds(name):
        for number, function in enumerate(UNFORESEEN[name]):
            found = assess(quick(name), function, seed)
            assert found.status == "wrong" and re.fullmatch(values, found.feedback), (seed, number)


def test_a_scaler_after_the_features_is_right_or_is_told_why_not():
    # How many digits the solver keeps depends on the version of scikit-learn.
    text = reply("fit_mileage_curve", lambda cars, degree: fitted(scaled_late(degree), cars))
    assert text.startswith("✓") or "Put a scaler first" in text


def test_a_cubic_does_worse_than_any_frugal_model():
    assert error_of("frugal_model", PolynomialRegression(3)) > 0.164


@remembering
def best_corner(x, y, step):
    grid = np.arange(np.ceil(x.min()) + 1, np.median(x) + 6, step)
    return min(grid, key=lambda c: np.polyfit(abs(x - c), y, 1, full=True)[1].item())


@pytest.mark.parametrize(
    ("step", "offset", "passes"),
    [(1, 0, True), (0.02, 0.49, True), (0.02, -0.49, True), (0.02, 1, False), (0.02, -1, False)],
)
def test_the_comfort_point_is_right_within_half_a_degree(step, offset, passes):
    def search(x, y):
        return best_corner(x, y, step) + offset

    for seed in seeds("comfort_point"):
        assert bool(assess(quick("comfort_point"), search, seed)) == passes, seed


def error_of(name, model):
    X, y, folds = quick(name).cases(0)[0]
    return -cross_val_score(model, X, y, cv=folds, scoring=MSE).mean()


@pytest.mark.parametrize(
    ("name", "limit", "model", "bad"),
    [
        ("taming_penalty", 0.160, lambda _, at: PolynomialRegression(50, at), 1e-6),
        ("frugal_model", 0.164, lambda best, at: RBFRegression(3, best.bandwidth, at), 99),
        (
            "seasonal_model",
            0.0915,
            lambda best, at: KernelRidge(bandwidth=best.bandwidth, penalty=at),
            99,
        ),
    ],
)
def test_a_stated_error_is_the_edge(name, limit, model, bad):
    exercise = EXERCISES[name]
    best = exercise.solution(*exercise.cases()[0])
    good = getattr(best, "penalty", best)
    for target, passes in (limit - 2e-5, True), (limit + 2e-5, False):
        at = brentq(lambda at, t=target: error_of(name, model(best, at)) - t, good, bad, rtol=1e-6)
        answer = at if name == "taming_penalty" else model(best, at)
        assert bool(assess(exercise, lambda *_, answer=answer: answer)) == passes


def test_95_percent_is_the_edge_for_a_pair():
    line, inputs, y, folds = EXERCISES["better_pair"].cases()[0]
    pairs = [["worst area", name] for name in inputs.columns[20:] if name != "worst area"]
    scores = {cross_val_score(line, inputs[pair], y, cv=folds).mean(): pair for pair in pairs}
    above, below = min(s for s in scores if s >= 0.95), max(s for s in scores if s < 0.95)
    assert reply("better_pair", lambda *_: set(scores[above])).startswith("✓")
    assert reply("better_pair", lambda *_: scores[below]).startswith("✗")


def alpha_by_sweep(X, y, alphas, folds):
    return sweep(curve(3, solver=Ridge), "ridge__alpha", alphas, X, y, folds)["validation"].idxmin()


def with_sklearn(x, y):
    model = LinearRegression().fit(x[:, None], y)
    return [model.intercept_, model.coef_]


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("least_squares", lambda x, y: tuple(np.polyfit(x, y, 1)[::-1])),
        ("kfold_indices", lambda m, k: KFold(k, shuffle=True, random_state=1).split(range(m))),
        ("pairwise_squares", lambda X, Z: cdist(X, Z) ** 2),
        ("cubic_features", lambda x: -np.vander(x, 4) * np.sqrt([1, 3, 3, 1])),
        ("taming_penalty", lambda *_: 3e-5),
        ("first_wild_degree", wild_degree),
        ("fit_mileage_curve", lambda cars, degree: fitted(curve(degree, MinMaxScaler), cars)),
        ("best_car_degree", partial(car_degree, model=PolynomialRegression)),
        ("best_car_degree", partial(car_degree, model=scaled_late)),
        ("best_car_degree", partial(car_degree, model=lambda degree: curve(degree)[1:])),
        ("best_setting", lambda degrees, penalties, *a: setting(degrees, penalties[::-1], *a)),
        ("best_car_alpha", partial(car_alpha, model=curve(3, solver=Ridge, include_bias=False))),
        ("best_car_alpha", alpha_by_sweep),
        ("best_car_alpha", partial(car_alpha, scoring="neg_root_mean_squared_error")),
        (
            "car_kernel",
            lambda *_: GridSearchCV(
                scaled_kernel(gamma=0.03, alpha=0.01), {"kernelridge__kernel": ["rbf"]}
            ),
        ),
        ("least_squares", with_sklearn),
        ("least_squares", lambda x, y: np.polyfit(x, y[:, None], 1)[::-1]),
        ("mean_squared_error", lambda p, y: (p - y)[None] @ (p - y)[:, None] / len(y)),
        ("monomials", lambda x, d: set(polynomial_features([x], d)[0])),
        ("monomials", lambda x, d: (each for each in polynomial_features([x], d)[0, ::-1])),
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
    for seed in seeds(name):
        assert reply(name, function, seed).startswith("✓"), seed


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


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("loss_gradient", lambda F, y, theta: F @ y, "shapes of two arrays"),
        ("better_pair", lambda m, X, y, _: cross_val_score(m, X[X.mean() < X], y), "contains NaN"),
    ],
)
def test_a_usual_exception_is_short_and_explained(name, function, words):
    _, _, *message = reply(name, function).splitlines()  # the line that it quotes holds the words
    assert words in " ".join(message) and len(message) < 6


def test_a_missing_return_and_changed_arguments_are_named():
    def scale(train, new):
        new - train.min()

    assert "`return` missing" in verdict(scale)
    assert "The call scale(train, new) failed" in reply("scale", lambda only: only)


def test_misuse_of_check_is_explained():
    with pytest.raises(ValueError, match="without calling it"):
        check(0.5)
    with pytest.raises(ValueError, match=r"Unknown exercise 'scael'.*scale"):
        hint("scael")
