"""How far one division of a meeting into topics is from another. Lower is better, and 0 is a match."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from nltk.metrics import segmentation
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


def pk(reference: ArrayLike, guess: ArrayLike) -> float:
    """The share of windows in which only one of the two has a boundary (Beeferman et al. 1999).

    Both give each utterance's topic.

    >>> pk([0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 0, 0, 1, 1, 1])
    0.3333333333333333
    """
    return _error(segmentation.pk, reference, guess)


def windowdiff(reference: ArrayLike, guess: ArrayLike) -> float:
    """The share of windows in which the two count different boundaries (Pevzner and Hearst 2002)."""
    return _error(segmentation.windowdiff, reference, guess)


def boundary_errors(meeting: pd.DataFrame) -> dict[str, float]:
    """A metric for ``evaluate``: the ``selected`` utterances start a topic, and ``topic`` is the truth."""
    reference, guess = meeting["topic"], meeting["selected"].cumsum()
    return {
        "pk": pk(reference, guess),
        "windowdiff": windowdiff(reference, guess),
        "segments": guess.nunique(),
    }


def _error(metric: Callable[[str, str, int], float], reference: ArrayLike, guess: ArrayLike) -> float:
    """NLTK's metrics read a string with a 1 at each gap that is a boundary."""
    if np.shape(reference) != np.shape(guess) or not np.size(reference):
        raise ValueError("both segmentations must cover the same utterances, and at least one")
    theirs, ours = (
        "".join(np.where(np.diff(run_ids(np.asarray(side))), "1", "0").tolist())
        for side in (reference, guess)
    )
    return metric(theirs, ours, window_size(reference)) if theirs else 0.0
