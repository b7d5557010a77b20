"""A Jupyter Server extension that saves explorers as pictures.

A saved widget points into a kernel that is gone by the next day, and JupyterLab then shows
"model not found" in its place. Other widgets in a student's notebook are left alone.
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
EXPLORER = "pdlib-explorer"  # marks an explorer's output, in its metadata


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Remove the live half of each explorer's output."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if EXPLORER in output.get("metadata", {}):
                output["data"].pop(WIDGET, None)


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
