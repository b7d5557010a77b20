"""The table of grades, and the tally of what the class got wrong."""

from collections import Counter
from typing import get_args

import pandas as pd

from pdlib._spreadsheet import as_text
from pdlib.classroom.grading.submissions import Submission
from pdlib.classroom.verdicts import Status

LONGEST = 1000  # characters of feedback


def tabulate(submissions: list[Submission]) -> pd.DataFrame:
    """Return a row for each verdict, with its `file`."""
    rows = [{"file": it.file, **vars(each)} for it in submissions for each in it.verdicts.values()]
    return pd.DataFrame(rows, dtype=object).map(lambda text: as_text(text[:LONGEST]))


def tally(table: pd.DataFrame) -> str:
    """Count each exercise's statuses, and under them its mistakes, the commonest first."""
    lines, is_graded = [], table["exercise"] != ""
    for name, rows in table[is_graded].groupby("exercise", sort=False):
        statuses, mistakes = Counter(rows["status"]), Counter(filter(None, rows["mistake"]))
        counts = (f"{statuses[each]} {each}" for each in get_args(Status) if statuses[each])
        lines.append(f"{name}: {', '.join(counts)}")
        lines += [f"{count:5}  {mistake}" for mistake, count in mistakes.most_common()]
    return "\n".join(lines + [f"{it.file}: {it.feedback}" for it in table[~is_graded].itertuples()])
