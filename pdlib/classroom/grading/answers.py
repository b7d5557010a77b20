"""Find an answer in a notebook's cells, and run it with only the statements that it depends on.

The rest of the notebook is never run, so it takes no time and cannot spoil the answer.
"""

import ast
import inspect
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from types import ModuleType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from pdlib._update import names
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.grading.statements import Statement, needed, traced
from pdlib.classroom.grading.syllabus import DEFINED
from pdlib.classroom.inspection import Answer
from pdlib.classroom.verdicts import Verdict, assess


def _python(source: str) -> str:
    """Translate a cell's magics, and keep the code that one of them only times or silences."""
    source = re.sub(r"\A\s*%%(time|timeit|capture|prun)\b.*", "pass", source)
    source = re.sub(r"(?m)^(\s*|\w+ *= *)%time +", r"\1", source)
    with suppress(SyntaxError, RuntimeError):
        return TransformerManager().transform_cell(source)
    return source


def _salvage(source: str) -> Iterator[ast.stmt]:
    """Yield the imports and helpers of a broken cell, which other cells may rely on."""
    starts = [found.start() for found in re.finditer(r"(?m)^[^\s)\]}#]", source)]
    for start, end in pairwise([*starts, len(source)]):
        yield from names.statements("\n" * source.count("\n", 0, start) + source[start:end])


def _file(cell: int) -> str:
    return f"code cell {cell}"


def _checks(node: ast.stmt) -> list[ast.Call]:
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return [it for it in calls if getattr(it.func, "id", getattr(it.func, "attr", "")) == "check"]


def _mentions(node: ast.stmt, name: str) -> bool:
    return any(getattr(it, "id", getattr(it, "value", "")) == name for it in ast.walk(node))


def _arguments(node: ast.stmt, name: str) -> list[ast.arguments]:
    """Return the arguments of each function called `name` that `node` writes, at any depth."""
    found = []
    for each in ast.walk(node):
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef) and each.name == name:
            found.append(each.args)
        elif isinstance(each, ast.Assign) and isinstance(each.value, ast.Lambda):
            found += [each.value.args] if name in names.sets(each) else []
    return found


def _takes(arguments: ast.arguments, count: int) -> bool:
    most = len(arguments.posonlyargs + arguments.args)
    return most - len(arguments.defaults) <= count and (count <= most or bool(arguments.vararg))


class Notebook:
    """The code of one submission."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = dict(enumerate(map(_python, cells), 1))
        found: list[tuple[int, ast.stmt]] = []
        self.broken: dict[int, str] = {}
        for cell, source in self.cells.items():
            linecache.cache[_file(cell)] = len(source), None, source.splitlines(True), _file(cell)
            try:
                nodes = ast.parse(source, _file(cell)).body
            except (SyntaxError, ValueError, RecursionError) as error:
                self.broken[cell] = f"{type(error).__name__}: {error}"
                nodes = list(_salvage(source))
            found += [(cell, node) for node in nodes]
        self.statements = list(traced(found))

    def _answers(self, exercise: Exercise) -> list[Statement]:
        """Return the definitions from the last to the first, the likelier kinds before the rest."""
        name, count = exercise.name, len(inspect.signature(exercise.solution).parameters)

        def merit(each: Statement) -> tuple[bool, bool]:
            written = _arguments(each.node, name)
            return any(_takes(it, count) for it in written), bool(written)

        found = [
            each
            for each in reversed(self.statements)
            if any(merit(each)) or (isinstance(each.node, ast.Assign) and name in each.sets)
        ]
        return sorted(found, key=merit, reverse=True)

    def _last_check(self, name: str) -> Statement | None:
        for each in reversed(self.statements):
            runs = each.cell not in self.broken and not each.is_definition
            if runs and _checks(each.node) and _mentions(each.node, name):
                return each
        return None

    def _as_checked(self, last: Statement, exercise: Exercise, seed: int) -> Verdict | None:
        """Repeat a student's `check`, but with our checker and our seed."""
        name, code = exercise.name, [it for it in self.statements if it.cell not in self.broken]
        run = Run([it for it in needed(code, last, code.index(last)) if it is not last])
        verdicts = []

        def check(function: Any, exercise: Any = None, ours: Exercise = exercise) -> bool:
            own = name if function is run.variables.get(name) else getattr(function, "__name__", "")
            if callable(function) and getattr(exercise, "name", exercise or own) == name:
                verdicts.append(run.assess(ours, function, seed))
            return True

        node = deepcopy(last.node)
        for call in _checks(node):
            call.func = ast.copy_location(ast.Name("__check__", ast.Load()), call.func)
        run.variables["__check__"] = check
        problem = _execute(replace(last, node=node), run.variables)
        if not verdicts and problem and sum(it.cell == last.cell for it in code) > 1:
            return Verdict(name, "error", problem)  # as when the function's name is misspelled
        return verdicts[-1] if verdicts else None

    def _as_written(self, answer: Statement, exercise: Exercise, seed: int) -> Verdict:
        """Check a definition as it works at the end of its cell."""
        name, end = exercise.name, sum(it.cell <= answer.cell for it in self.statements)
        run = Run(needed(self.statements, answer, end))
        if not callable(function := run.values.get(answer, {}).get(name)):
            return Verdict(name, "error", run.failed.get(answer, f"{name} is not a function."))
        return run.assess(exercise, function, seed)

    def grade(self, exercise: Exercise, seed: int) -> Verdict:
        """Take the better of what the student last checked and what they last wrote."""
        name, after = exercise.name, 0
        last = self._last_check(name)
        if checked := self._as_checked(last, exercise, seed) if last else None:
            return checked
        written = Verdict(name, "not attempted", f"The notebook does not define {name}.")
        for answer in self._answers(exercise):
            if (written := self._as_written(answer, exercise, seed)).status != "not attempted":
                after = answer.cell
                break
        for cell, problem in self.broken.items():
            found = (DEFINED if after else re.compile(r"\w+")).findall(self.cells[cell])
            if cell >= after and name in found:
                return Verdict(name, "error", f"Its cell cannot be run. {problem}")
        if last is None or checked is None:
            return written
        return min([written, checked] if after > last.cell else [checked, written], key=_rank)


class Run:
    """Some statements, run in a new namespace."""

    def __init__(self, code: list[Statement]) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.variables = vars(sys.modules["__main__"])
        self.values: dict[Statement, dict[str, Any]] = {}
        for _ in range(2):  # what failed may have needed a later cell
            self.failed: dict[Statement, str] = {}
            for each in code:
                if problem := _execute(each, self.variables):
                    self.failed[each] = problem
                else:
                    self.values[each] = dict(self.variables)
            code = list(self.failed)

    def assess(self, exercise: Exercise, function: Answer, seed: int) -> Verdict:
        verdict = assess(exercise, function, seed)
        if verdict.status == "error" and self.failed:
            cause = next(iter(self.failed.values()))
            return replace(verdict, feedback=f"{verdict.feedback}\n{cause}")
        return verdict


def _rank(verdict: Verdict) -> int:
    return ["correct", "wrong", "error", "not attempted"].index(verdict.status)


def _execute(statement: Statement, variables: dict[str, Any]) -> str:
    """Run one statement, and return what went wrong, if anything."""
    try:
        exec(compile(ast.Module([statement.node], []), _file(statement.cell), "exec"), variables)
    except (Exception, SystemExit) as error:
        place = f"Line {statement.node.lineno} of {_file(statement.cell)}"
        return f"{place} failed. {type(error).__name__}: {error}"
    return ""
