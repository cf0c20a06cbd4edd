"""Intervals and paired tests over folds or meetings."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


def interval(scores: ArrayLike, test_share: float = 0.0) -> tuple[float, float, float]:
    """The mean and the ends of its 95% t interval. Missing scores are left out.

    For cross-validation folds, whose training sets overlap, give ``test_share`` (1/5 for five folds): the
    interval widens by the correction of Nadeau and Bengio (2003).

    >>> [round(end, 2) for end in interval([1, 2, 3])]
    [2.0, -0.48, 4.48]
    """
    mean, error, degrees = _mean_and_error(scores, test_share)
    margin = float(stats.t.ppf(0.975, degrees)) * error
    return mean, mean - margin, mean + margin


def paired_p(first: ArrayLike, second: ArrayLike, test_share: float = 0.0) -> float:
    """The two-sided p of a paired t-test; with ``test_share``, of the corrected resampled t-test."""
    mean, error, degrees = _mean_and_error(np.asarray(first) - np.asarray(second), test_share)
    if error == 0:
        return float(mean == 0)
    return float(2 * stats.t.sf(abs(mean) / error, degrees))


def _mean_and_error(scores: ArrayLike, test_share: float) -> tuple[float, float, int]:
    values = np.asarray(scores, dtype=float)
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return float(values[0]) if len(values) else np.nan, np.nan, 1
    variance = values.var(ddof=1) * (1 / len(values) + test_share / (1 - test_share))
    return float(values.mean()), float(np.sqrt(variance)), len(values) - 1
