"""Table 1 of Sandu et al. (2010): its corpora, its nine methods and the trivial baselines beside them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from convsum_lib import corpora, readers
from convsum_lib.adaptation import (
    SCL,
    Ensemble,
    FeatCopy,
    InDomain,
    Merge,
    Pred,
    SCLSmall,
    SelfTrain,
    Transfer,
    logistic,
)
from convsum_lib.evaluation.ranking import unquoted
from convsum_lib.evaluation.sandu2010 import FEATURES, METHODS
from convsum_lib.features.sets import FeatureSet, conversational, lexical
from convsum_lib.experiments.protocol import Experiment, labelled_table
from convsum_lib.parameters.adaptation import (
    LABELLED_CORPORA,
    Classifier,
    Design,
    OwnMethod,
    Representation,
    SelfTraining,
    Structural,
    Supervised,
)
from convsum_lib.parameters.own_estimator import load_estimator
from convsum_lib.text import tokenize

Methods = dict[tuple[str, str], Any]
"""Estimators by the names of their feature set and their method."""


def experiment(collection: str, design: Design, seed: int = 0, scheduler: str = "") -> Experiment:
    """The experiment on the source and target that ``design`` names: corpora, or a researcher's files."""
    source, target = (
        _labelled(name, collection, design.min_votes) for name in (design.source, design.target)
    )
    pool = None
    if design.pool in ("enron", "both") or (design.pool == "auto" and design.target == "bc3"):
        pool = draw_threads(corpora.load("enron", collection), design.pool_threads, seed)
    return Experiment(source, target, pool, design, seed, scheduler)


def draw_threads(table: pd.DataFrame, n: int, seed: int) -> pd.DataFrame:
    """The rows of ``n`` conversations, drawn among those that have more than one turn."""
    turns = table.groupby("conversation", sort=False)["turn"].nunique()
    drawn = np.random.default_rng(seed).permutation(turns.index[turns > 1].to_numpy())[:n]
    return table[table["conversation"].isin(drawn)]


def feature_sets(settings: Representation) -> dict[str, FeatureSet]:
    """The paper's two feature sets, by name."""
    return {
        "conversational": conversational(settings.scaling),
        "lexical": lexical(settings.lexical_k, settings.min_count),
    }


def learner(settings: Classifier) -> Any:
    """The logistic regression inside every method."""
    return logistic(settings.C, settings.classifier)


def supervised(base: Any, settings: Supervised) -> Methods:
    """The five methods that use the target's labels."""
    ensemble = Ensemble(base, "cv" if settings.ensemble_cv else settings.ensemble_weight)
    return _on_both(InDomain(base), Merge(base), ensemble, FeatCopy(base), Pred(base))


def transfer(base: Any) -> Methods:
    """The baseline of the methods that do not."""
    return _on_both(Transfer(base))


def self_training(base: Any, settings: SelfTraining) -> Methods:
    """SELFTRAIN. Its seed is left to the experiment."""
    sizes = settings.selftrain_pool, settings.selftrain_positive, settings.selftrain_negative
    return _on_both(SelfTrain(base, *sizes, settings.selftrain_rounds, random_state=None))


def structural(base: Any, settings: Structural) -> Methods:
    """SCL and SCLSMALL, whose sizes depend on the feature set."""
    sizes = {
        "conversational": (settings.scl_conversational_m, settings.scl_conversational_k),
        "lexical": (settings.scl_m, settings.scl_k),
    }
    shared = settings.pivot_min_count, settings.pivot_solver, settings.pivot_alpha
    return {
        (features, kind.__name__.lower()): kind(base, m, k, *shared)
        for features, (m, k) in sizes.items()
        for kind in (SCL, SCLSmall)
    }


def own(settings: OwnMethod) -> Methods:
    """A researcher's method, if she named one, under its class's name in lower case."""
    if not settings.estimator:
        return {}
    estimator = load_estimator(settings.estimator)
    name = type(estimator).__name__.lower()
    chosen = FEATURES if settings.estimator_features == "both" else [settings.estimator_features]
    return {(features, f"own_{name}" if name in METHODS else name): estimator for features in chosen}


def results(
    experiment: Experiment, methods: Methods, sets: Mapping[str, FeatureSet], only: str = "", **options: Any
) -> pd.DataFrame:
    """The rows of ``adaptation.csv`` for the methods whose features are in ``sets``, or ``only`` one."""
    tables = {
        (features, method): experiment.run(estimator, sets[features], **options).table
        for (features, method), estimator in methods.items()
        if features in sets and only in ("", method)
    }
    return _stack(tables)


def trivial_scores(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Scores that need no training: a constant, length, and length with quotes, then repeats too, at 0.

    >>> thread = pd.DataFrame({"conversation": "a", "text": ["Ship it.", "> Ship it.", "Ship it"]})
    >>> {name: scores.tolist() for name, scores in trivial_scores(thread).items()}
    {'chance': [0, 0, 0], 'length': [2, 2, 2], 'length_unquoted': [2, 0, 2], 'length_new': [2, 0, 0]}
    """
    length = tokenize(table["text"]).lengths
    words = ["".join(filter(str.isalnum, text.lower())) for text in table["text"]]
    repeated = table[["conversation"]].assign(words=words).duplicated().to_numpy()
    plain = length * unquoted(table)
    return {"chance": length * 0, "length": length, "length_unquoted": plain, "length_new": plain * ~repeated}


def baselines(experiment: Experiment) -> pd.DataFrame:
    """The trivial scores on the experiment's folds, in the columns of ``results``."""
    scores = trivial_scores(experiment.target)
    return _stack({("none", name): experiment.evaluate(scores[name]).assign(seconds=0.0) for name in scores})


def _stack(tables: Mapping[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["features", "method"]).reset_index([0, 1]).reset_index(drop=True)


def _on_both(*estimators: Any) -> Methods:
    return {(features, type(one).__name__.lower()): one for features in FEATURES for one in estimators}


def _labelled(name: str, collection: str, min_votes: int) -> pd.DataFrame:
    if name not in LABELLED_CORPORA:
        return labelled_table(readers.read(Path(name).expanduser()), name)
    table = corpora.load(name, collection)
    if name == "bc3":
        return table.assign(label=table.filter(like="annotator_").sum(axis=1) >= min_votes)
    return table
