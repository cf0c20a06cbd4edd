"""Structural correspondence learning, first half: choose the pivots, and learn to predict each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.linear_model import LogisticRegression

from convsum_lib.features.selection import mutual_information

_RANK = 100  # of the sketch that preconditions conjugate gradients
_BLOCK = 128  # pivots solved at once, so that their vectors stay in the processor's cache
_MAX_STEPS = 100


def split_at_medians(X: sparse.csr_array) -> sparse.csc_array:
    """Whether each value is above its column's median, or at it where the median is the column's top.

    For a column of 0 and 1, that is the column itself.

    >>> split_at_medians(sparse.csr_array([[0, 1, -1.5], [0, 1, 0.2], [1, 0, 3]])).toarray().tolist()
    [[False, True, False], [False, True, False], [True, False, True]]
    """
    columns = X.tocsc()
    # Only a few columns need their values: in the others the median is 0, and something lies above it.
    entries = np.diff(columns.indptr)
    filled = (entries >= X.shape[0] / 2) | ((entries > 0) & (columns.max(axis=0).toarray() == 0))
    values = columns[:, filled].toarray()
    medians = np.median(values, axis=0)
    above = np.where(medians < values.max(axis=0), values > medians, values == medians)
    split = sparse.hstack([columns[:, ~filled] > 0, sparse.csc_array(above)], format="csc")
    return split[:, np.argsort(np.argsort(filled, stable=True))]


def choose_pivots(
    X: sparse.csr_array, y: np.ndarray, in_source: np.ndarray, m: int, min_count: int
) -> tuple[np.ndarray, sparse.csc_array]:
    """The ``m`` columns that tell most of the source's labels, of those frequent in both domains.

    Returns their numbers, the best first, and their values as yes or no.
    """
    split, present = split_at_medians(X), X != 0
    counts = split.sum(axis=0)
    usable = (counts > 0) & (counts < X.shape[0])
    for domain in (in_source, ~in_source):
        usable &= domain.astype(float) @ present >= min(min_count, domain.sum())
    candidates = np.flatnonzero(usable)
    information = mutual_information(split[:, candidates], np.where(in_source, y, -1))
    pivots = candidates[np.argsort(-information, stable=True)[:m]]
    return pivots, split[:, pivots]


def liblinear_weights(X: sparse.csr_array, pivots: np.ndarray, values: sparse.csc_array) -> np.ndarray:
    """Features x pivots: one liblinear logistic regression for each pivot, without that pivot."""
    weights = []
    for column, pivot in enumerate(pivots):
        masked = sparse.csr_array((X.data * (X.indices != pivot), X.indices, X.indptr), X.shape)
        model = LogisticRegression(solver="liblinear", random_state=0)
        weights.append(model.fit(masked, values[:, [column]].toarray().ravel()).coef_[0])
    return np.column_stack(weights)


def ridge_weights(
    X: sparse.csr_array, pivots: np.ndarray, values: sparse.csc_array, alpha: float, tol: float = 0.05
) -> np.ndarray:
    """Features x pivots: a ridge regression for each pivot, without that pivot, all solved together.

    Each minimises the mean squared error plus ``alpha * |w|^2``, with a free intercept. They share one
    covariance matrix, so conjugate gradients advance them all in one pass over the data, until every
    residual has shrunk to ``tol``. Multi-output ``Ridge`` takes the pivots one by one, and six times as long.
    """
    # Single precision is twice as fast, and enough where the features are on one small scale.
    columns = X.tocsc().astype(np.float32 if np.abs(X.data).max() <= 1 else np.float64)
    rows, n = columns.tocsr(), X.shape[0]

    def correlate(per_row: np.ndarray) -> np.ndarray:
        per_row -= per_row.mean(axis=0)
        return rows.T @ per_row

    def scatter(weights: np.ndarray) -> np.ndarray:
        return correlate(columns @ weights)

    diagonal = rows.power(2).sum(axis=0) - rows.sum(axis=0) ** 2 / n
    precondition = _nystroem(scatter, diagonal, alpha * n)
    blocks = []
    for start in range(0, len(pivots), _BLOCK):
        block = slice(start, start + _BLOCK)
        residual = correlate(values[:, block].astype(rows.dtype).toarray(order="C"))
        blocks.append(
            _solve(lambda w: scatter(w) + alpha * n * w, precondition, residual, pivots[block], tol)
        )
    return np.hstack(blocks)


def _nystroem(scatter: Callable[..., Any], diagonal: np.ndarray, penalty: float) -> Callable[..., Any]:
    """A cheap approximate inverse of the scatter matrix plus the penalty, as low rank plus diagonal."""
    dtype, size = diagonal.dtype, len(diagonal)
    probe = np.random.default_rng(0).standard_normal((size, min(_RANK, size)), dtype=dtype)
    basis = np.ascontiguousarray(linalg.qr(scatter(probe), mode="economic")[0])
    image = scatter(basis)
    variances, axes = np.linalg.eigh(basis.T @ image)
    kept = variances > variances[-1] * np.finfo(dtype).eps * 100
    factor = image @ (axes[:, kept] / np.sqrt(variances[kept]))
    rest = np.maximum(diagonal - np.square(factor).sum(axis=1), 0)[:, None] + penalty
    scaled = factor / rest
    lower = np.linalg.cholesky(np.eye(kept.sum(), dtype=dtype) + factor.T @ scaled)
    woodbury = np.linalg.inv(lower) @ scaled.T
    return lambda residual: residual / rest - woodbury.T @ (woodbury @ residual)


def _solve(
    multiply: Callable[..., Any],
    precondition: Callable[..., Any],
    residual: np.ndarray,
    masked: np.ndarray,
    tol: float,
) -> np.ndarray:
    """Conjugate gradients on each column of ``residual``, whose weight in row ``masked`` stays 0."""
    hidden, tiny = (masked, np.arange(len(masked))), np.finfo(residual.dtype).tiny
    weights, direction = np.zeros_like(residual), np.zeros_like(residual)
    errors = [np.full(len(masked), np.inf, dtype=residual.dtype)]
    for _ in range(_MAX_STEPS):
        residual[hidden] = 0
        descent = precondition(residual)
        descent[hidden] = 0
        errors.append(np.einsum("ij,ij->j", residual, descent))
        if np.all(errors[-1] <= tol**2 * errors[1]):
            break
        direction *= errors[-1] / np.maximum(errors[-2], tiny)
        direction += descent
        product = multiply(direction)
        step = errors[-1] / np.maximum(np.einsum("ij,ij->j", direction, product), tiny)
        weights += step * direction
        residual -= step * product
    return weights
