"""Errors agree with 1,000-bit arithmetic, through `sweep` and through `fit` and `predict`."""

import json
import os
from functools import cache, partial
from pathlib import Path

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from references import stored
from sklearn import kernel_ridge, linear_model
from sklearn.base import clone
from sklearn.metrics import pairwise
from sklearn.preprocessing import PolynomialFeatures, minmax_scale

import pdlib
from pdlib import KernelRidge, PolynomialRegression, RBFRegression, leave_one_out, sweep
from pdlib._numerics.orthogonal import OrthogonalPolynomials
from pdlib._numerics.rows import Distinct

FOLDER = os.environ.get("PDLIB_REFERENCE_FOLDER")
REFERENCE = json.loads(Path(FOLDER, "reference", "exact.json").read_text()) if FOLDER else {}
TOLERANCE = 1e-4
PENALTIES = [1e-15, 1e-9, 1e-3, 1e10]
KERNEL_PENALTIES = [1e-7, 1e-6, 1e-3, 1, 1e10]

both_intercepts = pytest.mark.parametrize("free_intercept", [True, False])
needs_folder = pytest.mark.skipif(not FOLDER, reason="needs PDLIB_REFERENCE_FOLDER")


def days(path=None):
    table = pdlib.load_peak_demand(path)
    return table[["temperature"]].to_numpy(), table["demand"].to_numpy()


@cache
def data(name):
    if name in ("victoria", "pittsburgh"):
        return days(None if name == "victoria" else Path(FOLDER, "data", "pittsburgh.csv"))
    rng = np.random.default_rng(0)
    X = {
        "skewed": rng.lognormal(0, 0.6, (150, 1)),
        "clusters": rng.normal(0, 1, (150, 1)) + 12 * rng.integers(0, 2, (150, 1)),
        "far integers": 10**9 + rng.integers(0, 400, (200, 1)),
        "three inputs": rng.normal(0, [1, 50, 0.01], (150, 3)),
    }[name]
    signal = np.sin(3 * ((X - X.mean(axis=0)) / X.std(axis=0)).mean(axis=1))
    return X, 5 + signal + rng.normal(0, 0.3, len(X))


