"""What scikit-learn expects of every estimator: checked inputs, column names, a fitted state."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from pdlib import _checks
from pdlib._checks import Matrix, Vector
from pdlib.features import Scaling


class Estimator(BaseEstimator):
    """An estimator that scales its inputs to [-1, 1]."""

    def __sklearn_is_fitted__(self) -> bool:
        learned_last = {"centers_"} if hasattr(self, "transform") else {"theta_", "alpha_"}
        return not learned_last.isdisjoint(vars(self))  # a fit that fails leaves only the others

    def _learn_scaling(self, X: ArrayLike) -> Matrix:
        """Forget any earlier fit, learn `scaling_` from `X`, and return `X` scaled."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        X = self._checked(X, reset=True)
        self.scaling_ = Scaling.learn(X)
        return self.scaling_(X)

    def _scale(self, X: ArrayLike) -> Matrix:
        """Return `X` scaled as the training rows were."""
        check_is_fitted(self)
        return self.scaling_(self._checked(X, reset=False))

    def _checked(self, X: Any, reset: bool) -> Matrix:
        if getattr(X, "ndim", None) == 1 or (isinstance(X, list) and X and np.isscalar(X[0])):
            raise ValueError(
                "X needs a column for each input, but it is 1-D. Reshape your data: "
                'table[["temperature"]] or x.reshape(-1, 1).'
            )
        names = list(getattr(self, "feature_names_in_", ()))
        if len(names) == 1 and not hasattr(X, "columns") and np.shape(X)[1:] == (1,):
            X = pd.DataFrame(X, columns=names)  # one input cannot be out of order

        # On an ordinary table, scikit-learn's checks of the values and names would outlast the fit.
        plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "biuf"
        skip = (plain or isinstance(X, pd.DataFrame)) and 0 not in X.shape
        columns = X.columns.tolist() if skip and not plain else []
        named = set(map(type, columns)) == {str} and X.columns.is_unique
        if named and reset:
            self.feature_names_in_, self.n_features_in_ = np.array(columns, object), len(columns)
        elif not named or columns != names:
            X = validate_data(self, X, reset=reset, skip_check_array=skip, ensure_all_finite=False)
        return np.asfortranarray(_checks.matrix(X.to_numpy() if hasattr(X, "columns") else X))


class Regressor(RegressorMixin, Estimator):
    """An `Estimator` that predicts one number for each row."""

    free_intercept: bool

    def _examples(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
        """Learn `scaling_`, and return the scaled rows of `X` with their targets."""
        scaled = self._learn_scaling(X)
        _checks.flag(self.free_intercept, "free_intercept")
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        y = _checks.paired(X, y)
        if np.asarray(y).shape[1:] == (1,):
            y = column_or_1d(y, warn=True)
        return scaled, _checks.targets(y, len(scaled))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return R² of the predictions for `X`: 1 is perfect, and the mean of `y` scores 0."""
        weights = _checks.paired(X, sample_weight, "sample_weight")
        return super().score(X, _checks.paired(X, y), weights)
