"""Rewrite a carried cell so that it gives what it gave, and leaves the new lesson's names alone."""

import ast
import builtins
import re
from itertools import count
from textwrap import wrap

from pdlib._update import names
from pdlib._update.meanings import Run, same

GIVEN = {*dir(builtins), "display", "get_ipython"}


def _listed(found: set[str]) -> str:
    return ", ".join(sorted(found))


def _fresh(name: str, taken: set[str]) -> str:
    options = (f"{name}_old{number if number > 1 else ''}" for number in count(1))
    taken.add(fresh := next(option for option in options if option not in taken))
    return fresh


def with_top(source: str, notes: list[str], code: str = "") -> str:
    """Put notes, as comments, and code at the top of a cell, below its magic if it has one."""
    comments = ("\n# ".join(wrap(f"# pdlib update: this cell {note}", 78)) for note in notes)
    magic, rest = re.split(r"\A(%%.*\n|)", source, maxsplit=1)[1:]
    top = "\n".join(part for part in [*comments, code] if part and part not in source)
    return f"{magic}{top}\n\n{rest}" if top else source


def fit_in(
    source: str, old: Run, new: Run, in_use: set[str], fixed: set[str], taken: set[str]
) -> tuple[str, list[str]]:
    """Return a cell that followed `old`, rewritten to follow `new`, and what to tell its author.

    The lesson goes on to use the names `in_use`. Those that are `fixed` keep the lesson's meaning,
    and those that are `taken` occur somewhere in the notebook.
    """
    code = names.statements(source)
    needs, sets = names.needs(code), names.sets(*code) | names.declared(*code)
    repeated = {
        name
        for name, line in names.imports(*code).items()
        if name in new.state and new.state[name].fingerprint == hash(line)
    }
    apart = (in_use & (sets - repeated)) - fixed
    changed = (old.changed_by(code) & needs) - fixed
    if any(name in in_use or not old.state[name].students for name in changed):
        # Another name may hold the same object, so the cell shares no object with the lesson.
        shared = {name for name, meaning in old.state.items() if meaning.imported} | fixed
        recipe, _ = old.recipe(needs - fixed, {}, set())
        apart |= names.sets(*recipe) - shared
    recipe, apart = old.recipe(needs - fixed, new.state, apart)
    fresh = {name: _fresh(name, taken) for name in sorted(apart)}
    own = {name: fresh[name] for name in sorted((apart - fixed) & (needs | sets))}
    source = names.rename(source, own)

    notes = []
    if own:
        pairs = ", ".join(f"{name} as {other}" for name, other in own.items())
        notes.append(f"keeps its own {pairs}, so that it and the new lesson do not mix them up.")
    known = (needs & fixed & old.state.keys()) - sets
    moved = {name for name in known if not same(name, old.state, new.state)}
    if moved := moved | (names.needs(names.statements(source)) & own.keys()):
        notes.append(
            f"uses {_listed(moved)}, which the new lesson sets by other code. If the result is "
            "not what you meant, copy the earlier code from the old file, under another name."
        )
    if lost := needs - sets - old.state.keys() - new.state.keys() - GIVEN:
        notes.append(f"uses {_listed(lost)}, which no cell above it defines. Define it first.")
    brought = names.rename("\n".join(map(ast.unparse, recipe)), fresh)
    if apart & names.sets(*recipe):
        brought = f"# From your earlier copy:\n{brought}\n# Your own code:"
    return with_top(source, [], brought), notes


def overruled(code: list[ast.stmt], felt: set[str], lesson: list[ast.stmt]) -> list[str]:
    """Say which of the student's values, once `felt` further down, `lesson` replaces by its own."""
    wording = set(map(ast.dump, lesson))
    edits = [statement for statement in code if ast.dump(statement) not in wording]
    written = (names.sets(*edits) | names.alters(edits)) - names.imports(*code, *lesson).keys()
    if not (lost := written & felt & names.sets(*lesson)):
        return []
    return [
        f"sets {_listed(lost)}, but the new lesson sets its own, and goes on without your change. "
        "To apply it, repeat it in each of the lesson's cells that sets the name you changed."
    ]
