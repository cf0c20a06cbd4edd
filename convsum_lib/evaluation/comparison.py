"""Means and paired tests of methods that were run on the same repeated folds."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from convsum_lib.evaluation.significance import interval, paired_p


def summary(
    table: pd.DataFrame, by: Sequence[str] = ("features", "method"), metric: str = "auroc"
) -> pd.DataFrame:
    """The ``mean``, ``low``, ``high`` and ``sd`` of each group's folds.

    The 95% interval is corrected for the overlap of the training sets.

    >>> folds = pd.DataFrame({"method": "a", "fold": [0, 1, 2], "auroc": [0.7, 0.8, 0.9]})
    >>> summary(folds, ["method"]).round(2).values.tolist()
    [['a', 0.8, 0.41, 1.19, 0.1]]
    """
    rows = [
        (*key, *interval(part[metric], _test_share(part)), part[metric].std())
        for key, part in table.groupby(list(by), sort=False)
    ]
    return pd.DataFrame(rows, columns=[*by, "mean", "low", "high", "sd"])


def paired_tests(table: pd.DataFrame, against: str | None = None, metric: str = "auroc") -> pd.DataFrame:
    """Within each feature set, test every method ``against`` one, or else all pairs.

    ``p`` is the paper's paired t-test, which takes the folds to be independent. ``p_corrected``, and the
    interval of the ``difference``, allow for their overlap (Nadeau and Bengio 2003).
    """
    rows = []
    for features, part in table.groupby("features", sort=False):
        scores = part.pivot(index=["repeat", "fold"], columns="method", values=metric)
        methods, share = part["method"].unique(), _test_share(part)
        if against is None:
            pairs = [(second, first) for first, second in combinations(methods, 2)]
        else:
            pairs = [(method, against) for method in methods if method != against and against in scores]
        for method, other in pairs:
            ours, theirs = scores[method], scores[other]
            tests = paired_p(ours, theirs), paired_p(ours, theirs, share)
            rows.append((features, method, other, *interval(ours - theirs, share), *tests))
    return pd.DataFrame(
        rows, columns=["features", "method", "against", "difference", "low", "high", "p", "p_corrected"]
    )


def _test_share(table: pd.DataFrame) -> float:
    return 1 / max(table["fold"].nunique(), 2)
