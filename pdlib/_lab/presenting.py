"""A Jupyter Server extension that gives JupyterLab the polls and slides of `pdlib-lab/`."""

import json
import os
from pathlib import Path
from typing import Any

from pdlib import _course
from pdlib._lab import IMPORT

PRESENT = "PDLIB_PRESENT"
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
}


def choose_slides(folder: Path) -> None:
    """Give the next JupyterLab settings of its own, so that only it starts as a slide show."""
    home = folder.resolve() / ".presenting"
    for plugin, values in SETTINGS.items():
        file = home / "settings" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    os.environ["JUPYTERLAB_SETTINGS_DIR"] = str(home / "settings")
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(home / "workspaces")
    os.environ[PRESENT] = "1"
    print("Shift+R runs the lesson, so that its sliders move. Space goes on, and ? lists the keys.")


def _link_jupyter_server_extension(server: Any) -> None:
    for apps in server.extension_manager.extension_apps.values():
        for app in apps:
            if app.has_trait("extra_labextensions_path"):
                app.extra_labextensions_path.append(str(Path(__file__).parent))


def _load_jupyter_server_extension(server: Any) -> None:
    page = server.web_app.settings.setdefault("page_config_data", {})
    page["pdlibPresent"] = PRESENT in os.environ
    page["pdlibImport"] = IMPORT
    page["pdlibByline"] = _course.read().byline
