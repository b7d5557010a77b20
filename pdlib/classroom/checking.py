"""Check a student's function, and give hints and solutions. All that is shown is plain text."""

import ast
import inspect
import re
import textwrap
from typing import Any

from pdlib import _checks
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.exercises import EXERCISES
from pdlib.classroom.inspection import Answer, notebook_of
from pdlib.classroom.verdicts import Verdict, assess


def _find(answer: Answer | Exercise | str) -> Exercise:
    if isinstance(answer, Exercise):
        return answer
    if not (isinstance(answer, str) or callable(answer)):
        raise ValueError("Pass your function or its name, without calling it: hint(name).")
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", repr(answer))
    if callable(answer) and name not in EXERCISES:  # a lambda has only its variable's name
        name = next((each for each in EXERCISES if notebook_of(answer).get(each) is answer), name)
    return EXERCISES[_checks.choice(name, "exercise", EXERCISES)]


def check(function: Answer, exercise: Exercise | str | None = None) -> Verdict:
    """Run your function on several inputs, and say whether it is right or what went wrong.

    The function's name tells which exercise it answers, unless you pass `exercise`. The verdict
    that is returned has a `status` and a `feedback`, and `assert check(f)` fails unless `f` is
    correct.
    """
    if not callable(function):
        raise ValueError(
            "Pass your function itself, without calling it or quoting it: check(name)."
        )
    found = _find(exercise or function)
    verdict = assess(found, function)
    print(verdict)
    if verdict.status in ("wrong", "error") and found is EXERCISES.get(found.name):
        print(f"  For help, run hint({found.name}) or solution({found.name}).")
    return verdict


def hint(exercise: Answer | Exercise | str) -> None:
    """Print a hint. Pass your function, or its name."""
    print(textwrap.fill(_find(exercise).hint, 88))


def _without_annotations(head: re.Match[str]) -> str:
    function: Any = ast.parse(f"{head[0]} ...").body[0]
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"def {function.name}({ast.unparse(function.args)}):"


def solution_text(exercise: Exercise) -> str:
    """Return the solution, with its imports and no type annotations, ready to paste into a cell."""
    source = textwrap.dedent(inspect.getsource(exercise.solution))
    source = re.sub(r"(?s)def \w+\(.*?\)( -> .*?)?:(?=\s)", _without_annotations, source)
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    imports = ""
    for line in ast.parse("".join(inspect.findsource(inspect.unwrap(exercise.solution))[0])).body:
        if isinstance(line, ast.Import | ast.ImportFrom):
            line.names = [it for it in line.names if (it.asname or it.name).split(".")[0] in used]
            imports += f"{ast.unparse(line)}\n" if line.names else ""
    return f"{imports}\n\n{source}".lstrip()


def solution(exercise: Answer | Exercise | str) -> None:
    """Print a worked solution. Pass your function, or its name."""
    print(solution_text(_find(exercise)), end="")
