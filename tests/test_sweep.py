"""Every shortcut in `sweep` gives what scikit-learn gets by refitting."""

import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn import model_selection as selection
from sklearn.base import is_classifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_info, threadpool_limits
from tqdm import tqdm

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFFeatures, RBFRegression, sweep
from pdlib.plots import plot_errors
from pdlib.validation import make_folds

ROWS = 60
PENALTIES = [0, 1e-4, 0.1, 30]
SEARCHES = [
    (PolynomialRegression(), "degree", [0, 1, 3, 6]),
    (PolynomialRegression(penalty=0.1), "degree", [0, 2, 9]),
    (PolynomialRegression(4), "penalty", PENALTIES),
    (PolynomialRegression(4, 1), "free_intercept", [True, False]),
    (RBFRegression(6, 0.4), "penalty", PENALTIES),
    (RBFRegression(bandwidth="spacing"), "centers", [1, 4, 9]),
    (RBFRegression(), "centers", [2, 7]),
    (RBFRegression(6), "bandwidth", [0.3, "median", "spacing"]),
    (KernelRidge(bandwidth=0.03), "penalty", PENALTIES[1:]),
    (KernelRidge(bandwidth=3), "penalty", PENALTIES[1:]),
    (KernelRidge("polynomial"), "penalty", PENALTIES),
    (KernelRidge("polynomial"), "degree", [0, 1, 4]),
    (KernelRidge(), "kernel", ["rbf", "polynomial"]),
]
SPLITTERS = [
    2,
    selection.KFold(3, shuffle=True, random_state=0),
    selection.ShuffleSplit(2, train_size=0.6, test_size=0.2, random_state=0),
    selection.TimeSeriesSplit(2),
    selection.GroupKFold(2),
    list(np.random.default_rng(0).integers(0, ROWS, (2, 2, 45))),  # rows repeat and overlap
]


def examples(rng, inputs=1):
    X = rng.uniform(0, 30, (ROWS, inputs)).round(rng.integers(0, 3))
    return X, np.sin(X.sum(axis=1) / 8) + rng.normal(0, 0.2, ROWS)


