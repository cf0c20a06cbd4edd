"""The protocol of Sandu et al. (2010), for any source, target, estimator and feature set."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN
from convsum_lib.cache import cached, fingerprint
from convsum_lib.conversations import UNKNOWN, complete
from convsum_lib.errors import InputError
from convsum_lib.evaluation.folds import fold_groups
from convsum_lib.evaluation.ranking import auroc, unquoted
from convsum_lib.features.sets import FeatureSet
from convsum_lib.experiments.fitting import Job, View, fit_all
from convsum_lib.experiments.portable import is_ours
from convsum_lib.experiments.splits import Split, make_splits
from convsum_lib.parameters.adaptation import Design

_USES = ("source", "target", "unlabeled")


@dataclass(frozen=True)
class Fitted:
    """A fold's model, kept so that a lesson can look inside it."""

    split: Split
    model: Any
    transformer: Any
    rows: np.ndarray
    """The rows of ``Experiment.sentences`` that it was given, in order."""
    matrix: Callable[[np.ndarray], Any]
    """From such rows to their features, as the model sees them."""


@dataclass(frozen=True)
class Outcome:
    """One method's results."""

    table: pd.DataFrame
    """A row per fold: repeat, fold, auroc, auroc_unquoted and seconds."""
    scores: np.ndarray
    """Repeats x target rows, each from the fit that held that row out."""
    fitted: list[Fitted]


class Experiment:
    """Repeated cross-validation over a target, with the same folds for every method.

    Parameters
    ----------
    source, target : DataFrame
        Conversation tables with a ``label`` column.
    pool : DataFrame, optional
        Unlabeled text of the target's kind. Without it, the training folds' text is the pool.
    design : Design, optional
        The repeats, the folds, the size of the source's draw, and what the pool holds.

    Attributes
    ----------
    sentences : DataFrame
        The target, the source and the pool end to end, without their labels, which are in ``labels``.
    splits : list of Split
    """

    def __init__(
        self,
        source: pd.DataFrame,
        target: pd.DataFrame,
        pool: pd.DataFrame | None = None,
        design: Design | None = None,
        seed: int = 0,
        scheduler: str = "",
    ) -> None:
        self.source, self.target = labelled_table(source, "the source"), labelled_table(target, "the target")
        self.pool = None if pool is None else complete(pool).assign(label=UNKNOWN)
        self.seed, self.scheduler = seed, scheduler
        self.splits = list(make_splits(self.source, self.target, self.pool, design or Design(), seed))
        tables = [table for table in (self.target, self.source, self.pool) if table is not None]
        self.labels = np.concatenate([table["label"].to_numpy(dtype=int) for table in tables])
        if any(len(np.unique(self.labels[split.source])) < 2 for split in self.splits):
            raise InputError("a fold's draw of the source lacks one of the labels; raise source_sentences")
        self.sentences = _end_to_end(tables)
        self._n_labelled = len(self.target) + len(self.source)
        self._in_source = np.isin(np.arange(len(self.labels)), range(len(self.target), self._n_labelled))
        self._groups = fold_groups(self.sentences)
        self._matrices: dict[str, Any] = {}

    def run(
        self,
        estimator: Any,
        features: FeatureSet,
        labelled: int | None = None,
        repeats: int | None = None,
        keep: bool = False,
        uses: tuple[str, ...] | None = None,
    ) -> Outcome:
        """Cross-validate one method. Folds that give it the same rows share a fit.

        The library's own estimators are cached; yours is run every time, since its code may have changed.

        Parameters
        ----------
        estimator : classifier
            It is given the rows that its ``uses`` names. Without that attribute it is given all labelled
            rows, and the unlabeled ones too if its ``fit`` takes ``sample_domain``.
        features : FeatureSet
        labelled : int, optional
            Hide the labels of all but this many training conversations.
        repeats : int, optional
            Run only the first few.
        keep : bool
            Fill ``Outcome.fitted``.
        uses : tuple of str, optional
            In place of the estimator's own.
        """
        uses = uses or _uses(estimator)
        splits = [split for split in self.splits if repeats is None or split.repeat < repeats]
        rows = self.extracted_rows(with_pool="unlabeled" in uses)
        X = self._matrix(features, rows)
        jobs: dict[bytes, Job] = {}
        sharing: dict[bytes, list[Split]] = {}
        for split in splits:
            view = self._view(split, uses, features.learns_from or uses, labelled, rows)
            key = pickle.dumps(view)
            jobs.setdefault(key, (view, []))[1].append(split.test)
            sharing.setdefault(key, []).append(split)
        fits = (cached(fit_all) if is_ours(estimator) else fit_all)(
            X, list(jobs.values()), features.transformer, _seeded(estimator, self.seed), keep, self.scheduler
        )

        scores, seconds, fitted = np.full((splits[-1].repeat + 1, len(self.target)), np.nan), {}, []
        for (view, _), group, fit in zip(jobs.values(), sharing.values(), fits, strict=True):
            for split, fold_scores, fold_seconds in zip(group, fit.scores, fit.seconds, strict=True):
                scores[split.repeat, split.test], seconds[split.repeat, split.fold] = (
                    fold_scores,
                    fold_seconds,
                )
                if fit.model is not None:
                    matrix = _reader(X, rows, fit.transformer)
                    fitted.append(Fitted(split, fit.model, fit.transformer, rows[view.rows], matrix))
        return Outcome(
            self.evaluate(scores).assign(seconds=[seconds[key] for key in sorted(seconds)]), scores, fitted
        )

    def evaluate(self, scores: np.ndarray) -> pd.DataFrame:
        """The auROCs by fold of a score for each target row, or of one such row for each repeat."""
        plain, rows = unquoted(self.target), []
        for split in self.splits:
            if scores.ndim == 1 or split.repeat < len(scores):
                these = scores if scores.ndim == 1 else scores[split.repeat]
                areas = [
                    auroc(self.labels[at], these[at]) for at in (split.test, split.test[plain[split.test]])
                ]
                rows.append((split.repeat, split.fold, *areas))
        return pd.DataFrame(rows, columns=["repeat", "fold", "auroc", "auroc_unquoted"])

    def extracted_rows(self, with_pool: bool) -> np.ndarray:
        """The rows of ``sentences`` that need features: the target's, every draw, and perhaps the pool."""
        parts = [np.append(split.source, split.pool) if with_pool else split.source for split in self.splits]
        return np.unique(np.concatenate([np.arange(len(self.target)), *parts]))

    def _matrix(self, features: FeatureSet, rows: np.ndarray) -> Any:
        key = fingerprint([features.extract, rows])
        if key not in self._matrices:
            needed = self.sentences.iloc[: max(self._n_labelled, rows[-1] + 1)]
            self._matrices[key] = _extract(features.extract, needed, rows)
        return self._matrices[key]

    def _view(
        self,
        split: Split,
        uses: tuple[str, ...],
        learns_from: tuple[str, ...],
        labelled: int | None,
        extracted: np.ndarray,
    ) -> View:
        rows, readable = split.rows(uses, labelled)
        visible = np.full(len(self.labels), UNKNOWN, dtype=np.int8)
        visible[readable] = self.labels[readable]
        learning = split.rows(learns_from, labelled)[0]
        return View(
            rows=np.searchsorted(extracted, rows),
            y=visible[rows].astype(int),
            sample_domain=np.where(self._in_source[rows], SOURCE_DOMAIN, TARGET_DOMAIN),
            groups=self._groups[rows],
            transformer_rows=np.searchsorted(extracted, learning),
            transformer_y=visible[learning].astype(int),
        )


