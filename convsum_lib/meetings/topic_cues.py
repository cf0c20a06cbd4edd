"""Cue phrases, such as "moving on", that open or close a topic. They are hashed: a model holds no text."""

import zlib

import numpy as np

from convsum_lib.text import Tokens

BUCKETS = 2**16
CUES = {"first": (0,), "opening": (0, 1, 2, 3), "closing": (-4, -3, -2, -1)}
"""What each cue score tells of an utterance: that it is so many rows after a topic's first."""


def cue_entries(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, hash bucket and value of each word, and of each word with the one before it."""
    hashes = np.array([zlib.crc32(word.encode()) for word in tokens.vocabulary], dtype=np.int64)[tokens.ids]
    previous = np.where(np.diff(tokens.rows, prepend=-1) == 0, np.roll(hashes, 1), 1)
    buckets = np.concatenate([hashes, (previous * 1_000_003 + hashes) >> 8]) % BUCKETS
    rows = np.tile(tokens.rows, 2)
    return rows, buckets, 1 / np.sqrt(tokens.lengths + 3.0)[rows]


def cue_scores(tokens: Tokens, weights: np.ndarray) -> np.ndarray:
    """A row per utterance and a column per cue, from ``weights``: a row per cue and a column per bucket."""
    rows, buckets, values = cue_entries(tokens)
    return np.column_stack([np.bincount(rows, values * cue[buckets], len(tokens.lengths)) for cue in weights])
