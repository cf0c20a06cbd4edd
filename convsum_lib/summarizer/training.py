"""Training a scorer. Mail and meetings get the same design, sized by how many sentences there are."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from convsum_lib.features.context import context_features, families
from convsum_lib.features.context_wording import wording_features
from convsum_lib.onnx_graph import to_graph
from convsum_lib.summarizer.model import MOST_DEVIATIONS, OPTIONAL, Scorer, stack, standardize
from convsum_lib.summarizer.wording import fit_wording, wording_matrix

LEARNERS = ("boosted", "forest", "network")
LENGTH_PRIOR = 0.15
"""The share of the log-odds that length alone decides, as a guard against unfamiliar text."""

_HIDDEN = 0.075  # the share of sentences that lose their speakers; as many lose their times, and as many both
_MANY = 20_000  # from this many sentences on, only some of the very short ones are needed
_SHORT_KEPT = 0.15


@dataclass(frozen=True)
class Examples:
    """What the learners are given."""

    inputs: np.ndarray
    positive: np.ndarray
    weight: np.ndarray


def train(table: pd.DataFrame, seed: int = 0, length_prior: float = LENGTH_PRIOR) -> Scorer:
    """Fit a scorer to the labelled sentences of a completed table: to ``votes`` where it has them."""
    scorer, examples = prepare(table, seed)
    graphs = [to_graph(fit_learner(name, examples, seed), examples.inputs) for name in LEARNERS]
    column, linear = scorer.names.index("length.letters"), scorer.linear.copy()
    prior = LogisticRegression().fit(examples.inputs[:, [column]], examples.positive, examples.weight)
    linear[column] = length_prior * prior.coef_[0, 0]
    trust, bias = np.array([1 - length_prior, length_prior * prior.intercept_[0]], dtype=np.float32)
    return replace(scorer, learners=graphs, trust=trust, linear=linear, bias=bias)


def prepare(table: pd.DataFrame, seed: int = 0) -> tuple[Scorer, Examples]:
    """A scorer that can make its inputs but has no learners yet, and the examples for them."""
    table = table[(table["label"] >= 0).groupby(table["conversation"]).transform("any")]
    context, random = context_features(table), np.random.default_rng(seed)
    label = table["label"].where(table["label"] >= 0)
    target = table.get("votes", label).fillna(label).to_numpy(dtype=float)[context.rows]
    with threadpool_limits(1):  # the same sums on every machine
        wording, held_out = fit_wording(wording_matrix(context.tokens), context.conversation.ids, target)

    features = context.features | wording_features(context, held_out)
    names = list(features)
    rows, positive, weight = _examples(target, context.tokens.lengths, random)
    matrix = stack({name: values[rows] for name, values in features.items()}, names)
    _hide(matrix, names, random)
    frame = pd.DataFrame(matrix, copy=False)
    center, scale = (
        measure.fillna(0).to_numpy(np.float32) for measure in (frame.mean(), frame.std().round(6))
    )
    inputs = standardize(matrix, names, center, scale)

    linear = np.zeros(inputs.shape[1], dtype=np.float32)
    bounds = np.stack([linear - MOST_DEVIATIONS, linear + MOST_DEVIATIONS])
    scorer = Scorer(names, [], center, scale, wording, np.ones(()), linear, bounds, np.zeros(()), wording * 0)
    return scorer, Examples(inputs, positive, weight)


def fit_learner(name: str, examples: Examples, seed: int = 0) -> Any:
    """One of ``LEARNERS``, fitted."""
    learner = _learner(name, len(examples.weight), seed)
    # The network's few epochs are meant: stopping early keeps it from learning the conversations by heart.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return learner.fit(examples.inputs, examples.positive.astype(int), sample_weight=examples.weight)


def _examples(
    target: np.ndarray, lengths: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, classes and weights. A sentence that divided the annotators is an example of both classes."""
    chance = np.where((lengths <= 3) & (len(target) > _MANY), _SHORT_KEPT, 1)
    yes = np.flatnonzero(target > 0)
    no = np.flatnonzero((target < 1) & (random.random(len(target)) < chance))
    weight = np.concatenate([target[yes], (1 - target[no]) / chance[no]]).astype(np.float32)
    return np.concatenate([yes, no]), np.arange(len(weight)) < len(yes), weight


def _hide(matrix: np.ndarray, names: list[str], random: np.random.Generator) -> None:
    """Take speakers, times and quotations from some sentences, as users' files do."""
    bare = random.random(len(matrix)) < _HIDDEN
    for family in families(OPTIONAL):
        share = 0.5 if family == "quotes" else _HIDDEN  # mail is read without its quotations
        matrix[np.ix_(bare | (random.random(len(matrix)) < share), families(names) == family)] = np.nan


def _learner(name: str, size: int, seed: int) -> Any:
    many = size > _MANY
    if name == "boosted":
        return HistGradientBoostingClassifier(
            max_iter=200 if many else 150,
            learning_rate=0.06 if many else 0.035,
            max_leaf_nodes=24 if many else 8,
            min_samples_leaf=100 if many else min(20, size // 20 + 1),
            max_features=0.2,
            l2_regularization=10,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
    if name == "forest":
        return ExtraTreesRegressor(
            40 if many else 100,
            min_samples_leaf=max(4, size // 1500),
            max_features=0.15 if many else 0.3,
            random_state=seed,
        )
    return MLPClassifier(
        (64,),
        alpha=min(15_000 / size, 3),
        batch_size=min(512 if many else 128, size),
        learning_rate_init=0.002,
        max_iter=12 if many else 25,
        random_state=seed,
    )
