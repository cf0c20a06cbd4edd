"""Which sentences play which part in each fold of an adaptation experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from convsum_lib.conversations import UNKNOWN
from convsum_lib.evaluation.folds import fold_groups, folds
from convsum_lib.parameters.adaptation import Design


@dataclass(frozen=True)
class Split:
    """One fold, as row numbers of the target, the source and the pool laid end to end in that order."""

    repeat: int
    fold: int
    test: np.ndarray
    source: np.ndarray
    """This repeat's draw of labelled source rows."""
    training: np.ndarray
    """The target's rows outside the test fold."""
    teaching: list[np.ndarray]
    """Their labelled rows by conversation, in the order in which a learning curve adds them."""
    pool: np.ndarray
    training_in_pool: bool

    def rows(self, parts: Sequence[str], labelled: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The rows of some parts, and those among them whose labels may be read.

        The parts are "source", "target" (the first ``labelled`` conversations, or all), "unlabeled", and
        "training", which is the text of the training folds.
        """
        none = np.array([], dtype=int)
        known = {"source": self.source, "target": np.concatenate([none, *self.teaching[:labelled]])}
        unlabeled = np.concatenate([self.pool, self.training if self.training_in_pool else none])
        every = known | {"unlabeled": unlabeled, "training": self.training}
        rows = np.unique(np.concatenate([every[part] for part in parts]))
        return rows, np.concatenate([none, *(known[part] for part in parts if part in known)])


def make_splits(
    source: pd.DataFrame, target: pd.DataFrame, pool: pd.DataFrame | None, design: Design, seed: int
) -> Iterator[Split]:
    """Every fold of every repeat. What also occurs in a test fold is left out of its source and pool."""
    tables = [target, source] if pool is None else [target, source, pool]
    content = np.concatenate([_content(table) for table in tables])
    known = target["label"].to_numpy() != UNKNOWN
    conversation, group = pd.factorize(target["conversation"])[0], fold_groups(target)
    testable = np.flatnonzero(np.isin(conversation, conversation[known]))
    candidates = len(target) + np.flatnonzero(source["label"].to_numpy() != UNKNOWN)
    pool_rows = np.arange(len(target) + len(source), len(content) if design.pool != "training" else 0)
    training_in_pool = pool is None or design.pool in ("training", "both")

    for repeat in range(design.repeats):
        random = np.random.default_rng([seed, repeat])
        fold_seed, order = int(random.integers(2**31)), random.permutation(conversation.max() + 1)
        drawn = np.sort(random.permutation(candidates)[: design.source_sentences])
        for fold, (_, held_out) in enumerate(folds(target.iloc[testable], design.folds, fold_seed)):
            test = testable[held_out]
            allowed = ~np.isin(content, np.unique(content[test]))
            training = np.flatnonzero(~np.isin(group, group[test]) & allowed[: len(target)])
            taught = training[known[training]]
            teaching = [
                taught[at] for at in pd.Series(taught).groupby(order[conversation[taught]]).indices.values()
            ]
            usable_pool = pool_rows[allowed[pool_rows]]
            yield Split(
                repeat, fold, test, drawn[allowed[drawn]], training, teaching, usable_pool, training_in_pool
            )


def _content(table: pd.DataFrame) -> np.ndarray:
    """For each row, a digest of its conversation's text, whatever that conversation is called."""
    digests = pd.util.hash_pandas_object(table["text"], index=False)
    return digests.groupby(table["conversation"].to_numpy()).transform("sum").to_numpy()
