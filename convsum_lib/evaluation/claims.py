"""A paper's claim, set against the interval that we measured for it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

HOLDS, FAILS, INCONCLUSIVE = "holds", "does not hold", "inconclusive"
OTHER_REFERENCES, UNTESTED = "not on these references", "cannot be tested"
VERDICTS = (HOLDS, FAILS, INCONCLUSIVE, OTHER_REFERENCES, UNTESTED)


class Claim(NamedTuple):
    """What the paper printed, what we measured with its 95% interval, and what follows."""

    claim: str
    printed: str
    ours: str
    verdict: str
    why: str

    def on_other_references(self, why: str) -> "Claim":
        """The same claim, where a failure may be due to our reference labels and not to the method."""
        return self._replace(verdict=OTHER_REFERENCES, why=why) if self.verdict == FAILS else self


def judge(claim: str, printed: str, found: pd.Series, low: float = -np.inf, high: float = np.inf) -> Claim:
    """Judge the claim that a quantity lies from ``low`` to ``high``, by a row of ``average`` or ``compare``.

    It holds if the whole interval lies inside, does not if it lies outside, and is otherwise inconclusive.
    "A beats B" is ``low=0``; "A is no better than B" needs a margin, such as ``high=0.01``.

    >>> judge("A beats B", "+0.1", pd.Series({"difference": 0.02, "low": -0.01, "high": 0.05}), low=0).verdict
    'inconclusive'
    """
    kind = "difference" if "difference" in found else "mean"
    if np.isnan(found["low"]):
        return untestable(claim, printed, "the run has too few scores")
    spec = "+.3f" if kind == "difference" else ".3f"
    ours = f"{found[kind]:{spec}} ({found['low']:{spec}} to {found['high']:{spec}})"
    claimed = f"above {low:.3g}" if np.isinf(high) else f"below {high:.3g}"
    claimed = f"from {low:.3g} to {high:.3g}" if np.isfinite(high - low) else claimed
    if low < found["low"] and found["high"] < high:
        verdict, share = HOLDS, "all"
    elif found["high"] <= low or high <= found["low"]:
        verdict, share = FAILS, "none"
    else:
        verdict, share = INCONCLUSIVE, "part"
    return Claim(claim, printed, ours, verdict, f"{share} of the interval lies {claimed}")


def untestable(claim: str, printed: str, why: str, ours: str = "") -> Claim:
    """A claim on which the run has no bearing."""
    return Claim(claim, printed, ours, UNTESTED, why)


def tally(verdicts: Iterable[str]) -> str:
    """The claims counted by verdict, for a sentence.

    >>> tally([HOLDS, INCONCLUSIVE, HOLDS])
    '3 claims (holds: 2; inconclusive: 1)'
    """
    counts = Counter(verdicts)
    parts = [f"{verdict}: {counts[verdict]}" for verdict in VERDICTS if counts[verdict]]
    return f"{counts.total()} claims ({'; '.join(parts)})"
