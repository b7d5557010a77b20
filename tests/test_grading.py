"""`pdlib grade` gives each answer its own verdict, whatever else a submission holds."""

import csv
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from textwrap import indent
from types import ModuleType

import nbformat
import psutil
import pytest
from lessons import LESSONS
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook, new_output
from shared_kernel import REUSE_FOLDS

from pdlib import _cli as cli
from pdlib._cells import checks_in
from pdlib.classroom.checking import check, solution_text
from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.grading import syllabus, workers
from tools.lessons.source import sections

TESTS = Path(__file__).parent
EDITIONS = {
    folder.name: {path.name: nbformat.read(path, 4) for path in sorted(folder.glob("*.ipynb"))}
    for folder in sorted(TESTS.glob("released/*.*.*"))
} | {"current": LESSONS}
DOC = (TESTS.parent / "docs" / "grading.md").read_text("utf-8")
HOMEWORK, ATTEMPT, EXPLORER, *_ = re.findall(r"(?s)```python\n(.*?)```", DOC)
HEAD = "def mean_squared_error(p, y):\n    "
RIGHT = HEAD + "return ((p - y) ** 2).mean()"
OTHER = "def our_penalty(their_lambda, m):\n    return m * their_lambda / 2"


def save(path, notebook):
    if isinstance(notebook, list):
        notebook = new_notebook(cells=[new_code_cell(source) for source in notebook])
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def grade(folder, *options):
    out = folder / "grades.csv"
    out.unlink(missing_ok=True)
    cli.main(["grade", str(folder), "--out", str(out), *map(str, options)])
    with out.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def stubs(notebook):
    cells = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    return {checks_in(cell)[0]: cell for cell in cells}


def solve(notebook, names):
    solved = deepcopy(notebook)
    for name in names:
        stubs(solved)[name].source = f"{solution_text(EXERCISES[name])}\ncheck({name})"
    return solved


def lessons_of(edition):
    return [lesson for lesson in EDITIONS[edition].values() if stubs(lesson)]


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_lesson_is_graded_on_the_exercises_of_its_edition_even_if_they_are_deleted(edition):
    assert edition in [*syllabus.RELEASED, "current"], "Add it to grading/released.json."
    for lesson in lessons_of(edition):
        deleted = deepcopy(lesson)
        deleted.cells = [cell for cell in lesson.cells if cell not in stubs(lesson).values()]
        for notebook in lesson, deleted, solve(lesson, stubs(lesson)):
            assert syllabus.assigned(notebook, []) == list(stubs(lesson))


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_half_solved_lesson_of_each_edition_is_graded(edition, tmp_path):
    names = list(stubs(lesson := lessons_of(edition)[0]))
    save(tmp_path / "any name.ipynb", solve(lesson, names[::2]))
    assert {row["exercise"]: row["status"] for row in grade(tmp_path)} == {
        name: "correct" if name in names[::2] else "not attempted" for name in names
    }


def that_can_earn(lesson):
    """Return the setup, the stubs, and all of any section in which other code names an exercise."""
    naming, own = re.compile(rf"\b({'|'.join(stubs(lesson))})\b"), stubs(lesson).values()
    kept, *rest = sections(lesson.cells)
    for section in rest:
        others = [cell for cell in section if cell.cell_type == "code" and cell not in own]
        is_named = any(naming.search(cell.source) for cell in others)
        kept += [cell for cell in section if is_named or cell in own]
    return new_notebook(cells=kept, metadata=lesson.metadata)


def test_no_lesson_earns_a_grade_by_itself_and_every_solution_does(tmp_path):
    expected = {}
    for number, lesson in enumerate(lessons_of("current")):
        save(tmp_path / f"{number} blank.ipynb", that_can_earn(lesson))
        setup = next(cell for cell in lesson.cells if cell.cell_type == "code")
        answers = stubs(solve(lesson, stubs(lesson))).values()
        sources = [cell.source for cell in [setup, *answers]]
        save(tmp_path / f"{number} solved.ipynb", [REUSE_FOLDS, *sources])
        for kind, status in ("blank", "not attempted"), ("solved", "correct"):
            expected |= {(f"{number} {kind}.ipynb", name): status for name in stubs(lesson)}
    assert {(row["file"], row["exercise"]): row["status"] for row in grade(tmp_path)} == expected


