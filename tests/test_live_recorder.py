"""The recorder behind the site's sliders. tests/browser/test_live.py compares the pictures."""

import gzip
import json
from base64 import b64decode
from itertools import product

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pdlib.classroom import Control, Explorer
from tools.live import lessons, record, recording
from tools.live.shapes import UNITS, Tracer

SETUP = """\
import matplotlib.pyplot as plt
from pdlib.classroom import Control, Explorer
open("runs", "a").write("x")

def bar(word, **style):
    figure, ax = plt.subplots()
    (box,) = ax.bar([0], [1], **style)
    return Explorer(figure, [box], {"n": Control("n", [1, 2])}, lambda n: word * n)
"""


def read(path):
    return json.loads(gzip.decompress(b64decode(path.read_text().split('"')[1])))


def captions(folder):
    found = []
    for file in read(folder / "index.js")["files"]:
        assert file["first"] == len(found)
        found += [caption for caption, _ in read(folder / file["name"])["frames"]]
    return found


def whole_page():
    figure = Figure(figsize=(1, 1), dpi=100)
    return figure.add_axes((0, 0, 1, 1), xlim=(0, 100), ylim=(0, 100))


def explorer_of(draw, update=lambda a, b: f"{a}{b}", options=(1, 2, 3)):
    ax = Figure().subplots()
    controls = {"a": Control("a", options, 2), "b": Control("b", ["x", "y"])}
    return Explorer(ax.figure, draw(ax), controls, update)


def line(ax):
    return ax.plot([0, 1], [0, 1])


def explorer_cell(source):
    return new_code_cell(source, metadata={"tags": ["explorer"]})


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "CACHE", tmp_path / "cache")

    def write(*cells):
        nbformat.write(new_notebook(cells=[new_code_cell(SETUP), *cells]), tmp_path / "own.ipynb")
        return tmp_path / "own.ipynb"

    return write


@pytest.mark.parametrize("size", [0, 25, 10**6])
def test_every_position_is_recorded_in_order(tmp_path, monkeypatch, size):
    monkeypatch.setattr(recording, "FILE_SIZE", size)
    recording.write(explorer_of(line), tmp_path / "out")
    assert captions(tmp_path / "out") == [a + b for a, b in product("123", "xy")]
    assert read(tmp_path / "out/index.js")["controls"] == [
        {"label": "a", "names": ["1", "2", "3"], "start": 1},
        {"label": "b", "names": ["x", "y"], "start": 0},
    ]


def test_the_same_explorer_gives_the_same_files(tmp_path):
    for name in "ab":
        recording.write(explorer_of(line), tmp_path / name)
    a, b = ({it.name: it.read_bytes() for it in (tmp_path / name).iterdir()} for name in "ab")
    assert a == b and len(a) == 2


def test_a_line_breaks_at_a_gap_and_ends_at_the_edge_of_the_page():
    ax = whole_page()
    drawn = ax.plot([10, 20, 30, 40, 40], [10, 30, np.nan, 50, 1e12])
    (shape,) = Tracer(ax.figure).trace(drawn)
    assert UNITS == 8 and shape.data == "m80 80l80 160m160 160l0 408"


def test_dots_that_have_no_place_are_left_out():
    ax = whole_page()
    (shape,) = Tracer(ax.figure).trace(ax.plot([1, 2, 3, 4], [5, np.nan, np.inf, 6], "o"))
    assert shape.places == (1 * UNITS, 5 * UNITS, 4 * UNITS, 6 * UNITS)


def round_window(ax):
    (drawn,) = line(ax)
    drawn.set_clip_path(Circle((0.5, 0.5), 0.3, transform=ax.transData))
    return [drawn]


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ([lambda ax: list(ax.bar([0], [1], hatch="//"))], "hatching"),
        ([lambda ax: [ax.scatter([0, 1], [0, 1], hatch="//")]], "hatching"),
        ([round_window], "clip paths"),
        ([lambda ax: [ax.pcolormesh(np.eye(2), shading="gouraud")]], "Gouraud"),
        ([lambda ax: ax.plot([0, 1], agg_filter=lambda image, dpi: (image, 0, 0))], "filters"),
        ([line, lambda a, b: f"{1 / (a - 3)}"], "at {'a': 3, 'b': 'x'}, ZeroDivisionError"),
        ([line, lambda a, b: "" if a < 3 else None], "must return the caption"),
        ([line, lambda a, b: "", range(25_001)], "50,002 positions"),
    ],
)
def test_what_cannot_be_recorded_leaves_only_the_reason(tmp_path, monkeypatch, parts, reason):
    monkeypatch.setattr(recording, "FILE_SIZE", 0)
    recording.write(explorer_of(*parts), out := tmp_path / "out")
    assert {path.name for path in out.iterdir()} == {"index.js", recording.PROBLEM}
    assert read(out / "index.js") is None and reason in (out / recording.PROBLEM).read_text()


def test_a_notebook_runs_as_far_as_it_must_and_only_once(lesson, tmp_path, capsys):
    path = lesson(
        new_markdown_cell("## Part 1"),
        new_code_cell("word = 'a'\n%time bar('not tagged')"),
        explorer_cell("bar(word)"),
        new_code_cell("1 / 0"),
        new_markdown_cell("## Part 2"),
        explorer_cell("bar('b', hatch='//')"),
        explorer_cell("shown = bar('c').show()"),
        new_markdown_cell("## Further"),
        new_code_cell("1 / 0"),
    )
    for out in tmp_path / "site", tmp_path / "site", tmp_path / "other":
        assert record(path, out) == ["own-1", "own-2", "own-3"]
        assert [captions(out / f"own-{i}") for i in (1, 3)] == [["a", "aa"], ["c", "cc"]]
        assert [it.name for it in (out / "own-2").iterdir()] == ["index.js"]
        assert "own.ipynb: explorer 2 stays a picture: at {'n': 1}" in capsys.readouterr().err
    assert (tmp_path / "runs").read_text() == "x"

    assert record(lesson(explorer_cell("bar('d')")), out) == ["own-1"]
    assert captions(out / "own-1") == ["d", "dd"]


def test_new_code_in_pdlib_is_recorded_anew_but_new_prose_is_not(tmp_path, monkeypatch):
    def fingerprint(prose):
        return lessons._fingerprint(
            lessons.needed([new_markdown_cell(prose), explorer_cell("f()")])
        )

    monkeypatch.setattr(lessons, "ROOT", tmp_path)
    (tmp_path / "pdlib/deep").mkdir(parents=True)
    (tmp_path / "pdlib/deep/code.py").write_text("a = 1")
    before = fingerprint("Old words")
    assert fingerprint("New words") == before
    (tmp_path / "pdlib/deep/code.py").write_text("a = 2")
    assert fingerprint("Old words") != before


def test_a_notebook_without_explorers_is_not_run(lesson, tmp_path):
    assert record(lesson(), tmp_path / "out") == []
    assert not (tmp_path / "runs").exists()


def test_a_failed_run_stops_the_build_and_is_not_kept(lesson, tmp_path):
    with pytest.raises(CellExecutionError, match="must show one explorer"):
        record(lesson(explorer_cell("bar('a')"), explorer_cell("1 + 1")), tmp_path / "out")
    assert list((tmp_path / "cache/own").iterdir()) == []
