"""The scoreboard's scores and intervals."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

from pdlib import PolynomialRegression, load_peak_demand, seven_inputs
from pdlib.classroom import draw_scoreboard, earlier_scores
from pdlib.plots import plot_scores


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def intervals(ax):
    (lines,) = (each for each in ax.collections if each.get_label() == "95% interval")
    return np.array(lines.get_segments())[..., 0]


def test_each_bar_is_the_cross_validated_rmse_and_lies_within_its_interval():
    X, y = seven_inputs(load_peak_demand().loc[:"2013"])
    folds, scoring = TimeSeriesSplit(4, test_size=90), "neg_mean_squared_error"
    squares = -cross_val_score(PolynomialRegression(2, 1), X, y, cv=folds, scoring=scoring)
    ax, scores = draw_scoreboard(lesson=4), earlier_scores(lesson=5)
    assert scores["degree 2, ridge"] == pytest.approx(1000 * np.sqrt(squares.mean()))
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(scores.tolist())
    low, high = intervals(ax).T
    assert (low < 0.93 * scores).all() and (high > 1.07 * scores).all()


@pytest.mark.parametrize(
    ("values", "written"), [([200, 27, 3], ["200", "27", "3"]), ([27, 3.5], ["27.0", "3.50"])]
)
def test_counts_are_written_without_decimals(values, written):
    ax = plot_scores(pd.Series(values), "mistakes")
    assert [text.get_text() for text in ax.texts] == written


def test_intervals_are_matched_by_name_and_their_numbers_stand_clear():
    ends = pd.DataFrame([[4, 9], [0.5, 3]], index=["b", "a"])
    ax = plot_scores(pd.Series({"a": 1, "b": 5}), "error", intervals=ends)
    assert intervals(ax).tolist() == [[0.5, 3], [4, 9]] and ax.get_xlim()[1] > 9
    assert [text.xy[0] for text in ax.texts] == [0, 0]
    with pytest.raises(ValueError, match="a row for each"):
        plot_scores(pd.Series({"a": 1, "c": 5}), "error", intervals=ends)