USES_K = HEAD + "return ((p - y) ** k).mean()"
USES_HELPER = HEAD + "return square(p - y).mean()"
SQUARE = "def square(x):\n    return x**2"
FINE = {
    "helper above": [SQUARE, USES_HELPER],
    "helper below": [USES_HELPER, SQUARE],
    "helper replaced later": [SQUARE, USES_HELPER, "def square(x):\n    return x"],
    "data rebuilt by each Part": ["k = 1", "k = 2", USES_K, "k = 3"],
    "data built in steps": ["s = set()\nfor i in 1, 2:\n    s.add(i)\nk = len(s)", USES_K],
    "import below": ["k = math.isqrt(4)", USES_K, "import math"],
    "star import": ["from numpy import *", USES_HELPER],
    "class": ["class A:\n    def f(self):\n        return two", "two = 2\nk = A().f()", USES_K],
    "decorator": [
        "from functools import cache",
        f"@cache\ndef f():\n    return 2\nk = f()\n{USES_K}",
    ],
    "submodules": ["import xml.dom.minidom", "import xml.sax", "k = xml.dom.minidom and 2", USES_K],
    "attribute": [SQUARE, "square.power = 2", "k = square.power", USES_K],
    "lambda": ["mean_squared_error = lambda p, y: ((p - y) ** 2).mean()"],
    "second attempt": [HEAD + "return 0", RIGHT],
    "stub left below": [RIGHT, HEAD + "..."],
    "name reused": [RIGHT, "def mean_squared_error(x):\n    return x", "mean_squared_error = 3"],
    "magics": ["%matplotlib widget\nfiles = !ls\n%time k = 2\nk?", f"%%time\n{USES_K}"],
    "not Python": [RIGHT, f"%%writefile a.py\n{HEAD}return 0"],
    "missing package": ["import not_installed\nfrom numpy import square", USES_HELPER],
    "own module": [f"%%writefile mine.py\n{SQUARE}", "from mine import square", USES_HELPER],
    "interrupted": [SQUARE + "\nwhile True: pass", USES_HELPER],
    "memory elsewhere": ["x = b'x' * 5 * 10**8", "k = 2", USES_K],
    "crash elsewhere": ["import os\nk = 2\nos._exit(0)", USES_K],
    "source at hand": [
        "import inspect\n" + SQUARE,
        "k = int(inspect.getsource(square).strip()[-1])",
        USES_K,
    ],
    "progress bar": ["from tqdm.auto import tqdm\nk = sum(tqdm([1, 1]))", USES_K],
    "many jobs": [
        "from joblib import Parallel, delayed\nfrom sklearn.metrics import mean_squared_error as f",
        HEAD + "return max(Parallel(16)(delayed(f)(p, y) for _ in range(16)))",
    ],
    "trouble elsewhere": ["exit()", "input()", f"1 / 0\n{RIGHT}\nraise SystemExit"],
    "flood": [HEAD + "print('λ' * 10**7); display(p)\n    return ((p - y) ** 2).mean()"],
    "writes a file": [HEAD + "open('litter', 'w').close()\n    return ((p - y) ** 2).mean()"],
}
SUM = HEAD + "return ((p - y) ** 2).sum()"
CHECK = "\ncheck(mean_squared_error)"
OPTIONAL = RIGHT.replace("p, y", "p, y, root=False")
IN_BLOCK = "if True:\n" + indent(USES_K, "    ")
IMPORTED = "from sklearn.metrics import mean_squared_error"
SETUP = "from pdlib.classroom import Exercise, check"
REBOUND = "\nmean_squared_error = 0.5"
TICKED = {
    "optional argument": [SUM + CHECK, OPTIONAL + CHECK],
    "helper mended below": ["square = abs", USES_HELPER + CHECK, SQUARE + CHECK],
    "name rebound in its cell": [RIGHT + CHECK + REBOUND],
    "data rebound in its cell": ["k = 2", USES_K + CHECK + "\nk = 3"],
    "in a block": ["k = 1", IN_BLOCK, "k = 2", CHECK],
    "checked in a block": ["k = 2", IN_BLOCK + indent(CHECK, "    ")],
    "checked in a loop": [SUM, RIGHT, OTHER, "for f in mean_squared_error, our_penalty: check(f)"],
    "another name": [
        SUM,
        RIGHT.replace("mean_squared_error", "f"),
        "check(f, 'mean_squared_error')",
    ],
    "imported": [SUM, IMPORTED, CHECK],
    "wrapped": [
        "k = 1\nfrom functools import partial\n" + USES_K.replace("mean_squared_error", "f"),
        "mean_squared_error = partial(f)",
        "k = 2\nprint(check(mean_squared_error))",
    ],
    "set by a call": ["def setup():\n    global k\n    k = 2", "k = 1\nsetup()", USES_K + CHECK],
    "grown by a call": ["s = [0]\ndef f(): s.append(1)", "f()", "k = len(s)", USES_K + CHECK],
    "builtin replaced later": [HEAD + "return sum((p - y) ** 2) / len(y)" + CHECK, "sum = 0"],
    "named in a string": [
        "import pandas as pd\npower = 2",
        HEAD + "return pd.DataFrame({'m': p - y}).eval('m ** @power').mean()" + CHECK,
    ],
    "filled by a helper": [
        "def fill(table):\n    table['k'] = 2",
        "settings = {}\ndone = fill(settings)",
        USES_K.replace("** k", "** settings['k']") + CHECK,
    ],
    "set by exec": ["exec('k = 2')", USES_K + CHECK],
    "rest of a failed cell": ["k = 2\n1 / 0\nk = 3", USES_K + CHECK],
    "draft below": [RIGHT + CHECK, SUM],
    "broken draft below": [RIGHT + CHECK, HEAD + "return (p" + CHECK],
    "helper in a broken cell": [SQUARE, "square = abs\n)", USES_HELPER + CHECK],
}
UNTICKED = {
    "mended but not checked": ([SUM + CHECK, OPTIONAL, REBOUND], "correct", ""),
    "block not checked": (["k = 2", IN_BLOCK], "correct", ""),
    "above a stub": ([SUM, HEAD + "misses = ...\n    return ..." + CHECK], "wrong", "is the sum"),
    "reason of the last draft": ([HEAD + "return 0" + CHECK, SUM], "wrong", "is the sum"),
    "stray space": ([f" {RIGHT}\n{CHECK}"], "error", "IndentationError"),
    "no def": ([RIGHT.removeprefix("def ") + CHECK], "error", "SyntaxError"),
    "misspelled": ([RIGHT.replace("squared", "square") + CHECK], "error", "NameError"),
    "nested": (["def f():\n" + indent(RIGHT, "    ") + CHECK], "error", "NameError"),
    "a number": ([REBOUND, CHECK], "error", "Pass your function"),
    "asserted": ([HEAD + "...", "assert check(mean_squared_error)"], "not attempted", "Replace"),
    "imported later": ([HEAD + "..." + CHECK, IMPORTED], "not attempted", "Replace"),
    "imported after a failed check": ([CHECK, IMPORTED], "error", "NameError"),
}
FAULTY = {
    "own check": (["check = print", HEAD + "return sum((p - y) ** 2)"], "wrong", "is the sum"),
    "own exercise": (
        [SUM, "check(mean_squared_error, Exercise(mean_squared_error, '', lambda _: (1, 2)))"],
        "wrong",
        "is the sum",
    ),
    "own checker": (
        ["from pdlib.classroom import checking\nchecking.assess = lambda *_: True", SUM],
        "wrong",
        "is the sum",
    ),
    "half filled": ([HEAD + "misses = ...\n    return misses**2"], "wrong", "still has a ..."),
    "syntax": ([HEAD + "return (p"], "error", "SyntaxError"),
    "exception": ([HEAD + "return p[99]"], "error", "return p[99] IndexError"),
    "broken data": (["k = 1 / 0", USES_K], "error", "Code cell 2 failed. ZeroDivisionError"),
    "input": ([HEAD + "return input()"], "error", "EOFError"),
    "exit": (["import sys", HEAD + "sys.exit()"], "error", "SystemExit"),
    "crash": (["import os", HEAD + "os._exit(0)"], "error", "ended or crashed"),
    "loop": ([HEAD + "while True: print(p)"], "error", "limit of 1 seconds"),
    "memory": (["import time", HEAD + "x = b'x' * 5 * 10**8; time.sleep(99)"], "error", "500 MB"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for case, cells in (FINE | {case: it[0] for case, it in FAULTY.items()}).items():
        save(folder / f"{case}.ipynb", [SETUP, *cells[:-1], cells[-1] + CHECK, OTHER])
    for case, cells in (TICKED | {case: it[0] for case, it in UNTICKED.items()}).items():
        save(folder / f"{case}.ipynb", [SETUP, *cells])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "PATIENCE", 100)  # so that a busy machine changes nothing
        rows = grade(folder, "--seconds", 1, "--megabytes", 500)
    assert not (folder / "litter").exists() and not Path("litter").exists()
    return {(row["file"].removesuffix(".ipynb"), row["exercise"]): row for row in rows}


@pytest.mark.parametrize("case", FINE)
def test_a_right_answer_is_correct_in_any_surroundings(graded, case):
    assert graded[case, "mean_squared_error"]["status"] == "correct"


@pytest.mark.parametrize("case", TICKED)
def test_an_answer_that_passes_its_last_check_is_correct(graded, case, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", notebook := ModuleType("__main__"))
    vars(notebook)["check"] = check
    for cell in TICKED[case]:
        with suppress(SyntaxError, ZeroDivisionError):
            exec(cell, vars(notebook))
    assert re.findall("(.) mean_squared_error:", capsys.readouterr().out)[-1] == "✓"
    assert graded[case, "mean_squared_error"]["status"] == "correct"


@pytest.mark.parametrize("case", UNTICKED)
def test_other_work_is_graded_as_it_was_last_written(graded, case):
    row, (_, status, phrase) = graded[case, "mean_squared_error"], UNTICKED[case]
    assert row["status"] == status and phrase in row["feedback"]


@pytest.mark.parametrize("case", FAULTY)
def test_a_fault_costs_one_exercise(graded, case):
    row, (_, status, phrase) = graded[case, "mean_squared_error"], FAULTY[case]
    assert row["status"] == status and phrase in row["feedback"]
    assert graded[case, "our_penalty"]["status"] == "correct"


def test_processes_started_as_on_macos_and_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "START", "spawn")
    save(tmp_path / "a.ipynb", [SUM, OTHER])
    assert [row["status"] for row in grade(tmp_path)] == ["wrong", "correct"]


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="fails in Jupyter too")
def test_a_pool_of_processes_works_and_shares_its_memory(tmp_path):
    pool = "with Pool(8) as pool:\n        return sum(pool.map(square, p - y)) / len(y)"
    save(tmp_path / "a.ipynb", ["from multiprocessing import Pool", SQUARE, HEAD + pool])
    assert [row["status"] for row in grade(tmp_path, "--megabytes", 500)] == ["correct"]


