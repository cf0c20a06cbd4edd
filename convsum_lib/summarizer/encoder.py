"""The second stage: a small fine-tuned transformer that reads sentences beside their neighbours."""

import functools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from convsum_lib.onnx_graph import Graph
from convsum_lib.summarizer.network import HEADS
from convsum_lib.summarizer.windows import OPENING, Windows, word_pieces

if TYPE_CHECKING:
    from tokenizers import Tokenizer

POINTER = 32
OUTPUTS = len(HEADS) + 2 + 2 * POINTER
"""For each word piece: the log-odds of ``HEADS``, of needing no line and of needing one outside the window,
then a query and a key that find the needed line. A sentence's outputs are the mean of its pieces'."""
FARTHEST = 8
"""Needed lines that are farther off, either way, share one weight for their distance."""


def link_odds(outputs: Any, distances: Any, by_distance: Any) -> Any:
    """For each pair of sentences, the log-odds that one needs the other, in NumPy or in PyTorch.

    On the diagonal are those of needing none.
    """
    pairs = outputs[:, -2 * POINTER : -POINTER] @ outputs[:, -POINTER:].T / 4
    pairs = pairs + by_distance[distances.clip(-FARTHEST, FARTHEST) + FARTHEST]
    return pairs * (distances != 0) + outputs[:, len(HEADS), None] * (distances == 0)


@dataclass(frozen=True, eq=False)
class Encoder:
    """It can be pickled, to travel to a worker."""

    graph: Graph
    vocabulary: list[str]
    by_distance: np.ndarray
