"""What an exercise is made of, and how an answer is compared with its solution."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

Inputs = Callable[[np.random.Generator], tuple[Any, ...]]


class Wrong(Exception):
    """Raised by a judge. Its message tells the student what is wrong."""


@dataclass(frozen=True)
class Exercise:
    """One exercise. The student's function has the name and the arguments of `solution`.

    Attributes
    ----------
    solution
        The worked solution. Its source, comments included, is what `solution()` prints, after
        the import lines that it needs from its file or cell. It may return numbers, text, a
        scikit-learn model, or a tuple, list, set or dict of those.
    hint
        What `hint()` prints.
    inputs
        Makes one tuple of arguments from a seeded generator. A list of such functions is used in
        turn, so that no kind of case is left to chance.
    mistakes
        For each usual mistake, what to tell the student and a function that makes it. It is named
        only if it, and no other, returns what the student's function does on every trial.
    judge
        For a task with many right answers, replaces the comparison with `solution`. It takes the
        answer and then the arguments, raises `Wrong`, and may return a remark. It sees one trial,
        so it should say what is wrong, and leave why to `mistakes`.
    trials
        How many tuples of arguments to try.
    key
        Reduces a result to what matters before it is compared, as `sorted` does for any order.

    Examples
    --------
    >>> from pdlib.classroom import check
    >>> def spread(x):
    ...     return x.max() - x.min()
    >>> exercise = Exercise(
    ...     spread,
    ...     hint="Subtract the lowest value from the highest.",
    ...     inputs=lambda rng: (rng.normal(size=6),),
    ...     mistakes={"That is the highest value alone.": max},
    ... )
    >>> check(lambda x: x.max(), exercise).status
    ✗ spread: not yet. That is the highest value alone.
    'wrong'
    """

    solution: Callable[..., Any]
    hint: str
    inputs: Inputs | Sequence[Inputs]
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    judge: Callable[..., str | None] | None = None
    trials: int = 5
    key: Callable[[Any], Any] = lambda result: result

    def __post_init__(self) -> None:
        if self.trials < len(self._makers) or not self._makers:
            raise ValueError("An exercise needs `inputs`, and at least one trial for each of them.")

    @property
    def name(self) -> str:
        """The name of the student's function."""
        return self.solution.__name__

    @property
    def _makers(self) -> Sequence[Inputs]:
        return [self.inputs] if callable(self.inputs) else self.inputs

    def cases(self, seed: int = 0) -> list[tuple[Any, ...]]:
        """Return the arguments of each trial."""
        makers, rng = self._makers, np.random.default_rng(seed)
        cases = [makers[trial % len(makers)](rng) for trial in range(self.trials)]
        if not all(isinstance(case, tuple) for case in cases):
            raise ValueError(f"The inputs of {self.name} must be a tuple. For one, write (x,).")
        return cases


def _kind(value: Any) -> str:
    if value is None:
        return "None"
    return "text" if isinstance(value, str) else f"of type {type(value).__name__}"


def _shape(array: np.ndarray) -> str:
    return f"shape {array.shape}" if array.shape else "one number"


def _floats(answer: Any) -> np.ndarray:
    if isinstance(answer, list | tuple) and answer:
        parts = [_floats(part) for part in answer]
        if len({part.shape for part in parts}) == 1:
            return np.array(parts)
        if all(part.squeeze().ndim <= 1 for part in parts):  # such as [intercept_, coef_]
            return np.concatenate(parts, axis=None)
        shapes = " and ".join(dict.fromkeys(map(_shape, parts)))
        raise Wrong(f"The parts of your answer do not make one array: {shapes}.")
    array = np.asarray(answer)
    for entry in [] if array.dtype.kind in "biuf" else array.ravel().tolist():
        if not isinstance(entry, Real):
            raise Wrong(f"Expected numbers, but found something that is {_kind(entry)}.")
    return array.astype(float)


def numbers(answer: Any) -> Any:
    """Return a student's answer as an array of finite floats."""
    array = _floats(answer)
    if not np.isfinite(array).all():
        raise Wrong("The answer holds NaN or infinity.")
    return array


def one_number(answer: Any) -> float:
    """Return a student's answer as one float."""
    if (array := numbers(answer)).size != 1:
        raise Wrong(f"Return one number. Yours has shape {array.shape}.")
    return array.item()


