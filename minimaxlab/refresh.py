"""Run lessons again and save their outputs: `python -m minimaxlab.refresh NOTEBOOK...`."""

import argparse
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from minimaxlab.saving import keep_pictures


def refresh(path: Path) -> None:
    """Execute a notebook in place. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    client.execute()
    keep_pictures(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info.pop("version", None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run lessons again and save their outputs.")
    parser.add_argument("notebooks", nargs="+", type=Path)
    for notebook_path in parser.parse_args().notebooks:
        refresh(notebook_path)
        print(f"Refreshed {notebook_path}")
