"""The checks of the project: a student's own table, and their split of it."""
