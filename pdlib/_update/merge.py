"""Put a student's answers, settings and notes into a new edition of a lesson."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from pdlib._cells import checks_in, tags_of
from pdlib._update import earlier
from pdlib._update.editions import digest, originals
from pdlib._update.quoting import link, quoted

Cells = list[NotebookNode]
NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell}
LEFT_OVER = "## From your earlier copy"
LABEL = "*This followed “{}”.*"
ABOUT_ANSWERS = (
    "**Your earlier answers are in their exercises.** Run the next two cells first. They give each "
    "answer the imports and functions of your earlier copy, but not its results. If an answer needs"
    " a result, copy the lines that compute it from {} into the answer's cell."
)


def _heading(cell: NotebookNode) -> str | None:
    """Return the cell's heading, or the one that it names if it is a `LABEL`."""
    found = re.match(r"#+ +(.+)|\*This followed “(.+)”\.\*$", cell.source)
    return (found[1] or found[2]).strip() if found and cell.cell_type == "markdown" else None


def _is_work(cell: NotebookNode, original: str | None) -> bool:
    changed = bool(cell.source.strip()) and digest(cell.source) != original
    return changed and not cell.source.startswith(earlier.NAMES)


def _exercise(cell: NotebookNode) -> str | None:
    return next(reversed(checks_in(cell)), None) if "exercise" in tags_of(cell) else None


def _answer(name: str, own: dict[int, NotebookNode]) -> int | None:
    """Find the student's answer. Of several tries, it is the one with a ✓, or else the last."""
    tries = []
    for number, cell in own.items():
        if cell.cell_type == "code" and earlier.answer_in(cell.source) in (name, None):
            defined = "\n".join(earlier.definitions(cell.source, own=True, values=set()))
            defines = bool(re.search(rf"(?m)^(def {name}\(|{name} = lambda)", defined))
            only_checks = f"check({name})" in cell.source and not _exercise(cell)
            if defines or (name in checks_in(cell) and not only_checks):
                tries.append((defines, f"✓ {name}:" in str(cell.get("outputs")), number))
    return max(tries)[-1] if tries else None


def _places(cells: Cells, began: list[str | None], lesson: Cells) -> Iterator[tuple[int, str]]:
    """Yield, for each cell, the number of the lesson's cell that it is to follow, and its heading.

    That is its section's exercise, or the end of the section with the same heading, or none.
    """
    headings = [_heading(cell) for cell in lesson]
    ends = [n - 1 for n, heading in enumerate([*headings, "end"]) if heading]
    old = [(n, _heading(cell)) for n, cell in enumerate(cells)]
    starts = {n: h for n, h in old if h and (began[n] or h in headings)}
    courses = [heading for n, heading in starts.items() if began[n]]
    exercises = {name: n for n, cell in enumerate(lesson) if (name := _exercise(cell))}
    place, heading = -1, ""
    for number in range(len(cells)):
        if number in starts:
            place, heading = len(lesson), starts[number]
            if headings.count(heading) == 1 and courses.count(heading) <= 1:
                place = min(end for end in ends if end >= headings.index(heading))
            section = cells[number : min([n for n in starts if n > number], default=None)]
            place = next((exercises[n] for n in map(_exercise, section) if n in exercises), place)
        yield place, heading


def _copy(cell: NotebookNode, replaced: NotebookNode | None = None) -> NotebookNode:
    """Copy a cell in today's format, with the id and the role of the one that it replaces."""
    copy = NEW_CELL.get(cell.cell_type, new_raw_cell)()
    copy.update({key: deepcopy(cell[key]) for key in cell.keys() & {*copy, "attachments"} - {"id"}})
    if replaced:
        copy.id = replaced.id
        copy.metadata.update(deepcopy(replaced.metadata))
    return copy


def _names(cells: Cells, own: dict[int, NotebookNode], answers: dict[str, int]) -> str:
    """Write the cell that gives the answers their names. It grows only for a new answer."""
    new = {name: n for name, n in answers.items() if not earlier.answer_in(cells[n].source)}
    kept = [cell.source for cell in cells if cell.source.startswith(earlier.NAMES)]
    lines = kept[:1] if kept and new != answers else [earlier.NAMES + earlier.ABOUT_NAMES]
    values: set[str] = set()
    for number, cell in enumerate(cells if new else []):
        lines += [earlier.MARK.format(name) for name in new if new[name] == number]
        stub = "exercise" in tags_of(cell) and number not in own
        if cell.cell_type == "code" and cell.source not in kept and not stub:
            lines += earlier.definitions(cell.source, number in own, values)
    return "\n".join(lines)