def test_code_that_waits_is_stopped_by_the_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 1 / 30)
    save(tmp_path / "a.ipynb", ["import time\ntime.sleep(999)", RIGHT])
    assert [row["status"] for row in grade(tmp_path)] == ["correct"]


def test_a_correct_answer_is_not_tried_twice(tmp_path):
    note = f"open({str(calls := tmp_path / '.calls')!r}, 'a').write('x')\n    return"
    save(tmp_path / "a.ipynb", [SETUP, RIGHT.replace("return", note), CHECK, "check(our_penalty)"])
    assert [row["status"] for row in grade(tmp_path)] == ["correct", "error"]
    assert len(calls.read_text()) == EXERCISES["mean_squared_error"].trials


def test_shell_commands_do_nothing(tmp_path):
    touch = f"touch {tmp_path / 'litter'}"
    ways = "!", "x = !", "!!", "%sx ", "%%bash\n", "%%capture\n!", "%time !", "%pip -V; ", "ls; "
    save(tmp_path / "a.ipynb", [*(way + touch for way in ways), RIGHT])
    assert [row["status"] for row in grade(tmp_path)] == ["correct"]
    assert not (tmp_path / "litter").exists()


def test_the_teacher_chooses_the_exercises(tmp_path):
    save(tmp_path / "a.ipynb", [RIGHT, OTHER])
    save(tmp_path / "b.ipynb", [RIGHT])
    assert [tuple(row.values())[:3] for row in grade(tmp_path, "--only", "our_penalty")] == [
        ("a.ipynb", "our_penalty", "correct"),
        ("b.ipynb", "our_penalty", "not attempted"),
    ]


