"""Make students' words safe to put in a teacher's table."""

import re


def as_text(value: str) -> str:
    """Put a value on one line, with a ' before whatever a spreadsheet would take for a formula."""
    line = re.sub(r"\s*[\x00-\x1f\x7f]\s*", " ", value)
    # In much of Europe, a spreadsheet starts a new cell at each semicolon.
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@])""", r"\1'", line)
