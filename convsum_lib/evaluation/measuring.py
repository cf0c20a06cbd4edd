"""From held-out scores to a row of metrics for each system, conversation and seed."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from convsum_lib import corpora
from convsum_lib.cache import remembered
from convsum_lib.conversations import UNKNOWN
from convsum_lib.errors import InputError
from convsum_lib.evaluation import summaries
from convsum_lib.evaluation.baselines import BASELINES
from convsum_lib.evaluation.held_out import cross_val_predict
from convsum_lib.evaluation.inputs import Abstracts, Corpus, answers, as_abstracts, as_table
from convsum_lib.evaluation.ranking import auroc, unquoted
from convsum_lib.provenance import fingerprint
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
    systems: Mapping[str, Any], corpus: Corpus, *, baselines: bool = True, **options: Any
) -> pd.DataFrame:
    """Cross-validate systems on a corpus, beside the baselines ``length``, ``first`` and ``random``.

    ``cross_val_predict`` explains ``systems``, ``corpus`` and the protocol (``features``, ``source``,
    ``folds``, ``repeats``, ``seed`` ...). ``measure`` explains the other options (``metrics``, ``ratio``,
    ``abstracts`` ...) and the result.

    Examples
    --------
    >>> def questions(table):
    ...     return table["text"].str.count("[?]")
    >>> scores = evaluate({"questions": questions}, corpora.load("bc3", "sample"), metrics=["auroc"])
    >>> scores.groupby("system", sort=False).size().to_dict()
    {'questions': 10, 'length': 10, 'first': 10, 'random': 10}
    """
    how = {name: options.pop(name) for name in inspect.signature(_Measures).parameters if name in options}
    measures = _Measures(corpus, **how)  # a wrong option is refused before anything is fitted
    table, written = measures.table, measures.written
    if written:  # so that a conversation with an abstract and no labels is tested too
        table = table.assign(abstract=table["conversation"].astype(str).map(written).str[0])
    if baselines and isinstance(systems, Mapping):
        systems = {**systems, **{name: rule for name, rule in BASELINES.items() if name not in systems}}
    return measures.of(cross_val_predict(systems, table, **options))


def measure(predictions: pd.DataFrame, corpus: Corpus, **how: Any) -> pd.DataFrame:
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
        A table of ``conversation`` and ``text``, or a dict; by default the corpus's own.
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
    return _Measures(corpus, **how).of(predictions)


class _Measures:
    def __init__(
        self,
        corpus: Corpus,
        *,
        ratio: float | None = None,
        words: int | None = None,
        sentences: int | None = None,
        power: float | None = None,
        selection: Selection | None = None,
        abstracts: Abstracts | None = None,
        metrics: Sequence[str] | Mapping[str, Metric | None] | None = None,
    ) -> None:
        check_budget(ratio, words, sentences)
        self.table = as_table(corpus)
        if abstracts is None and isinstance(corpus, str) and corpus in corpora.NAMES:
            abstracts = corpora.abstracts(corpus)
        self.written = as_abstracts(abstracts, self.table)
        self.names, self.own = _chosen(metrics, self.table, bool(self.written))
        self.selection = selection or functools.partial(
            _summarizers_rule, ratio=ratio, words=words, sentences=sentences, power=power
        )

    def of(self, predictions: pd.DataFrame) -> pd.DataFrame:
        parts = [
            self._rows(found.set_index("row")).assign(system=system, seed=seed)
            for system, own in predictions.groupby("system", sort=False)
            for seed, found in own.groupby("seed", sort=False)
        ]
        scores = pd.concat(parts, ignore_index=True)
        keys = ["system", "conversation", "seed", "fold", *self.names]
        return scores[[*keys, *scores.columns.drop([*keys, "seconds"]), "seconds"]]

    def _rows(self, found: pd.DataFrame) -> pd.DataFrame:
        """A row for each conversation that one system scored with one seed."""
        conversation = self._conversations
        tested = conversation[conversation.isin(conversation.loc[found.index].unique())]
        aligned = found[["score", "fold", "seconds"]].reindex(tested.index)
        unfitted = aligned["score"].isna().groupby(tested).transform("all")
        score = aligned["score"].fillna(-np.inf).mask(unfitted)
        rows = aligned[["fold", "seconds"]].groupby(tested, sort=False).first().astype({"fold": int})
        results = _ranking(self._labels.loc[tested.index], score, tested, rows["fold"], self.names)
        if self.own or not set(self.names) <= set(RANKING):
            selects = bool(found["selects"].any())
            inputs = [self._digest, self.selection, self.own, score, selects]
            results |= remembered(_Measures.of, inputs, lambda: self._summaries(score, selects))
        names = self.table["conversation"].loc[tested.drop_duplicates().index].tolist()
        return rows.assign(conversation=names, **results)

    def _summaries(self, score: pd.Series, selects: bool) -> dict[str, np.ndarray]:
        """The metrics that need a selection, for each conversation in order."""
        scored = self.table.loc[score.index].assign(score=score)
        scored["selected"] = score > 0 if selects else np.asarray(self.selection(scored), dtype=bool)
        names = [name for name in self.names if name not in RANKING]
        rows = pd.DataFrame(list(_summary_rows(scored, names, self.own, self.written)))
        return {name: column.to_numpy() for name, column in rows.items()}

    @functools.cached_property
    def _digest(self) -> str:
        return fingerprint([self.table, self.written, self.names])

    @functools.cached_property
    def _conversations(self) -> pd.Series:
        return pd.Series(pd.factorize(self.table["conversation"])[0], self.table.index)

    @functools.cached_property
    def _labels(self) -> pd.DataFrame:
        """What each kind of auROC is measured against."""
        label = self.table.get("label", UNKNOWN)
        labels = {"auroc": label, "auroc_unquoted": np.where(unquoted(self.table), label, UNKNOWN)}
        return pd.DataFrame(labels, self.table.index)


def _summarizers_rule(scored: pd.DataFrame, **budget: Any) -> pd.Series:
    score = scored["score"]
    chance = score if (score[np.isfinite(score)] >= 0).all() else expit(score)
    blind = scored.drop(columns=[*answers(scored), "outcome_score"], errors="ignore")
    return select(blind.assign(score=np.maximum(chance, 0)), **budget)["selected"]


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


def _ranking(
    labels: pd.DataFrame, score: pd.Series, conversation: pd.Series, fold: pd.Series, names: list[str]
) -> dict[str, np.ndarray]:
    """The auROCs among ``names`` for each conversation: its own, or that of its ``fold``."""
    results, scores = {}, score.to_numpy()
    for name in set(names) & set(RANKING):
        unit = fold if name.startswith("fold_") else fold.index.to_series()
        label, units = labels[name.removeprefix("fold_")].to_numpy(), conversation.map(unit)
        areas = {key: auroc(label[at], scores[at]) for key, at in units.groupby(units).indices.items()}
        results[name] = unit.map(areas).to_numpy()
    return results


def _summary_rows(
    scored: pd.DataFrame, names: list[str], own: dict[str, Metric], written: dict[str, list[str]]
) -> Iterator[dict[str, float]]:
    label = scored["label"].to_numpy() if "label" in scored else np.full(len(scored), UNKNOWN)
    votes = scored["votes"].to_numpy() if "votes" in scored else np.full(len(scored), np.nan)
    votes = np.where(np.isnan(votes), label == 1, votes)
    score, selected = scored["score"].to_numpy(), scored["selected"].to_numpy()
    outcomes = scored["outcomes"].fillna("").to_numpy() if "outcome_recall" in names else selected
    sizes = word_counts(scored["text"]) if "coverage" in names else selected
    ours: dict[str, tuple[Callable[..., float], np.ndarray]] = {
        "weighted_recall": (summaries.weighted_recall, votes),
        "strict_recall": (summaries.strict_recall, label),
        "f1": (summaries.f1, label),
        "outcome_recall": (summaries.outcome_recall, outcomes),
        "coverage": (summaries.coverage, sizes),
    }
    conversations = scored.groupby("conversation", sort=False).indices
    for conversation in scored["conversation"].unique():
        at = conversations[conversation]
        if np.isnan(score[at[0]]):
            yield dict.fromkeys(names, np.nan)
            continue
        row = {
            name: metric(truth[at], selected[at]) for name, (metric, truth) in ours.items() if name in names
        }
        if wanted := set(names) & set(ROUGE):
            summary = " ".join(scored["text"].iloc[at[selected[at]]].tolist())
            found = summaries.rouge(summary, written.get(str(conversation), []))
            row |= {name: found[name] for name in wanted}
        whole = scored.iloc[at] if own else scored
        for name, metric in own.items():
            value = metric(whole)
            row |= value if isinstance(value, Mapping) else {name: value}
        yield row