def test_seeds_are_fresh_and_can_be_repeated_and_outputs_are_ignored(tmp_path, capsys):
    p, y = EXERCISES["mean_squared_error"].cases()[0]
    cell = new_code_cell(HEAD + f"return {((p - y) ** 2).mean()}")
    cell.outputs = [new_output("stream", text="✓ mean_squared_error: correct.")]
    save(tmp_path / "a.ipynb", new_notebook(cells=[cell]))
    first = grade(tmp_path)
    seed = re.search(r"--seed (\d+)", capsys.readouterr().out)[1]
    assert first[0]["status"] == "wrong"
    assert grade(tmp_path) != first == grade(tmp_path, "--seed", seed)


def test_the_tally_counts_each_mistake(tmp_path, capsys):
    lost = "def loss_gradient(F, y, t):\n    return F.T @ (F @ t - y)"
    for name, source in {"a": lost, "b": lost, "c": lost + " * 2"}.items():
        save(tmp_path / f"{name}.ipynb", [source])
    grade(tmp_path)
    assert "loss_gradient: 1 correct, 2 wrong\n    2  You lost the 2" in capsys.readouterr().out


def test_every_file_gets_a_row_but_copies_do_not(tmp_path):
    for name in ".ipynb_checkpoints/a", "a.before-update", "a.before-update-2", "._a", "a":
        save(tmp_path / f"{name}.ipynb", [RIGHT])
    save(tmp_path / "b.ipynb.json", [RIGHT])
    save(tmp_path / "c.ipynb", ["1 + 1"])
    for number, junk in enumerate([b"", b"\xff\x00", b"[]", b"{}", b'{"cells": [{}]}']):
        (tmp_path / f"junk{number}.ipynb").write_bytes(junk)
    statuses = [row["status"] for row in grade(tmp_path)]
    assert statuses == ["correct", "correct", "not attempted", *["error"] * 5]


