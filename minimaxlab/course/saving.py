"""Save explorers as pictures.

A widget dies with its kernel, and a notebook that still points to it reopens on "model not
found". Installing minimaxlab enables this module as a Jupyter server extension, which drops that
pointer from explorers' outputs as a notebook is saved. It also drops the empty outputs that
finished progress bars leave. Nothing else in a notebook is touched.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(notebook: dict) -> None:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("minimaxlab") == "explorer":
                output["data"].pop(WIDGET_VIEW, None)
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if output.get("data") != {}]


def _before_save(model: dict, **_: Any) -> None:
    if model.get("type") == "notebook":
        keep_pictures(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)
