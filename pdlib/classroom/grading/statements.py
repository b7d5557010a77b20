"""Which of a notebook's statements must run for one of them to work."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pdlib._update import names

DEFINITIONS = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


@dataclass(frozen=True)
class Statement:
    cell: int
    node: ast.stmt
    indirect: frozenset[str]  # the names that it may set by calling the notebook's functions

    @cached_property
    def sets(self) -> set[str]:
        return names.sets(self.node) | self.indirect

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
    def is_definition(self) -> bool:
        node = self.node.value if isinstance(self.node, ast.Assign) else self.node
        return isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef)


def traced(nodes: Iterable[tuple[int, ast.stmt]]) -> Iterator[Statement]:
    """Make a statement of each node, given with the number of its cell."""
    effects: dict[str, set[str]] = {}
    for cell, node in nodes:
        reads = names.reads(node)
        indirect = {name for called in reads for name in effects.get(called, ())}
        if isinstance(node, ast.FunctionDef):
            shared = {n for it in ast.walk(node) if isinstance(it, ast.Global) for n in it.names}
            changed = {name for line in node.body for name in names.changes(line)}
            effects[node.name], indirect = indirect | shared | (changed & reads), set()
        yield Statement(cell, node, frozenset(indirect))


def _sources(code: list[Statement], name: str, when: int) -> list[int]:
    """Return the statements that give `name` the value it has before statement `when`."""
    found: list[int] = []
    for at in reversed(range(when)):
        each = code[at]
        if name in each.sets and isinstance(each.node, ast.Import | ast.ImportFrom):
            # `import scipy.linalg` and `import scipy.stats` both set scipy.
            return [i for i in range(when) if name in code[i].sets]
        if name in each.sets and each.is_definition:
            return [at, *(i for i in found if name in code[i].rewrites)]
        if name in each.changes:
            found.append(at)
        if name in each.sets and isinstance(each.node, ast.Assign):
            break
    if any(name in code[at].sets for at in found):
        return found
    later = range(when, len(code))  # cells need not have been run in their order
    return [at for at in later if name in code[at].sets][:1]


def needed(code: list[Statement], target: Statement, end: int) -> list[Statement]:
    """Return what must run for `target` to work, if its functions are called at statement `end`."""
    stars = [at for at, each in enumerate(code) if "*" in each.sets]
    queue = [(at, end) for at in [code.index(target), *stars]]
    for at, called in queue:
        each = code[at]
        lazy = any(isinstance(node, names.FUNCTIONS) for node in ast.walk(each.node))
        for name in names.reads(each.node) - (each.sets if each.is_definition else set()):
            for when in {at, called, end} if lazy else {at}:
                queue += {(source, when) for source in _sources(code, name, when)} - set(queue)
    return [code[at] for at in sorted({at for at, _ in queue})]
