"""nbval, as `make test` runs it, fails on a changed curve, boundary, heat map or number."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.refresh import SANITIZER, refresh

SETUP = """
import time, pandas as pd
from sklearn.svm import SVC
from pdlib import *
from pdlib.plots import *
from pdlib.classroom import *
setup_notebook()
days, tumors = load_peak_demand(), load_tumors()
X, y = days[["temperature"]], days["demand"]
pair = tumors[["mean radius", "mean texture"]], tumors["label"]
"""
CHANGES = {  # what the cell holds, and the edit made to it after its output is saved
    "curve": ("plot_fit(PolynomialRegression(5).fit(X, y), X, y)", "(5)", "(4)"),
    "boundary": ("plot_boundary(SVC(C=1).fit(*pair), *pair)", "C=1", "C=2"),
    "heat map": ("plot_heatmap(pd.DataFrame([[1, 2], [3, 4]]), 'z')", "3,", "3.1,"),
    "explorer": ("explore_degree(X[:900], y[:900])", "900", "901"),
    "number": ("print(f'error {0.157} in {time.time() % 99:.1f} ms')", "0.157", "0.158"),
    "timing": ("print(f'error {0.157} in {5.0:8.1f} ms')", "5.0", "1234.5"),
    "nothing": ("plot_fit(PolynomialRegression(5).fit(X, y), X, y)", "", ""),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    path = tmp_path_factory.mktemp("nbval") / "lesson.ipynb"
    sources = [SETUP, *(source for source, _, _ in CHANGES.values())]
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    refresh(path)
    notebook = nbformat.read(path, 4)
    for cell, (source, old, new) in zip(notebook.cells[1:], CHANGES.values(), strict=True):
        cell.source = source.replace(old, new)
    nbformat.write(notebook, path)

    options = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with"]
    makefile = (Path(__file__).parents[1] / "Makefile").read_text("utf-8")
    assert " ".join([*options, "tests/nbval.cfg"]) in makefile
    command = [sys.executable, "-m", "pytest", "-v", "--tb=no", *options, SANITIZER, path.name]
    report = subprocess.run(command, cwd=path.parent, capture_output=True, text=True).stdout
    return dict(
        zip(["setup", *CHANGES], re.findall(r"Cell \d (PASSED|FAILED)", report), strict=True)
    )


@pytest.mark.parametrize("change", ["curve", "boundary", "heat map", "explorer", "number"])
def test_a_changed_result_fails(verdicts, change):
    assert verdicts[change] == "FAILED"


@pytest.mark.parametrize("change", ["setup", "timing", "nothing"])
def test_the_same_result_passes(verdicts, change):
    assert verdicts[change] == "PASSED"
