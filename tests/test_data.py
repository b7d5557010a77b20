"""The bundled tables."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.datasets import load_breast_cancer

import pdlib
from pdlib import load_half_hourly_demand, load_peak_demand, load_tumors
from pdlib._paths import DATA

FOLDER = os.environ.get("PDLIB_REFERENCE_FOLDER")


def test_half_hourly_table():
    table = load_half_hourly_demand()
    assert table.shape == (52_608, 4)
    assert list(table) == ["temperature", "hour", "workday", "demand"]
    assert table.notna().all(axis=None)
    assert sorted(table["hour"].unique()) == list(np.arange(48) / 2)


def test_days_are_local_so_the_clocks_change_twice_a_year():
    sizes = load_half_hourly_demand().groupby(lambda time: time.date()).size()
    assert sizes.value_counts().to_dict() == {48: 1090, 46: 3, 50: 3}
    for size, month in (46, 10), (50, 4):
        for day in sizes.index[sizes == size]:
            assert (day.month, day.isoweekday()) == (month, 7) and day.day <= 7


def test_half_hours_are_evenly_spaced_and_can_be_sliced_by_year():
    table = load_half_hourly_demand()
    assert set(table.index.diff()[1:]) == {pd.Timedelta(minutes=30)}
    assert len(table.loc[:"2013"]) == 731 * 48


def test_a_workday_is_a_weekday_and_no_holiday():
    raw = pd.read_csv(DATA / "victoria_half_hourly.csv.gz")
    weekday = pd.to_datetime(raw["time"].str[:10]).dt.day_of_week < 5
    assert list(load_half_hourly_demand()["workday"]) == list(weekday & (raw["holiday"] == 0))
    christmas_week = load_peak_demand().loc["2013-12-23":"2013-12-29", "workday"]
    assert list(christmas_week) == [True, True, False, False, True, False, False]


def test_daily_table_holds_each_days_maxima():
    days, rows = load_peak_demand(), load_half_hourly_demand()
    assert days.index.name == "date"
    assert list(days.index) == list(pd.date_range("2012-01-01", "2014-12-31"))
    columns = ["temperature", "demand"]
    np.testing.assert_array_equal(days[columns], rows[columns].resample("D").max())


@pytest.mark.skipif(not FOLDER, reason="needs PDLIB_REFERENCE_FOLDER")
def test_daily_table_equals_the_reference():
    days, reference = load_peak_demand(), pd.read_csv(Path(FOLDER, "data", "victoria_daily.csv"))
    assert list(days.index.strftime("%Y-%m-%d")) == list(reference["date"])
    for column in "temperature", "demand":
        np.testing.assert_allclose(days[column], reference[column], rtol=0, atol=1e-9)


def test_seven_inputs_need_one_row_for_each_day():
    days = load_peak_demand()
    with pytest.raises(ValueError, match="2012-01-06 more than once"):
        pdlib.seven_inputs(pd.concat([days, days[5:6]]))
    with pytest.raises(ValueError, match="daily rows"):
        pdlib.seven_inputs(days[::7])
    with pytest.raises(ValueError, match="a date for each row"):
        pdlib.seven_inputs(days.reset_index())


def test_seven_inputs_pair_the_days_in_any_order_and_across_gaps():
    days = load_peak_demand()
    X, y = pdlib.seven_inputs(days.drop(days.index[9]).sample(frac=1, random_state=0))
    assert X.index.equals(y.index) and len(y) == len(days) - 3
    assert_frame_equal(X, pdlib.seven_inputs(days)[0].loc[X.index])


def test_malignant_tumors_are_labelled_plus_one():
    tumors, source = load_tumors(), load_breast_cancer()
    np.testing.assert_array_equal(tumors.drop(columns="label"), source.data)
    malignant = source.target_names[source.target] == "malignant"
    np.testing.assert_array_equal(tumors["label"], np.where(malignant, 1, -1))


def test_loading_works_from_any_folder(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(pdlib.__file__).parents[1])}
    command = [sys.executable, "-c", "import pdlib; print(len(pdlib.load_peak_demand()))"]
    assert subprocess.check_output(command, cwd=tmp_path, env=environment).strip() == b"1096"


@pytest.mark.parametrize("load", [load_peak_demand, load_half_hourly_demand, load_tumors])
def test_edits_do_not_reach_the_next_caller(load):
    before, edited = load().copy(deep=True), load()
    edited.iloc[:, 0] = -1.0
    edited["extra"] = 1
    edited.index.name = "renamed"
    edited.attrs.get("units", {}).clear()
    assert_frame_equal(load(), before)
    assert load is load_tumors or load().attrs["units"] == {"temperature": "°C", "demand": "GW"}
