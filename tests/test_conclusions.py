"""Each lesson's main conclusions, read from its saved outputs.

nbval ties those outputs to the code. These tests tie them to the story, so refreshing a notebook
cannot quietly change which model wins.
"""

import re

import pytest
from lessons import LESSONS, printed

NUMBER = r"(-?\d[\d.]*(?:e[+-]\d+)?)"


def read(lesson, pattern):
    """Return the numbers that stand for each # in the first match of `pattern`."""
    match = re.search(pattern.replace("#", r"\s*" + NUMBER), printed(list(LESSONS)[lesson - 1]))
    assert match, pattern
    values = [float(value) for value in match.groups()]
    return values if len(values) > 1 else values[0]


def test_every_check_of_a_formula_by_hand_came_out_true():
    expected_to_fail = {2: 7, 5: 1, 7: 1}  # solvers past their limits, and SVC's default kernel
    for lesson, name in enumerate(LESSONS, 1):
        text = re.sub(r"(?m)^\d{4}-\d\d-\d\d .*", "", printed(name))
        assert text.count("True") >= 1
        assert text.count("False") == expected_to_fail.get(lesson, 0)


def test_1_a_line_has_the_wrong_shape_and_can_still_overfit():
    predicted, real = read(1, "predicted# GW, real#")
    assert predicted < real - 2
    assert read(1, "the line removes#") < 5
    assert read(1, "2 days of 2012: error#") > 3 * read(1, "60 days of 2012: error#")


def test_2_training_error_falls_toward_a_floor():
    errors = [read(2, f"degree {d}; training error#") for d in (2, 3, 4, 10, 50, 100)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] > read(2, "floor#") == read(2, "degree 192: training error#")


def test_2_the_kind_of_day_matters_and_the_interaction_hardly_does():
    alone, workday, interaction = read(2, r"only:#\s+\+ workday:#\s+\+ interaction:#")
    assert workday < alone / 2 and 0 <= workday - interaction < 0.003
    assert read(2, "weight:#") < 0


def test_3_the_holdout_exposes_overfitting_and_picks_degree_5_by_luck():
    assert read(3, "validation days: error#") > 100 * read(3, "training days: error#")
    errors = dict(zip([1, 2, 4, 5, 6, 10, 49], read(3, "\nvalidation#######"), strict=True))
    assert min(errors, key=errors.get) == 5
    assert read(3, "degree 5 wins#") < 50


def test_3_ten_folds_choose_degree_4_and_flatter_a_model_that_knows_the_date():
    assert read(3, "first met by degree#") == 4
    shuffled, by_year = read(3, "all days, shuffled##"), read(3, "against year##")
    assert 1 < by_year[0] / shuffled[0] < 1.03 and by_year[1] / shuffled[1] > 1.1
    assert read(3, "250, shuffled#") < read(3, "in order#")
    assert read(3, "where chosen#") < read(3, "fresh days#")


def test_4_a_penalty_rescues_degree_100_only_within_the_data():
    assert read(3, "all days, shuffled#") < read(4, r"best λ = [\d.]+:#") < 0.17
    assert read(4, "(?m)^# local minima") > 1
    assert read(4, "predicts#") > 100
    assert max(read(4, "\ndegree 4#####")) < 0.16 < 1e4 < max(read(4, "100, ridge#####"))
    assert read(4, "penalized; training error#") > 10 * read(4, "free; training error#")
    assert read(4, "peak is at k =#") == 15
    assert read(4, "before it#") < read(4, "after it#")


def test_5_many_narrow_bumps_overfit_and_width_cures_what_a_penalty_cannot():
    _, _, ten, _, eighty = read(5, "\nvalidation#####")
    assert eighty > 10 * ten
    weak, strong = read(5, "1e-06: best# at#"), read(5, "λ = 1: best# at#")
    assert max(ten, weak[0], strong[0]) < read(5, "best validation error#")
    assert weak[1] > strong[1]


def test_5_the_grid_wins_with_few_centers_and_k_means_with_many():
    few, many = read(5, "\n25####"), read(5, "\n100####")
    assert few[1] == max(few) and few[0] == min(few)
    assert max(many[2:]) < min(many[:2])
    assert read(5, "against year:#") > 1.3 * many[2]


def test_6_the_winner_of_validation_does_not_win_the_heat_wave():
    names = ["degree 4", "degree 100, ridge", "10 RBFs", "RBF kernel"]
    table = {name: read(6, f"\n{name}###") for name in names}
    assert min(names, key=lambda name: table[name][0]) == "RBF kernel"
    assert min(names, key=lambda name: table[name][1]) == "10 RBFs"
    assert table["degree 100, ridge"][1] > 1e6
    for validation, _, familiar in table.values():
        assert familiar == pytest.approx(validation, abs=0.011)


def test_7_nothing_clearly_beats_the_line_on_tumors_but_a_kernel_does_on_demand():
    text = printed(list(LESSONS)[6])
    scores = re.findall(r"training ([\d.]+)%; validation ([\d.]+)%", text)
    *tumors, memorized, line, kernel = [tuple(map(float, pair)) for pair in scores]
    assert len(tumors) == 15
    assert all(abs(held - tumors[0][1]) < 1 for _, held in tumors)
    assert memorized[0] == 100 and memorized[1] < min(held for _, held in tumors)
    assert kernel[1] > line[1] + 20 and line[1] < read(7, "'no' scores#") + 6
    assert len(set(re.findall(r"θ = .*", text))) == 1  # three routes, one boundary
    assert 95 < read(7, "nested#") < read(7, "best cell#")
