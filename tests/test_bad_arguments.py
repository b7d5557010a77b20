"""A bad argument gets one short ValueError, through functions, estimators and `sweep` alike."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import pdlib
from pdlib import (
    KernelRidge,
    PolynomialRegression,
    RBFFeatures,
    RBFRegression,
    fit_svm,
    leave_one_out,
    sweep,
)

X, y = np.arange(10.0)[:, None], np.tile([-1.0, 1.0], 5)
REGRESSORS = [PolynomialRegression(), RBFRegression(), KernelRidge(), KernelRidge("polynomial")]
TAKE_X_AND_Y = [
    lambda X, y: leave_one_out(X, y, [1]),
    lambda X, y: fit_svm(X, y, 1),
    *(clone(model).fit for model in REGRESSORS),
    *(lambda X, y, model=model: sweep(model, "penalty", [1], X, y) for model in REGRESSORS),
]
TAKE_X = [
    lambda Z: pdlib.polynomial_features(Z, 2),
    lambda Z: pdlib.squared_distances(X, Z),
    lambda Z: pdlib.rbf_features(Z, X, 1),
    lambda Z: pdlib.rbf_features(X, Z, 1),
    lambda Z: pdlib.rbf_kernel(Z, X, 1),
    lambda Z: pdlib.polynomial_kernel(X, Z, 2),
    pdlib.median_bandwidth,
    RBFFeatures().fit,
    lambda Z: RBFFeatures().fit(X).transform(Z),
    lambda Z: KernelRidge().fit(X, y).predict(Z),
    *(lambda Z, call=call: call(Z, y) for call in TAKE_X_AND_Y),
]
FUNCTIONS = {
    "penalty": [lambda v: fit_svm(X, y, v), lambda v: leave_one_out(X, y, [1, v])],
    "degree": [
        lambda v: pdlib.polynomial_features(X, v),
        lambda v: pdlib.polynomial_kernel(X, X, v),
    ],
    "bandwidth": [lambda v: pdlib.rbf_features(X, X, v), lambda v: pdlib.rbf_kernel(X, X, v)],
    "free_intercept": [lambda v: leave_one_out(X, y, [1], v)],
}
BAD_SETTINGS = {
    "penalty": [-1, np.nan, np.inf, None, "1", 10**400],
    "degree": [2.5, -1, np.nan, None, "2", True],
    "bandwidth": [0, -1, np.inf, None, "wide"],
    "centers": [0, 2.5, np.linspace(-1, 1, 100)],
    "kernel": ["linear", None],
    "placement": ["random"],
    "free_intercept": ["no", None],
}


def assert_refused(words, call, *arguments):
    with pytest.raises(ValueError, match=words) as caught:
        call(*arguments)
    assert len(str(caught.value)) < 200 and "\n" not in str(caught.value)


def spoiled(array, value):
    array = array.astype(type(value) if isinstance(value, float) else object)
    array[3] = value
    return array


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_nan_and_infinity(value):
    for call in TAKE_X:
        assert_refused("NaN or infinity, first in row 3", call, spoiled(X, value))
    for call in [*TAKE_X_AND_Y, lambda X, y: sweep(Ridge(), "alpha", [1], X, y)]:
        assert_refused("y has NaN or infinity, first in row 3", call, X, spoiled(y, value))


def test_missing_values_in_a_nullable_column():
    column = pd.array(spoiled(X[:, 0], None), dtype="Float64")
    for call in TAKE_X_AND_Y:
        assert_refused("NaN|only numbers", call, pd.DataFrame({"a": column, "b": y}), y)


def test_text_among_the_numbers():
    for call in TAKE_X:
        assert_refused("'hot'", call, spoiled(X, "hot"))


def test_dates_as_an_input():
    dates = pd.DataFrame({"date": pd.date_range("2013-01-01", periods=10)})
    for call in TAKE_X_AND_Y:
        assert_refused("datetime64.*real numbers", call, dates, y)


def test_mismatched_lengths():
    for call in [*TAKE_X_AND_Y, lambda X, y: sweep(SVC(), "C", [1], X, y)]:
        assert_refused("10 rows but y has 9", call, X, y[:-1])


def test_wrong_shapes():
    for call in TAKE_X_AND_Y:
        assert_refused("one column", call, X, np.c_[y, y])
    assert_refused("1 columns and Z has 2", pdlib.rbf_kernel, X, np.c_[X, X], 1)
    assert_refused("differ in length", pdlib.polynomial_features, [[1, 2], [3]], 2)
    assert_refused("empty", pdlib.polynomial_features, [], 2)
    assert_refused("one row per example", pdlib.polynomial_features, np.ones((2, 2, 2)), 2)
    assert_refused("Reshape", KernelRidge().fit, X[:, 0], y)
    assert_refused("at least 2 rows", leave_one_out, [1], [1], [1])
    assert_refused("at least one penalty", leave_one_out, X, y, [])
    assert_refused("two different rows", pdlib.median_bandwidth, [4, 4])


@pytest.mark.parametrize(
    ("name", "value"),
    [(name, value) for name, values in BAD_SETTINGS.items() for value in values],
    ids=lambda value: str(value)[:14],
)
def test_bad_settings(name, value):
    for function in FUNCTIONS.get(name, []):
        assert_refused(name, function, value)
    for model in [*REGRESSORS, RBFFeatures()]:
        if name not in (settings := model.get_params()):
            continue
        bad = clone(model).set_params(**{name: value})
        assert_refused(name, bad.fit, X, y)
        if model in REGRESSORS:
            assert_refused(name, sweep, model, name, [settings[name], value], X, y)
            for other in settings.keys() - {name}:
                assert_refused(name, sweep, bad, other, [settings[other]], X, y)


def test_settings_that_would_be_ignored():
    assert_refused("no bandwidth.*degree=10", KernelRidge("polynomial", 10).fit, X, y)
    assert_refused("no degree", KernelRidge(degree=10).fit, X, y)
    assert_refused("no degree", sweep, KernelRidge(), "degree", [1, 2, 9], X, y)
    assert_refused("no bandwidth", sweep, KernelRidge("polynomial"), "bandwidth", [1, 2], X, y)
    assert_refused("no degree", sweep, KernelRidge(degree=9), "kernel", ["rbf"], X, y)
    assert_refused("GroupKFold", lambda: sweep(KernelRidge(), "penalty", [1], X, y, 2, groups=y))
    assert KernelRidge("rbf", 1, 3, 1).fit(X, y).bandwidth_ == 1


def test_fits_that_rounding_would_spoil():
    days = pdlib.load_peak_demand()
    heat, demand = days[["temperature"]], days["demand"]
    for model in RBFRegression(40, penalty=0), PolynomialRegression(60, 1e-40):
        assert_refused("lost in rounding.*raise the penalty to 1e-10", model.fit, heat, demand)
        assert model.set_params(penalty=1e-10).fit(heat, demand).score(heat, demand) > 0.53
    for penalty in 0, 1e-15, 1e-11, 1e-9:
        assert_refused("Raise it to 1e-08", KernelRidge(penalty=penalty).fit, heat, demand)
    assert KernelRidge(penalty=1e-8).fit(heat, demand).score(heat, demand) > 0.53
    bumps = RBFFeatures(40).fit_transform(heat)
    assert_refused("lost in rounding", leave_one_out, bumps, demand, [0])
    skewed = np.random.default_rng(0).lognormal(0, 1.5, (500, 2))
    assert_refused(
        "Lower the degree", PolynomialRegression(28).fit, skewed, demand[:500].to_numpy()
    )


def test_unknown_parameters():
    assert_refused("'alpha'.*penalty", sweep, KernelRidge(), "alpha", [1], X, y)
    pipeline = make_pipeline(RBFFeatures(), SVC())
    assert_refused("'C'.*svc__C", sweep, pipeline, "C", [1], X, y)


@pytest.mark.parametrize("labels", [(y + 1) / 2, 2 * y, y > 0])
def test_labels_other_than_plus_and_minus_one(labels):
    assert_refused(r"-1 or \+1", fit_svm, X, labels, 1)


@pytest.mark.parametrize("model", [KernelRidge(), SVC()], ids=repr)
@pytest.mark.parametrize(
    ("cv", "words"),
    [
        (11, "n_splits=11.*n_samples=10"),
        (KFold(11), "n_splits=11.*n_samples=10"),
        (1, "cv must be a whole number, 2 or more"),
        (2.5, "cv must be a whole number"),
        ([], "at least one split"),
        ([(np.arange(10), np.arange(0))], "rows on both sides"),
        ([(range(10), [])], "rows on both sides"),
        ([(range(10), [10])], "row numbers"),
    ],
)
def test_bad_folds(model, cv, words):
    assert_refused(words, sweep, model, "degree", [1], X, y, cv)


def test_bad_searches():
    assert_refused("must be an estimator", sweep, KernelRidge, "degree", [1], X, y)
    assert_refused("must be an estimator", sweep, RBFFeatures(), "centers", [1], X, y)
    for values in [], 3, "123":
        assert_refused("at least one degree", sweep, KernelRidge(), "degree", values, X, y)


def test_a_grid_needs_a_power_of_centers():
    assert_refused("such as 9, not 10", RBFFeatures(10, placement="grid").fit, np.c_[X, y])


def test_numbers_beyond_a_float():
    assert_refused("overflows", pdlib.polynomial_features, X, 400)
    assert_refused("overflows", pdlib.polynomial_kernel, X, X, 400)
    assert_refused("Lower the degree", KernelRidge("polynomial", degree=400).fit, X, y)
    assert_refused("too large", PolynomialRegression(9).fit(X, y).predict, [[1e200]])
    unscaled = pdlib.polynomial_features(np.linspace(10, 40, 50), 20)
    assert_refused("Scale the inputs", leave_one_out, unscaled, np.arange(50), [1])
