"""From held-out scores to a row of metrics for each system, conversation and seed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from convsum_lib import corpora
from convsum_lib.conversations import UNKNOWN
from convsum_lib.errors import InputError
from convsum_lib.evaluation import summaries
from convsum_lib.evaluation.baselines import BASELINES
from convsum_lib.evaluation.held_out import cross_val_predict
from convsum_lib.evaluation.inputs import Abstracts, Corpus, answers, as_abstracts, as_table
from convsum_lib.evaluation.ranking import auroc, unquoted
from convsum_lib.summarizer.selection import check_budget, select
from convsum_lib.text import word_counts

Metric = Callable[[pd.DataFrame], float | Mapping[str, float]]
Selection = Callable[[pd.DataFrame], Any]

RANKING = ("auroc", "auroc_unquoted", "fold_auroc", "fold_auroc_unquoted")
PICKS = ("weighted_recall", "strict_recall", "f1")
ROUGE = tuple(f"rouge{n}_{kind}" for n in (1, 2) for kind in ("precision", "recall", "f"))
_NEEDS = dict.fromkeys(RANKING + PICKS, "labels") | {"outcome_recall": "outcomes", "coverage": ""}
_NEEDS |= dict.fromkeys(ROUGE, "abstracts")
METRICS = tuple(_NEEDS)


def evaluate(
    systems: Mapping[str, Any],
    corpus: Corpus,
    *,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    power: float | None = None,
    selection: Selection | None = None,
    abstracts: Abstracts | None = None,
    metrics: Sequence[str] | Mapping[str, Metric | None] | None = None,
    baselines: bool = True,
    **protocol: Any,
) -> pd.DataFrame:
    """Cross-validate systems on a corpus, beside the baselines ``length``, ``first`` and ``random``.

    ``cross_val_predict`` explains ``systems``, ``corpus`` and the protocol (``features``, ``source``,
    ``folds``, ``repeats``, ``seed`` ...), and ``measure`` the other arguments and the result.

    Examples
    --------
    >>> def questions(table):
    ...     return table["text"].str.count("[?]")
    >>> scores = evaluate({"questions": questions}, corpora.load("bc3", "sample"), metrics=["auroc"])
    >>> scores.groupby("system", sort=False).size().to_dict()
    {'questions': 10, 'length': 10, 'first': 10, 'random': 10}
    """
    check_budget(ratio, words, sentences)
    table = as_table(corpus)
    if abstracts is None and isinstance(corpus, str) and corpus in corpora.NAMES:
        abstracts = corpora.abstracts(corpus)
    written = as_abstracts(abstracts, table)
    _chosen(metrics, table, bool(written))
    if written:  # so that a conversation with an abstract and no labels is tested too
        table = table.assign(
            abstract=table["conversation"].astype(str).map(lambda c: written.get(c, [None])[0])
        )
        abstracts = pd.DataFrame(written.items(), columns=["conversation", "text"]).explode("text")
    if baselines and isinstance(systems, Mapping):
        systems = {**systems, **{name: rule for name, rule in BASELINES.items() if name not in systems}}
    budget: dict[str, Any] = {"ratio": ratio, "words": words, "sentences": sentences, "power": power}
    predictions = cross_val_predict(systems, table, **protocol)
    return measure(predictions, table, **budget, selection=selection, abstracts=abstracts, metrics=metrics)


def measure(
    predictions: pd.DataFrame,
    corpus: Corpus,
    *,
    ratio: float | None = None,
    words: int | None = None,
    sentences: int | None = None,
    power: float | None = None,
    selection: Selection | None = None,
    abstracts: Abstracts | None = None,
    metrics: Sequence[str] | Mapping[str, Metric | None] | None = None,
) -> pd.DataFrame:
    """Measure what ``cross_val_predict`` gave. A sentence that a system did not score ranks last.

    Parameters
    ----------
    ratio, words, sentences
        At most one budget, as in ``summarize``. Every system's summary is chosen by the summarizer's rule,
        which weighs a score against its sentence's length. Scores that can be negative count as log odds.
    power
        Rank by score over this power of length instead, as in ``select``; 0 ranks by score alone.
    selection
        Another rule for all systems: from a table with ``score`` to a mask.
    abstracts
        A table of ``conversation`` and ``text``, or a dict; by default the corpus's column ``abstract``.
    metrics
        Names from ``METRICS``; by default all that the labels and abstracts allow. Or a dict, whose values
        are None for those names, or functions from one conversation, with ``score`` and ``selected``, to a
        number or a dict of numbers.

    Returns
    -------
    DataFrame
        ``system``, ``conversation``, ``seed``, ``fold``, the metrics, and the fold's ``seconds``. ``auroc``
        is within the conversation, and ``fold_auroc`` over all the sentences of its fold. A metric is NaN
        where it is undefined, as after a fit on one class.
    """
    table = as_table(corpus)
    written = as_abstracts(abstracts, table)
    names, own = _chosen(metrics, table, bool(written))

    def summarizers_rule(scored: pd.DataFrame) -> pd.Series:
        score = scored["score"]
        chance = score if (score[np.isfinite(score)] >= 0).all() else expit(score)
        blind = scored.drop(columns=[*answers(scored), "outcome_score"], errors="ignore")
        return select(blind.assign(score=np.maximum(chance, 0)), ratio, words, sentences, power=power)[
            "selected"
        ]

    rows = []
    for (system, seed), found in predictions.groupby(["system", "seed"], sort=False):
        scored = _scored(table, found.set_index("row"))
        if found["selects"].any():
            scored["selected"] = scored["score"] > 0
        elif own or not set(names) <= set(RANKING):
            scored["selected"] = np.asarray((selection or summarizers_rule)(scored), dtype=bool)
        rows += [{"system": system, "seed": seed} | row for row in _rows(scored, names, own, written)]
    scores = pd.DataFrame(rows)
    keys = ["system", "conversation", "seed", "fold"]
    scores = scores[[*keys, *scores.columns.drop([*keys, "seconds"]), "seconds"]]
    order = pd.factorize(scores["system"])[0]
    return scores.iloc[np.argsort(order, kind="stable")].reset_index(drop=True)


def _chosen(metrics: Any, table: pd.DataFrame, has_abstracts: bool) -> tuple[list[str], dict[str, Metric]]:
    """The names of our metrics, and the caller's own."""
    has = {
        "": True,
        "labels": "label" in table and bool((table["label"] != UNKNOWN).any()),
        "outcomes": "outcomes" in table,
        "abstracts": has_abstracts,
    }
    if metrics is None:
        metrics = [
            name for name in METRICS if has[_NEEDS[name]] and (name not in ROUGE or name.endswith("_f"))
        ]
        if metrics == ["coverage"]:
            raise InputError("the corpus has no labels and no abstracts: add a column 'label' or 'abstract'")
    given = metrics if isinstance(metrics, Mapping) else dict.fromkeys(np.atleast_1d(metrics).tolist())
    names = [name for name, metric in given.items() if metric is None]
    for name in names:
        if name not in METRICS:
            raise InputError(f"no metric {name!r}; there are {', '.join(METRICS)}")
        if not has[_NEEDS[name]]:
            raise InputError(f"{name} needs {_NEEDS[name]}, and the corpus has none")
    return names, {name: metric for name, metric in given.items() if metric is not None}


