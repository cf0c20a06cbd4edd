"""The paper's classifier, liblinear's logistic regression, in a form that can resume from its last fit."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, log_expit
from sklearn.utils.validation import validate_data

from convsum_lib.adaptation.binary import BinaryClassifier, beside

_MAX_STEPS = 100
_FEW_FEATURES = 100  # up to here a Newton step is solved exactly
_STEP_PRECISION = 0.2  # a Newton step need only point roughly the right way
_DIAGONAL_SHARE = 0.03

_Solver = Callable[[np.ndarray, np.ndarray, float], np.ndarray]
"""From each row's curvature, the negative gradient and the gradient that would do, to a Newton step."""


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

    coef_: np.ndarray
    intercept_: np.ndarray

    def __init__(self, C: float = 1.0, tol: float = 1e-3, warm_start: bool = False) -> None:
        self.C = C
        self.tol = tol
        self.warm_start = warm_start

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the weights."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        positive = self._encode(np.asarray(y))
        start = np.zeros(X.shape[1] + 1)
        if self.warm_start and hasattr(self, "coef_"):
            start = np.append(self.coef_, self.intercept_)
        weights = _newton(X, 2.0 * positive - 1, self.C, self.tol, start)
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        return self

    def _log_odds(self, X: Any) -> np.ndarray:
        return X @ self.coef_[0] + self.intercept_[0]


def _newton(X: Any, signs: np.ndarray, C: float, tol: float, weights: np.ndarray) -> np.ndarray:
    """Newton steps from ``weights``, whose last entry is the intercept."""

    def loss(weights: np.ndarray, margins: np.ndarray) -> float:
        return weights @ weights / 2 - C * log_expit(margins).sum()

    solve = _exact_solver(X) if X.shape[1] <= _FEW_FEATURES else _iterative_solver(X)
    smaller_class = min(np.mean(signs > 0), np.mean(signs < 0))
    enough = tol * smaller_class * np.linalg.norm(_backward(X.T, C * signs / 2))
    margins = signs * _forward(X, weights)
    for _ in range(_MAX_STEPS):
        errors = expit(-margins)
        gradient = weights - _backward(X.T, C * signs * errors)
        if np.linalg.norm(gradient) <= enough:
            break
        step = solve(C * errors * (1 - errors), -gradient, enough)
        change, before = signs * _forward(X, step), loss(weights, margins)
        while loss(weights + step, margins + change) > before + 0.01 * (gradient @ step):
            step, change = step / 2, change / 2
        weights, margins = weights + step, margins + change
    return weights


def _exact_solver(X: Any) -> _Solver:
    rows = beside(X.toarray() if sparse.issparse(X) else X, np.ones(X.shape[0]))

    def solve(curvature: np.ndarray, downhill: np.ndarray, _enough: float) -> np.ndarray:
        hessian = np.eye(len(downhill)) + (rows.T * curvature) @ rows
        scale = np.sqrt(hessian.diagonal())  # so that features in very different units lose no precision
        return np.linalg.lstsq(hessian / np.outer(scale, scale), downhill / scale)[0] / scale

    return solve


def _iterative_solver(X: Any) -> _Solver:
    """Conjugate gradients, preconditioned by a little of the Hessian's diagonal, as in liblinear."""
    squares = (X * X if isinstance(X, np.ndarray) else type(X)((X.data**2, X.indices, X.indptr), X.shape)).T
    transposed, shape = X.T, (X.shape[1] + 1,) * 2

    def solve(curvature: np.ndarray, downhill: np.ndarray, enough: float) -> np.ndarray:
        diagonal = 1 + _DIAGONAL_SHARE * _backward(squares, curvature)
        hessian = LinearOperator(
            shape, lambda v: v + _backward(transposed, curvature * _forward(X, v)), dtype=float
        )
        inverse = LinearOperator(shape, lambda v: v / diagonal, dtype=float)
        return cg(hessian, downhill, rtol=_STEP_PRECISION, atol=0.8 * enough, M=inverse)[0]

    return solve


def _forward(X: Any, weights: np.ndarray) -> np.ndarray:
    return X @ weights[:-1] + weights[-1]


def _backward(transposed: Any, per_row: np.ndarray) -> np.ndarray:
    return np.append(transposed @ per_row, per_row.sum())
