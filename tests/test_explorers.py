"""Every explorer works at every position, and draws and scores the model that it names."""

from base64 import b64decode
from functools import cache
from io import BytesIO
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib.lines import Line2D
from numpy.polynomial import Chebyshev
from PIL import Image
from scipy.integrate import quad
from sklearn.datasets import make_blobs
from sklearn.model_selection import ShuffleSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from pdlib import (
    KernelRidge,
    PolynomialRegression,
    RBFRegression,
    classroom,
    load_tumors,
    small_town,
)
from pdlib._lab.saving import EXPLORER, WIDGET, keep_pictures
from pdlib.classroom import Control, Explorer
from pdlib.classroom.exercises.common import workdays
from pdlib.classroom.explorers.scene import Scene
from pdlib.plots.display import format_number
from pdlib.plots.summary import summarize

NAMES = [name.removeprefix("explore_") for name in classroom.__all__ if "explore_" in name]
each_explorer = pytest.mark.parametrize("name", NAMES)


def wave(x):
    return np.sin(2 * np.pi * x)


def clusters(seed=0):
    centers = np.random.default_rng(seed).normal(size=2) * [[1], [-1]]
    X, y = make_blobs(40, centers=3 * centers / np.hypot(*centers[0]), random_state=seed)
    return pd.DataFrame(0.3 * X + 0.5 * np.sign(centers)[y], columns=["a", "b"]), pd.Series(y)


def data(name):
    if name == "boundary":
        return load_tumors()[["mean area", "mean concave points"]], load_tumors()["label"]
    special = {
        "lift": (),
        "sample": (wave,),
        "margin": clusters(),
        "similarity": ([12, 21, 30, 37], [1, -0.6, 0.9, 2.2], [1, -0.7, 0.5, 2], 4),
        "threshold": ([0.05, 0.15, 0.3, 0.55, 0.7, 0.9], [0, 1, 0, 0, 1, 1], 9),
    }
    return special.get(name, workdays())


def build(name, *arguments):
    return getattr(classroom, f"explore_{name}")(*arguments or data(name))


explorer, unmoved = cache(build), cache(build)


def starts(live):
    return {name: control.start for name, control in live.controls.items()}


def holdout(X, seed=0):
    return next(ShuffleSplit(1, test_size=0.3, random_state=seed).split(X))


def pixels(picture):
    return np.asarray(picture, int)


def decoded(text):
    return pixels(Image.open(BytesIO(b64decode(text))))


def drawn(live, label):
    """Return the moving artist with this label, once it is seen to color the picture."""
    (artist,) = [each for each in live.moving if each.get_label() == label]
    shown = pixels(live.picture())
    artist.set_visible(False)
    hidden = pixels(live.picture())
    artist.set_visible(True)
    assert (abs(shown - hidden).max(axis=2) > 20).sum() > 40, f"{label} is not in the picture"
    return artist


@each_explorer
def test_every_position_of_every_control_gives_finite_numbers(name):
    live = explorer(name)
    for key, control in live.controls.items():
        for value in control.options:
            caption = live.update(**starts(live) | {key: value})
            assert caption and "nan" not in caption and "inf" not in caption


@each_explorer
def test_the_picture_depends_on_the_settings_alone_and_states_them(name):
    live, pictures = explorer(name), set()
    live.move(**starts(live))
    first = live.picture(), summarize(live.figure)
    for corner in product([0, -1], repeat=len(live.controls)):
        ends = list(zip(live.controls.items(), corner, strict=True))
        text = live.move(**{key: control.options[end] for (key, control), end in ends})
        assert all(f"{control.label} = {control.names[end]}" in text for (_, control), end in ends)
        assert live.caption.get_window_extent().x1 < live.figure.bbox.width
        pictures.add(pixels(live.picture())[60:].tobytes())  # below the caption
    assert len(pictures) > len(live.controls)
    live.move(**starts(live))
    assert (live.picture(), summarize(live.figure)) == first


