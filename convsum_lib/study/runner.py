"""Run notebooks through papermill into one run folder."""

import os
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from convsum_lib import corpora, notebook_files, parameters
from convsum_lib.display.report import report_page
from convsum_lib.errors import InputError, NotebookError
from convsum_lib.files import private_folder, write_text
from convsum_lib.parallel import connect
from convsum_lib.run_folder import LOCK_HELD, RunFolder, folder_name


def run_study(notebooks: Sequence[str] = (), values: Mapping[str, Any] | None = None) -> Path:
    """Run notebooks (numbers, names or paths; by default all) with these parameters; return the run's folder.

    Raises ``InputError`` before anything runs if a parameter is misspelt or invalid, and ``NotebookError``
    if a notebook fails.
    """
    cells, chosen = plan(notebooks, values or {})
    with connect(chosen.get("scheduler", "")):
        pass  # an unreachable scheduler is refused now, not minutes into the run
    collection = corpora.resolve(chosen.get("corpora", "auto"))
    used = {name: value for cell in cells.values() for name, value in cell.items()} | chosen
    run = RunFolder(Path(chosen.get("out") or private_folder(Path("runs")) / folder_name(collection, used)))
    chosen |= {"corpora": collection, "out": str(run.path)}

    with run.locked():
        run.begin([path.stem for path in cells], used, collection, corpora.digests(collection))
        for number, (path, cell) in enumerate(cells.items(), 1):
            label = f"[{number}/{len(cells)}] {path.stem}"
            seconds = _execute(path, {name: chosen[name] for name in chosen if name in cell}, run, label)
            print(f"{label}: {seconds:.0f} s", file=sys.stderr)
        write_text(run.report, report_page(run))
        run.update(finished=True)
    return run.path


def plan(
    notebooks: Sequence[str], values: Mapping[str, Any]
) -> tuple[dict[Path, dict[str, Any]], dict[str, Any]]:
    """Check a run without starting it. Return each notebook's defaults, and the values in their types."""
    cells = {path: notebook_files.defaults(path) for path in notebook_files.find(notebooks)}
    known = {"corpora", "out", "scheduler"}.union(*cells.values())
    for name in values.keys() & parameters.declared().keys() - known:
        raise InputError(f"parameter {name!r} belongs to none of the notebooks chosen")
    chosen = parameters.check(values, known)
    for cell in cells.values():
        parameters.check(cell | chosen, known)
    return cells, chosen


class _OwnKernel(AsyncKernelManager):
    """A kernel in this Python, whichever others are registered as ``python3``."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)


def _execute(path: Path, values: dict[str, Any], run: RunFolder, label: str) -> float:
    output, start, finished = run.path / "notebooks" / path.name, time.perf_counter(), False
    output.parent.mkdir(exist_ok=True)
    run.record(path.stem, finished=False)
    os.environ[LOCK_HELD] = str(run.path)
    try:
        papermill.execute_notebook(
            _literal(path),
            _literal(output),
            values,
            kernel_name="python3",
            kernel_manager_class=_OwnKernel,
            store_widget_state=False,
            extra_arguments=["--HistoryManager.enabled=False", "--IPKernelApp.log_level=CRITICAL"],
            progress_bar={"desc": label, "leave": False, "disable": None},
        )
        finished = True
    except papermill.PapermillExecutionError as error:
        cause = f"in cell [{error.exec_count}]: {error.ename}: {' '.join(error.evalue.split())[:500]}"
        raise NotebookError(f"{path.stem} failed {cause}. Its output so far is in {output}") from None
    except DeadKernelError:
        cell = 1 + max(cell.get("execution_count") or 0 for cell in notebook_files.load(output).cells)
        cause = f"by cell [{cell}]: its kernel died, perhaps out of memory"
        raise NotebookError(f"{path.stem} failed {cause}. Its output so far is in {output}") from None
    finally:
        del os.environ[LOCK_HELD]
        seconds = time.perf_counter() - start
        run.record(path.stem, finished=finished, seconds=round(seconds, 1))
    return seconds


def _literal(path: Path) -> str:
    # papermill fills in braces in a path as a template.
    return str(path).replace("{", "{{").replace("}", "}}")
