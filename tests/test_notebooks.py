"""What every committed notebook must have, and must not."""

import re

import nbformat
import pytest
from lessons import LESSONS, each_lesson, has_picture, printed, slides, tagged

from pdlib._paths import NOTEBOOKS

NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?%?"
# Whole numbers in the prose that are years, not results.
NOT_RESULTS = {"2012", "2013", "2014"}


def unsupported_numbers(prose, outputs, code):
    """Return the numbers in `prose` that no cell prints, and that are no setting in the code."""
    prose = re.sub(r"(?m)^#+ \d\.|\]\(.*?\)|\*About \d+ minutes|<summary>.*?</summary>", "", prose)
    # In a formula, only a number with a decimal point could be a result.
    prose = re.sub(
        r"(?s)\$\$.*?\$\$|\$.*?\$", lambda math: " ".join(re.findall(r"\d+\.\d+", math[0])), prose
    )
    known = set(re.findall(NUMBER, f"{outputs} {code.replace('_0', ',0')}")) | NOT_RESULTS
    known |= {f"{float(share):.0%}" for share in re.findall(r"test_size=(0\.\d+)", code)}
    known |= {f"{1 - float(share):.0%}" for share in re.findall(r"test_size=(0\.\d+)", code)}
    return sorted(set(re.findall(NUMBER, prose)) - known - set(map(str, range(11))))


@each_lesson
def test_results_in_the_prose_are_printed_by_a_cell(name):
    cells, goals = LESSONS[name].cells, tagged(name, "task")
    prose = [cell.source for cell in cells if cell.cell_type == "markdown" and cell not in goals]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert unsupported_numbers("\n".join(prose), printed(name), "\n".join(code)) == []


@pytest.mark.parametrize("stale", ["0.158", "$\\lambda = 0.158$", "91.5%", "236", "1.5e+25"])
def test_a_stale_number_is_caught(stale):
    assert unsupported_numbers(f"It is {stale}.", "0.157 91.6% 235 1.4e+25", "d = 20") != []


def test_there_are_seven_lessons():
    assert [name[:2] for name in LESSONS] == ["01", "02", "03", "04", "05", "06", "07"]


@each_lesson
def test_opens_with_objectives_and_ends_with_a_way_onward(name):
    first, *_, last = LESSONS[name].cells
    assert re.search(r"(?s)^# .*\?\*\*.*you can:.*About \d+ minutes", first.source)
    assert last.source.startswith("## Takeaways")
    assert (NOTEBOOKS / re.findall(r"\]\((.*?)\)", last.source)[-1]).exists()


@each_lesson
def test_has_things_to_do(name):
    for tag, least in {"explorer": 1, "exercise": 3, "poll": 2, "further": 1}.items():
        assert len(tagged(name, tag)) >= least
    for explorer in tagged(name, "explorer"):
        after = LESSONS[name].cells[LESSONS[name].cells.index(explorer) + 1].source
        assert has_picture(explorer) and "**Try**" in after and "**Notice**" in after


@each_lesson
def test_every_option_of_a_poll_is_explained_and_one_is_right(name):
    for poll in tagged(name, "poll"):
        verdicts = re.findall(r"</summary>\s+\*\*(Yes|No)\.\*\* .{40}", poll.source)
        assert len(verdicts) == poll.source.count("<details>") >= 3
        assert verdicts.count("Yes") == 1


@each_lesson
def test_holds_no_widget_timestamp_warning_or_exemption(name):
    text = nbformat.writes(LESSONS[name])
    for unwanted in "jupyter.widget", '"execution":', '"stderr"', '"error",', "nbval", "NBVAL":
        assert unwanted not in text
    counts = [cell.execution_count for cell in LESSONS[name].cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@each_lesson
def test_every_picture_has_a_summary_and_alt_text(name):
    for cell in filter(has_picture, LESSONS[name].cells):
        (picture,) = cell.outputs
        assert re.search(r"Axes .*\n +\w", picture.data["text/plain"])
        assert len(cell.metadata.mystnb.image.alt) > 40


@each_lesson
def test_every_slide_has_a_heading_and_few_words(name):
    for heading, *_ in slides(name):
        assert heading.source.startswith("#")
        assert len(re.sub(r"(?s)\$.*?\$|</summary>.*?</details>", "", heading.source).split()) < 110


@each_lesson
def test_the_test_year_stays_closed_until_lesson_6(name):
    code = "\n".join(cell.source for cell in LESSONS[name].cells if cell.cell_type == "code")
    opened = re.findall(r'load_\w+_demand\(\)(?!\.loc\[:"2013"\])', code)
    assert len(opened) == (name[:2] in ("06", "07"))
