"""What each name stands for as a notebook runs, and the code that it takes to get that back."""

import ast
from dataclasses import dataclass, field

from pdlib._update import names


@dataclass(frozen=True)
class Meaning:
    """A name's value, told by the code behind it. Equal fingerprints mean equal values."""

    fingerprint: int
    imported: bool = False
    students: bool = False
    looks_up: frozenset[str] = frozenset()  # what a function reads each time that it is called
    function: ast.FunctionDef | None = field(default=None, compare=False)


State = dict[str, Meaning]


def _through_calls(used: set[str], state: State) -> set[str]:
    more = used.union(*(state[name].looks_up for name in used & state.keys()))
    return used if more == used else _through_calls(more, state)


def same(name: str, one: State, other: State) -> bool:
    return all(one.get(used) == other.get(used) for used in _through_calls({name}, one))


@dataclass
class Run:
    """A notebook so far: each statement with the state before it and the names that it wrote."""

    steps: list[tuple[ast.stmt, State, set[str]]] = field(default_factory=list)
    state: State = field(default_factory=dict)

    def add(self, statement: ast.stmt, students: ast.stmt | None = None) -> None:
        """Take a step. A student's is known by its first wording, as it keeps its value."""
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name, line in names.imports(statement).items():
                self._write(ast.parse(line).body[0], {name}, Meaning(hash(line), imported=True))
            return
        used = _through_calls(names.needs([statement]), self.state)
        inputs = frozenset((name, self.state.get(name)) for name in used)
        fingerprint = hash(ast.dump(students) if students else (ast.dump(statement), inputs))
        defines = isinstance(getattr(statement, "value", statement), names.FUNCTIONS)
        looks_up = frozenset(names.reads(students or statement) if defines else ())
        written = names.sets(statement) | self.changed_by([statement])
        function = statement if isinstance(statement, ast.FunctionDef) else None
        meaning = Meaning(fingerprint, False, bool(students), looks_up, function)
        self._write(statement, written, meaning)

    def _write(self, statement: ast.stmt, written: set[str], meaning: Meaning) -> None:
        self.steps.append((statement, self.state, written))
        self.state = self.state | dict.fromkeys(written, meaning)

    def changed_by(self, code: list[ast.stmt]) -> set[str]:
        """Return the names that `code` changes in place. `np.sort(x)` leaves `np` as it is."""
        functions = {name: meaning.function for name, meaning in self.state.items()}
        functions |= {f.name: f for f in code if isinstance(f, ast.FunctionDef)}
        changed = names.alters(code)
        for call in (node for statement in code for node in ast.walk(statement)):
            if isinstance(call, ast.Call) and (function := functions.get(ast.unparse(call.func))):
                given = dict(zip((a.arg for a in function.args.args), call.args, strict=False))
                given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
                for name in names.alters(function.body) & given.keys():
                    changed |= names.holds(given[name])
        known = ((name, self.state[name]) for name in changed & self.state.keys())
        return {name for name, meaning in known if not (meaning.imported or meaning.function)}

    def recipe(
        self, used: set[str], now: State, apart: set[str]
    ) -> tuple[list[ast.stmt], set[str]]:
        """Return the statements that give `used` their values again, and the names to rename.

        A value that `now` holds too is taken from there, unless its name is in `apart`.
        """

        def lacking(read: set[str], state: State) -> set[str]:
            own = {n for n in read & state.keys() if n in apart or not same(n, state, now)}
            more = read.union(*(state[name].looks_up for name in own))
            return own if more == read else lacking(more, state)

        wanted, renamed = lacking(used, self.state), set(apart)
        taken: list[ast.stmt] = []
        for statement, before, written in reversed(self.steps):
            if written & wanted:
                taken.insert(0, statement)
                wanted = (wanted - written) | lacking(names.needs([statement]), before)
                if not isinstance(statement, ast.Import | ast.ImportFrom) or written & now.keys():
                    renamed |= written
        return (taken, apart) if renamed == apart else self.recipe(used, now, renamed)
