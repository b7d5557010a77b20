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
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator
from sklearn.utils.validation import check_is_fitted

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


@pytest.mark.parametrize("model", [*REGRESSORS, RBFFeatures()], ids=repr)
@pytest.mark.parametrize("fault", ["input", "setting"])
def test_after_a_failed_refit_nothing_looks_fitted(model, fault):
    X, y = examples()
    model = fitted(model, X, y)
    bad = {"centers" if hasattr(model, "centers") else "penalty": -1} if fault == "setting" else {}
    with pytest.raises(ValueError):
        model.set_params(**bad).fit(X if bad else X * np.nan, y)
    with pytest.raises(NotFittedError):
        check_is_fitted(model)
    with pytest.raises(NotFittedError):
        getattr(model, "predict" if hasattr(model, "predict") else "transform")(X)
    assert not {"theta_", "alpha_", "n_weights_"} & set(vars(model))


@each_regressor
def test_changing_a_setting_does_not_change_a_fitted_model(model):
    X, y = examples(2)
    model = fitted(model, X, y)
    expected = model.predict(X)
    model.set_params(**dict.fromkeys({"degree", "bandwidth", "penalty"} & set(vars(model)), 1))
    assert_array_equal(model.predict(X), expected)


def test_feature_names_out_checks_the_names_that_come_in():
    model = RBFFeatures(1).fit(pd.DataFrame({"a": [1, 2], "b": [4, 3]}))
    assert list(model.get_feature_names_out(["a", "b"])) == ["constant", "bump1"]
    with pytest.raises(ValueError, match="input_features"):
        model.get_feature_names_out(["b", "a"])


@pytest.mark.parametrize("model", [PolynomialRegression(), KernelRidge(), RBFFeatures()], ids=repr)
def test_column_names_are_checked_as_scikit_learn_does(model):
    check_dataframe_column_names_consistency(type(model).__name__, model)


def test_default_bumps_survive_a_code_for_a_missing_temperature():
    days = pdlib.load_peak_demand()
    X, y = days[["temperature"]].to_numpy(copy=True), days["demand"].to_numpy()
    X[0] = 9999
    assert RBFRegression().fit(X, y).score(X[1:], y[1:]) > 0.52


@pytest.mark.parametrize(("inputs", "skew"), [(1, 1), (1, 3), (2, 2), (3, 3)])
def test_default_bumps_on_skewed_inputs_come_near_the_kernel(inputs, skew):
    rng = np.random.default_rng(0)
    logs = rng.normal(size=(1600, inputs))
    X, y = np.exp(skew * logs), np.sin(1.5 * logs.sum(axis=1) / inputs**0.5)
    bumps, kernel = (
        model.fit(X[:800], y[:800]).score(X[800:], y[800:])
        for model in (RBFRegression(), KernelRidge())
    )
    assert bumps > 0.75 * kernel > 0.3


@pytest.mark.parametrize("free_intercept", [True, False])
@pytest.mark.parametrize(
    ("inputs", "rows", "settings", "weights"),
    [
        (1, 400, {"bandwidth": 1}, range(5, 30)),
        (1, 400, {"bandwidth": 0.01}, range(150, 200)),
        (3, 90, {"bandwidth": 0.5}, [90]),
        (3, 30, {"bandwidth": 0.3, "penalty": 0}, [30]),
        (3, 30, {"bandwidth": 0.3, "penalty": 1e-14}, [30]),
        (2, 90, {"kernel": "polynomial"}, [10]),
        (3, 9, {"kernel": "polynomial", "penalty": 0}, [20]),
        (9, 90, {"kernel": "polynomial", "degree": 4}, [90]),
    ],
    ids=["low rank", "repeats", "dense", "no penalty", "tiny penalty", "monomials", "wide", "K"],
)
def test_alpha_is_the_textbooks_on_every_route(inputs, rows, settings, weights, free_intercept):
    X, y = examples(inputs, rows)
    model = KernelRidge(free_intercept=free_intercept, **settings).fit(X, y)
    scaled = minmax_scale(X, (-1, 1))
    if model.kernel == "rbf":
        K = pdlib.rbf_kernel(scaled, scaled, model.bandwidth)
    else:
        K = pdlib.polynomial_kernel(scaled, scaled, model.degree)
    alpha = np.linalg.solve(K + model.penalty * np.eye(rows), y - model.intercept_)
    assert model.n_weights_ in weights
    assert_allclose(model.alpha_, alpha, atol=1e-8)
    assert_allclose(K @ model.alpha_ + model.intercept_, model.predict(X), atol=1e-8)
    assert (model.alpha_.sum() if free_intercept else model.intercept_) == pytest.approx(
        0, abs=1e-8
    )


