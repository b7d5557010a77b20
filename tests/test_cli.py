"""`pdlib start` copies the lessons and never overwrites a file."""

import os
import subprocess
import sys

import nbformat
import pytest
from lessons import LESSONS

from pdlib import _cli as cli
from pdlib import _course
from pdlib._paths import NOTEBOOKS

FIRST, SECOND, *_ = LESSONS


def start(folder):
    cli.main(["start", str(folder), "--no-open"])


def test_copies_every_lesson_into_a_new_folder(tmp_path):
    folder = tmp_path / "my course" / "week 1"
    start(folder)
    assert {file.name: nbformat.read(file, 4).cells for file in folder.iterdir()} == {
        file.name: nbformat.read(file, 4).cells for file in NOTEBOOKS.glob("*.ipynb")
    }


@pytest.mark.parametrize("work", ["my answers", ""])
def test_keeps_a_students_file_and_restores_a_missing_one(tmp_path, capsys, work):
    start(tmp_path)
    (tmp_path / FIRST).write_text(work)
    (tmp_path / SECOND).unlink()
    capsys.readouterr()
    start(tmp_path)
    report = capsys.readouterr().out
    assert (tmp_path / FIRST).read_text() == work and (tmp_path / SECOND).exists()
    assert f"Kept your {FIRST}" in report and f"Copied {SECOND}" in report


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_does_not_write_through_a_link(tmp_path):
    (tmp_path / FIRST).symlink_to(tmp_path / "on an unplugged disk")
    start(tmp_path)
    assert not (tmp_path / "on an unplugged disk").exists()


def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match=r"Cannot write to .*notes"):
        start(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_opens_the_first_lesson_in_the_default_folder(tmp_path, monkeypatch):
    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "open_lab", opened.append)
    cli.main(["start"])
    assert [path.resolve() for path in opened] == [tmp_path.resolve() / "my-notebooks" / FIRST]


def test_output_that_windows_cannot_encode_is_no_error(tmp_path):
    command = [sys.executable, "-m", "pdlib", "start", tmp_path / "λ", "--no-open"]
    said = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"?" in said and b"For a fresh copy" in said


def run_unread(*arguments, unbuffered="", both=False):
    """Run the command as `pdlib … | head` does once `head` has left."""
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        return subprocess.run(
            [sys.executable, "-m", "pdlib", *arguments],
            stdout=pipe,
            stderr=pipe if both else subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            text=True,
        )


@pytest.mark.skipif(os.name != "posix", reason="Windows has another error for a closed pipe")
class TestAClosedPipe:
    def test_is_no_error_for_help(self):
        run = run_unread("--help")
        assert (run.returncode, run.stderr) == (0, "")

    @pytest.mark.parametrize("unbuffered", ["", "1"])
    def test_does_not_stop_the_copying(self, tmp_path, unbuffered):
        run = run_unread("start", tmp_path, "--no-open", unbuffered=unbuffered)
        assert (run.returncode, run.stderr) == (0, "")
        assert len(list(tmp_path.iterdir())) == len(list(NOTEBOOKS.glob("*.ipynb")))

    @pytest.mark.parametrize("unbuffered", ["", "1"])
    def test_does_not_hide_what_an_update_left(self, tmp_path, unbuffered):
        (tmp_path / FIRST).write_text("not a notebook")
        run = run_unread("update", tmp_path, unbuffered=unbuffered)
        assert run.returncode == 1 and (tmp_path / SECOND).exists()
        [problem] = run.stderr.splitlines()
        assert problem.startswith(f"Left {FIRST} as it is")

    def test_does_not_lose_the_grades(self, tmp_path):
        (tmp_path / "ada.html").write_text("<html>")
        run = run_unread("grade", tmp_path, "--out", tmp_path / "grades.csv", both=True)
        assert run.returncode == 0 and "ada.html" in (tmp_path / "grades.csv").read_text("utf-8")


@pytest.fixture
def setting(tmp_path, monkeypatch):
    monkeypatch.setattr(_course, "SETTING", tmp_path / "course.toml")
    return _course.SETTING


@pytest.mark.parametrize(
    ("text", "first_line"),
    [
        ('title = "Stats 301"\ninstructor = "Ü"', "Stats 301 · Ü"),
        ('\ufefftitle = """Stats\n301 """\ninstructor = ""', "Stats 301"),
        ('instructor = "Ü"', "Ü"),
        ('title = " "', f"Copied {FIRST}"),
    ],
)
def test_names_an_instructors_edition(setting, tmp_path, capsys, text, first_line):
    setting.write_text(text, "utf-8")
    start(tmp_path)
    assert capsys.readouterr().out.splitlines()[0] == first_line


@pytest.mark.parametrize(
    "text", [b"title = Stats", b"title = 301", b'name = "A"', b'title = "\xdc"']
)
def test_a_mistake_in_the_setting_is_explained(setting, tmp_path, text):
    setting.write_bytes(text)
    with pytest.raises(SystemExit, match=r"course\.toml\. It takes two lines"):
        start(tmp_path)
