"""pandas rows meet their own targets, wherever X and y meet."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFRegression, leave_one_out, sweep
from pdlib._checks import paired

DAYS = pdlib.load_peak_demand()[::5]
X, y = DAYS[["temperature"]], DAYS["demand"]
CALLS = {
    "polynomial": lambda X, y: PolynomialRegression().fit(X, y).theta_,
    "bumps": lambda X, y: RBFRegression().fit(X, y).theta_,
    "kernel": lambda X, y: KernelRidge().fit(X, y).alpha_,
    "score": PolynomialRegression().fit(X, y).score,
    "weighted score": lambda X, y: PolynomialRegression().fit(X, y).score(X, y, sample_weight=y),
    "leave_one_out": lambda X, y: leave_one_out(X, y, [1]),
    "sweep": lambda X, y: sweep(KernelRidge(), "penalty", [1], X, y),
    "sweep of another model": lambda X, y: sweep(Ridge(), "alpha", [1], X, y.to_frame()),
    "groups": lambda X, y: sweep(Ridge(), "alpha", [1], X, y, GroupKFold(2), groups=y.round()),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_labels_in_another_order_are_matched(call):
    assert_allclose(call(X, y.sort_values()), call(X, y))


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_row_numbers_in_another_order_are_refused(call):
    with pytest.raises(ValueError, match=r"y\.loc\[X\.index\].*y\.to_numpy\(\)"):
        call(X.reset_index(drop=True), y.reset_index(drop=True).sort_values())


def labelled(labels):
    return pd.Series(np.arange(len(labels)), labels)


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([1, 2, 3], [2, 3, 4]),
        ([0, 2, 5], [0, 1, 2]),
        (DAYS.index[:3], [0, 1, 2]),
        (DAYS.index[:3], DAYS.index[1:4]),
        (pd.MultiIndex.from_tuples([(1, 2), (0, 1)]), [0, 1]),
        (list("aabb"), list("aabb")),
    ],
    ids=["shifted", "renumbered", "dates", "a later day", "two levels", "repeats"],
)
def test_labels_that_are_not_out_of_order_pair_by_position(rows, labels):
    targets = labelled(labels)
    assert paired(labelled(rows), targets) is targets


@pytest.mark.parametrize(
    ("rows", "labels"), [("abab", "aabb"), ("abc", "cbd")], ids=["repeats", "some in common"]
)
def test_labels_that_cannot_be_matched_are_refused(rows, labels):
    with pytest.raises(ValueError, match="different orders"):
        paired(labelled(list(rows)), labelled(list(labels)))