@each_explorer
def test_the_legend_names_every_line_and_lies_in_the_picture(name):
    figure = explorer(name).figure
    (legend,) = filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)])
    lines = {line.get_label() for ax in figure.axes for line in ax.lines}
    assert lines <= {text.get_text().replace("\n", " ") for text in legend.get_texts()}
    assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().corners())


FITS = [
    ("degree", {"degree": 9}, PolynomialRegression(9)),
    ("split", {"seed": 7, "degree": 12}, PolynomialRegression(12)),
    ("penalty", {"penalty": 10}, PolynomialRegression(100, penalty=10)),
    ("coefficients", {"penalty": 0.1}, PolynomialRegression(9, penalty=0.1)),
    ("rbf", {"centers": 20, "bandwidth": 0.1, "penalty": 1}, RBFRegression(20, 0.1, 1)),
    ("kernel", {"kernel": "RBF", "bandwidth": 1, "penalty": 1}, KernelRidge("rbf", 1, penalty=1)),
    (
        "kernel",
        {"kernel": "degree 4", "penalty": 1},
        KernelRidge("polynomial", degree=4, penalty=1),
    ),
]


def check_fit(live, values, model):
    X, y = (part.to_numpy() for part in workdays())
    train, held = holdout(X, values.get("seed", 0))
    scoring = {"scoring": "neg_mean_squared_error", "return_train_score": True}
    scores = cross_validate(model, X, y, cv=[(train, held)], return_estimator=True, **scoring)
    errors = [format_number(-scores[part][0]) for part in ("train_score", "test_score")]
    assert live.move(**values).splitlines()[1].split()[2:6:3] == errors
    x, height = drawn(live, "the fit").get_data()
    inside = (x >= X[train].min()) & (x <= X[train].max())
    assert inside.sum() > 300
    assert np.allclose(height[inside], scores["estimator"][0].predict(x[inside, None]))
    for dots, rows in zip(live.figure.axes[0].lines, [train, held], strict=False):
        assert np.array_equal(dots.get_xydata(), np.column_stack([X[rows], y[rows]]))


@pytest.mark.parametrize(("name", "values", "model"), FITS)
def test_the_curve_and_the_errors_are_those_of_the_named_model(name, values, model):
    check_fit(explorer(name), values, model)


@pytest.mark.parametrize(
    "damage",
    [
        lambda scene: scene.curve.set_data([], []),
        lambda scene: scene.curve.set_ydata(scene.curve.get_ydata() + 0.01),
        lambda scene: scene.curve.set_visible(False) or scene.curve.set_alpha(0),
        lambda scene: scene.curve.set_linewidth(0),
        lambda scene: scene.ax.set_ylim(100, 101),
    ],
    ids=["empty", "shifted", "transparent", "no width", "out of view"],
)
def test_an_explorer_with_a_damaged_curve_fails_that_check(monkeypatch, damage):
    show = Scene.show
    monkeypatch.setattr(Scene, "show", lambda scene, fit: (show(scene, fit), damage(scene))[0])
    with pytest.raises(AssertionError):
        check_fit(build("degree"), *FITS[0][1:])


def test_an_explorer_validates_on_given_examples_or_on_none():
    X, y, X_new, y_new = small_town()
    model = PolynomialRegression(9, penalty=0.1).fit(X, y)
    training, held = (np.mean((model.predict(a) - b) ** 2) for a, b in [(X, y), (X_new, y_new)])
    live = classroom.explore_coefficients(X, y, held=(X_new, y_new))
    assert live.move(penalty=0.1).split()[-4::3] == [format_number(training), format_number(held)]
    bars = np.array(drawn(live, "its coefficients").get_segments())
    assert np.allclose(bars[:, 1], np.c_[1:10, model.theta_[1:]]) and not bars[:, 0, 1].any()
    alone = classroom.explore_degree(X, y, held=False, highest=9)
    assert alone.move(degree=9).endswith("\ntraining error 0.000")
    assert alone.controls["degree"].options[-1] == 9


