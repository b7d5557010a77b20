"""What a student does in a lesson: move an explorer's sliders, and check an exercise."""

from pdlib.classroom.checking import check, hint, solution
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.explorers.classes import explore_boundary, explore_lift, explore_margin
from pdlib.classroom.explorers.curves import (
    explore_degree,
    explore_kernel,
    explore_penalty,
    explore_rbf,
    explore_sample,
    explore_split,
)
from pdlib.classroom.explorers.lines import explore_descent, explore_line
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.scoreboard import earlier_scores

__all__ = [
    "Control",
    "Exercise",
    "Explorer",
    "check",
    "earlier_scores",
    "explore_boundary",
    "explore_degree",
    "explore_descent",
    "explore_kernel",
    "explore_lift",
    "explore_line",
    "explore_margin",
    "explore_penalty",
    "explore_rbf",
    "explore_sample",
    "explore_split",
    "hint",
    "solution",
]
