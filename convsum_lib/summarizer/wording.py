"""Learning which words and pairs of words mark a summary sentence, a decision or a request."""

import numpy as np
from scipy import sparse

from convsum_lib.features.context_wording import BUCKETS, buckets, token_shares
from convsum_lib.text import Tokens

_FOLDS = 3
_PENALTY = 15
_ITERATIONS = 12
_STEPS = 8192  # weights are rounded, so that the file packs small


def wording_matrix(tokens: Tokens) -> sparse.csr_array:
    """Sentences by buckets, such that its product with weights is ``Wording.scores``."""
    cells = np.tile(tokens.rows.astype(np.int32), 2), buckets(tokens).ravel()
    shares = np.tile(token_shares(tokens).astype(np.float32), 2)
    return sparse.csr_array((shares, cells), shape=(len(tokens.lengths), BUCKETS))


def spread_over(matrix: sparse.csr_array, owner: np.ndarray) -> np.ndarray:
    """For each bucket, how many of the rows' owners, such as conversations, use it."""
    owners = sparse.csr_array((np.ones(len(owner), np.float32), (owner, np.arange(len(owner)))))
    return np.bincount((owners @ matrix).indices, minlength=BUCKETS)


def fit_wording(
    matrix: sparse.csr_array,
    group: np.ndarray,
    targets: np.ndarray,
    weight: np.ndarray | None = None,
    allowed: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights from all sentences, and each one's score by weights that never saw its group.

    Whatever learns from the scores is given the second: those by the first would look better than any that
    it will meet. ``targets`` may have a column for each head, and is NaN where unknown. Only the buckets
    that are ``allowed`` get a weight.
    """
    columns = np.unique(matrix.indices) if allowed is None else np.flatnonzero(allowed)
    X, y = matrix[:, columns], targets.reshape(len(targets), -1).astype(np.float32)
    weight = np.ones(len(y)) if weight is None else weight
    fold = np.unique(group, return_inverse=True)[1] % _FOLDS

    def fit(wanted: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(wanted & (weight > 0))
        return np.round(_ridge(X[rows], y[rows], weight[rows]) * _STEPS) / _STEPS

    held_out, weights = np.zeros(y.shape), np.zeros((BUCKETS, y.shape[1]), dtype=np.float32)
    for number in range(_FOLDS):
        held_out[fold == number] = X[fold == number] @ fit(fold != number)
    weights[columns] = fit(fold >= 0)
    return weights.reshape(BUCKETS, *targets.shape[1:]), held_out.reshape(targets.shape)


def _ridge(X: sparse.csr_array, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Conjugate gradients for all columns at once, each on its known rows, which ``Ridge`` cannot do."""
    weights = (~np.isnan(y) * weight[:, None]).astype(np.float32)
    y, transposed = np.nan_to_num(y), X.T.tocsr()
    mean = (weights * y).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9)
    diagonal, residual = transposed.power(2) @ weights + _PENALTY, transposed @ (weights * (y - mean))
    solution, direction = np.zeros_like(residual), residual / diagonal
    error = (residual * direction).sum(axis=0)
    for _ in range(_ITERATIONS):
        change = transposed @ (weights * (X @ direction)) + _PENALTY * direction
        step = error / ((direction * change).sum(axis=0) + 1e-20)
        solution += step * direction
        residual -= step * change
        before, error = error, (residual**2 / diagonal).sum(axis=0)
        direction = residual / diagonal + error / (before + 1e-20) * direction
    return solution
