"""What a notebook calls to check its parameters, reach its data and keep its results."""

from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from convsum_lib import corpora, parameters
from convsum_lib.display.style import use_style
from convsum_lib.parameters import S
from convsum_lib.parameters.common import Common


def say(markdown: str) -> None:
    """Show prose that holds figures from the run."""
    display(Markdown(markdown))


class Lesson:
    """One run of one notebook."""

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self.values = {key: namespace[key] for key in parameters.declared() if key in namespace}
        common = self.settings(Common)
        self.seed, self.scheduler = common.seed, common.scheduler
        self.collection = corpora.resolve(common.corpora)
        self.folder = Path(common.out or f"runs/{name}-{self.collection}")
        use_style()

    def settings(self, group: type[S]) -> S:
        return parameters.settings(group, self.values)

    def corpus(self, name: str) -> pd.DataFrame:
        return corpora.load(name, self.collection)

    def save_table(self, name: str, table: pd.DataFrame) -> None:
        (self.folder / "tables").mkdir(parents=True, exist_ok=True)
        table.to_csv(self.folder / "tables" / f"{name}.csv", index=False)

    def save_figure(self, name: str, figure: Figure) -> None:
        (self.folder / "figures").mkdir(parents=True, exist_ok=True)
        figure.savefig(self.folder / "figures" / f"{name}.png")
