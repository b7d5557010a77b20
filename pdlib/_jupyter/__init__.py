"""Jupyter plumbing: the command, presenting, saving, display and figure summaries."""
