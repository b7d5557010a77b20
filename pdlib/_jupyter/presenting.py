"""JupyterLab settings for a lecture: start as slides, with keys that suit a clicker."""

import json
import os
from pathlib import Path

FIRST_SLIDE = ["notebook:extend-marked-cells-top", "notebook:deselect-all"]
KEYS = {
    **{key: ["deck:forward"] for key in ("Space", "ArrowRight", "ArrowDown", "PageDown")},
    **{key: ["deck:back"] for key in ("Shift Space", "ArrowLeft", "ArrowUp", "PageUp")},
    "Home": FIRST_SLIDE,
    "Shift R": ["notebook:run-all-cells", *FIRST_SLIDE],
    "Q": ["deck:stop"],
}
# jupyterlab-deck's own keys wait for the notebook to have the focus, but JupyterLab gives it to a
# cell, or to nothing once that cell is hidden. Editors and sliders keep their keys.
SELECTORS = [
    "body[data-jp-deck-mode='presenting']:not(:focus-within)",
    "body[data-jp-deck-mode='presenting'] .jp-Notebook.jp-mod-commandMode:not(.jp-mod-readWrite) "
    ":focus",
]
SHORTCUTS = [
    {
        "keys": [key],
        "selector": selector,
        "command": "apputils:run-all-enabled",
        "args": {"commands": commands},
    }
    for key, commands in KEYS.items()
    for selector in SELECTORS
]
PRESENTING = {
    "@deathbeds/jupyterlab-deck/plugin": {"active": True},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
    "@jupyterlab/shortcuts-extension/shortcuts": {"shortcuts": SHORTCUTS},
}


def choose_slides(folder: Path) -> None:
    """Give the next JupyterLab settings of its own, so that only it starts as a slide show."""
    settings = folder.resolve() / ".presenting"
    for plugin, values in PRESENTING.items():
        file = settings / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    os.environ["JUPYTERLAB_SETTINGS_DIR"] = str(settings)
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(settings / "workspaces")
    print("Shift+R runs the lesson, so that its sliders move. Space goes on, and Q leaves.")
