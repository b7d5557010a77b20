"""What a student does in a lesson: move an explorer's sliders, and check an exercise."""

from pdlib.classroom.checking import check, hint, solution
from pdlib.classroom.exercise import Exercise
from pdlib.classroom.explorers.classes import explore_boundary, explore_lift, explore_margin
from pdlib.classroom.explorers.curves import (
    explore_coefficients,
    explore_degree,
    explore_kernel,
    explore_penalty,
    explore_rbf,
    explore_sample,
    explore_similarity,
    explore_split,
)
from pdlib.classroom.explorers.lines import explore_descent, explore_line, explore_slope
from pdlib.classroom.explorers.live import Control, Explorer
from pdlib.classroom.explorers.thresholds import explore_threshold
from pdlib.classroom.project.split import check_split
from pdlib.classroom.project.table import check_table
from pdlib.classroom.scoreboard import draw_scoreboard, earlier_scores

__all__ = [
    "Control",
    "Exercise",
    "Explorer",
    "check",
    "check_split",
    "check_table",
    "draw_scoreboard",
    "earlier_scores",
    "explore_boundary",
    "explore_coefficients",
    "explore_degree",
    "explore_descent",
    "explore_kernel",
    "explore_lift",
    "explore_line",
    "explore_margin",
    "explore_penalty",
    "explore_rbf",
    "explore_sample",
    "explore_similarity",
    "explore_slope",
    "explore_split",
    "explore_threshold",
    "hint",
    "solution",
]