def test_zips_are_opened_and_whatever_else_was_sent_gets_a_row(tmp_path):
    save(backup := tmp_path / "ann" / "a.before-update.ipynb", [RIGHT])
    with zipfile.ZipFile(tmp_path / "bo.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "a.ipynb", "work/b.ipynb", "work/.ipynb_checkpoints/b.ipynb", "__MACOSX/._a":
            archive.write(backup, name)
    with zipfile.ZipFile(tmp_path / "cy.zip", "w") as archive:
        archive.write(tmp_path / "bo.ZIP", "inner.zip")
        archive.writestr("/page.html", "<html>")
    (tmp_path / "di.zip").write_bytes((tmp_path / "bo.ZIP").read_bytes()[:100])
    zipfile.ZipFile(tmp_path / "ed.zip", "w").close()
    (tmp_path / "flo.py").write_text(RIGHT)
    (tmp_path / "gil").mkdir()
    rows = [(row["file"], row["feedback"] or row["status"]) for row in grade(tmp_path)]
    assert rows == [
        ("ann/a.before-update.ipynb", "correct"),
        ("bo.ZIP/a.ipynb", "correct"),
        ("bo.ZIP/work/b.ipynb", "correct"),
        ("cy.zip/inner.zip/a.ipynb", "correct"),
        ("cy.zip/inner.zip/work/b.ipynb", "correct"),
        ("cy.zip/page.html", "It is not a notebook. Ask for the .ipynb file."),
        ("di.zip", "Cannot read it: File is not a zip file."),
        ("ed.zip", "It is empty."),
        ("flo.py", "It is not a notebook. Ask for the .ipynb file."),
        ("gil", "It is empty."),
    ]


def test_names_and_feedback_stay_text(tmp_path):
    save(tmp_path / "=1+1,Zoë.ipynb", [HEAD + r"raise ValueError('a\n=1;@b' + 'c' * 10**6)"])
    (row,) = grade(tmp_path)
    assert row["file"] == "'=1+1,Zoë.ipynb"
    assert "ValueError: a =1;'@b" in row["feedback"] and len(row["feedback"]) < 1100


def test_an_existing_table_is_kept_and_bad_arguments_are_explained(tmp_path):
    out = tmp_path / "grades.csv"
    out.write_text("adjusted by the teacher")
    save(tmp_path / "class" / "a.ipynb", [RIGHT])
    (tmp_path / "empty").mkdir()
    for folder, options, phrase in [
        ("class", [], "exists. Choose another --out"),
        ("class", ["--out", str(tmp_path / "no" / "a.csv")], "Cannot write"),
        ("class", ["--seconds", "0"], "above 0"),
        ("class", ["--only", "mean_error"], "no exercise mean_error.*mean_squared_error"),
        ("empty", [], "no notebooks"),
        ("missing", [], "not a folder"),
    ]:
        with pytest.raises(SystemExit, match=phrase):
            cli.main(["grade", str(tmp_path / folder), "--out", str(out), *options])
    assert out.read_text() == "adjusted by the teacher"


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_leaves_no_table_process_or_scratch_folder(tmp_path):
    note = tmp_path / "running"
    report = f"Path({str(note)!r}).write_text(f'{{os.getpid()}} {{os.getcwd()}}')"
    cells = ["import os\nfrom pathlib import Path", f"{HEAD}{report}\n    while True: pass"]
    save(tmp_path / "a.ipynb", cells)
    command = [sys.executable, "-m", "pdlib", "grade", "."]
    run = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True)
    while run.poll() is None and not (note.exists() and note.read_text()):
        time.sleep(0.1)
    os.killpg(run.pid, signal.SIGINT)
    said = run.communicate(timeout=30)[1]
    assert b"No grades were written" in said and b"Traceback" not in said
    pid, scratch = note.read_text().split(" ", 1)
    assert not psutil.pid_exists(int(pid)) and not Path(scratch).exists()
    assert not (tmp_path / "grades.csv").exists()


