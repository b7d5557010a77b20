"""A job done two ways, and how it is timed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


def close(a: Any, b: Any) -> bool:
    return np.allclose(a, b, rtol=1e-5, atol=1e-9)


@dataclass
class Job:
    """One piece of work, done both ways. `agree` compares the two answers."""

    name: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], bool] = close


def race(job: Job, clock: Callable[[], float]) -> tuple[float, float, bool]:
    """Return each side's best time over alternating runs, and whether the answers agree."""
    times: list[list[float]] = [[], []]
    answers = [None, None]
    while len(times[0]) < 2 or (len(times[0]) < 30 and sum(map(sum, times)) < 3):
        for side, work in enumerate([job.ours, job.theirs]):
            start = clock()
            answers[side] = work()
            times[side].append(clock() - start)
    return min(times[0]), min(times[1]), bool(job.agree(*answers))
