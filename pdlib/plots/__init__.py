"""The course's figures. Each `plot_…` function takes `ax=` and returns the axes."""

from pdlib.plots.curves import plot_counts, plot_curves, plot_errors, plot_heatmap, plot_matrix
from pdlib.plots.diagrams import plot_bump, plot_descent, plot_hinge, plot_sketch, plot_splits
from pdlib.plots.fits import (
    plot_bumps,
    plot_data,
    plot_fit,
    plot_fits,
    plot_groups,
    plot_residuals,
    plot_timeline,
)
from pdlib.plots.legend import legend_below
from pdlib.plots.plane import plot_boundary, plot_centers, plot_classes, plot_surface
from pdlib.plots.scores import plot_scores
from pdlib.plots.style import panels, setup_notebook

__all__ = [
    "legend_below",
    "panels",
    "plot_boundary",
    "plot_bump",
    "plot_bumps",
    "plot_centers",
    "plot_classes",
    "plot_counts",
    "plot_curves",
    "plot_data",
    "plot_descent",
    "plot_errors",
    "plot_fit",
    "plot_fits",
    "plot_groups",
    "plot_heatmap",
    "plot_hinge",
    "plot_matrix",
    "plot_residuals",
    "plot_scores",
    "plot_sketch",
    "plot_splits",
    "plot_surface",
    "plot_timeline",
    "setup_notebook",
]
