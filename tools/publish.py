"""Write a full run back into the repository: ``python -m tools.publish runs/published``."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from convsum_lib import notebook_files
from convsum_lib.files import write_text
from convsum_lib.run_folder import RunFolder, changed_parameters, read_tables
from tools.manual import ROOT, fill_pages, parameter_table
from tools.outputs import LOCAL_PATH, corpus_quotations, for_publishing, readable_text
from tools.results import result_blocks


def publish(run: RunFolder) -> None:
    """Replace the notebooks' outputs, the published tables, the manual's figures and the lock."""
    notebooks = checked_notebooks(run)
    for path, notebook in notebooks.items():
        write_text(path, nbformat.writes(notebook) + "\n")
    results = ROOT / "data" / "results"
    for old in results.glob("*.csv"):
        old.unlink()
    for name, table in read_tables(run.path / "tables").items():
        write_text(results / f"{name}.csv", table.to_csv(index=False, lineterminator="\n"))
    shutil.copyfile(run.figure_path("00_overview", "headline"), ROOT / "docs" / "headline.png")
    fill_pages(result_blocks(read_tables(results)) | {"parameters": parameter_table()})
    write_text(ROOT / "requirements.lock", _lock(run.manifest["versions"]["python"]))


def checked_notebooks(run: RunFolder) -> dict[Path, nbformat.NotebookNode]:
    """The notebooks as they will be committed. Stops, before anything is written, if they should not be."""
    manifest, paths = run.manifest, notebook_files.find()
    if not manifest.get("finished") or set(manifest["notebooks"]) != {path.stem for path in paths}:
        sys.exit(f"{run.path} is not a finished run of all the notebooks")
    if manifest["corpora"] != "published" or changed_parameters(manifest["parameters"]):
        sys.exit("only a run on the published corpora, with the default parameters, is published")
    notebooks = {}
    for path in paths:
        notebook = for_publishing(
            notebook_files.load(run.path / "notebooks" / path.name), manifest["corpora"]
        )
        sources = [cell.source for cell in notebook_files.load(path).cells]
        if sources != [cell.source for cell in notebook.cells]:
            sys.exit(f"{path.name} has changed since the run")
        if LOCAL_PATH.search(readable_text(notebook)):
            sys.exit(f"{path.name} shows a local path")
        notebooks[path] = notebook
    tables = [path.read_text(encoding="utf-8") for path in run.path.glob("tables/*.csv")]
    for passage in corpus_quotations([*map(readable_text, notebooks.values()), *tables]):
        sys.exit(f"an output quotes the corpora ({passage!r}); tag its cell corpus-text")
    return notebooks


def _lock(python: str) -> str:
    command = [sys.executable, "-m", "pip", "list", "--format=freeze", "--exclude-editable", "--exclude=pip"]
    versions = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    return f"# The versions behind the published results, on Python {python}.\n{versions}"


if __name__ == "__main__":
    publish(RunFolder(Path(sys.argv[1])))
