"""Every exercise, by the name of the student's function. Each lesson has a module of them."""

from pdlib.classroom.exercises import (
    classification,
    cross_validation,
    kernels,
    peak_demand,
    polynomials,
    radial_basis,
    regularization,
)

LESSONS = (
    peak_demand,
    polynomials,
    cross_validation,
    regularization,
    radial_basis,
    kernels,
    classification,
)
EXERCISES = {each.name: each for lesson in LESSONS for each in lesson.EXERCISES}
