"""nbval, as `make test` runs it, fails on a changed result, and on one that cannot be seen."""

import re
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from jupyter_client import launch_kernel
from nbformat.v4 import new_code_cell, new_notebook, new_output

from pdlib.classroom import explore_lift
from pdlib.plots.summary import summarize
from tools.lessons.build import assemble, execute

ROOT = Path(__file__).parents[1]
BARE = "from pdlib.classroom import *\nexplore_lift()"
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
errors = sweep(PolynomialRegression(), "degree", range(6), X, y)
"""
SETTINGS = """
import matplotlib, sklearn, warnings
print([pd.get_option(f"display.{it}") for it in ("max_columns", "max_rows", "width")])
print({**matplotlib.rcParams, "backend": "inline" in matplotlib.get_backend()})
print(sklearn.get_config(), sorted(map(str, warnings.filters)))
"""
CHANGES = {  # what the cell holds, and the edit made to it after its output is saved
    "curve": ("plot_fit(PolynomialRegression(5).fit(X, y), X, y)", "(5)", "(4)"),
    "boundary": ("plot_boundary(SVC(C=1).fit(*pair), *pair)", "C=1", "C=2"),
    "heat map": ("plot_heatmap(pd.DataFrame([[1, 2], [3, 4]]), 'z')", "3,", "3.1,"),
    "explorer": ("explore_degree(X[:900], y[:900])", "900", "901"),
    "view moved off": ("_ = plot_errors(errors).set_ylim(0, 1)", "0, 1", "5, 6"),
    "view far too wide": ("_ = plot_errors(errors).set_ylim(0, 1)", "0, 1", "0, 1e6"),
    "transparent": ("plot_errors(errors).lines[1].set_alpha(1)", "(1)", "(0)"),
    "no stroke": ("plot_errors(errors).lines[1].set_linestyle('--')", "--", ""),
    "legend": ("plot_errors(errors).legend(['a', 'b'])", "'a', 'b'", "'b', 'a'"),
    "cannot be drawn": ("_ = plot_errors(errors).figure.text(0, 0, '$x$')", "x$", "_$"),
    "number": ("print(f'error {0.157} in {time.time() % 99:.1f} ms')", "0.157", "0.158"),
    "timing": ("print(f'error {0.157} in {5.0:8.1f} ms')", "5.0", "1234.5"),
    "nothing": ("plot_fit(PolynomialRegression(5).fit(X, y), X, y)", "", ""),
    "forked kernel": (SETTINGS, "", ""),
}
SAME = ["bare", "bare twice", "setup", "timing", "nothing", "forked kernel"]


@pytest.fixture(scope="module")
def built():
    """Build the cells of `CHANGES`, after two that show an explorer with no setup."""
    sources = [BARE, BARE, SETUP, *(source for source, _, _ in CHANGES.values())]
    with pytest.MonkeyPatch.context() as patch:  # this kernel is no fork
        patch.setattr("jupyter_client.provisioning.local_provisioner.launch_kernel", launch_kernel)
        return assemble(execute([new_code_cell(source) for source in sources])).cells


@pytest.fixture(scope="module")
def report(built, tmp_path_factory):
    """Run pytest with our settings on the edited cells, once, and on a short notebook, twice."""
    folder, edited = tmp_path_factory.mktemp("nbval"), deepcopy(built)
    for cell, (source, old, new) in zip(edited[3:], CHANGES.values(), strict=True):
        cell.source = source.replace(old, new)
    nbformat.write(new_notebook(cells=edited), folder / "edited.ipynb")

    sources = "found = [1]", "print(found)", "found.append(2)"
    cells = [new_code_cell(source, execution_count=n) for n, source in enumerate(sources, 1)]
    cells[1].outputs = [new_output("stream", text="[1]\n")]
    nbformat.write(new_notebook(cells=cells), folder / "short.ipynb")

    command = [sys.executable, "-m", "pytest", "-v", "--tb=no", "-c", "pyproject.toml", folder]
    command += ["--rootdir", folder, "-k", "not (edited.ipynb and again)"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


@pytest.fixture
def verdicts(report):
    found = re.findall(r"edited\W+ipynb::Cell \d+ (PASSED|FAILED)", report)
    return dict(zip(["bare", "bare twice", "setup", *CHANGES], found, strict=True))


@pytest.mark.parametrize("change", [name for name in CHANGES if name not in SAME])
def test_a_changed_result_fails(verdicts, change):
    assert verdicts[change] == "FAILED"


@pytest.mark.parametrize("change", SAME)
def test_the_same_result_passes(verdicts, change):
    assert verdicts[change] == "PASSED"


def test_a_built_explorer_is_one_picture_with_its_summary(built):
    (first,), (second,) = (cell.outputs for cell in built[:2])
    assert first == second and set(first.data) == {"image/png", "text/plain"}
    assert first.data["text/plain"] == summarize(explore_lift().figure)


def test_a_cell_that_a_later_one_changes_fails_when_it_is_run_again(report):
    found = dict(re.findall(r"short\W+ipynb::(Cell [\w ]+) (PASSED|FAILED)", report))
    assert [cell for cell in found if found[cell] == "FAILED"] == ["Cell 1 again"]
    assert len(found) == 6