def _scored(table: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """The tested conversations, whole, with each row's score and its conversation's fold."""
    tested = table[table["conversation"].isin(table["conversation"].loc[found.index].unique())]
    shared = (
        found[["fold", "seconds"]].reindex(tested.index).groupby(tested["conversation"]).transform("first")
    )
    score = found["score"].reindex(tested.index)
    unfitted = score.isna().groupby(tested["conversation"]).transform("all")
    return tested.assign(**shared, score=score.fillna(-np.inf).mask(unfitted))


def _rows(
    scored: pd.DataFrame, names: list[str], own: dict[str, Metric], written: dict[str, list[str]]
) -> Iterator[dict[str, Any]]:
    label = scored["label"].to_numpy() if "label" in scored else np.full(len(scored), UNKNOWN)
    votes = scored["votes"].to_numpy() if "votes" in scored else np.full(len(scored), np.nan)
    votes = np.where(np.isnan(votes), label == 1, votes)
    score, fold, seconds = (scored[name].to_numpy() for name in ("score", "fold", "seconds"))
    plain = np.where(unquoted(scored), label, UNKNOWN)
    selected = scored["selected"].to_numpy() if "selected" in scored else np.zeros(len(scored), dtype=bool)
    outcomes = scored["outcomes"].fillna("").to_numpy() if "outcome_recall" in names else selected
    sizes = word_counts(scored["text"]) if "coverage" in names else selected
    pooled = {
        number: [auroc(labels[fold == number], score[fold == number]) for labels in (label, plain)]
        for number in np.unique(fold)
    }
    ours: dict[str, Callable[[np.ndarray], float]] = {
        "auroc": lambda at: auroc(label[at], score[at]),
        "auroc_unquoted": lambda at: auroc(plain[at], score[at]),
        "fold_auroc": lambda at: pooled[fold[at[0]]][0],
        "fold_auroc_unquoted": lambda at: pooled[fold[at[0]]][1],
        "weighted_recall": lambda at: summaries.weighted_recall(votes[at], selected[at]),
        "strict_recall": lambda at: summaries.strict_recall(label[at], selected[at]),
        "f1": lambda at: summaries.f1(label[at], selected[at]),
        "outcome_recall": lambda at: summaries.outcome_recall(outcomes[at], selected[at]),
        "coverage": lambda at: summaries.coverage(sizes[at], selected[at]),
    }
    for conversation, at in scored.groupby("conversation", sort=False).indices.items():
        row = {"conversation": conversation, "fold": int(fold[at[0]]), "seconds": seconds[at[0]]}
        if np.isnan(score[at[0]]):
            yield row | dict.fromkeys(names, np.nan)
            continue
        found: dict[str, float] = {}
        if set(names) & set(ROUGE):
            summary = " ".join(scored["text"].iloc[at[selected[at]]].tolist())
            found = summaries.rouge(summary, written.get(str(conversation), []))
        row |= {name: found[name] if name in ROUGE else ours[name](at) for name in names}
        for name, metric in own.items():
            value = metric(scored.iloc[at])
            row |= value if isinstance(value, Mapping) else {name: value}
        yield row
