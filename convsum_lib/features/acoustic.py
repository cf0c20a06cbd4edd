"""The length, position and acoustic feature sets of Waxmonsky and Levow's Table 1."""

import numpy as np
import pandas as pd

from convsum_lib.conversations import run_ids
from convsum_lib.text import word_counts

PROSODY = [f"{measure}_{name}" for measure in ("pitch", "intensity") for name in ("min", "max", "mean")]
"""The table's columns that the acoustic set is made from."""

_SHORTEST = 0.01  # seconds; keeps the speaking rate finite where a transcript gives no duration


def segment_ids(meetings: pd.DataFrame) -> np.ndarray:
    """For each utterance, the number of its topic segment, counted through all the meetings."""
    return run_ids(meetings["conversation"], meetings["topic"])


def durations(meetings: pd.DataFrame) -> np.ndarray:
    """Each utterance's seconds."""
    return np.maximum(meetings["end"].to_numpy() - meetings["start"].to_numpy(), _SHORTEST)


def share_before(seconds: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """For each utterance, the share of its segment's seconds that the rows before it take up.

    >>> share_before(np.array([1.0, 3.0, 4.0, 2.0]), np.array([0, 0, 0, 1])).tolist()
    [0.0, 0.125, 0.5, 0.0]
    """
    by_segment = pd.Series(seconds).groupby(segments)
    return ((by_segment.cumsum() - seconds) / by_segment.transform("sum")).to_numpy()


def nonlexical_features(meetings: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The sets ``length`` and ``pos``, and ``acoustic`` if there is prosody. Missing values stay NaN."""
    seconds, words = durations(meetings), word_counts(meetings["text"])
    sets = {
        "length": {"words": words, "seconds": seconds, "rate": words / seconds},
        "pos": {"position": share_before(seconds, segment_ids(meetings))},
    }
    prosody = meetings.reindex(columns=PROSODY).dropna(axis="columns", how="all")
    for measure in ("pitch", "intensity"):
        if f"{measure}_min" in prosody and f"{measure}_max" in prosody:
            prosody[f"{measure}_range"] = prosody[f"{measure}_max"] - prosody[f"{measure}_min"]
    if not prosody.empty:
        sets["acoustic"] = prosody.sort_index(axis="columns")
    return {name: pd.DataFrame(columns, index=meetings.index) for name, columns in sets.items()}
