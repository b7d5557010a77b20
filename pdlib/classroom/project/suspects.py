"""Find what makes a table's scores too good: leaks, identifiers and repeated rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

ALMOST_ALL = 0.9999
MOST_ROWS = 5000  # an exact rule shows on a sample


def _explains(inputs: pd.DataFrame, target: pd.Series) -> bool:
    enough = len(inputs) > 2 * inputs.shape[1] > 0
    return enough and LinearRegression().fit(inputs, target).score(inputs, target) > ALMOST_ALL


def _formula(inputs: pd.DataFrame, target: pd.Series) -> list[str]:
    """Return the few inputs whose weighted sum is the target, or nothing."""
    inputs = (inputs - inputs.mean()) / inputs.std().replace(0, 1)
    if not _explains(inputs, target):
        return []
    for name in list(inputs):
        if _explains(inputs.drop(columns=name), target):
            inputs = inputs.drop(columns=name)
    return list(inputs)


def _gives_class(column: pd.Series, target: pd.Series) -> bool:
    """Return whether this input alone gets nearly all of each class right, on unseen rows."""
    codes = pd.factorize(column, sort=True)[0][:, None]
    folds = KFold(5, shuffle=True, random_state=0)
    said = cross_val_predict(DecisionTreeClassifier(), codes, target.astype(str), cv=folds)
    return (target.astype(str) == said).groupby(target).mean().min() > 0.98


def giveaways(
    data: pd.DataFrame, target: str, numbers: list[str], categories: list[str], classify: bool
) -> list[str]:
    """Return the inputs from which the target follows almost exactly."""
    data = data.sample(min(len(data), MOST_ROWS), random_state=0)
    if classify:
        return [name for name in numbers + categories if _gives_class(data[name], data[target])]
    values = data[[*numbers, target]].astype(float)
    values = values.loc[:, (values.isna().mean() < 0.2) | (values.columns == target)].dropna()
    inputs, y = values.drop(columns=target), values[target]
    found = _formula(inputs, y)
    if not found and (y > 0).all():  # a product is a sum of logarithms
        found = _formula(np.log(inputs.loc[:, (inputs > 0).all()]), np.log(y))
    for name in numbers:  # the target in another unit, or on another scale
        pair = data[[name, target]].astype(float).dropna()
        if len(pair) > 20 and abs(pair.corr("spearman").iloc[0, 1]) > ALMOST_ALL:
            found.append(name)
    return list(dict.fromkeys(found))


def is_identifier(column: pd.Series) -> bool:
    """Return whether a column names or counts its rows, and measures nothing."""
    if column.dtype.kind not in "iuf":
        return column.dtype.kind != "M" and column.nunique() > len(column) / 2
    counts_up = column.max() - column.min() < 2 * len(column) or column.is_monotonic_increasing
    return column.is_unique and (column % 1 == 0).all() and counts_up


def doubts(data: pd.DataFrame, inputs: list[str], group: str | None) -> Iterator[str]:
    """Say which inputs are identifiers, and which rows could lie on both sides of a split."""
    for name in inputs:
        if name == group or is_identifier(data[name]):
            yield (
                f"{name!r} seems to be a name or a row number, which is new in every new case. "
                "Drop it, or move it to `numbers` if it measures something."
            )
    row_numbers = [name for name in data if data[name].is_unique and is_identifier(data[name])]
    if repeats := data.drop(columns=row_numbers).duplicated().sum():
        which = f"table.columns.drop({row_numbers})" if row_numbers else ""
        yield (
            f"Rows that repeat an earlier row: {repeats}. Copies can land in both the training "
            f"set and the test set. If these are copies, remove them: "
            f"table = table.drop_duplicates({which})"
        )
