"""Write the students' notebooks, the keys and the autograders, with otter assign."""

import argparse
import re
import secrets
import shutil
import sys
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import yaml
from hatchling.builders.wheel import WheelBuilder
from nbclient import NotebookClient
from otter.assign import main as otter_assign

from homework.scenario import Scenario
from tools.homework.masters import NAMES, ROOT, draw, master

BUILT = ROOT / "build" / "homework"
ON_GRADESCOPE = "/autograder/source/files"  # where an autograder's files are unpacked
NO_SEED = """\
SEED must be 32 random hexadecimal digits. With the public repository, a student could try every
year, word or short number until one gives the handout, and would then have the key.
Here is a fresh seed. Keep it secret, and keep it until the marks are final:

    make homework SEED={}
"""


def assign(name: str, scenario: Scenario, wheel: Path, out: Path, *, run: bool = True) -> None:
    """Write one homework to `out`. If `run`, its key gets outputs, and must score full marks."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        for file, table in (scenario.tables | {"hidden.csv": scenario.hidden}).items():
            table.to_csv(folder / file, index=False, lineterminator="\n")
        shutil.copy(wheel, folder)
        shutil.copy(ROOT / "constraints.txt", folder)
        notebook = master(name, scenario)
        if run:
            NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()

        # An autograder refuses a notebook of another name, and so one from another seed.
        data = b"".join((folder / file).read_bytes() for file in scenario.tables)
        config = {
            "name": f"{name}-{sha256(data).hexdigest()[:8]}",
            "files": list(scenario.tables),
            "autograder_files": ["hidden.csv", wheel.name, "constraints.txt"],
            "requirements": [
                f"-c {ON_GRADESCOPE}/constraints.txt",
                f"{ON_GRADESCOPE}/{wheel.name}",
            ],
            "python_version": "{}.{}".format(*sys.version_info),
            "generate": {"show_hidden": True},  # once the grades are published
            # With tests in files, and a setup cell that names no notebook, a renamed copy works.
            "tests": {"ok_format": False, "files": True},
            "init_cell": False,
            "show_question_points": True,
            "export_cell": False,
        }
        cell = nbformat.v4.new_raw_cell(f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(config)}")
        notebook.cells.insert(0, cell)
        nbformat.write(notebook, folder / f"{name}.ipynb")
        otter_assign(str(folder / f"{name}.ipynb"), str(folder / "result"), no_run_tests=not run)

        private = folder / "result" / "autograder"
        (autograder,) = private.glob("*.zip")
        out.mkdir(parents=True, exist_ok=True)
        (folder / "result" / "student").rename(folder / name)
        shutil.make_archive(str(out / "handout"), "zip", root_dir=folder, base_dir=name)
        shutil.copy(private / f"{name}.ipynb", out / "key.ipynb")
        shutil.copy(autograder, out / "autograder.zip")


def build_wheel(folder: Path | str) -> Path:
    """Return pdlib as a wheel, so that answers that import it also run on Gradescope."""
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    return Path(built)


def main(seed: str, out: Path = BUILT) -> None:
    # A random seed has fewer than eight different digits once in thirty million times.
    if not re.fullmatch("[0-9a-f]{32}", seed) or len(set(seed)) < 8:
        sys.exit(NO_SEED.format(secrets.token_hex(16)))
    record = out / "seed.txt"
    if record.exists() and record.read_text().strip() != seed:
        sys.exit(f"{out} holds the keys of another seed. Move it somewhere safe, and try again.")
    out.mkdir(parents=True, exist_ok=True)
    record.write_text(f"{seed}\n")
    with TemporaryDirectory() as scratch:
        wheel = build_wheel(scratch)
        for name in NAMES:
            assign(name, draw(name, seed), wheel, out / name)
            print(f"{out / name}: the key scores full marks. Give students only handout.zip.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed")
    main(parser.parse_args().seed)
