"""The paper's classifier, liblinear's logistic regression, in a form that can resume from its last fit."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, log_expit
from sklearn.utils.validation import validate_data

from convsum_lib.adaptation.binary import BinaryClassifier, beside

_MAX_STEPS = 100
_FEW_FEATURES = 100  # up to here a dense Newton step is solved exactly
_STEP_PRECISION = 0.1  # a Newton step need only point roughly the right way


class Logistic(BinaryClassifier):
    """Logistic regression with the objective and the stopping rule of liblinear.

    It minimises ``|w|^2 / 2 + C * sum(log(1 + exp(-y * w.x)))``, where x ends in a constant 1, and so
    finds the weights of ``LogisticRegression(solver="liblinear")``. Unlike that class it can start from
    its previous weights, and it does not copy the data.

    Parameters
    ----------
    C : float
        The weight of the data against the penalty.
    tol : float
        How far the gradient must shrink, as in liblinear.
    warm_start : bool
        Start from the weights of the previous fit.

    Examples
    --------
    >>> model = Logistic().fit([[0], [1], [3], [4]], [0, 0, 1, 1])
    >>> model.predict([[0], [4]]).tolist()
    [0, 1]
    """

    def __init__(self, C: float = 1.0, tol: float = 1e-3, warm_start: bool = False) -> None:
        self.C = C
        self.tol = tol
        self.warm_start = warm_start

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the weights."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        positive = self._encode(y)
        start = np.zeros(X.shape[1] + 1)
        if self.warm_start and hasattr(self, "coef_"):
            start = np.append(self.coef_, self.intercept_)
        weights = _newton(X, 2.0 * positive - 1, self.C, self.tol, start)
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        return self

    def _log_odds(self, X: Any) -> np.ndarray:
        return X @ self.coef_[0] + self.intercept_[0]


def _newton(X: Any, signs: np.ndarray, C: float, tol: float, weights: np.ndarray) -> np.ndarray:
    """Truncated Newton steps from ``weights``, whose last entry is the intercept."""
    transposed = X.T

    def forward(vector: np.ndarray) -> np.ndarray:
        return X @ vector[:-1] + vector[-1]

    def backward(per_row: np.ndarray) -> np.ndarray:
        return np.append(transposed @ per_row, per_row.sum())

    def loss(weights: np.ndarray, margins: np.ndarray) -> float:
        return weights @ weights / 2 - C * log_expit(margins).sum()

    def direction(gradient: np.ndarray, curvature: np.ndarray) -> np.ndarray:
        if isinstance(X, np.ndarray) and X.shape[1] <= _FEW_FEATURES:
            rows = beside(X, np.ones(len(X)))
            return np.linalg.lstsq(np.eye(len(gradient)) + (rows.T * curvature) @ rows, -gradient)[0]
        shape = len(gradient), len(gradient)
        hessian = LinearOperator(shape, lambda v: v + backward(curvature * forward(v)), dtype=float)
        return cg(hessian, -gradient, rtol=_STEP_PRECISION)[0]

    smaller_class = min(np.mean(signs > 0), np.mean(signs < 0))
    enough = tol * smaller_class * np.linalg.norm(backward(C * signs / 2))
    margins = signs * forward(weights)
    for _ in range(_MAX_STEPS):
        errors = expit(-margins)
        gradient = weights - backward(C * signs * errors)
        if np.linalg.norm(gradient) <= enough:
            break
        step = direction(gradient, C * errors * (1 - errors))
        change, before = signs * forward(step), loss(weights, margins)
        while loss(weights + step, margins + change) > before + 0.01 * (gradient @ step):
            step, change = step / 2, change / 2
        weights, margins = weights + step, margins + change
    return weights
