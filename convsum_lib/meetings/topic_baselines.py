"""NLTK's TextTiling on meetings, for the segmenter to beat."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from nltk.tokenize import TextTilingTokenizer
from scipy.sparse import csr_array

from convsum_lib.meetings.topics import numbered, peaks
from convsum_lib.text import STOP_WORDS, tokenize

_SEQUENCE = 20  # words in one of TextTiling's pseudo-sentences
_FEWEST_SEQUENCES = 8  # NLTK fails on shorter texts


@dataclass(frozen=True)
class TextTiling:
    """``texttiling`` as a system for ``evaluate``: it selects the utterances that start a new topic.

    ``count`` names a column that tells it how many topics each meeting has.
    """

    block: int = 10
    count: str | None = None

    def __call__(self, meetings: pd.DataFrame) -> np.ndarray:
        starts = np.zeros(len(meetings), dtype=bool)
        for rows in meetings.groupby("conversation").indices.values():
            count = int(meetings[self.count].iloc[rows[0]]) if self.count else None
            starts[rows[1:]] = np.diff(texttiling(meetings["text"].iloc[rows], self.block, count)) > 0
        return starts


def texttiling(texts: pd.Series, block: int = 10, count: int | None = None) -> np.ndarray:
    """Each utterance's topic by NLTK's TextTiling (Hearst 1997), comparing ``block`` pseudo-sentences a side.

    With a ``count`` of topics, the deepest valleys are taken in place of all those past Hearst's cutoff.
    """
    tokens = tokenize(texts)
    if len(tokens.ids) < _FEWEST_SEQUENCES * _SEQUENCE:
        return np.zeros(len(texts), dtype=np.int64)
    # NLTK would split or drop some words, and its gaps would no longer match the utterances.
    words = [re.sub("[^a-z]", "", word) or "a" for word in tokens.vocabulary]
    words = np.where(tokens.is_content, words, "a")[tokens.ids].tolist()
    text = " ".join(words[:-1]) + "\n\n" + words[-1]  # it insists on a paragraph break
    tiler = FastTextTiling(_SEQUENCE, block, stopwords=STOP_WORDS, demo_mode=True)
    _, _, depths, is_boundary = tiler.tokenize(text)
    gaps = np.flatnonzero(is_boundary)
    if count is not None:
        depths = np.asarray(depths, dtype=float)
        gaps = np.array(peaks(depths, np.full(len(depths), _SEQUENCE), threshold=1e-9), dtype=int)
        gaps = gaps[np.argsort(-depths[gaps], kind="stable")[: count - 1]]
    middles = np.cumsum(tokens.lengths) - tokens.lengths / 2
    return numbered(np.searchsorted(middles, (gaps + 1) * _SEQUENCE).clip(1), len(texts))


class FastTextTiling(TextTilingTokenizer):
    """NLTK's TextTiling with the same block comparison in sparse matrices: 30 times faster on a meeting."""

    def _block_comparison(self, tokseqs: list[Any], token_table: dict[str, Any]) -> list[float]:
        entries = [
            (*seen, word) for word, field in enumerate(token_table.values()) for seen in field.ts_occurences
        ]
        rows, counts, words = np.array(entries, dtype=int).reshape(-1, 3).T
        sequences = csr_array((counts.astype(float), (rows, words)), shape=(len(tokseqs), len(token_table)))
        gaps = np.arange(len(tokseqs) - 1)
        sizes = np.where(gaps < self.k - 1, gaps + 1, np.minimum(self.k, len(gaps) - gaps))
        gap, step = np.nonzero(np.arange(self.k) < sizes[:, None])

        def block(members: np.ndarray) -> csr_array:
            exists = members < len(tokseqs)
            places = gap[exists], members[exists]
            return csr_array((np.ones(exists.sum()), places), shape=(len(gaps), len(tokseqs))) @ sequences

        left, right = block(gap - step), block(gap + 1 + step)
        norms = np.sqrt((left * left).sum(axis=1) * (right * right).sum(axis=1))
        return list((left * right).sum(axis=1) / np.maximum(norms, 1))
