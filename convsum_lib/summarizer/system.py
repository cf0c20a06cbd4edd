"""What the summarizer learns from, and its design as a system for ``evaluate``."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.corpora.labelled import model_labelled, written
from convsum_lib.summarizer.model import with_encoder
from convsum_lib.summarizer.roles import confidence
from convsum_lib.summarizer.scoring import rate, with_ratings
from convsum_lib.summarizer.selection import select
from convsum_lib.summarizer.training import LENGTH_PRIOR, NETWORKS, train

BY_PEOPLE = ("bc3", "ami", "icsi", "committees")
BY_MODEL = ("calls", "w3c", "enron", "written")
CORPORA = BY_PEOPLE + BY_MODEL
"""What the shipped model learns from."""

LACKING: dict[str, dict[str, Any]] = {
    "no-times": {"start": np.nan, "end": np.nan},
    "no-speakers": {"speaker": "", "turn": 0},
    "text-only": {"start": np.nan, "end": np.nan, "speaker": "", "turn": 0, "title": ""},
}
"""What users' files may lack."""

_COLUMNS = """conversation group corpus text speaker turn modality start end title quoted prose topic
label votes outcomes by_model picked role essential needs""".split()  # noqa: SIM905


def training_table(names: Sequence[str] = CORPORA, collection: str = "published") -> pd.DataFrame:
    """Corpora as one table, with all their labels. Conversations are called ``corpus/name``.

    ``label`` is people's where there is one. Elsewhere it is ``picked``, and ``by_model`` says so.
    """
    tables = []
    for name in names:
        table = written() if name == "written" else model_labelled(name, 1, collection, name in BY_PEOPLE)
        table = table.assign(label=table["picked"], votes=np.nan) if name in BY_MODEL else table
        table = table.assign(topic=table.get("corpus_topic", table.get("topic")))[table["label"] >= 0]
        named = {column: f"{name}/" + table[column] for column in ("conversation", "group")}
        tables.append(table.assign(corpus=name, by_model=name in BY_MODEL, **named))
    return complete(pd.concat([table.filter(_COLUMNS) for table in tables], ignore_index=True))


def at_most(table: pd.DataFrame, conversations: int) -> pd.DataFrame:
    """No more than this many conversations of each corpus, evenly spaced."""
    names = table.groupby("corpus")["conversation"].unique()
    kept = [name for every in names for name in every[:: -(-len(every) // conversations)]]
    return table[table["conversation"].isin(kept)]


@dataclass
class Trained:
    """The summarizer, trained afresh. Its first variant is ``summarize``'s ``score``.

    Each further variant is called by a dash and its name:

    - ``roles``: the ``confidence`` of each;
    - ``lacking``: scores of the table without one of ``LACKING``;
    - ``summaries``: what ``summarize`` selects at a ratio, or for None at its default length.

    With ``encoded``, all but the ``lacking`` are given again after ``-encoder``, where the shipped encoder
    has rescored those conversations. It must not have learned from them.

    ``without`` leaves out families of features, and ``uses`` is as in ``cross_val_predict``.
    """

    roles: Sequence[str] = ()
    lacking: Sequence[str] = ()
    summaries: Mapping[str, float | None] = field(default_factory=dict)
    encoded: Collection[str] = ()
    without: Sequence[str] = ()
    length_prior: float = LENGTH_PRIOR
    networks: int = NETWORKS
    uses: Sequence[str] = ("source", "target")
    random_state: int | None = None

    def fit(self, table: pd.DataFrame) -> Self:
        self.model_ = train(table, self.random_state or 0, self.length_prior, self.networks, self.without)
        return self

    def score(self, table: pd.DataFrame) -> pd.DataFrame:
        stages = {"": rate(table, self.model_)}
        if len(self.encoded):
            stages["-encoder"], encoded = stages[""].copy(), table["conversation"].isin(self.encoded)
            stages["-encoder"].loc[encoded] = rate(table[encoded], with_encoder(self.model_))
        variants = {}
        for stage, rated in stages.items():
            variants[stage] = rated["score"]
            for role in self.roles:
                variants[f"{stage}-{role}"] = confidence(role, rated[role].to_numpy(), table)
            for name, ratio in self.summaries.items():
                variants[f"{stage}-{name}"] = select(with_ratings(table, rated), ratio)["selected"]
        for name in self.lacking:
            variants[f"-{name}"] = rate(table.assign(**LACKING[name]), self.model_)["score"]
        return pd.DataFrame(variants)
