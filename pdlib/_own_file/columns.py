"""Find the header, and the columns that we use."""

import csv
import re
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

MEASURES = ["temperature", "demand"]
UNIT = r"( ?[(\[].*[)\]]|[ _,/]*([°o]? ?[cf]|[kmg]wh?))?"
QUALIFIER = r"(max|maximum|peak|high|daily|hourly|actual|total|system|air)"
NOT_THE_PEAK = (
    r"(?i)(?<![a-z])((?<!\d)(?<!\d[ -])min|minimum|low|mean|avg|average|forecast\w*|predict\w*)"
    r"(?![a-z])"
)
PEAK = r"max|peak|high|(?<![a-z])hi(?![a-z])"
PART_OF_DAY = r"(?i)time(?!.?zone)|hour|minute|period|interval|^(he|hr|h|min)$"
USUAL_NAMES = {  # the first pattern that matches wins: a Date column over a Time column beside it
    "date": [
        *(f"({name}){UNIT}" for name in ("date", "date.?time|timestamp", "time")),
        r"((utc|local)[ _])?(date|date.?time|timestamp|time)([ _](utc|local))?",
    ],
    "temperature": [rf"({QUALIFIER}[ _.]*)*(temperature|temp|tmax)([ _.]*{QUALIFIER})*{UNIT}"],
    "demand": [rf"({QUALIFIER}[ _.]*)*(demand|load)([ _.]*{QUALIFIER})*{UNIT}"],
}
RIVALS = {  # beside one of these, a plain "temp" or "load" may be the day's mean
    "temperature": rf"(?=.*temp).*({PEAK}).*|.*t_?max.*|(max|high|hi){UNIT}",
    "demand": rf"(?=.*(demand|load)).*({PEAK}).*|peak{UNIT}",
}
OPTIONAL_NAMES = {
    "workday": r"(is.?)?work(ing)?.?day(.?flag|\?)?",
    "holiday": r"(is.?)?((public|bank).?)?holidays?(.?flag|\?)?",
    "clock": rf"((start|end|utc).?)?(time|hour)(.?(start|end|ending|beginning|utc|gmt))?{UNIT}",
}


class Header(NamedTuple):
    """The column names, the first and last line that they stand on, and what separates them."""

    names: list[str]
    line: int
    end: int
    separator: str


def tidy(name: str) -> str:
    """Return `name` with plain brackets and single spaces."""
    return " ".join(normalize("NFKC", name).split())


def find_header(top: list[str], given: dict[str, str | None]) -> Header:
    """Return the first of the rows in `top` that names the most of our columns."""
    rows = []
    for separator in "\t;|,":
        reader = csv.reader(
            (f"{line}\n" for line in top), delimiter=separator, skipinitialspace=True
        )
        line = 1
        with suppress(csv.Error):  # a cell without end is no header
            for row in reader:
                rows.append(Header([tidy(name) for name in row], line, reader.line_num, separator))
                line = reader.line_num + 1

    def merit(row: Header) -> tuple[int, int, int]:
        named = sum(bool(candidates(row.names, role, given[role])) for role in USUAL_NAMES)
        return named, min(3, sum(map(bool, row.names))), -row.line

    return max(rows, key=merit, default=Header([], 1, 1, ","))


def matching(names: list[str], pattern: str) -> list[int]:
    """Return the positions of the names that match `pattern`."""
    return [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]


def possible_peaks(names: list[str]) -> list[str]:
    """Return `names`, with a blank for each minimum, mean or forecast."""
    return ["" if re.search(NOT_THE_PEAK, name) else name for name in names]


def candidates(names: list[str], role: str, given: str | None) -> list[int]:
    """Return the positions of the names that could be meant for `role`."""
    if given is None:
        patterns = [f"(?i){pattern}" for pattern in USUAL_NAMES[role]]
        names = possible_peaks(names)
    else:
        patterns = [case + re.escape(tidy(str(given))) for case in ("", "(?i)")]
    return next(filter(None, (matching(names, pattern) for pattern in patterns)), [])


def find_columns(header: Header, given: dict[str, str | None]) -> dict[str, int]:
    """Return the position of each column that we use."""
    names, columns = header.names, dict[str, int]()
    for role in USUAL_NAMES:
        found = candidates(names, role, given[role])
        if not found:
            raise ValueError(
                f"Line {header.line} has no {given[role] or role!r} column, only "
                f"{str(names)[:200]}. Say which it is with {role}='name', or add a row of names, "
                "with commas, semicolons or tabs between them."
            )
        if given[role] is None and role in RIVALS and not re.search(PEAK, names[found[0]], re.I):
            found = sorted({*found, *matching(possible_peaks(names), f"(?i){RIVALS[role]}")})
        if len(found) > 1:
            raise ValueError(
                f"Columns {[names[i] for i in found]} could each be the {role}. "
                f"Choose the one whose highest value is the day's peak, with {role}='name'."
            )
        if found[0] in columns.values():
            raise ValueError(f"Column {names[found[0]]!r} is used twice. Name another {role}.")
        columns[role] = found[0]
    for role, pattern in OPTIONAL_NAMES.items():
        found = [i for i in matching(names, f"(?i){pattern}") if i not in columns.values()]
        if len(found) > 1 and role != "clock":  # of a start and an end, the first will do
            raise ValueError(f"Columns {[names[i] for i in found]} each mark a {role}. Rename one.")
        if found:
            columns[role] = found[0]
    return columns
