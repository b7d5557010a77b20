"""The estimators as scikit-learn citizens, and on awkward but valid input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, minmax_scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFFeatures, RBFRegression, sweep

REGRESSORS = [
    PolynomialRegression(3),
    PolynomialRegression(3, penalty=0.1),
    RBFRegression(),
    KernelRidge(),
    KernelRidge(bandwidth=0.05),
    KernelRidge("polynomial"),
]
each_regressor = pytest.mark.parametrize("model", REGRESSORS, ids=repr)
one_or_two_inputs = pytest.mark.parametrize("inputs", [1, 2])


def examples(inputs=1, rows=90):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 200, (rows, inputs)).astype(float)
    return X, np.sin(X.mean(axis=1) / 30) + rng.normal(0, 0.1, rows)


def fitted(model, X, y):
    return clone(model).fit(X, y)


@pytest.mark.parametrize(
    "model",
    [PolynomialRegression(), RBFRegression(), RBFFeatures(), KernelRidge(), REGRESSORS[-1]],
    ids=repr,
)
def test_check_estimator(model):
    results = check_estimator(model, on_skip=None)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert results and not_passed <= {"check_array_api_input"}  # that one needs SCIPY_ARRAY_API


@each_regressor
def test_grid_search_of_a_pipeline_agrees_with_sweep(model):
    (X, y), penalties = examples(), [0.01, 10]
    pipeline = make_pipeline(StandardScaler(), model)
    grid = {f"{pipeline.steps[1][0]}__penalty": penalties}
    search = GridSearchCV(pipeline, grid, scoring="neg_mean_squared_error", cv=3).fit(X, y)
    table = sweep(model, "penalty", penalties, X, y, cv=3)
    assert_allclose(-search.cv_results_["mean_test_score"], table["validation"], rtol=1e-8)


def test_rbf_features_let_a_linear_svm_learn_a_circle():
    X = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (200, 2)), columns=["a", "b"])
    pipeline = make_pipeline(RBFFeatures(bandwidth=0.5), SVC(kernel="linear", C=10))
    search = GridSearchCV(pipeline, {"rbffeatures__centers": [1, 20]}, cv=3)
    search.fit(X, X["a"] ** 2 + X["b"] ** 2 < 0.6)
    assert search.best_params_ == {"rbffeatures__centers": 20} and search.best_score_ > 0.9


def test_rbf_features_as_a_table_and_after_pickling():
    X = pd.DataFrame({"temperature": [10, 20, 30]}, index=[7, 8, 9])
    model = RBFFeatures(2, 1.0).set_output(transform="pandas").fit(X)
    table = pickle.loads(pickle.dumps(model)).transform(X)
    assert list(table) == ["constant", "bump1", "bump2"] and list(table.index) == [7, 8, 9]
    assert_allclose(table, pdlib.rbf_features([-1, 0, 1], [-1, 1], 1))


@each_regressor
def test_data_frames_and_pickling(model):
    X, y = examples(2)
    table = pd.DataFrame(X, columns=["a", "b"], index=np.arange(len(y))[::-1])
    table["b"] = table["b"].astype("Int64")
    restored = pickle.loads(pickle.dumps(fitted(model, table, pd.Series(y, table.index))))
    assert_allclose(restored.predict(table), fitted(model, X, y).predict(X), atol=1e-10)
    with pytest.raises(ValueError, match="feature names"):
        restored.predict(table[["b", "a"]])


def test_a_failed_refit_leaves_no_half_fitted_model():
    X, y = examples()
    model = RBFRegression().fit(X, y)
    with pytest.raises(ValueError, match="bandwidth"):
        model.set_params(bandwidth=0).fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_named_bandwidths_are_in_scaled_units():
    X, y = examples()
    median = pdlib.median_bandwidth(minmax_scale(X, (-1, 1)))
    assert KernelRidge().fit(X, y).bandwidth_ == pytest.approx(median)
    assert RBFRegression().fit(X, y).bandwidth_ == pytest.approx(median)
    assert RBFRegression(11, "spacing").fit(X, y).bandwidth_ == pytest.approx(0.2)


@each_regressor
@one_or_two_inputs
@pytest.mark.parametrize(
    "change",
    [
        lambda X: X.astype(np.uint8),
        lambda X: X + 1e12,
        lambda X: X * 2.0**-600,
        lambda X: np.c_[np.full(len(X), 3.0), X],
    ],
    ids=["integers", "far from the origin", "tiny units", "a constant column"],
)
def test_predictions_do_not_depend_on_how_inputs_are_written(model, inputs, change):
    X, y = examples(inputs)
    expected = fitted(model, X[:70], y[:70]).predict(X)
    assert_allclose(fitted(model, change(X)[:70], y[:70]).predict(change(X)), expected, atol=1e-8)


@each_regressor
@pytest.mark.parametrize("penalty", [0, 1])
@pytest.mark.parametrize("rows", [1, 5])
def test_inputs_that_never_vary_predict_the_mean(model, penalty, rows):
    y = np.arange(rows) + 2
    model = clone(model).set_params(penalty=penalty).fit(np.ones((rows, 2)), y)
    assert_allclose(model.predict([[1, 1], [5, 0]]), y.mean())


@each_regressor
@one_or_two_inputs
def test_mostly_repeated_rows_without_a_penalty_give_each_groups_mean(model, inputs):
    X, y = examples(inputs, rows=500)
    X[3:] = X[0]
    model = clone(model).set_params(penalty=0).fit(X, y)
    assert_allclose(model.predict(X[:3]), [np.delete(y, [1, 2]).mean(), y[1], y[2]], rtol=1e-8)


def test_more_weights_than_rows_on_one_input_give_the_lowest_degree():
    model = PolynomialRegression(8).fit([[-1], [0], [1]], [2, 1, 6])
    assert_allclose(model.theta_, [1, 2, 3, 0, 0, 0, 0, 0, 0], atol=1e-12)
    assert_allclose(model.predict([[2]]), [17])


def test_more_weights_than_rows_on_several_inputs_give_the_smallest_norm():
    X, y = examples(2, rows=8)
    Phi = pdlib.polynomial_features(minmax_scale(X, (-1, 1)), 5)
    theta = PolynomialRegression(5, free_intercept=False).fit(X, y).theta_
    assert_allclose(theta, np.linalg.pinv(Phi) @ y, atol=1e-10)


def test_weights_skip_the_monomials_of_a_constant_column():
    model = PolynomialRegression(2).fit([[5, -1], [5, 0], [5, 1]], [2, 1, 6])
    assert_allclose(model.theta_, [1, 0, 2, 0, 0, 3], atol=1e-12)


def test_kernel_ridge_without_a_penalty_interpolates():
    X, y = examples(2, rows=30)
    assert_allclose(KernelRidge(bandwidth=0.2, penalty=0).fit(X, y).predict(X), y, atol=1e-8)


@each_regressor
def test_fitting_leaves_its_arguments_alone(model):
    X, y = examples(2)
    fitted(model, X, y).predict(X)
    assert_array_equal(np.c_[X, y], np.column_stack(examples(2)))


def test_a_model_of_one_named_input_predicts_plain_numbers_without_a_warning():
    model = PolynomialRegression(1).fit(pd.DataFrame({"temperature": [10, 20]}), [1, 2])
    assert_allclose(model.predict([[30]]), [3])
