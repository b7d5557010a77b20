"""An explorer of the threshold that turns a probability into a decision."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pdlib import _checks
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.explorers.parts import add_legend, new_figure
from pdlib.plots.inputs import labels_of
from pdlib.plots.plane import CLASSES, TINTS
from pdlib.plots.style import DATA, INK, plain


def explore_threshold(
    probabilities: ArrayLike, y: ArrayLike, cost: float, *, names: Sequence[str] = ("no", "yes")
) -> Explorer:
    """Choose the probability above which to raise an alarm, and see what the mistakes cost.

    `probabilities` are those of the second class, in the labels' sorted order. A missed case of
    that class costs `cost` times as much as a false alarm.
    """
    found, classes = np.unique(labels_of(probabilities, y), return_inverse=True)
    p = _checks.targets(probabilities, len(classes))
    if len(found) != 2 or len(names) != 2 or not 0 <= p.min() <= p.max() <= 1 or not cost > 0:
        raise ValueError("Give probabilities from 0 to 1, two classes, and a cost above 0.")

    def mistakes(threshold: float) -> tuple[int, int]:
        return int(np.sum(p[classes == 1] <= threshold)), int(np.sum(p[classes == 0] > threshold))

    figure, (ax, bill) = new_figure(3, 2)
    rows = classes + np.random.default_rng(0).uniform(-0.35, 0.35, len(p))
    groups = [
        ax.plot(p[classes == i], rows[classes == i], marker, color=color, ms=4, label=plain(name))[
            0
        ]
        for i, (name, (color, marker)) in enumerate(zip(names, CLASSES, strict=False))
    ]
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.5, 1.5), xlabel="the model's probability")
    ax.set_yticks([0, 1], [plain(name) for name in names])
    alarm = ax.axvspan(0.5, 1.02, color=TINTS[2], lw=0, label="alarm")
    stops = [i / 50 for i in range(1, 50)]
    totals = np.array([mistakes(each) for each in stops]) @ [cost, 1]
    bill.plot(stops, totals, color=DATA, label="every threshold")
    bill.set(xlim=(0, 1), ylim=(0, 1.05 * totals.max() or 1), xlabel="threshold")
    bill.set_ylabel("total cost")
    (here,) = bill.plot([], [], "o", color=INK, ms=10, label="yours")
    add_legend(figure)

    def update(threshold: float) -> str:
        missed, false = mistakes(threshold)
        alarm.set(x=threshold, width=1.02 - threshold)
        here.set_data([threshold], [cost * missed + false])
        return f"{missed} missed      {false} false alarms      cost {cost * missed + false:g}"

    controls = {"threshold": Control("threshold", stops, 0.5)}
    return Explorer(figure, [alarm, *groups, here], controls, update)
