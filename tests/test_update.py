"""`pdlib update` brings in new editions, carries the student's work over, and loses nothing."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from pdlib import _cli as cli
from pdlib._paths import NOTEBOOKS
from pdlib._update import copies, editions
from pdlib.classroom import solution

NAME, KEPT = "lesson.ipynb", "lesson.before-update.ipynb"
RELEASED = sorted(Path(__file__).with_name("released").glob("0.1.0/*.ipynb"))
DOUBLE, HALVE = (f"def {name}(x):\n    ...\n\n\ncheck({name})" for name in ("double", "halve"))
ANSWER = DOUBLE.replace("...", "return 2 * x")
OLD = [
    "# A lesson",
    "from math import sqrt\ncheck = id\ndata = [1, 2]",
    "## Fitting a line",
    "slope = 1",
    "### Exercise: twice",
    DOUBLE,
    "## A digression",
    "aside = 3",
    "### Exercise: half",
    HALVE,
    "## The end",
    "print(data)",
]
NEW = [
    "# A better lesson",
    "import json\ncheck = id\ndata = [1, 2, 3]",
    "### Exercise: take away half",
    HALVE,
    "## Fitting the line",
    "slope = 2",
    "### Exercise: multiply by two",
    DOUBLE.replace("...", "# one line\n    ..."),
    "## The end",
    "print(data)",
    "print(json.dumps(slope))",
]


def edition(sources):
    cells = []
    for source in sources:
        cell = (new_markdown_cell if source.startswith("#") else new_code_cell)(source)
        cell.id, cell.metadata.slideshow = editions.cell_id(source), {"slide_type": "slide"}
        tags = {"exercise": "check(" in source, "settings": source.startswith("FILE")}
        cell.metadata.tags = [tag for tag, applies in tags.items() if applies]
        cells.append(cell)
    return new_notebook(cells=cells)


class Student:
    def __init__(self, home):
        self.installed, self.folder = home / "course", home / "my work"
        self.file = self.folder / NAME
        self.installed.mkdir()

    def install(self, sources):
        nbformat.write(edition(sources), self.installed / NAME)

    def start(self):
        cli.main(["start", str(self.folder), "--no-open"])

    def change(self, action):
        notebook = editions.read(self.file.read_bytes())
        action(notebook)
        self.file.write_bytes(editions.write(notebook))

    def edit(self, source, text):
        self.change(lambda book: book.cells[self.sources().index(source)].update(source=text))

    def add(self, after, cell):
        cell = new_code_cell(cell) if isinstance(cell, str) else cell
        self.change(lambda book: book.cells.insert(self.sources().index(after) + 1, cell))

    def sources(self):
        return [cell.source for cell in editions.read(self.file.read_bytes()).cells]

    def files(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir()}

    def update(self):
        cli.main(["update", str(self.folder)])
        nbformat.validate(json.loads(self.file.read_bytes()))
        return self.sources()


@pytest.fixture
def student(tmp_path, monkeypatch):
    """Has a copy of the old edition, and has just installed the new one."""
    student = Student(tmp_path)
    monkeypatch.setattr(copies, "NOTEBOOKS", student.installed)
    student.install(OLD)
    student.start()
    student.install(NEW)
    return student


def test_start_names_only_lessons_with_a_newer_edition(student, capsys):
    before = student.files()
    student.start()
    assert f"{NAME}: a newer edition" in capsys.readouterr().out and student.files() == before
    student.update()
    student.edit("slope = 2", "slope = 5")
    student.change(lambda notebook: notebook.cells.pop())
    capsys.readouterr()
    student.start()
    assert "newer" not in capsys.readouterr().out


def test_an_edition_that_only_adds_a_cell_is_newer(student):
    student.install([*OLD, "## More"])
    assert student.update() == [*OLD, "## More"]


def as_colab(notebook):
    notebook.nbformat_minor = 0
    for number, cell in enumerate(notebook.cells):
        del cell["id"]
        cell.metadata = {"id": f"colab{number}"}


def with_other_ids(notebook):
    for number, cell in enumerate(notebook.cells):
        cell.id = f"other{number}"


def without_record(notebook):
    del notebook.metadata["pdlib"]


def with_deletions(notebook):
    del notebook.cells[:2]


@pytest.mark.parametrize("saved", [id, as_colab, with_other_ids, without_record, with_deletions])
def test_answers_and_added_cells_follow_their_exercise_or_heading(student, saved):
    note = new_markdown_cell("![](attachment:a.png)", attachments={"a.png": {"image/png": "AA=="}})
    trial = new_code_cell("print(double(4))", outputs=[new_output("stream", text="8\n")])
    student.edit(DOUBLE, ANSWER)
    student.add(ANSWER, trial)
    student.add("slope = 1", note)
    student.change(saved)
    old = student.file.read_bytes()
    assert student.update() == [*NEW[:6], note.source, NEW[6], ANSWER, trial.source, *NEW[8:]]
    cells = nbformat.read(student.file, 4).cells
    assert cells[6].attachments == note.attachments and cells[9].outputs == trial.outputs
    after = student.files()
    assert after.keys() == {NAME, KEPT} and after[KEPT] == old
    student.update()
    assert student.files() == after


def test_work_survives_several_editions_and_no_kept_file_is_overwritten(student):
    student.edit(DOUBLE, ANSWER)
    student.add(ANSWER, "double(1)")
    (student.folder / KEPT).write_text("precious")
    first = student.file.read_bytes()
    student.update()
    second = student.file.read_bytes()
    student.install(OLD)
    assert student.update() == [*OLD[:5], ANSWER, "double(1)", *OLD[6:]]
    kept = [student.files()[KEPT.replace("e.", f"e{n}.", 1)] for n in ("", "-2", "-3")]
    assert kept == [b"precious", first, second]


def test_what_has_no_place_goes_to_the_end_and_is_named(student, capsys):
    student.install([source for source in NEW if source != DOUBLE and "double" not in source])
    student.add("aside = 3", "print(aside)")
    student.edit(DOUBLE, ANSWER)
    *sources, last = student.update()
    assert last.endswith("aside_old = 3\n# Your own code:\n\nprint(aside_old)")
    assert sources[-4:] == [
        "## From your earlier copy",
        "*This followed “Exercise: twice”.*",
        ANSWER,
        "*This followed “A digression”.*",
    ]
    report = capsys.readouterr().out
    assert "“print(aside)” could not be placed" in report and "aside as aside_old" in report
    assert "“def double(x):” could not be placed" in report


def test_a_lecturers_own_slide_stays_a_slide(student):
    slide = new_markdown_cell("## Mine", metadata={"slideshow": {"slide_type": "slide"}})
    student.add("slope = 1", slide)
    assert student.update() == [*NEW[:6], "## Mine", *NEW[6:]]
    assert nbformat.read(student.file, 4).cells[6].metadata.slideshow.slide_type == "slide"


def test_an_answer_keeps_its_imports_and_helpers(student):
    student.add("aside = 3", "def helper(x):\n    return sqrt(x * x / 4)")
    student.edit(HALVE, HALVE.replace("...", "return helper(x)") + "\nhalf = halve(6)")
    variables = {}
    exec("\n".join(student.update()), variables)
    assert variables["half"] == 3


def test_changed_arguments_are_named(student, capsys):
    student.edit(DOUBLE, ANSWER)
    student.install([NEW[1], DOUBLE.replace("(x)", "(x, y)")])
    assert student.update() == [NEW[1], ANSWER]
    assert "takes (x), and the exercise now passes (x, y)" in capsys.readouterr().out


@pytest.mark.parametrize(
    "code",
    [
        "data = 0",
        "data += [0]",
        "data[0] = 0",
        "data.append(0)",
        "del data",
        "for data in 'ab':\n    pass",
        "@id\ndef data():\n    pass",
        "import pickle as json",
        "print = id",
        "def f():\n    global data\n    data = 0\nf()",
        "def f():\n    data.pop()\nf()",
        "def f(values):\n    values.pop()\nf(data)",
        "same = data\nsame.clear()",
        "for part in [data]:\n    part += [0]",
        "import random\nrandom.shuffle(data)\ndata.pop()",
    ],
)
@pytest.mark.parametrize("where", ["added", "edited", "answer"])
def test_carried_code_does_not_change_what_the_lesson_computes(student, capsys, code, where):
    if where == "added":
        student.add("slope = 1", code)
    elif where == "edited":
        student.edit("slope = 1", code)
    else:
        student.edit(DOUBLE, f"{ANSWER}\n{code}")
    sources, variables = student.update(), {}
    assert "keeps its own" in capsys.readouterr().out
    exec("\n".join(sources), variables)
    assert capsys.readouterr().out == "[1, 2, 3]\n2\n"
    assert "# pdlib update: this cell keeps its own" in "".join(sources)
    assert variables["double"](2) == (4 if where == "answer" else None)


@pytest.mark.parametrize(
    "code",
    [
        "import json",
        "json.sort(check)",
        "[data for data in 'ab']",
        "def f(data):\n    slope = data",
        "%ls",
    ],
)
def test_harmless_code_is_carried_as_it_is(student, code):
    student.add("slope = 1", code)
    assert code in student.update()


def run(sources):
    variables = {}
    exec("\n".join(sources), variables)
    return variables


@pytest.mark.parametrize(
    "cells",
    [
        ["mine = 'é', slope, data, f'{slope} slope'"],
        ["data.append(slope)", "data.append(5)", "mine = data"],
        ["for n in data:\n    slope += n\nif not n:\n    data = 0\nmine = slope, data"],
        ["slope = slope + 10", "mine = slope"],
        ["def f(data, slope=slope):\n    return data + slope", "mine = f(data=1)"],
        ["def f():\n    return slope", "slope = 9", "mine = f()"],
        ["from math import pi as json", "mine = json"],
        ["from math import pi", "import os as slope", "mine = [pi for data in data], slope.sep"],
        ["a = []", "a.append(sqrt(slope))", "mine = a"],
    ],
)
def test_carried_cells_give_what_they_gave(student, capsys, cells):
    for cell in reversed(cells):
        student.add("slope = 1", cell)
    expected = run(student.sources())["mine"]
    for lesson in NEW, [*NEW, "slope = 3"]:
        student.install(lesson)
        sources = student.update()
        capsys.readouterr()
        assert run(sources)["mine"] == expected
        assert capsys.readouterr().out == "[1, 2, 3]\n2\n"


def test_an_edit_in_place_is_told_that_its_input_changed(student, capsys):
    student.edit("print(data)", "print(data[-1])")
    note = "uses data, which the new lesson"
    assert note in student.update()[9] and note in capsys.readouterr().out


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_no_failed_update(tmp_path, unbuffered):
    shutil.copy(RELEASED[0], tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from pdlib._cli import main; main()", "update"]
    settings = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run([*command, tmp_path], stdout=writer, stderr=subprocess.PIPE, env=settings)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(list(tmp_path.iterdir())) == len(copies.lessons()) + 1


def test_run_all_gets_past_broken_work(student):
    student.add("slope = 1", "1 / 0")
    student.add("slope = 1", "%%time\nslope = 7")
    student.edit(DOUBLE, DOUBLE.replace("...", "return (2 *"))
    student.update()
    notebook = NotebookClient(nbformat.read(student.file, 4)).execute()
    assert notebook.cells[-1].outputs[0].text == "2\n"


def test_an_edit_stays_in_place_where_the_course_left_that_cell_alone(student):
    student.edit("print(data)", "print(data[0])")
    student.edit("## The end", "## The end\n\nMy report")
    sources = [source.split("\n\nprint")[-1] for source in student.update()]
    assert sources == [*NEW[:8], "## The end\n\nMy report", "(data[0])", NEW[10]]


def test_a_projects_settings_and_report_outlive_new_templates(student):
    student.file.unlink()
    student.install(["# Project", "FILE = 'a'", "## Report\n\nWrite here.", "print(FILE)"])
    student.start()
    student.edit("FILE = 'a'", "FILE = 'mine'")
    student.edit("## Report\n\nWrite here.", "## Report\n\nIt fits.")
    for seed in 1, 2:
        student.install(
            [f"FILE = 'b'\nSEED = {seed}", "## Report\n\nSay why.", "both = FILE, SEED"]
        )
        sources, variables = student.update(), {}
        assert "## Report\n\nIt fits." in sources
        exec("\n".join(source for source in sources if not source.startswith("#")), variables)
        assert variables["both"] == ("mine", seed)


def refused(student, reason):
    before = student.files()
    with pytest.raises(SystemExit, match=reason):
        student.update()
    assert student.files() == before


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"cells": [',
        b"[]",
        b"\xff\xfe\x00",
        b'{"cells": [{}], "metadata": {}}',
        b'{"cells": [], "metadata": {"pdlib": 1}}',
    ],
)
def test_a_corrupt_file_is_left_alone(student, content):
    student.file.write_bytes(content)
    student.start()
    refused(student, "not a readable notebook")


def test_a_newer_copy_is_left_alone(student):
    student.change(lambda notebook: notebook.metadata.pdlib.update(version="10.0.0"))
    refused(student, "Upgrade pdlib")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_is_left_alone(student, tmp_path):
    student.file.symlink_to(student.file.rename(tmp_path / NAME))
    refused(student, "is a link")


def test_a_folder_without_lessons_is_not_filled(student):
    student.file.unlink()
    refused(student, "no lessons in")


def test_a_save_during_the_update_is_kept(student, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: student.file.write_text("just saved"))
    with pytest.raises(SystemExit, match="saved during the update"):
        student.update()
    assert student.file.read_text() == "just saved"


@pytest.mark.parametrize("room", [0, 1])
def test_a_full_disk_changes_nothing(student, monkeypatch, room):
    writes = iter(range(room))

    def sync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    refused(student, "No space left")


KILLED = """
import os, sys
from pathlib import Path
from pdlib._update import copies
copies.NOTEBOOKS, folder = map(Path, sys.argv[1:])
for step, home in enumerate(sorted(folder.iterdir())):
    if not os.fork():
        events = iter(range(step))
        sys.addaudithook(
            lambda _, about: str(home) in str(about) and next(events, None) is None and os._exit(0)
        )
        copies.update(home)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_kill_before_any_file_operation_loses_nothing(student, tmp_path):
    student.edit(DOUBLE, ANSWER)
    old = student.file.read_bytes()
    homes = [shutil.copytree(student.folder, tmp_path / f"kills/{n:02}") for n in range(20)]
    subprocess.run([sys.executable, "-c", KILLED, student.installed, homes[0].parent], check=True)
    expected, states = student.update(), set()
    for student.folder in homes:
        student.file = student.folder / NAME
        files = student.files()
        states.add((files[NAME] == old, files.get(KEPT)))
        assert student.update() == expected
        assert [file.read_bytes() for file in student.folder.glob("*before*.ipynb")] == [old]
    assert states == {(True, None), (True, old), (False, old)}


