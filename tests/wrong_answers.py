"""Plausible wrong answers to each exercise, by a phrase that the reply must contain."""

from itertools import product
from math import comb, prod

import numpy as np
from numpy.linalg import lstsq, solve
from scipy.spatial.distance import cdist, pdist

from pdlib import KernelRidge, PolynomialRegression, RBFRegression, polynomial_features, rbf_kernel


def holdout(degree, X, y, fit_on, score_on):
    model = PolynomialRegression(degree).fit(X[fit_on], y[fit_on])
    return np.mean((model.predict(X[score_on]) - y[score_on]) ** 2)


def with_rest(m, parts):
    return [([i for i in range(m) if i not in part], part) for part in parts]


def wild_degrees(x, y):
    grid = np.linspace(x.min(), x.max(), 500)[:, None]
    fits = ((d, PolynomialRegression(d).fit(x[:, None], y)) for d in range(1, 100))
    return (d for d, fit in fits if fit.predict(grid).min() < 0)


def bumps(x, centers, denominator):
    return np.exp(-(np.subtract.outer(x, centers) ** 2) / denominator)


def expansion(X, Z):
    return (X * X).sum(1)[:, None] + (Z * Z).sum(1) - 2 * X @ Z.T


def alpha(X, y, bandwidth, penalty):
    return solve(rbf_kernel(X, X, bandwidth) + penalty * np.eye(len(X)), y)


def pull(theta, b, F, y, below):
    return -(y * (y * (F @ theta + b) < below)) @ F


