"""What every committed notebook must have, and must not."""

import ast
import builtins
import re
import symtable

import nbformat
from lessons import LESSONS, each_lesson, each_notebook, has_picture, slides, tagged

from pdlib._cells import tags_of
from pdlib._paths import NOTEBOOKS
from tools.lessons.source import sections


def code_of(name):
    return [cell for cell in LESSONS[name].cells if cell.cell_type == "code"]


def test_there_are_seven_lessons_and_a_project():
    assert [name[:2] for name in LESSONS] == ["01", "02", "03", "04", "05", "06", "07", "pr"]


@each_lesson
def test_has_the_shape_of_a_lesson(name):
    opening, first, second, *further = sections(LESSONS[name].cells)
    assert re.search(r"(?s)^# .*\?\*\*.*you can:", opening[0].source)
    assert any("`NameError`" in cell.source for cell in opening)
    assert tagged(name, "recall")[0].source.count("<details>") == 2
    for number, part in enumerate([first, second], 1):
        minutes = re.match(rf"(?s)## Part {number}.*About (\d+) minutes", part[0].source)[1]
        assert int(minutes) <= 60 and part[1].cell_type == "code"
    assert first[-1].source.startswith("### What we learned")
    assert any(cell.source.startswith("### In scikit-learn") for cell in second)
    assert re.match(r"(?s)## Takeaways.*Statistical Learning.*Next", second[-1].source)
    assert further and all("further" in tags_of(cell) for section in further for cell in section)


@each_notebook
def test_links_lead_to_notebooks(name):
    text = "\n".join(c.source for c in LESSONS[name].cells if c.cell_type == "markdown")
    assert all((NOTEBOOKS / link).exists() for link in re.findall(r"\]\((\S+?)\)", text))


@each_lesson
def test_has_things_to_do_before_further(name):
    for tag, least in {"explorer": 1, "exercise": 6, "poll": 2, "problem": 3}.items():
        assert sum("further" not in tags_of(cell) for cell in tagged(name, tag)) >= least
    for explorer in tagged(name, "explorer"):
        after = LESSONS[name].cells[LESSONS[name].cells.index(explorer) + 1].source
        assert has_picture(explorer) and "**Try**" in after and "**Notice**" in after
    assert all("Worked answer</summary>" in cell.source for cell in tagged(name, "problem"))


@each_lesson
def test_a_poll_explains_every_option_and_no_output_follows_it(name):
    cells = LESSONS[name].cells
    for poll in tagged(name, "poll"):
        verdicts = re.findall(r"</summary>\s+\*\*(Yes|No)\.\*\* .{40}", poll.source)
        assert len(verdicts) == poll.source.count("<details>") >= 3
        assert verdicts.count("Yes") == 1
        assert {"task", "problem"} & set(tags_of(cells[cells.index(poll) + 1]))


@each_notebook
def test_holds_no_widget_timestamp_warning_or_exemption(name):
    text = nbformat.writes(LESSONS[name])
    for unwanted in "jupyter.widget", '"execution":', '"stderr"', '"ename"', "nbval", "NBVAL", "«":
        assert unwanted not in text
    counts = [cell.execution_count for cell in code_of(name)]
    assert counts == list(range(1, len(counts) + 1))


@each_notebook
def test_every_picture_draws_something_and_has_alt_text(name):
    for cell in filter(has_picture, LESSONS[name].cells):
        (picture,) = cell.outputs
        assert re.search(r"Axes .*\n +\w", picture.data["text/plain"])
        assert "BLANK" not in picture.data["text/plain"]
        assert len(cell.metadata.mystnb.image.alt) > 40


@each_notebook
def test_every_result_has_a_label_and_every_comparison_with_pdlib_holds(name):
    for cell in code_of(name):
        for output in cell.outputs:
            assert "text" in output or {"text/html", "image/png"} & set(output.data), cell.source
            text = output.get("text", "")
            assert not text or re.search("[^\\W\\d]{2}|Φ|X|θ", text.splitlines()[0]), cell.source
            assert not re.search(r"(same|equal|close)\b.*False", text)


@each_notebook
def test_code_lines_are_short(name):
    assert [line for c in code_of(name) for line in c.source.splitlines() if len(line) > 76] == []


@each_notebook
def test_functions_take_their_data_as_arguments(name):
    code = "\n".join(cell.source for cell in code_of(name))
    tree, fixed = ast.parse(code), set(dir(builtins))
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            fixed |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            fixed.add(node.name)
    for scope in symtable.symtable(code, name, "exec").get_children():
        if scope.get_name() in fixed and scope.get_type() == "function":
            assert set(scope.get_globals()) <= fixed, scope.get_name()


@each_lesson
def test_every_slide_has_a_heading_a_point_and_few_words(name):
    for heading, *_ in slides(name):
        title, _, point = heading.source.partition("\n")
        assert title.startswith("#") and point.strip()
        assert len(re.sub(r"(?s)\$.*?\$|</summary>.*?</details>", "", heading.source).split()) < 110


@each_lesson
def test_the_test_year_stays_closed_until_the_finalists_are_fixed(name):
    code = "\n".join(cell.source for cell in code_of(name))
    if name < "07":
        closed = code.partition("finalists = {")[0]
        assert not re.search(r'load_\w+_demand\(\)(?!\.loc\[:"2013"\])', closed)
    assert ("finalists = {" in code) == name.startswith("06")
