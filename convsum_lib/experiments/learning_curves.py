"""How each method improves with the number of labelled target conversations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from convsum_lib import corpora
from convsum_lib.evaluation.comparison import paired_tests, summary
from convsum_lib.features.sets import FeatureSet
from convsum_lib.experiments.protocol import Experiment
from convsum_lib.experiments.table1 import Methods, draw_threads, results, trivial_scores
from convsum_lib.parameters.adaptation import Design

SIZES = (0, 1, 2, 5, 10)
ALL = "all"

Sizes = Sequence[int | None]
"""Numbers of labelled conversations; ``None`` is all of the training folds."""


def possible_sizes(experiment: Experiment) -> Sizes:
    """Those of ``SIZES`` that every fold can supply with some to spare, then all."""
    fewest = min(len(split.teaching) for split in experiment.splits)
    return [*(size for size in SIZES if size < fewest), None]


def size_name(size: int | None) -> str:
    """How a size is written in the ``labelled`` column."""
    return ALL if size is None else str(size)


def in_order(names: Iterable[str]) -> list[str]:
    """The distinct names of sizes, smallest first."""
    return sorted(set(names), key=lambda name: np.inf if name == ALL else int(name))


def curves(
    experiment: Experiment, methods: Methods, sets: Mapping[str, FeatureSet], sizes: Sizes | None = None
) -> pd.DataFrame:
    """A row per method, size and fold.

    A method that reads no target label is run at 0 only, and one that reads nothing else is not run at 0.
    """
    tables = [
        results(experiment, {name: estimator}, sets, labelled=size).assign(labelled=size_name(size))
        for name, estimator in methods.items()
        for size in sizes or possible_sizes(experiment)
        if (estimator.uses != ("target",) if size == 0 else "target" in estimator.uses)
    ]
    return pd.concat(tables, ignore_index=True)


def other_directions(
    collection: str, design: Design, n_meetings: int, seed: int, scheduler: str = ""
) -> dict[str, Experiment]:
    """Email to meetings, meetings to other meetings, and half of the email to the other half.

    A draw of labelled meetings is large enough to be cross-validated once. The pool is the training folds.
    """
    ami, icsi, bc3 = (corpora.load(name, collection).query("label >= 0") for name in ("ami", "icsi", "bc3"))
    half = draw_threads(bc3, bc3["conversation"].nunique() // 2, seed)
    pairs = {
        "bc3 to ami": (bc3, draw_threads(ami, n_meetings, seed), 1),
        "ami to icsi": (ami, draw_threads(icsi, n_meetings, seed), 1),
        "half of bc3 to the rest": (half, bc3.drop(half.index), design.repeats),
    }
    return {
        name: Experiment(source, target, None, replace(design, repeats=repeats), seed, scheduler)
        for name, (source, target, repeats) in pairs.items()
    }


def domain_name(corpus_or_file: str) -> str:
    """A short name for a source or a target, without its folder."""
    return Path(corpus_or_file).stem


def rule_auroc(experiment: Experiment) -> float:
    """The mean auROC of length, with quotations and repeats at zero."""
    return float(experiment.evaluate(trivial_scores(experiment.target)["length_new"])["auroc"].mean())


def summarise(folds: pd.DataFrame) -> pd.DataFrame:
    """The mean and 95% interval of both auROCs, for each point of each curve."""
    by = ["features", "method", "labelled"]
    plain = summary(folds, by, "auroc").drop(columns="sd").rename(columns={"mean": "auroc"})
    unquoted = summary(folds, by, "auroc_unquoted")
    return plain.assign(
        auroc_unquoted=unquoted["mean"], low_unquoted=unquoted["low"], high_unquoted=unquoted["high"]
    )


def full_names(table: pd.DataFrame) -> pd.Series:
    """Each row's method with its features, such as ``pred (lexical)``."""
    return table["method"] + " (" + table["features"] + ")"


def gains(folds: pd.DataFrame, against: str) -> pd.DataFrame:
    """At each size, the paired difference of every method from the one with that full name.

    The index is the size and the method's full name.
    """
    tests = paired_tests(folds.assign(method=full_names(folds), features=folds["labelled"]), against)
    return tests.rename(columns={"features": "labelled"}).set_index(["labelled", "method"])


def best_by_size(points: pd.DataFrame) -> pd.DataFrame:
    """Of a summary, the row with the highest auROC at each size, indexed by size."""
    best = points.loc[points.fillna({"auroc": 0}).groupby("labelled", sort=False)["auroc"].idxmax()]
    return best.assign(name=full_names(best)).set_index("labelled").loc[in_order(best["labelled"])]


def curve(points: pd.DataFrame, name: str) -> pd.Series:
    """Of a summary, the auROC by size of the method with that full name."""
    return points[full_names(points) == name].set_index("labelled")["auroc"]


def worst_shortfall(summaries: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Methods x sizes: how far each falls behind the best, in the summary where it fares worst."""
    behind = pd.concat(
        points.assign(behind=points.groupby("labelled")["auroc"].transform("max") - points["auroc"])
        for points in summaries
    )
    worst = behind.pivot_table("behind", "method", "labelled", aggfunc="max", sort=False)
    return worst[in_order(worst.columns)]


def enough(scores: pd.Series, share: float = 0.75) -> str:
    """The first size at which a curve has made ``share`` of the climb from its start to its top.

    >>> enough(pd.Series({"0": 0.70, "1": 0.80, "5": 0.86, "all": 0.90}))
    '5'
    """
    climb = scores - scores.iloc[0]
    return scores.index[np.argmax(climb >= share * climb.max())]
