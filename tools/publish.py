"""Bring the committed outputs, tables and manual up to date: ``python -m tools.publish``.

Only stale notebooks are run, with those that read their tables. The others' outputs and rows stay.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from convsum_lib.files import private_folder, write_text
from convsum_lib.study import notebooks, run_study, sources
from convsum_lib.study.folder import RunFolder, read_tables
from convsum_lib.study.origins import Origins
from convsum_lib.study.plan import Step, plan
from tools.manual import ROOT, fill_pages, parameter_table
from tools.outputs import LOCAL_PATH, corpus_quotations, for_publishing, readable_text
from tools.stamps import published_rows, stamp, why_stale


def main() -> None:
    """Replace the notebooks' outputs, the published tables, the manual's figures and the lock."""
    results = ROOT / "data" / "results"
    run = up_to_date_run(private_folder(ROOT / "runs") / "publishing", results)
    write_back(run, results)
    headline = run.path / "figures" / "00_overview-headline.png"
    if headline.exists():
        shutil.copyfile(headline, ROOT / "docs" / "headline.png")
    write_text(ROOT / "requirements.lock", _lock(run.manifest["versions"]["python"]))
    fill_pages({"parameters": parameter_table()})

    from tools.results import result_blocks  # last, so that a fault in it costs no run

    fill_pages(result_blocks(read_tables(results)))


def up_to_date_run(folder: Path, results: Path) -> RunFolder:
    """A full run on the published corpora, of which what still holds is taken from the repository."""
    steps, _ = plan([str(path) for path in notebooks.packaged()], {})
    run = RunFolder(folder)
    origins = Origins(run, "published")
    stale: list[Step] = []
    for step in steps:
        reason = why_stale(step.notebook, origins.library, results)
        if not reason and step.notebook.metadata.convsum.packages != sources.digest(sources.versions()):
            reason = "the installed packages have changed"
        if reason or (stale and step.reads_results):
            print(f"{step.name} is stale: {reason or 'it reads the others'}", file=sys.stderr)
            stale.append(step)
    with run.locked():
        kept = [step for step in steps if step not in stale]
        run.begin({step.name: step.entry for step in kept}, "published", origins.current)
        for step in kept:
            run.files.write(f"notebooks/{step.path.name}", step.path.read_bytes())
            for name, rows in published_rows(step.notebook, results).items():
                run.files.write(f"parts/{step.name}/{name}.csv", rows)
            made_from = origins.of(step.entry, step.notebook.metadata.convsum.modules.split())
            run.record(step.name, step.entry | made_from | {"finished": True})
        run.join()
        run.update(versions=sources.versions())
    if stale:
        run_study([str(step.path) for step in stale], {"corpora": "published", "out": str(folder)})
    return run


def write_back(run: RunFolder, results: Path) -> None:
    """Commit a run's outputs and tables. Stops, before anything is written, if they should not be."""
    published = {}
    for path in notebooks.packaged():
        executed = notebooks.load(run.path / "notebooks" / path.name)
        notebook = published[path] = for_publishing(executed, stamp(run, path.stem, executed))
        if _authored(notebook) != _authored(notebooks.load(path)):
            sys.exit(f"{path.name} has changed since the run")
        if LOCAL_PATH.search(readable_text(notebook)):
            sys.exit(f"{path.name} shows a local path")
    tables = {
        Path(name).name: (run.path / name).read_bytes().decode() for name in run.files.names("tables/*")
    }
    texts = {path.name: readable_text(notebook) for path, notebook in published.items()} | tables
    if corpus_quotations(texts.values()):
        name, found = next((name, found) for name in texts if (found := corpus_quotations([texts[name]])))
        sys.exit(f"{name} quotes the corpora ({min(found)!r}); show the sample, or tag the cell corpus-text")

    for path, notebook in published.items():
        write_text(path, nbformat.writes(notebook) + "\n")
    for old in results.glob("*.csv"):
        old.unlink()
    for name, text in tables.items():
        write_text(results / name, text)


def _authored(notebook: nbformat.NotebookNode) -> list[object]:
    return [(cell.source, cell.metadata.get("wrong") or None) for cell in notebook.cells]


def _lock(python: str) -> str:
    command = [sys.executable, "-m", "pip", "list", "--format=freeze", "--exclude-editable", "--exclude=pip"]
    versions = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    return f"# The versions behind the published results, on Python {python}.\n{versions}"


if __name__ == "__main__":
    main()
