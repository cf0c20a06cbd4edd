"""Choosing lexical features: the five-occurrence cut, then the top k by mutual information."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import xlogy
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from convsum_lib.conversations import UNKNOWN


def mutual_information(X: Any, y: ArrayLike) -> np.ndarray:
    """In nats, how much each column's presence (a value above 0) tells of the label, where that is known.

    >>> mutual_information(np.array([[1, 1], [1, 0], [0, 1], [0, 0]]), [1, 1, 0, 0]).round(3).tolist()
    [0.693, 0.0]
    """
    X, y = sparse.csr_array(X), np.asarray(y)
    positive, negative = y == 1, (y != 1) & (y != UNKNOWN)
    n_positive, n_negative = positive.sum(), negative.sum()
    present = sparse.csr_array(((X.data > 0).astype(float), X.indices, X.indptr), shape=X.shape)
    in_positive, in_negative = positive @ present, negative @ present
    without = _impurity(n_positive - in_positive, n_negative - in_negative)
    gain = _impurity(n_positive, n_negative) - (_impurity(in_positive, in_negative) + without)
    return np.maximum(gain, 0) / max(n_positive + n_negative, 1)


def _impurity(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """The entropy of the label in a group of sentences, times their number."""
    total = positive + negative
    return xlogy(total, total) - (xlogy(positive, positive) + xlogy(negative, negative))


class LexicalSelector(TransformerMixin, BaseEstimator):
    """Keep the frequent features that tell most of the label, as 1 or 0 (Sandu et al. 2010, 3.2 and 4.1).

    Fit it on just the rows that a method may train on. Rows labelled -1 count towards ``min_count`` only.

    Parameters
    ----------
    k : int
        How many features to keep, at most.
    min_count : int
        How many times a feature must occur.

    Attributes
    ----------
    columns_ : ndarray
        The kept columns, the most informative first. The output is in this order.
    scores_ : ndarray
        Their mutual information with the label, in nats.

    Examples
    --------
    >>> counts = np.array([[1, 2, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0]])
    >>> LexicalSelector(k=2, min_count=2).fit(counts, [1, 1, 0, 0]).columns_.tolist()
    [1, 0]
    """

    def __init__(self, k: int = 10_000, min_count: int = 5) -> None:
        self.k = k
        self.min_count = min_count

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Count the features and rank them."""
        X, y = validate_data(self, X, y, accept_sparse="csr")
        X = sparse.csr_array(X)
        frequent = np.flatnonzero(X.sum(axis=0) >= self.min_count)
        scores = mutual_information(X, y)[frequent]
        best = np.argsort(-scores, kind="stable")[: self.k]
        self.columns_, self.scores_ = frequent[best], scores[best]
        return self

    def transform(self, X: Any) -> sparse.csr_array:
        """Whether each kept feature occurs in each row."""
        check_is_fitted(self)
        X = sparse.csr_array(validate_data(self, X, accept_sparse="csr", reset=False))[:, self.columns_]
        X.data = (X.data > 0).astype(float)
        X.eliminate_zeros()
        return X.tocsc().tocsr()  # sorts the indices in linear time

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class TwoBlocks(TransformerMixin, BaseEstimator):
    """Standardise the first ``n_dense`` columns; select among the rest, and multiply those by ``weight``.

    Without a ``weight`` it is set so that a sentence's lexical features have, on average, the same sum of
    squares as one standardised feature.
    """

    def __init__(
        self, n_dense: int, k: int = 10_000, min_count: int = 5, weight: float | None = None
    ) -> None:
        self.n_dense = n_dense
        self.k = k
        self.min_count = min_count
        self.weight = weight

    def fit(self, X: sparse.csr_array, y: ArrayLike) -> Self:
        """Learn the scaling, the selection and the weight."""
        self.scaler_ = StandardScaler().fit(X[:, : self.n_dense].toarray())
        self.selector_ = LexicalSelector(self.k, self.min_count)
        per_sentence = self.selector_.fit_transform(X[:, self.n_dense :], y).nnz / X.shape[0]
        self.weight_ = max(per_sentence, 1) ** -0.5 if self.weight is None else self.weight
        return self

    def transform(self, X: sparse.csr_array) -> sparse.csr_array:
        """The two blocks side by side."""
        few = sparse.csr_array(self.scaler_.transform(X[:, : self.n_dense].toarray()))
        return sparse.hstack(
            [few, self.weight_ * self.selector_.transform(X[:, self.n_dense :])], format="csr"
        )
