"""Argument checks. Each returns the clean value, or raises a ValueError that says what to do."""

import math
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]
Vector = NDArray[np.float64]


def finite(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """Return `values` as an array of finite floats."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Make them equally long.") from None
    if array.dtype.kind in "cmM":
        raise ValueError(f"{name} holds {array.dtype} values. Convert them to real numbers.")
    try:
        array = np.atleast_1d(array.astype(float, copy=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers ({error}).") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0, 0]
        raise ValueError(f"{name} has NaN or infinity, first in row {row}. Drop or fill such rows.")
    return array


def matrix(values: ArrayLike, name: str = "X") -> Matrix:
    """Return `values` with one row per example. A 1-D array is one input."""
    array = finite(values, name)
    if array.ndim > 2:
        raise ValueError(f"{name} must have one row per example, but its shape is {array.shape}.")
    return array.reshape(len(array), -1)


def matrices(X: ArrayLike, Z: ArrayLike, name: str = "Z") -> tuple[Matrix, Matrix]:
    """Return two matrices whose rows can all be paired. Columns of the same names are matched."""
    if isinstance(X, pd.DataFrame) and isinstance(Z, pd.DataFrame) and Z.columns.is_unique:
        Z = Z[X.columns] if set(X.columns) == set(Z.columns) else Z
    X, Z = matrix(X), matrix(Z, name)
    if X.shape[1] != Z.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} columns and {name} has {Z.shape[1]}. Both need one per input."
        )
    what = f"A table of {len(X):,} × {len(Z):,} numbers"
    memory(len(X) * len(Z), what, "Use fewer rows or centers, or let KernelRidge fit it.")
    return X, Z


def same_length(rows: int, targets: int) -> None:
    """Insist on one target for each row."""
    if rows != targets:
        raise ValueError(f"There are {rows} rows but y has {targets} values. Lengths must match.")


def targets(y: ArrayLike, rows: int) -> Vector:
    """Return `y` as one number for each of `rows` examples."""
    column = matrix(y, "y")
    if column.shape[1] != 1:
        raise ValueError(f"y must be one column, but it has {column.shape[1]}.")
    same_length(rows, len(column))
    return column[:, 0]


def paired(X: Any, y: Any, name: str = "y") -> Any:
    """Return `y` in the order of the rows of `X`, if both carry pandas labels."""
    rows, labels = getattr(X, "index", None), getattr(y, "index", None)
    if not isinstance(rows, pd.Index) or not isinstance(labels, pd.Index) or rows.equals(labels):
        return y
    if len(rows) != len(labels) or rows.nlevels != labels.nlevels:
        return y
    in_rows, in_labels = rows[rows.isin(labels)], labels[labels.isin(rows)]
    if len(in_rows) == len(in_labels) == len(rows):
        # The labels 0, 1, 2, … may name the rows, or may only count them.
        counted = any(index.equals(pd.RangeIndex(len(index))) for index in (rows, labels))
        if rows.is_unique and not counted:
            return y.loc[rows]
    elif in_rows.unique().tolist() == in_labels.unique().tolist():
        return y  # no label is out of order: these were shifted or renumbered on purpose
    raise ValueError(
        f"X and {name} list their row labels in different orders. "
        f"To pair them by label use {name}.loc[X.index], or by position {name}.to_numpy()."
    )


def _is_number(value: Any) -> bool:
    if isinstance(value, (int, np.integer)):
        return not isinstance(value, bool) and abs(int(value)) < 1e308
    return isinstance(value, (float, np.floating)) and math.isfinite(value)


def _shown(value: Any) -> str:
    return f"the text '{value}'" if isinstance(value, str) else f"{value!s:.40}"


def whole(value: Any, name: str, least: int = 0) -> int:
    """Return `value` as an integer of at least `least`."""
    if not _is_number(value) or value != int(value) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {_shown(value)}.")
    return int(value)


def penalty(value: Any) -> float:
    """Return λ."""
    if not _is_number(value) or value < 0:
        raise ValueError(f"penalty must be a finite number, 0 or more, not {_shown(value)}.")
    return float(value)


def penalties(values: Any) -> Vector:
    """Return one or more values of λ."""
    if np.size(values) == 0:
        raise ValueError("Give at least one penalty.")
    return np.array([penalty(value) for value in np.ravel(values)])


def bandwidth(value: Any) -> float:
    """Return σ."""
    if not _is_number(value) or value <= 0:
        raise ValueError(f"bandwidth must be a finite number above 0, not {_shown(value)}.")
    return min(max(float(value), 1e-150), 1e150)  # σ² must fit in a float


def choice(value: Any, name: str, options: Collection[str]) -> str:
    """Return `value` if it is one of `options`."""
    if not isinstance(value, str) or value not in options:
        # A pipeline has dozens of parameters, so then name only the nearest.
        few = options if len(options) <= 8 else get_close_matches(str(value), options, 5, 0)
        more = "." if len(few) == len(options) else ", …"
        raise ValueError(f"Unknown {name} {value!r}. Choose from: {', '.join(few)}{more}")
    return value


def flag(value: Any, name: str) -> bool:
    """Return `value` if it is True or False."""
    if not isinstance(value, (int, np.integer, np.bool_)) or value not in (0, 1):
        raise ValueError(f"{name} must be True or False, not {_shown(value)}.")
    return bool(value)


def memory_limit() -> int:
    """Return how many floats one computation may hold: 2 GB of them, or PDLIB_MEMORY_GB."""
    setting = os.environ.get("PDLIB_MEMORY_GB") or "2"
    with suppress(ValueError):
        if 0 < float(setting) < 1e9:
            return int(float(setting) * 1e9 / 8)
    raise ValueError(f"PDLIB_MEMORY_GB must be a number above 0, such as 8, not {setting!r}.")


def memory(floats: int, what: str, instead: str) -> None:
    """Refuse a computation that would hold more than the limit."""
    if floats > memory_limit():
        gigabytes = min(floats, 10**18) * 8e-9
        size = f"{gigabytes:,.0f}" if gigabytes >= 100 else f"{gigabytes:.3g}"
        size = f"{size} GB" if floats < 10**18 else "billions of GB"
        raise ValueError(f"{what}: {size}, over the {memory_limit() * 8e-9:g} GB limit. {instead}")


@contextmanager
def no_overflow(degree: int) -> Iterator[None]:
    """Refuse powers that are too large for a float."""
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError:
        raise ValueError(
            f"degree {degree} overflows on inputs this large. Lower the degree, or scale them."
        ) from None
