"""The one held-out loop: every system scores conversations that it was not fitted on."""

import numbers
import pickle
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN
from convsum_lib.cache import remembered
from convsum_lib.conversations import UNKNOWN
from convsum_lib.errors import InputError
from convsum_lib.evaluation.folds import fold_groups
from convsum_lib.evaluation.inputs import Corpus, answers, as_table
from convsum_lib.evaluation.splits import Protocol, Split
from convsum_lib.evaluation.systems import (
    Fit,
    View,
    fit_estimator,
    fit_scorer,
    is_estimator,
    parts_used,
    seeded,
    takes_seed,
)
from convsum_lib.features.sets import FeatureSet
from convsum_lib.parallel import run_tasks
from convsum_lib.provenance import modules_behind, users_modules

Features = FeatureSet | Callable[[pd.DataFrame], Any]


@dataclass(frozen=True)
class Fitted:
    """A fold's model, kept so that a lesson can look inside it."""

    split: Split
    model: Any
    transformer: Any
    sentences: pd.DataFrame
    """The corpus, the source and the pool end to end, which is what ``split`` and ``rows`` count."""
    rows: np.ndarray
    """The rows that it was given, in order."""
    matrix: Callable[[np.ndarray], Any]
    """From row numbers to their features, as an estimator sees them."""


def cross_val_predict(systems: Mapping[str, Any], corpus: Corpus, **protocol: Any) -> pd.DataFrame:
    """Each system's score of each sentence, from a fit that never saw its conversation.

    Parameters
    ----------
    systems
        By name, any of:

        - a function from a table to a score for each row. It is told the ``seed`` if it has that argument;
        - an object with ``fit(table)`` and ``score(table)``. The table's ``domain`` tells source from target;
        - a scikit-learn or skada estimator, which learns from ``features``, or ``(estimator, features)``.

        Booleans in place of scores are a system's own selection. The columns of a DataFrame are variants
        that share a fit, each called ``name + column``. An attribute ``uses`` limits what a system is given
        to some of "source", "target" and "unlabeled". An open ``random_state`` is set to the seed.
    corpus
        A table, the path of one, or the name of one of ours. Its conversations and groups are kept whole.
    features : function or FeatureSet, optional
        From a table without labels to a matrix.
    source, pool : optional
        Labelled sentences of another domain, and unlabeled ones of the corpus's kind.
    training_in_pool : bool, optional
        Whether the training folds' text joins the pool; by default, only if there is no other.
    folds, repeats, seed : int
        Five folds, once, by default. Repeats take the seeds from ``seed`` upwards.
    test : list of str, optional
        Test on these conversations, in place of folds.
    source_sentences, labelled : int, optional
        Draw this many labelled source sentences; keep the labels of only this many training conversations,
        drawn afresh in each fold.
    hide : list of str, optional
        Further columns that no system may see in the test conversations. Labels never are.
    scheduler : str, optional
        The address of a Dask scheduler.

    Returns
    -------
    DataFrame
        ``system``, ``seed``, ``fold``, ``row`` (the corpus's index), ``score``, ``selects`` (whether the
        score is the system's own selection) and the fold's ``seconds``. An estimator's score is its log odds.
    """
    if not isinstance(systems, Mapping) or not systems:
        raise InputError('systems is a dict from names to scorers, such as {"mine": my_scorer}')
    run = _Run(corpus, **protocol)
    tables = [run.predictions(str(name), system) for name, system in systems.items()]
    return pd.concat(tables, ignore_index=True)


def cross_val_models(system: Any, corpus: Corpus, first: int | None = None, **protocol: Any) -> list[Fitted]:
    """The model of each fold, or of the ``first`` few, as ``cross_val_predict`` fits them."""
    return _Run(corpus, **protocol).models(system, first)


