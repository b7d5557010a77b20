"""Every explorer works at every position, and shows the errors of the model that it names."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from sklearn.model_selection import ShuffleSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from pdlib import KernelRidge, PolynomialRegression, RBFRegression, classroom, load_tumors
from pdlib._jupyter.display import format_number
from pdlib._jupyter.saving import WIDGET, keep_pictures
from pdlib.classroom.exercises.common import workdays

NAMES = ["line", "degree", "split", "penalty", "rbf", "kernel", "boundary"]


def data(name):
    if name == "boundary":
        return load_tumors()[["mean area", "mean concave points"]], load_tumors()["label"]
    return workdays()


@cache
def explorer(name):
    return getattr(classroom, f"explore_{name}")(*data(name))


def options(slider):
    return [value for _, value in slider.options]


@pytest.mark.parametrize("name", NAMES)
def test_every_position_of_every_control_gives_finite_errors(name):
    live = explorer(name)
    for control, slider in live.sliders.items():
        for value in options(slider):
            caption = live.update(**live.values | {control: value})
            assert "validation error" in caption and "nan" not in caption and "inf" not in caption


@pytest.mark.parametrize("name", NAMES)
def test_every_corner_draws(name):
    live, pictures = explorer(name), set()
    for corner in product([0, -1], repeat=len(live.sliders)):
        for slider, end in zip(live.sliders.values(), corner, strict=True):
            slider.value = options(slider)[end]
        pictures.add(bytes(live.image.value))
        assert live.caption.get_text() == live.update(**live.values)
    assert len(pictures) > len(live.sliders)


@pytest.mark.parametrize(
    ("name", "values", "model", "seed"),
    [
        ("degree", {"degree": 9}, PolynomialRegression(9), 0),
        ("split", {"seed": 7, "degree": 12}, PolynomialRegression(12), 7),
        ("penalty", {"penalty": 10}, PolynomialRegression(100, 10), 0),
        ("rbf", {"centers": 20, "bandwidth": 0.1, "penalty": 1}, RBFRegression(20, 0.1, 1), 0),
        ("kernel", {"kernel": "RBF", "bandwidth": 1, "penalty": 1}, KernelRidge("rbf", 1, 3, 1), 0),
    ],
)
def test_the_caption_matches_scikit_learns_validation(name, values, model, seed):
    split = ShuffleSplit(1, test_size=0.3, random_state=seed)
    scoring = {"scoring": "neg_mean_squared_error", "return_train_score": True}
    scores = cross_validate(model, *data(name), cv=split, **scoring)
    expected = [format_number(-scores[part][0]) for part in ("train_score", "test_score")]
    assert explorer(name).update(**values).split()[2::3] == expected


def test_the_drawn_boundary_is_where_the_svm_scores_zero():
    (X, y), live = data("boundary"), explorer("boundary")
    train, held = next(ShuffleSplit(1, test_size=0.3, random_state=0).split(X))
    model = make_pipeline(MinMaxScaler((-1, 1)), SVC(C=10, gamma=0.5, tol=1e-5))
    model.fit(X.to_numpy()[train], y[train])
    caption = live.update(C=10, bandwidth=1)
    assert caption.endswith(f" {1 - model.score(X.to_numpy()[held], y[held]):.1%}")
    points = np.concatenate(live.figure.axes[0].collections[0].get_segments())
    assert abs(model.decision_function(points)).max() < 0.01


def test_saving_keeps_the_picture_and_leaves_other_widgets_alone():
    bundle, metadata = explorer("degree")._repr_mimebundle_()
    ours, theirs = {"data": bundle, "metadata": metadata}, {"data": {WIDGET: {}}, "metadata": {}}
    assert WIDGET in bundle
    keep_pictures({"cells": [{"outputs": [ours, theirs]}, {"source": "text"}]})
    assert set(ours["data"]) == {"image/png", "text/plain"} and WIDGET in theirs["data"]
