"""What the plot functions promise beyond the notebooks' own figures."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from pdlib import PolynomialRegression, RBFRegression, load_peak_demand, plots, sweep
from pdlib.plots.summary import blank_parts, summarize

DAYS = load_peak_demand()[:200]
X, y = DAYS[["temperature"]], DAYS["demand"]
PAIR, LABELS = DAYS[["temperature", "demand"]], np.where(DAYS["workday"], 1, -1)
FIT = RBFRegression(5).fit(X, y)
CALLS = {
    "plot_data": (X, y),
    "plot_groups": (X, y, DAYS["workday"]),
    "plot_fit": (FIT, X, y),
    "plot_residuals": (FIT, X, y),
    "plot_bumps": (FIT, X, y),
    "plot_errors": (sweep(FIT, "bandwidth", [0.1, "median"], X, y),),
    "plot_curves": (pd.Series([1.0, 2.0]), "height"),
    "plot_counts": (pd.Series([1, 1, 3]), "count"),
    "plot_heatmap": (pd.DataFrame(np.eye(3)), "value"),
    "plot_matrix": (np.eye(3),),
    "plot_splits": (StratifiedKFold(3), LABELS),
    "plot_classes": (PAIR, LABELS),
    "plot_boundary": (SVC().fit(PAIR, LABELS), PAIR, LABELS),
    "plot_surface": (RBFRegression().fit(PAIR, y), PAIR, y),
    "plot_scores": (pd.Series({"line": 835.0}), "miss"),
    "plot_descent": (np.eye(2), [1, 2], [[0, 0], [0.5, 1]]),
    "plot_centers": (PAIR, PAIR[:3]),
}


def axes():
    return Figure().subplots()


@pytest.mark.parametrize("name", CALLS)
def test_draws_on_the_given_axes_and_returns_them(name):
    ax = axes()
    empty = summarize(ax.figure)
    assert getattr(plots, name)(*CALLS[name], ax=ax) is ax
    assert summarize(ax.figure) != empty and plt.get_fignums() == []
    assert blank_parts(ax.figure) == []


def test_units_come_from_the_table_so_an_own_file_gets_none(tmp_path):
    DAYS.to_csv(tmp_path / "mine.csv")
    for days, units in (DAYS, True), (load_peak_demand(tmp_path / "mine.csv"), False):
        inputs, demand, figure = days[["temperature"]], days["demand"], Figure()
        a, b, c, *timeline = figure.subplots(5)
        plots.plot_fit(FIT, inputs, demand, ax=a)
        plots.plot_residuals(FIT, inputs, demand, ax=b)
        plots.plot_errors(sweep(FIT, "penalty", [1, 2], inputs, demand), ax=c)
        plots.plot_timeline(days, ax=timeline)
        assert ["GW" in summarize(figure), "°C" in summarize(figure)] == [units, units]


def test_the_view_stays_on_the_data_when_the_curve_leaves_it():
    low, high = plots.plot_fit(PolynomialRegression(60).fit(X, y), X, y, ax=axes()).get_ylim()
    assert y.min() - 2 < low < y.min() and y.max() < high < y.max() + 2


def test_the_wrong_number_of_inputs_is_explained():
    with pytest.raises(ValueError, match="shows one input, but X has 2"):
        plots.plot_fit(FIT, PAIR, y, ax=axes())
    with pytest.raises(ValueError, match="shows two inputs, but X has 1"):
        plots.plot_classes(X, LABELS, ax=axes())


def test_the_numerical_code_imports_no_plotting():
    code = "from pdlib import *; import sys; print({'matplotlib', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_changed_errors_lose_their_label():
    errors = sweep(FIT, "penalty", [1, 2, 3], X, y)
    labels = [plots.plot_errors(t, ax=axes()).get_ylabel() for t in (errors[:2], np.sqrt(errors))]
    assert labels == ["mean squared error (GW²)", "error"]


def test_two_centers_within_a_degree_each_get_their_bump():
    centers, theta = np.array([20.1, 20.3]), np.array([1.0, 2.0])
    bumps, _, total = plots.draw.sum_of_bumps(X, y, centers, 4, theta)
    grid, heights = total.lines[0].get_data()
    assert len(bumps.lines) == 2
    assert heights == pytest.approx(np.exp(-((grid[:, None] - centers) ** 2) / 32) @ theta)
    plt.close("all")
