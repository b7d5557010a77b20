"""One move of a slider, refit included: each explorer against `ipywidgets.interact`."""

from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from IPython.utils.capture import capture_output
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from pdlib import KernelRidge, PolynomialRegression, RBFRegression, classroom, load_tumors, plots
from pdlib._jupyter.display import format_number
from pdlib.classroom.exercises.common import workdays
from pdlib.classroom.explorers import CAPTION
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


PEERS: dict[str, Callable[..., str]] = {
    "line": draw_line,
    "degree": lambda degree: draw_fit(PolynomialRegression(degree), plt.gca()),
    "split": lambda seed, degree: draw_fit(PolynomialRegression(degree), plt.gca(), seed),
    "penalty": draw_penalty,
    "rbf": lambda **values: draw_fit(RBFRegression(**values), plt.gca(), plot=plots.plot_bumps),
    "kernel": lambda kernel, **values: draw_fit(KernelRidge(**values), plt.gca()),
    "boundary": draw_boundary,
}


def explorer_job(name: str, draw: Callable[..., str]) -> Job:
    live = getattr(classroom, f"explore_{name}")(*TUMORS if name == "boundary" else (X, y))
    copies = {
        key: ipywidgets.SelectionSlider(options=slider.options, value=slider.value)
        for key, slider in live.sliders.items()
    }
    captions = []

    def redraw(**values: Any) -> None:
        captions.append(draw(**values))
        plt.suptitle(captions[-1])

    with capture_output():
        ipywidgets.interact(redraw, **copies)

    def nudge(sliders: dict[str, Any]) -> None:
        list(sliders.values())[-1].index ^= 1  # back and forth between two neighbors

    def ours() -> str:
        nudge(live.sliders)
        return live.caption.get_text()

    def theirs() -> str:
        with capture_output() as captured:
            nudge(copies)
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
