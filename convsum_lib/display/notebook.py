"""What a notebook calls to check its parameters, reach its data, and show and keep its results."""

import gc
import os
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from IPython.display import Markdown, display
from matplotlib import pyplot as plt
from threadpoolctl import threadpool_limits

from convsum_lib import corpora, parallel
from convsum_lib.corpora.archives import PAPERS
from convsum_lib.display import controls, pictures
from convsum_lib.display.controls import live
from convsum_lib.display.progress import progress_bar
from convsum_lib.display.style import use_style
from convsum_lib.errors import InputError
from convsum_lib.files import bundled, expand_home, private_folder
from convsum_lib.study import exercises, kernel, parameters
from convsum_lib.study.folder import LOCK_HELD, RunFolder, folder_name, read_tables
from convsum_lib.study.origins import Origins, beyond_the_papers
from convsum_lib.study.parameters import PLACES

__all__ = ["Lesson", "check", "live", "say"]

T = TypeVar("T")

SAMPLE_NOTICE = (
    "**Sample run.** These results come from a few model-written, model-labelled conversations. "
    "They show that the code works, and say nothing about the papers."
)


def say(markdown: str) -> None:
    """Show prose that holds figures from the run."""
    display(Markdown(markdown))


def check(answer: Any, sealed: str, hint: str) -> None:
    """Say whether an answer is the one that ``study.exercises.seal`` sealed, and if not, give the hint.

    ``None`` is an exercise not yet tried. To test a student's function, pass ``lambda: function(input)``,
    so that an exception in it becomes a hint too.

    >>> check(3, exercises.seal(4), "Count the greeting too.")
    Not yet. Count the greeting too.
    """
    print(exercises.verdict(answer, sealed, hint))


class Lesson:
    """One run of one notebook: ``Lesson("03_supervised_adaptation", globals())``.

    It refuses a misspelt parameter, gives each the type of its default, sets the style of figures and opens
    the run's folder. ``needs`` spells out the corpora that it reads besides the papers' four, such as
    ``needs=["calls"]``, so that they are fetched before it starts.

    Attributes
    ----------
    collection : str
        ``"published"`` or ``"sample"``: the corpora in use.
    quick : bool
        Whether the preset is ``quick``.
    folder : Path
        Where tables and figures go.
    shows_published : bool
        Whether ``results`` gave the published tables, and not this run's.
    """

    def __init__(self, name: str, namespace: MutableMapping[str, Any], *, needs: Sequence[str] = ()) -> None:
        values, changed, unused = kernel.given(name, namespace)
        namespace.update(values)
        self.name, self.quick = name, values.get("preset") == "quick"
        parallel.Bar = progress_bar
        needs = beyond_the_papers([*needs, *values.values()])
        self.collection = corpora.resolve(values.get("corpora", "auto"), [*PAPERS, *needs])
        self.shows_published = False

        alone = f"notebooks-{folder_name(self.collection, changed)}"
        self._run = RunFolder(expand_home(values.get("out") or private_folder(Path("runs")) / alone))
        self.folder = self._run.path
        self._under_runner = os.environ.get(LOCK_HELD) == str(self.folder)
        if not self._under_runner:
            entry: dict[str, Any] = {
                "parameters": {n: v for n, v in values.items() if n not in PLACES},
                "changed": changed,
            }
            origins = Origins(self._run, self.collection)
            entry["needs"] = needs
            entry |= origins.of(entry)
            with self._run.locked():
                self._run.begin({name: entry}, self.collection, origins.current)
                self._run.record(name, entry)
            self._entry = self._run.sound()[name]
        else:
            gc.freeze()  # or each full collection walks through all that was imported
        use_style()
        # Tasks share the cores. Threads within one change its rounding, and spin when the machine is busy.
        threadpool_limits(1)
        for parameter in unused:
            say(f"> No cell of the saved notebook uses the parameter `{parameter}`.")
        sample = self.collection == "sample"
        controls.stamp = "sample run" if sample else ""
        self._banner = display(Markdown(f"> {SAMPLE_NOTICE}"), display_id=True) if sample else None

    def preset(self, value: T | None, full: T, quick: T) -> T:
        """A parameter's value if it was given one, and otherwise the preset's."""
        return parameters.preset(self.quick, value, full, quick)

    def require(self, condition: object, message: str) -> None:
        """Stop with this one line, unless the condition holds."""
        parameters.require(condition, message)

    def corpus(self, name: str) -> pd.DataFrame:
        """One of our corpora by name, or its stand-in in a sample run; or the labelled table at a path."""
        if name in corpora.NAMES:
            return corpora.load(name, self.collection)
        if not expand_home(name).exists():
            raise InputError(f"{name!r} is neither a file nor one of {', '.join(corpora.NAMES)}")
        from convsum_lib.readers import read

        table = read(expand_home(name))
        if "label" not in table or table["label"].isna().all():
            raise InputError(f"{name}: needs a column `label`, with 1 for the sentences of a summary")
        return table

    def results(self, *notebooks: str) -> dict[str, pd.DataFrame]:
        """The result tables by name: this run's, if it has those of notebooks such as ``"03"`` and ``"04"``.

        Otherwise they are all the published ones, and the notebook says so in place of its sample banner.
        Call it once, with every notebook that is needed.
        """
        missing = [prefix for prefix in notebooks if not self._run.has(prefix)]
        self.shows_published = self.shows_published or bool(missing)
        if not self.shows_published:
            if changed := self._run.manifest["changed"]:
                listed = ", ".join(f"`{name} = {value!r}`" for name, value in changed.items())
                say(f"> These tables were made with {listed}. The papers used their own data and settings.")
            return self._run.tables()
        controls.stamp = ""
        if self._banner:
            self._banner.update(
                Markdown("> The examples here use the bundled sample. The results are the published ones.")
            )
        if missing:
            say(
                f"> This run has no tables from notebook {', '.join(missing)}, so what follows shows the "
                "**published tables**: a full run on the published corpora, with the default parameters."
            )
        return read_tables(bundled("data") / "results")

    def save_table(self, name: str, table: pd.DataFrame) -> None:
        """Keep these rows, without their index, as this notebook's part of ``tables/<name>.csv``."""
        with self._writing():
            self._run.save_table(self.name, name, table)
            if not self._under_runner:
                self._run.join()

    def figure(self, name: str, figure: Any, caption: str) -> None:
        """Show a figure, axes or seaborn grid with its caption, and keep it under ``figures/``.

        The caption is plain text, and is also the alt text. A figure of a sample run is stamped so.
        """
        figure = figure.figure
        picture = pictures.png(figure, controls.stamp)
        plt.close(figure)
        with self._writing():
            self._run.files.write(f"figures/{self.name}-{name}.png", picture)
        pictures.show(picture, caption)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if self._under_runner:
            yield
            return
        with self._run.locked():
            if self._run.sound().get(self.name) != self._entry:
                raise InputError(
                    f"another run has taken over {self.folder}; run this notebook again from the top"
                )
            yield
