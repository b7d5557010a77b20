"""The textbook formulas in 1,000-bit arithmetic. Nothing here calls pdlib.

At this precision the normal equations are harmless, so the code can be as plain as the board.
"""

from itertools import combinations_with_replacement
from math import prod

import numpy as np
from flint import arb, arb_mat, ctx

ctx.prec = 1000


def exact(X):
    return [[arb(value) for value in row] for row in np.reshape(X, (len(X), -1)).tolist()]


def floats(matrix):
    return np.array([[float(entry) for entry in row] for row in matrix.tolist()])


def scale(X, train):
    """Map the range of the `train` rows to [-1, 1], and a constant input to 0."""
    lows, highs = exact([X[train].min(axis=0), X[train].max(axis=0)])
    return [
        [
            (2 * (x - low) / (high - low) - 1).mid() if high > low else arb(0)
            for x, low, high in zip(row, lows, highs, strict=True)
        ]
        for row in exact(X)
    ]


def monomials(row, degree):
    known = {(): arb(1)}
    for d in range(1, degree + 1):
        for pick in combinations_with_replacement(range(len(row)), d):
            known[pick] = known[pick[:-1]] * row[pick[-1]]
    return list(known.values())


def bump(x, z, bandwidth):
    distance = sum((a - b) * (a - b) for a, b in zip(x, z, strict=True))
    return (-distance / (2 * arb(bandwidth) ** 2)).exp()


def grid_bumps(row, centers, bandwidth):
    grid = [[arb(2 * j) / (centers - 1) - 1] for j in range(centers)]
    return [arb(1), *(bump(row, center, bandwidth) for center in grid)]


def inner_power(x, z, degree):
    return prod([1 + sum(a * b for a, b in zip(x, z, strict=True))] * degree, start=arb(1))


def solve(A, b, additions):
    """Solve (A + diag(additions)) x = b."""
    A = arb_mat(A)
    for i, addition in enumerate(additions):
        A[i, i] += addition
    return A.solve(b, algorithm="approx")


def ridge(features, y, train, penalties, free_intercept=True):
    """Return predictions for every row, a column for each λ. Feature 0 is the constant."""
    everyone, Phi = arb_mat(features), arb_mat([features[i] for i in train])
    gram, side = Phi.transpose() * Phi, Phi.transpose() * arb_mat(exact(y[train]))
    weights = [
        solve(gram, side, [0 if free_intercept else penalty] + [penalty] * (Phi.ncols() - 1))
        for penalty in map(float, penalties)
    ]
    return np.hstack([floats(everyone * theta) for theta in weights])


def least_squares(rows, y, train, degrees):
    """Return unpenalized polynomial predictions for every row, a column for each degree."""
    features = [monomials(row, max(degrees)) for row in rows]
    counts = [len(monomials(rows[0], degree)) for degree in degrees]
    return np.hstack([ridge([row[:k] for row in features], y, train, [0]) for k in counts])


def kernel_ridge(kernel, rows, y, train, penalties, free_intercept=True):
    """Return Σ αᵢK + b for every row, where (K + λI)α + b = y, and Σα = 0 or else b = 0."""
    m, one = len(train), int(free_intercept)
    K = [[kernel(x, rows[i]) for i in train] + [one] for x in rows]
    system = arb_mat([K[i] for i in train] + [[one] * m + [1 - one]])
    side, everyone = arb_mat([*exact(y[train]), [0]]), arb_mat(K)
    weights = [solve(system, side, [float(penalty)] * m) for penalty in penalties]
    return np.hstack([floats(everyone * alpha) for alpha in weights])


def leave_one_out(features, y, penalties, free_intercept=True):
    """Return the mean squared error for each λ, by really leaving out each row in turn."""
    rows = [[arb(int(free_intercept)), *row] for row in exact(features)]
    Phi, targets = arb_mat(rows), arb_mat(exact(y))
    gram, side = Phi.transpose() * Phi, Phi.transpose() * targets
    errors = np.zeros(len(penalties))
    for i, row in enumerate(rows):
        phi = arb_mat([row]).transpose()
        rest = gram - phi * phi.transpose(), side - phi * targets[i, 0]
        for j, penalty in enumerate(penalties):
            theta = solve(*rest, [1 - int(free_intercept)] + [float(penalty)] * (len(row) - 1))
            errors[j] += float((phi.transpose() * theta)[0, 0] - targets[i, 0]) ** 2
    return errors / len(y)


def hat_leave_one_out(features, y, penalties, free_intercept=True):
    """Return the same from rᵢ / (1 - hᵢᵢ), which is quick enough for a hundred features."""
    rows = [[arb(int(free_intercept)), *row] for row in exact(features)]
    Phi, targets, errors = arb_mat(rows), arb_mat(exact(y)), []
    gram = Phi.transpose() * Phi
    for penalty in penalties:
        additions = [1 - int(free_intercept)] + [float(penalty)] * (Phi.ncols() - 1)
        to_weights = solve(gram, Phi.transpose(), additions)
        residuals = (targets - Phi * (to_weights * targets)).entries()
        hats = [
            (arb_mat([row]) * arb_mat(len(row), 1, column))[0, 0]
            for row, column in zip(rows, to_weights.transpose().tolist(), strict=True)
        ]
        errors.append(
            np.mean([float(r / (1 - h)) ** 2 for r, h in zip(residuals, hats, strict=True)])
        )
    return np.array(errors)