@pytest.mark.parametrize("unit", [1, 1e-4, 1e5])
def test_the_slope_turns_about_the_means_and_reaches_the_best_line(unit):
    x, y = np.array([25, 28, 31, 34, 37]), unit * np.array([5.7, 6.3, 6.6, 6.5, 7.4])
    live = build("slope", x, y)
    slope = min(live.controls["slope"].options, key=lambda each: abs(each - 0.12 * unit))
    fitted = y.mean() + slope * (x - 31)
    assert slope == pytest.approx(0.12 * unit)
    assert live.move(slope=slope).endswith(format_number(np.mean((y - fitted) ** 2)))
    assert np.allclose(np.array(drawn(live, "residuals").get_segments())[..., 1].T, [y, fitted])


def test_the_similarities_make_the_prediction():
    live, similar = explorer("similarity"), np.exp(-((np.array([12, 21, 30, 37]) - 33) ** 2) / 32)
    assert live.move(at=33).endswith(f"{similar @ [1, -0.7, 0.5, 2]:.2f}")
    assert np.allclose(np.array(drawn(live, "its similarities").get_segments())[:, 1, 1], similar)


def test_the_threshold_counts_and_prices_both_mistakes():
    live = explorer("threshold")
    assert live.move(threshold=0.5).endswith("1 missed      1 false alarms      cost 10")
    assert live.move(threshold=0.1).endswith("0 missed      2 false alarms      cost 2")
    assert drawn(live, "yours").get_xydata().tolist() == [[0.1, 2]]
    with pytest.raises(ValueError, match="probabilities from 0 to 1"):
        build("threshold", [-2, 3], [0, 1], 9)


def test_the_weights_and_the_bumps_are_those_of_the_fit():
    X, y = (part.to_numpy() for part in workdays())
    train, _ = holdout(X)
    explorer("penalty").move(penalty=10)
    theta = PolynomialRegression(100, penalty=10).fit(X[train], y[train]).theta_
    assert np.allclose(drawn(explorer("penalty"), "its weights").get_ydata(), abs(theta[1:]))
    explorer("rbf").move(centers=5, bandwidth=0.22, penalty=1)
    constant = RBFRegression(5, 0.22, 1).fit(X[train], y[train]).theta_[0]
    bumps = np.array(drawn(explorer("rbf"), "weighted bumps").get_segments())[..., 1] - constant
    assert np.allclose(constant + bumps.sum(axis=0), drawn(explorer("rbf"), "the fit").get_ydata())


@pytest.mark.parametrize("noise", [0.01, 1])
@pytest.mark.parametrize(
    ("start", "step", "level", "unit"),
    [(2010, 1, 0, 1), (1.7e9, 60, 1e6, 1), (0, 1e-6, 0, 1e4), (-273.15, 0.01, 0.5, 1e-4)],
)
def test_the_line_reaches_the_best_line_in_any_units(start, step, level, unit, noise):
    counts = np.arange(15.0)
    x = start + step * counts
    y = level + unit * (0.37 * counts + np.random.default_rng(0).normal(0, noise, 15))
    live, (train, _) = build("line", x, y), holdout(x)
    best = np.polynomial.Polynomial.fit(x[train], y[train], 1)
    middle = float(live.controls["height"].label.split()[-1][:-1])
    wanted = {"height": best(middle), "slope": best.deriv()(middle)}
    nearest = {
        key: min(live.controls[key].options, key=lambda option: abs(option - value))
        for key, value in wanted.items()
    }
    lowest = format_number(np.mean((best(x[train]) - y[train]) ** 2))
    assert f"training error {lowest} " in live.move(**nearest)
    across, up = drawn(live, "your line").get_data()
    assert np.allclose(up, best(across), rtol=0, atol=0.1 * unit)
    assert drawn(live, "its coefficients").get_xydata().tolist() == [list(nearest.values())]


