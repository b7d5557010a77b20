"""Run a student's function on an exercise's trials, and reach a verdict."""

import inspect
import re
from collections.abc import Iterator, KeysView, Set, ValuesView
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from pdlib.classroom import inspection
from pdlib.classroom.exercise import Exercise, Wrong, compare
from pdlib.classroom.inspection import Answer

Status = Literal["correct", "wrong", "not attempted", "error"]
Case = tuple[Any, ...]
LONGEST = 100_000  # values taken from a generator, which may have no end


@dataclass(frozen=True)
class Verdict:
    """What `check` found. It is true only if the answer is correct.

    Attributes
    ----------
    exercise
        The name of the exercise.
    status
        "correct", "wrong", "not attempted", or "error" if the function raised an exception.
    feedback
        What the student is told.
    mistake
        The message of the listed mistake that was made, or "" if it was none of them.
    """

    exercise: str
    status: Status
    feedback: str
    mistake: str = ""

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __str__(self) -> str:
        if self.status == "not attempted":
            return f"{self.exercise}: not attempted yet. {self.feedback}"
        head = f"✓ {self.exercise}: correct." if self else f"✗ {self.exercise}: not yet."
        return f"{head} {self.feedback}".rstrip()

    def _ipython_display_(self) -> None:
        """Show nothing as a cell's value, since `check` has printed it."""


def _finish(result: Any) -> Any:
    """Turn every generator in a result into a list, which runs the rest of the student's code."""
    if isinstance(result, Iterator | range | KeysView | ValuesView):
        result = list(islice(result, LONGEST + 1))
        if len(result) > LONGEST:
            raise Wrong(f"It yields more than {LONGEST:,} values. Does it ever stop?")
    if type(result) in (list, tuple):
        return type(result)(map(_finish, result))
    return result


def _run(function: Answer, case: Case) -> Any:
    return _finish(function(*deepcopy(case)))


def _judge(exercise: Exercise, result: Any, case: Case) -> str | None:
    if exercise.judge:
        return exercise.judge(list(result) if isinstance(result, Set) else result, *deepcopy(case))
    compare(exercise.key(result), exercise.key(_run(exercise.solution, case)))
    return None


def _explains(exercise: Exercise, mistake: Answer, results: list[Any], cases: list[Case]) -> bool:
    try:
        for result, case in zip(results, cases, strict=True):
            compare(exercise.key(result), exercise.key(_run(mistake, case)))
    except Exception:  # they differ, or `key` or the mistake cannot take this
        return False
    return True


def _explain(error: BaseException) -> str:
    """Return an exception's message, kept short, and NumPy's about shapes in plain words too."""
    lines = f"{type(error).__name__}: {error}".removesuffix(": ").splitlines()
    if len(lines) > 6:  # a failed search quotes a traceback, whose last error is the cause
        starts = [i for i, line in enumerate(lines) if re.match(r"[\w.]+Error: ", line)]
        lines = lines[max(starts, default=0) :][:3]
    if isinstance(error, ValueError) and re.search("matmul|broadcast|not aligned", lines[0]):
        lines.append("The shapes of two arrays do not fit together. Print each one's .shape.")
    return "\n  ".join(lines)


def _assess(exercise: Exercise, function: Answer, cases: list[Case]) -> Verdict:
    name, results = exercise.name, []
    try:
        results = [_run(function, case) for case in cases]
        for result, case in zip(results, cases, strict=True):
            if result is None and _run(exercise.solution, case) is not None:
                raise Wrong("It returns nothing. Is `return` missing, or never reached?")
            remark = _judge(exercise, result, case)
    except Wrong as wrong:
        listed = exercise.mistakes if results else {}
        made = [text for text in listed if _explains(exercise, listed[text], results, cases)]
        if len(made) == 1:
            return Verdict(name, "wrong", made[0], mistake=made[0])
        return Verdict(name, "wrong", str(wrong))
    except (Exception, SystemExit) as error:
        if isinstance(error, NotImplementedError) and not str(error) and not results:
            return Verdict(name, "not attempted", "Replace the `raise` line with your code.")
        message = _explain(error)
        if results:
            return Verdict(name, "error", f"What it returns could not be checked.\n  {message}")
        call = f"{name}({', '.join(inspect.signature(exercise.solution).parameters)})"
        place = inspection.failure(function, error) or f"The call {call} failed."
        return Verdict(name, "error", f"{place}\n  {message}")
    return Verdict(name, "correct", remark or "")


def assess(exercise: Exercise, function: Answer, seed: int = 0) -> Verdict:
    """Try `function` on the inputs that `seed` gives."""
    if inspection.is_stub(function):
        return Verdict(exercise.name, "not attempted", "Replace the ... with your code.")
    verdict = _assess(exercise, function, exercise.cases(seed))
    if not verdict and "ellipsis" in verdict.feedback.lower():  # Python's name for ...
        blank = "Your function still has a ... in it. Replace that with your code."
        return Verdict(exercise.name, "wrong", f"{blank}\n  {verdict.feedback}")
    return verdict