@pytest.mark.parametrize("saved", [id, as_colab])
def test_the_released_lessons_update_to_the_current_ones(tmp_path, capsys, saved):
    answers = {}
    for file in RELEASED:
        notebook = nbformat.read(file, 4)
        for cell in notebook.cells:
            if "exercise" in cell.metadata.get("tags", []):
                name = re.search(r"check\((\w+)\)", cell.source)[1]
                solution(name)
                cell.source = answers[name] = f"{capsys.readouterr().out}\n\ncheck({name})"
        notebook.cells.append(new_markdown_cell("My notes"))
        saved(notebook)
        (tmp_path / file.name).write_bytes(editions.write(notebook))
    cli.main(["update", str(tmp_path)])
    assert "answer " not in capsys.readouterr().out

    assert len(answers) == 28
    for lesson in NOTEBOOKS.glob("*.ipynb"):
        cells = editions.read((tmp_path / lesson.name).read_bytes()).cells
        own = {"My notes"} & {cell.source for cell in cells}
        assert bool(own) == (lesson.name in [file.name for file in RELEASED])
        extra = "My notes", "## From your earlier copy", "*This followed"
        cells = [cell for cell in cells if not cell.source.startswith(extra)]
        for cell, fresh in zip(cells, nbformat.read(lesson, 4).cells, strict=True):
            name = re.search(r"check\((\w+)\)$|$", fresh.source)[1]
            assert cell.source.endswith(answers.pop(name, fresh.source))
    assert answers == {}