def assert_equals_refitting(model, parameter, values, X, y, cv, groups=None):
    scoring = "accuracy" if is_classifier(model) else "neg_mean_squared_error"
    options = {"groups": groups, "cv": cv, "scoring": scoring, "error_score": "raise"}
    scores = selection.validation_curve(
        model, X, y, param_name=parameter, param_range=values, **options
    )
    train, held = is_classifier(model) - np.array(scores)
    se = held.std(axis=1, ddof=1) / np.sqrt(held.shape[1])
    table = sweep(model, parameter, values, X, y, cv, groups=groups)
    assert list(table) == ["train", "validation", "validation_se"]
    assert (table.index.name, list(table.index)) == (parameter, values)
    assert_allclose(table.T, [train.mean(axis=1), held.mean(axis=1), se], rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("splitter", range(len(SPLITTERS)))
@pytest.mark.parametrize("search", range(len(SEARCHES)))
def test_any_order_of_values_and_any_splitter(search, splitter):
    rng, cv = np.random.default_rng([search, splitter]), SPLITTERS[splitter]
    model, parameter, choices = SEARCHES[search]
    values = [choices[i % len(choices)] for i in rng.permutation(len(choices) + 1)]  # one repeats
    groups = rng.integers(0, 6, ROWS) if isinstance(cv, selection.GroupKFold) else None
    X, y = examples(rng, inputs=1 + splitter % 2)
    assert_equals_refitting(model, parameter, values, X, y, cv, groups)


def test_degrees_beyond_the_number_of_distinct_inputs():
    X, y = examples(np.random.default_rng(0))
    assert_equals_refitting(PolynomialRegression(), "degree", [40, 2, 9], X // 6, y, 3)


def test_leave_one_out_as_a_splitter():
    X, y = examples(np.random.default_rng(0))
    cv = selection.LeaveOneOut()
    assert_equals_refitting(PolynomialRegression(), "penalty", [1, 0], X[:9], y[:9], cv)


def test_other_estimators_and_classifiers():
    X, y = examples(np.random.default_rng(0), inputs=2)
    assert_equals_refitting(Ridge(), "alpha", [100, 1], pd.DataFrame(X), y, 3)
    pipeline = make_pipeline(RBFFeatures(8), SVC(kernel="linear"))
    assert_equals_refitting(pipeline, "svc__C", [10, 0.01], X, np.where(y > 0, "high", "low"), 3)


@pytest.mark.parametrize(
    ("parameter", "values"), [("max_depth", [1, 3, None]), ("max_features", ["sqrt", None])]
)
def test_none_stays_none_in_the_table_and_its_plot(parameter, values):
    X, y = examples(np.random.default_rng(0))
    table = sweep(DecisionTreeRegressor(random_state=0), parameter, values, X, y)
    assert list(map(repr, table.index)) == list(map(repr, values))
    ax = plot_errors(table, ax=Figure().subplots())
    assert [tick.get_text() for tick in ax.get_xticklabels()] == list(map(str, values))
    assert_allclose(ax.lines[1].get_xydata(), list(enumerate(table["validation"])))


@pytest.mark.parametrize("last", [np.nan, np.inf])
def test_a_value_with_no_place_on_an_axis_is_still_plotted(last):
    table = pd.DataFrame({"train": [3, 2, 1], "validation": [4, 3, 2]}, [1, 3, last])
    assert np.isfinite(plot_errors(table, ax=Figure().subplots()).lines[1].get_xydata()).all()


def test_a_subclass_is_fitted_its_own_way():
    class Doubled(PolynomialRegression):
        def predict(self, X):
            return 2 * super().predict(X)

    assert_equals_refitting(Doubled(), "degree", [1, 2], *examples(np.random.default_rng(0)), 3)


def test_series_generators_and_masks():
    (X, y), model = examples(np.random.default_rng(0)), PolynomialRegression()
    early, index = np.arange(ROWS) < 40, np.arange(ROWS)[::-1]
    expected = sweep(model, "degree", [1, 2], X, y, [(np.arange(40), np.arange(40, ROWS))])
    series = pd.Series(X[:, 0], index), pd.Series(y, index)
    assert_frame_equal(
        sweep(model, "degree", iter([1, 2]), *series, iter([(early, ~early)])), expected
    )
    assert expected["validation_se"].isna().all()


def test_the_model_is_left_unchanged():
    model = RBFRegression()
    sweep(model, "centers", [3], *examples(np.random.default_rng(0)))
    assert vars(model) == vars(RBFRegression())


def test_an_overflowing_fit_scores_infinity():
    x = np.r_[np.linspace(0, 1, 150), 1e6]
    table = sweep(PolynomialRegression(), "degree", [1, 100], x, np.sin(x), [(range(150), [150])])
    assert list(np.isinf(table["validation"])) == [False, True]


def test_the_table_names_its_error():
    days = pdlib.load_peak_demand()
    table = sweep(PolynomialRegression(), "degree", [1], days[["temperature"]], days["demand"])
    assert table.attrs["error"] == "mean squared error (GW²)"
    logs = sweep(PolynomialRegression(), "degree", [1], days["temperature"], np.log(days["demand"]))
    assert logs.attrs["error"] == "mean squared error"


@pytest.mark.parametrize("column", ["temperature", "demand"])
def test_the_default_folds_are_sound_on_sorted_rows(column):
    days = pdlib.load_peak_demand().sort_values(column)
    search = PolynomialRegression(), "degree", [5], days[["temperature"]], days["demand"]
    assert sweep(*search)["validation"].item() == pytest.approx(0.32, abs=0.02)
    assert_frame_equal(sweep(*search, cv=5), sweep(*search, cv=selection.KFold(5)))


def test_the_default_folds_keep_groups_whole_and_classes_in_proportion():
    X, labels, groups = np.arange(50), np.arange(50) < 10, np.arange(50) // 5
    assert [labels[held].sum() for _, held in make_folds(None, X, labels, None, True)] == [2] * 5
    for train, held in make_folds(None, X, labels, groups):
        assert not set(groups[train]) & set(groups[held])


def test_a_sweep_over_both_kernels_gives_each_its_own_setting():
    X, y = examples(np.random.default_rng(0))
    model, kernels = KernelRidge(bandwidth=0.3, degree=6), ["rbf", "polynomial"]
    expected = [
        sweep(one, "penalty", [0.1], X, y)["validation"].item()
        for one in (KernelRidge(bandwidth=0.3), KernelRidge("polynomial", degree=6))
    ]
    assert_allclose(sweep(model, "kernel", kernels, X, y)["validation"], expected)
    piped = sweep(make_pipeline(model), "kernelridge__kernel", kernels, X, y)
    assert_allclose(piped["validation"], expected)


def test_many_penalties_on_several_inputs():
    X, y = examples(np.random.default_rng(0), inputs=3)
    for model in PolynomialRegression(3), PolynomialRegression(6), KernelRidge():
        assert_equals_refitting(model, "penalty", list(np.logspace(-5, 2, 15)), X, y, 2)


def test_a_precomputed_kernel():
    X, y = examples(np.random.default_rng(0))
    K = pdlib.rbf_kernel(X, X, 5)
    assert_equals_refitting(SVC(kernel="precomputed"), "C", [0.1, 10], K, y > 0, 3)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_a_pipeline_that_reads_text(form):
    texts = form(["very hot day", "cold night", "hot night", "very cold", "hot", "mild day"] * 3)
    pipeline = make_pipeline(CountVectorizer(), Ridge())
    assert_equals_refitting(pipeline, "ridge__alpha", [0.1, 10], texts, np.arange(18) % 6, 3)


def test_a_splitter_that_reads_the_dates():
    class ByYear(selection.LeaveOneGroupOut):
        def split(self, X, y=None, groups=None):
            return super().split(X, y, X.index.year)

        def get_n_splits(self, X, y=None, groups=None):
            return X.index.year.nunique()

    days = pdlib.load_peak_demand()
    X, y = days[["temperature"]], days["demand"]
    assert_equals_refitting(PolynomialRegression(), "degree", [1, 4], X, y, ByYear())


@pytest.mark.parametrize(
    ("quiet", "disabled", "shown"), [(1e-9, False, True), (1e9, False, False), (1e-9, True, False)]
)
def test_only_a_long_sweep_shows_progress_and_then_erases_it(
    quiet, disabled, shown, monkeypatch, capsys
):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr("pdlib._sweeping.QUIET_SECONDS", quiet)
    bar = partial(tqdm, mininterval=0)  # conftest.py has set TQDM_DISABLE
    monkeypatch.setattr("pdlib._sweeping.tqdm", bar if disabled else partial(bar, disable=False))
    sweep(Ridge(), "alpha", [1], range(10), range(10))
    out, err = capsys.readouterr()
    assert out == "" and "\n" not in err
    if shown:
        assert "/5" in err and err.split("\r")[-2].isspace()
    else:
        assert err == ""


def test_threads_give_the_same_table_and_leave_blas_as_it_was():
    search = RBFRegression(), "centers", range(1, 12), *examples(np.random.default_rng(0))
    expected = sweep(*search)
    with threadpool_limits(2, "blas"), parallel_config(backend="threading"):
        before = threadpool_info()
        assert_frame_equal(sweep(*search, n_jobs=4), expected, rtol=1e-9)
        assert threadpool_info() == before


def test_with_cv_left_out_few_groups_are_a_fold_each():
    (X, y), groups = examples(np.random.default_rng(0)), np.arange(ROWS) % 3
    search = PolynomialRegression(), "degree", [1, 2], X, y
    each = sweep(*search, selection.LeaveOneGroupOut(), groups=groups)
    assert_frame_equal(sweep(*search, groups=groups), each)
