"""A student's copy of the notebooks of 0.1.0 still runs, with its exercises answered.

tests/released/ holds those notebooks without their pictures.
"""

import re
from pathlib import Path

import nbformat
import pytest

from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES
from tools.lessons.build import execute, without_timings

RELEASED = sorted(Path(__file__).with_name("released").glob("0.1.0/*.ipynb"))


def printed(cell):
    return without_timings("".join(output.get("text", "") for output in cell.outputs))


def truths(cell):
    text = "".join(out.get("text") or out.data["text/plain"] for out in cell.outputs)
    return re.findall(r"True|False", text)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_notebook_prints_what_it_did(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    stubs = [cell for cell in cells if "exercise" in cell.metadata.get("tags", [])]
    for stub in stubs:
        name = re.match(r"def (\w+)", stub.source)[1]
        stub.source += f"\n{solution_text(EXERCISES[name])}\ncheck({name})"
    assert len(stubs) == 4
    for before, now in zip(cells, execute(cells), strict=True):
        if before in stubs:
            assert re.fullmatch(r".*not attempted.*\n✓ .*\n", printed(now))
        else:
            assert printed(now) == printed(before) and truths(now) == truths(before)
