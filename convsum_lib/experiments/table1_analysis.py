"""Looking inside Table 1's methods: the ensemble's weight, self-training's rounds, and what SCL learned."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.base import clone
from sklearn.preprocessing import normalize

from convsum_lib.adaptation.binary import log_odds
from convsum_lib.adaptation.supervised import blend
from convsum_lib.cache import cached
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.sets import FeatureSet
from convsum_lib.experiments.protocol import Experiment, Fitted, Outcome
from convsum_lib.features.lexical import lexical_features
from convsum_lib.text import tokenize

_TYPICAL = 5  # how many times commoner in one domain a feature must be, to count as that domain's


def weight_curve(experiment: Experiment, fitted: list[Fitted]) -> pd.DataFrame:
    """The auROC of fitted ensembles in each fold, at every twentieth of the source's ``weight``."""
    rows = []
    for one in fitted:
        X, labels = one.matrix(one.split.test), experiment.labels[one.split.test]
        source, target = log_odds(one.model.source_, X), log_odds(one.model.target_, X)
        for weight in np.arange(21) / 20:
            rows.append(
                (weight, one.split.repeat, one.split.fold, auroc(labels, blend(source, target, weight)))
            )
    return pd.DataFrame(rows, columns=["weight", "repeat", "fold", "auroc"])


def round_curve(experiment: Experiment, fitted: list[Fitted]) -> pd.DataFrame:
    """The auROC of self-training in each fold after each ``round``. One that ended early stays as it was."""
    n_rounds, rows = max((len(one.model.path_) for one in fitted), default=0), []
    for one in fitted:
        scores, labels = one.matrix(one.split.test) @ one.model.path_.T, experiment.labels[one.split.test]
        for number in range(n_rounds):
            area = auroc(labels, scores[:, min(number, scores.shape[1] - 1)])
            rows.append((number, one.split.repeat, one.split.fold, area))
    return pd.DataFrame(rows, columns=["round", "repeat", "fold", "auroc"])


def pseudo_labels(experiment: Experiment, one: Fitted) -> pd.DataFrame:
    """What one self-training took from the pool: each sentence's ``round``, ``label`` and ``words``."""
    words = tokenize(experiment.sentences["text"].iloc[one.rows[one.model.added_]]).lengths
    return pd.DataFrame({"round": one.model.added_in_, "label": one.model.pseudo_labels_, "words": words})


def length_effect(experiment: Experiment, outcome: Outcome) -> pd.DataFrame:
    """For each repeat, how far a method's scores are only the sentences' lengths.

    ``spearman`` is their rank correlation. ``auroc_same_length`` counts only the pairs of a positive and a
    negative that are equally long, on which length alone would score 0.5.
    """
    length, rows = tokenize(experiment.target["text"]).lengths, []
    for repeat, scores in enumerate(outcome.scores):
        tests = [
            split.test[experiment.labels[split.test] >= 0]
            for split in experiment.splits
            if split.repeat == repeat
        ]
        alike = [test[length[test] == words] for test in tests for words in np.unique(length[test])]
        pairs = np.array(
            [np.sum(experiment.labels[at] == 1) * np.sum(experiment.labels[at] == 0) for at in alike]
        )
        wins = sum(
            n * auroc(experiment.labels[at], scores[at]) for at, n in zip(alike, pairs, strict=True) if n
        )
        rows.append((repeat, rank_correlation(scores, length), wins / pairs.sum() if pairs.any() else np.nan))
    return pd.DataFrame(rows, columns=["repeat", "spearman", "auroc_same_length"])


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Spearman's correlation where both have a value; NaN if either is constant."""
    known = np.isfinite(first) & np.isfinite(second)
    varied = np.ptp(first[known]) and np.ptp(second[known])
    return float(spearmanr(first[known], second[known]).statistic) if varied else np.nan


def size_grid(
    experiment: Experiment, scl: Any, features: FeatureSet, ms: Sequence[int], ks: Sequence[int]
) -> pd.DataFrame:
    """The first repeat's folds with ``m`` pivots and ``k`` dimensions, for each k up to m.

    An m above the number of features that qualify as pivots is lowered to that number.
    """
    largest = experiment.run(clone(scl).set_params(m=max(ms), k=1), features, repeats=1, keep=True)
    most = max(len(largest.fitted[0].model.correspondence_.pivots_), 1)
    sizes = [(m, k) for m in sorted({min(m, most) for m in ms}) for k in sorted(set(ks)) if k <= m]
    tables = [
        experiment.run(clone(scl).set_params(m=m, k=k), features, repeats=1).table.assign(m=m, k=k)
        for m, k in sizes
    ]
    return pd.concat(tables, ignore_index=True)


def describe_features(experiment: Experiment, one: Fitted) -> pd.DataFrame:
    """The lexical features of a fit with a pool: each one's name, and its share of each domain's rows."""
    texts = experiment.sentences["text"].iloc[experiment.extracted_rows(with_pool=True)]
    names = _names(texts, one.transformer.min_count, one.transformer.columns_)
    in_source, X = np.isin(one.rows, one.split.source), one.matrix(one.rows)
    return pd.DataFrame(
        {"feature": names, "source": X[in_source].mean(axis=0), "target": X[~in_source].mean(axis=0)}
    )


def aligned_features(described: pd.DataFrame, components: np.ndarray, n: int = 12) -> pd.DataFrame:
    """The commonest word bigrams typical of the target, each with its nearest typical of the source.

    Nearness is the ``cosine`` of two features' columns in SCL's projection.
    """
    words = described[described["feature"].str.startswith("word_bigram")]
    # As shares of a domain's bigrams, or all would be typical of the one with longer sentences.
    source, target = (words[domain] / words[domain].sum() for domain in ("source", "target"))
    of_target = words[target > _TYPICAL * source].nlargest(n, "target")
    of_source = words[source > _TYPICAL * target]
    if of_target.empty or of_source.empty or not len(components):
        return pd.DataFrame(columns=["target feature", "nearest source feature", "cosine"])
    directions = normalize(components.T)
    cosines = directions[of_target.index] @ directions[of_source.index].T
    return pd.DataFrame(
        {
            "target feature": of_target["feature"].to_numpy(),
            "nearest source feature": of_source["feature"].to_numpy()[cosines.argmax(axis=1)],
            "cosine": cosines.max(axis=1),
        }
    ).sort_values("cosine", ascending=False, ignore_index=True)


@cached
def _names(texts: pd.Series, min_count: int, columns: np.ndarray) -> list[str]:
    return lexical_features(texts, min_count=min_count).names(columns)
