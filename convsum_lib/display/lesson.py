"""What a notebook calls to check its parameters, reach its data and keep its results."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from convsum_lib import corpora, parameters
from convsum_lib.display.style import RED, use_style
from convsum_lib.errors import InputError
from convsum_lib.files import atomic, bundled, private_folder
from convsum_lib.notebook_files import assignments
from convsum_lib.parameters import S
from convsum_lib.parameters.common import Common
from convsum_lib.run_folder import LOCK_HELD, RunFolder, changed_parameters, folder_name, read_tables

SAMPLE_NOTICE = (
    "**Sample run.** These results come from a few model-written, model-labelled conversations. "
    "They show that the code works, and say nothing about the papers."
)


def say(markdown: str) -> None:
    """Show prose that holds figures from the run."""
    display(Markdown(markdown))


class Lesson:
    """One run of one notebook: ``Lesson("03_supervised_adaptation", globals())``.

    Attributes
    ----------
    collection : str
        ``"published"`` or ``"sample"``: the corpora in use.
    seed, scheduler
        The parameters of those names.
    folder : Path
        Where tables and figures go.
    shows_published : bool
        Whether the last call of ``results`` gave the published tables.
    """

    def __init__(self, name: str, namespace: Mapping[str, Any]) -> None:
        _refuse_misspelt(namespace.get("In", []))
        values = {key: namespace[key] for key in parameters.declared() if key in namespace}
        self.name, self.values = name, parameters.check(values, values)
        common = self.settings(Common)
        self.seed, self.scheduler = common.seed, common.scheduler
        self.collection = corpora.resolve(common.corpora)
        self.shows_published = False

        alone = f"notebooks-{folder_name(self.collection, self.values)}"
        self._run = RunFolder(Path(common.out or private_folder(Path("runs")) / alone))
        self.folder = self._run.path
        self._under_runner = os.environ.get(LOCK_HELD) == str(self.folder)
        if not self._under_runner:
            with self._run.locked():
                self._run.begin([name], self.values, self.collection, corpora.digests(self.collection))
                self._run.record(name)
        use_style()
        # Tasks share the cores. Threads within one change its rounding, and spin when the machine is busy.
        threadpool_limits(1)
        if self.collection == "sample":
            say(f"> {SAMPLE_NOTICE}")

    def settings(self, group: type[S]) -> S:
        """One group of the notebook's parameters, with the preset applied."""
        return parameters.settings(group, self.values)

    def corpus(self, name: str) -> pd.DataFrame:
        """The table of ``ami``, ``icsi``, ``bc3`` or ``enron``, or what stands for it in a sample run."""
        return corpora.load(name, self.collection)

    def results(self, *notebooks: str) -> dict[str, pd.DataFrame]:
        """The tables of notebooks such as ``"06"``: this run's if it has them all, else the published."""
        missing = [prefix for prefix in notebooks if not self._run.has(prefix)]
        if missing:
            say(
                f"> This run has no tables from notebook {', '.join(missing)}, so what follows shows the "
                "**published tables**: a full run on the published corpora, with the default parameters."
            )
        elif changed := changed_parameters(self._run.manifest["parameters"]):
            listed = ", ".join(f"`{name} = {value!r}`" for name, value in changed.items())
            say(f"> These tables were made with {listed}. The papers used their own data and settings.")
        self.shows_published = bool(missing)
        return read_tables(bundled("data") / "results" if missing else self.folder / "tables")

    def save_table(self, name: str, table: pd.DataFrame) -> None:
        """Keep these rows as this notebook's part of ``tables/<name>.csv``."""
        with self._writing():
            self._run.save_table(self.name, name, table)

    def save_figure(self, name: str, figure: Figure) -> None:
        """Keep a figure under ``figures/``, marked if it shows the sample."""
        if self.collection == "sample" and not self.shows_published:
            figure.text(1, 0, "sample run", color=RED, ha="right", va="top", weight="bold")
        with self._writing(), atomic(self._run.figure_path(self.name, name)) as scratch:
            figure.savefig(scratch, format="png", dpi=120, bbox_inches="tight")

    def _writing(self) -> AbstractContextManager[None]:
        if self._under_runner:
            return nullcontext()
        if self._run.manifest.get("notebooks", {}).get(self.name) != {}:
            raise InputError(
                f"another run has taken over {self.folder}; run this notebook again from the top"
            )
        return self._run.locked()


def _refuse_misspelt(history: list[str]) -> None:
    """papermill only warns of a name that the parameters cell lacks, and adds it in a cell of its own."""
    for cell, added in zip(history, history[1:], strict=False):
        if added.startswith("# Parameters\n"):
            parameters.check(assignments(added), assignments(cell))
            return
