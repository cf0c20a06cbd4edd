"""A trained model for one kind of conversation, and how it scores sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from convsum_lib.features.context import Context, Features
from convsum_lib.features.context_wording import Wording, buckets, sparse_wording, wording_features
from convsum_lib.onnx_graph import Graph
from convsum_lib.summarizer.network import HEADS, Network, log_odds

MOST_DEVIATIONS = 4
"""How far from its mean a feature may count."""

OPTIONAL = ("speakers.share", "times.seconds", "quotes.later")
"""A feature from each family that a table may lack. The learners are told which are missing."""


def standardize(matrix: np.ndarray, names: list[str], center: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The learners' input: standard scores, missing ones at 0, then which families are missing."""
    missing = np.isnan(matrix[:, [names.index(name) for name in OPTIONAL]])
    standard = np.clip(
        (matrix - center) / np.where(scale > 0, scale, np.inf), -MOST_DEVIATIONS, MOST_DEVIATIONS
    )
    return np.hstack([np.where(np.isnan(standard), 0, standard), missing], dtype=np.float32)


def stack(features: Features, names: list[str]) -> np.ndarray:
    """The named features as the columns of a matrix."""
    return np.array([features[name] for name in names], dtype=np.float32).T


@dataclass(frozen=True, eq=False)
class Scorer:
    """A sentence's log-odds are ``trust`` times the ``mix`` of its heads' log-odds, plus a linear part.

    As trained, that part is the prior that long sentences matter; ``adapt`` adds a user's own taste to it.
    """

    names: list[str]
    learners: Sequence[Network | Graph]
    """Their probabilities are averaged."""
    center: np.ndarray
    scale: np.ndarray
    wording: Wording
    """Its scores are among the learners' features."""
    mix: np.ndarray
    trust: np.ndarray
    linear: np.ndarray
    """A weight for each input column."""
    bounds: np.ndarray
    """The lowest and highest value of each column that the linear part believes."""
    bias: np.ndarray
    own_wording: np.ndarray
    """A weight for each bucket of words, straight into the log-odds."""

    def inputs(self, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """The input matrix, and each sentence's score by ``own_wording``."""
        found = buckets(context.tokens)
        wording = wording_features(
            context, self.wording.scores(context.tokens, found), HEADS[: len(self.mix)]
        )
        matrix = stack(context.features | wording, self.names)
        own = np.zeros(len(matrix))
        if self.own_wording.any():
            own = sparse_wording(self.own_wording).scores(context.tokens, found)[:, 0]
        return standardize(matrix, self.names, self.center, self.scale), own

    def heads(self, inputs: np.ndarray) -> np.ndarray:
        """The probability of each of ``HEADS`` that the model has."""
        each = [learner.predict(inputs) for learner in self.learners]
        return np.mean(each, axis=0).reshape(len(inputs), len(self.mix))

    def odds(self, inputs: np.ndarray, own: np.ndarray, heads: np.ndarray | None = None) -> np.ndarray:
        """The log-odds that each sentence belongs in the summary."""
        learned = log_odds(self.heads(inputs) if heads is None else heads) @ self.mix
        used = np.flatnonzero(self.linear)
        bounded = np.clip(inputs[:, used], *self.bounds[:, used])
        return (
            self.trust * learned + (bounded.astype(float) * self.linear[used]).sum(axis=1) + self.bias + own
        )


Summarizer = Mapping[str, Scorer]
"""A scorer for each modality. It can be pickled, to travel to a worker."""
