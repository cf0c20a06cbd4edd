"""Judging a paper's claim from scores over folds or meetings."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from convsum_lib.evaluation.significance import interval, paired_p

HOLDS, FAILS, UNTESTED = "holds", "does not hold", "cannot be tested"


@dataclass(frozen=True)
class Verdict:
    """One claim: what the paper printed, what we measured with its 95% interval, and what follows."""

    claim: str
    printed: str
    ours: str
    verdict: str
    why: str


@dataclass(frozen=True)
class Judge:
    """Tests claims at the level ``alpha``. Give ``test_share`` where the scores come from overlapping folds.

    Examples
    --------
    >>> gaps = pd.Series([0.04, 0.05, 0.06, 0.05])
    >>> Judge(0.05).gap("A beats B", "+0.1", gaps, "above").verdict
    'holds'
    >>> Judge(0.05).gap("A equals B", "0", gaps, "none").verdict
    'does not hold'
    """

    alpha: float
    test_share: float = 0.0

    def gap(
        self,
        claim: str,
        printed: str,
        gaps: pd.Series,
        expected: Literal["above", "below", "none", "not above"],
    ) -> Verdict:
        """Judge a claim that paired differences lie above zero, below it, neither, or at least not above."""
        gaps = gaps.dropna()
        if len(gaps) < 2:
            return untestable(claim, printed, "the run has too few scores to compare")
        p, corrected = (paired_p(gaps, np.zeros(len(gaps)), share) for share in (0, self.test_share))
        found = "none" if p >= self.alpha else "above" if gaps.mean() > 0 else "below"
        holds = found != "above" if expected == "not above" else found == expected
        why = "no significant difference" if found == "none" else f"significantly {found} zero"
        why += f" ({_p(p)})"
        if p < self.alpha <= corrected:
            why += f", but not once the folds' overlap is allowed for ({_p(corrected)})"
        return Verdict(claim, printed, self.spread(gaps, "+.3f"), HOLDS if holds else FAILS, why)

    def level(self, claim: str, printed: str, scores: pd.Series, low: float, high: float) -> Verdict:
        """Judge a claim that the scores' mean lies from ``low`` to ``high``."""
        if not scores.count():
            return untestable(claim, printed, "the run has no such scores")
        mean = scores.mean()
        holds = low <= mean <= high
        why = f"the mean is {'within' if holds else 'outside'} {low:.3g} to {high:.3g}"
        if np.isinf(high - low):
            bound = low if np.isinf(high) else high
            why = f"the mean is {'above' if mean > bound else 'not above'} {bound:.3g}"
        return Verdict(claim, printed, self.spread(scores), HOLDS if holds else FAILS, why)

    def spread(self, scores: pd.Series, spec: str = ".3f") -> str:
        """The mean and its 95% interval, as text."""
        mean, low, high = interval(scores, self.test_share)
        return f"{mean:{spec}}" + ("" if np.isnan(low) else f" ({low:{spec}} to {high:{spec}})")


def untestable(claim: str, printed: str, why: str, ours: str = "") -> Verdict:
    """A claim on which the run has no bearing."""
    return Verdict(claim, printed, ours, UNTESTED, why)


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
