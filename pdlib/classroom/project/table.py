"""Check a student's table against their settings."""

import numpy as np
import pandas as pd

from pdlib.classroom.project.reading import LAYOUT, why_no_numbers
from pdlib.classroom.project.suspects import doubts, giveaways

FEWEST_ROWS, FEWEST_IN_A_CLASS, FEWEST_TIMES = 50, 10, 10


def _as_numbers(column: pd.Series, is_target: bool) -> pd.Series:
    values = pd.to_numeric(column.astype(object).where(column.notna(), np.nan), errors="coerce")
    if len(odd := column[values.isna() & column.notna()]):
        raise ValueError(why_no_numbers(odd.astype(str), is_target))
    if values.isna().all():
        raise ValueError(f"Column {column.name!r} is empty. Leave it out.")
    if codes := [code for code in (-999, -9999, np.inf, -np.inf) if (values == code).any()]:
        advice = f"If that means 'missing', give pd.read_csv na_values=['{codes[0]}']."
        raise ValueError(f"Column {column.name!r} holds {codes[0]}. {advice}")
    return values.astype(int) if values.dtype == bool else values


def _check_target(target: pd.Series, classify: bool) -> None:
    counts = target.value_counts()
    if len(target) < FEWEST_ROWS:
        raise ValueError(f"{len(target)} rows have a target. Use {FEWEST_ROWS} or more.")
    if len(counts) == 1:
        raise ValueError(f"The target is {counts.index[0]} in every row. Choose another.")
    if len(counts) == 2 and not classify:
        raise ValueError(
            f"The target {target.name!r} has only two values, so they are classes. "
            "Set classify = True."
        )
    if classify and counts.min() < FEWEST_IN_A_CLASS:
        raise ValueError(
            f"Class '{counts.idxmin()}' has too few rows for folds: {counts.min()}. Join or drop "
            f"the classes with under {FEWEST_IN_A_CLASS}. If the target measures an amount, "
            "set classify = False."
        )


def _check_time(when: pd.Series) -> None:
    if when.dtype.kind == "M":  # without format=, numbers become moments of one day in 1970
        sound = (when.dt.strftime("%Y%m%d") != "19700101").any()
    else:  # 12312013 would sort after 01012014
        sound = when.dtype.kind in "iuf" and not when.between(1e4, 1e8).any()
    if when.isna().any() or not sound or when.nunique() < FEWEST_TIMES:
        raise ValueError(
            f"Column {when.name!r} needs a date or a year in every row, and {FEWEST_TIMES} or more "
            "different values. Convert dates by pd.to_datetime with its format=. If the column is "
            "a counter such as 1, 2, 3, divide it by its largest value."
        )


def check_table(
    table: pd.DataFrame,
    target: str,
    numbers: list[str],
    categories: list[str],
    *,
    time: str | None = None,
    group: str | None = None,
    classify: bool = False,
) -> pd.DataFrame:
    """Return the rows of `table` that have a target, and print what looks suspicious.

    The columns in `numbers` become numbers, and those in `categories` text. Other columns are kept.
    With `time`, the rows are sorted by it. `group` names a column whose equal values belong
    together, and `classify` says that the target is a class. Settings that do not suit the table
    raise a ValueError that says what to change.
    """
    if not isinstance(numbers, list) or not isinstance(categories, list) or type(target) is list:
        raise ValueError("numbers and categories must be lists of names, and target one name.")
    inputs = numbers + categories
    if not inputs or len({*inputs, target}) <= len(inputs):
        raise ValueError("List at least one input, and no column twice. The target is no input.")
    in_index = [name for name in table.index.names if name is not None and name not in table]
    data = table.reset_index(in_index) if in_index else table.copy()
    for name in [target, *inputs, *(each for each in (time, group) if each is not None)]:
        if name not in data:
            raise ValueError(f"The table has no column {name!r}, only {list(data)}. {LAYOUT}")
        if list(data).count(name) > 1:
            raise ValueError(f"Several columns are called {name!r}. Rename or drop one.")

    data = data.dropna(subset=[target]).reset_index(drop=True)
    for name in numbers if classify else [target, *numbers]:
        data[name] = _as_numbers(data[name], is_target=name == target)
    for name in categories:
        data[name] = data[name].astype("string").fillna("missing").astype(str)
    if classify:
        data[target] = data[target].astype(object).infer_objects()
    _check_target(data[target], classify)
    if group is not None and data[group].hasnans:
        raise ValueError(f"Column {group!r} has gaps. Give each row a group, or drop those rows.")
    if time is not None:
        _check_time(data[time])

    print(f"{len(data)} of {len(table)} rows have a target.")
    if leaks := giveaways(data, target, numbers, categories, classify):
        print(
            f"⚠ Too good to be true: {target!r} follows almost exactly from {leaks}. "
            "Would you really know that before you predict? If not, it is a leak: drop it."
        )
    for doubt in doubts(data, [name for name in inputs if name != time], group):
        print("⚠", doubt)
    return data if time is None else data.sort_values(time, kind="stable", ignore_index=True)