@pytest.mark.parametrize("rows", [5, 50, 119, 200, 500])
def test_descent_runs_from_too_slow_through_overshooting_to_diverging(rows):
    X, y = (part.to_numpy()[:rows] for part in workdays())
    live, x = build("descent", X, y), X[:, 0]
    slope, intercept = np.polyfit((x - x.mean()) / x.std(), y, 1)
    # On a standardized input, each step multiplies the distance to the best θ by 1 - 2ηm.
    factors = 1 - 2 * rows * np.array(live.controls["rate"].options)
    assert factors[0] > 0.95 and factors[-1] < -1.1 and any((factors > -1) & (factors < -0.5))
    for rate, factor in zip(live.controls["rate"].options, factors, strict=True):
        caption = live.move(rate=rate, steps=4)
        path = np.outer(1 - factor ** np.arange(5), [intercept, slope])
        assert np.allclose(live.moving[1].get_xydata(), path)
    live.move(rate=live.controls["rate"].start, steps=4)
    (theta,) = drawn(live, "θ now").get_xydata()
    assert np.array_equal(drawn(live, "steps").get_xydata()[-1], theta)
    across, up = drawn(live, "the line now").get_data()
    assert np.allclose(up, theta[0] + theta[1] * (across - x.mean()) / x.std())
    lines = [path[-1], (intercept, slope)]
    losses = [np.sum((a + b * (x - x.mean()) / x.std() - y) ** 2) for a, b in lines]
    assert "loss {}      lowest possible {}".format(*map(format_number, losses)) in caption


@pytest.mark.parametrize(("sample", "degree"), [(0, 0), (3, 3), (19, 9)])
def test_each_sample_is_drawn_as_documented_and_scored_by_the_integral(sample, degree):
    rng = np.random.default_rng(sample)
    x = rng.uniform(0, 1, 30)
    y = wave(x) + rng.normal(0, 0.3, 30)
    fit, live = Chebyshev.fit(x, y, degree), explorer("sample")
    errors = np.mean((fit(x) - y) ** 2), 0.09 + quad(lambda t: (fit(t) - wave(t)) ** 2, 0, 1)[0]
    caption = live.move(sample=sample, degree=degree).splitlines()[1]
    assert caption.split()[2::3] == [format_number(error) for error in errors]
    assert np.array_equal(drawn(live, "this sample").get_data(), [x, y])
    across, up = drawn(live, "its fit").get_data()
    assert np.allclose(up[15:-15], fit(across[15:-15]))
    assert np.allclose(drawn(live, "the true curve").get_ydata(), wave(across))
    others = drawn(live, "fits to the other samples").get_segments()
    assert len(others) == 19 and not any(np.allclose(other[:, 1], up) for other in others)


def test_no_cut_separates_the_points_until_they_are_lifted():
    live = explorer("lift")
    cuts = live.controls["cut"].options
    assert min(int(live.update(lift=0, cut=cut).split()[0]) for cut in cuts) == 6
    assert live.update(lift=1, cut=1.2).startswith("0 of 12")
    assert "2 of 12 points on the wrong side" in live.move(lift=0.5, cut=1.2)
    for label in "inner class", "outer class":
        x, height = drawn(live, label).get_data()
        assert np.allclose(height, 0.5 * x**2)
    assert list(drawn(live, "on the wrong side").get_xdata()) == [-1.4, 1.3]
    assert list(drawn(live, "the cut").get_ydata()) == [1.2, 1.2]


@pytest.mark.parametrize(
    ("seed", "unit", "origin"), [(0, 1, 0), (1, 1, 0), (2, 1e-4, 0), (3, 500, 1e6), (4, 1, 2010)]
)
def test_the_sliders_reach_the_margin_of_the_svm(seed, unit, origin):
    X, y = (part.to_numpy() for part in clusters(seed))
    svm = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
    widest = unit / np.linalg.norm(svm.coef_)
    inputs = origin + unit * X
    live, shown = build("margin", inputs, y), f"{float(f'{widest:.3g}'):g}"
    assert live.move().splitlines()[1].startswith("margin ")
    positions = product(*(control.options for control in live.controls.values()))
    goal = f"margin {shown}      widest possible margin {shown}"
    angle, offset = next(each for each in positions if live.update(*each) == goal)
    live.move(angle=angle, offset=offset)
    start, end = drawn(live, "your line").get_xydata()
    normal = (end - start)[::-1] * [1, -1] / np.linalg.norm(end - start)
    distances = abs((inputs - start) @ normal)
    assert np.allclose(distances, widest * abs(svm.decision_function(X)), rtol=0.02)
    assert np.allclose(
        abs((drawn(live, "empty street").get_xy() - start) @ normal), distances.min()
    )
    ringed = drawn(live, "nearest, or on the wrong side").get_xydata().tolist()
    for side in y == 0, y == 1:
        assert inputs[side][distances[side].argmin()].tolist() in ringed and len(ringed) < 6
    assert live.figure.axes[0].get_aspect() == 1


