"""Let the processes of one test run share the folds of scikit-learn's cross-validation.

A fold is looked up by its model, data, rows and scorer, so a change to any of them is computed
anew. A fold is never kept if it may depend on more than those, or if it warns or fails.
"""

import os
import pickle
import warnings
from contextlib import suppress
from functools import cache, wraps
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.model_selection import _search, _validation
from sklearn.svm import SVC

FITS = [
    (_search, _search._fit_and_score),
    (_validation, _validation._fit_and_score),
    (_validation, _validation._fit_and_predict),
]
PARAMETERS = classmethod(cache(BaseEstimator._get_param_names.__func__))  # every fold asks often
PROGRESS = {"split_progress", "candidate_progress", "caller", "callback_ctx"}
LIBRARIES = {"builtins", "copyreg", "datetime", "numpy", "pandas", "pdlib", "pyarrow", "sklearn"}


class _Key(pickle.Pickler):
    def reducer_override(self, part):
        # A pickle holds only the name of a function or class, and a notebook can change its own.
        if callable(part) and getattr(part, "__module__", "numpy").split(".")[0] not in LIBRARIES:
            raise pickle.PicklingError
        return NotImplemented


def _file_for(arguments, settings):
    key = _Key(buffer := BytesIO())
    key.fast = True  # equal parts then give equal bytes, whether or not they are one object
    key.dump((arguments, [it for it in settings.items() if it[0] not in PROGRESS], get_config()))
    return Path(os.environ["PDLIB_TEST_FOLDS"], sha256(buffer.getvalue()).hexdigest())


def _chance():
    """Return the state of NumPy's global generator, which a model without a seed draws from."""
    _, words, *rest = np.random.get_state()  # noqa: NPY002
    return words.tobytes(), rest


def _ignores_its_seed(model):
    """An SVC always draws a seed, which only its probabilities would use."""
    *first, last = [step for _, step in getattr(model, "steps", [("", model)])]
    scalers = all(step is None or type(step).__name__.endswith("Scaler") for step in first)
    return scalers and type(last) is SVC and getattr(last, "probability", False) is not True


def _shared(fit, reuse):
    @wraps(fit)
    def shared(model, *data, **settings):
        try:
            file = _file_for((model, *data), settings)
        except Exception:  # it cannot be told from another
            return fit(model, *data, **settings)
        if reuse and file.exists():
            return pickle.loads(file.read_bytes())
        before = _chance()
        with warnings.catch_warnings(record=True, action="always") as warned:
            result = fit(model, *data, **settings)
        for each in warned:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
        failed = warned or (isinstance(result, dict) and result["fit_error"])
        if not failed and (_chance() == before or _ignores_its_seed(model)):
            (draft := file.with_suffix(f".{os.getpid()}")).write_bytes(pickle.dumps(result))
            with suppress(PermissionError):  # on Windows, while another process reads its equal
                draft.replace(file)
        return result

    return shared


def share(reuse=True, assign=setattr):
    """Keep this process's folds from now on, and if `reuse`, look each one up first."""
    for module, fit in FITS:
        assign(module, fit.__name__, _shared(fit, reuse))
    assign(BaseEstimator, "_get_param_names", PARAMETERS)
