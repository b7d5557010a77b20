"""What the course adds to JupyterLab: server hooks, and the slides."""
