"""From scores to a summary of each topic segment, and the scores of the baselines."""

import numpy as np
import pandas as pd

from convsum_lib.features.acoustic import durations, segment_ids, share_before


def take_best(meetings: pd.DataFrame, scores: np.ndarray, coverage: float) -> np.ndarray:
    """Select each segment's best utterances until they fill ``coverage`` of its seconds.

    The utterance that crosses the budget is kept, and of equal scores the earlier wins.
    """
    order = np.argsort(-scores, kind="stable")
    selected = np.empty(len(order), dtype=bool)
    used = share_before(durations(meetings)[order], segment_ids(meetings)[order])
    selected[order] = used < coverage * (1 - 1e-9)  # a budget filled exactly is full, whatever the rounding
    return selected


def baseline_scores(meetings: pd.DataFrame, seed: int = 0) -> dict[str, np.ndarray]:
    """Scores that need no training: by chance, earliest in the segment, and longest in seconds."""
    seconds = durations(meetings)
    return {
        "random": np.random.default_rng(seed).random(len(meetings)),
        "initial": 1 - share_before(seconds, segment_ids(meetings)),
        "longest": seconds,
    }
