"""A weight for every word and pair of words, kept by hash so that no text is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from convsum_lib.features.context import Context, Features
from convsum_lib.features.context_rows import gather, ngram_hashes
from convsum_lib.text import Tokens

BUCKETS = 2**18
_WIDELY = ("picked", "outcome")


@dataclass(frozen=True, eq=False)
class Wording:
    """For each bucket that has weights, one for each of a model's heads."""

    known: np.ndarray
    weights: np.ndarray

    def scores(self, tokens: Tokens, token_buckets: np.ndarray) -> np.ndarray:
        """For each sentence and head, its words' and pairs' weights, summed, over the root of its length."""
        places, weights = self._lookup
        each = weights[:, places[token_buckets[0]]] + weights[:, places[token_buckets[1]]]
        shares = token_shares(tokens)
        return np.array(
            [np.bincount(tokens.rows, one * shares, len(tokens.lengths)) for one in each], float
        ).T

    @cached_property
    def _lookup(self) -> tuple[np.ndarray, np.ndarray]:
        places = np.zeros(BUCKETS, dtype=np.int32)
        places[self.known] = np.arange(1, len(self.known) + 1)
        return places, np.pad(self.weights.T, ((0, 0), (1, 0)))


def sparse_wording(weights: np.ndarray) -> Wording:
    """From a weight, or a row of them, for every bucket."""
    weights = weights.reshape(BUCKETS, -1)
    known = np.flatnonzero(weights.any(axis=1)).astype(np.int32)
    return Wording(known, weights[known])


def buckets(tokens: Tokens) -> np.ndarray:
    """Two rows with a column for each token: the bucket of the word, and of the pair that it ends."""
    return (np.stack(ngram_hashes(tokens, 2)) >> np.uint64(64 - BUCKETS.bit_length() + 1)).astype(np.int32)


def token_shares(tokens: Tokens) -> np.ndarray:
    """How much each token counts: less in a long sentence."""
    return tokens.lengths[tokens.rows] ** -0.5


def wording_features(context: Context, scores: np.ndarray, heads: Sequence[str]) -> Features:
    """A sentence's wording scores, and those around it: what matters comes in stretches."""
    conversation, full, score = context.conversation, context.tokens.lengths >= 4, scores[:, 0]

    def relative(score: np.ndarray) -> np.ndarray:
        return score - conversation.total(score * full) / np.maximum(conversation.total(full), 1)

    order, own = gather(context.speaker)
    back, no_speakers = np.argsort(order), context.features["speakers.share"] * 0  # NaN without them
    features = {
        "wording.score": score,
        "wording.relative": relative(score),
        "around.wording-1": conversation.shifted(score, -1),
        "around.wording+1": conversation.shifted(score, 1),
        "around.wording_before": conversation.window(score, -5, -1),
        "around.wording_after": conversation.window(score, 1, 5),
        "around.wording_wide": conversation.window(score, -20, 20),
        "around.wording_widest": conversation.window(score, -80, 80),
        "speakers.wording_previous": own.shifted(score[order], -1)[back] + no_speakers,
        "speakers.wording_next": own.shifted(score[order], 1)[back] + no_speakers,
    }
    for head, score in zip(heads[1:], scores.T[1:], strict=True):
        features[f"wording.{head}"] = score
        spans = [(-2, -1), (1, 2)]
        if head in _WIDELY:
            features[f"wording.{head}_relative"] = relative(score)
            spans = [(-1, -1), (1, 1), (-5, -1), (1, 5), (-20, 20)]
        features |= {f"around.wording_{head}{a:+}{b:+}": conversation.window(score, a, b) for a, b in spans}
    return features
