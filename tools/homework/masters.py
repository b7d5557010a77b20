"""Draw a homework's scenario from the teacher's seed, and fill in its otter master."""

from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any

import jupytext
import numpy as np
from nbformat import NotebookNode

from homework.scenario import Scenario
from tools.lessons.build import METADATA
from tools.lessons.source import QUOTE

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "homework"
NAMES = [path.stem for path in sorted(SOURCE.glob("hw*.md"))]


def draw(name: str, seed: str) -> Scenario:
    entropy = sha256(f"{name} {seed}".encode()).digest()
    return import_module(f"homework.{name}").draw(np.random.default_rng(list(entropy)))


def _filled(line: str, values: dict[str, Any]) -> str:
    """Fill in each «name:format». A value of several lines keeps this line's indentation."""
    indentation = line[: len(line) - len(line.lstrip())]
    text = QUOTE.sub(lambda quote: f"{{{quote[1]}}}".format_map(values), line)
    return text.replace("\n", f"\n{indentation}")


def master(name: str, scenario: Scenario) -> NotebookNode:
    shared = {it: (SOURCE / f"{it}.md").read_text("utf-8") for it in ("opening", "closing")}
    lines = (SOURCE / f"{name}.md").read_text("utf-8").splitlines()
    text = "\n".join(_filled(line, shared | scenario.values) for line in lines)
    notebook = jupytext.reads(text, fmt="md")
    notebook.metadata = NotebookNode(METADATA)
    return notebook