def compare(answer: Any, expected: Any, where: str = "the answer") -> None:
    """Raise `Wrong` with the plainest difference between two results, if there is one."""
    if isinstance(expected, BaseEstimator):
        if not isinstance(answer, type(expected)):
            raise Wrong(f"Expected a {type(expected).__name__}, but {where} is {_kind(answer)}.")
        _compare_models(answer, expected)
    elif isinstance(expected, Mapping):
        _compare_dicts(answer, expected, where)
    elif isinstance(expected, Set) and _has_parts(answer):
        compare(sorted(answer, key=_order), sorted(expected, key=_order), f"{where}, sorted,")
    elif isinstance(answer, Set) and len(answer) > 1:
        raise Wrong("A set has no order, and here the order matters. Return a list.")
    elif _is_array(expected):
        _compare_arrays(numbers(answer), np.asarray(expected), where)
    elif _has_parts(expected):
        if not _has_parts(answer) or len(answer) != len(expected):
            yours = f"has {len(answer)}" if _has_parts(answer) else f"is {_kind(answer)}"
            raise Wrong(f"Expected {len(expected)} parts, but {where} {yours}.")
        for i, pair in enumerate(zip(_parts(answer), _parts(expected), strict=True), 1):
            compare(pair[0], pair[1], f"part {i} of {where}")
    elif _has_parts(answer) or not np.all(answer == expected):
        raise Wrong(f"On a test input, {where} should be {expected!r}, not {answer!r:.60}.")


def _order(value: Any) -> tuple[float, str]:
    return (float(value), "") if isinstance(value, Real) else (np.inf, str(value))


def _has_parts(value: Any) -> bool:
    return isinstance(value, list | tuple | Set) or getattr(value, "ndim", 0) > 0


def _parts(value: Any) -> Any:
    return value.to_numpy() if isinstance(value, pd.DataFrame) else value


def _is_array(value: Any) -> bool:
    """Return whether a solution's result is one block of numbers, and not several things."""
    if isinstance(value, tuple) and any(map(_has_parts, value)):
        return False
    if isinstance(value, list | tuple):
        return all(map(_is_array, value)) and len(set(map(np.shape, value))) <= 1
    return isinstance(value, Real) or np.asarray(value).dtype.kind in "biuf"


def _compare_arrays(got: np.ndarray, expected: np.ndarray, where: str) -> None:
    if got.squeeze().shape != expected.squeeze().shape:  # a column will do for a vector
        verb = "has" if got.shape else "is"
        raise Wrong(f"Wrong shape: expected {_shape(expected)}, but {where} {verb} {_shape(got)}.")
    rounding = 1e-5 if expected.dtype.kind == "f" else 1e-12
    got, expected = got.reshape(expected.shape), expected.astype(float)
    off = ~np.isclose(got, expected, rounding, 1e-7)
    if off.any():
        at = np.unravel_index((abs(got - expected) * off).argmax(), got.shape)
        where = f"entry {list(map(int, at))} of {where}" if at else where
        digits = 6 if rounding > 1e-9 or got[at] % 1 else 15
        values = f"{expected[at]:.{digits}g}, not {got[at]:.{digits}g}"
        raise Wrong(f"On a test input, {where} should be {values}.")


def _compare_dicts(answer: Any, expected: Mapping[Any, Any], where: str) -> None:
    if not isinstance(answer, Mapping | pd.Series):
        raise Wrong(f"Expected a dict, but {where} is {_kind(answer)}.")
    if set(answer.keys()) != set(expected):
        raise Wrong(f"Expected the keys {list(expected)}, but {where} has {list(answer.keys())}.")
    for key, value in expected.items():
        compare(answer[key], value, f"{key!r} in {where}")


def _compare_models(answer: Any, expected: Any) -> None:
    """Compare the settings, and the numbers that the solution's model has learned."""
    for name, value in expected.get_params(deep=False).items():
        got = getattr(answer, name)
        if name == "steps":  # the names of a pipeline's steps are free
            got, value = ([step for _, step in steps] for steps in (got, value))
        if got is not value:
            compare(got, value, f"the model's `{name}`")
    for name, value in vars(expected).items():
        if name.endswith("_") and _is_array(value):
            if not hasattr(answer, name):
                raise Wrong("Your model is not fitted. Call its fit before you return it.")
            compare(getattr(answer, name), value, f"the model's `{name}`")
