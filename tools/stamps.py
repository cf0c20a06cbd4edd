"""The stamp by which a committed notebook says what its outputs and its rows of the tables came from."""

import csv
from pathlib import Path
from typing import Any

import pandas as pd
from nbformat import NotebookNode

from convsum_lib.study import sources
from convsum_lib.study.folder import RunFolder, csv_bytes
from convsum_lib.study.notebooks import has_tag


def stamp(run: RunFolder, name: str, notebook: NotebookNode) -> dict[str, Any]:
    """The stamp of a notebook of a finished run."""
    entry, rows = run.sound()[name], {}
    for part in run.files.names(f"parts/{name}/*.csv"):
        before = [other for other in run.files.names(f"parts/*/{Path(part).name}") if other < part]
        start, table = (
            sum(len(_text_table(run.path / other)) for other in before),
            _text_table(run.path / part),
        )
        rows[Path(part).stem] = {
            "rows": f"{start}:{start + len(table)}",
            "columns": csv_bytes(table[:0]).decode().strip(),
            "digest": sources.digest(csv_bytes(table)),
        }
    return {
        "corpora": run.manifest["corpora"],
        "code": code_digest(notebook),
        "library": entry["digests"]["library"],
        "modules": " ".join(entry["modules"]),
        "packages": sources.digest(run.manifest["versions"]),
        "tables": rows,
    }


def why_stale(notebook: NotebookNode, library: sources.Library, results: Path) -> str | None:
    """Why a committed notebook's outputs are not those of today's code, if they are not."""
    stamped = notebook.metadata.get("convsum", {})
    if stamped.get("corpora") != "published" or "modules" not in stamped:
        return "it has no published outputs"
    if stamped["code"] != code_digest(notebook):
        return "its code cells have changed"
    if stamped["library"] != library.digest(stamped["modules"].split()):
        return "library code or data that it uses has changed"
    digests = {name: sources.digest(rows) for name, rows in published_rows(notebook, results).items()}
    if digests != {name: part["digest"] for name, part in stamped["tables"].items()}:
        return "its rows of the published tables have changed"
    return None


def published_rows(notebook: NotebookNode, results: Path) -> dict[str, bytes]:
    """A committed notebook's own rows of each published table, as CSV."""
    found = {}
    for name, part in notebook.metadata["convsum"]["tables"].items():
        if (results / f"{name}.csv").is_file():
            rows = _text_table(results / f"{name}.csv")[slice(*map(int, part["rows"].split(":")))]
            found[name] = csv_bytes(rows.reindex(columns=next(csv.reader([part["columns"]]))))
    return found


def code_digest(notebook: NotebookNode) -> str:
    """What ties a notebook's outputs to the code cells that made them."""
    cells = [cell for cell in notebook.cells if not has_tag(cell, "injected-parameters")]
    return sources.digest([cell.source for cell in cells if cell.cell_type == "code"])


def _text_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)
