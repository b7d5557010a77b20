"""A unit is shown only for values that are in it."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pdlib import load_half_hourly_demand, load_peak_demand, seven_inputs
from pdlib._units import unit_of

DAYS = load_peak_demand()
y = DAYS["demand"]
KEPT = {
    "rows": y.loc["2013"],
    "shuffled": DAYS.sample(50, random_state=0)["demand"],
    "renumbered": DAYS.reset_index()["demand"],
    "one-column table": DAYS[["demand"]],
    "shifted": y.shift(),
    "seven inputs": seven_inputs(DAYS)[1],
    "half hours": load_half_hourly_demand()["demand"][:48],
    "pickled": pickle.loads(pickle.dumps(y)),
}
LOST = {
    "log": np.log(y),
    "MW": y * 1000,
    "assigned": DAYS.assign(demand=y * 1000)["demand"],
    "standardized": (y - y.mean()) / y.std(),
    "Fahrenheit": DAYS["temperature"] * 1.8 + 32,
    "seven inputs in MW": seven_inputs(DAYS.assign(demand=y * 1000))[1],
    "pickled": pickle.loads(pickle.dumps(y)) * 1000,
    "array": y.to_numpy(),
}


@pytest.mark.parametrize("case", KEPT)
def test_the_same_values_keep_their_unit(case):
    assert unit_of(KEPT[case]) == "GW"


@pytest.mark.parametrize("case", LOST)
def test_changed_values_lose_it(case):
    assert unit_of(LOST[case]) is None


def test_a_unit_that_the_user_states_is_believed():
    own, converted = pd.DataFrame({"demand": [1.0, 2.0]}), DAYS.assign(demand=y * 1000)
    own.attrs["units"] = {"demand": "GW"}
    converted.attrs["units"]["demand"] = "MW"
    assert [unit_of(table["demand"]) for table in (own, converted, DAYS)] == ["GW", "MW", "GW"]
