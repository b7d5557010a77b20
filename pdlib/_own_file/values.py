"""Read numbers and yes-or-no flags."""

from __future__ import annotations

import re
import warnings

import numpy as np
import pandas as pd

from pdlib._own_file.cells import refuse

FLAGS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}
MISSING = r"(?i)\s*(|[-–—.?]+|m|n/?a|nan|null|none|missing|#[a-z/0]+[!?]|#n/a)\s*"
NINES = [float("9" * whole + "." + "9" * part) for whole in range(2, 10) for part in range(4)]
GROUPED = r"[-+]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"
SWAP = str.maketrans(",.", ".,")
AMBIGUOUS = (
    "is ambiguous: is that a decimal mark or a thousands separator? "
    "Save the numbers without thousands separators, like 1234, or with a fourth decimal."
)


def to_numbers(columns: dict[str, pd.Series]) -> pd.DataFrame:
    """Return the cells as floats, with NaN where they are missing.

    1.234 and 1,234 follow the decimal mark of the numbers that can be read in only one way.
    """
    words = {role: cells.dropna().drop_duplicates() for role, cells in columns.items()}
    commas = any(re.search(r",|\.\d{3}\.", " ".join(column.tolist())) for column in words.values())
    readings = {role: both_readings(column, commas) for role, column in words.items()}
    marks = {
        role: {mark for mark in ".," if (both[mark].notna() & both.isna().any(axis=1)).any()}
        for role, both in readings.items()
    }
    numbers = {}
    for role, both in readings.items():
        shown = marks[role] or set.union(*marks.values())
        first, second = ",." if shown == {","} else ".,"
        if len(shown) != 1:
            refuse(words[role], abs(both["."] - both[","]) > 0, AMBIGUOUS)
        read = both[first].fillna(both[second])
        refuse_lost_thousands(words[role], read)
        numbers[role] = columns[role].map(read.set_axis(words[role])).astype(float)
    return pd.DataFrame(numbers)


def both_readings(words: pd.Series, commas: bool) -> pd.DataFrame:
    """Return what `words` mean if the decimal mark is a point, and if it is a comma."""
    point = with_point(words)
    comma = with_point(words.str.translate(SWAP)) if commas else point
    rest = words[point.isna() & comma.isna()]
    advice = "is not a number. Write one like -12.5, or leave it empty."
    refuse(rest, ~rest.str.fullmatch(MISSING).astype(bool), advice)
    return pd.DataFrame({".": point, ",": comma})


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


def to_flags(cells: pd.Series) -> pd.Series | float:
    """Return `cells` as 1, 0 or NaN, and all NaN if they hold anything but yes and no."""
    words = cells.dropna().drop_duplicates()
    flags = words.str.strip().str.lower().map(FLAGS).astype(float)
    if flags.isna().any():
        line = flags.isna().idxmax()
        message = f"Column {cells.name!r} is ignored: line {line} has {cells[line]!r}, not 0 or 1."
        warnings.warn(message, stacklevel=4)
        return np.nan
    return cells.map(flags.set_axis(words))
