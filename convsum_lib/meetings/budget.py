"""From scores to a summary of each topic segment, and the scores of the second paper's baselines."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from convsum_lib.features.acoustic import durations, segment_ids, share_before


@dataclass(frozen=True)
class DurationBudget:
    """A ``selection`` for ``evaluate``: each segment's best utterances, to ``coverage`` of its seconds.

    The utterance that crosses the budget is kept, and of equal scores the earlier wins.

    >>> meeting = pd.DataFrame({"conversation": "a", "topic": 0, "start": [0, 1, 4], "end": [1, 4, 10]})
    >>> DurationBudget(0.2)(meeting.assign(score=initial(meeting))).tolist()
    [True, True, False]
    """

    coverage: float = 0.1

    def __call__(self, scored: pd.DataFrame) -> np.ndarray:
        order = np.argsort(-scored["score"].to_numpy(), kind="stable")
        selected = np.empty(len(order), dtype=bool)
        used = share_before(durations(scored)[order], segment_ids(scored)[order])
        selected[order] = used < self.coverage * (1 - 1e-9)  # filled exactly is full, whatever the rounding
        return selected


def initial(meetings: pd.DataFrame) -> np.ndarray:
    """Scores that put each segment's earliest utterances first. The other baseline is ``durations``."""
    return 1 - share_before(durations(meetings), segment_ids(meetings))
