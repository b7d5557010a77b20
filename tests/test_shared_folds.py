"""A fold that the tests share is reused only where computing it again would give the same."""

import numpy as np
import pytest
from folds import share
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.tree import ExtraTreeRegressor

X, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30.0)


@pytest.fixture(autouse=True)
def fits(monkeypatch, tmp_path):
    """Share folds in an empty folder, and return a list with an entry for each fit of a Ridge."""
    fits, fit = [], Ridge.fit
    monkeypatch.setenv("PDLIB_TEST_FOLDS", str(tmp_path))
    monkeypatch.setattr(Ridge, "fit", lambda *parts: fits.append(1) or fit(*parts))
    share(assign=monkeypatch.setattr)
    return fits


def searched(model, X, y, **options):
    search = GridSearchCV(model, {"fit_intercept": [True]}, refit=False, **options)
    return [search.fit(X, y).best_score_]


@pytest.mark.parametrize("run", [cross_val_score, cross_val_predict, searched])
def test_only_the_same_fold_is_reused(run, fits, monkeypatch):
    first = list(run(Ridge(), X, y))
    assert list(run(Ridge(), X.copy(), y)) == first and len(fits) == 5
    for other in run(Ridge(2), X, y), run(Ridge(), X**3, y), run(Ridge(), X, y**2):
        assert list(other) != first
    assert list(run(Ridge(), X, y, cv=2)) != first and len(fits) == 22
    share(reuse=False, assign=monkeypatch.setattr)
    assert list(run(Ridge(), X, y)) == first and len(fits) == 27


def test_another_scorer_or_setting_gives_another_score():
    assert searched(Ridge(), X, y) != searched(Ridge(), X, y, scoring="neg_mean_squared_error")
    one, two = (GridSearchCV(Ridge(), {"alpha": [alpha]}).fit(X, y) for alpha in (1, 2))
    assert one.best_score_ != two.best_score_


SHIFT = [0]


def shifted(values):
    return values + SHIFT[0]


def test_a_function_of_ones_own_is_run_again():
    model = TransformedTargetRegressor(func=shifted, inverse_func=np.abs, check_inverse=False)
    first = cross_val_score(model, X, y).mean()
    SHIFT[0] += 1
    assert cross_val_score(model, X, y).mean() != first


def test_a_model_without_a_seed_still_varies():
    assert len({cross_val_score(ExtraTreeRegressor(), X, y).mean() for _ in range(3)}) > 1


def test_a_warning_comes_every_time():
    for _ in range(2):
        with pytest.warns(ConvergenceWarning):
            cross_val_score(Lasso(1e-6, max_iter=1, tol=0, random_state=0), X, y)
