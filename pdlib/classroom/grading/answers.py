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
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from types import ModuleType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from pdlib._jupyter import names
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.grading.syllabus import CHECKED, DEFINED
from pdlib.classroom.verdicts import Verdict, assess

DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


@dataclass(frozen=True)
class Statement:
    cell: int
    node: ast.stmt

    @cached_property
    def sets(self) -> set[str]:
        return names.sets(self.node)

    @cached_property
    def rewrites(self) -> set[str]:
        """The names that it sets or surely changes. Only these can alter a function or a class."""
        return self.sets | names.changes(self.node)

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it may change, as `seen.add(1)` and `shuffle(rows)` do."""
        found = set(self.rewrites)
        for node in [] if isinstance(self.node, DEFINITIONS) else ast.walk(self.node):
            if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                parts = getattr(call.func, "value", None), *call.args
                found |= {part.id for part in parts if isinstance(part, ast.Name)}
        return found

    @property
    def function(self) -> ast.FunctionDef | ast.Lambda | None:
        node = self.node.value if isinstance(self.node, ast.Assign) else self.node
        return node if isinstance(node, ast.FunctionDef | ast.Lambda) else None

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(
            isinstance(line, ast.Pass)
            or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            for line in self.node.body
        )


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


class Notebook:
    """The code of one submission."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = dict(enumerate(map(_python, cells), 1))
        self.statements: list[Statement] = []
        self.broken: dict[int, str] = {}
        for cell, source in self.cells.items():
            linecache.cache[_file(cell)] = len(source), None, source.splitlines(True), _file(cell)
            try:
                nodes = ast.parse(source, _file(cell)).body
            except (SyntaxError, ValueError, RecursionError) as error:
                self.broken[cell] = f"{type(error).__name__}: {error}"
                nodes = list(_salvage(source))
            self.statements += [Statement(cell, node) for node in nodes]

    def _answer(self, exercise: Exercise) -> Statement | None:
        """Return the last definition, but prefer one that is filled in and takes the arguments."""
        count = len(inspect.signature(exercise.solution).parameters)

        def merit(each: Statement) -> tuple[bool, bool]:
            return not each.is_stub, not each.function or len(each.function.args.args) == count

        found = [
            each
            for each in reversed(self.statements)
            if exercise.name in each.sets
            and (each.function or exercise.name in CHECKED.findall(self.cells[each.cell]))
        ]
        return max(found, key=merit, default=None)

    def _sources(self, name: str, when: int) -> list[int]:
        """Return the statements that give `name` the value it has before statement `when`."""
        found: list[int] = []
        for at in reversed(range(when)):
            each = self.statements[at]
            if name in each.sets and isinstance(each.node, ast.Import | ast.ImportFrom):
                # `import scipy.linalg` and `import scipy.stats` both set scipy.
                return [i for i in range(when) if name in self.statements[i].sets]
            if name in each.sets and (each.function or isinstance(each.node, ast.ClassDef)):
                return [at, *(i for i in found if name in self.statements[i].rewrites)]
            if name in each.changes:
                found.append(at)
            if name in each.sets and isinstance(each.node, ast.Assign):
                break
        if any(name in self.statements[at].sets for at in found):
            return found
        later = range(when, len(self.statements))  # cells need not have been run in their order
        return [at for at in later if name in self.statements[at].sets][:1]

    def _needed(self, answer: Statement) -> list[Statement]:
        """Return what must run for `answer` to work as it does at the end of its cell."""
        end = 1 + max(at for at, each in enumerate(self.statements) if each.cell == answer.cell)
        stars = [at for at, each in enumerate(self.statements) if "*" in each.sets]
        queue = [(at, end) for at in [self.statements.index(answer), *stars]]
        for at, called in queue:
            each = self.statements[at]
            lazy = each.function or isinstance(each.node, ast.ClassDef)
            for name in names.reads(each.node) - (each.sets if lazy else set()):
                for when in {at, called} if lazy else {at}:
                    queue += {(source, when) for source in self._sources(name, when)} - set(queue)
        return [self.statements[at] for at in sorted({at for at, _ in queue})]

    def grade(self, exercise: Exercise, seed: int) -> Verdict:
        """Run the answer to `exercise` in a new namespace, and check it."""
        name, answer = exercise.name, self._answer(exercise)
        after = answer.cell if answer and not answer.is_stub else 0
        for cell, problem in self.broken.items():
            if cell >= after and name in DEFINED.findall(self.cells[cell]):
                return Verdict(name, "error", f"Its cell cannot be run. {problem}")
        if answer is None:
            return Verdict(name, "not attempted", f"The notebook does not define {name}.")
        notebook = sys.modules["__main__"] = ModuleType("__main__")
        function = None
        needed = self._needed(answer)
        for _ in range(2):  # what failed may have needed a later cell
            failed: dict[Statement, str] = {}
            for each in needed:
                if problem := _execute(each, vars(notebook)):
                    failed[each] = problem
                elif each is answer:
                    function = vars(notebook).get(name)
            needed = list(failed)
        if not callable(function):
            return Verdict(name, "error", failed.get(answer, f"{name} is not a function."))
        verdict = assess(exercise, function, seed)
        if verdict.status == "error" and failed:
            return replace(verdict, feedback=f"{verdict.feedback}\n{failed[needed[0]]}")
        return verdict


def _execute(statement: Statement, variables: dict[str, Any]) -> str:
    """Run one statement, and return what went wrong, if anything."""
    try:
        exec(compile(ast.Module([statement.node], []), _file(statement.cell), "exec"), variables)
    except (Exception, SystemExit) as error:
        place = f"Line {statement.node.lineno} of {_file(statement.cell)}"
        return f"{place} failed. {type(error).__name__}: {error}"
    return ""
