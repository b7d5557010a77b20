"""The reveal.js decks."""

import re
from pathlib import Path

from tools.site.reading import Lesson
from tools.site.rendering import render


def write(folder: Path, lessons: list[Lesson]) -> None:
    decks = {lesson.name: lesson for lesson in lessons if lesson.has_deck}

    def link(found: re.Match[str]) -> str:
        return f'href="{found[1]}{".slides" * (found[1] in decks)}.html"'

    folder.mkdir(exist_ok=True)
    for name, lesson in decks.items():
        html = re.sub(r'href="(\w+)\.ipynb"', link, render("deck.html", lesson=lesson))
        (folder / f"{name}.slides.html").write_text(html, "utf-8")
