"""Put a student's answers, added cells and edits into a new edition of a lesson."""

import ast
import re
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from pdlib._cells import tags_of
from pdlib._update import names
from pdlib._update.editions import originals
from pdlib._update.fitting_in import fit_in, overruled, with_top
from pdlib._update.meanings import Run
from pdlib._update.placing import Work, code_of, exercises_in, find_work

LEFT_OVER = "From your earlier copy"


def _follow(run: Run, cell: NotebookNode, work: Work | None, first: NotebookNode) -> None:
    """Add `cell` to `run`. `first` is that cell before it was adapted."""
    wordings, code = code_of(first), code_of(cell)
    own = work and (work.kind == "answer" or work.place % 1)
    for statement in code[: len(code) - len(wordings)]:
        run.add(statement)
    for statement, wording in zip(code[len(code) - len(wordings) :], wordings, strict=True):
        run.add(statement, wording if own else None)


def _adapt(
    work: Work,
    old: Run,
    new: Run,
    later: list[NotebookNode],
    lesson: list[NotebookNode],
    taken: set[str],
) -> list[str]:
    """Rewrite a code cell for its new place. `later` are the cells that followed it before."""
    before = code_of(*(cell for number, cell in enumerate(lesson) if number < work.place))
    after = code_of(*(cell for number, cell in enumerate(lesson) if number > work.place))
    functions = [statement for statement in before if isinstance(statement, ast.FunctionDef)]
    in_use = names.needs(after) | names.reads(*functions) if after else set()
    code, exercises = code_of(work.cell), set(exercises_in(lesson))
    fixed = exercises & (new.state.keys() | names.sets(*code))
    felt = names.sets(*code) if work.kind == "edited cell" else names.needs(code_of(*later))
    rivals = before + after
    if work.kind == "edited cell" and work.place % 1 == 0:
        twin = code_of(lesson[int(work.place)])
        fixed |= names.sets(*twin) | names.needs(twin)
        kept = set(map(ast.dump, twin))
        code, rivals = [s for s in code if ast.dump(s) not in kept], after
    work.cell.source, notes = fit_in(work.cell.source, old, new, in_use, fixed, taken)
    if work.kind != "answer":
        notes += overruled(code, felt - exercises, rivals)
    work.cell.source = with_top(work.cell.source, notes)
    return notes


def _arguments(name: str, cell: NotebookNode) -> list[str]:
    functions = (f for f in code_of(cell) if isinstance(f, ast.FunctionDef) and f.name == name)
    return [argument.arg for function in functions for argument in function.args.args]


def _placing(work: Work, lesson: list[NotebookNode]) -> str | None:
    if work.place > len(lesson):
        return f"could not be placed. It is at the end, under “{LEFT_OVER}”."
    if work.kind == "answer":
        given, asked = (_arguments(work.label, c) for c in (work.cell, lesson[int(work.place)]))
        if given and asked and given != asked:
            return f"takes ({', '.join(given)}), and the exercise now passes ({', '.join(asked)})."
    if work.kind == "edited cell":
        return "is kept as an extra cell." if work.place % 1 else "stays as you edited it."
    return None


def carry(copy: NotebookNode, name: str, lesson: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """Return `lesson` with the student's work from `copy` in it, and what to tell the student."""
    found = find_work(deepcopy(copy.cells), originals(copy, name, lesson), lesson.cells)
    placed: list[tuple[float, NotebookNode, Work | None]] = [(w.place, w.cell, w) for w in found]
    taken = {work.place for work in found}
    placed += [(n, cell, None) for n, cell in enumerate(lesson.cells) if n not in taken]
    if max(taken, default=0) > len(lesson.cells):
        placed.append((len(lesson.cells), new_markdown_cell(f"## {LEFT_OVER}"), None))

    kinds = [work.kind for work in found]
    counts = [f"{kinds.count(k)} {k}{'s' * (kinds.count(k) > 1)}" for k in dict.fromkeys(kinds)]
    report = [f"Carried over: {', '.join(counts)}."] if found else []
    run, old_runs, by_number = Run(), [], {work.number: work for work in found}
    for number, cell in enumerate(copy.cells):
        old_runs.append(Run(list(run.steps), run.state))
        _follow(run, cell, by_number.get(number), cell)
    words = {word for c in copy.cells + lesson.cells for word in re.findall(r"\w+", c.source)}
    merged, run = deepcopy(lesson), Run()
    merged.cells, under = [], None
    for _, cell, work in sorted(placed, key=lambda entry: entry[0]):
        if work and work.place > len(lesson.cells) and work.under != under:
            under = work.under
            merged.cells.append(new_markdown_cell(f"*This followed “{under}”.*"))
        if work:
            notes = [_placing(work, lesson.cells)]
            if cell.cell_type == "code" and "settings" not in tags_of(cell):
                later = [
                    c for n, c in enumerate(copy.cells) if n > work.number and n not in by_number
                ]
                notes += _adapt(work, old_runs[work.number], run, later, lesson.cells, words)
            report += [f"Your {work.kind} {work.label} {note}" for note in notes if note]
        _follow(run, cell, work, copy.cells[work.number] if work else cell)
        merged.cells.append(cell)
    if "kernelspec" in copy.metadata:
        merged.metadata["kernelspec"] = copy.metadata["kernelspec"]
    return merged, report
