"""What `??` and an editor show of each public name."""

import ast
import inspect
import subprocess
import sys

import pytest

import pdlib


@pytest.mark.parametrize("name", pdlib.__all__)
def test_signatures_are_short(name):
    assert len(str(inspect.signature(getattr(pdlib, name)))) < 250


@pytest.mark.parametrize("name", ["PolynomialRegression", "RBFRegression", "KernelRidge"])
def test_each_regressor_shows_its_own_fit_and_predict(name):
    assert {"fit", "predict"} <= set(vars(getattr(pdlib, name)))


def test_editors_are_told_where_each_name_lives():
    imports = [
        n for n in ast.walk(ast.parse(inspect.getsource(pdlib))) if type(n) is ast.ImportFrom
    ]
    told = {name.name: n.module for n in imports for name in n.names if "pdlib" in n.module}
    assert told == {name: getattr(pdlib, name).__module__ for name in pdlib.__all__}


def test_loading_data_does_not_wait_for_scikit_learn():
    code = "import sys, pdlib; print('numpy' in sys.modules); pdlib.load_peak_demand(); "
    code += "print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2
