"""The notebooks are what their source builds, and each sentence quotes the right result.

A result in the prose is an «expression», and a conclusion is a `claim` cell of assertions. Here
each Part and Further section runs after the setup cell alone, and must give the committed cells.
"""

import ast
import re
from copy import deepcopy
from functools import cache

import pytest
from lessons import LESSONS, each_notebook
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell
from shared_kernel import NO_DRAWING, RESET

from pdlib._cells import tags_of
from tools.lessons.build import assemble, execute, without_timings, words_of
from tools.lessons.source import QUOTE, SOURCE, passages, read, sections

MADE_UP = {"pencil", "task", "problem", "poll", "recall"}  # their numbers are not results
NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?"
NAMED = r"(?i)(lessons?|parts?( \d+,)*( \d+ and)?|chapter|(lessons|parts) \d+ to|fold) $"
BEFORE_A_SETTING = r"(?i)(degree|degrees|seed|[λσγ]|lambda|sigma|gamma)\$?( =| \\approx)? $"


@cache
def source_of(name):
    return read(SOURCE / name.replace(".ipynb", ".md"))


def typed_numbers(prose, code):
    """Return the numbers in `prose` that are typed in, though they are not settings of `code`."""
    prose = re.sub(r"(?m)^(#+ )?\d+\. |\[\d\. |`.*?`|\]\(.*?\)", "", QUOTE.sub("", prose))
    settings, found = set(re.findall(NUMBER, code)), []
    formulas = [match.span() for match in re.finditer(r"(?s)\$\$.*?\$\$|\$.*?\$", prose)]
    for match in re.finditer(NUMBER, prose):
        number, before, after = match[0], prose[: match.start()], prose[match.end() :]
        setting = re.search(BEFORE_A_SETTING, before[-20:])
        algebra = number.isdigit() and any(start < match.start() < end for start, end in formulas)
        known = re.fullmatch(r"0|1|(19|20)\d\d", number) or re.search(NAMED, before[-30:])
        if not (known or algebra or (setting and number in settings)):
            found.append(number + after[:20])
    return found


def seen(cell):
    """Return all of a cell that a student sees. A picture stands for its text summary."""
    outputs = [out.get("text") or out.data["text/plain"] for out in cell.get("outputs", [])]
    return cell.cell_type, cell.source, cell.metadata, without_timings("".join(outputs))


def built_alone(cells, run_all):
    """Build a notebook's cells, with the kernel's names cleared before each section."""
    opening, *others = sections(cells)
    restart = [new_code_cell(RESET), *(cell for cell in opening if cell.cell_type == "code")]
    run, kept = [new_code_cell(NO_DRAWING), *opening], list(range(1, len(opening) + 1))
    for section in others:
        run += deepcopy(restart)
        kept += range(len(run), len(run) + len(section))
        run += section
    done = execute(run, run_all)
    return assemble([done[i] for i in kept]).cells


def test_a_worked_answer_runs_and_a_slide_quotes_results(tmp_path, run_all):
    file = tmp_path / "lesson.md"
    head = (SOURCE / "project.md").read_text("utf-8").split("\n# ")[0]
    file.write_text(
        f"{head}\n# T\n\n```python\nx = 6 * 7\nprint(x)\n```\n\n% It is «x».\n\nSee «x + 1».\n",
        "utf-8",
    )
    (cell,) = execute(read(file), run_all)
    assert words_of(cell) == "# T\n\nIt is 42." and cell.source.endswith("```\n\nSee 43.")


def test_a_claim_has_the_names_of_the_answer_before_it_which_runs_once(run_all):
    def claim(source):
        return new_code_cell(source, metadata={"tags": ["claim"]})

    answer = new_markdown_cell("```python\nruns.append(1)\nx = 42\n```")
    claims = claim("assert x == 42; y = 1"), claim("assert not {'x', 'y'} & set(dir())")
    after = new_code_cell("print(runs, {'x', 'y'} & set(dir()))")
    *_, after = execute([new_code_cell("runs = []"), answer, *claims, after], run_all)
    assert after.outputs[0].text == "[1] set()\n"


