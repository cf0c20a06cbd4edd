"""The second pass: a hidden Markov model that reads the SVM's posteriors in order."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from convsum_lib.features.acoustic import durations, segment_ids
from convsum_lib.meetings.viterbi import constrained_viterbi, marginals, viterbi

_TINY = 1e-9


def long_enough(seconds: np.ndarray, min_seconds: float) -> np.ndarray:
    """Which utterances are in the chain."""
    return seconds >= min_seconds - _TINY  # a difference of two times can fall a hair short


def transition_counts(meetings: pd.DataFrame) -> np.ndarray:
    """How often label j follows label i within a segment, as a 2 x 2 matrix."""
    labels, segments = meetings["label"].to_numpy(), segment_ids(meetings)
    counted = (segments[:-1] == segments[1:]) & (labels[:-1] >= 0) & (labels[1:] >= 0)
    return np.bincount((2 * labels[:-1] + labels[1:])[counted], minlength=4).reshape(2, 2)


@dataclass(frozen=True)
class SummaryHmm:
    """A chain of "other" and "summary" states over each topic segment (Waxmonsky and Levow, section 3).

    Parameters
    ----------
    prior : float
        The share of summary utterances that the SVM saw. A posterior over its prior is the emission.
    first, enter, stay : float
        The chance of "summary" at the start of a segment, after "other", and after "summary".
    min_seconds : float, default=0.25
        Shorter utterances are left out of the chain.

    Examples
    --------
    The third utterance looks no better than the last, but it follows a good one.

    >>> meeting = pd.DataFrame({"conversation": "a", "topic": 0, "start": range(10), "end": range(1, 11)})
    >>> posteriors = np.array([0.01, 0.9, 0.3, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.3])
    >>> hmm = SummaryHmm(prior=0.1, first=0.1, enter=0.05, stay=0.5)
    >>> np.flatnonzero(hmm.select(meeting, posteriors, 0, 0.3)).tolist()
    [1, 2]
    """

    prior: float
    first: float
    enter: float
    stay: float
    min_seconds: float = 0.25

    @classmethod
    def fit(cls, meetings: pd.DataFrame, min_seconds: float = 0.25) -> Self:
        """Count the probabilities on labelled meetings, adding one to each count so that none is zero."""
        chain = meetings[long_enough(durations(meetings), min_seconds)]
        openings = chain["label"].groupby(segment_ids(chain)).first()
        counts = transition_counts(chain) + 1
        enter, stay = (counts[:, 1] / counts.sum(axis=1)).tolist()
        return cls(_summary_share(meetings["label"]), _summary_share(openings), enter, stay, min_seconds)

    def select(
        self, meetings: pd.DataFrame, posteriors: np.ndarray, low: float, high: float, steps: int = 5000
    ) -> np.ndarray:
        """Each segment's most likely summary that is not empty and covers ``low`` to ``high`` of its seconds.

        Durations are rounded up to ``1 / steps`` of the segment, so ``high`` is never passed while ``low``
        may be missed by a little. A segment in which no utterance fits gets its most probable one.
        """
        least, most = max(1, math.ceil(low * steps - _TINY)), math.floor(high * steps + _TINY)
        costs, selected = _costs(meetings, steps), np.zeros(len(meetings), dtype=bool)
        for rows, chain in self._chains(meetings):
            selected[self._best(posteriors, costs, rows, chain, least, most)] = True
        return selected

    def select_like(
        self, meetings: pd.DataFrame, posteriors: np.ndarray, rival: np.ndarray, steps: int = 5000
    ) -> np.ndarray:
        """Each segment's most likely summary among those as long as the ``rival`` selection, within 1%."""
        costs, selected = _costs(meetings, steps), np.zeros(len(meetings), dtype=bool)
        for rows, chain in self._chains(meetings):
            length = costs[rows] @ rival[rows]
            least, most = length - length // 100, length + length // 100
            selected[self._best(posteriors, costs, rows, chain, least, most)] = True
        return selected

    def most_likely(self, meetings: pd.DataFrame, posteriors: np.ndarray) -> np.ndarray:
        """What plain Viterbi selects, with no constraint: often nothing."""
        selected = np.zeros(len(meetings), dtype=bool)
        for _, chain in self._chains(meetings):
            selected[chain] = viterbi(*self._logs(posteriors[chain]))
        return selected

    def scores(self, meetings: pd.DataFrame, posteriors: np.ndarray) -> np.ndarray:
        """Each utterance's chance of "summary" given its whole segment; 0 outside the chain."""
        chances = np.zeros(len(meetings))
        for _, chain in self._chains(meetings):
            chances[chain] = marginals(*self._logs(posteriors[chain]))
        return chances

    def _best(
        self,
        posteriors: np.ndarray,
        costs: np.ndarray,
        rows: np.ndarray,
        chain: np.ndarray,
        least: int,
        most: int,
    ) -> np.ndarray:
        """The rows of one segment's best path, or else its most probable row."""
        path = constrained_viterbi(*self._logs(posteriors[chain]), costs[chain], least, most)
        candidates = chain if len(chain) else rows
        return chain[path] if path.any() else candidates[posteriors[candidates].argmax()]

    def _chains(self, meetings: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The rows of each segment, and those of them that are in its chain."""
        kept = long_enough(durations(meetings), self.min_seconds)
        for rows in np.split(np.arange(len(meetings)), np.flatnonzero(np.diff(segment_ids(meetings))) + 1):
            yield rows, rows[kept[rows]]

    def _logs(self, posteriors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        moves = _both_logs(np.array([self.enter, self.stay]))
        return _both_logs(self.first), moves, _both_logs(posteriors) - _both_logs(self.prior)


def _costs(meetings: pd.DataFrame, steps: int) -> np.ndarray:
    """Each utterance's share of its segment's seconds, rounded up to whole ``steps``."""
    seconds, segments = durations(meetings), segment_ids(meetings)
    return np.ceil(seconds / np.bincount(segments, seconds)[segments] * steps - _TINY).astype(int)


def _both_logs(chance: float | np.ndarray) -> np.ndarray:
    chance = np.clip(chance, _TINY, 1 - _TINY)
    return np.log(np.stack([1 - chance, chance], axis=-1))


def _summary_share(labels: pd.Series) -> float:
    return float(((labels == 1).sum() + 1) / ((labels >= 0).sum() + 2))
