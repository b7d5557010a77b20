"""`pdlib update` brings in new editions, carries the student's work over, and loses nothing."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from shared_kernel import errors, printed

from pdlib import _cli as cli
from pdlib._update import copies, earlier, editions

NAME, KEPT = "lesson.ipynb", "lesson.before-update.ipynb"
RELEASED = sorted(Path(__file__).with_name("released").glob("0.1.0/*.ipynb"))
DOUBLE, HALVE = (f"def {name}(x):\n    ...\n\n\ncheck({name})" for name in ("double", "halve"))
ANSWER = DOUBLE.replace("...", "return 2 * x")
SETUP = """def check(function):
    print(function.__name__, function(4))
def setup_notebook():
    pass
setup_notebook()
"""
OLD = [
    "# A lesson",
    SETUP + "from math import sqrt\ndata = list((1, 2))\ndef error(a, b):\n    return a - b",
    "## Fitting a line",
    "slope = 1\ndef rise(x):\n    return x + x",
    "### Exercise: twice",
    DOUBLE,
    "### Poll: a cold day",
    "aside = 3",
    "### Exercise: half",
    HALVE,
    "## The end",
    "print(data)",
]
NEW = [
    "# A better lesson",
    SETUP + "import json\ndata = [1, 2, 3]\nerror = 0.5",
    "### Exercise: take away half",
    HALVE,
    "## Fitting a line",
    "slope = 2",
    "### Exercise: multiply by two",
    DOUBLE.replace("...", "# one line\n    ..."),
    "### Poll: a hot day",
    "## The end",
    "print(data)",
    "print(json.dumps([slope, error]))",
]
LESSONS_RESULTS = "[1, 2, 3]\n[2, 0.5]\n"


def edition(sources):
    cells = []
    for source in sources:
        cell = (new_markdown_cell if source.startswith("#") else new_code_cell)(source)
        cell.id, cell.metadata.slideshow = editions.cell_id(source), {"slide_type": "slide"}
        tags = {"exercise": "..." in source, "settings": source.startswith("FILE")}
        cell.metadata.tags = [tag for tag, applies in tags.items() if applies]
        cells.append(cell)
    return new_notebook(cells=cells)


class Student:
    def __init__(self, home):
        self.installed, self.folder = home / "course", home / "my work"
        self.file = self.folder / NAME
        self.installed.mkdir()

    def install(self, sources):
        """Release a new edition. Its record of the earlier ones has the one installed so far."""
        if (lesson := self.installed / NAME).exists():
            record = editions.issue(lesson).metadata.pdlib.cells
            editions.RELEASED[f"0.0.{len(editions.RELEASED)}"] = {NAME: record}
        nbformat.write(edition(sources), lesson)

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

    def cells(self):
        return editions.read(self.file.read_bytes()).cells

    def sources(self):
        return [cell.source for cell in self.cells()]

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
    monkeypatch.setattr(editions, "RELEASED", dict(editions.RELEASED))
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
        cell.metadata.id = f"colab{number}"


def with_other_ids(notebook):
    for number, cell in enumerate(notebook.cells):
        cell.id = f"other{number}"


def without_record(notebook):
    del notebook.metadata["pdlib"]


def with_deletions(notebook):
    del notebook.cells[0]


SAVED = pytest.mark.parametrize(
    "saved", [id, as_colab, with_other_ids, without_record, with_deletions]
)


def carried(name, answer):
    return earlier.ANSWER.format(name) + answer


def as_text(code, old_file=KEPT):
    return f"*Your code, as text. It runs in* [{old_file}]({old_file}).\n\n```python\n{code}\n```"


def without_preamble(sources):
    load = sources.index(earlier.LOAD)
    assert sources[load + 2].startswith(SETUP)
    return sources[: load - 1] + sources[load + 2 :]


@SAVED
def test_answers_and_added_cells_follow_their_exercise_or_heading(student, saved, capsys):
    note = new_markdown_cell("![](attachment:a.png)", attachments={"a.png": {"image/png": "AA=="}})
    student.edit(DOUBLE, ANSWER)
    student.add(ANSWER, "double(4)")
    student.add(OLD[3], note)
    student.change(saved)
    old = student.file.read_bytes()
    work = note.source, NEW[6], carried("double", ANSWER), as_text("double(4)")
    assert without_preamble(student.update()) == [*NEW[:6], *work, *NEW[8:]]
    assert student.cells()[9].attachments == note.attachments
    assert "Carried over: 1 answer, 1 note, 1 code cell.\n" in capsys.readouterr().out
    after = student.files()
    assert after.keys() == {NAME, KEPT} and after[KEPT] == old
    student.update()
    assert student.files() == after


@pytest.mark.parametrize(
    "code",
    [
        'y = 90\ntable.query("demand > @y")',
        "%%writefile mine.py\ndef double(x):\n    return data",
        "?slope\nslope = 7",
        "  1 / 0 \n\n",
        "check(double)",
        "double = 2",
    ],
)
@pytest.mark.parametrize("how", ["added", "edited"])
def test_other_code_is_kept_letter_for_letter_where_it_cannot_run(student, code, how):
    student.add(OLD[3], code) if how == "added" else student.edit(OLD[3], code)
    assert student.update() == [*NEW[:6], as_text(code), *NEW[6:]]
    assert student.cells()[6].cell_type == "markdown"


def test_code_keeps_its_outputs(student):
    outputs = [
        new_output("stream", text="\x1b[31m91\x1b[0m\n"),
        new_output("display_data", {"image/png": "AA==", "text/plain": "a summary"}),
        new_output("execute_result", {"text/html": "<b>1</b>", "text/plain": "```\n<b>"}),
        new_output("error", ename="KeyError", evalue="'y'", traceback=[]),
    ]
    student.add(OLD[3], new_code_cell("mine", outputs=outputs))
    assert student.update()[6].split("\n\n")[2:] == [
        "```text\n91\n```",
        "![Its figure](attachment:output-1.png)",
        "````text\n```\n<b>\n````",
        "```text\nKeyError: 'y'\n```",
    ]
    assert student.cells()[6].attachments == {"output-1.png": {"image/png": "AA=="}}


def test_a_note_whose_section_is_gone_goes_to_the_labelled_end(student, capsys):
    student.add("aside = 3", new_markdown_cell("Cold days need heating."))
    student.change(lambda book: book.cells.insert(0, new_markdown_cell("My name")))
    end = "## From your earlier copy", "*This followed “Poll: a cold day”.*"
    assert student.update() == ["My name", *NEW, *end, "Cold days need heating."]
    assert "is at the end, under “From your earlier copy”" in capsys.readouterr().out


def test_a_heading_that_comes_twice_names_no_section(student):
    student.add(OLD[3], new_markdown_cell("Mine"))
    student.install([*NEW, "## Fitting a line\n\nAgain."])
    assert student.update()[-2:] == ["*This followed “Fitting a line”.*", "Mine"]


def test_an_answer_is_found_without_ids_or_tags(student):
    student.edit(DOUBLE, ANSWER)
    student.change(with_other_ids)
    student.change(lambda notebook: [cell.metadata.clear() for cell in notebook.cells])
    assert without_preamble(student.update()) == [*NEW[:7], carried("double", ANSWER), *NEW[8:]]


def test_an_answer_whose_exercise_is_gone_is_kept(student):
    student.install(NEW[:6])
    student.edit(DOUBLE, ANSWER)
    assert student.update()[-2:] == ["*This followed “Exercise: twice”.*", as_text(ANSWER)]


def test_a_lecturers_own_slide_stays_a_slide(student):
    slide = new_markdown_cell("## Mine", metadata={"slideshow": {"slide_type": "slide"}})
    student.add(OLD[3], slide)
    assert student.update() == [*NEW[:6], "## Mine", *NEW[6:]]
    assert student.cells()[6].metadata.slideshow.slide_type == "slide"


def test_edited_prose_stays_in_place_where_the_course_left_it_alone(student):
    student.edit("## The end", "## The end\n\nMy report")
    assert student.update() == [*NEW[:9], "## The end\n\nMy report", *NEW[10:]]


def test_the_metadata_of_the_notebook_and_of_the_lessons_cells_is_kept(student):
    mine = {"authors": [{"name": "me"}], "kernelspec": {"name": "mine", "display_name": "Mine"}}
    student.change(lambda notebook: notebook.metadata.update(mine))
    lesson = edition(NEW)
    for cell in lesson.cells:
        cell.metadata.update(jupyter={"outputs_hidden": True}, slideshow={"words": "See."})
    nbformat.write(lesson, student.installed / NAME)
    student.update()
    assert nbformat.read(student.file, 4).metadata.items() >= mine.items()
    metadata = {cell.id: cell.metadata for cell in student.cells()}
    assert all(metadata[cell.id] == cell.metadata for cell in lesson.cells)


def results(student, run_all):
    """Update and Run All. Return what the answers print, and the errors that they show."""
    student.update()
    cells = run_all(student.cells())
    assert printed(*cells).endswith(LESSONS_RESULTS)
    return printed(*cells).removesuffix(LESSONS_RESULTS), errors(*cells)


@pytest.mark.parametrize(
    ("above", "below", "value"),
    [
        ("", "", "sqrt(x**3)"),
        ("", "", "error(3.0 * x, x)"),  # the new lesson has another `error`
        ("", "", "len(data) * x / 1"),
        ("", "", "rise(x / 1)"),
        ("from math import hypot as json", "", "json(2 * x, 0)"),
        ("%%time\ndef slope(x):\n    return 2.0 * x\nprint(slope(aside))", "", "slope(x)"),
        ("?rise\n!ls\nTWO = 4 / 2\ntwice = lambda x: float(TWO * x)", "", "twice(x)"),
        ("from functools import cache\n@cache\ndef f(x):\n    return 2.0 * x", "", "f(x)"),
        ("import no_such_module\nclass Two:\n    value = 2.0", "", "Two.value * x"),
        ("def f(x):\n    return 2.0 * x", "def f():\n    return 0", "f(x)"),
        ("", "def f(x):\n    return 2.0 * x", "f(x)"),
    ],
)
def test_an_answer_keeps_the_names_that_it_had(student, run_all, above, below, value):
    student.add(OLD[3], above)
    student.add(DOUBLE, below)
    student.edit(DOUBLE, DOUBLE.replace("...", f"return {value}"))
    assert results(student, run_all) == ("halve None\ndouble 8.0\n", [])


def test_an_answer_can_call_one_that_now_comes_after_it(student, run_all):
    student.edit(OLD[1], f"import math\n{OLD[1]}")
    student.edit(DOUBLE, DOUBLE.replace("...", "return math.floor(2 * x)"))
    student.edit(HALVE, HALVE.replace("...", "return double(x) / 4"))
    assert results(student, run_all) == ("halve 2.0\ndouble 8\n", [])


def test_an_answer_calls_the_mended_version_of_another(student, run_all):
    student.install([*NEW[:2], *NEW[6:8], *NEW[2:6], *NEW[8:]])
    student.edit(DOUBLE, wrong := DOUBLE.replace("...", "return x"))
    student.edit(HALVE, HALVE.replace("...", "return double(x) / 4"))
    student.update()
    student.edit(carried("double", wrong), ANSWER)
    assert results(student, run_all) == ("double 8\nhalve 2.0\n", [])


@pytest.mark.parametrize(
    "code",
    [
        "data = slope = 0",
        "data.append(0)",
        "del data",
        "import pickle as json",
        "def error():\n    global slope\n    slope = 0\nerror()",
    ],
)
def test_an_answers_cell_cannot_change_what_the_lesson_computes(student, run_all, code):
    student.edit(DOUBLE, f"{ANSWER}\n{code}")
    assert results(student, run_all) == ("halve None\ndouble 8\n", [])


@pytest.mark.parametrize(
    ("above", "name"),
    [("", "slope"), ("data = sorted([9])", "data"), ("n = 0\nfor _ in data:\n    n += 1", "n")],
)
def test_an_answers_cell_does_not_compute_on_other_values(student, run_all, above, name):
    student.add(OLD[3], above)
    student.edit(DOUBLE, ANSWER.replace("check", f"print(double({name}))\ncheck"))
    assert results(student, run_all) == ("halve None\ndouble 8\n", ["NameError"])


def test_code_that_is_now_text_does_not_run_for_an_answer(student, run_all, tmp_path):
    file = tmp_path / "results.txt"
    student.add(OLD[3], f"import os\nsize = open({str(file)!r}, 'w').write('lost')")
    student.edit(DOUBLE, ANSWER)
    assert results(student, run_all) == ("halve None\ndouble 8\n", []) and not file.exists()


def test_run_all_gets_past_a_broken_answer(student, run_all):
    student.edit(DOUBLE, DOUBLE.replace("...", "return (2 *"))
    assert results(student, run_all) == ("halve None\n", ["SyntaxError"])


def test_an_answer_shows_its_last_value_and_is_the_notebooks_function(student, run_all):
    student.edit(DOUBLE, f"{ANSWER}\ndouble(1)\ndouble(2)")
    student.update()
    cells = run_all([*student.cells(), new_code_cell("print(double(5))")])
    assert [out.data["text/plain"] for out in cells[10].outputs[1:]] == ["4"]
    assert printed(cells[-1]) == "10\n"


def test_an_answer_in_a_cell_of_its_own_is_found_and_checked(student, run_all):
    student.add(DOUBLE, "def double(x):\n    return x + x")
    assert results(student, run_all) == ("halve None\ndouble 8\n", [])


def test_of_two_tries_the_one_with_a_tick_is_the_answer(student):
    right = new_code_cell(ANSWER, outputs=[new_output("stream", text="✓ double: correct.\n")])
    student.add(DOUBLE, right)
    student.add(ANSWER, wrong := DOUBLE.replace("...", "return x"))
    assert without_preamble(student.update())[7:9] == [carried("double", ANSWER), as_text(wrong)]
    assert student.cells()[10].outputs == right.outputs


@pytest.mark.parametrize("saved", [id, with_other_ids])
def test_later_updates_lose_nothing_and_add_nothing(student, run_all, saved):
    student.add(HALVE, "def halve(x):\n    return error(x, x / 2)")
    student.add(OLD[3], "slope")
    student.add("aside = 3", new_markdown_cell("Cold"))
    student.update()
    student.edit(NEW[7], DOUBLE.replace("...", "return int(halve(x) / error) * 2"))  # new `error`
    seen = []
    for number in range(3):
        student.install([NEW[0], f"{NEW[1]}  # {number}", *NEW[2:]])
        student.change(saved)
        assert results(student, run_all) == ("halve 2.0\ndouble 8\n", [])
        seen.append([text for text in student.sources()[2:] if not text.startswith(SETUP)])
    assert seen[0] == seen[1] == seen[2] and {"Cold", as_text("slope")} < set(seen[0])


def test_the_preamble_goes_when_no_answer_needs_it(student):
    student.edit(DOUBLE, ANSWER)
    student.update()
    student.edit(carried("double", ANSWER), NEW[7])
    student.install([*NEW, "## More"])
    assert student.update() == [*NEW, "## More"]


def test_no_kept_file_is_overwritten(student):
    student.add(OLD[3], "slope")
    (student.folder / KEPT).write_text("precious")
    first = student.file.read_bytes()
    student.update()
    second = student.file.read_bytes()
    student.install(OLD)
    names = [KEPT.replace("e.", f"e{n}.", 1) for n in ("", "-2", "-3")]
    assert student.update() == [*OLD[:4], as_text("slope", names[1]), *OLD[4:]]
    assert [student.files()[name] for name in names] == [b"precious", first, second]


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_does_not_stop_an_update(tmp_path, unbuffered):
    shutil.copy(RELEASED[0], tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from pdlib._cli import main; main()", "update"]
    settings = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    subprocess.run([*command, tmp_path], stdout=writer, stderr=subprocess.PIPE, env=settings)
    os.close(writer)
    assert len(list(tmp_path.iterdir())) == len(copies.lessons()) + 1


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


@pytest.mark.parametrize("record", [None, "0.0.1", "0.2.0"])
def test_an_instructors_own_edition_is_left_alone(student, record, capsys):
    nbformat.write(edition([*OLD, "## For our class"]), student.file)
    if record:
        notebook = editions.issue(student.file)
        notebook.metadata.pdlib.version = record
        student.file.write_bytes(editions.write(notebook))
    student.start()
    assert "newer" not in capsys.readouterr().out
    refused(student, "another edition")


def test_an_unrelated_notebook_is_left_alone(student):
    nbformat.write(new_notebook(cells=[new_code_cell("mine")]), student.file)
    refused(student, "another edition")


def test_a_newer_copy_is_left_alone(student):
    student.change(lambda book: book.metadata.pdlib.update(version="10.0.0", cells="0123456789ab"))
    refused(student, "a newer one")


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
import json, os, sys
from pathlib import Path
from pdlib._update import copies, editions
copies.NOTEBOOKS, folder = map(Path, sys.argv[1:3])
editions.RELEASED = json.loads(sys.argv[3])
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
    arguments = student.installed, homes[0].parent, json.dumps(editions.RELEASED)
    subprocess.run([sys.executable, "-c", KILLED, *arguments], check=True)
    expected, states = student.update(), set()
    for student.folder in homes:
        student.file = student.folder / NAME
        files = student.files()
        states.add((files[NAME] == old, files.get(KEPT)))
        assert [text.replace("update-2", "update") for text in student.update()] == expected
        assert {file.read_bytes() for file in student.folder.glob("*before*.ipynb")} == {old}
    assert states == {(True, None), (True, old), (False, old)}
