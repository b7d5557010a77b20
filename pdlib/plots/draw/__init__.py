"""Every picture in the lessons, under one name: `from pdlib.plots import draw`.

Most are drawn for one passage and its data. For figures of your own, use matplotlib, or the
`plot_…` functions of `pdlib.plots`, some of which appear here without their prefix.
"""

from pdlib.plots.curves import plot_curves as curves
from pdlib.plots.diagrams import plot_bump as bump
from pdlib.plots.diagrams import plot_hinge as hinge
from pdlib.plots.draw.bumps import digits, placements, round_bump, sum_of_bumps
from pdlib.plots.draw.classifiers import (
    boundaries,
    confusion,
    lifted,
    probabilities,
    rival_boundaries,
    score_and_distance,
    shortfalls,
    signed_bumps,
    steep_and_gentle,
    streets,
)
from pdlib.plots.draw.features import (
    interaction,
    monomials,
    powers,
    straightened,
    two_curves,
    weighted_sum,
    year_circle,
)
from pdlib.plots.draw.forecast import beliefs, final_scores, leads, pretend_years, whole_year
from pdlib.plots.draw.lines import (
    bowl,
    descents,
    healthy_residuals,
    map_of_lines,
    rival_lines,
    walk,
)
from pdlib.plots.draw.penalties import (
    bowl_and_corner,
    cancelling,
    coefficients,
    grid_scores,
    kept_inputs,
    penalized_bowl,
)
from pdlib.plots.draw.small import polynomials, small_fits
from pdlib.plots.draw.trick import (
    cheapest,
    kernel_table,
    shared_bumps,
    three_shapes,
    times_tables,
    two_pixel_fits,
    two_pixels,
)
from pdlib.plots.draw.validation import (
    dice_means,
    differences,
    folds,
    learning_curves,
    lucky_splits,
    many_samples,
    many_towns,
    rounds,
    split,
    two_exams,
    validation_curve,
)
from pdlib.plots.fits import plot_fit as fit
from pdlib.plots.fits import plot_fits as fits
from pdlib.plots.fits import plot_groups as groups
from pdlib.plots.plane import plot_classes as classes
from pdlib.plots.plane import plot_surface as surface
from pdlib.plots.scores import plot_scores as scores

__all__ = [
    "beliefs",
    "boundaries",
    "bowl",
    "bowl_and_corner",
    "bump",
    "cancelling",
    "cheapest",
    "classes",
    "coefficients",
    "confusion",
    "curves",
    "descents",
    "dice_means",
    "differences",
    "digits",
    "final_scores",
    "fit",
    "fits",
    "folds",
    "grid_scores",
    "groups",
    "healthy_residuals",
    "hinge",
    "interaction",
    "kept_inputs",
    "kernel_table",
    "leads",
    "learning_curves",
    "lifted",
    "lucky_splits",
    "many_samples",
    "many_towns",
    "map_of_lines",
    "monomials",
    "penalized_bowl",
    "placements",
    "polynomials",
    "powers",
    "pretend_years",
    "probabilities",
    "rival_boundaries",
    "rival_lines",
    "round_bump",
    "rounds",
    "score_and_distance",
    "scores",
    "shared_bumps",
    "shortfalls",
    "signed_bumps",
    "small_fits",
    "split",
    "steep_and_gentle",
    "straightened",
    "streets",
    "sum_of_bumps",
    "surface",
    "three_shapes",
    "times_tables",
    "two_curves",
    "two_exams",
    "two_pixel_fits",
    "two_pixels",
    "validation_curve",
    "walk",
    "weighted_sum",
    "whole_year",
    "year_circle",
]