def test_a_line_through_the_classes_counts_and_rings_its_mistakes():
    live = build("margin", [[0, 0], [0, 1], [1, 0], [4, 0], [4, 1], [3, 1]], [0, 0, 0, 1, 1, 1])
    assert "\n2 on the wrong side" in live.move(angle=0, offset=0)
    assert drawn(live, "nearest, or on the wrong side").get_xydata().tolist() == [[0, 1], [4, 0]]


def test_the_drawn_boundary_is_where_the_svm_scores_zero():
    (X, y), live = (part.to_numpy() for part in data("boundary")), explorer("boundary")
    train, held = holdout(X)
    model = make_pipeline(MinMaxScaler((-1, 1)), SVC(C=10, gamma=0.5, tol=1e-5))
    model.fit(X[train], y[train])
    assert live.move(C=10, bandwidth=1).endswith(f" {1 - model.score(X[held], y[held]):.1%}")
    points = np.concatenate(drawn(live, "decision boundary").get_segments())
    assert abs(model.decision_function(points)).max() < 0.01
    regions = live.moving[0]
    left, right, bottom, top = regions.get_extent()
    grid = np.stack(np.meshgrid(np.linspace(left, right, 160), np.linspace(bottom, top, 160)), -1)
    assert np.mean(regions.get_array().ravel() == (model.predict(grid.reshape(-1, 2)) > 0)) > 0.999
    cases = drawn(live, "class +1, validation")
    assert np.array_equal(cases.get_xydata(), X[held][y[held] == 1])
    assert cases.get_mfc() != drawn(live, "class +1, training").get_mfc()


@pytest.mark.parametrize("name", [name for name in NAMES if len(data(name)) == 2])
def test_y_may_be_a_table_or_in_another_order(name):
    X, y = (part.rename(index=str) for part in data(name))
    expected = build(name, X, y)
    for other in y.to_frame(), y.sample(frac=1, random_state=0):
        live = build(name, X, other)
        assert summarize(live.figure).split("\n")[2:] == summarize(expected.figure).split("\n")[2:]
        assert repr(live) == repr(expected)


@pytest.mark.parametrize("name", ["margin", "boundary"])
@pytest.mark.parametrize("labels", [(1, 2), (False, True), ("benign", "malignant"), ("$", "$_$")])
def test_any_two_labels_give_the_same_explorer(name, labels):
    X, y = data(name)
    live, expected = build(name, X, [labels[int(label > 0)] for label in y]), unmoved(name)
    assert repr(live) == repr(expected)
    sizes = [len(line.get_xdata()) for line in live.moving if isinstance(line, Line2D)]
    assert sizes == [len(it.get_xdata()) for it in expected.moving if isinstance(it, Line2D)]