def thinned(name, most):
    X, y = data(name)
    step = -(-len(y) // most)
    return X[::step], y[::step]


def interleaved(rows, count):
    i = np.arange(rows)
    return [(i[i % count != k], i[i % count == k]) for k in range(count)]


def mean_errors(predictions, y, fold):
    return np.array([((predictions[rows] - y[rows, None]) ** 2).mean(axis=0) for rows in fold])


def assert_errors(expected, model, parameter, values, X, y, folds):
    """`expected` is a row of training errors and a row of validation errors."""
    table = sweep(model, parameter, values, X, y, folds)
    assert_allclose(table[["train", "validation"]].T, expected, rtol=TOLERANCE, err_msg="sweep")
    plain = []
    for train, held in folds:
        models = (clone(model).set_params(**{parameter: value}) for value in values)
        predictions = np.column_stack([m.fit(X[train], y[train]).predict(X) for m in models])
        plain.append(mean_errors(predictions, y, (train, held)))
    assert_allclose(np.mean(plain, axis=0), expected, rtol=TOLERANCE, err_msg="fit and predict")


def assert_matches(formula, model, parameter, values, X, y):
    """Compare on one split, which holds out the largest input so that the fit must extrapolate."""
    fold = interleaved(len(y), 5)[X[:, 0].argmax() % 5]
    expected = stored(
        lambda: mean_errors(formula(oracle.scale(X, fold[0]), y, fold[0], values), y, fold)
    )
    assert_errors(expected, model, parameter, values, X, y, [fold])


def on_features(features, free_intercept):
    def formula(rows, y, train, penalties):
        return oracle.ridge(list(map(features, rows)), y, train, penalties, free_intercept)

    return formula


@pytest.mark.parametrize("name", ["victoria", "skewed", "clusters", "far integers"])
def test_unpenalized_degrees(name):
    degrees = [0, 1, 5, 30, 50, 100]
    assert_matches(
        oracle.least_squares, PolynomialRegression(), "degree", degrees, *thinned(name, 400)
    )


@pytest.mark.parametrize("degree", [5, 20, 60])
def test_unpenalized_degrees_with_a_yes_or_no_input(degree):
    table = pdlib.load_peak_demand()
    X, y = table[["temperature", "workday"]].to_numpy(float), table["demand"].to_numpy()

    def formula(rows, y, train, _):  # scaled, workday² is 1, so these span all the monomials
        powers = [(oracle.monomials([t], degree), w) for t, w in rows]
        return oracle.ridge([row + [w * p for p in row[:-1]] for row, w in powers], y, train, [0])

    assert_matches(formula, PolynomialRegression(), "degree", [degree], X, y)


def test_unpenalized_degrees_of_two_skewed_inputs():
    rng = np.random.default_rng(0)
    X, y = rng.lognormal(0, 1, (300, 2)), rng.normal(5, 1, 300)
    assert_matches(oracle.least_squares, PolynomialRegression(), "degree", [3, 8, 14], X, y)


def test_orthogonal_fits_to_several_inputs_have_the_right_weights():
    X, y = data("three inputs")
    scaled = minmax_scale(X, (-1, 1))
    theta = OrthogonalPolynomials(Distinct.merge(scaled, y), 4).monomial_weights()
    assert_allclose(theta, PolynomialRegression(4).fit(X, y).theta_, rtol=1e-8)


@both_intercepts
@pytest.mark.parametrize("penalty", [1e-7, 1e-4, 1])
@pytest.mark.parametrize("rows", [100, 700], ids=["wide", "tall"])
def test_normal_equations_keep_their_digits_on_seven_inputs(rows, penalty, free_intercept):
    X, y = (part.to_numpy()[: rows + 50] for part in pdlib.seven_inputs(pdlib.load_peak_demand()))
    train = np.arange(rows)
    formula = on_features(partial(oracle.monomials, degree=3), free_intercept)
    expected = stored(lambda: formula(oracle.scale(X, train), y, train, [penalty])[:, 0])
    model = PolynomialRegression(3, penalty, free_intercept).fit(X[train], y[train])
    assert_allclose(model.predict(X), expected, rtol=1e-8)


@both_intercepts
def test_refinement_wins_back_the_digits_of_the_normal_equations(free_intercept, monkeypatch):
    (X, y), train = data("skewed"), np.arange(150)
    X = np.vstack([X, np.linspace(X.min(), X.max(), 30)[:, None]])  # the sparse end too
    formula = on_features(partial(oracle.monomials, degree=20), free_intercept)
    expected = formula(oracle.scale(X, train), y, train, [2e-8])[:, 0]
    monkeypatch.delattr(np.linalg, "svd")  # the other route
    model = PolynomialRegression(20, 2e-8, free_intercept).fit(X[train], y)
    assert_allclose(model.predict(X), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "degree", "free_intercept"),
    [
        ("victoria", 100, True),
        ("victoria", 100, False),
        ("skewed", 100, True),
        ("clusters", 60, False),
        ("three inputs", 5, True),
        ("three inputs", 5, False),
    ],
)
def test_polynomial_ridge(name, degree, free_intercept):
    formula = on_features(partial(oracle.monomials, degree=degree), free_intercept)
    model = PolynomialRegression(degree, free_intercept=free_intercept)
    assert_matches(formula, model, "penalty", PENALTIES, *thinned(name, 200))


@both_intercepts
@pytest.mark.parametrize(
    ("name", "centers", "bandwidth"),
    [("victoria", 50, 0.04), ("skewed", 30, 0.07), ("far integers", 20, 0.6)],
)
def test_rbf_ridge(name, centers, bandwidth, free_intercept):
    bumps = partial(oracle.grid_bumps, centers=centers, bandwidth=bandwidth)
    model = RBFRegression(centers, bandwidth, free_intercept=free_intercept)
    formula = on_features(bumps, free_intercept)
    assert_matches(formula, model, "penalty", PENALTIES, *thinned(name, 200))


@both_intercepts
@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("victoria", {"bandwidth": 0.5}),
        ("skewed", {"bandwidth": 0.5}),
        ("three inputs", {"bandwidth": 1.0}),
        ("victoria", {"degree": 10}),
        ("clusters", {"degree": 30}),
        ("three inputs", {"degree": 13}),  # too many monomials, so it works from K
    ],
    ids=str,
)
def test_kernel_ridge(name, setting, free_intercept):
    kind = "polynomial" if "degree" in setting else "rbf"
    kernel = partial(oracle.inner_power if "degree" in setting else oracle.bump, **setting)
    formula = partial(oracle.kernel_ridge, kernel, free_intercept=free_intercept)
    model = KernelRidge(kind, free_intercept=free_intercept, **setting)
    assert_matches(formula, model, "penalty", KERNEL_PENALTIES, *thinned(name, 80))


