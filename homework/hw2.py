"""Made-up wheat fields: the true degree, the column that leaks, and the inputs that matter."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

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

LARGE: Ranges = {
    "altitude": (100, 900),
    "rain": (200, 700),
    "sunshine": (400, 900),
    "calcium": (1000, 4000),
    "potassium": (80, 380),
    "seeds": (200, 500),
}
SMALL: Ranges = {
    "nitrogen": (0.1, 0.3),
    "salt": (0.01, 0.09),
    "clay": (0.1, 0.4),
    "moisture": (0.15, 0.35),
    "weeds": (0, 0.2),
    "stones": (0, 0.15),
}
RANGES = dict(sorted((LARGE | SMALL).items()))
PLOTS, FIELDS, ON_TIME, HIDDEN = 80, 120, 30, 3000

# Training and validation errors at four sizes, as multiples of the noise's variance.
LEARNING_CURVES = {
    "more data": ([0.1, 0.2, 0.35, 0.5], [9, 6, 4, 2.6]),
    "richer model": ([2.5, 2.8, 2.95, 3], [3.9, 3.4, 3.15, 3.1]),
    "finished": ([0.6, 0.8, 0.92, 0.98], [1.9, 1.35, 1.13, 1.05]),
    "leak": ([0.12, 0.16, 0.18, 0.19], [0.38, 0.27, 0.22, 0.2]),
}
SPLITS = [
    {
        "story": "Each farm owns about ten of the fields, and a farm's fields are very much alike. "
        "The model will be sold to farms that are not in the table.",
        "help": "fields of the same farm, which let it recognize the farm",
        "cure": "Keep all the fields of a farm in one fold (`GroupKFold`)",
    },
    {
        "story": "The rows come from twenty years, and harvests drift slowly from year to year. "
        "The model will always be used for the year that comes next.",
        "help": "fields of the same year and of later years, which tell it where the drift went",
        "cure": "Fit on earlier years, and score on the year after them (`TimeSeriesSplit`)",
    },
]


def bugs(test_size: int) -> list[Bug]:
    return every_bug(
        "colleague_report(X, y)",
        [
            [f"parts = train_test_split(X, y, test_size={test_size}, random_state=0)"],
            ["X_rest, X_test, y_rest, y_test = parts"],
            ["model = make_pipeline(StandardScaler(), Ridge())", "model = make_pipeline(Ridge())"],
            [
                'grid = {"ridge__alpha": np.logspace(-3, 3, 7)}',
                'grid = {"ridge__alpha": np.linspace(0.001, 1000, 7)}',
            ],
            ["cv = KFold(n_splits=5, shuffle=True, random_state=0)", "cv = KFold(n_splits=5)"],
            ['search = GridSearchCV(model, grid, cv=cv, scoring="neg_mean_squared_error")'],
            ["search.fit(X_rest, y_rest)", "search.fit(X, y)"],
            [
                "validation = -search.best_score_",
                'validation = -search.cv_results_["mean_test_score"].mean()',
            ],
            [
                "test = mean_squared_error(y_test, search.predict(X_test))",
                "test = mean_squared_error(y_rest, search.predict(X_rest))",
            ],
            ["return validation, test"],
        ],
    )


def _errors(model: Pipeline, X: pd.DataFrame, y: pd.Series, folds: KFold) -> np.ndarray:
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")


def _trial(rng: Generator, degree: int) -> pd.DataFrame:
    """Return a sorted table whose true curve is a polynomial of the given degree."""
    table, z = measurements(rng, {"fertilizer": (0, 200)}, PLOTS)
    shape = [rng.uniform(6, 8), 1, *rng.uniform(-0.4, 0.4, degree - 2), signed(rng, 1.3, 1.7)]
    truth = np.polynomial.Legendre(shape)(z["fertilizer"])
    table["harvest"] = (truth + rng.normal(0, 0.4, PLOTS)).round(2)
    return table.sort_values("fertilizer", kind="stable")


def _learning_table(rng: Generator, diagnoses: list[str], floor: float) -> str:
    rows = []
    for team, diagnosis in zip("ABCD", diagnoses, strict=True):
        curves = floor * rng.uniform(0.98, 1.02) * np.array(LEARNING_CURVES[diagnosis])
        for kind, errors in zip(["training", "validation"], curves, strict=True):
            rows.append(f"| {team} | {kind} | " + " | ".join(f"{e:.2f}" for e in errors) + " |")
    return "\n".join(rows)


def _ties(rng: Generator) -> list[tuple[list[list[float]], int]]:
    """Return tables of fold errors, each with the lowest degree that ties with its best."""
    cases = []
    for answer in shuffled(rng, [1, 2, 3, 4]):
        count = pick(rng, [8, 10, 12])
        luck = rng.normal(size=(5, count))
        luck = (luck - luck.mean(axis=1, keepdims=True)) / luck.std(axis=1, ddof=1, keepdims=True)
        behind = np.where(np.arange(1, 6) < answer, 2.6, 1.5)  # in standard errors
        gaps = 0.05 * (luck + behind[:, None] / np.sqrt(count))
        gaps[3] = 0  # degree 4 is the best
        cases.append(((rng.uniform(1, 3, count) + gaps).round(4).tolist(), answer))
    return cases


def draw(rng: Generator) -> Scenario:
    true_degree = pick(rng, [2, 3, 4, 5])
    trial = _trial(rng, true_degree)
    count, state = pick(rng, [8, 10]), int(rng.integers(10, 100))
    folds = KFold(count, shuffle=True, random_state=state)
    errors = [
        _errors(
            make_pipeline(MinMaxScaler((-1, 1)), PolynomialFeatures(degree), LinearRegression()),
            trial[["fertilizer"]],
            trial["harvest"],
            folds,
        )
        for degree in range(1, 9)
    ]
    gains = errors - min(errors, key=np.mean)
    tied = gains.mean(axis=1) <= 2 * gains.std(axis=1, ddof=1) / np.sqrt(count)

    # Two inputs with small numbers matter, so that a lasso without a scaler misses them.
    useful = sorted(shuffled(rng, LARGE)[:2] + shuffled(rng, SMALL)[:2])
    leaking = pick(rng, [name for name in RANGES if name not in useful])
    table, z = measurements(rng, RANGES, FIELDS + ON_TIME + HIDDEN)
    truth = rng.uniform(8, 9) + sum(signed(rng, 0.9, 1.1) * z[name] for name in useful)
    for a, b in shuffled(rng, combinations(useful, 2))[:2]:
        truth += signed(rng, 0.9, 1.1) * z[a] * z[b]
    truth -= rng.uniform(1.1, 1.3) * z[pick(rng, useful)] ** 2
    table["harvest"] = (truth + rng.normal(0, rng.uniform(0.37, 0.43), len(table))).round(2)
    noise = rmse((table["harvest"] - truth)[-HIDDEN:])

    # The leaking column keeps its own values, put nearly in the order of the harvests.
    fields, on_time = table[:FIELDS].copy(), table[FIELDS:-HIDDEN]
    order = (pick(rng, [-1, 1]) * fields["harvest"] + rng.normal(0, 0.1, FIELDS)).argsort()
    fields.loc[order, leaking] = np.sort(fields[leaking])
    names, honest = list(RANGES), [name for name in RANGES if name != leaking]
    line = make_pipeline(StandardScaler(), LinearRegression()).fit(fields[names], fields["harvest"])
    rich = pick(rng, [2, 3])
    by_alpha = {
        alpha: _errors(
            make_pipeline(StandardScaler(), PolynomialFeatures(rich), Ridge(alpha)),
            fields[honest],
            fields["harvest"],
            folds,
        ).mean()
        for alpha in [0.1, 1, 10, 100, 1000]
    }

    diagnoses, floor = shuffled(rng, LEARNING_CURVES), round(rng.uniform(0.3, 0.9), 1)
    test_size = int(rng.integers(30, 51))
    possible = bugs(test_size)
    values = {
        "plots": PLOTS,
        "fields": FIELDS,
        "on_time": ON_TIME,
        "hidden": HIDDEN,
        "count": count,
        "state": state,
        "errors": np.round(errors, 6).tolist(),
        "true_degree": true_degree,
        "chosen_degree": tied.argmax() + 1,
        "ties": _ties(rng),
        "floor": floor,
        "learning_table": _learning_table(rng, diagnoses, floor),
        "advice": dict(zip("ABCD", diagnoses, strict=True)),
        "leaking": leaking,
        "promised_rmse": np.sqrt(_errors(line, fields[names], fields["harvest"], folds).mean()),
        "real_rmse": rmse(on_time["harvest"] - line.predict(on_time[names])),
        "rich": rich,
        "best_alpha": min(by_alpha, key=by_alpha.__getitem__),
        "rescued_rmse": np.sqrt(min(by_alpha.values())),
        "useful": useful,
        "test_size": test_size,
        "bugs": possible,
        "bug": pick(rng, possible),
        "split": pick(rng, SPLITS),
        "par": round(1.2 * noise, 3),
        "halfway": round(1.7 * noise, 3),
    }
    tables = {"trial.csv": trial, "fields.csv": fields, "on_time.csv": on_time}
    return Scenario(tables, table[-HIDDEN:], values)
