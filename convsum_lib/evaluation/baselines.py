"""Scorers that learn nothing. A system that does not beat them has shown nothing."""

import numpy as np
import pandas as pd

from convsum_lib.text import tokenize


def length(table: pd.DataFrame) -> np.ndarray:
    """The longest sentences first. A mark such as ``>`` is not a word."""
    return tokenize(table["text"]).lengths.astype(float)


def first(table: pd.DataFrame) -> np.ndarray:
    """Each conversation's opening first."""
    return 1 / (1 + table.groupby("conversation", sort=False).cumcount().to_numpy())


def last(table: pd.DataFrame) -> np.ndarray:
    """Each conversation's end first."""
    return first(table.iloc[::-1])[::-1]


def random(table: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """Any order."""
    return np.random.default_rng(seed).random(len(table))


BASELINES = {"length": length, "first": first, "random": random}
