"""What the notebooks on Table 1 of Sandu et al. (2010) share: domains, rules and a table of folds."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.evaluation.baselines import length
from convsum_lib.evaluation.comparison import compare, per_fold
from convsum_lib.evaluation.ranking import unquoted

POOLS = ("auto", "enron", "training", "both")
POOLED = ("fold_auroc", "fold_auroc_unquoted")
"""The paper's metric, over all the sentences of a fold, and the same without those that start with ``>``."""

Cell = tuple[str, str]
"""The names of a feature set and of a method."""


def domains(
    load: Callable[[str], pd.DataFrame],
    source: str = "ami",
    target: str = "bc3",
    min_votes: int = 2,
    pool: str = "auto",
    pool_threads: int = 39,
    seed: int = 0,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The target's table, and the arguments of ``evaluate`` that give it the source and the unlabeled pool.

    ``load`` gives a table by its name or path. A BC3 sentence is positive with ``min_votes`` annotators. The
    ``pool`` is threads of "enron", the "training" folds' text, or "both"; "auto" is Enron for BC3 only.
    """
    if pool not in POOLS:
        raise InputError(f"pool must be one of {', '.join(POOLS)}, not {pool!r}")

    def labelled(name: str) -> pd.DataFrame:
        table = load(name)
        if name == "bc3":
            table = table.assign(label=(table.filter(like="annotator_").sum(axis=1) >= min_votes).astype(int))
        for label in (1, 0):
            if "label" not in table or not (table["label"] == label).any():
                raise InputError(f"{name} has no sentence labelled {label}; an empty label means unknown")
        return table

    if pool == "auto":
        pool = "enron" if target == "bc3" else "training"
    enron = None if pool == "training" else draw_conversations(load("enron"), pool_threads, seed)
    return labelled(target), {"source": labelled(source), "pool": enron, "training_in_pool": pool != "enron"}


def draw_conversations(table: pd.DataFrame, n: int, seed: int) -> pd.DataFrame:
    """The rows of ``n`` conversations, drawn among those that have more than one turn."""
    turns = table.groupby("conversation", sort=False)["turn"].nunique()
    drawn = np.random.default_rng(seed).permutation(turns.index[turns > 1].to_numpy())[:n]
    return table[table["conversation"].isin(drawn)]


def chance(table: pd.DataFrame) -> np.ndarray:
    """The same score for every sentence."""
    return np.zeros(len(table))


def length_unquoted(table: pd.DataFrame) -> np.ndarray:
    """Length, with sentences that start with ``>`` at 0."""
    return length(table) * unquoted(table)


def length_new(table: pd.DataFrame) -> np.ndarray:
    """Length, with quotations and repeats of the conversation's earlier sentences at 0.

    >>> length_new(pd.DataFrame({"conversation": "a", "text": ["Ship it.", "> Yes?", "Ship it"]})).tolist()
    [2.0, 0.0, 0.0]
    """
    letters = ["".join(filter(str.isalnum, text.lower())) for text in table["text"].tolist()]
    return length_unquoted(table) * ~table[["conversation"]].assign(text=letters).duplicated().to_numpy()


RULES = {rule.__name__: rule for rule in (chance, length, length_unquoted, length_new)}


def crossed(methods: Mapping[str, Any], sets: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Systems for ``evaluate``: every method with every feature set, each called ``features/method``."""
    return {f"{features}/{name}": (methods[name], sets[features]) for features in sets for name in methods}


def by_fold(scores: pd.DataFrame) -> pd.DataFrame:
    """The ``POOLED`` scores of ``crossed`` systems, in the columns of ``adaptation.csv``."""
    folds = per_fold(scores).sort_values(["seed", "fold"], kind="stable")
    parts = []
    for system in scores["system"].unique():
        rows = folds[folds["system"] == system]
        if rows["auroc"].isna().all():
            raise InputError(
                f"{system} has no score: every fold lacks one of the labels, or no feature is frequent enough"
            )
        features, _, method = system.partition("/")
        parts.append(rows.assign(features=features, method=method, repeat=rows["seed"] - folds["seed"].min()))
    columns = ["features", "method", "repeat", "fold", "auroc", "auroc_unquoted", "seconds"]
    return pd.concat(parts, ignore_index=True)[columns]


def gap(results: pd.DataFrame, first: Cell, second: Cell, metric: str = "auroc") -> pd.Series:
    """The row of ``compare`` for one cell of a ``by_fold`` table against another, on the folds they share."""
    cells = results.groupby(["features", "method"])
    pair = pd.concat([cells.get_group(first).assign(system="a"), cells.get_group(second).assign(system="b")])
    return compare(pair, "b", metric).iloc[0]
