"""The monomials of several inputs: their order, their powers and their names."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pdlib import _checks
from pdlib._checks import Matrix, Vector

Powers = NDArray[np.int32]  # a row for each monomial, a column for each input
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def count(rows: int, inputs: int, degree: int) -> int:
    """Return C(n + d, d), if that many features for each row fit in memory."""
    total = math.comb(inputs + degree, degree)
    shown = f"{total:,}" if total < 1e18 else "over 10¹⁸"
    what = f"degree {degree} on {inputs} inputs means {shown} features for each of {rows:,} rows"
    _checks.memory(rows * total, what, "Lower the degree, or use KernelRidge.")
    return total


def steps(inputs: int, degree: int) -> Iterator[tuple[slice, slice, int]]:
    """Yield (new, earlier, i): the monomials at `new` are those at `earlier` times input i."""
    # Input i multiplies those monomials of the previous degree that have no input before i.
    starts, end = [0] * inputs, 1
    for _ in range(degree):
        previous_end = end
        for i in range(inputs):
            earlier = slice(starts[i], previous_end)
            starts[i], end = end, end + previous_end - starts[i]
            yield slice(starts[i], end), earlier, i


def powers(inputs: int, degree: int) -> Powers:
    """Return the power of each input in each monomial.

    Examples
    --------
    >>> powers(inputs=2, degree=2).tolist()
    [[0, 0], [1, 0], [0, 1], [2, 0], [1, 1], [0, 2]]
    """
    table = np.zeros((count(inputs, inputs, degree), inputs), np.int32)
    for new, earlier, i in steps(inputs, degree):
        table[new] = table[earlier]
        table[new, i] += 1
    return table


def raised(table: Powers) -> list[NDArray[np.intp]]:
    """Return, for each input, where it takes each monomial below the highest degree."""
    position = {row: j for j, row in enumerate(map(tuple, table.tolist()))}
    lower = table[table.sum(axis=1) < table[-1].sum()]
    return [
        np.array([position[row] for row in map(tuple, (lower + unit).tolist())], np.intp)
        for unit in np.eye(table.shape[1], dtype=int)
    ]


@lru_cache(32)
def multinomials(inputs: int, degree: int) -> Vector:
    """Return each monomial's coefficient in (1 + x₁ + … + xₙ)ᵈ."""
    rows = ([*row, degree - sum(row)] for row in powers(inputs, degree).tolist())
    orders = math.factorial(degree)
    return np.array([orders // math.prod(map(math.factorial, row)) for row in rows], float)


def recognize(features: Matrix) -> tuple[Matrix, int] | None:
    """Return X and d, if `features` is `polynomial_features(X, d)` to rounding."""
    k = features.shape[1]
    for n in range(1, k if (features[:, 0] == 1).all() else 0):
        degree = next(d for d in range(1, k) if math.comb(n + d, d) >= k)
        X = features[:, 1 : n + 1]
        if degree > 1 and math.comb(n + degree, degree) == k:
            products = (
                (features[:, new], features[:, earlier] * X[:, [i]])
                for new, earlier, i in steps(n, degree)
            )
            if all(np.allclose(*pair, rtol=1e-13, atol=1e-300) for pair in products):
                return X, degree
    return None


def names(table: Powers, inputs: Sequence[str] | None) -> list[str]:
    """Return each monomial's name. Inputs that have none are x, or x1, x2, …

    Examples
    --------
    >>> names(powers(2, 2), ["a", "b"])
    ['1', 'a', 'b', 'a²', 'a × b', 'b²']
    """
    if inputs is None:
        inputs = ["x"] if table.shape[1] == 1 else [f"x{i + 1}" for i in range(table.shape[1])]

    def factor(name: str, power: int) -> str:
        return name if power == 1 else name + str(power).translate(SUPERSCRIPTS)

    return [" × ".join(factor(inputs[i], row[i]) for i in row.nonzero()[0]) or "1" for row in table]


def unscale(theta: Vector, table: Powers, low: Vector, span: Vector, size: float) -> Vector:
    """Rewrite a polynomial of the scaled inputs as one of the inputs themselves.

    Refuse if rounding the weights would move its values by a millionth of `size`.
    """
    with np.errstate(all="ignore"):
        slopes = np.where(span > 0, 2 / span, 0)
        offsets = np.where(span > 0, -slopes * low - 1, 0)  # scaled = slope × x + offset
        largest = np.maximum(abs(low), abs(low + span))
        terms = abs(theta) @ ((slopes * largest + abs(offsets)) ** table).prod(axis=1)
        factors = (slopes**table).prod(axis=1)
        in_range = np.isfinite([terms * factors, (largest**table).prod(axis=1)]).all()
    if not in_range or terms * np.finfo(float).eps > 1e-6 * size:
        raise ValueError(
            "In the inputs' own units, these weights would be lost in rounding. "
            "Lower the degree, or use weights(scaled=True)."
        )
    weights, degree = theta.copy(), table[-1].sum()
    for i, above in enumerate(raised(table)):  # Horner's rule moves the origin of input i
        for lowest in range(degree):
            for power in reversed(range(lowest, degree)):
                rows = np.flatnonzero(table[: len(above), i] == power)
                weights[rows] += offsets[i] * weights[above[rows]]
    return weights * factors
