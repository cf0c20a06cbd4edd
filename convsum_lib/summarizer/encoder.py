"""The second stage: a small fine-tuned transformer that reads sentences beside their neighbours."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import Runs
from convsum_lib.onnx_graph import Graph
from convsum_lib.summarizer.network import HEADS
from convsum_lib.summarizer.windows import OPENING, Windows, WordPieces

POINTER = 32
OUTPUTS = len(HEADS) + 2 + 2 * POINTER
"""For each word piece: the log-odds of ``HEADS``, of needing no line and of needing one outside the window,
then a query and a key that find the needed line. A sentence's outputs are the mean of its pieces'."""
FARTHEST = 8
"""Needed lines that are farther off, either way, share one weight for their distance."""
SURE_LINK = 0.45
"""The chance above which a line counts as needed."""

_READ = 55  # word pieces, times the root of a conversation's
_MOST_THREADS = 4


def link_odds(outputs: Any, distances: Any, by_distance: Any) -> Any:
    """For each pair of sentences, the log-odds that one needs the other, in NumPy or in PyTorch.

    On the diagonal are those of needing none.
    """
    pairs = outputs[:, -2 * POINTER : -POINTER] @ outputs[:, -POINTER:].T / 4
    pairs = pairs + by_distance[distances.clip(-FARTHEST, FARTHEST) + FARTHEST]
    return pairs * (distances != 0) + outputs[:, len(HEADS), None] * (distances == 0)


class Reading(NamedTuple):
    """What the encoder makes of some sentences."""

    rows: np.ndarray
    odds: np.ndarray
    """The log-odds of each of ``HEADS``."""
    needed: np.ndarray
    """The earlier row that each one needs, or itself."""


@dataclass(frozen=True, eq=False)
class Encoder:
    """It can be pickled, to travel to a worker."""

    graph: Graph
    vocabulary: list[str]
    by_distance: np.ndarray

    def read(self, table: pd.DataFrame, promise: np.ndarray) -> Reading:
        """Read the windows with the most promising sentences, of conversations whose rows are together.

        A conversation of up to 3,000 word pieces is read whole, and a longer one by the root of its length.
        """
        windows = Windows(table, self._tokenizer)
        every = list(windows.cut())
        starts = np.array([rows.start for rows in every], dtype=int)
        conversation, sizes = Runs(windows.conversation[starts]), np.add.reduceat(windows.sizes, starts)
        order = np.lexsort((-np.maximum.reduceat(promise, starts), conversation.ids))
        within = conversation.before(sizes[order]) < _READ * np.sqrt(conversation.total(sizes))
        self.graph.session  # noqa: B018  made once, before the threads need it
        with ThreadPoolExecutor(min(joblib.cpu_count(), _MOST_THREADS)) as threads:
            parts = threads.map(lambda number: self._window(windows, every[number]), order[within])
            return Reading(*map(np.concatenate, zip(*parts, strict=True)))

    def _window(self, windows: Windows, rows: range) -> Reading:
        """Each window runs alone, since int8 arithmetic is scaled to all that is in a batch."""
        sizes, places = windows.sizes[rows], np.arange(len(rows))
        pieces = self.graph.run(np.array(windows.ids(rows), dtype=np.int64))[OPENING:]
        outputs = np.add.reduceat(pieces, sizes.cumsum() - sizes) / sizes[:, None]
        odds = np.exp(link_odds(outputs, places[:, None] - places, self.by_distance))
        chances = np.tril(odds, -1) / (odds.sum(axis=1) + np.exp(outputs[:, len(HEADS) + 1]))[:, None]
        needed = np.where(chances.max(axis=1) > SURE_LINK, chances.argmax(axis=1), places)
        return Reading(rows.start + places, outputs[:, : len(HEADS)], rows.start + needed)

    @cached_property
    def _tokenizer(self) -> WordPieces:
        return WordPieces(self.vocabulary)

    def __reduce__(self) -> tuple[type["Encoder"], tuple[Graph, list[str], np.ndarray]]:
        return Encoder, (self.graph, self.vocabulary, self.by_distance)
