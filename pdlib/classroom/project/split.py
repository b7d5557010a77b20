"""Check that a student's test set and folds are a fair exam."""

from typing import Any

import numpy as np
import pandas as pd


def _leak(fit: pd.DataFrame, held: pd.DataFrame, time: str | None, group: str | None) -> str:
    """Return what is wrong with one split, or nothing."""
    if fit.empty or held.empty:
        return "one side has no rows"
    if shared := len(fit.index.intersection(held.index)):
        return f"{shared} rows are on both sides (if you reset the index, do not)"
    if time is not None and fit[time].max() >= held[time].min():
        return f"it trains on {time} {fit[time].max()}, and is scored on {held[time].min()}"
    if group is not None and (shared := len(set(fit[group]) & set(held[group]))):
        return f"{shared} values of {group!r}, your `group`, are on both sides"
    return ""


def _fault(train: Any, test: Any, folds: Any, time: str | None, group: str | None) -> str:
    if not isinstance(train, pd.DataFrame) or not isinstance(test, pd.DataFrame):
        return "train and test must be tables, each with some whole rows of `data`"
    if lost := [name for name in (time, group) if name and not (name in train and name in test)]:
        return f"train and test need the column {lost[0]!r}. Split the whole of `data`"
    if leak := _leak(train, test, time, group):
        return f"in the test, {leak}"
    if not isinstance(folds, list) or len(folds) < 2:
        return "folds must be a list of two or more rounds, as in list(splitter.split(train))"
    for number, (fit, held) in enumerate(folds, 1):
        if np.concatenate([fit, held]).max(initial=0) >= len(train):
            return "the folds count more rows than train has. Make them from train, not from data"
        if leak := _leak(train.iloc[fit], train.iloc[held], time, group):
            return f"in round {number} of the folds, {leak}. Make them after any sorting of train"
    return ""


def check_split(
    train: Any, test: Any, folds: Any, *, time: str | None = None, group: str | None = None
) -> None:
    """Print whether the test and each round of `folds` keep rows, times and groups apart.

    `folds` lists pairs of positions in `train`: the rows to fit, and the rows to score. So if
    you sort `train` later, make the folds again, and check them again.

    Examples
    --------
    >>> from sklearn.model_selection import KFold
    >>> data = pd.DataFrame({"price": [5, 1, 7, 3, 2, 8, 6, 4]})
    >>> train, test = data.drop([0, 4]), data.loc[[0, 4]]
    >>> folds = list(KFold(3).split(train))
    >>> check_split(train, test, folds)
    ✓ your split: 6 rows in 3 rounds, and 2 to test
    """
    if train is ...:
        print("your split: not attempted yet.")
    elif fault := _fault(train, test, folds, time, group):
        print(f"✗ your split: {fault}")
    else:
        print(f"✓ your split: {len(train)} rows in {len(folds)} rounds, and {len(test)} to test")
