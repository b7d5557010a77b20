"""An instructor's own edition."""

import pytest
import sample

from tools.site.reading import Lesson


@pytest.mark.parametrize(
    "added", ["", "\nStats 101", "\n\nStats 101", "\n\n**Stats 101**", "\n\n* Stuck? Ask *us?*"]
)
def test_a_line_under_the_title_is_not_the_question(added):
    opening = sample.text("slide", f"# 9. A sample{added}\n\n**It bends. Why?**\n\n*And how?*")
    lesson = Lesson("09_sample", [opening])
    assert (lesson.title, lesson.question) == ("9. A sample", "It bends. Why?")
