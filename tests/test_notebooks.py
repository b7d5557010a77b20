"""What every committed notebook must have, and must not."""

import ast
import builtins
import re
import symtable

import nbformat
from lessons import LESSONS, each_lesson, each_notebook, has_picture, slides, tagged

from pdlib._cells import tags_of
from pdlib._paths import NOTEBOOKS
from tools.lessons.build import words_of
from tools.lessons.source import FOLDED, passages, sections

PART = re.compile(r"## Part \d+\. (See it|Work it out|Use it): ")
TERM = re.compile(r"(?!Try|Notice)[A-Za-z-]+( [A-Za-z-]+){0,3}")


def code_of(name):
    return [cell for cell in LESSONS[name].cells if cell.cell_type == "code"]


def test_there_are_seven_lessons_and_a_project():
    assert [name[:2] for name in LESSONS] == ["01", "02", "03", "04", "05", "06", "07", "pr"]


def parts(name):
    """Return each Part of a lesson, with its kind."""
    found = [(PART.match(each[0].source), each) for each in sections(LESSONS[name].cells)]
    return [(match[1], cells) for match, cells in found if match]


def prose(cells):
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def terms(text):
    """Return what `text` defines: its short phrases in bold."""
    return [it.lower() for it in re.findall(r"\*\*([^*\n]+)\*\*", text) if TERM.fullmatch(it)]


@each_lesson
def test_has_the_shape_of_a_lesson(name):
    opening, *rest = sections(LESSONS[name].cells)
    assert re.search(r"(?s)^# .*\?\*\*.*you can:", opening[0].source)
    assert any("`NameError`" in cell.source for cell in opening)
    assert name < "02" or tagged(name, "recall")[0].source.count("<details>") == 2
    kinds = [kind for kind, _ in parts(name)]
    assert kinds[0] == "See it" and kinds[-1] == "Use it"
    for number, part in enumerate(rest[: len(kinds)], 1):
        minutes = re.match(rf"(?s)## Part {number}\..*About (\d+) minutes", part[0].source)[1]
        assert int(minutes) <= 40 and part[1].cell_type == "code"
        assert part[-1].source.startswith("### What we learned")
        assert f"{number}. {part[0].source.splitlines()[0].split('. ')[1]}" in words_of(opening[0])
    takeaways, fast, turn, practice, *further = rest[len(kinds) :]
    assert re.match(r"(?s)## Takeaways.*Statistical Learning.*Next", takeaways[0].source)
    assert fast[0].source.startswith("## The fast route")
    assert not any("draw" in cell.source for cell in fast if cell.cell_type == "code")
    assert turn[0].source.startswith("## Your turn") and "plt." in turn[-1].source
    assert "### Fix the bug" in prose(practice)
    assert further and all("further" in tags_of(cell) for section in further for cell in section)


@each_lesson
def test_a_see_it_part_has_no_matrix_algebra_and_every_part_but_one_a_thing_to_do(name):
    idle = 0
    for kind, cells in parts(name):
        if kind == "See it":
            assert not re.search(r"\^T|\\nabla|pmatrix|\\Phi", prose(cells))
        tags = {tag for cell in cells for tag in tags_of(cell)}
        idle += not tags & {"exercise", "problem", "poll"}
    assert idle <= 1


def test_the_short_route_uses_no_term_that_only_a_derivation_defines():
    known, skipped = set(), set()
    for name in list(LESSONS)[:7]:
        for kind, cells in parts(name):
            defined = set(terms(prose(cells)))
            if kind == "Work it out":
                skipped |= defined - known
                continue
            known |= defined
            skipped -= defined | {"score", "shrinks"}  # these are everyday words too
            text = prose(cells).replace("radient boosting", "")
            assert [term for term in skipped if re.search(rf"\b{term}s?\b", text)] == [], name


@each_lesson
def test_the_slides_define_each_term_where_the_prose_does(name):
    for passage in passages(LESSONS[name].cells):
        if passage[0].metadata.slideshow.slide_type == "slide":
            markdown = [cell for cell in passage if cell.cell_type == "markdown"]
            shown = [
                words_of(cell) or cell.source
                for cell in markdown
                if cell.metadata.slideshow.slide_type in ("slide", "fragment")
            ]
            assert set(terms(prose(passage))) <= set(terms("\n".join(shown))), passage[0].source


@each_lesson
def test_the_answer_to_a_question_starts_folded(name):
    cells = LESSONS[name].cells
    for cell in tagged(name, "reveal"):
        before, _, after = cells[cells.index(cell) - 1 :][:3]
        assert cell.metadata.jupyter.outputs_hidden and after.source.startswith(FOLDED)
        assert terms(after.source) == [], "A term must not be defined inside a fold."
        assert before.cell_type == "code" or re.search(r"\?|guess|sketch|expect", before.source)
    assert tagged(name, "reveal")


@each_lesson
def test_a_student_needs_few_of_our_names(name):
    imports = [
        alias.name
        for node in ast.parse("\n".join(cell.source for cell in code_of(name))).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pdlib")
        for alias in node.names
        if not re.fullmatch(r"explore_\w+|draw\w*|setup_notebook|check|hint|solution", alias.name)
    ]
    assert len(imports) <= 6 and "import matplotlib.pyplot as plt" in code_of(name)[0].source


@each_notebook
def test_links_lead_to_notebooks(name):
    text = "\n".join(c.source for c in LESSONS[name].cells if c.cell_type == "markdown")
    for link in re.findall(r"\]\((\S+?)\)", text):
        heading = f"## {link[1:].replace('-', ' ')}\n"
        assert heading in text if link.startswith("#") else (NOTEBOOKS / link).exists()


@each_lesson
def test_has_things_to_do_before_further(name):
    for tag, least in {"explorer": 1, "exercise": 6, "poll": 1, "problem": 3}.items():
        assert sum("further" not in tags_of(cell) for cell in tagged(name, tag)) >= least
    for explorer in tagged(name, "explorer"):
        after = LESSONS[name].cells[LESSONS[name].cells.index(explorer) + 1].source
        assert has_picture(explorer) and "**Try**" in after and "**Notice**" in after
    for passage in passages(LESSONS[name].cells):
        assert ("problem" in tags_of(passage[0])) == ("Worked answer</summary>" in prose(passage))


@each_lesson
def test_a_poll_explains_every_option_and_no_output_follows_it(name):
    cells = LESSONS[name].cells
    for poll in tagged(name, "poll"):
        verdicts = re.findall(r"</summary>\s+\*\*(Yes|No)\.\*\* .{40}", poll.source)
        assert len(verdicts) == poll.source.count("<details>") >= 3
        assert verdicts.count("Yes") == 1
        assert all(cell.source.startswith("#") for cell in cells[cells.index(poll) + 1 :][:1])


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
        words = words_of(heading) or heading.source
        title, _, point = words.partition("\n")
        assert title.startswith("#") and point.strip()
        assert len(re.sub(r"(?s)\$.*?\$|</summary>.*?</details>|\|", "", words).split()) < 110


@each_lesson
def test_the_test_year_stays_closed_until_our_forecast_is_fixed(name):
    code = "\n".join(cell.source for cell in code_of(name))
    if name < "07":
        closed = code.partition("ours = Poly")[0]
        assert not re.search(r'load_\w+_demand\(\)(?!\.loc\[:"2013"\])', closed)
    assert ("ours = Poly" in code) == name.startswith("06")
