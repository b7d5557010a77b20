"""What a seed draws for one homework, and the ways of drawing that the homeworks share."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

Ranges = dict[str, tuple[float, float]]


@dataclass
class Scenario:
    tables: dict[str, pd.DataFrame]  # the students' files, by name
    hidden: pd.DataFrame  # the challenge's rows, which only the autograder gets
    values: dict[str, Any]  # what the master's «quotes» stand for


@dataclass
class Bug:
    """A colleague's function, with a letter on each line, and one of the lines wrong."""

    broken: str  # the whole function
    letter: str
    right: str  # what that line should be
    mended: str  # the right body


def shuffled(rng: Generator, items: Any) -> list[Any]:
    """Return the items in a random order, as plain Python values."""
    items = list(items)
    return [items[i] for i in rng.permutation(len(items))]


def pick(rng: Generator, items: Any) -> Any:
    return shuffled(rng, items)[0]


def signed(rng: Generator, low: float, high: float) -> float:
    """Return a number of either sign, whose size is between `low` and `high`."""
    return pick(rng, [-1, 1]) * rng.uniform(low, high)


def measurements(rng: Generator, ranges: Ranges, rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return independent columns in their own units, and the same scaled to run from -1 to 1."""
    low, high = np.array(list(ranges.values())).T
    table = pd.DataFrame(rng.uniform(low, high, (rows, len(ranges))), columns=list(ranges))
    for name, width in zip(ranges, high - low, strict=True):
        table[name] = table[name].round(2 - int(np.log10(width) // 1))
    return table, (2 * table - low - high) / (high - low)


def rmse(residuals: Any) -> float:
    return float(np.sqrt(np.mean(residuals**2)))


def every_bug(signature: str, lines: list[list[str]]) -> list[Bug]:
    """Return each way to spoil one line. A line lists its right form, and then its wrong ones."""
    right, bugs = [forms[0] for forms in lines], []
    for i, forms in enumerate(lines):
        for wrong in forms[1:]:
            body = zip([*right[:i], wrong, *right[i + 1 :]], ascii_uppercase, strict=False)
            broken = [f"def {signature}:", *(f"    {line}  # {letter}" for line, letter in body)]
            bugs.append(Bug("\n".join(broken), ascii_uppercase[i], right[i], "\n".join(right)))
    return bugs
