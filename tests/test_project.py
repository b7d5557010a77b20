"""The project notebook is right on other tables, with only its settings cell changed."""

import json
import re
from copy import deepcopy

import numpy as np
import pytest
from lessons import LESSONS
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

from pdlib import load_peak_demand
from pdlib._cells import tags_of
from tools.lessons.build import execute

RESULTS = """
import json
print(json.dumps({
    "scores": final.to_numpy().tolist(), "train": train[target].tolist(),
    "test": test[target].tolist(), "folds": [[a.tolist(), b.tolist()] for a, b in folds],
}))
"""
TUMORS = """
from sklearn.datasets import load_breast_cancer
table = load_breast_cancer(as_frame=True).frame
table.index = np.arange(len(table)) % 7  # labels that repeat
table["cost $ in $"] = table["mean area"] * 1e-7
table["kind"] = pd.Categorical(table["target"].map({0: "malignant", 1: "benign"}))
table["code"] = np.arange(len(table))  # a category that is new in every row
table["mean radius"] = table["mean radius"].astype("Float64").mask(table["code"] % 90 == 0)
table["kind"] = table["kind"].mask(table["code"] % 50 == 1)
table["cost $ in $"] = table["cost $ in $"].mask(table["code"] % 100 == 2)
target, unit, time = "cost $ in $", "$", None
numbers, categories = ["mean radius"], ["kind", "code"]
"""


def run(change):
    cells = deepcopy([cell for cell in LESSONS["project.ipynb"].cells if cell.cell_type == "code"])
    (settings,) = (cell for cell in cells if "settings" in tags_of(cell))
    settings.source = change(settings.source)
    *done, last = execute([*cells, new_code_cell(RESULTS)])
    assert not [out for cell in done for out in cell.outputs if out.get("name") == "stderr"]
    return json.loads(last.outputs[0].text)


def test_a_demand_file_in_fahrenheit_and_megawatts_is_split_by_time(tmp_path):
    days, file = load_peak_demand(), tmp_path / "mine.csv"
    mine = days.assign(temperature=days["temperature"] * 1.8 + 32, demand=days["demand"] * 1000)
    mine.rename(columns={"temperature": "Temp (°F)", "demand": "Load (MW)"}).to_csv(file)

    def uncomment(source):  # the cell's own example, on rows in no order
        source = re.sub(r"(?m)^# (?=\w.* = )", "", source).replace("mine.csv", file.as_posix())
        return source + "\ntable = table.sample(frac=1, random_state=0)"

    assert np.shape(run(uncomment)["scores"]) == (3, 1)  # the test stays closed
    found = run(lambda source: uncomment(source) + "\nopen_test = True")
    train, test = np.array(found["train"]), np.array(found["test"])
    assert np.allclose(np.r_[train, test], mine["demand"])
    assert all(max(rows) < min(held) for rows, held in found["folds"])
    mean, line, winner = np.array(found["scores"])[:, 1]
    assert mean == pytest.approx(np.sqrt(np.mean((test - train.mean()) ** 2)))
    assert 200 < winner < 0.7 * line


def test_a_messy_table_with_a_tiny_target():
    found = run(lambda source: source + TUMORS)
    assert len(found["train"]) + len(found["test"]) == 569 - 6
    mean, line, winner = np.array(found["scores"])[:, 1]
    assert 0 < winner < line < mean / 2 < 1e-4


def test_rows_of_one_time_are_never_split():
    years = "\ntime = 'year'; numbers = ['weight']; table['mpg'] = table['year']; alphas = [1]"
    found = run(lambda source: source + years)
    train = np.array(found["train"])
    assert train.max() < min(found["test"])
    assert all(train[rows].max() < train[held].min() for rows, held in found["folds"])


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ('table["weight"] = table["weight"].astype(str).replace("3504", "?")', r"holds '\?'"),
        ('numbers.append("mpg")', "no column twice"),
        ('time = "origin"', "needs a date or a year"),
        ('time = "when"; table[time] = 12310000 + table["year"]', "with its format="),
        ('time = "when"; table[time] = pd.to_datetime(table["year"])', "with its format="),
        ('table.loc[::9, "displacement"] = -999', "holds '-999"),
        ("table = table[:20]", "20 rows have a target"),
    ],
)
def test_settings_that_do_not_suit_the_table_are_named(addition, message):
    with pytest.raises(CellExecutionError) as caught:
        run(lambda source: f"{source}\n{addition}")
    assert caught.value.ename == "ValueError" and re.search(message, caught.value.evalue)
