"""The second paper's ``metrics`` for ``evaluate``: each reads one meeting and what is ``selected``."""

import numpy as np
import pandas as pd

from convsum_lib.evaluation.summaries import coverage, rouge
from convsum_lib.features.acoustic import durations, segment_ids, share_before
from convsum_lib.meetings.hmm import long_enough

OPENING = 0.1
"""A segment's opening is this share of its seconds."""


def time_coverage(meeting: pd.DataFrame) -> float:
    """The summary's share of the seconds."""
    return coverage(durations(meeting), meeting["selected"])


def extract_rouge(meeting: pd.DataFrame) -> dict[str, float]:
    """ROUGE against the reference's utterances; ``rouge2`` is an F-measure."""
    texts = meeting["text"]
    found = rouge(
        " ".join(texts[meeting["selected"]].tolist()), " ".join(texts[meeting["label"] == 1].tolist())
    )
    return {f"rouge1_{kind}": found[f"rouge1_{kind}"] for kind in ("recall", "f", "precision")} | {
        "rouge2": found["rouge2_f"]
    }


def openings(meeting: pd.DataFrame, min_seconds: float = 0.25) -> dict[str, float]:
    """Where the picks lie, leaving out the utterances that are too short for the HMM's chain.

    ``in_opening`` is the share of the picks that start in their segment's opening. The others are shares of
    the segments: ``empty`` have no pick, and ``only_opening`` have one unbroken run from the first utterance.
    """
    seconds, segments = durations(meeting), segment_ids(meeting)
    chain = long_enough(seconds, min_seconds)
    early, segments = (share_before(seconds, segments) < OPENING)[chain], segments[chain]
    picked = meeting["selected"].to_numpy()[chain]
    picks = np.split(picked, np.flatnonzero(np.diff(segments)) + 1)
    return {
        "in_opening": coverage(picked, early),
        "only_opening": float(np.mean([own.any() and own[: own.sum()].all() for own in picks])),
        "empty": float(np.mean([not own.any() for own in picks])),
    }
