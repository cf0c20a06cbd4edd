"""Learning which words and pairs of words mark a summary sentence."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from convsum_lib.features.context_wording import BUCKETS, buckets, token_shares
from convsum_lib.text import Tokens

_FOLDS = 3
_STEPS = 1024  # weights are rounded, so that the file packs small


def wording_matrix(tokens: Tokens) -> sparse.csr_array:
    """Sentences by buckets, such that its product with weights is ``wording_score``."""
    cells = np.tile(tokens.rows.astype(np.int32), 2), buckets(tokens).ravel()
    shares = np.tile(token_shares(tokens).astype(np.float32), 2)
    return sparse.csr_array((shares, cells), shape=(len(tokens.lengths), BUCKETS))


def fit_wording(
    matrix: sparse.csr_array, conversation: np.ndarray, target: np.ndarray, least: int = 3
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights from all sentences, and each one's score by weights that never saw its conversation.

    Whatever learns from the scores is given the second: those by the first would look better than any that
    it will meet. A target of NaN is unknown. A word of fewer than ``least`` conversations gets no weight,
    since it is a name or their subject.
    """
    conversation = np.unique(conversation, return_inverse=True)[1]

    def fit(wanted: np.ndarray) -> np.ndarray:
        weights, rows = np.zeros(BUCKETS, dtype=np.float32), np.flatnonzero(wanted & ~np.isnan(target))
        shape = (conversation.max() + 1, len(conversation))
        owners = sparse.csr_array((np.ones(len(rows)), (conversation[rows], rows)), shape=shape)
        columns = np.flatnonzero(np.bincount((owners @ matrix).indices) >= least)
        if len(columns):
            ridge = Ridge(10, solver="sparse_cg", tol=3e-3)
            ridge.fit(matrix[rows][:, columns], target[rows].astype(np.float32))
            weights[columns] = np.round(ridge.coef_ * _STEPS) / _STEPS
        return weights

    held_out, fold = np.zeros(len(target)), conversation % _FOLDS
    for number in range(_FOLDS):
        held_out[fold == number] = matrix[fold == number] @ fit(fold != number)
    return fit(fold >= 0), held_out
