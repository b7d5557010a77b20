"""The title and the name that an instructor gives to an edition, in course.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

SETTING = Path(__file__).with_name("course.toml")
TITLE = "Nonlinear modeling, cross-validation and regularization"


@dataclass(frozen=True)
class Course:
    title: str = ""
    instructor: str = ""

    @property
    def heading(self) -> str:
        return self.title or TITLE

    @property
    def byline(self) -> str:
        return " · ".join(filter(None, [self.title, self.instructor]))


def read() -> Course:
    try:
        values = tomllib.loads(SETTING.read_text("utf-8-sig"))
        return Course(**{key: " ".join(str.split(text)) for key, text in values.items()})
    except (ValueError, TypeError) as error:
        advice = 'It takes two lines, title = "…" and instructor = "…", in UTF-8.'
        raise ValueError(f"Cannot use {SETTING}. {advice}") from error
