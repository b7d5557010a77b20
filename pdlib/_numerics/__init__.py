"""The fast and exact routes under the formulas that students read."""
