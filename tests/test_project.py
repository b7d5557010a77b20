"""A student can take other tables through the project, and is told what is wrong with them."""

import re
from copy import deepcopy
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from lessons import LESSONS
from shared_kernel import printed
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, train_test_split

from pdlib import load_cars, load_peak_demand
from pdlib._cells import tags_of
from pdlib.classroom import check_split, check_table
from tools.lessons.source import sections

CARS = "mpg", ["weight", "horsepower"], ["origin"]
ANSWERS = [
    """
train, test = data[data[time] < "2014"], data[data[time] >= "2014"]
folds = list(TimeSeriesSplit(4).split(train))
check_split(train, test, folds, time=time, group=group)""",
    """
X, y = train[numbers], train[target]
line = make_pipeline(StandardScaler(), Ridge())
curve = make_pipeline(StandardScaler(), PolynomialFeatures(3), Ridge())
print(fold_rmse(curve, X, y, folds).mean() < 0.8 * fold_rmse(line, X, y, folds).mean())""",
    """
guess = held_out(curve, X, y, folds)
plt.scatter(guess, y - guess)
print(guess.isna().sum(), train.loc[(y - guess).abs().idxmax(), time].year)""",
    """
try:
    fold_rmse(line, data[numbers], data[target], folds)
except ValueError as error:
    print(error)""",
]


def test_part_3_takes_a_demand_file_in_other_units_after_the_setup_cell_alone(tmp_path, run_all):
    days, file = load_peak_demand(), tmp_path / "mine.csv"
    mine = days.assign(temperature=days["temperature"] * 1.8 + 32, demand=days["demand"] * 1000)
    mine.rename(columns={"temperature": "Temp (°F)", "demand": "Load (MW)"}).to_csv(file)
    opening, *_, own = sections(deepcopy(LESSONS["project.ipynb"].cells))
    cells = [cell for cell in opening + own if cell.cell_type == "code"]
    (settings,) = (cell for cell in cells if "settings" in tags_of(cell))
    settings.source = (
        f"table = pdlib.load_peak_demand({str(file)!r}).sample(frac=1, random_state=0)\n"
        "target, numbers, categories, time = 'demand', ['temperature', 'workday'], [], 'date'"
    )
    for cell, answer in zip((c for c in cells if "yours" in tags_of(c)), ANSWERS, strict=False):
        cell.source = answer
    said = printed(*run_all(cells))
    assert said == (
        "1096 of 1096 rows have a target.\n"
        "✓ your split: 731 rows in 4 rounds, and 365 to test\nTrue\n147 2013\n"
        "These folds were made for another table.\n"
    )


def test_a_clean_table_raises_no_doubt_and_keeps_its_columns_and_whole_numbers(capsys):
    cars = load_cars().drop_duplicates()
    data = check_table(cars, "mpg", ["weight", "horsepower", "year"], ["origin"])
    assert capsys.readouterr().out == "398 of 398 rows have a target.\n"
    assert list(data) == list(cars) and str(data["year"][0]) == "1970"


def test_a_messy_table_is_tidied_and_the_original_left_alone():
    cars = load_cars().set_axis(np.arange(398) % 7)
    cars["mpg"] = cars["mpg"].mask(np.arange(398) < 3) * 1e-7
    cars["weight"] = cars["weight"].astype("Int64").mask(np.arange(398) == 9)
    cars["origin"] = pd.Categorical(cars["origin"]).set_categories(["USA", "Japan"])
    before = cars.copy()
    data = check_table(cars, *CARS)
    assert len(data) == 395 and data.index.is_unique and data["weight"].dtype == float
    assert set(data["origin"]) == {"USA", "Japan", "missing"}
    pd.testing.assert_frame_equal(cars, before)


@pytest.mark.parametrize(
    ("target", "named"),
    [
        (lambda c: c["weight"] + 30 * c["horsepower"], "['weight', 'horsepower']"),
        (lambda c: (c["weight"] * c["year"] / 7).round(), "'weight'"),
        (lambda c: c["displacement"] * c["acceleration"], "['displacement', 'acceleration']"),
        (lambda c: np.exp(c["acceleration"]) - 1e6, "['acceleration']"),
    ],
)
def test_a_target_that_follows_from_its_inputs_is_too_good_to_be_true(target, named, capsys):
    numbers = ["weight", "horsepower", "displacement", "acceleration", "year"]
    check_table(load_cars().assign(mpg=target), "mpg", numbers, [])
    assert re.search(f"Too good to be true.*{re.escape(named)}", capsys.readouterr().out)


def test_an_input_that_gives_the_class_away_is_named_and_no_other(capsys):
    cars = load_cars().assign(tax=lambda c: c["origin"].str[0])
    check_table(cars, "origin", ["weight", "displacement"], ["tax"], classify=True)
    assert "follows almost exactly from ['tax']" in capsys.readouterr().out


def test_identifiers_and_repeats_are_pointed_out(capsys):
    cars = pd.concat([load_cars(), load_cars()[:4]], ignore_index=True)
    cars["row"], cars["name"] = cars.index + 1, [f"car {n}" for n in cars.index]
    check_table(cars, "mpg", ["weight", "row"], ["name"])
    said = capsys.readouterr().out
    assert re.findall(r"'(\w+)' seems to be a name", said) == ["row", "name"]
    names = {"table": cars}
    exec(re.search(r"repeat an earlier row: 4\..*them: (.*)", said)[1], names)
    assert len(names["table"]) == 398


