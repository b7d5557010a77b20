"""A made-up tile factory: how wiggly a curve is, which inputs crack a tile, and at what cost."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit
from sklearn.compose import TransformedTargetRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import StandardScaler

from homework.scenario import (
    Bug,
    Ranges,
    Scenario,
    every_bug,
    measurements,
    pick,
    shuffled,
    signed,
)

RANGES: Ranges = {
    "temperature": (900, 1300),
    "minutes": (30, 90),
    "moisture": (0.02, 0.08),
    "pressure": (200, 500),
    "thickness": (6, 12),
}
SAMPLES, TILES, HIDDEN = 90, 1500, 10_000
SIGMAS = [1, 3, 10, 30, 100, 300]
DANGERS = {  # how likely a crack is, up to a shift and a scale, from two scaled inputs
    "outside an oval": lambda a, b: a**2 + b**2,
    "inside an oval": lambda a, b: -np.sqrt(a**2 + b**2),
    "in two opposite corners": lambda a, b: a * b,
}


def bugs(false_alarm: int, miss: int) -> list[Bug]:
    return every_bug(
        "colleague_scores(X, y)",
        [
            ["powers = PolynomialFeatures(2)"],
            ["model = make_pipeline(StandardScaler(), powers, LogisticRegression())"],
            ["cv = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)"],
            [
                'both = cross_val_predict(model, X, y, cv=cv, method="predict_proba")',
                "both = model.fit(X, y).predict_proba(X)",
            ],
            ["chances = both[:, 1]", "chances = both[:, 0]"],
            [f"threshold = {false_alarm} / ({false_alarm} + {miss})", "threshold = 1 / 2"],
            ["said = np.where(chances > threshold, 1, -1)"],
            ["recall = recall_score(y, said)", "recall = recall_score(said, y)"],
            ["precision = precision_score(y, said)", "precision = np.mean(said == y)"],
            ["return recall, precision"],
        ],
    )


def _samples(rng: Generator) -> pd.DataFrame:
    """Return strengths that follow a wave, whose length decides the best bandwidth."""
    table, z = measurements(rng, {"temperature": RANGES["temperature"]}, SAMPLES)
    wave = np.sin(np.pi * pick(rng, [0.6, 2, 6]) * z["temperature"] + rng.uniform(0, 2 * np.pi))
    table["strength"] = (rng.uniform(35, 60) + 6 * wave + rng.normal(0, 1.5, SAMPLES)).round(1)
    return table


def _sigma_rmse(samples: pd.DataFrame, sigma: float, folds: KFold) -> float:
    kernel = KernelRidge(kernel="rbf", gamma=1 / (2 * sigma**2), alpha=0.1)
    model = TransformedTargetRegressor(kernel, transformer=StandardScaler())
    X, y = samples[["temperature"]], samples["strength"]
    scores = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")
    return float(np.sqrt(-scores.mean()))


def draw(rng: Generator) -> Scenario:
    sigma, center = pick(rng, [10, 20, 25, 50]), 10 * int(rng.integers(98, 110))
    intercept, first, second = int(rng.integers(35, 60)), *shuffled(rng, range(4, 13))[:2]
    samples, state = _samples(rng), int(rng.integers(10, 100))
    folds = KFold(5, shuffle=True, random_state=state)
    by_sigma = [_sigma_rmse(samples, each, folds) for each in SIGMAS]

    pair, danger = sorted(shuffled(rng, RANGES)[:2]), pick(rng, DANGERS)
    table, z = measurements(rng, RANGES, TILES + HIDDEN)
    a, b = (signed(rng, 0.9, 1.1) * (z[name] - rng.uniform(-0.1, 0.1)) for name in pair)
    risk = DANGERS[danger](a, b)
    chance = expit(3 * (risk - risk.quantile(0.92)) / risk.std())
    table["label"] = np.where(rng.random(len(table)) < chance, 1, -1)
    tiles, hidden = table[:TILES], table[TILES:]

    false_alarm = pick(rng, [2, 3, 4, 5])
    miss = false_alarm * int(rng.integers(9, 14))
    cracked, alarm = hidden["label"] == 1, chance[TILES:] > false_alarm / (false_alarm + miss)
    lowest_cost = np.mean(miss * (cracked & ~alarm) + false_alarm * (~cracked & alarm))

    batch, bad = 1000 * int(rng.integers(3, 8)), 20 * int(rng.integers(5, 12))
    recall, precision = pick(rng, [60, 70, 80, 90]), pick(rng, [20, 25, 40])
    found = bad * recall // 100
    false_alarms = found * 100 // precision - found
    possible = bugs(false_alarm, miss)
    values = {
        "samples": SAMPLES,
        "tiles": TILES,
        "hidden": HIDDEN,
        "sigma": sigma,
        "gamma": 1 / (2 * sigma**2),
        "center": center,
        "other_center": center + 3 * sigma,
        "between": center + sigma,
        "intercept": intercept,
        "first": first,
        "second": second,
        "near_forecast": intercept + first * np.exp(-1 / 2) - second * np.exp(-2),
        "sigmas": SIGMAS,
        "state": state,
        "sigma_rmses": by_sigma,
        "best_sigma": SIGMAS[np.argmin(by_sigma)],
        "mean_strength": samples["strength"].mean(),
        "constant": int(rng.integers(3, 13)),
        "pair": pair,
        "danger": danger,
        "share": cracked.mean(),
        "batch": batch,
        "bad": bad,
        "recall": recall,
        "precision": precision,
        "missed": bad - found,
        "false_alarms": false_alarms,
        "accuracy": 1 - (bad - found + false_alarms) / batch,
        "lazy_accuracy": 1 - bad / batch,
        "bill": miss * (bad - found) + false_alarm * false_alarms,
        "lazy_bill": miss * bad,
        "false_alarm": false_alarm,
        "miss": miss,
        "bugs": possible,
        "bug": pick(rng, possible),
        "par": round(1.2 * lowest_cost, 3),
        "halfway": round(1.6 * lowest_cost, 3),
    }
    return Scenario({"samples.csv": samples, "tiles.csv": tiles}, hidden, values)
