"""A Jupyter Server extension that saves explorers as pictures.

A saved widget points into a kernel that is gone by the next day, and JupyterLab then shows
"model not found" in its place. Other widgets in a student's notebook are left alone.
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
EXPLORER = "pdlib-explorer"  # marks an explorer's sliders, in their output's metadata


def _holds_sliders(output: dict[str, Any]) -> bool:
    return EXPLORER in output.get("metadata", {}) and WIDGET in output["data"]


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Remove each explorer's sliders, which leaves its last picture."""
    for cell in notebook.get("cells", []):
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if not _holds_sliders(output)]


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)
