"""Training a scorer. Mail and meetings get the same design, sized by how many sentences there are."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from convsum_lib.features.context import Context, context_features
from convsum_lib.features.context_wording import BUCKETS, buckets, token_shares, wording_features
from convsum_lib.onnx_graph import to_graph
from convsum_lib.summarizer.model import OPTIONAL, Scorer, stack, standardize
from convsum_lib.text import Tokens

LEARNERS = ("boosted", "forest", "network")

_MIN_CONVERSATIONS = 3  # a word of fewer conversations gets no weight: it is a name, or their subject
_WORDING_FOLDS = 3
_PRIOR = "length.letters"
_MANY = 20_000  # from this many sentences on, only some of the very short ones are needed
_SHORT_KEPT = 0.15


@dataclass(frozen=True)
class Design:
    """What a scorer is made of. The defaults are the shipped design."""

    learners: tuple[str, ...] = LEARNERS
    without: tuple[str, ...] = ()
    """Families of features to leave out."""
    length_prior: float = 0.15
    """The share of the log-odds that length alone decides, as a guard against unfamiliar text."""
    hidden: float = 0.15
    """The share of training sentences that lose their speakers, and the share that lose their times."""


def train(table: pd.DataFrame, design: Design = Design(), seed: int = 0) -> Scorer:  # noqa: B008
    """Fit a scorer to the labelled sentences of a completed table: to ``votes`` where it has them."""
    table = table[(table["label"] >= 0).groupby(table["conversation"]).transform("any")]
    context, random = context_features(table), np.random.default_rng(seed)
    label = table["label"].where(table["label"] >= 0)
    target = table.get("votes", label).fillna(label).to_numpy(dtype=float)[context.rows]

    with threadpool_limits(1):  # the same sums on every machine
        wording, wording_held_out = _fit_wording(context, target * ("wording" not in design.without))
        features = context.features | wording_features(context, wording_held_out)
        names = list(features)
        rows, positive, weight = _examples(target, context.tokens.lengths, random)
        matrix = stack({name: values[rows] for name, values in features.items()}, names)
        _hide(matrix, names, design, random)
        center, scale = _center_and_scale(matrix, [name.split(".")[0] in design.without for name in names])
        inputs = standardize(matrix, names, center, scale)

        column = names.index(_PRIOR)
        prior = LogisticRegression().fit(inputs[:, [column]], positive, sample_weight=weight)
        learners = [
            _fit(_learner(name, len(rows), seed), inputs, positive, weight) for name in design.learners
        ]

    linear = np.zeros(inputs.shape[1], dtype=np.float32)
    linear[column] = design.length_prior * prior.coef_[0, 0]
    trust, bias = np.float32([1 - design.length_prior, design.length_prior * prior.intercept_[0]])
    graphs = [to_graph(learner, inputs) for learner in learners]
    return Scorer(names, graphs, center, scale, wording, trust, linear, bias, np.zeros_like(wording))


def wording_matrix(tokens: Tokens) -> sparse.csr_array:
    """Sentences by buckets, such that its product with weights is ``wording_score``."""
    cells = np.tile(tokens.rows.astype(np.int32), 2), buckets(tokens).ravel()
    shares = np.tile(token_shares(tokens).astype(np.float32), 2)
    return sparse.csr_array((shares, cells), shape=(len(tokens.lengths), BUCKETS))


def widespread(matrix: sparse.csr_array, conversation: np.ndarray, least: int) -> np.ndarray:
    """The columns that occur in at least so many conversations."""
    owners = sparse.csr_array((np.ones(len(conversation)), (conversation, np.arange(len(conversation)))))
    return np.flatnonzero(np.bincount((owners @ matrix).indices, minlength=BUCKETS) >= least)


def _fit_wording(context: Context, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights from all the sentences, and each sentence's score by weights that never saw its conversation.

    The learners are given the second: scores by the first would look better than any that they will meet.
    """
    matrix, conversation = wording_matrix(context.tokens), context.conversation.ids

    def fit(rows: np.ndarray) -> np.ndarray:
        weights, rows = np.zeros(BUCKETS, dtype=np.float32), rows & ~np.isnan(target)
        if rows.any() and len(columns := widespread(matrix[rows], conversation[rows], _MIN_CONVERSATIONS)):
            ridge = Ridge(10, solver="sparse_cg", tol=3e-3)
            ridge.fit(matrix[rows][:, columns], target[rows].astype(np.float32))
            weights[columns] = np.round(ridge.coef_ * 1024) / 1024  # the file packs much smaller
        return weights

    held_out, fold = np.zeros(len(target)), conversation % _WORDING_FOLDS
    for number in range(_WORDING_FOLDS):
        held_out[fold == number] = matrix[fold == number] @ fit(fold != number)
    return fit(fold >= 0), held_out


def _examples(
    target: np.ndarray, lengths: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, classes and weights. A sentence that divided the annotators is an example of both classes."""
    chance = np.where((lengths <= 3) & (len(target) > _MANY), _SHORT_KEPT, 1)
    yes = np.flatnonzero(target > 0)
    no = np.flatnonzero((target < 1) & (random.random(len(target)) < chance))
    weight = np.concatenate([target[yes], (1 - target[no]) / chance[no]]).astype(np.float32)
    return np.concatenate([yes, no]), np.arange(len(weight)) < len(yes), weight


def _hide(matrix: np.ndarray, names: list[str], design: Design, random: np.random.Generator) -> None:
    """Take speakers, times and quotations from some sentences, as users' files do."""
    families = np.array([name.split(".")[0] for name in names])
    bare = random.random(len(matrix)) < design.hidden / 2
    for family in (name.split(".")[0] for name in OPTIONAL):
        share = 0.5 if family == "quotes" else design.hidden / 2  # mail is read without its quotations
        matrix[np.ix_(bare | (random.random(len(matrix)) < share), families == family)] = np.nan


def _center_and_scale(matrix: np.ndarray, left_out: list[bool]) -> tuple[np.ndarray, np.ndarray]:
    """Means and deviations. A feature that is left out, or never varies, gets a scale of 0."""
    frame = pd.DataFrame(matrix, copy=False)
    deviation = frame.std().to_numpy()
    scale = np.where((deviation > 1e-6) & ~np.array(left_out), deviation, 0)
    return frame.mean().fillna(0).to_numpy(np.float32), scale.astype(np.float32)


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
        alpha=min(5000 / size, 3),
        batch_size=min(512 if many else 128, size),
        learning_rate_init=0.002,
        max_iter=12 if many else 25,
        random_state=seed,
    )


def _fit(learner: Any, inputs: np.ndarray, positive: np.ndarray, weight: np.ndarray) -> Any:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is meant
        return learner.fit(inputs, positive.astype(int), sample_weight=weight)
