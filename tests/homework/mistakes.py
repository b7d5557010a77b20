"""Usual mistakes, and other right answers, as (question, text in the key, what replaces it)."""

MISTAKES = {
    "hw1": [
        ("q1", "+ (-", "+ ("),
        ("q1", "idxmax", "idxmin"),
        ("q2", '- seen["dust"].mean()', '- unseen["dust"].mean()'),
        ("q2", '- seen["dust"].mean()', '- air["dust"].mean()'),
        ("q2", '.fit(seen[measured], seen["dust"])', '.fit(air[measured], air["dust"])'),
        ("q2", "np.sqrt(np.mean(", "(np.mean("),
        ("q3", "residuals.corr", "(-residuals).corr"),
        ("q3", "(2 * of_square)", "of_square"),
        ("q4", "2 * np.pi * degrees / 360", "degrees"),
        ("q4", "/ 360", "/ 24"),
        ("q4", "2 * np.pi", "np.pi"),
        ("q4", "np.argmax", "np.argmin"),
        ("q5", "slope_off + ", ""),
        ("q5", 'air["workday"] * air[name]', 'air["workday"] + air[name]'),
        ("q7", "PolynomialFeatures(2)", "PolynomialFeatures(1)"),
        ("q7", "PolynomialFeatures(2)", "PolynomialFeatures(4)"),
        ("q7", 'compass(days["direction"])', 'days["direction"]'),
    ],
    "hw2": [
        ("q1", "-scores", "scores"),
        ("q1", "cv=folds", "cv=folds.n_splits"),
        ("q2", "row + 1", "row"),
        ("q2", "np.std(gains,", "np.std(table[row],"),
        ("q2", " / np.sqrt(len(gains))", ""),
        ("q2", " / np.sqrt(len(gains))", " / len(gains)"),
        ("q2", "2 * standard_error", "standard_error"),
        ("q2", "2 * standard_error", "0"),
        ("q3", '"richer model"', '"more data"'),
        ("q3", '"leak"', '"finished"'),
        ("q4", "np.sqrt(-scores.mean())", "-scores.mean()"),
        ("q4", "line.fit(fields[twelve], fields[", "line.fit(on_time[twelve], on_time["),
        ("q4", "min(without", "max(without"),
        ("q5", "np.logspace(-2, 4, 7)", "np.logspace(-3, -1, 3)"),
        ("q5", " if name != leaking", ""),
        ("q6", "StandardScaler(), Lasso(alpha)", "Lasso(alpha**2 * 30)"),
        ("q8", "[1, 2]", "[1]"),
        ("q8", "[useful]", "[twelve]"),
        ("q8", "[useful]", "[honest]"),
    ],
    "hw3": [
        ("q1", "np.sqrt(1 / (2 * ", "np.sqrt(1 / (1 * "),
        ("q1", "far_forecast = ", "far_forecast = 0 * "),
        ("q2", "1 / (2 * width**2)", "width"),
        ("q2", 'kernel="rbf", ', ""),
        ("q2", "TransformedTargetRegressor(kernel, transformer=StandardScaler())", "kernel"),
        ("q3", "np.sqrt(2) * x1", "2 * x1"),
        ("q3", "root = np.sqrt(2 * ", "root = np.sqrt(1 * "),
        ("q4", "max(by_pair", "min(by_pair"),
        ("q5", "raised - caught", "raised"),
        ("q5", "caught * 100 / ", "caught / 100 * "),
        ("q6", "(1 - chances) * ", ""),
        ("q6", "chances * repairs > (1 - chances) *", "chances > 0.5 + 0 *"),
        ("q8", "decide(final.predict_proba(new[pair])[:, 1], ", "final.predict(new[pair])  # "),
        ("q8", "PolynomialFeatures(2)", "PolynomialFeatures(1)"),
        ("q8", "[:, 1], ", "[:, 1], 1e9 * "),
    ],
}

OTHER_WAYS = {
    "hw1": [
        ("q4", "np.cos(angle), np.sin(angle)", "2 * np.sin(angle), 2 * np.cos(angle)"),
        ("q5", "[seven, ", "[air[measured], air[curved] ** 2, "),  # with no answer to q4
        ("q7", "MinMaxScaler((-1, 1)), PolynomialFeatures(2)", "PolynomialFeatures(2)"),
    ],
    "hw2": [
        ("q1", "MinMaxScaler((-1, 1))", "StandardScaler()"),
        ("q6", "StandardScaler(), Lasso(alpha)", "MinMaxScaler((-1, 1)), Lasso(alpha / 2)"),
        ("q8", "pd.concat([fields, on_time])", "fields"),
    ],
    "hw3": [
        ("q8", "[pair]", "[inputs]"),
        (
            "q8",
            "def alarms(new):\n    return ",
            "def alarms(new):\n"
            "    svm = make_pipeline(StandardScaler(), SVC(class_weight={1: 10}))\n"
            '    return svm.fit(tiles[pair], tiles["label"]).predict(new[pair])  # ',
        ),
    ],
}
