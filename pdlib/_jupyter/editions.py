"""How a notebook shows which of its cells are the course's, and which a student has changed."""

from hashlib import sha256

PREFIX = "pdlib-"


def cell_id(source: str, repeat: int = 0) -> str:
    """Return the id that the course gives to a cell with this text.

    Jupyter keeps a cell's id when its text is edited, so an id that no longer matches marks a
    student's change. `repeat` counts the earlier cells of the notebook that have the same text.
    """
    return f"{PREFIX}{sha256(source.encode()).hexdigest()[:12]}-{repeat}"
