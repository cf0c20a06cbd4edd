"""Means with intervals, and the one test of whether a system is better than another."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from convsum_lib.errors import InputError

BETTER, WORSE, INCONCLUSIVE = "better", "worse", "inconclusive"
LOWER_IS_BETTER = ("pk", "windowdiff", "seconds")


def per_fold(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each system, seed and fold, whose ``auroc`` is over all the fold's sentences.

    Columns of text that you have added, such as ``features``, are kept, and so tell systems apart.
    """
    labels = scores.select_dtypes(exclude="floating").columns.drop("conversation")
    pooled = [name for name in scores if name.startswith("fold_") or name == "seconds"]
    folds = scores[[*labels, *pooled]].drop_duplicates(list(labels))
    return folds.rename(columns=lambda name: name.removeprefix("fold_")).reset_index(drop=True)


def average(scores: pd.DataFrame, metric: str = "auroc", by: str | Sequence[str] = "system") -> pd.DataFrame:
    """Each system's ``mean`` with its 95% interval, from ``low`` to ``high``; ``compare`` says over what.

    >>> folds = pd.DataFrame({"system": "a", "seed": 0, "fold": [0, 1, 2], "auroc": [0.7, 0.8, 0.9]})
    >>> average(folds).round(2).values.tolist()
    [['a', 0.8, 0.41, 1.19]]
    """
    by = [by] if isinstance(by, str) else list(by)
    rows = [
        (*key, *interval(*_by_unit(part, metric))[:3])
        for key, part in scores.groupby(by, sort=False, dropna=False)
    ]
    return pd.DataFrame(rows, columns=[*by, "mean", "low", "high"])


def compare(
    scores: pd.DataFrame,
    against: str | None = None,
    metric: str = "auroc",
    by: str | Sequence[str] = (),
    system: str = "system",
) -> pd.DataFrame:
    """Every system's paired difference from the one called ``against``, or else that of every pair.

    The pairs are conversations, each with its mean over the seeds. For a ``fold_`` metric, or a table
    without conversations, they are folds, whose training sets overlap: the interval allows for that (Nadeau
    and Bengio 2003). ``by`` names columns to compare within, and ``system`` the column of the systems.

    Returns
    -------
    DataFrame
        ``difference``, its 95% interval from ``low`` to ``high``, ``p``, and the ``verdict``: "better" or
        "worse" if the interval lies on one side of zero, else "inconclusive". ``p_paper`` is that of the
        plain paired t-test, which papers often report, and decides nothing.

    Examples
    --------
    >>> scores = pd.DataFrame({"system": list("aaabbb"), "conversation": list("xyzxyz")})
    >>> compare(scores.assign(auroc=[0.9, 0.8, 0.7, 0.8, 0.69, 0.61]), "b").verdict.tolist()
    ['better']
    """
    by = [by] if isinstance(by, str) else list(by)
    if against is not None and against not in set(scores[system]):
        raise InputError(f"no system {against!r} to compare with; there are {list(scores[system].unique())}")
    rows = []
    for key, part in scores.groupby(by, sort=False) if by else [((), scores)]:
        units = {name: _by_unit(own, metric) for name, own in part.groupby(system, sort=False)}
        pairs = [(name, against) for name in units if name != against and against in units]
        for name, other in combinations(units, 2) if against is None else pairs:
            gaps = units[name][0] - units[other][0]
            mean, low, high, p = interval(gaps, units[name][1])
            gain = (-high, -low) if metric in LOWER_IS_BETTER else (low, high)
            verdict = BETTER if gain[0] > 0 else WORSE if gain[1] < 0 else INCONCLUSIVE
            rows.append((*key, name, other, mean, low, high, p, interval(gaps)[3], verdict))
    columns = [*by, system, "against", "difference", "low", "high", "p", "p_paper", "verdict"]
    return pd.DataFrame(rows, columns=columns)


def in_words(gap: pd.Series) -> str:
    """A row of ``compare``, for a sentence.

    >>> in_words(pd.Series({"difference": 0.02, "low": -0.01, "high": 0.05, "verdict": "inconclusive"}))
    '+0.020 (-0.010 to +0.050: **inconclusive**)'
    """
    if np.isnan(gap["low"]):
        return "unknown (too few folds have a score)"
    if max(-gap["low"], gap["high"]) < 0.0005:
        return "0.000 (the same to three decimals)"
    return f"{gap['difference']:+.3f} ({gap['low']:+.3f} to {gap['high']:+.3f}: **{gap['verdict']}**)"


def interval(scores: ArrayLike, overlap: float = 0.0) -> tuple[float, float, float, float]:
    """The mean, the ends of its 95% t interval, and the two-sided p of its being zero. NaNs are left out.

    For cross-validation folds, ``overlap`` is the size of a test fold over that of its training set.

    >>> [round(value, 2) for value in interval([1, 2, 3])]
    [2.0, -0.48, 4.48, 0.07]
    """
    values = np.asarray(scores, dtype=float)
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return float(values[0]) if len(values) else np.nan, np.nan, np.nan, np.nan
    mean, error = float(values.mean()), float(np.sqrt(values.var(ddof=1) * (1 / len(values) + overlap)))
    t = stats.t(len(values) - 1)
    margin = float(t.ppf(0.975)) * error
    return mean, mean - margin, mean + margin, float(2 * t.sf(abs(mean) / error) if error else mean == 0)


def _by_unit(scores: pd.DataFrame, metric: str) -> tuple[pd.Series, float]:
    """One system's metric for each conversation or fold, and the folds' overlap."""
    if metric not in scores:
        raise InputError(f"no metric {metric!r} among {list(scores.select_dtypes('floating'))}")
    named = [name for name in ("conversation", "meeting") if name in scores]
    if named and not metric.startswith("fold_"):
        return scores.groupby([*scores.columns.intersection(["corpus"]), named[0]])[metric].mean(), 0.0
    keys = [name for name in ("seed", "repeat", "fold") if name in scores]
    return scores.groupby(keys)[metric].mean(), 1 / max(scores["fold"].nunique() - 1, 1)
