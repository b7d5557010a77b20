"""What a student does in a lesson: move an explorer's sliders, and check an exercise."""

from pdlib.classroom.checking import check, hint, solution
from pdlib.classroom.explorers import (
    explore_boundary,
    explore_degree,
    explore_kernel,
    explore_line,
    explore_penalty,
    explore_rbf,
    explore_split,
)

__all__ = [
    "check",
    "explore_boundary",
    "explore_degree",
    "explore_kernel",
    "explore_line",
    "explore_penalty",
    "explore_rbf",
    "explore_split",
    "hint",
    "solution",
]
