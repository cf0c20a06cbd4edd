"""How well scores rank the summary sentences above the rest."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from convsum_lib.text import has_quote_mark


def auroc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a positive outscores a negative; NaN without both. Unknown labels are left out.

    >>> auroc([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    0.75
    """
    known = np.asarray(labels) >= 0
    positive = np.asarray(labels)[known] == 1
    n_positive, n_negative = positive.sum(), (~positive).sum()
    if not n_positive or not n_negative:
        return np.nan
    ranks = rankdata(np.asarray(scores)[known])
    return float((ranks[positive].sum() - n_positive * (n_positive + 1) / 2) / (n_positive * n_negative))


def unquoted(table: pd.DataFrame) -> np.ndarray:
    """The rows that do not start with ``>``, on which ``auroc_unquoted`` is measured."""
    return ~has_quote_mark(table["text"])
