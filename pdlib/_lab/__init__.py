"""What the course adds to JupyterLab: server hooks, and the slides."""

# A notebook with such a line of code belongs to the course, and no other is treated specially.
# Python and JavaScript both read this pattern.
IMPORT = r"^(from|import) pdlib\b"