def updated(folder, notebook, name):
    (folder / name).write_bytes(editions.write(notebook))
    cli.main(["update", str(folder)])
    return nbformat.read(folder / name, 4)


def printed(notebook, **settings):
    """Run a notebook as far as the student's last cell, and return the student's lines."""
    last = max(n for n, cell in enumerate(notebook.cells) if "MINE" in cell.source)
    cells = (
        NotebookClient(new_notebook(cells=notebook.cells[: last + 1]), **settings).execute().cells
    )
    text = "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    return sorted(line for line in text.splitlines() if line.startswith(("MINE", "✓")))


HOLDOUT = """def error(a, b):
    return np.mean((a - b) ** 2)

def holdout_error(degree, X, y, train, held):
    model = PolynomialRegression(degree).fit(X[train], y[train])
    return error(model.predict(X[held]), y[held])

print("MINE")
check(holdout_error)"""
LUCKY = """def lucky_seed(X, y):
    for seed, split in enumerate(splits):
        errors = sweep(PolynomialRegression(), "degree", [4, 25], X, y, cv=split)["validation"]
        if errors[25] < errors[4]:
            return seed

print("MINE")
check(lucky_seed)"""


@pytest.mark.parametrize(
    ("lesson", "answers", "added", "lines"),
    [
        (0, {}, {46: "line.predict([[30]])", 43: "line.score(X, y)", 36: "predicted[:3]"}, 3),
        (2, {15: HOLDOUT, 33: LUCKY}, {12: "model.degree, len(train)"}, 5),
    ],
)
def test_work_in_a_released_lesson_gives_what_it_gave(tmp_path, lesson, answers, added, lines):
    notebook = nbformat.read(RELEASED[lesson], 4)
    for number, source in answers.items():
        notebook.cells[number].source = source
    for number, values in added.items():
        notebook.cells.insert(number + 1, new_code_cell(f"print('MINE', {values})"))
    after = printed(updated(tmp_path, notebook, RELEASED[lesson].name))
    assert after == printed(notebook, allow_errors=True) and len(after) == lines


@pytest.mark.parametrize("lesson", RELEASED[:6], ids=lambda file: file.stem)
def test_own_data_in_a_released_lesson_is_not_dropped_in_silence(tmp_path, capsys, lesson):
    notebook = nbformat.read(lesson, 4)
    cell = next(cell for cell in notebook.cells if "= load_peak_demand()" in cell.source)
    cell.source = cell.source.replace("load_peak_demand()", "load_peak_demand('mine.csv')")
    (cell,) = (
        c for c in updated(tmp_path, notebook, lesson.name).cells if "'mine.csv'" in c.source
    )
    for text in capsys.readouterr().out, cell.source.replace("\n# ", " "):
        assert re.search("sets .*days.*without your change. To apply it, repeat it in each", text)
