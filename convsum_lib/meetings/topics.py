"""Divide a meeting into topics, without being told how many."""

import functools
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.features.scaling import standard_scores
from convsum_lib.meetings.topic_cues import cue_scores
from convsum_lib.meetings.topic_features import Columns, gap_features
from convsum_lib.model_file import SHIPPED, Model, load_model
from convsum_lib.text import Tokens, tokenize

KIND = "segmenter"
SHIPPED_SEGMENTER = SHIPPED / "topics.model"

SHORTEST_TOPIC = 150
"""The fewest words between two boundaries: about a minute of talk."""

_MOST_SECTIONS = 50
_ANY_GAP = 0.05  # added to every score, so that a long stretch is cut even where no gap stands out
_SMOOTHING = np.exp(-np.abs(np.arange(-9, 10)) / 3)


@functools.cache
def shipped_segmenter() -> Model:
    """The segmenter that comes with the package."""
    return load_model(SHIPPED_SEGMENTER, KIND)


def segment(table: pd.DataFrame, model: Model | None = None) -> np.ndarray:
    """Each row's topic, numbered from 0 in its conversation. Only ``text`` is needed.

    Small neural networks score each gap from lexical cohesion, speakers, pauses and cue phrases, the evidence
    of Galley et al. (2003), and each peak above the model's threshold is a boundary.

    >>> segment(pd.DataFrame({"text": ["Shall we start?", "Yes."]})).tolist()
    [0, 0]
    """
    model = model or shipped_segmenter()
    return _divide(table, model, functools.partial(peaks, threshold=model.settings["threshold"]))


def sections(table: pd.DataFrame, model: Model | None = None) -> np.ndarray:
    """Like ``segment``, for a reader: about ten sections for an hour's talk and fourteen for two.

    ``segment`` marks only the boundaries that it is sure of, which may leave half an hour under one heading.
    """
    return _divide(table, model or shipped_segmenter(), spread_peaks)


def boundary_scores(meeting: pd.DataFrame, tokens: Tokens, model: Model) -> np.ndarray:
    """For each utterance of one meeting, from 0 to 1, how likely a topic is to start at it or close by."""
    [columns] = gap_features([meeting], tokens, cue_scores(tokens, model.arrays["cues"]))
    return score_gaps(columns, model)


def score_gaps(columns: Columns, model: Model) -> np.ndarray:
    """The ``boundary_scores`` from a meeting's ``gap_features``."""
    features = np.array([columns[name] for name in model.features], dtype=np.float32).T
    inputs = np.ascontiguousarray(standard_scores(features, model.arrays["mean"], model.arrays["scale"]))
    return smooth(np.mean([network.predict(inputs) for network in model.graphs.values()], axis=0))


def smooth(scores: np.ndarray) -> np.ndarray:
    """Average each score with its neighbours', since annotators too disagree by a few utterances."""
    return np.convolve(scores, _SMOOTHING / _SMOOTHING.sum())[len(_SMOOTHING) // 2 :][: len(scores)]


def peaks(scores: np.ndarray, lengths: np.ndarray, threshold: float) -> list[int]:
    """The rows that start a topic: best first, each above the threshold and clear of those already taken.

    >>> peaks(np.array([0.9, 0.1, 0.6, 0.7, 0.1, 0.5]), np.full(6, 100), threshold=0.4)
    [3, 5]
    """
    places = np.cumsum(lengths) - lengths
    free = scores >= threshold
    free[0] = False
    candidates, starts = np.flatnonzero(free), []
    for row in candidates[np.argsort(-scores[candidates], kind="stable")].tolist():
        if free[row]:
            starts.append(row)
            low, high = np.searchsorted(places, places[row] + [1 - SHORTEST_TOPIC, SHORTEST_TOPIC])
            free[low:high] = False
    return sorted(starts)


def numbered(starts: list[int] | np.ndarray, n_rows: int) -> np.ndarray:
    """Each row's topic, given the rows that start one.

    >>> numbered([2], 4).tolist()
    [0, 0, 1, 1]
    """
    return np.cumsum(np.isin(np.arange(n_rows), starts))


def long_meetings(table: pd.DataFrame) -> Iterator[tuple[np.ndarray, pd.DataFrame, Tokens]]:
    """The row numbers, rows and tokens of each conversation that has the words for two topics."""
    table = complete(table)
    for rows in table.groupby("conversation", sort=False).indices.values():
        meeting = table.iloc[rows]
        if len((tokens := tokenize(meeting["text"])).ids) >= 2 * SHORTEST_TOPIC:
            yield rows, meeting, tokens


def _divide(table: pd.DataFrame, model: Model, choose: Callable[..., list[int]]) -> np.ndarray:
    topics = np.zeros(len(table), dtype=np.int64)
    for rows, meeting, tokens in long_meetings(table):
        topics[rows] = numbered(choose(boundary_scores(meeting, tokens, model), tokens.lengths), len(rows))
    return topics


def spread_peaks(scores: np.ndarray, lengths: np.ndarray) -> list[int]:
    """The best gaps one by one, each discounted if it would leave a section shorter than the mean."""
    places, words = np.cumsum(lengths) - lengths, lengths.sum()
    count = min(round(words**0.5 / 10), _MOST_SECTIONS)
    room, least = np.minimum(places, words - places), words / count / 5
    starts: list[int] = []
    while len(starts) + 1 < count and room.max() >= least:
        discount = np.minimum(room * count / words, 1) * (room >= least)
        starts.append(int(np.argmax((scores + _ANY_GAP) * discount)))
        room = np.minimum(room, np.abs(places - places[starts[-1]]))
    return starts
