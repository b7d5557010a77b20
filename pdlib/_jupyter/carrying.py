"""Put a student's answers, added cells and edits into a new edition of a lesson."""

import ast
import re
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from textwrap import shorten
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from pdlib._jupyter import names
from pdlib._jupyter.editions import digest, originals
from pdlib._jupyter.fitting_in import fit_in, overruled, with_top
from pdlib._jupyter.meanings import Run

NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell}
LEFT_OVER = "From your earlier copy"


@dataclass
class Work:
    """A student's cell. A whole `place` replaces the lesson's cell there; a half lies between."""

    cell: NotebookNode
    kind: Literal["answer", "added cell", "edited cell"]
    place: float
    label: str
    under: str  # the heading that it followed
    number: int  # where it was in the student's copy


def _tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def _code(*cells: NotebookNode) -> list[ast.stmt]:
    sources = (cell.source for cell in cells if cell.cell_type == "code")
    return [statement for source in sources for statement in names.statements(source)]


def _heading(cell: NotebookNode) -> str | None:
    found = cell.cell_type == "markdown" and re.match(r"#+ +(.+)", cell.source)
    return found[1] if found else None


def _exercises(cells: list[NotebookNode]) -> dict[str, int]:
    return {
        found[1]: number
        for number, cell in enumerate(cells)
        if "exercise" in _tags(cell) and (found := re.search(r"check\((\w+)\)\s*$", cell.source))
    }


def _answer_cell(name: str, cells: list[NotebookNode], began: list[str | None]) -> int | None:
    """Find an exercise's own cell or, if that is gone, the cell that took over from it."""
    ranked = []
    for number, cell in enumerate(cells):
        defines = bool(re.search(rf"(?m)^(def {name}\(|{name} *=)", cell.source))
        checks, tagged = f"check({name})" in cell.source, "exercise" in _tags(cell)
        if cell.cell_type == "code" and (defines or (tagged and checks)):
            ranked.append((tagged, began[number] is not None, checks, number))
    return max(ranked)[-1] if ranked else None


def _end_of_section(heading: str, lesson: list[NotebookNode]) -> float | None:
    starts = [(number, text) for number, cell in enumerate(lesson) if (text := _heading(cell))]
    heading, texts = heading.casefold(), [text.casefold() for _, text in starts]
    longer = [text for text in texts if heading in text]
    for match in get_close_matches(heading, texts, n=1, cutoff=0.8) or longer:
        return [*(number for number, _ in starts), len(lesson)][texts.index(match) + 1] - 0.5
    return None


def _own_copy(cell: NotebookNode, replaced: NotebookNode | None) -> NotebookNode:
    """Copy a cell in today's format, with the id of the cell that it replaces or a new one."""
    copy = NEW_CELL.get(cell.cell_type, new_raw_cell)()
    copy.update({key: cell[key] for key in cell.keys() & {*copy, "attachments"} - {"id"}})
    if replaced:
        copy.id, copy.metadata = replaced.id, deepcopy(replaced.metadata)
    else:
        copy.metadata["tags"] = [tag for tag in _tags(cell) if tag != "exercise"]
    if copy.cell_type == "code":  # with this tag, Run All goes on past an error in the cell
        copy.metadata["tags"] = sorted({*_tags(copy), "raises-exception"})
    return copy


def _find_work(
    cells: list[NotebookNode], began: list[str | None], lesson: list[NotebookNode]
) -> list[Work]:
    """Pick out the student's cells, and give each a place in `lesson`, or just beyond its end."""
    stubs = _exercises(lesson)
    answers = {_answer_cell(name, cells, began): name for name in stubs}
    texts: list[str | None] = [digest(cell.source) for cell in lesson]
    settings = next((n for n, cell in enumerate(lesson) if "settings" in _tags(cell)), None)
    nowhere = len(lesson) + 0.5
    found: list[Work] = []
    place, under = -0.5, "The start"
    for number, (cell, original) in enumerate(zip(cells, began, strict=True)):
        twin = texts.index(original) if texts.count(original) == 1 else None
        twin = stubs[answers[number]] if number in answers else twin
        heading = _heading(cell) if original else None
        under = heading or under
        if twin is not None:
            place = twin + 0.5
        elif settings is not None and "settings" in _tags(cell):
            place = settings + 0.5
        elif heading:
            place = _end_of_section(heading, lesson) or nowhere
            following = next((n for n in range(number + 1, len(cells)) if began[n]), -1)
            if following in answers:
                place = stubs[answers[following]] - 0.5
        if original == digest(cell.source) or not cell.source.strip():
            continue

        label = f"“{shorten(cell.source.strip().splitlines()[0], 50, placeholder='…')}”"
        work = Work(cell, "edited cell" if original else "added cell", place, label, under, number)
        if number in answers:
            work = Work(cell, "answer", stubs[answers[number]], answers[number], under, number)
        elif "exercise" in _tags(cell) and original:
            work.place = nowhere
        elif (
            twin is not None
            and all(other.place != twin for other in found)
            and names.sets(*_code(cell)) >= names.sets(*_code(lesson[twin]))
        ):
            work.place = twin
        work.cell = _own_copy(cell, None if work.place % 1 else lesson[int(work.place)])
        if original and work.place % 1:
            work.cell.metadata["slideshow"] = {"slide_type": "skip"}
        found.append(work)
    return found


def _helpers_first(found: list[Work]) -> None:
    """Move an added cell ahead of the student's later cells that need it."""
    for number, work in reversed(list(enumerate(found))):
        wanted = names.sets(*_code(work.cell)) if work.kind == "added cell" else set()
        for later in found[number + 1 :]:
            if later.place < work.place and wanted & names.needs(_code(later.cell)):
                work.place = later.place if later.place % 1 else later.place - 0.5
            wanted -= names.sets(*_code(later.cell))


def _follow(run: Run, cell: NotebookNode, work: Work | None, first: NotebookNode) -> None:
    """Add `cell` to `run`. `first` is that cell before it was adapted."""
    wordings, code = _code(first), _code(cell)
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
    before = _code(*(cell for number, cell in enumerate(lesson) if number < work.place))
    after = _code(*(cell for number, cell in enumerate(lesson) if number > work.place))
    functions = [statement for statement in before if isinstance(statement, ast.FunctionDef)]
    in_use = names.needs(after) | names.reads(*functions) if after else set()
    code, exercises = _code(work.cell), set(_exercises(lesson))
    fixed = exercises & (new.state.keys() | names.sets(*code))
    felt = names.sets(*code) if work.kind == "edited cell" else names.needs(_code(*later))
    rivals = before + after
    if work.kind == "edited cell" and work.place % 1 == 0:
        twin = _code(lesson[int(work.place)])
        fixed |= names.sets(*twin) | names.needs(twin)
        kept = set(map(ast.dump, twin))
        code, rivals = [s for s in code if ast.dump(s) not in kept], after
    work.cell.source, notes = fit_in(work.cell.source, old, new, in_use, fixed, taken)
    if work.kind != "answer":
        notes += overruled(code, felt - exercises, rivals)
    work.cell.source = with_top(work.cell.source, notes)
    return notes


def _arguments(name: str, cell: NotebookNode) -> list[str]:
    functions = (f for f in _code(cell) if isinstance(f, ast.FunctionDef) and f.name == name)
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
    found = _find_work(deepcopy(copy.cells), originals(copy, name, lesson), lesson.cells)
    _helpers_first(found)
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
            if cell.cell_type == "code" and "settings" not in _tags(cell):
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