class _Run:
    def __init__(
        self,
        corpus: Corpus,
        *,
        features: Features | None = None,
        source: Corpus | None = None,
        pool: Corpus | None = None,
        training_in_pool: bool | None = None,
        folds: int = 5,
        repeats: int = 1,
        seed: int = 0,
        test: Collection[str] | None = None,
        source_sentences: int | None = None,
        labelled: int | None = None,
        hide: Sequence[str] = (),
        scheduler: str = "",
    ) -> None:
        counts = {"folds": (folds, 2), "repeats": (repeats, 1), "seed": (seed, 0)}
        counts |= {"source_sentences": (source_sentences or 0, 0), "labelled": (labelled or 0, 0)}
        for name, (value, least) in counts.items():
            if not isinstance(value, numbers.Integral) or value < least:
                raise InputError(f"{name} is a whole number, at least {least}, not {value!r}")
        self.protocol = Protocol(
            as_table(corpus),
            None if source is None else as_table(source),
            None if pool is None else as_table(pool),
            folds,
            range(seed, seed + repeats),
            None if test is None else sorted(test),
            source_sentences,
            labelled,
            pool is None if training_in_pool is None else training_in_pool,
        )
        self.features, self.hide, self.scheduler = features, list(hide), scheduler
        self._matrices: dict[tuple[Any, bool], tuple[Any, np.ndarray]] = {}

    def predictions(self, name: str, system: Any) -> pd.DataFrame:
        def compute() -> pd.DataFrame:
            parts, index = [], self.protocol.corpus.index
            for splits, fit in self._fits(name, system, features, self.protocol.splits, keep=False):
                for split, scores, seconds in zip(splits, fit.scores, fit.seconds, strict=True):
                    shared = {"seed": split.seed, "fold": split.fold, "row": index[split.test]}
                    parts += [
                        pd.DataFrame(
                            {"system": str(variant), **shared, "score": column.to_numpy(float)}
                        ).assign(selects=column.dtype == bool, seconds=seconds)
                        for variant, column in scores.items()
                    ]
            return pd.concat(parts, ignore_index=True).sort_values(["seed", "fold"], kind="stable")

        try:
            system, features = self._unpack(system)
            found = remembered(_Run.predictions, [system, features, self.protocol.digest, self.hide], compute)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        return found.assign(system=name + found["system"])

    def models(self, system: Any, first: int | None) -> list[Fitted]:
        system, features = self._unpack(system)
        fits = remembered(
            _Run.models,
            [system, features, self.protocol.digest, self.hide, first],
            lambda: list(self._fits("fitting", system, features, self.protocol.splits[:first], keep=True)),
        )

        def reader(fit: Fit) -> Callable[[np.ndarray], Any]:
            def matrix(rows: np.ndarray) -> Any:
                X, extracted = self._matrix(system, features)
                return fit.transformer.transform(X[np.searchsorted(extracted, rows)])

            return matrix

        sentences, uses = self.protocol.sentences, parts_used(system)
        return [
            Fitted(split, fit.model, fit.transformer, sentences, split.rows(uses)[0], reader(fit))
            for splits, fit in fits
            for split in splits
        ]

    def _unpack(self, system: Any) -> tuple[Any, Any]:
        system, features = system if isinstance(system, tuple) else (system, self.features)
        if isinstance(system, type):
            system = system()
        if not is_estimator(system):
            if not callable(getattr(system, "score", system)):
                raise InputError(
                    "a system is a function, has fit(table) and score(table), or is an estimator"
                )
            return system, None
        if features is None:
            raise InputError("an estimator needs features: a function from a table to a matrix")
        return system, features if isinstance(features, FeatureSet) else FeatureSet(features)

    def _fits(
        self, name: str, system: Any, features: FeatureSet | None, splits: list[Split], keep: bool
    ) -> Iterator[tuple[list[Split], Fit]]:
        """Folds that would give the system the same rows and the same seed share a fit."""
        uses = parts_used(system)
        if not uses and not takes_seed(getattr(system, "score", system)) and len(splits) > 1 and not keep:
            yield splits, self._scored_once(system, splits)
            return
        seen = (uses, (features and features.learns_from) or uses)
        sharing: dict[bytes, list[Split]] = {}
        for split in splits:
            sharing.setdefault(pickle.dumps([split.seed, *map(split.rows, seen)]), []).append(split)
        fit: Callable[..., Fit] = fit_scorer if features is None else fit_estimator
        tasks = (  # made as they are needed, since each may hold a copy of all the training data
            (*self._task(system, features, group[0], [] if keep else [one.test for one in group]), keep)
            for group in sharing.values()
        )
        # A worker could hold an older version of a user's file, or none.
        if not uses or users_modules(modules_behind([system, features])) - {"__main__"}:
            fits: Iterator[Fit] = (fit(*task) for task in tasks)
        else:
            fits = run_tasks(fit, tasks, name, self.scheduler, len(sharing))
        yield from zip(sharing.values(), fits, strict=True)

    def _scored_once(self, system: Any, splits: list[Split]) -> Fit:
        """What learns nothing and draws nothing gives a conversation the same scores in every fold."""
        rows = np.unique(np.concatenate([split.test for split in splits]))
        none = self.protocol.sentences.iloc[:0]
        once = fit_scorer(seeded(system, splits[0].seed), splits[0].seed, none, [self._blind(rows)], False)
        scores = [once.scores[0].iloc[np.searchsorted(rows, split.test)] for split in splits]
        return Fit(scores, [once.seconds[0] * len(part) / len(rows) for part in scores])

    def _task(
        self, system: Any, features: FeatureSet | None, split: Split, tests: list[np.ndarray]
    ) -> tuple[Any, ...]:
        uses, sentences = parts_used(system), self.protocol.sentences
        if features is None:
            return system, split.seed, self._training(split, uses), list(map(self._blind, tests))
        X, extracted = self._matrix(system, features)
        (rows, known), (learning, told) = split.rows(uses), split.rows(features.learns_from or uses)
        label, given = sentences["label"].to_numpy(int), sentences[["conversation", "domain"]].iloc[rows]
        view = View(
            np.searchsorted(extracted, rows),
            np.where(known, label[rows], UNKNOWN),
            np.where(given["domain"] == "source", SOURCE_DOMAIN, TARGET_DOMAIN),
            fold_groups(sentences.filter(["conversation", "group"]).iloc[rows]),
            np.searchsorted(extracted, learning),
            np.where(told & np.isin(learning, rows[known]), label[learning], UNKNOWN),
        )
        return system, features.transformer, split.seed, X, view, tests

    def _training(self, split: Split, uses: tuple[str, ...]) -> pd.DataFrame:
        """Whole conversations, in which the labels that a scorer may not read are unknown."""
        sentences = self.protocol.sentences
        if (
            "target" in uses
            and not (self.protocol.corpus.get("label", pd.Series([UNKNOWN])) != UNKNOWN).any()
        ):
            return sentences.iloc[split.rows([*uses, "training"])[0]].reset_index(drop=True)
        rows, known = split.rows(uses)
        table = sentences[sentences["conversation"].isin(sentences["conversation"].iloc[rows].unique())]
        readable = table.index.isin(rows[known])
        hidden = {name: table[name].where(readable) for name in answers(table)}
        return table.assign(**hidden | {"label": table["label"].where(readable, UNKNOWN)}).reset_index(
            drop=True
        )

    def _blind(self, rows: np.ndarray) -> pd.DataFrame:
        corpus = self.protocol.corpus
        return corpus.drop(columns=answers(corpus) + self.hide).iloc[rows].reset_index(drop=True)

    def _matrix(self, system: Any, features: FeatureSet) -> tuple[Any, np.ndarray]:
        """The features of every row that any fold needs, and those rows' numbers."""
        pooled = "unlabeled" in (*parts_used(system), *(features.learns_from or ()))
        if (key := (id(features.extract), pooled)) not in self._matrices:
            sentences, parts = self.protocol.sentences, ["source", "unlabeled"][: 1 + pooled]
            needed = [split.rows(parts)[0] for split in self.protocol.splits]
            rows = np.unique(np.concatenate([np.arange(len(self.protocol.corpus)), *needed]))
            names = sentences["conversation"]
            given = rows if features.by_sentence else np.flatnonzero(names.isin(names.iloc[rows].unique()))
            table = sentences.drop(columns=answers(sentences) + self.hide).iloc[given].reset_index(drop=True)
            X = remembered(_extract, [features.extract, table], lambda: _extract(features.extract, table))
            self._matrices[key] = X[np.searchsorted(given, rows)], rows
        return self._matrices[key]


def _extract(extract: Callable[[pd.DataFrame], Any], table: pd.DataFrame) -> Any:
    X = extract(table)
    X = sparse.csr_matrix(X) if sparse.issparse(X) else np.asarray(X)
    if X.shape[:1] != (len(table),):
        raise InputError(f"its features have shape {X.shape} for {len(table)} sentences")
    return X.reshape(-1, 1) if X.ndim == 1 and X.dtype.kind in "biuf" else X
