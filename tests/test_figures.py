"""Figures show the right thing for any labels, column order, text and units."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pdlib import (
    PolynomialRegression,
    RBFRegression,
    load_peak_demand,
    load_tumors,
    plots,
    seven_inputs,
    sweep,
)
from pdlib.plots.display import format_number
from pdlib.plots.plane import SUPPORT
from pdlib.plots.style import STYLE
from pdlib.plots.summary import blank_parts, summarize

DAYS, TUMORS = load_peak_demand(), load_tumors()
X, y = DAYS[["temperature"]][:300], DAYS["demand"][:300]
HELD = DAYS[["temperature"]][300:400], DAYS["demand"][300:400]
PAIR, SIGNS = TUMORS[["mean radius", "mean texture"]], TUMORS["label"]
LINE, SVM = LinearRegression().fit(X, y), SVC(tol=1e-6).fit(PAIR, SIGNS)
BOARD = pd.Series(np.linspace(1500, 243.4, 11), [f"{i} {'a long name ' * 4}" for i in range(11)])


@pytest.fixture(autouse=True)
def course_style():
    with plt.rc_context(STYLE):
        yield
    plt.close("all")


def axes():
    return Figure().subplots()


def drawn(ax):
    FigureCanvasAgg(ax.figure).draw()
    return ax


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def named(ax, label):
    return next(each for each in ax.get_children() if each.get_label() == label)


def border(ax):
    return np.vstack([each.get_paths()[0].vertices for each in ax.collections if not each.filled])


@pytest.mark.parametrize("pair", [(-1, 1), (0, 1), (1, 2), (False, True), ("ill", "fine")])
def test_any_two_labels_give_the_models_own_support_vectors(pair):
    labels = SIGNS.map(dict(zip((-1, 1), pair, strict=True)))
    model = SVC(tol=1e-6).fit(PAIR, labels)
    ax = plots.plot_boundary(model, PAIR, labels.to_frame(), margin=True, ax=axes())
    assert sorted(len(line.get_xdata()) for line in ax.lines[:2]) == [212, 357]
    outlined = np.vstack([line.get_xydata() for line in ax.lines if line.get_gid() == SUPPORT])
    assert sorted(outlined.tolist()) == sorted(model.support_vectors_.tolist())


def test_a_classifier_without_scores_and_with_three_classes_is_drawn():
    sizes = pd.cut(PAIR["mean radius"], [0, 12, 18, 99], labels=["s", "m", "l"])
    tree = DecisionTreeClassifier().fit(PAIR, sizes)
    ax = plots.plot_boundary(tree, PAIR, sizes, ax=axes())
    assert set(border(ax)[:, 0].round()) == {12, 18} and legend(ax)[:3] == ["l", "m", "s"]
    with pytest.raises(ValueError, match="margin=True needs two classes"):
        plots.plot_boundary(tree, PAIR, sizes, margin=True, ax=axes())
    with pytest.raises(ValueError, match="up to 5 classes"):
        plots.plot_classes(PAIR, np.arange(569) % 6, ax=axes())
    with pytest.raises(ValueError, match="The model's classes are"):
        plots.plot_boundary(SVM, PAIR, sizes, ax=axes())


def test_the_boundary_follows_a_moved_threshold():
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9).fit(PAIR, SIGNS)
    points = pd.DataFrame(border(plots.plot_boundary(model, PAIR, SIGNS, ax=axes())))
    chances = model.predict_proba(points.set_axis(PAIR.columns, axis=1))[:, 1]
    assert chances == pytest.approx(0.9, abs=0.01)


def test_reordered_columns_are_matched_by_name():
    swapped = PAIR[PAIR.columns[::-1]]
    ax = plots.plot_boundary(SVM, swapped, SIGNS, ax=axes())
    points = pd.DataFrame(border(ax), columns=swapped.columns)[PAIR.columns]
    assert SVM.decision_function(points) == pytest.approx(0, abs=0.01)
    radius = LinearRegression().fit(PAIR, PAIR["mean radius"])
    bands = plots.plot_surface(radius, swapped, PAIR["mean radius"], ax=axes()).collections[0]
    assert (bands.zmin, bands.zmax) == pytest.approx(bands.axes.get_ylim())
    with pytest.raises(ValueError, match="fitted on the columns"):
        plots.plot_fit(LINE, DAYS[["demand"]], DAYS["demand"], ax=axes())


def test_rows_are_paired_by_label_and_a_table_is_a_target():
    def figure(model, target):
        a, b, c = Figure().subplots(3)
        plots.plot_fits({"line": model}, X, target, ax=[a])
        plots.plot_residuals(model, X, target, ax=b)
        plots.plot_groups(X, target, target > 6, ax=c)
        return summarize(a.figure)

    table = y.to_frame()
    assert (
        figure(LINE, y) == figure(LINE, y[::-1]) == figure(LinearRegression().fit(X, table), table)
    )


def test_residuals_of_several_inputs_stand_against_the_prediction():
    inputs, target = seven_inputs(DAYS)
    model = LinearRegression().fit(inputs, target)
    ax = plots.plot_residuals(model, inputs[inputs.columns[::-1]], target, ax=axes())
    guess = model.predict(inputs)
    assert ax.lines[0].get_xydata() == pytest.approx(np.column_stack([guess, target - guess]))
    assert ax.get_xlabel() == "predicted demand (GW)"


@pytest.mark.parametrize("unit", [1, 1e-15])
def test_a_heatmap_rings_its_lowest_number_and_takes_text(unit):
    table = unit * pd.DataFrame([[np.nan, 3], [np.inf, 2]], ["a", "b"], [0.1, "median"])
    ax = plots.plot_heatmap(table, "error", ax=axes())
    assert named(ax, "lowest").get_xydata().tolist() == [[1, 1]]
    assert named(ax, "no value").get_xydata().tolist() == [[0, 0]]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["0.1", "median"]


@pytest.mark.parametrize("cv", [3, None])
@pytest.mark.parametrize("kind", [ClassifierMixin, RegressorMixin])
def test_the_splits_are_those_that_sweep_trains_on(kind, cv):
    seen = []

    class Spy(kind, BaseEstimator):
        def __init__(self, setting=0):
            self.setting = setting

        def fit(self, X, y):
            seen.append(X[:, 0].tolist())
            return self

        def predict(self, X):
            return np.zeros(len(X))

    target = np.repeat([0, 1], 15) if kind is ClassifierMixin else np.arange(30) * 100
    sweep(Spy(), "setting", [0], np.arange(30)[:, None], target, cv)
    ax = plots.plot_splits(cv, target, ax=axes())
    assert [np.flatnonzero(row == 1).tolist() for row in ax.collections[0].get_array()] == seen
    assert "date" not in ax.get_xlabel()


@pytest.mark.parametrize("count", [2, 5, 8, 70, 1096])
def test_days_get_dates_as_ticks(count):
    days = DAYS[:count]
    for ax in plots.plot_timeline(days)[1], plots.plot_curves(days["demand"], "GW", markers=True):
        ticks = [tick.get_text() for tick in drawn(ax).get_xticklabels()]
        assert 2 <= len(ticks) <= 12 and ":" not in "".join(ticks)
    assert ax.lines[0].get_marker() == "o"


def test_dollar_signs_stay_text():
    text = r"$ per \nonsense_ $"
    inputs, target = X.set_axis([text], axis=1), y.rename(text)
    table = pd.DataFrame(np.eye(2), [text, "b"], [text, "b"]).rename_axis(text)
    errors = pd.DataFrame({"train": [1, 2], "validation": [2, 3]}, table.index)
    for ax in (
        plots.plot_fits({text: np.sin}, inputs, target, held=HELD, names=(text, "b"))[0],
        plots.plot_fit({text: np.sin}, inputs, target),
        plots.plot_groups(inputs, target, [text] * 300),
        plots.plot_classes(PAIR.set_axis([text, "b"], axis=1), SIGNS.map({1: text, -1: "b"})),
        plots.plot_errors(errors, ylabel=text),
        plots.plot_curves(table, text),
        plots.plot_heatmap(table, text),
        plots.plot_scores(table, text),
        plots.plot_counts(pd.Series([text], name=text), text),
    ):
        assert r"\\$ per" in summarize(drawn(ax).figure)  # drawing it as mathematics would raise


def test_tight_layout_works_after_a_colorbar():
    plots.plot_matrix(np.eye(3))
    plt.tight_layout()
    figure, ax = plt.subplots()
    figure.colorbar(ax.imshow(np.eye(3)))
    plt.tight_layout()
    assert figure.bbox.contains(*figure.axes[1].get_tightbbox().max)


def test_close_errors_read_differently_in_any_unit():
    for power in range(-12, 20):
        assert format_number(1.15 * 10.0**power) != format_number(1.16 * 10.0**power)
    assert [format_number(value) for value in (0.157, 11501.0)] == ["0.157", "11501"]


@pytest.mark.parametrize("unit", [1e-4, 1, 1000])
def test_titles_give_both_errors(unit):
    model = LinearRegression().fit(X, unit * y)
    (ax,) = plots.plot_fits({"line": model}, X, unit * y, held=(HELD[0], unit * HELD[1]))
    errors = [unit**2 * np.mean((LINE.predict(a) - b) ** 2) for a, b in ((X, y), HELD)]
    shown = [float(line.split()[-1]) for line in ax.get_title().splitlines()[1:]]
    assert shown == pytest.approx(errors, rel=0.005)
    assert ("GW" in ax.get_ylabel()) == (unit == 1)


def test_misses_join_each_example_to_the_curve():
    ax = plots.plot_fit(LINE, X, y, held=HELD, names=("old", "new"), misses=True, ax=axes())
    ends = np.array(named(ax, "residual").get_segments())[..., 1]
    assert ends == pytest.approx(np.column_stack([y, LINE.predict(X)]))
    assert [line.get_label() for line in ax.lines[:2]] == legend(ax)[:2] == ["old", "new"]


def test_a_narrow_span_zooms_on_both_axes():
    ax = plots.plot_fit(LINE, X, y, span=(12, 15), ax=axes())
    near = y[X["temperature"].between(12, 15)]
    low, high = ax.get_ylim()
    assert ax.get_xlim() == (12, 15) and y.min() < low < near.min() < near.max() < high < y.max()


def test_a_wild_fit_is_thin_and_is_computed_at_every_example():
    ax = plots.plot_fit(PolynomialRegression(100).fit(X, y), X, y, ax=axes())
    curve = named(ax, "fit")
    assert curve.get_linewidth() < 1 and curve.get_zorder() < ax.lines[0].get_zorder()
    assert np.isin(X, curve.get_xdata()).all()


FIGURES = {
    "beyond the training range": lambda: plots.plot_fits(
        dict.fromkeys("abcd", LINE), X, y, held=HELD
    ),
    "the constant": lambda: [plots.plot_bumps(RBFRegression(5).fit(X, y), X, y)],
    "± 1 standard error": lambda: [
        plots.plot_errors(sweep(PolynomialRegression(), "degree", [1, 2], X, y), band=True)
    ],
    "edge of the street": lambda: [
        plots.plot_boundary(SVM, PAIR, SIGNS, margin=True, ax=ax) for ax in plots.panels(2, 2)
    ],
    "predicted class +1": lambda: [
        plots.plot_boundary(SVM, PAIR[15:25], SIGNS[15:25], margin=True)
    ],
    "2σ from a center": lambda: [plots.plot_centers(PAIR, PAIR[:3], rings=[2, 4])],
    "new in this lesson": lambda: [plots.plot_scores(BOARD, "MW", new=BOARD.index[-2:], top=1200)],
    "class −1": lambda: [plots.plot_classes(PAIR, SIGNS, ax=Figure(layout="constrained").gca())],
}


@pytest.mark.parametrize("entry", FIGURES)
def test_one_legend_lies_on_the_page_and_below_the_data(entry):
    panels = FIGURES[entry]()
    page = drawn(panels[0]).figure.bbox.padded(1)
    (host,) = [ax for ax in panels if ax.get_legend()]
    box = host.get_legend().get_window_extent()
    assert entry in legend(host) and page.count_contains(box.corners()) == 4
    for ax in panels:
        assert box.y1 <= ax.xaxis.label.get_window_extent().y0
        assert page.count_contains(ax.get_tightbbox().corners()) == 4
    assert blank_parts(host.figure) == []


def test_panels_that_use_one_color_for_different_things_get_a_legend_each():
    left, right = plots.panels(2)
    plots.plot_fit({"sine": np.sin}, X, y, ax=left)
    plots.plot_fit({"log": np.log}, X, y, ax=right)
    assert "sine" in set(legend(left)) - set(legend(right)) and "log" in legend(right)


def test_scores_run_from_the_top_and_cut_bars_keep_their_number():
    ax = drawn(plots.plot_scores(BOARD, "MW", new=[BOARD.index[-1]], top=1200))
    assert [ax.texts[i].get_text() for i in (0, -1)] == ["1500", "243"]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(BOARD.clip(upper=1200).tolist())
    assert ax.patches[-1].get_facecolor() != ax.patches[0].get_facecolor()
    boxes = [tick.get_window_extent() for tick in ax.get_yticklabels()]
    assert all(upper.y0 > lower.y1 for upper, lower in pairwise(boxes))
    assert legend(plots.plot_scores(pd.DataFrame({"a": BOARD, "b": BOARD}), "MW")) == ["a", "b"]
    with pytest.raises(ValueError, match="new has 'typo'"):
        plots.plot_scores(BOARD, "MW", new=["typo"])


@pytest.mark.parametrize("last", [[0.5, 1], [1e300, np.inf]])
def test_descent_runs_on_contours_of_the_summed_loss(last):
    features, target = np.array([[1, 1], [1, 2], [1, 3]]), np.array([2, 3, 7])
    ax = plots.plot_descent(features, target, [[0, 0], [0.2, 0.5], last], ax=axes())
    assert named(ax, "minimum").get_xydata()[0] == pytest.approx([-1, 2.5])
    assert named(ax, "start").get_xydata().tolist() == [[0, 0]] and blank_parts(ax.figure) == []
    contours = ax.collections[0]
    losses = ((contours.get_paths()[4].vertices @ features.T - target) ** 2).sum(axis=1)
    assert losses == pytest.approx(contours.levels[4], rel=1e-3)