WRONG = {
    "mean_squared_error": {
        "the sum": lambda p, y: ((p - y) ** 2).sum(),
        "squared the mean": lambda p, y: (p - y).mean() ** 2,
        "expected one number": lambda p, y: (p - y) ** 2,
    },
    "loss_gradient": {
        "lost the 2": lambda F, y, t: F.T @ (F @ t - y),
        "sign": lambda F, y, t: 2 * F.T @ (y - F @ t),
    },
    "least_squares": {
        "scaled": lambda x, y: PolynomialRegression(1).fit(x[:, None], y).theta_,
        "reversed": lambda x, y: np.polyfit(x, y, 1),
        "lost the constant": lambda x, y: lstsq(x[:, None], y, rcond=None)[0],
    },
    "comfort_point": {
        "not its error": lambda x, y: y.var() / 3,
        "more error": lambda x, y: 18,
    },
    "scale": {
        "scaled by the new rows": lambda _, new: 2 * (new - new.min()) / np.ptp(new) - 1,
        "[0, 1]": lambda train, new: (new - train.min()) / np.ptp(train),
        "clipped": lambda train, new: np.interp(new, [train.min(), train.max()], [-1, 1]),
    },
    "first_wild_degree": {
        "last tame": lambda x, y: next(wild_degrees(x, y)) - 1,
        "One too high": lambda x, y: next(wild_degrees(x, y)) + 1,
    },
    "monomials": {
        "lost the constant": lambda x, d: polynomial_features([x], d)[0, 1:],
        "separate powers": lambda x, d: [1] + [v**j for j in range(1, d + 1) for v in x],
        "more than once": lambda x, d: [
            prod(factors) for j in range(d + 1) for factors in product(x, repeat=j)
        ],
    },
    "largest_degree": {
        "one too high": lambda n, limit: next(d for d in range(99) if comb(n + d, d) > limit),
        "may equal": lambda n, limit: max(d for d in range(99) if comb(n + d, d) < limit),
        "separate powers": lambda n, limit: (limit - 1) // n,
    },
    "holdout_error": {
        "saw the held rows": lambda d, X, y, _, held: holdout(d, X, y, slice(None), held),
        "training error": lambda d, X, y, train, _: holdout(d, X, y, train, train),
    },
    "lucky_seed": {"other seeds": lambda X, y: 0, "Return the seed": lambda X, y: 0.145},
    "kfold_indices": {
        "remainder": lambda m, k: with_rest(m, np.arange(m // k * k).reshape(k, -1)),
        "both train and held": lambda m, k: [(range(m), range(i, m, k)) for i in range(k)],
        "held out twice": lambda m, k: with_rest(
            m, [np.random.default_rng(i).permutation(m)[: m // k] for i in range(k)]
        ),
        "pairs": lambda m, k: np.array_split(np.arange(m), k),
    },
    "loo_predictions": {
        "fit to all rows": lambda F, y: F @ np.linalg.pinv(F) @ y,
        "the misses": lambda F, y: (
            (y - F @ np.linalg.pinv(F) @ y) / (1 - np.diag(F @ np.linalg.pinv(F)))
        ),
    },
    "ridge_objective": {
        "averaged": lambda t, F, y, lam: np.mean((F @ t - y) ** 2) + lam * t @ t,
        "squared": lambda t, F, y, lam: np.sum((F @ t - y) ** 2) + lam * np.linalg.norm(t),
    },
    "our_penalty": {"their ½": lambda lam, m: lam * m, "Multiply by m": lambda lam, m: lam / m / 2},
    "ridge_weights": {
        "constant too": lambda F, y, lam: solve(F.T @ F + lam * np.eye(len(F.T)), F.T @ y),
        "every entry": lambda F, y, lam: solve(F.T @ F + lam, F.T @ y),
    },
    "taming_penalty": {
        "finer grid": lambda *_: 1e-6,
        "idxmin": lambda *_: 0.1575,
        "logarithm": lambda *_: -0.5,
    },
    "bump_features": {
        "forgot the 2": lambda x, c, s: np.c_[x**0, bumps(x, c, s**2)],
        "lost the constant": lambda x, c, s: bumps(x, c, 2 * s**2),
        "Wrong shape": lambda x, c, s: np.c_[x**0, bumps(x, c, 2 * s**2)].T,
    },
    "frugal_model": {
        "at most 3": lambda *_: RBFRegression(4),
        "Search σ and λ": lambda *_: RBFRegression(3),
        "cannot be fitted": lambda *_: RBFRegression(3, 0),
    },
    "pairwise_squares": {
        "Leave them squared": lambda X, Z: cdist(X, Z),
        "Far from the origin": lambda X, Z: np.maximum(0, expansion(X, Z)),
        "different amounts": lambda X, Z: expansion(X - X.mean(0), Z - Z.mean(0)),
        "NaN": lambda X, Z: expansion(X - X.mean(0), Z - X.mean(0)),
    },
    "median_trick": {
        "to itself": lambda X: np.median(cdist(X, X)),
        "repeat": lambda X: np.median(pdist(X)),
        "roots": lambda X: np.median((D := pdist(X, "sqeuclidean"))[D > 0]),
    },
    "cubic_features": {
        "plain monomials": lambda x: np.vander(x, 4),
        "its root": lambda x: np.vander(x, 4) * [1, 3, 3, 1],
    },
    "kernel_objective": {
        "αᵀα": lambda a, K, y, lam: np.sum((K @ a - y) ** 2) + lam * a @ a,
        "averaged": lambda a, K, y, lam: np.mean((K @ a - y) ** 2) + lam * a @ K @ a,
    },
    "kernel_predict": {
        "λ is missing": lambda X, y, new, s, _: rbf_kernel(new, X, s) @ alpha(X, y, s, 0),
        "That is α": lambda X, y, _, s, lam: alpha(X, y, s, lam),
    },
    "seasonal_model": {
        "Search σ and λ": lambda *_: KernelRidge(),
        "the model itself": lambda *_: (0.5, 0.1),
    },
    "hinge_objective": {
        "negative loss": lambda t, b, F, y, lam: (1 - y * (F @ t + b)).sum() + lam * t @ t,
        "intercept": lambda t, _, F, y, lam: (1 - y * (F @ t)).clip(0).sum() + lam * t @ t,
    },
    "hinge_subgradient": {
        "only the mistakes": lambda t, b, F, y, lam: pull(t, b, F, y, 0) + 2 * lam * t,
        "2λθ": lambda t, b, F, y, lam: pull(t, b, F, y, 1) + lam * t,
    },
    "from_svc": {
        "λ/2": lambda C, gamma: (1 / C, (2 * gamma) ** -0.5),
        "forgot the 2": lambda C, gamma: (0.5 / C, gamma**-0.5),
    },
    "better_pair": {
        "different things": lambda *_: ("mean area", "mean radius"),
        "two column names": lambda *_: "worst area",
        "'worst_smoothness'": lambda *_: ["worst area", "worst_smoothness"],
    },
}
