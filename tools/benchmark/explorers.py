"""One move of a slider, refit included: an explorer against `ipywidgets.interact`."""

from collections.abc import Iterator
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from IPython.utils.capture import capture_output
from sklearn.model_selection import train_test_split

from pdlib import PolynomialRegression, classroom, load_peak_demand, plots
from pdlib.classroom.explorers.parts import CAPTION
from pdlib.plots.display import format_number
from pdlib.plots.style import STYLE
from tools.benchmark.race import Job

DAYS = load_peak_demand().query("workday")
X, y = DAYS[["temperature"]].to_numpy(), DAYS["demand"].to_numpy()


def draw_degree(degree: int) -> str:
    train_X, held_X, train_y, held_y = train_test_split(X, y, test_size=0.3, random_state=0)
    model = PolynomialRegression(degree).fit(train_X, train_y)
    plots.plot_fit(model, train_X, train_y, ax=plt.gca())
    plt.plot(held_X, held_y, "^")
    parts = (train_X, train_y), (held_X, held_y)
    return CAPTION.format(*(format_number(np.mean((model.predict(a) - b) ** 2)) for a, b in parts))


def explorer_jobs() -> Iterator[Job]:
    shell = InteractiveShell.instance()
    plt.switch_backend("module://matplotlib_inline.backend_inline")
    plt.ion()
    plt.rcParams.update(STYLE)
    # The peer is spared laying out and cropping each figure, which would slow it further.
    plt.rcParams["figure.constrained_layout.use"] = False
    select_figure_formats(shell, {"png"}, bbox_inches=None)
    live, captions = classroom.explore_degree(X, y), []
    slider = ipywidgets.IntSlider(live.controls["degree"].start)

    def redraw(degree: int) -> None:
        captions.append(draw_degree(degree))
        plt.suptitle(captions[-1])

    with capture_output():
        ipywidgets.interact(redraw, degree=slider)
        track = live.show().tracks[-1]

    def move(widget: Any, picture: str) -> None:
        with capture_output() as captured:
            widget.value ^= 1  # back and forth between two neighbors
        assert [output for output in captured.outputs if picture in output.data]

    yield Job(
        "`explore_degree`, one redraw",
        "`interact`",
        lambda: move(track, "image/jpeg"),
        lambda: move(slider, "image/png"),
        lambda *_: live.caption.get_text().splitlines()[-1] == captions[-1],
    )
