"""Table 1 the plain way: liblinear for every fit, pivot and round; and the pivots by stock ``Ridge``."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

SOLVERS = {"classifier": "liblinear", "solver": "liblinear"}
"""liblinear cannot resume a fit, so self-training starts from scratch in each round."""


def ridge_weights(X: sparse.csr_array, pivots: np.ndarray, alpha: float, tol: float = 4e-3) -> np.ndarray:
    """What ``adaptation.pivots.ridge_weights`` gives for features of 0 and 1, by one multi-output ``Ridge``.

    A ridge that sees its own pivot gives it a weight w, and the others 1 - w times their masked weights.
    The default ``tol`` is about as accurate as ours.
    """
    ridge = Ridge(alpha * X.shape[0], solver="sparse_cg", tol=tol)
    weights, own = ridge.fit(X, X[:, pivots].toarray()).coef_.T, (pivots, np.arange(len(pivots)))
    weights = weights / (1 - weights[own])
    weights[own] = 0
    return weights
