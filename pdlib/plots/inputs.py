"""Read the examples that a plot is given, and ask a model about them."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib._checks import Vector


def one_input(X: ArrayLike, y: ArrayLike) -> tuple[Vector, Vector]:
    """Return `X` and `y` as two vectors."""
    inputs = _checks.matrix(X)
    if inputs.shape[1] != 1:
        raise ValueError(f"This plot shows one input, but X has {inputs.shape[1]} columns.")
    return inputs[:, 0], _checks.targets(_checks.paired(X, y), len(inputs))


def labels_of(X: Any, labels: Any, name: str = "y") -> Any:
    """Return one label of any type for each row of `X`."""
    labels = np.asarray(_checks.paired(X, labels))
    if labels.ndim == 0 or labels.size != len(labels):
        raise ValueError(f"{name} must be one column, but its shape is {labels.shape}.")
    if len(labels) != len(X):
        raise ValueError(f"There are {len(X)} rows but {name} has {len(labels)} values.")
    if pd.isna(labels).any():
        raise ValueError(f"{name} has missing values. Drop or fill such rows.")
    return labels.ravel()


def as_input(model: Any, points: Any, X: Any = None) -> Any:
    """Return `points`, which have the columns of `X`, in the form that `model` was fitted on."""
    names = getattr(model, "feature_names_in_", None)
    if names is None:
        return points
    given = list(getattr(X, "columns", []))
    columns = given if any(isinstance(name, str) for name in given) else list(names)
    if set(columns) != set(names) or np.shape(points)[1] != len(names):
        raise ValueError(
            f"The model was fitted on the columns {list(names)}, but X has "
            f"{given or np.shape(points)[1]}. Pass the same columns."
        )
    return pd.DataFrame(points).set_axis(columns, axis=1)[list(names)]


def heights(model: Any, x: Vector, X: Any = None) -> Vector:
    """Return the predictions at `x` of a fitted model, or of a function."""
    fitted = hasattr(model, "predict")
    values = model.predict(as_input(model, x[:, None], X)) if fitted else model(x)
    return np.broadcast_to(np.ravel(values), x.shape).astype(float)