def test_alpha_gives_the_fit_where_the_kernel_matrix_has_no_inverse():
    X, y = examples()
    model = KernelRidge("polynomial", penalty=0).fit(X, y)
    K = pdlib.polynomial_kernel(model.scaling_(X), model.scaling_(X), 3)
    assert_allclose(
        K @ model.alpha_ + model.intercept_, PolynomialRegression(3).fit(X, y).predict(X)
    )


def test_weights_are_named_and_in_the_inputs_own_units():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"heat": rng.uniform(50, 90, 40), "fixed": 7, "wind": rng.normal(size=40)})
    y = 3 - 2 * X["heat"] + 0.5 * X["heat"] * X["wind"] ** 2 + 0.01 * X["heat"] ** 3
    model = PolynomialRegression(3).fit(X, y)
    expected = {"1": 3, "heat": -2, "heat³": 0.01, "heat × wind²": 0.5}
    assert model.weights()[abs(model.weights()) > 1e-7].to_dict() == pytest.approx(expected)
    assert_array_equal(model.weights(scaled=True), model.theta_)
    assert list(model.weights(scaled=True).index[:5]) == ["1", "heat", "fixed", "wind", "heat²"]


@one_or_two_inputs
def test_weights_of_a_penalized_fit_reproduce_it(inputs):
    X, y = examples(inputs)
    model = PolynomialRegression(5, penalty=1).fit(X, y)
    assert model.weights().index[-1] == ["x⁵", "x2⁵"][inputs - 1]
    assert_allclose(pdlib.polynomial_features(X, 5) @ model.weights(), model.predict(X), atol=1e-9)


@pytest.mark.parametrize(("degree", "shift", "unit"), [(50, 0, 1), (4, 1e6, 1), (3, 0, 1e-150)])
def test_weights_that_rounding_would_spoil_are_refused(degree, shift, unit):
    X, y = examples()
    model = PolynomialRegression(degree).fit(unit * X + shift, y)
    with pytest.raises(ValueError, match=r"weights\(scaled=True\)"):
        model.weights()
    assert len(model.weights(scaled=True)) == degree + 1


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
        lambda X: np.c_[np.sin(X[:, 0]) ** 2 + np.cos(X[:, 0]) ** 2, X],
    ],
    ids=[
        "integers",
        "far from the origin",
        "tiny units",
        "a constant column",
        "constant but for rounding",
    ],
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


@pytest.mark.parametrize(("gap", "weights"), [(0, [1, 1]), (1e-3, [2, 0]), (1e-8, [2, 0])])
def test_twin_inputs_share_a_weight_only_if_they_are_equal(gap, weights):
    x, noise = np.random.default_rng(0).normal(size=(2, 50))
    model = PolynomialRegression(1).fit(np.c_[x, x + gap * noise], 2 * x)
    assert_allclose(model.weights(), [0, *weights], atol=1e-6)


def test_a_fixed_seed_repeats_its_centers_and_a_generator_goes_on():
    X, _ = examples(inputs=2)
    going_on = RBFFeatures(5, random_state=np.random.RandomState(3))
    first, second = (going_on.fit(X).centers_ for _ in range(2))
    assert not np.array_equal(first, second)
    for _ in range(2):
        assert_array_equal(RBFFeatures(5, random_state=3).fit(X).centers_, first)


@pytest.mark.parametrize("columns", [["a", 1], ["a", pd.NA]])
def test_column_names_of_mixed_types_are_refused(columns):
    X, y = examples(inputs=2)
    model = PolynomialRegression().fit(pd.DataFrame(X, columns=["a", "b"]), y)
    mixed = pd.DataFrame(X, columns=pd.Index(columns, object))
    with pytest.raises(TypeError, match="string names"):
        model.predict(mixed)
    with pytest.raises(TypeError, match="string names"):
        model.fit(mixed, y)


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
