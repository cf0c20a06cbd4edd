"""Two feature sets past the paper's: both of its sets together, and the 24 normalised by conversation."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from convsum_lib.adaptation.binary import beside
from convsum_lib.features.sets import FeatureSet, conversational, lexical
from convsum_lib.features.conversational import NAMES, conversational_features
from convsum_lib.features.selection import LexicalSelector


class TwoBlocks(TransformerMixin, BaseEstimator):
    """Standardise the first 24 columns, and select among the rest and multiply them by ``weight``.

    Without a ``weight`` it is set so that a sentence's lexical features have, on average, the same sum of
    squares as one standardised feature.
    """

    def __init__(self, k: int = 10_000, min_count: int = 5, weight: float | None = None) -> None:
        self.k = k
        self.min_count = min_count
        self.weight = weight

    def fit(self, X: sparse.csr_array, y: ArrayLike) -> Self:
        """Learn the scaling, the selection and the weight."""
        self.scaler_ = StandardScaler().fit(X[:, : len(NAMES)].toarray())
        self.selector_ = LexicalSelector(self.k, self.min_count)
        per_sentence = self.selector_.fit_transform(X[:, len(NAMES) :], y).nnz / X.shape[0]
        self.weight_ = max(per_sentence, 1) ** -0.5 if self.weight is None else self.weight
        return self

    def transform(self, X: sparse.csr_array) -> sparse.csr_array:
        """The two blocks side by side."""
        few, many = X[:, : len(NAMES)].toarray(), X[:, len(NAMES) :]
        return beside(self.scaler_.transform(few), self.weight_ * self.selector_.transform(many))


def both(k: int = 10_000, min_count: int = 5, weight: float | None = None) -> FeatureSet:
    """The conversational features beside the best ``k`` lexical ones, weighted as in ``TwoBlocks``."""
    extract = partial(_side_by_side, conversational().extract, lexical(k, min_count).extract)
    return FeatureSet(extract, TwoBlocks(k, min_count, weight))


def normalised() -> FeatureSet:
    """The 24 features, each standardised within its own conversation. Nothing is learned."""
    return FeatureSet(_normalised, FunctionTransformer())


def within_conversation(features: pd.DataFrame, conversation: pd.Series) -> pd.DataFrame:
    """Each value in standard deviations from its conversation's mean, or 0 where it never varies.

    >>> lengths = pd.DataFrame({"words": [2, 4, 10, 30, 7]})
    >>> within_conversation(lengths, pd.Series(list("aabbc")))["words"].tolist()
    [-1.0, 1.0, -1.0, 1.0, 0.0]
    """
    groups = features.groupby(conversation)
    deviation = groups.transform("std", ddof=0)
    return ((features - groups.transform("mean")) / deviation.where(deviation > 1e-9)).fillna(0)


def _side_by_side(
    first: Callable[..., Any], second: Callable[..., Any], table: pd.DataFrame, rows: np.ndarray
) -> Any:
    return beside(first(table, rows), second(table, rows))


def _normalised(table: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    return within_conversation(conversational_features(table), table["conversation"]).to_numpy()[rows]