def saved(top="", **how):
    cars = load_cars()[["weight", "horsepower", "origin", "mpg"]]
    write = how.pop("weight", None)
    cars["weight"] = cars["weight"].map(write) if write else cars["weight"]
    return top + cars.to_csv(index=False, **how)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (saved(sep=";"), ['sep=";"']),
        (saved(sep="\t"), [r'sep="\t"']),
        (saved(sep=";", decimal=",", na_rep="0,0"), ['sep=";"', 'decimal=","']),
        (saved("Cars,,,\n"), ["skiprows=1"]),
        (saved("Cars\n"), ["skiprows=1"]),
        (saved("Cars\n", sep=";"), ["skiprows=1", 'sep=";"']),
        (saved(weight="{:,}".format), ['thousands=","']),
        (saved(weight=lambda w: f"{w:,}".replace(",", " ")), ['thousands=" "']),
        (saved(na_rep="?"), ["na_values=['?']"]),
        (saved(na_rep="-999"), ["na_values=['-999']"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_misread_file_gets_the_arguments_that_mend_it(text, steps):
    for known, step in enumerate(steps):
        table = pd.read_csv(StringIO(text), **eval(f"dict({', '.join(steps[:known])})"))
        with pytest.raises(ValueError, match=re.escape(step)):
            check_table(table, *CARS)
    data = check_table(pd.read_csv(StringIO(text), **eval(f"dict({', '.join(steps)})")), *CARS)
    assert data[["weight", "mpg"]].equals(load_cars()[["weight", "mpg"]])


@pytest.mark.parametrize(
    "write",
    ["${:,.0f}".format, "{:.2f} €".format, lambda v: f"{v:_.2f} €".translate({95: 46, 46: 44})],
)
def test_the_advice_for_a_price_is_code_that_mends_it(write):
    prices = load_cars()["mpg"].round() * 12_345
    names = {"table": load_cars().assign(mpg=prices.map(write)), "pd": pd}
    with pytest.raises(ValueError, match="remove the signs") as caught:
        check_table(names["table"], *CARS)
    exec(str(caught.value).split("\n", 1)[1], names)
    assert (check_table(names["table"], *CARS)["mpg"] == prices).all()


def test_the_advice_for_a_price_never_reads_3m_as_3():
    table = load_cars().assign(mpg=lambda cars: cars["mpg"].map("${:.1f}M".format))
    with pytest.raises(ValueError, match="remove the signs") as caught:
        check_table(table, *CARS)
    exec(str(caught.value).split("\n", 1)[1], {"table": table, "pd": pd})
    with pytest.raises(ValueError, match=r"\dM"):
        check_table(table, *CARS)


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        ({"mpg": lambda c: c["origin"]}, {}, "names a class, set classify = True"),
        ({"mpg": lambda c: c["mpg"] > 20}, {}, "only two values.*classify = True"),
        ({"mpg": lambda c: 1 * (c["mpg"] > 20)}, {}, "only two values"),
        ({"mpg": 3}, {}, "3 in every row"),
        ({}, {"classify": True}, "too few rows.*classify = False"),
        ({"weight": lambda c: c["origin"]}, {}, "from `numbers` to `categories`"),
        ({"weight": pd.Timestamp("2020")}, {}, "Convert dates"),
        ({"weight": np.nan}, {}, "is empty"),
        ({"weight": np.inf}, {}, "holds inf"),
        ({}, {"time": "origin"}, "needs a date or a year"),
        ({"weight": "2020-03-01"}, {}, "Convert dates"),
        ({}, {"time": "when"}, "no column 'when', only .*'mpg'"),
        ({"when": lambda c: 12310000 + c["year"]}, {"time": "when"}, "with its format="),
        ({"when": lambda c: pd.to_datetime(c["year"])}, {"time": "when"}, "with its format="),
        ({}, {"group": "horsepower"}, "has gaps"),
        ({"mpg": lambda c: c["mpg"][:20]}, {}, "20 rows have a target"),
    ],
)
def test_settings_that_do_not_suit_the_table_are_named(change, settings, message):
    with pytest.raises(ValueError, match=message):
        check_table(load_cars().assign(**change), *CARS, **settings)


def test_the_target_is_no_input():
    with pytest.raises(ValueError, match="no column twice"):
        check_table(load_cars(), "mpg", ["weight", "mpg"], [])


def test_each_unfair_split_is_named(capsys):
    def said(*split, **settings):
        check_split(*split, **settings)
        return capsys.readouterr().out

    cars = load_cars()
    train, test = train_test_split(cars, random_state=0)
    early, late = cars[cars["year"] < 1980], cars[cars["year"] >= 1980]
    folds, by_year = list(KFold(3).split(train)), GroupKFold(3).split(early, groups=early["year"])
    assert said(train, test, folds).startswith("✓")
    assert said(early, late, list(by_year), group="year").startswith("✓")
    assert "not attempted" in said(..., ..., ...)
    assert "100 rows are on both sides" in said(cars, test, folds)
    assert "must be a list" in said(train, test, KFold(3))
    assert "from train, not from data" in said(train, test, list(KFold(3).split(cars)))
    assert "in the test, it trains on year 1982" in said(train, test, folds, time="year")
    assert "13 values of 'year', your `group`, are on both" in said(
        train, test, folds, group="year"
    )
    assert "need the column 'year'" in said(train[["mpg"]], test, folds, time="year")
    within_a_year = list(TimeSeriesSplit(4).split(early))
    assert "in round 1 of the folds" in said(early, late, within_a_year, time="year")
