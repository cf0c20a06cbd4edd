"""Array arithmetic that never crosses from one conversation into the next."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from convsum_lib.text import Tokens

_MIX = np.uint64(0x9E3779B97F4A7C15)
_FIXED_POINT = 2**16


@dataclass(frozen=True)
class Runs:
    """Rows in consecutive runs, such as conversations or turns, numbered from 0 by ``ids``.

    >>> Runs(np.array([0, 0, 0, 1, 1])).before(np.array([1, 2, 3, 4, 5])).tolist()
    [0.0, 1.0, 3.0, 0.0, 4.0]
    """

    ids: np.ndarray

    @cached_property
    def first(self) -> np.ndarray:
        """For each row, the first row of its run."""
        return np.flatnonzero(np.diff(self.ids, prepend=-1))[self.ids]

    @cached_property
    def size(self) -> np.ndarray:
        """For each row, how many rows its run has."""
        return np.bincount(self.ids)[self.ids]

    @cached_property
    def place(self) -> np.ndarray:
        """For each row, how many rows of its run come before it."""
        return np.arange(len(self.ids)) - self.first

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum over each row's run."""
        return np.bincount(self.ids, values)[self.ids]

    def most(self, values: np.ndarray) -> np.ndarray:
        """The highest value in each row's run."""
        return np.maximum.reduceat(values, np.flatnonzero(self.place == 0))[self.ids]

    def before(self, values: np.ndarray) -> np.ndarray:
        """The sum over the earlier rows of each row's run."""
        running = _running(values)
        return (running[:-1] - running[self.first]) / _FIXED_POINT

    def shifted(self, values: np.ndarray, by: int, fill: float = 0.0) -> np.ndarray:
        """The value ``by`` rows later, or ``fill`` past the run's ends."""
        there = self.place + by
        return np.where((there >= 0) & (there < self.size), np.roll(values, -by), fill)

    def window(self, values: np.ndarray, start: int, stop: int) -> np.ndarray:
        """The mean from ``start`` to ``stop`` rows later, both included; 0 where there are none."""
        low = self.first + np.minimum(np.maximum(self.place + start, 0), self.size)
        high = self.first + np.minimum(np.maximum(self.place + stop + 1, 0), self.size)
        running = _running(values)
        return (running[high] - running[low]) / _FIXED_POINT / np.maximum(high - low, 1)


def _running(values: np.ndarray) -> np.ndarray:
    # Whole numbers add exactly, so no rounding error passes from one run to the next.
    return np.concatenate([[0], np.cumsum(np.rint(values * _FIXED_POINT).astype(np.int64))])


def gather(ids: np.ndarray) -> tuple[np.ndarray, Runs]:
    """The order that brings equal ids together, each in its old order, and the runs that result."""
    order = np.argsort(ids, kind="stable")
    return order, Runs(np.cumsum(np.diff(ids[order], prepend=-1) != 0) - 1)


def pair_ids(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs from 0, in order of appearance."""
    return pd.factorize(first.astype(np.uint64) * _MIX + second.astype(np.uint64))[0]


def take_rows(tokens: Tokens, keep: np.ndarray) -> Tokens:
    """The tokens of the rows where ``keep`` is true."""
    return (
        tokens
        if keep.all()
        else Tokens(tokens.ids[keep[tokens.rows]], tokens.lengths[keep], tokens.vocabulary)
    )


def ngram_hashes(tokens: Tokens, longest: int) -> list[np.ndarray]:
    """For n from 1 to ``longest``, a hash of the n words that end at each token, within its sentence."""
    codes = np.array([zlib.crc32(word.encode()) + 1 for word in tokens.vocabulary], dtype=np.uint64)
    opens = np.diff(tokens.rows, prepend=-1) != 0
    hashes = [codes[tokens.ids] * _MIX]
    for _ in range(longest - 1):
        earlier = np.where(opens, np.uint64(1), np.roll(hashes[-1], 1))
        hashes.append(((earlier ^ (earlier >> np.uint64(29))) * _MIX + hashes[0]) * _MIX)
    return hashes


def first_holder(
    conversation: np.ndarray, rows: np.ndarray, hashes: np.ndarray, rank: np.ndarray
) -> np.ndarray:
    """For each n-gram, the lowest ``rank`` among the rows of its conversation that hold it."""
    ngram = pair_ids(conversation[rows], hashes)
    lowest = np.full(ngram.max(initial=-1) + 1, len(rank))
    np.minimum.at(lowest, ngram, rank[rows])
    return lowest[ngram]