@pytest.mark.parametrize("bandwidth", [0.2, 0.6, 2])
@pytest.mark.parametrize("name", ["victoria", "skewed", "three inputs"])
def test_a_faint_kernel_penalty_is_right_or_refused(name, bandwidth):
    (X, y), penalties = thinned(name, 200), 10.0 ** np.arange(-13, -6)
    train, held = interleaved(len(y), 5)[X[:, 0].argmax() % 5]
    formula = partial(oracle.kernel_ridge, partial(oracle.bump, bandwidth=bandwidth))
    errors = stored(
        lambda: mean_errors(formula(oracle.scale(X, train), y, train, penalties), y, [held])[0]
    )
    for penalty, expected in zip(penalties, errors, strict=True):
        try:
            model = KernelRidge(bandwidth=bandwidth, penalty=penalty).fit(X[train], y[train])
        except ValueError as error:
            assert penalty < 1e-8 and "lost in rounding" in str(error)
        else:
            found = np.mean((model.predict(X[held]) - y[held]) ** 2)
            assert found == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.parametrize("bandwidth", [0.2, 0.5, 1])
def test_low_rank_kernel_is_right_beyond_the_training_range(bandwidth):
    rng = np.random.default_rng(0)
    X, y = rng.lognormal(0, 0.6, (500, 1)), rng.normal(size=500)
    scaled, beyond = minmax_scale(X, (-1, 1)), np.array([[-1.5], [-1.1], [0.9], [1.2], [2]])
    dense = kernel_ridge.KernelRidge(1e-6, kernel="rbf", gamma=0.5 / bandwidth**2).fit(scaled, y)
    model = KernelRidge(bandwidth=bandwidth, penalty=1e-6, free_intercept=False).fit(scaled, y)
    assert model.n_weights_ < len(y) / 3
    assert_allclose(model.predict(beyond), dense.predict(beyond), rtol=1e-5, atol=1e-5)


@both_intercepts
@pytest.mark.parametrize(("name", "degree"), [("victoria", 100), ("skewed", 40)])
def test_leave_one_out_at_high_degree(name, degree, free_intercept):
    X, y = thinned(name, 150)
    Phi, penalties = pdlib.polynomial_features(minmax_scale(X, (-1, 1)), degree), [1e-15, 1e-6]
    expected = stored(lambda: oracle.hat_leave_one_out(Phi, y, penalties, free_intercept))
    assert_allclose(leave_one_out(Phi, y, penalties, free_intercept), expected, rtol=TOLERANCE)


@both_intercepts
@pytest.mark.parametrize("shape", ["tall", "wide", "repeats", "wide repeats", "lone row", "far"])
def test_leave_one_out_equals_leaving_each_row_out(shape, free_intercept):
    rng = np.random.default_rng(1)
    Phi, y = rng.normal(size=(12, 16 if "wide" in shape else 4)), rng.normal(size=12)
    if "repeats" in shape:
        Phi[:5] = Phi[0]
    if shape == "lone row":  # only one row has this feature, so its hᵢᵢ is 1
        Phi[1:, 0] = 0
    Phi += 1e6 * (shape == "far")
    # As λ falls to 0, ridge tends to the least-squares fit of smallest norm.
    expected = oracle.leave_one_out(Phi, y, [1, 1e-60, 1e-12, 1e-4, 1e-60], free_intercept)
    found = leave_one_out(Phi, y, [1, 0, 1e-12, 1e-4, 0], free_intercept)
    assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("form", ["scaled", "own units", "no constant"])
@pytest.mark.parametrize(("inputs", "degree"), [(1, 30), (1, 50), (2, 14)])
def test_unpenalized_leave_one_out_at_high_degree(inputs, degree, form):
    X, y = data("victoria")
    if inputs == 2:
        X, y = np.random.default_rng(0).lognormal(0, 1, (300, 2)), y[:300]
    Phi = pdlib.polynomial_features(X if form == "own units" else minmax_scale(X, (-1, 1)), degree)
    found = leave_one_out(Phi[:, int(form == "no constant") :], y, [0])
    features = (oracle.monomials(x, degree)[1:] for x in oracle.exact(X))
    expected = stored(lambda: oracle.hat_leave_one_out(list(features), y, [0]))
    assert_allclose(found, expected, rtol=TOLERANCE)


def test_unpenalized_leave_one_out_ignores_the_units_of_a_feature():
    X, y = data("three inputs")
    expected = oracle.leave_one_out(X, y, [0])
    assert_allclose(leave_one_out(X * [1e-9, 1e9, 1], y, [0]), expected, rtol=1e-9)


@both_intercepts
def test_rare_categories_need_no_refits(free_intercept, monkeypatch):
    rng = np.random.default_rng(0)
    Phi = np.c_[np.eye(18)[np.r_[np.arange(18), rng.integers(0, 3, 22)]], rng.normal(size=40)]
    y, calls, svd = rng.normal(size=40), [], np.linalg.svd
    expected = oracle.leave_one_out(Phi, y, [1e-60, 1e-10], free_intercept)
    monkeypatch.setattr(np.linalg, "svd", lambda *a, **k: calls.append(1) or svd(*a, **k))
    assert_allclose(leave_one_out(Phi, y, [0, 1e-10], free_intercept), expected, rtol=1e-6)
    assert len(calls) == 2


