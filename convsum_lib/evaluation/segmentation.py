"""How far one division of a meeting into topics is from another. Lower is better, and 0 is a match."""

import numpy as np
from numpy.typing import ArrayLike

from convsum_lib.conversations import run_ids

GALLEY_PK = {"LCseg": 0.319, "supervised": 0.230}
"""What Galley et al. (2003) report on their 25 ICSI meetings, in their own units and not in utterances."""


def window_size(reference: ArrayLike) -> int:
    """Half the mean length of the reference's segments, in utterances.

    >>> window_size([0] * 8 + [1] * 4)
    3
    """
    topics = run_ids(np.asarray(reference))
    return max(1, round(len(topics) / (2 * (int(topics[-1]) + 1))))


def window_counts(topics: ArrayLike, k: int) -> np.ndarray:
    """For each pair of utterances ``k`` apart, how many boundaries lie between them."""
    numbers = run_ids(np.asarray(topics))
    return numbers[k:] - numbers[:-k]


def pk(reference: ArrayLike, guess: ArrayLike) -> float:
    """The share of windows in which only one of the two has a boundary (Beeferman et al. 1999).

    Both give each utterance's topic. The result is NLTK's for the same window, in linear time.

    >>> pk([0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 0, 0, 1, 1, 1])
    0.3333333333333333
    """
    theirs, ours = _both_counts(reference, guess)
    return _share((theirs > 0) != (ours > 0))


def windowdiff(reference: ArrayLike, guess: ArrayLike) -> float:
    """The share of windows in which the two count different boundaries (Pevzner and Hearst 2002)."""
    theirs, ours = _both_counts(reference, guess)
    return _share(theirs != ours)


def _both_counts(reference: ArrayLike, guess: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    if np.shape(reference) != np.shape(guess) or not np.size(reference):
        raise ValueError("both segmentations must cover the same utterances, and at least one")
    k = window_size(reference)
    return window_counts(reference, k), window_counts(guess, k)


def _share(errors: np.ndarray) -> float:
    return float(errors.mean()) if len(errors) else 0.0