def labelled_table(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The completed table, if it has sentences of both classes; ``name`` starts the message otherwise."""
    table = complete(table).reset_index(drop=True)
    if "label" not in table:
        raise InputError(f"{name} has no 'label' column; put 1 for a summary sentence and 0 for any other")
    for label in (1, 0):
        if not (table["label"] == label).any():
            raise InputError(f"{name} has no sentence labelled {label}; an empty label means unknown")
    return table


def _end_to_end(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """One table whose conversations and groups cannot clash, with no column that could betray a label."""
    parts = [
        table.filter(regex=r"^(text|speaker|turn|modality|start|end)$").assign(
            conversation=f"{number}:" + table["conversation"].astype("str"),
            group=fold_groups(table) * len(tables) + number,
            quoted=table.get("quoted", False),
            title=table.get("title", ""),
        )
        for number, table in enumerate(tables)
    ]
    return pd.concat(parts, ignore_index=True)


@cached
def _extract(extract: Callable[..., Any], table: pd.DataFrame, rows: np.ndarray) -> Any:
    return extract(table, rows)


def _reader(X: Any, extracted: np.ndarray, transformer: Any) -> Callable[[np.ndarray], Any]:
    return lambda rows: transformer.transform(X[np.searchsorted(extracted, rows)])


def _uses(estimator: Any) -> tuple[str, ...]:
    uses = getattr(estimator, "uses", _USES if has_fit_parameter(estimator, "sample_domain") else _USES[:2])
    uses = (uses,) if isinstance(uses, str) else tuple(uses)
    if not uses or not set(uses) <= set(_USES):
        raise InputError(f"{type(estimator).__name__}.uses must name some of {_USES}, not {uses}")
    return uses


def _seeded(estimator: Any, seed: int) -> Any:
    """A copy in which every ``random_state`` that was left open is the experiment's seed."""
    if not hasattr(estimator, "get_params"):
        return estimator
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))
