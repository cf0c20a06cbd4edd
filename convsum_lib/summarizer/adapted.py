"""What ``adapt`` does to a model, as a system for ``evaluate``."""

from dataclasses import dataclass
from typing import ClassVar, Self

import pandas as pd

from convsum_lib.summarizer.correction import adapt_scorer
from convsum_lib.summarizer.scorer import Summarizer
from convsum_lib.summarizer.scoring import rate


@dataclass
class Adapted:
    """A model corrected by the training folds' labels. Its variants are ``before`` and ``after``.

    ``start`` must not have learned from the corpus that is tested, as the shipped model has from ours.
    """

    start: Summarizer
    uses: ClassVar[tuple[str, ...]] = ("target",)

    def fit(self, table: pd.DataFrame) -> Self:
        self.model_ = dict(self.start)
        for kind, rows in table.groupby(table.groupby("conversation")["modality"].transform("first")):
            self.model_[str(kind)] = adapt_scorer(self.start[str(kind)], rows, str(kind))[0]
        return self

    def score(self, table: pd.DataFrame) -> pd.DataFrame:
        models = {"before": self.start, "after": self.model_}
        return pd.DataFrame({name: rate(table, model)["score"] for name, model in models.items()})
