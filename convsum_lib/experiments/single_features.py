"""What each feature, and each lexical family, is worth alone."""

import numpy as np
import pandas as pd

from convsum_lib.evaluation.ranking import auroc
from convsum_lib.evaluation.significance import interval
from convsum_lib.features.lexical import FAMILIES, Lexical


def feature_aurocs(table: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """Each feature's auROC within a conversation: the mean over conversations, and its 95% interval.

    ``table`` may be a part of the rows that ``features`` describes.
    """
    values, labels = features.loc[table.index].to_numpy(), table["label"].to_numpy()
    conversations = table.groupby("conversation").indices.values()
    scores = np.array([[auroc(labels[rows], column) for column in values[rows].T] for rows in conversations])
    intervals = pd.DataFrame([interval(column) for column in scores.T], columns=["auroc", "low", "high"])
    return intervals.assign(feature=features.columns)[["feature", "auroc", "low", "high"]]


def family_sizes(lexical: Lexical, columns: dict[str, np.ndarray]) -> pd.DataFrame:
    """How many features of each family (the rows) are in each named set of columns."""
    sizes = {name: pd.Series(lexical.family[chosen]).value_counts() for name, chosen in columns.items()}
    return pd.DataFrame(sizes).reindex(list(FAMILIES)).fillna(0).astype(int).rename_axis("family")
