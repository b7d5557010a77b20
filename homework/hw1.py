"""The dust in a made-up town: which input bends, which interacts, and where the factory is."""

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LinearRegression

from homework.scenario import (
    Bug,
    Ranges,
    Scenario,
    every_bug,
    measurements,
    pick,
    rmse,
    shuffled,
    signed,
)

RANGES: Ranges = {
    "temperature": (0, 30),
    "humidity": (30, 90),
    "wind": (2, 42),
    "traffic": (20, 70),
}
DAYS, HIDDEN = 400, 3000


def bugs(pair: list[str], degree: int) -> list[Bug]:
    return every_bug(
        "colleague_rmse(old, new)",
        [
            [f"names = {pair}".replace("'", '"')],
            ["scaler = MinMaxScaler((-1, 1)).fit(old[names])"],
            ["old_scaled = scaler.transform(old[names])"],
            [
                "new_scaled = scaler.transform(new[names])",
                "new_scaled = scaler.fit_transform(new[names])",
            ],
            [
                f"model = make_pipeline(PolynomialFeatures({degree}), LinearRegression())",
                f"model = make_pipeline(PolynomialFeatures({degree - 1}), LinearRegression())",
            ],
            ['model.fit(old_scaled, old["dust"])', 'model.fit(new_scaled, new["dust"])'],
            [
                'residuals = new["dust"] - model.predict(new_scaled)',
                'residuals = old["dust"] - model.predict(old_scaled)',
            ],
            [
                "return np.sqrt(np.mean(residuals**2))",
                "return np.mean(np.sqrt(residuals**2))",
            ],
        ],
    )


def draw(rng: Generator) -> Scenario:
    curved, interacting, *others = shuffled(rng, RANGES)
    bend, turn = signed(rng, 22, 26), rng.uniform(-0.3, 0.3)
    slope, tilt = signed(rng, 8, 10), signed(rng, 15, 18)
    factory = int(rng.integers(360))

    table, z = measurements(rng, RANGES, DAYS + HIDDEN)
    table["direction"] = rng.integers(360, size=len(table))
    table["workday"] = (rng.random(len(table)) < 0.65).astype(int)
    truth = (
        rng.uniform(115, 135)
        + bend * (z[curved] - turn) ** 2
        + (slope + tilt * table["workday"]) * z[interacting]
        + rng.uniform(14, 18) * table["workday"]
        + rng.uniform(10, 12) * np.cos(np.radians(table["direction"] - factory))
        + signed(rng, 4, 7) * z[others[0]]
        + signed(rng, 4, 7) * z[others[1]]
        + signed(rng, 8, 9) * z[others[0]] * z[others[1]]  # only the challenge needs this
    )
    table["dust"] = (truth + rng.normal(0, rng.uniform(2.8, 3.2), len(table))).round(1)
    air, hidden = table[:DAYS], table[DAYS:]
    noise = rmse((table["dust"] - truth)[DAYS:])

    names = list(RANGES)
    line = LinearRegression().fit(air[names], air["dust"])
    up, down = shuffled(rng, RANGES)[:2]
    rise, fall = shuffled(rng, range(3, 10))[:2]
    known = pick(rng, [0, 1])
    old, new = air[air["workday"] == known], air[air["workday"] != known]
    moved = LinearRegression().fit(old[names], old["dust"])

    pair, degree = shuffled(rng, RANGES)[:2], pick(rng, [2, 3, 4])
    possible = bugs(pair, degree)
    low, high = RANGES[curved]
    half = np.ptp(RANGES[interacting]) / 2
    values = {
        "days": DAYS,
        "hidden": HIDDEN,
        "up": up,
        "down": down,
        "rise": rise,
        "fall": fall,
        "change": rise * line.coef_[names.index(up)] - fall * line.coef_[names.index(down)],
        "worst_day": (air["dust"] - line.predict(air[names])).idxmax(),
        "known": known,
        "old_kind": ["days off", "workdays"][known],
        "new_kind": ["workdays", "days off"][known],
        "moved_rmse": rmse(new["dust"] - moved.predict(new[names])),
        "baseline_rmse": rmse(new["dust"] - old["dust"].mean()),
        "curved": curved,
        "shape": "valley" if bend > 0 else "hill",
        "turning_point": (low + high + turn * (high - low)) / 2,
        "turning_tolerance": 0.06 * (high - low),
        "low": low,
        "high": high,
        "beyond": "rise" if bend > 0 else "fall",
        "factory": factory,
        "interacting": interacting,
        "slope_off": slope / half,
        "slope_work": (slope + tilt) / half,
        "slope_tolerance": 4 / half,
        "last_pattern": " × ".join(others),
        "pair": pair,
        "degree": degree,
        "bugs": possible,
        "bug": pick(rng, possible),
        "noise": noise,
        "par": round(1.12 * noise, 2),
        "halfway": round(1.7 * noise, 2),
    }
    return Scenario({"air.csv": air}, hidden, values)
