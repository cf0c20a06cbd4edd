"""Cross-validation folds that keep conversations, and groups of them, whole."""

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from convsum_lib.errors import InputError


def fold_groups(table: pd.DataFrame) -> np.ndarray:
    """For each row, the number of what must stay together: its ``group``, or else its conversation."""
    names = table["conversation"].astype("str")
    if "group" in table:  # a conversation stays whole even where its rows name different groups
        group = table["group"].astype("string").replace("", None).groupby(names.to_numpy()).transform("first")
        names = ("group " + group).fillna(names)
    return pd.factorize(names)[0]


def folds(table: pd.DataFrame, n_folds: int = 5, seed: int = 0) -> list[tuple[np.ndarray, np.ndarray]]:
    """The row numbers to train and to test on in each fold. Fewer groups than folds give a fold each."""
    groups = fold_groups(table)
    n_groups = groups.max(initial=-1) + 1
    if n_groups < 2:
        raise InputError("cross-validation needs at least two conversations, in different groups")
    splitter = GroupKFold(min(n_folds, n_groups), shuffle=True, random_state=seed)
    return list(splitter.split(groups, groups=groups))
