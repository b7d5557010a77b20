"""Read numbers and yes-or-no flags."""

import re
import warnings

import numpy as np
import pandas as pd

from pdlib._own_file.cells import refuse

YES, NO = ["1", "1.0", "true", "yes", "y"], ["0", "0.0", "false", "no", "n"]
MISSING = r"(?i)\s*(|[-–—.?]+|m|n/?a|n/e|-?nan|null|none|missing|#[a-z/0]+[!?]|#n/a)\s*"
NINES = [float("9" * whole + "." + "9" * part) for whole in range(2, 10) for part in range(4)]
GROUPED = r"[-+]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"
SWAP = str.maketrans(",.", ".,")
AMBIGUOUS = (
    "is ambiguous: is that a decimal mark or a thousands separator? "
    "Pass thousands=',' if a thousand is written 1,000.0, or thousands='.' if it is 1.000,0."
)


def to_numbers(columns: dict[str, pd.Series], thousands: str, separator: str) -> pd.DataFrame:
    """Return the cells as floats, with NaN where they are missing.

    1.234 and 1,234 follow the decimal mark of the numbers that can be read in only one way.
    """
    if thousands and thousands not in (",", "."):
        raise ValueError(f"thousands must be ',' or '.', not {thousands!r}.")
    words = {role: cells.drop_duplicates().dropna() for role, cells in columns.items()}
    readings = {role: both_readings(column, thousands) for role, column in words.items()}
    marks = {
        role: {mark for mark in ".," if (both[mark].notna() & both.isna().any(axis=1)).any()}
        for role, both in readings.items()
    }
    numbers = {}
    for role, both in readings.items():
        shown = marks[role] or set.union(*marks.values())
        if not shown and separator == "," and not words[role].str.contains(",").any():
            shown = {"."}  # where a comma is the decimal mark, it does not part the cells
        first, second = ",." if shown == {","} else ".,"
        if len(shown) != 1:
            refuse(words[role], abs(both["."] - both[","]) > 0, AMBIGUOUS)
        read = both[first].fillna(both[second])
        if not thousands:
            refuse_lost_thousands(words[role], read)
        numbers[role] = columns[role].map(read.set_axis(words[role])).astype(float)
    return pd.DataFrame(numbers)


def both_readings(words: pd.Series, thousands: str) -> pd.DataFrame:
    """Return what `words` mean if the decimal mark is a point, and if it is a comma."""
    both = pd.DataFrame({".": with_point(words), ",": with_point(words.str.translate(SWAP))})
    if thousands:
        both[thousands] = np.nan
    rest = words[both.isna().all(axis=1)]
    example = "-12,5" if thousands == "." else "-12.5"
    advice = f"is not a number. Write one like {example}, or leave it empty."
    refuse(rest, ~rest.str.fullmatch(MISSING).astype(bool), advice)
    return both


def with_point(words: pd.Series) -> pd.Series:
    """Return the finite numbers that `words` spell with a decimal point, and NaN for the others."""
    numbers = pd.to_numeric(words, errors="coerce").astype(float)
    rest = words[numbers.isna()].str.normalize("NFKC").str.strip().str.replace("−", "-")
    grouped = rest.str.fullmatch(GROUPED).astype(bool)
    rest[grouped] = rest[grouped].str.replace("[, '’]", "", regex=True)
    numbers[rest.index] = pd.to_numeric(rest, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def refuse_lost_thousands(words: pd.Series, numbers: pd.Series) -> None:
    """Refuse 1.234 beside 987: decimals that fit the whole numbers better as thousands."""
    whole = numbers[(numbers % 1 == 0) & numbers.between(100, 999)]
    small = numbers.between(1, whole.median() / 30)
    if small.any() and not (numbers[~small] % 1 > 0).any():
        refuse(words, words[small].str.fullmatch(r"\s*\d+[.,]\d{3}\s*"), AMBIGUOUS)


def missing_codes(numbers: pd.Series) -> pd.Series:
    """Mark codes such as -999 and 9999.9: all nines, and twice as far out as any other value."""
    nines = numbers.abs().isin(NINES)
    others = numbers[~nines]
    if others.isna().all():
        return nines & (numbers.abs() >= 999)
    return nines & ~numbers.between(2 * min(others.min(), 0), 2 * others.abs().max())


def workdays(cells: dict[str, pd.Series], others: list[pd.Series], dates: pd.Series) -> pd.Series:
    """Return whether each day is a workday: by most of its readings' flags, or by the calendar."""
    flags = pd.DataFrame(np.nan, dates.index, ["workday", "holiday"])
    ignored = [
        f"Column {column.name!r} is ignored. To use it, call it 'holiday' or 'workday'."
        for column in others
        if re.search("(?i)holiday|work(ing)?.?day", str(column.name)) and not {*flags} & {*cells}
    ]
    for role in flags.columns.intersection(list(cells)):
        words = cells[role].dropna().str.strip().str.lower()
        if len(odd := cells[role][words.index[~words.isin(YES + NO)]]):
            found = f"line {odd.index[0]} has {odd.iloc[0][:60]!r}"
            ignored.append(f"Column {odd.name!r} is ignored: {found}, not 0 or 1.")
        else:
            flags[role] = words.isin(YES).astype(float)
    if ignored:
        warnings.warn(" ".join(ignored), stacklevel=4)
    shares = flags.groupby(dates).mean()
    by_calendar = (shares.index.day_of_week < 5) & ~(shares["holiday"] > 0.5)
    return shares["workday"].fillna(by_calendar.astype(float)) > 0.5