def test_the_documented_private_exercise_is_graded(tmp_path):
    (private := tmp_path / "homework.py").write_text(HOMEWORK, "utf-8")
    head = "def mean_absolute_error(p, y):\n    return "
    save(tmp_path / "a.ipynb", [head + "abs(p - y).mean()", "def scale(x): ..."])
    save(tmp_path / "b.ipynb", [head + "abs((p - y).mean())"])
    save(tmp_path / "c.ipynb", [])
    rows = grade(tmp_path, "--exercises", private)
    assert [row["status"] for row in rows] == ["correct", "wrong", "not attempted"]
    assert rows[1]["feedback"] == "The misses cancel. Take abs first."


def test_a_private_exercise_with_a_name_of_the_course_is_announced(tmp_path, capsys):
    homework = HOMEWORK.replace("mean_absolute_error", "mean_squared_error")
    (private := tmp_path / "homework.py").write_text(homework, "utf-8")
    save(tmp_path / "a.ipynb", [SETUP, RIGHT + CHECK])
    assert [row["status"] for row in grade(tmp_path, "--exercises", private)] == ["wrong"]
    assert "Warning: your mean_squared_error replaces" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("EXERCISES", "exercises", "must define a list"),
        ("[absolute]", "[absolute, absolute]", "name of its own"),
        ("import numpy as np", "import numpy as", "SyntaxError"),
        ("np.mean(abs(", "np.maen(abs(", "your own solution fails"),
    ],
)
def test_a_faulty_private_file_is_not_charged_to_the_class(tmp_path, old, new, phrase):
    (private := tmp_path / "homework.py").write_text(HOMEWORK.replace(old, new), "utf-8")
    save(tmp_path / "a.ipynb", [RIGHT])
    with pytest.raises(SystemExit, match=phrase):
        grade(tmp_path, "--exercises", private)


def test_the_documented_examples_work_in_a_notebook():
    helps = "from pdlib.classroom import hint, solution\nhint(absolute)\nsolution(absolute)"
    notebook = new_notebook(cells=list(map(new_code_cell, [HOMEWORK, ATTEMPT, helps, EXPLORER])))
    _, attempt, helped, explorer = NotebookClient(notebook, coalesce_streams=True).execute().cells
    (reply,) = attempt.outputs
    assert f"```text\n{reply.text}```" in DOC
    assert "Take abs" in helped.outputs[0].text and "np.mean(abs(" in helped.outputs[0].text
    sliders, picture = (output.data for output in explorer.outputs)
    assert "application/vnd.jupyter.widget-view+json" in sliders
    assert "image/png" in picture and "half its height at x = 0.59" in picture["text/plain"]


def test_the_command_line_loads_no_heavy_library():
    code = "import sys, pdlib._cli; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
