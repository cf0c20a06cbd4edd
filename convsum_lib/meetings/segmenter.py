"""The topic segmenter as a system for ``evaluate``."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from convsum_lib.meetings.topic_cues import cue_scores
from convsum_lib.meetings.topic_features import gap_features
from convsum_lib.meetings.topic_training import FORMS, train_segmenter
from convsum_lib.meetings.topics import long_meetings, peaks, score_gaps, shipped_segmenter, spread_peaks

_VARIANTS = {
    "": "complete",
    "-no-times": "no times",
    "-no-speakers": "no speakers",
    "-text-only": "text only",
}


class Segmenter(BaseEstimator):
    """Selects the utterances that start a new topic. It learns from a table's ``topic``, and needs no label.

    ``score`` gives a column for each variant: ``""`` on the complete transcript, ``-no-times``,
    ``-no-speakers`` and ``-text-only`` with less, and ``-sections`` for the finer cut of ``topics.sections``.

    Parameters
    ----------
    shipped : bool, default=False
        Use the package's model, and learn nothing.
    threshold : float, optional
        The score that a boundary needs; by default the one chosen in training.
    random_state : int, optional
        Seeds the training; 0 if left open.
    """

    def __init__(
        self, shipped: bool = False, threshold: float | None = None, random_state: int | None = None
    ) -> None:
        self.shipped = shipped
        self.threshold = threshold
        self.random_state = random_state

    @property
    def uses(self) -> tuple[str, ...]:
        """What ``evaluate`` gives it to learn from."""
        return () if self.shipped else ("target",)

    def fit(self, meetings: pd.DataFrame) -> Self:
        """Set ``model_``, which ``topics.segment`` takes."""
        model = shipped_segmenter() if self.shipped else train_segmenter(meetings, self.random_state or 0)
        chosen = {} if self.threshold is None else {"threshold": self.threshold}
        self.model_ = replace(model, settings=model.settings | chosen)
        return self

    def score(self, meetings: pd.DataFrame) -> pd.DataFrame:
        """For each utterance and variant, whether a boundary comes before it."""
        model = self.model_
        starts = {name: np.zeros(len(meetings), dtype=bool) for name in [*_VARIANTS, "-sections"]}
        for rows, meeting, tokens in long_meetings(meetings):
            forms = [FORMS[form](meeting) for form in _VARIANTS.values()]
            features = gap_features(forms, tokens, cue_scores(tokens, model.arrays["cues"]))
            scores = {name: score_gaps(one, model) for name, one in zip(_VARIANTS, features, strict=True)}
            for name, score in scores.items():
                starts[name][rows[peaks(score, tokens.lengths, model.settings["threshold"])]] = True
            starts["-sections"][rows[spread_peaks(scores[""], tokens.lengths)]] = True
        return pd.DataFrame(starts, meetings.index)
