"""What an exercise is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np


class Wrong(Exception):
    """Raised by a judge. Its message tells the student what is wrong."""


@dataclass(frozen=True)
class Exercise:
    """One exercise. The student's function has the name and the arguments of `solution`.

    Attributes
    ----------
    solution
        The worked solution. Its source, comments included, is what `solution()` prints.
    hint
        What `hint()` prints.
    inputs
        Makes one tuple of arguments from a seeded generator.
    mistakes
        For each usual mistake, what to tell the student and a function that makes it.
    judge
        For a task with many right answers, replaces the comparison with `solution`. It takes the
        answer and then the arguments, raises `Wrong`, and may return a remark.
    trials
        How many tuples of arguments to try.
    """

    solution: Callable[..., Any]
    hint: str
    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    judge: Callable[..., str | None] | None = None
    trials: int = 5


def numbers(answer: Any) -> Any:
    """Return a student's answer as an array of finite floats."""
    try:
        array = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        kind = type(answer).__name__
        raise Wrong(
            f"Return one number or one array of numbers. Yours is a {kind} that is neither."
        ) from None
    if not np.isfinite(array).all():
        raise Wrong("The answer holds NaN or infinity. Look for 0 / 0, or a negative under a root.")
    return array


def one_number(answer: Any) -> float:
    """Return a student's answer as one float."""
    if numbers(answer).size != 1:
        raise Wrong(f"Return one number. Yours has shape {np.shape(answer)}.")
    return numbers(answer).item()


def same(answer: Any, expected: Any) -> bool:
    """Return whether two results have the same shape and, but for rounding, the same values."""
    return np.shape(answer) == np.shape(expected) and np.allclose(answer, expected, 1e-5, 1e-7)


def compare(answer: Any, expected: Any) -> None:
    """Raise `Wrong` with the plainest difference between two results, if there is one."""
    got, expected = numbers(answer), np.asarray(expected, float)
    if got.shape != expected.shape:
        wanted = f"shape {expected.shape}" if expected.shape else "one number"
        yours = f"has shape {got.shape}" if got.shape else "is one number"
        raise Wrong(f"Wrong shape: expected {wanted}, but yours {yours}.")
    if not same(got, expected):
        at = np.unravel_index(abs(got - expected).argmax(), got.shape)
        where = f"entry {list(map(int, at))}" if at else "the answer"
        raise Wrong(f"On a test input, {where} should be {expected[at]:.6g}, not {got[at]:.6g}.")
