"""The table of grades, and the tally of what the class got wrong."""

import csv
import re
from collections import Counter, defaultdict
from typing import TextIO, get_args

from pdlib.classroom.grading.submissions import Submission
from pdlib.classroom.verdicts import Status, Verdict

LONGEST = 1000  # characters of feedback


def _as_text(value: str) -> str:
    """Put a value on one line, with a ' before whatever a spreadsheet would take for a formula."""
    line = re.sub(r"\s*[\x00-\x1f\x7f]\s*", " ", value)
    # In much of Europe, a spreadsheet starts a new cell at each semicolon.
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@])""", r"\1'", line)


def write_table(submissions: list[Submission], file: TextIO) -> None:
    table = csv.writer(file)
    table.writerow(["file", "exercise", "status", "feedback"])
    for submission in submissions:
        for each in submission.verdicts.values():
            row = submission.file, each.exercise, each.status, each.feedback[:LONGEST]
            table.writerow(map(_as_text, row))


def tally(submissions: list[Submission]) -> str:
    """Count each exercise's statuses, and under them its mistakes, the commonest first."""
    exercises: dict[str, list[Verdict]] = defaultdict(list)
    lines, ungraded = [], []
    for submission in submissions:
        for verdict in submission.verdicts.values():
            if verdict.exercise:
                exercises[verdict.exercise].append(verdict)
            else:
                ungraded.append(f"{_as_text(submission.file)}: {verdict.feedback}")
    for name, verdicts in exercises.items():
        statuses = Counter(each.status for each in verdicts)
        counts = (f"{statuses[each]} {each}" for each in get_args(Status) if statuses[each])
        lines.append(f"{name}: {', '.join(counts)}")
        mistakes = Counter(each.mistake for each in verdicts if each.mistake)
        lines += [f"{count:5}  {mistake}" for mistake, count in mistakes.most_common()]
    return "\n".join(lines + ungraded)
