"""One notebook through papermill."""

import copy
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError
from papermill.parameterize import parameterize_notebook

from convsum_lib.errors import InputError, NotebookError
from convsum_lib.study.notebooks import KERNEL, load, without_widgets

_LIST_MODULES = 'print(*[name for name in list(__import__("sys").modules) if name.startswith("convsum_lib")])'


class Executed(NamedTuple):
    """A notebook with its outputs so far, the library modules that it imported, and why it stopped early."""

    notebook: nbformat.NotebookNode
    modules: list[str]
    error: Exception | None


def execute(
    name: str,
    notebook: nbformat.NotebookNode,
    values: Mapping[str, Any],
    environment: Mapping[str, str],
    bar: Mapping[str, Any],
    kernels: list[AsyncKernelManager],
) -> Executed:
    """Run a notebook in a kernel of this Python, with more environment variables and a progress bar.

    The kernel is added to ``kernels``, so that another thread can ``kill`` it.
    """

    class OwnKernel(AsyncKernelManager):
        """A kernel in this Python, whichever others are registered as ``python3``."""

        def __init__(self, **options: Any) -> None:
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            # What a cell logs reaches the notebook. The rest is the kernel's own noise as it shuts down.
            ours = {"env": {**os.environ, **environment}, "stderr": subprocess.DEVNULL}
            await super().start_kernel(**options | ours)
            kernels.append(self)

    # Or else finding the kernel, in ipykernel 6, prints a warning of its debugger.
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
    notebook = copy.deepcopy(notebook)
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    notebook.cells.append(nbformat.v4.new_code_cell(_LIST_MODULES))
    notebook.nbformat_minor = nbformat.v4.nbformat_minor
    error: Exception | None = None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notebook.ipynb")
        nbformat.write(nbformat.validator.normalize(notebook)[1], path)
        literal = str(path).replace("{", "{{").replace("}", "}}")  # papermill fills in braces as a template
        try:
            papermill.execute_notebook(
                literal,
                literal,
                dict(values),
                kernel_manager_class=OwnKernel,
                request_save_on_cell_execute=False,
                autosave_cell_every=0,
                store_widget_state=False,
                extra_arguments=["--HistoryManager.enabled=False", "--IPKernelApp.log_level=CRITICAL"],
                progress_bar={"leave": False, "disable": None, **bar},
            )
        except papermill.PapermillExecutionError as failure:
            cause = " ".join(failure.evalue.split())[:500]
            if failure.ename == InputError.__name__:
                error = InputError(f"{name}: {cause}")
            else:
                error = NotebookError(
                    f"{name} failed in cell [{failure.exec_count}]: {failure.ename}: {cause}"
                )
        except DeadKernelError:
            cell = 1 + max(cell.get("execution_count") or 0 for cell in load(path).cells)
            error = NotebookError(f"{name} failed by cell [{cell}]: its kernel died, perhaps out of memory")
        executed = load(path)
    printed = "".join(output.get("text", "") for output in executed.cells.pop().outputs)
    if not printed and not error:  # papermill takes `sys.exit()` and Ctrl-C for a success
        error = NotebookError(f"{name} stopped before its last cell")
    return Executed(without_widgets(executed), printed.split(), error)


def kill(kernels: list[AsyncKernelManager]) -> None:
    """End those that still run, with their workers."""
    for kernel in kernels:
        if provisioner := kernel.provisioner:
            run_sync(provisioner.kill)()


def with_values(executed: nbformat.NotebookNode, values: Mapping[str, Any]) -> nbformat.NotebookNode:
    """An executed notebook whose cell from papermill holds these values."""
    return parameterize_notebook(executed, dict(values))
