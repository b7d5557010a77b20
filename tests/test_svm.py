"""`fit_svm` reaches the objective that `SVC` does."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from pdlib import RBFFeatures, fit_svm, load_tumors, polynomial_features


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
        "degree 10": (polynomial_features(two, 10), labels),
        "bumps": (RBFFeatures(100, 0.2).fit_transform(two), labels),
        "unscaled": (raw[:60], labels[:60]),
        "thirty unscaled": (tumors.to_numpy()[:60], labels[:60]),
        "separable": (points + sides[:, None], sides),
        "more weights than rows": (rng.normal(size=(60, 200)), sides[:60]),
        "rare class": (points, rng.choice([-1, 1], 200, p=[0.9, 0.1])),
        "repeated integers": (rng.integers(0, 3, (200, 2)), sides),
        "constant": (np.ones((200, 2)), sides),
    }


def objective(features, y, penalty, theta, intercept):
    return np.maximum(0, 1 - y * (features @ theta + intercept)).sum() + penalty * theta @ theta


def assert_as_good_as_svc(features, y, C):
    # SVC stops early on unscaled features, so a lower objective than its is no fault.
    peer, penalty = SVC(kernel="linear", C=C).fit(features, y), 1 / (2 * C)
    theirs = objective(features, y, penalty, peer.coef_[0], peer.intercept_[0])
    assert objective(features, y, penalty, *fit_svm(features, y, penalty)) <= 1.01 * theirs


@pytest.mark.parametrize("C", [0.001, 0.1, 1, 10])
@pytest.mark.parametrize("name", problems())
def test_objective_is_within_one_percent_of_svc(name, C):
    assert_as_good_as_svc(*problems()[name], C)


def test_many_features_with_a_strong_penalty():
    rng = np.random.default_rng(0)
    assert_as_good_as_svc(rng.normal(size=(300, 300)), rng.choice([-1, 1], 300), C=1e-4)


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
