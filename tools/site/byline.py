"""An edition's title and instructor, in the book, the decks and the handouts alike."""

from html import escape

from pdlib import _course
from tools.site.reading import Lesson


def sign(lesson: Lesson) -> None:
    """Put the byline under the lesson's title, on its slide too."""
    first, byline = lesson.cells[0], escape(_course.read().byline)
    for holder, key in (first, "source"), (first.metadata.slideshow, "words"):
        if byline and key in holder:
            title, _, rest = holder[key].partition("\n")
            holder[key] = f'{title}\n\n<p class="byline mathjax_ignore">{byline}</p>\n\n{rest}'
