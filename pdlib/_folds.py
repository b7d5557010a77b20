"""From `cv` to row numbers, and from row numbers to rows."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import model_selection
from sklearn.utils import _safe_indexing, get_tags  # both are documented as public

from pdlib import _checks

Rows = NDArray[np.intp]


def _default_splitter(groups: Any, classifier: bool) -> Any:
    if groups is not None:
        if (count := len(np.unique(groups))) < 2:
            raise ValueError("groups must have at least two different values.")
        return model_selection.GroupKFold(min(5, count), shuffle=True, random_state=0)
    # Unshuffled, each fold of a sorted table would test only extrapolation.
    kind = model_selection.StratifiedKFold if classifier else model_selection.KFold
    return kind(5, shuffle=True, random_state=0)


def make_folds(
    cv: Any, X: Any, y: Any, groups: Any = None, classifier: bool = False
) -> list[tuple[Rows, Rows]]:
    """Return the training and held-out row numbers of each split that `sweep` makes of `cv`."""
    y, groups = _checks.paired(X, y), _checks.paired(X, groups, "groups")
    if cv is None:
        cv = _default_splitter(groups, classifier)
    elif isinstance(cv, Real):
        cv = _checks.whole(cv, "cv", least=2)
        if groups is not None:
            raise ValueError(f"cv={cv} would ignore the groups. Use cv=GroupKFold({cv}).")
    rows, splitter = np.arange(len(y)), model_selection.check_cv(cv, y, classifier=classifier)
    if hasattr(splitter, "get_n_splits"):
        count = splitter.get_n_splits(X, y, groups)
        what = f"{count:,} splits of {len(y):,} rows"
        _checks.memory(count * len(y), what, "Use fewer folds, or leave_one_out.")
    try:
        folds = [(rows[train], rows[held]) for train, held in splitter.split(X, y, groups)]
    except IndexError:
        raise ValueError(f"cv must give row numbers from 0 to {len(y) - 1}, not labels.") from None
    if not folds or not all(len(train) and len(held) for train, held in folds):
        raise ValueError("cv must give at least one split, with rows on both sides of each.")
    return folds


def take_rows(model: Any, X: Any, rows: Rows, train: Rows) -> Any:
    """Return those `rows` of `X`. A precomputed kernel also keeps only its `train` columns."""
    part = X.take(rows, axis=0) if type(X) is np.ndarray else _safe_indexing(X, rows)
    if not get_tags(model).input_tags.pairwise:
        return part
    if X.shape[0] != X.shape[1]:
        raise ValueError(f"A precomputed kernel must be square, but X has shape {X.shape}.")
    return _safe_indexing(part, train, axis=1)
