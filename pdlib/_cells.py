"""What a notebook's cell says about its own role."""

from nbformat import NotebookNode


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])
