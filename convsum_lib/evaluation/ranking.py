"""How well scores rank the summary sentences above the rest."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from convsum_lib.text import has_quote_mark


def auroc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a positive outscores a negative; NaN without both. Unknown labels are left out.

    >>> auroc([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    0.75
    """
    labels, scores = np.asarray(labels), np.asarray(scores, dtype=float)
    positives, negatives = scores[labels == 1], np.sort(scores[(labels >= 0) & (labels != 1)])
    if not len(positives) or not len(negatives) or np.isnan(scores[labels >= 0]).any():
        return np.nan
    below, not_above = np.searchsorted(negatives, positives), np.searchsorted(negatives, positives, "right")
    return float((below + not_above).sum() / (2 * len(positives) * len(negatives)))


def unquoted(table: pd.DataFrame) -> np.ndarray:
    """The rows that do not start with ``>``, on which ``auroc_unquoted`` is measured."""
    return ~has_quote_mark(table["text"])
