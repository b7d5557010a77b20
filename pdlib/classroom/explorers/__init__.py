"""The lessons' explorers: of straight lines, of curves, and of two classes."""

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

__all__ = [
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
]
