"""Features, distances, kernels and centers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics import pairwise
from sklearn.preprocessing import PolynomialFeatures

import pdlib
from pdlib._numerics.centers import place_centers, spacing
from pdlib._numerics.rows import distinct_rows
from pdlib.features import Scaling
from pdlib.kernels import Kernel


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


@pytest.mark.parametrize(("inputs", "degree"), [(1, 0), (1, 12), (2, 5), (4, 3), (30, 2)])
def test_monomials_come_in_scikit_learns_order(inputs, degree):
    X = normal(7, inputs)
    expected = PolynomialFeatures(degree).fit_transform(X)
    assert_allclose(pdlib.polynomial_features(X, degree), expected, rtol=1e-13)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_one_dimensional_input_is_one_column(form):
    assert_array_equal(pdlib.polynomial_features(form([2, 3]), 2), [[1, 2, 4], [1, 3, 9]])
    assert_array_equal(pdlib.squared_distances(form([2, 3]), form([0])), [[4], [9]])


def test_integers_do_not_wrap_around():
    x = np.array([0, 200], dtype=np.uint8)
    assert pdlib.polynomial_features(x, 20)[1, -1] == pytest.approx(200.0**20)
    assert pdlib.squared_distances(x, x)[0, 1] == 200**2
    assert pdlib.polynomial_kernel(x, x, 6)[1, 1] == pytest.approx(40_001.0**6)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize(("rows", "inputs"), [(5, 3), (400, 1), (400, 6)])
def test_distances_are_accurate_even_between_close_rows(rows, inputs, offset):
    X = normal(rows, inputs) + offset
    Z = np.vstack([X[::2], X[::2] + 1e-6, X[:1] + 1e4])
    expected = ((X[:, None] - Z) ** 2).sum(axis=2)
    assert_allclose(pdlib.squared_distances(X, Z), expected, rtol=1e-9, atol=0)


@pytest.mark.parametrize("bandwidth", [1e-6, 1e-3, 0.06, 1])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_bumps_are_accurate_at_any_width(bandwidth, offset):
    X = normal(400, 6) + offset
    Z = np.vstack([X[::2], X[::2] + bandwidth])
    expected = np.exp(-((X[:, None] - Z) ** 2).sum(axis=2) / (2 * bandwidth**2))
    assert_allclose(pdlib.rbf_kernel(X, Z, bandwidth), expected, rtol=1e-11, atol=1e-300)


def test_distances_beyond_a_float_are_infinite():
    X = np.vstack([normal(40, 2), [1e200, 1e200]])
    assert_array_equal(pdlib.rbf_kernel(X, X, 1)[-1], np.arange(41) == 40)
    with np.errstate(over="ignore", invalid="ignore"):
        assert_array_equal(pdlib.squared_distances(X, X)[-1], [np.inf] * 40 + [0])


def test_rows_with_the_same_fingerprint_stay_apart():
    X = np.array([[1, 0], [1, 1e-30], [1, 0]])
    rows, index = distinct_rows(X)
    assert len(rows) == 2
    assert_array_equal(rows[index], X)


def test_kernels_and_bumps_equal_scikit_learns():
    X, Z = normal(50, 3), normal(40, 3)
    bumps = pairwise.rbf_kernel(X, Z, gamma=1 / (2 * 0.7**2))
    assert_allclose(pdlib.rbf_kernel(X, Z, 0.7), bumps, rtol=1e-11)
    assert_allclose(pdlib.rbf_features(X, Z, 0.7), np.c_[np.ones(50), bumps], rtol=1e-11)
    powers = pairwise.polynomial_kernel(X, Z, degree=4, gamma=1)
    assert_allclose(pdlib.polynomial_kernel(X, Z, 4), powers, rtol=1e-11)


def test_extreme_bandwidths_give_their_limits():
    X = normal(40, 2)
    assert_array_equal(pdlib.rbf_kernel(X, X, 1e-300), np.eye(40))
    assert_array_equal(pdlib.rbf_kernel(X, X, 1e300), np.ones((40, 40)))


@pytest.mark.parametrize(("inputs", "degree"), [(1, 0), (1, 9), (3, 4)])
def test_weighted_monomials_reproduce_the_polynomial_kernel(inputs, degree):
    X = abs(normal(9, inputs))
    Phi = Kernel(degree=degree).features(X)
    assert_allclose(Phi @ Phi.T, (X @ X.T + 1) ** degree, rtol=1e-12)


def test_median_bandwidth_ignores_repeats():
    X = normal(60, 2).round()
    distances = pdist(X)
    assert distances.min() == 0
    assert pdlib.median_bandwidth(X) == np.median(distances[distances > 0])
    assert pdlib.median_bandwidth(np.r_[np.zeros(200_000), 3.0]) == 3


def test_median_bandwidth_of_many_rows_is_close_and_the_same_in_any_order():
    X = normal(2500, 2)
    assert pdlib.median_bandwidth(X) == pdlib.median_bandwidth(X[::-1])
    assert pdlib.median_bandwidth(X) == pytest.approx(np.median(pdist(X)), rel=0.03)


def test_scaling_far_and_constant_inputs():
    X = np.c_[normal(20, 1) + 1e6, np.full(20, 7.0)]
    scaling = Scaling.learn(X)
    assert_array_equal([scaling(X).min(axis=0), scaling(X).max(axis=0)], [[-1, 0], [1, 0]])


def test_a_grid_spans_the_inputs_that_vary():
    centers = place_centers(np.c_[normal(9, 2), np.zeros(9)], 9, "grid", 0)
    assert centers.tolist() == [[a, b, 0] for a in (-1, 0, 1) for b in (-1, 0, 1)]
    assert spacing(centers) == 1


@pytest.mark.parametrize("placement", ["auto", "sample", "k-means++", "k-means"])
def test_centers_from_the_data_are_seeded_and_never_repeat(placement):
    rows = normal(30, 2)
    X = np.repeat(rows, 5, axis=0)
    centers = place_centers(X, 12, placement, 0)
    assert len(np.unique(centers, axis=0)) == 12
    assert_allclose(centers, place_centers(X[::-1], 12, placement, 0), rtol=1e-12)
    assert not np.allclose(centers, place_centers(X, 12, placement, 1))
    assert placement == "k-means" or set(map(tuple, centers)) <= set(map(tuple, rows))
    assert len(place_centers(X, 100, placement, 0)) == 30


@pytest.mark.parametrize(("rows", "inputs"), [(90, 1), (700, 3), (300, 30)])
def test_k_means_plus_plus_draws_what_scikit_learn_does(rows, inputs):
    X = normal(rows, inputs).round(1)
    distinct, repeats = np.unique(X, axis=0, return_counts=True)
    expected, _ = kmeans_plusplus(
        distinct, 25, sample_weight=repeats, random_state=3, n_local_trials=1
    )
    assert_array_equal(place_centers(X, 25, "k-means++", 3), expected)


def test_centers_never_repeat_in_tight_clusters():
    X = np.repeat([[-1, -1], [1, 1]], 20, axis=0) + 1e-12 * normal(40, 2)
    assert len(np.unique(place_centers(X, 39, "k-means++", 0), axis=0)) == 39


def test_tables_with_reordered_columns_are_matched_by_name():
    X = pd.DataFrame(normal(4, 2), columns=["a", "b"])
    for function in pdlib.rbf_kernel, pdlib.polynomial_kernel, pdlib.rbf_features:
        assert_array_equal(function(X, X[["b", "a"]], 2), function(X, X, 2))
    assert not pdlib.squared_distances(X, X[["b", "a"]]).diagonal().any()
