"""What can be seen at the gap before each utterance: words, speakers, silences and cue phrases."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from convsum_lib.meetings.cohesion import Occurrences
from convsum_lib.text import Tokens

Columns = dict[str, np.ndarray]

REACHES = (30, 120, 480)
"""How far cohesion looks, in words: about ten seconds, forty seconds and three minutes of talk."""

_FAR = 2_000  # words, past which the distance to an end of the meeting tells nothing more


def gap_features(meetings: Iterable[pd.DataFrame], tokens: Tokens, cues: np.ndarray) -> Iterator[Columns]:
    """The features of one meeting that has words, named by family; NaN where it lacks times or speakers.

    ``meetings`` are its forms, with the same words. Distances are in words, which unlike utterances mean the
    same in every kind of transcript.
    """
    gaps, speakers = _Gaps(tokens.lengths), dict[bytes, Columns]()
    text = _named(cohesion=_cohesion(tokens, gaps), cues=_cues(cues, gaps), layout=_layout(gaps))
    for meeting in meetings:
        speaker = pd.factorize(meeting["speaker"])[0]
        if (key := speaker.tobytes()) not in speakers:
            speakers[key] = _speakers(speaker, gaps, cues)
        yield _named(speakers=speakers[key], times=_times(meeting, gaps)) | text


def _named(**families: Columns) -> Columns:
    return {f"{family}: {name}": columns[name] for family, columns in families.items() for name in columns}


def content_words(tokens: Tokens) -> Occurrences:
    """The content words that recur, cut to five letters as in the shipped model; frequent ones weigh less."""
    places = np.flatnonzero(tokens.is_content[tokens.ids])
    stems = np.array([word.removesuffix("s")[:5] for word in tokens.vocabulary], dtype=object)
    items = pd.factorize(stems)[0][tokens.ids[places]]
    counts = np.bincount(items)[items]
    recurs = counts > 1
    weights = np.log1p(len(tokens.ids) / 200 / counts[recurs])
    return Occurrences(items[recurs], places[recurs], weights, _Gaps(tokens.lengths).places)


class _Gaps:
    """Sums and means over the utterances within ``reach`` words after each gap, or before it if negative."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.lengths, self.places = lengths, np.cumsum(lengths) - lengths
        self._rows = np.arange(len(lengths))
        self._edges: dict[int, np.ndarray] = {}

    def sum(self, values: np.ndarray, reach: int) -> np.ndarray:
        sums = np.concatenate([[0], np.cumsum(values)])
        return (sums[self._edge(reach)] - sums[:-1]) * np.sign(reach)

    def mean(self, values: np.ndarray, reach: int) -> np.ndarray:
        return self.sum(values, reach) / np.maximum(np.abs(self._edge(reach) - self._rows), 1)

    def around(self, values: np.ndarray, reach: int) -> np.ndarray:
        both = self.sum(values, -reach) + self.sum(values, reach)
        return both / (self._edge(reach) - self._edge(-reach))

    def shift(self, values: np.ndarray, step: int) -> np.ndarray:
        return values.take(self._rows + step, mode="clip")

    def _edge(self, reach: int) -> np.ndarray:
        if reach not in self._edges:
            edge = np.searchsorted(self.places, self.places + reach)
            self._edges[reach] = edge if reach > 0 else np.minimum(edge, self.shift(self._rows, -1))
        return self._edges[reach]