@needs_folder
@pytest.mark.parametrize(
    "entry", REFERENCE.get("sweeps", []), ids=lambda e: f"{e['data']} {e['model']}"
)
def test_reference_sweeps(entry):
    (X, y), arguments = data(entry["data"]), dict(entry["model"])
    model = getattr(pdlib, arguments.pop("name"))(**arguments)
    expected, folds = [entry["train"], entry["validation"]], interleaved(len(y), entry["folds"])
    assert_errors(expected, model, entry["parameter"], entry["values"], X, y, folds)


@needs_folder
@pytest.mark.parametrize("entry", REFERENCE.get("leave_one_out", []), ids=lambda e: e["data"])
def test_reference_leave_one_out(entry):
    X, y = data(entry["data"])
    Phi = pdlib.polynomial_features(minmax_scale(X, (-1, 1)), entry["degree"])
    found = leave_one_out(Phi, y, entry["penalties"], free_intercept=False)
    assert_allclose(found, entry["mean_squared_error"], rtol=TOLERANCE)


@needs_folder
def test_published_pittsburgh_weights():
    X, y = data("pittsburgh")
    quadratic = PolynomialRegression(2).fit(X, y).theta_
    assert_allclose(quadratic, [1.5888731, -0.19235301, 1.19886894], rtol=0, atol=1e-8)
    highest = PolynomialRegression(100, 1, free_intercept=False).fit(X, y).theta_[:-6:-1]
    published = [0.00567776, -0.02367691, 0.00552413, -0.02264579, 0.00538301]
    assert_allclose(highest, published, rtol=0, atol=1e-8)


@both_intercepts
@pytest.mark.parametrize("penalty", [0, 0.5])
@pytest.mark.parametrize("name", ["victoria", "three inputs"])
def test_weights_equal_scikit_learns(name, penalty, free_intercept):
    X, y = data(name)
    Phi = PolynomialFeatures(3).fit_transform(minmax_scale(X, (-1, 1)))
    peer = linear_model.Ridge(penalty, fit_intercept=free_intercept, solver="svd")
    peer.fit(Phi[:, int(free_intercept) :], y)
    expected = [peer.intercept_, *peer.coef_] if free_intercept else peer.coef_
    theta = PolynomialRegression(3, penalty, free_intercept).fit(X, y).theta_
    assert_allclose(theta, expected, rtol=1e-8)


@pytest.mark.parametrize("penalty", [0, 0.5])
def test_repeated_monomials_share_their_weight(penalty):
    X, y = pdlib.seven_inputs(pdlib.load_peak_demand())
    Phi = PolynomialFeatures(3).fit_transform(minmax_scale(X, (-1, 1)).round(15))
    stacked = np.vstack([Phi, penalty**0.5 * np.eye(120)]), np.pad(y, (0, 120))
    theta = PolynomialRegression(3, penalty, free_intercept=False).fit(X, y).theta_
    assert_allclose(theta, np.linalg.lstsq(*stacked, rcond=1e-12)[0], atol=1e-9)


def test_rbf_weights_equal_scikit_learns():
    X, y = data("three inputs")
    model = RBFRegression(15, 0.5, penalty=0.1).fit(X, y)
    bumps = pairwise.rbf_kernel(minmax_scale(X, (-1, 1)), model.centers_, gamma=2)
    peer = linear_model.Ridge(0.1).fit(bumps, y)
    assert_allclose(model.theta_, [peer.intercept_, *peer.coef_], rtol=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
@pytest.mark.parametrize("name", ["victoria", "three inputs"])
def test_kernel_ridge_equals_scikit_learns(name, kernel):
    X, y = thinned(name, 400)
    scaled = minmax_scale(X, (-1, 1))
    peer = kernel_ridge.KernelRidge(0.1, kernel=kernel, gamma=1, degree=4).fit(scaled, y)
    setting = {"bandwidth": 0.5**0.5} if kernel == "rbf" else {"degree": 4}
    model = KernelRidge(kernel, penalty=0.1, free_intercept=False, **setting).fit(X, y)
    assert_allclose(model.predict(X), peer.predict(scaled), rtol=1e-8)


@both_intercepts
def test_leave_one_out_equals_scikit_learns(free_intercept):
    (X, y), penalties = data("victoria"), [0.01, 1, 100]
    Phi = pdlib.polynomial_features(minmax_scale(X, (-1, 1)), 6)
    peer = linear_model.RidgeCV(penalties, fit_intercept=free_intercept, store_cv_results=True)
    expected = peer.fit(Phi, y).cv_results_.mean(axis=0)
    assert_allclose(leave_one_out(Phi, y, penalties, free_intercept), expected, rtol=1e-8)
