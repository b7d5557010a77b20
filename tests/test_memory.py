"""Requests that would exhaust memory are refused, in a process that really has little."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest

import pdlib

REFUSED = {
    "polynomial_features(tumors, 10)": "847,660,528 features.*Lower the degree",
    "PolynomialRegression(10).fit(tumors, labels)": "847,660,528 features.*KernelRidge",
    "sweep(PolynomialRegression(), 'degree', range(11), tumors, labels)": "847,660,528 features",
    "PolynomialRegression(10**9).fit(X[:, :1], y)": "Lower the degree",
    "KernelRidge(bandwidth=0.01).fit(X, y)": "Widen the bandwidth",
    "KernelRidge(bandwidth=0.1).fit(X, y)": "Widen the bandwidth",
    "sweep(KernelRidge(bandwidth=0.01), 'penalty', [1, 2], X, y)": "Widen the bandwidth",
    "rbf_kernel(X, X, 1)": "52,608 × 52,608.*fewer rows",
    "polynomial_kernel(X, X, 2)": "52,608 × 52,608",
    "squared_distances(X, X)": "52,608 × 52,608",
    "rbf_features(X, X, 1)": "fewer rows or centers",
    "RBFRegression(10**5).fit(X, y)": "100,000 centers.*fewer centers",
    "RBFFeatures(10**9).fit(X)": "fewer centers",
    "leave_one_out(X, y, range(1, 20_000))": "19,999 penalties",
    "sweep(PolynomialRegression(), 'penalty', range(20_000), X, y)": "20,000 values.*fewer values",
    "sweep(PolynomialRegression(), 'degree', [1], X, y, LeaveOneOut())": "52,608 splits.*fewer",
}
ALLOWED = [
    "KernelRidge(bandwidth=1).fit(X, y).score(X, y)",
    "KernelRidge('polynomial', degree=10).fit(tumors, labels).score(tumors, labels)",
    "KernelRidge().fit(long, np.sin(long[:, 0])).score(long[:99], np.sin(long[:99, 0]))",
    "rbf_kernel(wide, wide, 50).diagonal().min()",
    "rbf_kernel(two_clusters, two_clusters, 50).diagonal().min()",
]
SCRIPT = """
import json, resource, sys
import numpy as np
from sklearn.model_selection import LeaveOneOut
from pdlib import *

table, tumors = load_half_hourly_demand(), load_tumors()
y, labels = table.pop("demand"), tumors.pop("label")
X = table.to_numpy(float)
long, wide = map(np.random.default_rng(0).standard_normal, [(500_000, 1), (600, 1000)])
two_clusters = wide + 1e6 * (np.arange(600) % 2)[:, None]
wide[0] = 1e9
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000, 1_500_000_000))

def attempt(request):
    try:
        return eval(request)
    except (ValueError, MemoryError) as error:
        return f"{type(error).__name__}: {error}"

print(json.dumps({request: attempt(request) for request in sys.argv[1:]}))
"""


@pytest.fixture(scope="module")
def outcomes():
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap")
    # Each thread reserves address space, which would make the cap depend on the number of cores.
    settings = {"PDLIB_MEMORY_GB": "", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", SCRIPT, *REFUSED, *ALLOWED, "bytearray(2 * 10**9)"]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def test_the_cap_is_in_force(outcomes):
    assert outcomes["bytearray(2 * 10**9)"].startswith("MemoryError")


@pytest.mark.parametrize("call", REFUSED)
def test_refusals_give_the_size_and_an_alternative(outcomes, call):
    assert re.match(r"ValueError: .* GB, over the 2 GB limit\. \w", outcomes[call])
    assert re.search(REFUSED[call], outcomes[call])


@pytest.mark.parametrize("call", ALLOWED)
def test_the_alternatives_fit_under_the_cap(outcomes, call):
    assert outcomes[call] > 0.5  # R², or K(x, x)


def test_a_kernel_of_high_rank_is_refused_after_few_of_its_columns(monkeypatch):
    X, columns, kernel = np.random.default_rng(0).uniform(size=(20_000, 7)), [], pdlib.rbf_kernel
    monkeypatch.setattr("pdlib.kernels.rbf_kernel", lambda *a: columns.append(1) or kernel(*a))
    monkeypatch.delenv("PDLIB_MEMORY_GB", raising=False)
    with pytest.raises(ValueError, match="no low-rank shortcut"):
        pdlib.KernelRidge().fit(X, X[:, 0])
    assert 0 < len(columns) < 600


@pytest.mark.parametrize(("inputs", "bandwidth"), [(1, 0.009), (2, 0.26), (3, 1.1)])
def test_a_kernel_whose_rank_just_fits_is_not_refused(inputs, bandwidth, monkeypatch):
    X = np.random.default_rng(0).uniform(size=(4000, inputs))
    monkeypatch.setenv("PDLIB_MEMORY_GB", "0.0672")  # room for rank 700
    assert 500 < pdlib.KernelRidge(bandwidth=bandwidth).fit(X, X[:, 0]).n_weights_ <= 700


def test_the_limit_can_be_set(monkeypatch):
    x = np.arange(1000)
    monkeypatch.setenv("PDLIB_MEMORY_GB", "0.007")
    with pytest.raises(ValueError, match=r": 0\.008 GB, over the 0\.007 GB limit"):
        pdlib.squared_distances(x, x)
    monkeypatch.setenv("PDLIB_MEMORY_GB", "0.009")
    assert pdlib.squared_distances(x, x).shape == (1000, 1000)


@pytest.mark.parametrize("setting", ["lots", "0", "nan", "inf"])
def test_a_bad_limit_is_named(monkeypatch, setting):
    monkeypatch.setenv("PDLIB_MEMORY_GB", setting)
    with pytest.raises(ValueError, match="PDLIB_MEMORY_GB must be a number"):
        pdlib.polynomial_features([1], 1)