SQUARE = [[0, 0], [1, 1], [0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: build("margin", SQUARE, [0, 0, 1, 1]), "No straight line separates"),
        (lambda: build("margin", *data("boundary")), "No straight line separates"),
        (lambda: build("margin", [[1, 1], [1, 1]], [0, 1]), "at one point"),
        (lambda: build("margin", SQUARE, [0, 1, 2, 2]), "two classes"),
        (lambda: build("boundary", SQUARE, [1, 1, 1, 1]), "two classes"),
        (lambda: build("boundary", SQUARE, [1, 1, 0, 1]), "only one class"),
        (lambda: build("descent", [3, 3, 3], [1, 2, 3]), "input that varies"),
        (lambda: build("degree", [1, 2], [1, 2]), "4 or more examples"),
        (lambda: build("sample", 3), "truth must be a function"),
        (lambda: build("sample", lambda x: 1), "one y for each x"),
        (lambda: classroom.explore_sample(wave, noise=-1), "noise must be"),
        (lambda: classroom.explore_sample(wave, examples=1), "examples must be"),
        (lambda: Control(range(3), "d"), "label first"),
        (lambda: Control("d", 5), "must be a list"),
        (lambda: Control("d", []), "two or more options"),
        (lambda: Control("d", [1, 1.0]), "all different"),
        (lambda: Control("d", range(20), 50), "no option 50. Choose from: 0, 1, 2, 3, 4, …, 19"),
    ],
)
def test_bad_arguments_are_refused_in_words(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def own_parts():
    figure, ax = plt.subplots()
    (curve,) = ax.plot([0, 1], [0, 1])

    def update(top):
        curve.set_ydata([0, top])
        return "costs $1 or $_2"

    controls = {"top": Control("<b>top</b>", np.linspace(0, 1, 11), 0.3)}
    return {"figure": figure, "moving": [curve], "controls": controls, "update": update}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda parts: {"figure": parts["figure"].axes[0]}, "figure first"),
        (lambda parts: {"moving": parts["moving"][0]}, "must be a list"),
        (lambda parts: {"moving": [parts["moving"]]}, "must be a list"),
        (lambda parts: {"moving": [Line2D([], [])]}, "drawn in this figure"),
        (lambda parts: {"controls": {"top": range(3)}}, "must be a dict"),
        (lambda parts: {"controls": {}}, "must be a dict"),
        (lambda parts: {"update": lambda height: ""}, "function of the controls: top"),
        (lambda parts: {"update": "caption"}, "function of the controls"),
        (lambda parts: {"update": lambda top: None}, "must return the caption"),
    ],
)
def test_a_misbuilt_explorer_is_refused_in_words(wrong, message):
    parts = own_parts()
    with pytest.raises(ValueError, match=message):
        Explorer(**parts | wrong(parts))
    plt.close(parts["figure"])


@pytest.mark.parametrize("layout", ["none", "tight", "constrained"])
def test_the_caption_finds_room_in_any_layout(layout):
    figure, ax = plt.subplots(layout=layout)
    figure.colorbar(image := ax.imshow(np.eye(2)))
    live = Explorer(figure, [image], {"on": Control("on", [False, True])}, lambda on: "caption")
    assert repr(live) == "<Explorer: on = False; caption>"
    assert live.caption.get_window_extent().y0 > ax.get_window_extent().y1


def test_close_numbers_get_different_names():
    assert Control("t", [1.7e9, 1.7e9 + 60]).names == ["1.7e+09", "1.7000001e+09"]


def test_saving_keeps_the_last_picture_and_leaves_other_outputs_alone():
    InteractiveShell.instance()
    live = Explorer(**own_parts())
    assert live.figure.number not in plt.get_fignums()
    with capture_output() as captured:
        sliders = live.show()
        sliders.tracks[0].value = 7
    InteractiveShell.clear_instance()
    widget, first, last = ({"data": it.data, "metadata": it.metadata} for it in captured.outputs)
    assert set(first["data"]) == {"image/png", "text/plain"}
    assert captured.outputs[2].update and sliders.readouts[0].value == "0.7"
    assert last["data"]["text/plain"] == "<b>top</b> = 0.7\ncosts $1 or $_2"
    sent, (height, _, _) = decoded(last["data"]["image/jpeg"]), pixels(live.picture()).shape
    assert abs(sent[:height] - pixels(live.picture())).max() < 50
    assert abs(sent - decoded(first["data"]["image/png"])).max() > 150
    assert (sent[height:] < 150).sum() > 500  # the note

    theirs = {"data": {WIDGET: {}}, "metadata": {}}
    released = {"data": first["data"], "metadata": {EXPLORER: {}}}
    cells = [{"outputs": [widget, last, theirs, released, {"text": "hi"}]}, {"source": "text"}]
    keep_pictures({"cells": cells})
    assert cells == [{"outputs": [last, theirs, released, {"text": "hi"}]}, {"source": "text"}]
