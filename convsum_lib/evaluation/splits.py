"""Which sentences play which part in each fold."""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from convsum_lib.conversations import UNKNOWN
from convsum_lib.errors import InputError
from convsum_lib.evaluation.folds import fold_groups, folds
from convsum_lib.provenance import fingerprint

PARTS = ("source", "target", "unlabeled")
"""What a system may be given: the source's labelled rows, the training folds', and the pool."""


@dataclass(frozen=True)
class Split:
    """One fold, as row numbers of the corpus, the source and the pool laid end to end in that order."""

    seed: int
    fold: int
    test: np.ndarray
    source: np.ndarray
    """This seed's draw of the source's labelled rows."""
    training: np.ndarray
    """The corpus's rows outside the test fold."""
    target: np.ndarray
    """Those of them whose labels may be read."""
    unlabeled: np.ndarray

    def rows(self, parts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of some parts, and for each whether its label may be read."""
        given = [getattr(self, part) for part in parts]
        role = np.zeros(max((rows.max(initial=0) for rows in given), default=0) + 1, dtype=np.int8)
        for part, rows in zip(parts, given, strict=True):
            role[rows] |= 3 if part in ("source", "target") else 1
        return np.flatnonzero(role), role[role > 0] == 3


@dataclass(frozen=True)
class Protocol:
    """Completed tables, and how they are divided. ``cross_val_predict`` explains the fields."""

    corpus: pd.DataFrame
    source: pd.DataFrame | None
    pool: pd.DataFrame | None
    folds: int
    seeds: range
    test: Collection[str] | None
    source_sentences: int | None
    labelled: int | None
    training_in_pool: bool

    @functools.cached_property
    def digest(self) -> str:
        return fingerprint([getattr(self, name) for name in self.__dataclass_fields__])

    @functools.cached_property
    def sentences(self) -> pd.DataFrame:
        """The tables end to end, with names that cannot clash, and each row's ``domain``."""
        tables = [self.corpus.assign(domain="target")]
        for name, table in (("source", self.source), ("pool", self.pool)):
            if table is not None:
                renamed = f"{name}/" + table["conversation"].astype(str)
                groups = f"{name}/" + pd.Series(fold_groups(table), table.index).astype(str)
                domain = "source" if name == "source" else "target"
                tables.append(table.assign(conversation=renamed, group=groups, domain=domain))
        joined = pd.concat(tables, ignore_index=True)
        fillers = {"quoted": False, "prose": True, "title": "", "label": UNKNOWN}
        filled = {
            name: joined[name].where(joined[name].notna(), filler).astype(type(filler))
            for name, filler in fillers.items()
            if name in joined
        }
        return joined.assign(**{"label": UNKNOWN} | filled)

    @functools.cached_property
    def splits(self) -> list[Split]:
        """Every fold of every seed. A copy of a tested conversation is left out of all other parts."""
        size, known = len(self.corpus), self.sentences["label"].to_numpy() != UNKNOWN
        pool = np.arange(size + (0 if self.source is None else len(self.source)), len(known))
        candidates = np.setdiff1d(size + np.flatnonzero(known[size:]), pool)
        conversation, group = pd.factorize(self.corpus["conversation"])[0], fold_groups(self.corpus)
        content, splits = _content(self.sentences), []
        for seed in self.seeds:
            random = np.random.default_rng(seed)
            order = random.permutation(conversation.max() + 1)
            drawn = np.sort(random.permutation(candidates)[: self.source_sentences])
            for fold, test in enumerate(self._tests(seed)):
                allowed = ~np.isin(content, np.unique(content[test]))
                training = np.flatnonzero(~np.isin(group, group[test]) & allowed[:size])
                taught = training[known[training]]
                rank = order[conversation[taught]]
                taught = taught[np.isin(rank, np.unique(rank)[: self.labelled])]
                unlabeled = np.append(training[: None if self.training_in_pool else 0], pool[allowed[pool]])
                splits.append(Split(seed, fold, test, drawn[allowed[drawn]], training, taught, unlabeled))
                order = random.permutation(order)  # or every fold would share the luck of one draw
        return splits

    def _tests(self, seed: int) -> Iterator[np.ndarray]:
        names = self.corpus["conversation"]
        if self.test is not None:
            if missing := set(self.test) - set(names):
                raise InputError(f"the corpus has no conversation {min(map(str, missing))!r} to test on")
            yield np.flatnonzero(names.isin(self.test))
            return
        judged = self.sentences["label"].to_numpy()[: len(names)] != UNKNOWN
        if "abstract" in self.corpus:
            judged |= self.corpus["abstract"].notna().to_numpy()
        rows = np.flatnonzero(names.isin(names[judged].unique()) | ~judged.any())
        if fold_groups(self.corpus.iloc[rows]).max() == 0:
            yield rows
        else:
            yield from (rows[test] for _, test in folds(self.corpus.iloc[rows], self.folds, seed))


def _content(table: pd.DataFrame) -> np.ndarray:
    """For each row, a number that stands for its conversation's text, whatever the conversation is called."""
    conversation = pd.factorize(table["conversation"])[0]
    sums = np.zeros(conversation.max() + 1, dtype=np.int64)
    np.add.at(sums, conversation, np.fromiter(map(hash, table["text"].tolist()), np.int64))
    return pd.factorize(sums)[0][conversation]
