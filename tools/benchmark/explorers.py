"""One move of a slider, refit included: each explorer against `ipywidgets.interact`."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from IPython.utils.capture import capture_output
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, scale
from sklearn.svm import SVC

from pdlib import KernelRidge, PolynomialRegression, RBFRegression, classroom, load_tumors, plots
from pdlib.classroom.exercises.common import workdays
from pdlib.classroom.explorers.parts import CAPTION
from pdlib.plots.display import format_number
from pdlib.plots.style import STYLE
from tools.benchmark.race import Job

X, y = (part.to_numpy() for part in workdays())
TUMORS = load_tumors()[["mean area", "mean concave points"]].to_numpy(), load_tumors()["label"]


def draw_fit(model: Any, ax: Any, seed: int = 0, plot: Any = plots.plot_fit) -> str:
    train_X, held_X, train_y, held_y = train_test_split(X, y, test_size=0.3, random_state=seed)
    if hasattr(model, "fit"):
        model.fit(train_X, train_y)
    plot(model, train_X, train_y, ax=ax)
    ax.plot(held_X, held_y, "^")
    predict = getattr(model, "predict", lambda X: model(X[:, 0]))
    parts = (train_X, train_y), (held_X, held_y)
    return CAPTION.format(*(format_number(np.mean((predict(a) - b) ** 2)) for a, b in parts))


def draw_line(height: float, slope: float) -> str:
    _, (left, right) = plt.subplots(1, 2)
    right.contour(np.hypot(*np.mgrid[-40:41, -40:41]), 8)  # spared computing the loss
    right.plot(height, slope, "o")
    return draw_fit(lambda x: height + slope * (x - 21), left)


def draw_penalty(penalty: float) -> str:
    _, (left, right) = plt.subplots(1, 2)
    caption = draw_fit(model := PolynomialRegression(100, penalty), left)
    right.semilogy(abs(model.theta_[1:]), "o")
    return caption


def draw_boundary(C: float, bandwidth: float) -> str:
    train_X, held_X, train_y, held_y = train_test_split(*TUMORS, test_size=0.3, random_state=0)
    model = make_pipeline(MinMaxScaler((-1, 1)), SVC(C=C, gamma=0.5 / bandwidth**2, tol=1e-5))
    plots.plot_boundary(model.fit(train_X, train_y), *TUMORS, ax=plt.gca())
    parts = (train_X, train_y), (held_X, held_y)
    return CAPTION.format(*(f"{1 - model.score(*part):.1%}" for part in parts))


def draw_descent(rate: float, steps: int) -> str:
    _, (left, right) = plt.subplots(1, 2)
    features, thetas = np.vander(scale(X[:, 0]), 2, increasing=True), [np.zeros(2)]
    for _ in range(steps):
        thetas.append(thetas[-1] - rate * 2 * features.T @ (features @ thetas[-1] - y))
    left.plot(X, y, "o", X, features @ thetas[-1])
    right.contour(np.hypot(*np.mgrid[-40:41, -40:41]), 8)
    right.plot(*np.transpose(thetas), "o-")
    weights = thetas[-1], np.linalg.lstsq(features, y, rcond=None)[0]
    errors = (format_number(np.mean((features @ theta - y) ** 2)) for theta in weights)
    return "mean squared error {}      lowest possible {}".format(*errors)


def wave(x: Any) -> Any:
    return np.sin(2 * np.pi * x)


@cache  # as the explorer keeps its fits
def fit_sample(sample: int, degree: int) -> tuple[Any, Any, Any, Any]:
    rng = np.random.default_rng(sample)
    x = rng.uniform(0, 1, (30, 1))
    y = wave(x[:, 0]) + rng.normal(0, 0.3, 30)
    model = PolynomialRegression(degree).fit(x, y)
    return x, y, model, model.predict(np.linspace(0, 1, 150)[:, None])


def draw_sample(sample: int, degree: int) -> str:
    x, y, model, curve = fit_sample(sample, degree)
    coarse, fine = np.linspace(0, 1, 150), (np.arange(4000) + 0.5) / 4000
    plt.plot(coarse, np.transpose([fit_sample(other, degree)[3] for other in range(20)]), lw=0.6)
    plt.plot(coarse, wave(coarse), "--", x, y, "o", coarse, curve)
    training = format_number(np.mean((model.predict(x) - y) ** 2))
    missed = np.mean((model.predict(fine[:, None]) - wave(fine)) ** 2)
    return f"training error {training}      generalization error {format_number(missed + 0.09)}"


PEERS: dict[str, Callable[..., str]] = {
    "line": draw_line,
    "degree": lambda degree: draw_fit(PolynomialRegression(degree), plt.gca()),
    "split": lambda seed, degree: draw_fit(PolynomialRegression(degree), plt.gca(), seed),
    "penalty": draw_penalty,
    "rbf": lambda **values: draw_fit(RBFRegression(**values), plt.gca(), plot=plots.plot_bumps),
    "kernel": lambda kernel, **values: draw_fit(KernelRidge(**values), plt.gca()),
    "boundary": draw_boundary,
    "descent": draw_descent,
    "sample": draw_sample,
}
ARGUMENTS = {"boundary": TUMORS, "sample": (wave,)}


def explorer_job(name: str, draw: Callable[..., str]) -> Job:
    live = getattr(classroom, f"explore_{name}")(*ARGUMENTS.get(name, (X, y)))
    copies = {
        key: ipywidgets.SelectionSlider(options=control.options, value=control.start)
        for key, control in live.controls.items()
    }
    captions = []

    def redraw(**values: Any) -> None:
        captions.append(draw(**values))
        plt.suptitle(captions[-1])

    with capture_output():
        ipywidgets.interact(redraw, **copies)
        track = live.show().tracks[-1]

    def ours() -> str:
        with capture_output() as captured:
            track.value ^= 1  # back and forth between two neighbors
        assert [output for output in captured.outputs if "image/jpeg" in output.data]
        return live.caption.get_text().splitlines()[-1]

    def theirs() -> str:
        with capture_output() as captured:
            list(copies.values())[-1].index ^= 1
        assert [output for output in captured.outputs if "image/png" in output.data]
        return captions[-1]

    target = 2 if name == "boundary" else 3
    return Job(f"`explore_{name}`, one redraw", "`interact`", target, ours, theirs, str.__eq__)


def explorer_jobs() -> Iterator[Job]:
    shell = InteractiveShell.instance()
    plt.switch_backend("module://matplotlib_inline.backend_inline")
    plt.ion()
    plt.rcParams.update(STYLE)
    # The peer is spared laying out and cropping each figure, which would slow it further.
    plt.rcParams["figure.constrained_layout.use"] = False
    select_figure_formats(shell, {"png"}, bbox_inches=None)
    for name, draw in PEERS.items():
        yield explorer_job(name, draw)
