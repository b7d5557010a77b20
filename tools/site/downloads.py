"""What a student takes from the site: the wheel, and notebooks that install it."""

import tomllib
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from packaging.requirements import Requirement

from pdlib._paths import NOTEBOOKS
from pdlib._update import editions
from pdlib._update.copies import lessons
from tools.site.address import Address

ROOT = NOTEBOOKS.parent
# --no-index keeps pip from a stranger's package of the same name. The libraries have no
# versions, so that pip adds what is missing and leaves the rest, as Colab needs. They come first:
# once pdlib is there, pip would report Colab's versions as an error.
INSTALL = """\
# Run this cell first. On Colab, run it each time that you come back.
# It installs the course's library if that is missing, and upgrades nothing.
{remark}from importlib.util import find_spec

if find_spec("pdlib") is None:
    %pip install --quiet {libraries}
    %pip install --quiet --no-deps --no-index --find-links {links} pdlib"""


def _libraries() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = map(Requirement, project["dependencies"])
    for_lab = "jupyterlab", "nbconvert", "turbohtml"
    return [need.name for need in needs if need.name not in for_lab and not need.marker]


def install_cell(address: Address) -> NotebookNode:
    """The cell names a list of wheels, so a saved copy still works after the next release."""
    links, remark = f"{address.url}/downloads/index.html", ""
    if not address.url:
        links, remark = (
            ".",
            "# It needs the site's .whl file in the same folder as this notebook.\n",
        )
    elif address.url.startswith("http:"):
        links += f" --trusted-host {address.host}"
    source = INSTALL.format(remark=remark, links=links, libraries=" ".join(_libraries()))
    metadata = {"slideshow": {"slide_type": "skip"}, "tags": ["nbval-ignore-output"]}
    return new_code_cell(source, id=editions.cell_id(source), metadata=metadata)


def write(folder: Path, address: Address) -> str:
    """Put the downloads in `folder`, and return the wheel's name."""
    folder.mkdir(parents=True, exist_ok=True)
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    wheel = Path(built).name
    for lesson in lessons():
        notebook = editions.issue(lesson)
        notebook.cells.insert(0, install_cell(address))
        (folder / lesson.name).write_bytes(editions.write(notebook))
    names = wheel, *(lesson.name for lesson in lessons())
    items = "".join(f'<li><a href="{name}" download>{name}</a></li>\n' for name in names)
    page = f'<!DOCTYPE html>\n<html lang="en">\n<title>Downloads</title>\n<ul>\n{items}</ul>\n'
    (folder / "index.html").write_text(page, "utf-8")
    return wheel
