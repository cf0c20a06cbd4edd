"""Waxmonsky and Levow's two passes as one system for ``evaluate``."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from convsum_lib.cache import cached
from convsum_lib.errors import InputError
from convsum_lib.features.acoustic import nonlexical_features
from convsum_lib.meetings.budget import DurationBudget
from convsum_lib.meetings.hmm import SummaryHmm
from convsum_lib.meetings.ranker import SvmRanker
from convsum_lib.meetings.words import WordFeatures


class SvmHmm(BaseEstimator):
    """An SVM scores each utterance alone, and an HMM reads those scores in order, one segment at a time.

    A table needs ``start``, ``end`` and ``topic``. ``score`` gives a column for each variant:

    - ``svm``: the posteriors;
    - ``svm+hmm-ranked``: each utterance's chance of "summary" given its whole segment.

    With a ``coverage``, the HMM's own selections follow:

    - ``svm+hmm``: as the paper specifies it, within ``bounds``;
    - ``svm+hmm-equal``: in each segment as long as the SVM's summary at that coverage;
    - ``svm+hmm-unconstrained``: plain Viterbi.

    Parameters
    ----------
    features : str, default="length+pos"
        Some of the paper's sets ``length``, ``pos`` and ``acoustic``, and our ``lexical``, joined by ``+``.
    svm : SvmRanker, optional
        The first pass.
    coverage : float, optional
        The share of each segment's seconds that the SVM's summary takes.
    bounds : tuple of float, default=(0, 0.2)
        The least and the greatest share that ``svm+hmm`` takes.
    min_seconds, steps
        As in ``SummaryHmm`` and its ``select``.
    random_state : int, optional
        Seeds the SVM; 0 if left open.
    """

    def __init__(
        self,
        features: str = "length+pos",
        svm: SvmRanker | None = None,
        coverage: float | None = None,
        bounds: tuple[float, float] = (0, 0.2),
        min_seconds: float = 0.25,
        steps: int = 5000,
        random_state: int | None = None,
    ) -> None:
        self.features = features
        self.svm = svm
        self.coverage = coverage
        self.bounds = bounds
        self.min_seconds = min_seconds
        self.steps = steps
        self.random_state = random_state

    def fit(self, meetings: pd.DataFrame) -> Self:
        """Learn both passes from the utterances whose label is known."""
        labels = meetings["label"].to_numpy()
        self.words_ = WordFeatures() if "lexical" in self.features.split("+") else None
        matrix = self._matrix(meetings, self.words_.fit_transform(meetings) if self.words_ else None)
        svm = clone(self.svm or SvmRanker()).set_params(random_state=self.random_state or 0)
        self.svm_ = _fitted(svm, matrix[labels >= 0], labels[labels >= 0])
        self.hmm_ = SummaryHmm.fit(meetings, self.min_seconds)
        return self

    def score(self, meetings: pd.DataFrame) -> pd.DataFrame:
        """A row for each utterance and a column for each variant."""
        matrix = self._matrix(meetings, self.words_.transform(meetings) if self.words_ else None)
        posteriors, hmm = self.svm_.predict_proba(matrix)[:, 1], self.hmm_
        variants = {"svm": posteriors, "svm+hmm-ranked": hmm.scores(meetings, posteriors)}
        if self.coverage is not None:
            rival = DurationBudget(self.coverage)(meetings.assign(score=posteriors))
            variants["svm+hmm-equal"] = hmm.select_like(meetings, posteriors, rival, self.steps)
            variants["svm+hmm"] = hmm.select(meetings, posteriors, *self.bounds, self.steps)
            variants["svm+hmm-unconstrained"] = hmm.most_likely(meetings, posteriors)
        return pd.DataFrame(variants, index=meetings.index)

    def _matrix(self, meetings: pd.DataFrame, lexical: np.ndarray | None) -> np.ndarray:
        sets: dict[str, Any] = nonlexical_features(meetings) | {"lexical": lexical}
        for name in self.features.split("+"):
            if name not in sets:
                raise InputError(f"no feature set {name!r} for these meetings; there are {', '.join(sets)}")
        return np.column_stack([sets[name] for name in self.features.split("+")])


@cached
def _fitted(svm: SvmRanker, X: np.ndarray, y: np.ndarray) -> SvmRanker:
    """Kept apart, so that a change to the HMM refits no SVM."""
    return svm.fit(X, y)