def merge(
    copy: NotebookNode, name: str, lesson: NotebookNode, old_file: str
) -> tuple[NotebookNode, list[str]]:
    """Return `lesson` with the student's work from `copy` in it, and what to tell the student."""
    cells, began, merged = copy.cells, originals(copy, name, lesson), deepcopy(lesson)
    own = {n: cell for n, cell in enumerate(cells) if _is_work(cell, began[n])}
    before, after = defaultdict[int, Cells](list), defaultdict[int, Cells](list)
    answers: dict[str, int] = {}
    ours: Cells = []  # the cells that this update writes, and the next one will drop

    for place, stub in enumerate(lesson.cells):
        if (exercise := _exercise(stub)) and (number := _answer(exercise, own)) is not None:
            answers[exercise] = number
            answer = merged.cells[place] = _copy(cells[number], stub)
            answer.metadata.tags = [*tags_of(stub), "raises-exception"]  # Run All goes on
            if not earlier.answer_in(answer.source):
                answer.source = earlier.ANSWER.format(exercise) + answer.source
            if exercise not in checks_in(answer):
                ours.append(new_code_cell(f"check({exercise})"))
                after[place].append(ours[-1])
    if answers:
        setup = next(n for n, cell in enumerate(lesson.cells) if cell.cell_type == "code")
        before[setup] = [
            new_markdown_cell(ABOUT_ANSWERS.format(link(old_file))),
            new_code_cell(earlier.LOAD),
            new_code_cell(
                _names(cells, own, answers), metadata={"jupyter": {"source_hidden": True}}
            ),
        ]
        ours += before[setup]

    counts, texts = Counter(answer=len(answers)), [digest(cell.source) for cell in lesson.cells]
    settings = [n for n, cell in enumerate(lesson.cells) if "settings" in tags_of(cell)]
    left_over, label = [], ""
    for number, (place, heading) in enumerate(_places(cells, began, lesson.cells)):
        if number not in own or number in answers.values():
            continue
        cell, kind = _copy(cells[number]), "note"
        if settings and "settings" in tags_of(cell):
            place, kind = settings[-1], "settings cell"
        elif cell.cell_type == "code":
            cell, kind = quoted(cell, old_file), "code cell"
        counts[kind] += 1
        if kind != "code cell" and (original := began[number]) and texts.count(original) == 1:
            twin = texts.index(original)  # the course has left this cell alone, so the edit stays
            texts[twin], merged.cells[twin] = "", _copy(cell, lesson.cells[twin])
            continue
        if kind == "code cell" or (kind == "note" and began[number]):
            cell.metadata = {"slideshow": {"slide_type": "skip"}}
        if place == len(lesson.cells) and heading != label:
            label = heading
            ours.append(new_markdown_cell(LABEL.format(heading)))
            left_over.append(ours[-1])
        (left_over if place == len(lesson.cells) else after[place]).append(cell)
    if left_over:
        ours.append(new_markdown_cell(LEFT_OVER))
        left_over.insert(0, ours[-1])

    for cell in ours:
        cell.metadata.slideshow = {"slide_type": "skip"}
    body = (each for n, cell in enumerate(merged.cells) for each in (*before[n], cell, *after[n]))
    merged.cells = [*after[-1], *body, *left_over]
    record = {**lesson.metadata.pdlib, "added": " ".join(digest(cell.source) for cell in ours)}
    merged.metadata.update({**copy.metadata, "pdlib": record})
    return merged, _report(+counts, bool(left_over))


def _report(counts: Counter[str], left_over: bool) -> list[str]:
    carried = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items())
    lines = {
        f"Carried over: {carried}.": bool(counts),
        "Code outside the exercises is now text. It runs in the old file.": "code cell" in counts,
        f"What has no section any more is at the end, under “{LEFT_OVER[3:]}”.": left_over,
    }
    return [line for line, applies in lines.items() if applies]
