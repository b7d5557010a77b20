"""The notebooks are what their source builds, and each sentence quotes the right result.

A result in the prose is an «expression», and a conclusion is a `claim` cell of assertions. Here
each Part and Further section runs after the setup cell alone, and must give the committed cells.
"""

import re
from copy import deepcopy

import pytest
from lessons import LESSONS, each_notebook
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell

from pdlib._cells import tags_of
from tools.lessons.build import assemble, execute, without_timings
from tools.lessons.source import QUOTE, SOURCE, read, sections

MADE_UP = {"pencil", "task", "problem", "poll", "recall"}  # their numbers are not results
NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?"
NAMED = r"(?i)(lessons?|part|chapter|lessons \d to) $"
BEFORE_A_SETTING = r"(?i)(degree|degrees|seed|[λσγ]|lambda|sigma|gamma)\$?( =| \\approx)? $"
AFTER_A_SETTING = r" (°C|GW|centers)"


def source_of(name):
    return read(SOURCE / name.replace(".ipynb", ".md"))


def typed_numbers(prose, code):
    """Return the numbers in `prose` that are typed in, though they are not settings of `code`."""
    prose = re.sub(r"(?m)^(#+ )?\d\. |\[\d\. |`.*?`|\]\(.*?\)", "", QUOTE.sub("", prose))
    settings, found = set(re.findall(NUMBER, code)), []
    formulas = [match.span() for match in re.finditer(r"(?s)\$\$.*?\$\$|\$.*?\$", prose)]
    for match in re.finditer(NUMBER, prose):
        number, before, after = match[0], prose[: match.start()], prose[match.end() :]
        setting = re.search(BEFORE_A_SETTING, before[-20:]) or re.match(AFTER_A_SETTING, after)
        algebra = number.isdigit() and any(start < match.start() < end for start, end in formulas)
        known = re.fullmatch(r"0|1|(19|20)\d\d", number) or re.search(NAMED, before[-20:])
        if not (known or algebra or (setting and number in settings)):
            found.append(number + after[:20])
    return found


def seen(cell):
    """Return all of a cell that a student sees. A picture stands for its text summary."""
    outputs = [out.get("text") or out.data["text/plain"] for out in cell.get("outputs", [])]
    return cell.cell_type, cell.source, cell.metadata, without_timings("".join(outputs))


def built_alone(cells):
    """Build a notebook's cells, with the kernel's names cleared before each section."""
    opening, *others = sections(cells)
    restart = [new_code_cell("%reset -f"), *(cell for cell in opening if cell.cell_type == "code")]
    run, kept = list(opening), list(range(len(opening)))
    for section in others:
        run += deepcopy(restart)
        kept += range(len(run), len(run) + len(section))
        run += section
    done = execute(run)
    return assemble([done[i] for i in kept]).cells


def test_each_notebook_has_a_source():
    assert [f"{path.stem}.ipynb" for path in sorted(SOURCE.glob("*.md"))] == list(LESSONS)


@each_notebook
def test_each_section_alone_gives_the_committed_notebook(name):
    built, committed = built_alone(source_of(name)), LESSONS[name].cells
    assert list(map(seen, built)) == list(map(seen, committed)), "Run `make notebooks`."
    assert [cell.id for cell in built] == [cell.id for cell in committed]


@each_notebook
def test_no_result_is_typed_into_the_prose(name):
    cells = source_of(name)
    code = "\n".join(c.source for c in cells if c.cell_type == "code" and "claim" not in tags_of(c))
    prose = [c.source for c in cells if c.cell_type == "markdown" and not MADE_UP & set(tags_of(c))]
    assert [number for text in prose for number in typed_numbers(text, code)] == []


@pytest.mark.parametrize(
    "sentence",
    ["It has 9 local minima.", "It scores 0.161.", "The best is $\\lambda = 0.5$.", "Or 30%."],
)
def test_a_typed_result_is_caught_even_if_the_notebook_has_that_number(sentence):
    assert typed_numbers(sentence, "print(9, 0.161, 30)")
    assert not typed_numbers("Degree 9 has «dips» minima in lesson 4.", "print(9, 0.161, 30)")


@pytest.mark.parametrize("changed", ["It has 9 minima and 0.157.", "It has 4 minima and 0.161."])
def test_a_sentence_that_quotes_another_result_differs_from_its_source(changed):
    code = new_code_cell("dips, ours, other = 4, 0.1571, 0.1613\nprint(9, dips, ours, other)")
    _, built = built_alone([code, new_markdown_cell("It has «dips» minima and «ours:.3f».")])
    assert built.source == "It has 4 minima and 0.157."
    assert seen(built) != seen(new_markdown_cell(changed))


def test_a_false_claim_and_a_name_from_another_part_stop_the_build():
    with pytest.raises(CellExecutionError, match="AssertionError"):
        execute([new_code_cell("assert 1 > 2", metadata={"tags": ["claim"]})])
    parts = [new_markdown_cell("## Part 1"), new_code_cell("x = 1")]
    with pytest.raises(CellExecutionError, match="NameError"):
        built_alone([*parts, new_markdown_cell("## Part 2"), new_code_cell("x")])
