"""What a notebook's cell says about its own role."""

import re

from nbformat import NotebookNode

CHECK = re.compile(r"""(?m)^[^#\n]*?\bcheck\(\s*(?:.*[,=] *["'])?(\w+)["']?\s*\)""")


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def checks_in(cell: NotebookNode) -> list[str]:
    """Name what a code cell checks, as `check(name)` or `check(mine, "name")`, outside comments.

    An exercise cell of the course checks one name.

    Examples
    --------
    >>> from nbformat.v4 import new_code_cell
    >>> checks_in(new_code_cell('check(scale)  # check(a)\\nassert check(f, exercise="monomials")'))
    ['scale', 'monomials']
    """
    return CHECK.findall(cell.source) if cell.cell_type == "code" else []
