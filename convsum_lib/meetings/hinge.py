"""A linear SVM for many dense rows, solved in the primal."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.class_weight import compute_sample_weight

_CORNER = 0.05  # the hinge's corner is rounded over this width, so that the loss has a gradient


class HingeScore(TransformerMixin, BaseEstimator):
    """Turn rows into their score under a linear SVM with ``C = 1``, trained on labels 0 and 1.

    This is the model of ``LinearSVC(loss="hinge")``. Each step is two matrix products in single precision,
    which is several times faster than liblinear's passes over a sparse copy of dense rows.
    """

    def __init__(self, class_weight: str | None = None) -> None:
        self.class_weight = class_weight

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        signed = np.ones((len(X), X.shape[1] + 1), dtype=np.float32)  # the last column is the intercept's
        signed[:, :-1] = X
        signed *= np.where(y == 1, 1, -1).astype(np.float32)[:, None]
        costs = compute_sample_weight(self.class_weight, y).astype(np.float32)

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            shortfall = 1 + _CORNER / 2 - signed @ weights.astype(np.float32)
            slope = np.clip(shortfall / _CORNER, 0, 1)
            hinge = np.sum(costs * slope * (shortfall - slope * _CORNER / 2), dtype=float)
            return weights @ weights / 2 + hinge, weights - (costs * slope) @ signed

        start = np.zeros(signed.shape[1])
        self.weights_ = minimize(
            loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}
        ).x
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return (X @ self.weights_[:-1] + self.weights_[-1])[:, None]
