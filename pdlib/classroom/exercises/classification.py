"""The exercises of lesson 7."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from pdlib._checks import Matrix, Vector
from pdlib.classroom.exercise import Exercise, Wrong
from pdlib.classroom.exercises.common import mean_score, three_folds
from pdlib.datasets import load_tumors


def hinge_objective(theta: Vector, b: float, features: Matrix, y: Vector, penalty: float) -> float:
    signed = y * (features @ theta + b)
    return np.maximum(0, 1 - signed).sum() + penalty * theta @ theta  # b is not penalized


def hinge_subgradient(
    theta: Vector, b: float, features: Matrix, y: Vector, penalty: float
) -> Vector:
    short = y * (features @ theta + b) < 1  # only these examples have any loss
    return -features[short].T @ y[short] + 2 * penalty * theta


def from_svc(C: float, gamma: float) -> tuple[float, float]:
    # Solve C = 1 / (2λ) for λ, and γ = 1 / (2σ²) for σ.
    return 1 / (2 * C), 1 / np.sqrt(2 * gamma)


def better_pair(line: Any, inputs: Any, y: Any, folds: Any) -> list[str]:
    # Keep one good input, and try each partner for it. That is 29 tries, and all pairs are 435.
    pairs, accuracies = [], []
    for name in inputs.columns.drop("worst area"):
        pair = ["worst area", name]
        pairs.append(pair)
        accuracies.append(cross_val_score(line, inputs[pair], y, cv=folds).mean())
    return pairs[np.argmax(accuracies)]


def boundary_distances(theta: Vector, b: float, X: Matrix) -> Vector:
    return np.abs(X @ theta + b) / np.linalg.norm(theta)


def support_counts(X: Matrix, y: Vector, costs: list[float]) -> list[int]:
    counts = []
    for C in costs:
        model = SVC(kernel="linear", C=C).fit(X, y)
        counts.append(len(model.support_))  # support_ lists their row numbers
    return counts


def recall_of(y: Vector, predicted: Vector) -> float:
    # Keep the cases that really are +1, and take the share of them that were found.
    return float(np.mean(predicted[y == 1] == 1))


def rare_class_model(X: Any, y: Any, folds: Any) -> Any:
    # With so few malignant cases to learn from, the line beats the RBF kernel.
    return make_pipeline(StandardScaler(), SVC(kernel="linear", class_weight="balanced"))


def tuned_accuracy(X: Any, y: Any, folds: Any) -> float:
    model = make_pipeline(StandardScaler(), SVC(kernel="rbf"))
    options = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": [0.01, 0.1, 1]}
    search = GridSearchCV(model, options, cv=folds).fit(X, y)
    return search.best_score_  # an accuracy, so there is no minus sign to undo


def roc_point(y: Vector, chances: Vector, threshold: float) -> tuple[float, float]:
    alarms = chances > threshold
    # Each is a share of one true class: first of the harmless cases, and then of the real ones.
    return alarms[y == -1].mean(), alarms[y == 1].mean()


def _problem(rng: np.random.Generator) -> tuple[Any, ...]:
    features = rng.normal(size=(rng.integers(25, 35), 3))
    y = rng.choice([-1.0, 1.0], len(features))
    return rng.normal(size=3), rng.uniform(0.5, 1), features, y, rng.uniform(0.5, 3)


def _mistakes_only(theta: Vector, b: float, features: Matrix, y: Vector, penalty: float) -> Vector:
    return hinge_subgradient(1e9 * theta, 1e9 * b, features, y, penalty / 1e9)


def _tumors(_: object) -> tuple[Any, ...]:
    tumors = load_tumors()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    line = make_pipeline(MinMaxScaler((-1, 1)), SVC(kernel="linear", C=100))
    return line, tumors.drop(columns="label"), tumors["label"], folds


def _judge_pair(answer: Any, line: Any, inputs: Any, y: Any, folds: Any) -> str:
    names = list(map(str, np.ravel(np.array(answer, object))))
    if len(names) != 2 or names[0] == names[1]:
        raise Wrong('Return two different names, such as ["mean area", "mean texture"].')
    if unknown := set(names) - set(inputs.columns):
        raise Wrong(f"No input is named {min(unknown)!r}. See inputs.columns.")
    accuracy = cross_val_score(line, inputs[names].to_numpy(), y, cv=folds).mean()
    if accuracy < 0.95:
        raise Wrong(f"That pair scores {accuracy:.2%}, below 95%.")
    return f"That pair scores {accuracy:.1%}: optimistic, since you chose it on these folds."


def _alarms(rng: np.random.Generator) -> tuple[Vector, Vector]:
    counts = rng.integers([2, 6, 11, 60], [6, 11, 20, 90])  # missed, found, false alarms, the rest
    pairs = rng.permutation(np.repeat([[1, -1], [1, 1], [-1, 1], [-1, -1]], counts, axis=0))
    return pairs[:, 0], pairs[:, 1]


def _rare_tumors(_: object) -> tuple[Any, ...]:
    tumors = load_tumors()
    rare = pd.concat([tumors.query("label == -1"), tumors.query("label == 1").iloc[::10]])
    names = ["area", "texture", "smoothness", "symmetry", "compactness"]
    X = rare[[f"mean {name}" for name in names]]
    return X, rare["label"], StratifiedKFold(5, shuffle=True, random_state=0)


def _judge_rare(answer: Any, X: Any, y: Any, folds: Any) -> str:
    score = mean_score(answer, SVC, X, y, folds, "balanced_accuracy")
    if score < 0.9:
        raise Wrong(f"Its balanced accuracy is {score:.4f}, below 0.9.")
    return f"Its balanced accuracy is {score:.3f}."


def _some_tumors(shuffle: int, _: object) -> tuple[Any, ...]:
    tumors = load_tumors().iloc[::3].iloc[:189]
    X = tumors[["mean area", "mean texture", "mean smoothness"]]
    return X, tumors["label"], three_folds(shuffle)


def _two_clouds(rng: np.random.Generator) -> tuple[Any, ...]:
    y = np.repeat([-1, 1], 30)
    return y[:, None] + rng.normal(0, 0.9, (60, 2)), y, [0.01, 0.1, 1, 10]


def _ranked(rng: np.random.Generator) -> tuple[Vector, Vector, float]:
    y = rng.permutation(np.repeat([-1, 1], [61, 29]))
    return y, 1 / (1 + np.exp(-y - rng.normal(0, 1.5, len(y)))), rng.uniform(0.2, 0.4)


EXERCISES = [
    Exercise(
        support_counts,
        'For each C, fit SVC(kernel="linear", C=C), and append the length of its support_ to a '
        "list.",
        _two_clouds,
        {
            'That boundary is not straight. Pass kernel="linear".': lambda X, y, costs: [
                len(SVC(C=C).fit(X, y).support_) for C in costs
            ],
            "Every model has the default C. Pass C=C.": lambda X, y, costs: support_counts(
                X, y, [1] * len(costs)
            ),
        },
    ),
    Exercise(
        boundary_distances,
        "The scores are X @ theta + b. Take np.abs of them, and divide by the length of theta.",
        lambda rng: (
            rng.uniform(1, 3, 2),
            rng.uniform(0.5, 1),
            np.vstack([rng.normal(size=(6, 2)), [-3, -3]]),
        ),
        {
            "Some distances are negative. Take the absolute value.": lambda t, b, X: (
                (X @ t + b) / np.linalg.norm(t)
            ),
            "Those are the scores' sizes. Divide by ‖θ‖.": lambda t, b, X: abs(X @ t + b),
            "You divided by ‖θ‖². Divide by ‖θ‖.": lambda t, b, X: abs(X @ t + b) / (t @ t),
            "The scores need the intercept b.": lambda t, _, X: boundary_distances(t, 0, X),
        },
    ),
    Exercise(
        hinge_objective,
        "The signed scores are y * (features @ theta + b). np.maximum compares entry by entry.",
        _problem,
        {
            "That is the loss alone. Add the penalty.": lambda t, b, F, y, _: hinge_objective(
                t, b, F, y, 0
            ),
            "The scores need the intercept b.": lambda t, _, *a: hinge_objective(t, 0, *a),
            "b is not penalized.": lambda *a: hinge_objective(*a) + a[4] * a[1] ** 2,
            "You averaged the loss. Ours is summed.": lambda t, b, F, y, penalty: (
                hinge_objective(t, b, F, y, penalty * len(y)) / len(y)
            ),
            "A signed score above 1 has loss 0, not a negative loss.": lambda t, b, F, y, penalty: (
                np.sum(1 - y * (F @ t + b)) + penalty * t @ t
            ),
        },
    ),
    Exercise(
        hinge_subgradient,
        "Make a Boolean mask of the examples whose signed score is below 1. Each of them "
        "contributes -y times its features. Then add the gradient of the penalty.",
        _problem,
        {
            "You used only the mistakes. Every signed score below 1 counts.": _mistakes_only,
            "Every example counts in yours. Keep those with a signed score below 1.": (
                lambda t, _, F, y, penalty: -F.T @ y + 2 * penalty * t
            ),
            "The penalty's gradient is missing.": lambda t, b, F, y, _: hinge_subgradient(
                t, b, F, y, 0
            ),
            "The penalty's gradient is 2λθ, not λθ.": lambda t, b, F, y, penalty: hinge_subgradient(
                t, b, F, y, penalty / 2
            ),
            "The loss's part has the wrong sign.": lambda t, b, F, y, penalty: (
                -hinge_subgradient(t, b, F, y, -penalty)
            ),
        },
    ),
    Exercise(
        better_pair,
        "cross_val_score(line, inputs[pair], y, cv=folds).mean() scores one pair. Trying all 435 "
        'takes a while, so keep "worst area", and try each other name as its partner.',
        _tumors,
        judge=_judge_pair,
        trials=1,
    ),
    Exercise(
        from_svc,
        "C = 1 / (2λ), and gamma = 1 / (2σ²). Solve them for λ and σ. The second needs a root.",
        lambda rng: tuple(rng.uniform(0.1, 0.4, 2)),
        {
            "λ = 1/C belongs to texts that write λ/2.": lambda C, g: from_svc(C / 2, g),
            "You forgot the 2 in 2σ².": lambda C, g: from_svc(C, g / 2),
            "That is σ². Take its root.": lambda C, g: (1 / (2 * C), 1 / (2 * g)),
            "The order is (penalty, bandwidth).": lambda *a: from_svc(*a)[::-1],
        },
    ),
    Exercise(
        recall_of,
        "predicted[y == 1] holds the predictions for the cases that really are +1. What "
        "share is +1?",
        _alarms,
        {
            "That is the accuracy. Look only at the cases whose label is +1.": lambda y, p: np.mean(
                y == p
            ),
            "That is the precision. Divide by the number of real cases, not "
            "of alarms.": lambda y, p: recall_of(p, y),
            "That is the recall of the class -1.": lambda y, p: recall_of(-y, -p),
        },
    ),
    Exercise(
        tuned_accuracy,
        "Chain a StandardScaler and SVC() with make_pipeline. Give GridSearchCV that, a dictionary "
        'with the keys "svc__C" and "svc__gamma", and cv=folds. After fit, read its best_score_.',
        [partial(_some_tumors, shuffle) for shuffle in (0, 1, 2)],
        {"An accuracy needs no minus sign.": lambda *a: -tuned_accuracy(*a)},
        trials=3,
    ),
    Exercise(
        roc_point,
        "chances > threshold marks the alarms. Take the mean of those marks where y == -1, and "
        "then where y == 1.",
        _ranked,
        {
            "The order is (false positive rate, recall).": lambda *a: roc_point(*a)[::-1],
            "You used one half. Use the given threshold.": lambda y, p, _: roc_point(y, p, 0.5),
            "Divide each count by the size of its own class, and not by all the cases.": (
                lambda y, p, cut: [np.mean((p > cut) & (y == label)) for label in (-1, 1)]
            ),
        },
    ),
    Exercise(
        rare_class_model,
        'Chain a StandardScaler and SVC(class_weight="balanced"). Then try kernel="linear" too.',
        _rare_tumors,
        judge=_judge_rare,
        trials=1,
    ),
]
