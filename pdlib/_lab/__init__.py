"""What the course adds to JupyterLab: server hooks, and the slides."""

# A notebook with such a line of code belongs to the course, and no other is treated specially.
# Python and JavaScript both read this pattern.
IMPORT = r"^(from|import) pdlib\b"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": f"{__name__}.{name}"} for name in ("exporting", "presenting", "saving")]
