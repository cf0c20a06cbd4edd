"""A trained model for one kind of conversation, and how it scores sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from convsum_lib.features.context import Context, Features
from convsum_lib.features.context_wording import Wording, buckets, sparse_wording, wording_features
from convsum_lib.features.scaling import standard_scores
from convsum_lib.onnx_graph import Graph
from convsum_lib.summarizer.encoder import Encoder
from convsum_lib.summarizer.network import HEADS, Network, log_odds, probability_of

OPTIONAL = ("speakers.share", "times.seconds", "quotes.later")
"""A feature from each family that a table may lack. The learners are told which are missing."""

_LEAST_STOP_WORDS = 0.2  # English has about a half, and Dutch or German a tenth of the same words


def standardize(matrix: np.ndarray, names: list[str], center: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The learners' input: standard scores, missing ones at 0, then which families are missing."""
    missing = np.isnan(matrix[:, [names.index(name) for name in OPTIONAL]])
    standard = standard_scores(matrix.copy(), center, np.where(scale > 0, scale, np.inf))
    return np.hstack([standard, missing], dtype=np.float32)


def stack(features: Features, names: list[str]) -> np.ndarray:
    """The named features as the columns of a matrix."""
    return np.array([features[name] for name in names], dtype=np.float32).T


class Judgement(NamedTuple):
    """What a scorer makes of each sentence."""

    inputs: np.ndarray
    odds: np.ndarray
    """The log-odds that it belongs in the summary."""
    heads: np.ndarray
    """The probability of each of ``HEADS`` that the model has."""
    needed: np.ndarray
    """The row that the encoder says it needs, or itself."""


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
    encoder: Encoder | None = None
    encoder_share: np.ndarray = field(default_factory=lambda: np.zeros(len(HEADS)))
    """Its share of each head's log-odds, in the sentences that it reads."""

    @property
    def adapted(self) -> bool:
        """Whether it has learned from a user's labels."""
        return bool(self.own_wording.any())

    def judge(self, table: pd.DataFrame, context: Context) -> Judgement:
        """Score the sentences of a completed table's context."""
        found = buckets(context.tokens)
        wording = wording_features(
            context, self.wording.scores(context.tokens, found), HEADS[: len(self.mix)]
        )
        matrix = stack(context.features | wording, self.names)
        inputs = standardize(matrix, self.names, self.center, self.scale)
        each = [learner.predict(inputs) for learner in self.learners]
        heads = log_odds(np.mean(each, axis=0).reshape(len(inputs), len(self.mix)))
        needed = np.arange(len(inputs))
        if self.encoder and len(english := np.flatnonzero(_is_english(context))):
            promise = probability_of(heads[english, 1:]).sum(axis=1)
            reading = self.encoder.read(table.iloc[context.rows[english]], promise)
            read = english[reading.rows]
            heads[read] += self.encoder_share * (reading.odds - heads[read])
            needed[read] = english[reading.needed]

        learned, used = heads @ self.mix, np.flatnonzero(self.linear)
        bounded = np.clip(inputs[:, used], *self.bounds[:, used])
        odds = self.trust * learned + (bounded.astype(float) * self.linear[used]).sum(axis=1) + self.bias
        if self.adapted:
            odds += sparse_wording(self.own_wording).scores(context.tokens, found)[:, 0]
            if "outcome" in HEADS[: len(self.mix)]:  # a user's taste also says what comes first
                heads[:, HEADS.index("outcome")] += odds - learned
        return Judgement(inputs, odds, probability_of(heads), needed)


def _is_english(context: Context) -> np.ndarray:
    """The rows of conversations with English's share of stop words, or too few words to tell."""
    tokens, conversation = context.tokens, context.conversation
    stop_words = np.bincount(tokens.rows, ~tokens.is_content[tokens.ids], len(tokens.lengths))
    return conversation.total(stop_words) > _LEAST_STOP_WORDS * (conversation.total(tokens.lengths) - 15)


Summarizer = Mapping[str, Scorer]
"""A scorer for each modality. It can be pickled, to travel to a worker."""