def _cohesion(tokens: Tokens, gaps: _Gaps) -> Columns:
    words, columns = content_words(tokens), {}
    for reach in REACHES:
        cosine = columns[f"cosine {reach}"] = words.cosine(reach)
        columns[f"dip {reach}"] = cosine / (gaps.around(cosine, 2 * reach) + 0.01)
        columns[f"near dip {reach}"] = cosine / (gaps.around(cosine, reach // 3) + 0.01)
        columns[f"slope {reach}"] = gaps.mean(cosine, reach // 2) - gaps.mean(cosine, -reach // 2)
    earlier, later = words.echoes(400)
    trend = (later - earlier) / (later + earlier + words.weights)  # 1 where a word arrives, -1 as it leaves
    ones = np.ones(len(trend))
    for reach in (15, 80):
        columns[f"arriving {reach}"] = words.after(1 + trend, reach) / (words.after(ones, reach) + 1e-9)
        columns[f"leaving {reach}"] = words.before(1 - trend, reach) / (words.before(ones, reach) + 1e-9)
    return columns


def _speakers(speaker: np.ndarray, gaps: _Gaps, cues: np.ndarray) -> Columns:
    talk, columns = Occurrences(speaker, gaps.places, gaps.lengths.astype(float), gaps.places), {}
    for reach in REACHES:
        cosine = columns[f"cosine {reach}"] = talk.cosine(reach)
        columns[f"dip {reach}"] = cosine - gaps.around(cosine, reach)
    for reach in (20, 300):
        earlier, later = talk.echoes(reach)
        columns[f"held before {reach}"], columns[f"held after {reach}"] = earlier / reach, later / reach
    change = columns["change"] = np.diff(speaker, prepend=-1) != 0
    columns["changes before"], columns["changes after"] = gaps.mean(change, -50), gaps.mean(change, 50)
    columns["share"] = np.bincount(speaker, gaps.lengths)[speaker] / gaps.lengths.sum()
    openings = np.bincount(speaker, np.exp(2 * (cues[:, 0] - cues[:, 0].max())))
    columns["chair"] = openings[speaker] / openings.max()
    return _if_known(bool(speaker.any()), columns)


def _times(meeting: pd.DataFrame, gaps: _Gaps) -> Columns:
    untimed = np.full(len(meeting), np.nan)
    start, end = (np.asarray(meeting.get(name, untimed), dtype=float) for name in ("start", "end"))
    pause = np.nan_to_num(start - gaps.shift(np.fmax.accumulate(end), -1)).clip(-5, 10)
    pause[0] = 0
    silence = np.maximum(pause, 0)
    silence /= silence.mean() + 0.05
    columns = {f"pause {step:+}": gaps.shift(pause, step) for step in (-1, 0, 1)}
    columns["silence"], columns["word time"] = silence, (end - start) / (gaps.lengths + 1)
    for reach in (-50, -10, 10, 50):
        columns[f"silence {reach:+}"] = gaps.sum(silence, reach)
    for reach in (-50, 50):
        columns[f"overlap {reach:+}"] = gaps.mean(pause < 0, reach)
    # Captions that follow each other without a break, and times to the minute, say nothing of pauses.
    return _if_known(np.mean(pause > 0.05) > 0.1, columns)


def _cues(cues: np.ndarray, gaps: _Gaps) -> Columns:
    first, opening, closing = cues.T
    columns = {f"first {step:+}": gaps.shift(first, step) for step in range(-2, 3)}
    for name, cue, step in [("opening", opening, 1), ("closing", closing, -1)]:
        columns[name], columns[f"{name} {step:+}"] = cue, gaps.shift(cue, step)
        for reach in (-60, -15, 15, 60):
            columns[f"{name} sum {reach:+}"] = gaps.sum(cue, reach)
    return columns


def _layout(gaps: _Gaps) -> Columns:
    length = gaps.lengths / gaps.lengths.mean()
    columns = {f"length {step:+}": gaps.shift(length, step) for step in (-1, 0, 1)}
    for reach in (-100, -15, 15, 100):
        columns[f"mean length {reach:+}"] = gaps.mean(length, reach)
    columns["from start"] = np.minimum(gaps.places, _FAR)
    columns["to end"] = np.minimum(gaps.lengths.sum() - gaps.places, _FAR)
    return columns


def _if_known(known: bool | np.bool, columns: Columns) -> Columns:
    missing = np.full(len(next(iter(columns.values()))), np.nan)
    return {name: values if known else missing for name, values in columns.items()} | {
        "known": np.full(len(missing), known)
    }
