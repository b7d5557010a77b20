"""Check a student's function, and give hints and solutions. All that is shown is plain text."""

import dis
import inspect
import re
import textwrap
import traceback
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from pdlib import _checks
from pdlib.classroom.exercise import Exercise, Wrong, compare, numbers, same
from pdlib.classroom.exercises import EXERCISES

Answer = Callable[..., Any]
ARRAYS = np.ndarray, pd.Series, pd.DataFrame


def _find(answer: Answer | str) -> Exercise:
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
    if name is None:
        raise ValueError("Pass your function or its name, without calling it: hint(name).")
    return EXERCISES[_checks.choice(name, "exercise", EXERCISES)]


def _is_empty(function: Answer) -> bool:
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
    return all(step.opname in idle for step in dis.get_instructions(function))


def _failure(function: Answer, error: Exception) -> str:
    """Describe an exception by the student's own last line, not by the library line under it."""
    message = f"{type(error).__name__}: {error}"
    home = inspect.unwrap(function).__code__.co_filename
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == home]
    if not own:
        return f"Your function could not be called. Keep its arguments as given.\n  {message}"
    return f"Your code failed at line {own[-1].lineno}:\n    {own[-1].line}\n  {message}"


def _borrowed(function: Answer) -> list[str]:
    """Name the notebook's data that `function` reads. It is not the data under test."""
    steps, notebook = dis.get_instructions(function), function.__globals__
    names = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    data = sorted(name for name in names if isinstance(notebook.get(name), ARRAYS))
    return [f"It uses the notebook's `{name}`, which is not one of its arguments." for name in data]


def _diagnose(exercise: Exercise, result: Any, arguments: tuple[Any, ...]) -> None:
    got, expected = numbers(result), exercise.solution(*deepcopy(arguments))
    if not same(got, expected):
        for message, mistake in exercise.mistakes.items():
            if same(got, mistake(*deepcopy(arguments))):
                raise Wrong(message)
    compare(got, expected)


def verdict(function: Answer) -> str:
    """Return what `check` prints."""
    exercise, name, remark = _find(function), function.__name__, None
    try:
        for seed in range(exercise.trials):
            arguments = exercise.inputs(np.random.default_rng(seed))
            try:
                result = function(*deepcopy(arguments))
            except Exception as error:
                raise Wrong(_failure(function, error)) from None
            if result is None or result is ...:
                if _is_empty(function):
                    return f"{name}: not attempted yet. Replace the ... with your code."
                raise Wrong("It returns nothing. Is `return` missing, or never reached?")
            if exercise.judge:
                remark = exercise.judge(result, *arguments)
            else:
                _diagnose(exercise, result, arguments)
    except Wrong as wrong:
        lines = [f"✗ {name}: not yet. {wrong}", *_borrowed(function)]
        return "\n  ".join([*lines, f"For help, run hint({name}) or solution({name})."])
    return f"✓ {name}: correct. {remark or ''}".rstrip()


def check(function: Answer) -> None:
    """Run your function on several inputs, and say whether it is right or what went wrong."""
    if not inspect.isfunction(function):
        raise ValueError(
            "Pass your function itself, without calling it or quoting it: check(name)."
        )
    print(verdict(function))


def hint(exercise: Answer | str) -> None:
    """Print a hint. Pass your function, or its name."""
    print(textwrap.fill(_find(exercise).hint, 88))


def solution_text(exercise: Exercise) -> str:
    """Return the solution's source without its type annotations, ready to paste into a cell."""
    source = re.sub(r" -> .*:", ":", inspect.getsource(exercise.solution))
    return re.sub(r"(?s)def \w+\(.*?\):", lambda head: re.sub(r": \w+", "", head[0]), source)


def solution(exercise: Answer | str) -> None:
    """Print a worked solution. Pass your function, or its name."""
    print(solution_text(_find(exercise)), end="")