def test_each_notebook_has_a_source():
    assert [f"{path.stem}.ipynb" for path in sorted(SOURCE.glob("*.md"))] == list(LESSONS)


@each_notebook
def test_each_section_alone_gives_the_committed_notebook(name, run_all):
    built, committed = built_alone(source_of(name), run_all), LESSONS[name].cells
    assert list(map(seen, built)) == list(map(seen, committed)), "Run `make notebooks`."
    assert [cell.id for cell in built] == [cell.id for cell in committed]


def code_in(cells):
    return [c for c in cells if c.cell_type == "code" and "claim" not in tags_of(c)]


def prose_in(cells):
    """Return the text and the slide of each cell whose numbers are not made up."""
    real = [c for c in cells if c.cell_type == "markdown" and not MADE_UP & set(tags_of(c))]
    return [f"{cell.source}\n{words_of(cell)}" for cell in real]


@each_notebook
def test_no_result_is_typed_into_the_prose(name):
    cells = source_of(name)
    code = "\n".join(cell.source for cell in code_in(cells))
    assert [number for text in prose_in(cells) for number in typed_numbers(text, code)] == []


@each_notebook
def test_a_constant_that_the_prose_repeats_follows_its_cell(name):
    for passage in passages(source_of(name)):
        settings = set(re.findall(NUMBER, "\n".join(cell.source for cell in code_in(passage))))
        quotes = QUOTE.findall(re.sub("About «.*?» minutes", "", "\n".join(prose_in(passage))))
        assert not settings & {quote.split(":")[0] for quote in quotes}, passage[0].source


def bindings(statement):
    """Return the names that a statement sets, outside any function."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def with_two_meanings(sources):
    """Return the names that one cell takes from another, and that two cells set differently."""
    setters, taken = {}, set()
    for source in sources:
        own = {}
        for statement in ast.parse(source).body:
            for name in bindings(statement):
                own[name] = own.get(name, "") + ast.dump(statement)
            if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                taken |= {n.id for n in ast.walk(statement) if isinstance(n, ast.Name)} - set(own)
        for name, how in own.items():
            setters.setdefault(name, set()).add(how)
    return sorted(name for name in taken if len(setters.get(name, ())) > 1)


@each_notebook
def test_each_result_has_its_own_name(name):
    assert with_two_meanings(cell.source for cell in code_in(source_of(name))) == []


def test_a_name_with_two_meanings_is_caught():
    assert with_two_meanings(["best = 1", "print(best)", "best = 2"]) == ["best"]
    assert not with_two_meanings(["x = 1", "x = 1", "for i in x: f(i)", "for i in [2]: f(i, x)"])


@pytest.mark.parametrize(
    "sentence",
    ["It has 9 local minima.", "It scores 0.161.", "The best is $\\lambda = 0.5$.", "Or 30%."],
)
def test_a_typed_result_is_caught_even_if_the_notebook_has_that_number(sentence):
    assert typed_numbers(sentence, "print(9, 0.161, 30)")
    assert not typed_numbers("Degree 9 has «dips» minima in lesson 4.", "print(9, 0.161, 30)")


@pytest.mark.parametrize("changed", ["It has 9 minima and 0.157.", "It has 4 minima and 0.161."])
def test_a_sentence_that_quotes_another_result_differs_from_its_source(changed, run_all):
    code = new_code_cell("dips, ours, other = 4, 0.1571, 0.1613\nprint(9, dips, ours, other)")
    _, built = built_alone(
        [code, new_markdown_cell("It has «dips» minima and «ours:.3f».")], run_all
    )
    assert built.source == "It has 4 minima and 0.157."
    assert seen(built) != seen(new_markdown_cell(changed))


def test_a_false_claim_and_a_name_from_another_part_stop_the_build(run_all):
    with pytest.raises(CellExecutionError, match="AssertionError"):
        execute([new_code_cell("assert 1 > 2", metadata={"tags": ["claim"]})], run_all)
    parts = [new_markdown_cell("# Title"), new_markdown_cell("## Part 1"), new_code_cell("x = 1")]
    with pytest.raises(CellExecutionError, match="NameError"):
        built_alone([*parts, new_markdown_cell("## Part 2"), new_code_cell("x")], run_all)
