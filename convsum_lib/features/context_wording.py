"""A weight for every word and pair of words, kept by hash so that no text is stored."""

import numpy as np

from convsum_lib.features.context import Context, Features
from convsum_lib.features.context_rows import gather, ngram_hashes
from convsum_lib.text import Tokens

BUCKETS = 2**18


def buckets(tokens: Tokens) -> np.ndarray:
    """Two rows with a column for each token: the bucket of the word, and of the pair that it ends."""
    return (np.stack(ngram_hashes(tokens, 2)) >> np.uint64(64 - BUCKETS.bit_length() + 1)).astype(np.int32)


def token_shares(tokens: Tokens) -> np.ndarray:
    """How much each token counts: less in a long sentence."""
    return tokens.lengths[tokens.rows] ** -0.5


def wording_score(tokens: Tokens, token_buckets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weights of each sentence's words and pairs, summed and divided by the root of its length."""
    each = weights[token_buckets[0]] + weights[token_buckets[1]]
    return np.bincount(tokens.rows, each * token_shares(tokens), len(tokens.lengths)).astype(float)


def wording_features(context: Context, score: np.ndarray) -> Features:
    """A sentence's wording score, and those around it: what matters comes in stretches."""
    conversation, full = context.conversation, context.tokens.lengths >= 4
    typical = conversation.total(score * full) / np.maximum(conversation.total(full), 1)
    order, own = gather(context.speaker)
    back, no_speakers = np.argsort(order), context.features["speakers.share"] * 0  # NaN without them
    return {
        "wording.score": score,
        "wording.relative": score - typical,
        "around.wording-1": conversation.shifted(score, -1),
        "around.wording+1": conversation.shifted(score, 1),
        "around.wording_before": conversation.window(score, -5, -1),
        "around.wording_after": conversation.window(score, 1, 5),
        "around.wording_wide": conversation.window(score, -20, 20),
        "around.wording_widest": conversation.window(score, -80, 80),
        "speakers.wording_previous": own.shifted(score[order], -1)[back] + no_speakers,
        "speakers.wording_next": own.shifted(score[order], 1)[back] + no_speakers,
    }
