"""`fit_svm` reaches the lowest objective, by `SVC`, a linear program and the hard margin."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog, nnls
from sklearn.preprocessing import minmax_scale, scale
from sklearn.svm import SVC

from pdlib import RBFFeatures, fit_svm, load_tumors, polynomial_features
from pdlib._numerics import hinge


@cache
def problems():
    rng, tumors = np.random.default_rng(0), load_tumors()
    labels = tumors.pop("label").to_numpy()
    raw = tumors[["mean area", "mean concave points"]].to_numpy()
    two, points = minmax_scale(raw, (-1, 1)), rng.normal(size=(200, 2))
    sides = np.where(points[:, 0] > 0, 1, -1)
    return {
        "two inputs": (two, labels),
        "thirty inputs": (minmax_scale(tumors, (-1, 1)), labels),
        "standardized": (scale(tumors), labels),
        "all unscaled": (tumors.to_numpy(), labels),
        "degree 10": (polynomial_features(two, 10), labels),
        "bumps": (RBFFeatures(100, 0.2).fit_transform(two), labels),
        "unscaled": (raw[:60], labels[:60]),
        "thirty unscaled": (tumors.to_numpy()[:60], labels[:60]),
        "separable": (points + sides[:, None], sides),
        "more weights than rows": (rng.normal(size=(60, 200)), sides[:60]),
        "rare class": (points, rng.choice([-1, 1], 200, p=[0.9, 0.1])),
        "repeated integers": (rng.integers(0, 3, (200, 2)), sides),
        "constant": (np.full((200, 2), 0.1), sides),
        "constant and wide": (np.full((7, 20), 0.1), sides[:7]),
        "repeated columns": (np.hstack([two, two]), labels),
        "contradictions": (np.tile(tumors[:10], (2, 1)), np.repeat([-1, 1], 10)),
    }


def objective(features, y, penalty, theta, intercept):
    return np.maximum(0, 1 - y * (features @ theta + intercept)).sum() + penalty * theta @ theta


def assert_as_good_as_svc(features, y, C):
    # SVC stops early on unscaled features, so a lower objective than its is no fault.
    peer, penalty = SVC(kernel="linear", C=C).fit(features, y), 1 / (2 * C)
    theirs = objective(features, y, penalty, peer.coef_[0], peer.intercept_[0])
    assert objective(features, y, penalty, *fit_svm(features, y, penalty)) <= 1.0002 * theirs


@pytest.mark.parametrize("C", [0.001, 0.1, 1, 10])
@pytest.mark.parametrize("name", [name for name in problems() if name != "all unscaled"])
def test_objective_is_as_low_as_svc(name, C):
    assert_as_good_as_svc(*problems()[name], C)


def test_many_features_with_a_strong_penalty():
    rng = np.random.default_rng(0)
    assert_as_good_as_svc(rng.normal(size=(300, 300)), rng.choice([-1, 1], 300), C=1e-4)


def test_separable_data_with_a_small_penalty_takes_few_steps(monkeypatch):
    rng, steps, newton = np.random.default_rng(0), [], hinge._newton
    monkeypatch.setattr(hinge, "_newton", lambda *a: steps.append(1) or newton(*a))
    assert_as_good_as_svc(rng.normal(size=(150, 150)), rng.choice([-1, 1], 150), C=5000)
    assert 0 < len(steps) < 40


@pytest.mark.parametrize("penalty", [0, 1e-300, 1e-30])
@pytest.mark.parametrize(
    "name", [name for name in problems() if name not in ("degree 10", "bumps")]
)
def test_no_penalty_matches_the_linear_program(name, penalty):
    features, y = problems()[name]
    m, k = features.shape
    margins = np.column_stack([y[:, None] * features, y, np.eye(m)])
    costs, bounds = [0] * (k + 1) + [1] * m, [(None, None)] * (k + 1) + [(0, None)] * m
    lowest = linprog(costs, -margins, -np.ones(m), bounds=bounds).fun
    found = objective(features, y, 0, *fit_svm(features, y, penalty))
    assert found == pytest.approx(lowest, rel=1e-4, abs=1e-8)


@pytest.mark.parametrize("name", problems())
def test_no_other_penalty_finds_a_lower_objective(name):
    features, y = problems()[name]
    fits = {penalty: fit_svm(features, y, penalty) for penalty in 10.0 ** np.arange(-13, 6, 2)}
    for penalty, fit in fits.items():
        lowest = min(objective(features, y, penalty, *other) for other in fits.values())
        assert objective(features, y, penalty, *fit) <= 1.0002 * lowest + 1e-12


@pytest.mark.parametrize("penalty", [1e-7, 1e-12])
@pytest.mark.parametrize("name", ["standardized", "separable", "more weights than rows"])
def test_a_faint_penalty_finds_the_widest_margin(name, penalty):
    features, y = problems()[name]
    theta, intercept = fit_svm(features, y, penalty)
    # The widest margin is half the distance between the two classes' convex hulls.
    hulls = np.vstack([(y[:, None] * features).T, 100.0 * (y == 1), 100.0 * (y == -1)])
    _, distance = nnls(hulls, np.append(np.zeros(features.shape[1]), [100, 100]), maxiter=10**5)
    found = objective(features, y, penalty, theta, intercept)
    assert found == pytest.approx(penalty * (2 / distance) ** 2, rel=1e-3, abs=0)


@pytest.mark.parametrize("unit", [1e-60, 1e-9, 1e9, 1e60])
def test_the_unit_of_the_features_only_rescales_the_penalty(unit):
    features, y = problems()["two inputs"]
    lowest = objective(features, y, 1, *fit_svm(features, y, 1))
    theta, intercept = fit_svm(features * unit, y, unit**2)
    assert objective(features, y, 1, theta * unit, intercept) == pytest.approx(lowest, rel=2e-4)


def test_pandas_labels_pair_the_rows():
    features = pd.DataFrame({"size": [0, 1, 3, 4]}, index=list("abcd"))
    y = pd.Series([1, 1, -1, -1], index=list("dcba"))
    assert fit_svm(features, y, 0.1)[0] == pytest.approx(1, abs=1e-3)


def test_no_penalty_separates_separable_data():
    features, y = problems()["separable"]
    assert objective(features, y, 0, *fit_svm(features, y, 0)) == pytest.approx(0, abs=1e-9)


def test_shifting_the_features_moves_only_the_intercept():
    features, y = problems()["two inputs"]
    near, far = fit_svm(features, y, 0.5), fit_svm(features + 1e8, y, 0.5)
    assert_allclose(far[0], near[0], rtol=0.01)
    lowest = objective(features, y, 0.5, *near)
    assert objective(features + 1e8, y, 0.5, *far) == pytest.approx(lowest, rel=1e-3)


def test_one_class_needs_only_an_intercept():
    theta, intercept = fit_svm([1, 2, 4], [1, 1, 1], 1)
    assert theta == pytest.approx(0, abs=1e-9) and intercept >= 1
