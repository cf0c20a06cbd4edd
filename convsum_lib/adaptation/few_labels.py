"""Correcting a source model with a few labelled target conversations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN, Adapter, Domains
from convsum_lib.adaptation.binary import log_odds
from convsum_lib.adaptation.correspondence import SCL
from convsum_lib.conversations import UNKNOWN

CAUTIOUS_C = 0.01
"""A penalty that holds the weights well back until several hundred sentences are labelled."""

_SOURCE_SCALE = 3.0  # the deviation of the source's score: it sums up many features, so it is penalised less
_MOST_DEVIATIONS = 4.0


@dataclass(frozen=True)
class Correction:
    """A linear model over standardised features and a source model's log odds."""

    mean: np.ndarray
    scale: np.ndarray
    """Infinite for a feature that did not vary."""
    weights: np.ndarray
    slope: float
    intercept: float

    def log_odds(self, X: Any, source_log_odds: ArrayLike) -> np.ndarray:
        """The corrected log odds."""
        own = _standardized(X, self.mean, self.scale) @ self.weights
        return own + self.slope * np.asarray(source_log_odds) + self.intercept


def fit_correction(X: Any, source_log_odds: ArrayLike, y: ArrayLike, C: float = CAUTIOUS_C) -> Correction:
    """Learn how far to trust a source model, and what it misses, from target rows of both classes.

    ``X`` is made dense, so it suits tens or hundreds of features. A missing value counts as the mean.

    >>> X, source, y = [[0], [1], [0], [1]] * 20, [-1, -1, 1, 1] * 20, [0, 1, 1, 1] * 20
    >>> correction = fit_correction(X, source, y)
    >>> bool(correction.slope > 0), bool(correction.weights[0] > 0)
    (True, True)
    """
    known, source = np.ma.masked_invalid(dense(X)), np.asarray(source_log_odds, dtype=float)
    mean, scale = known.mean(axis=0).filled(0), _scale(known.std(axis=0).filled(0))
    stretch = float(_SOURCE_SCALE / _scale(source.std()))
    inputs = np.column_stack([_standardized(X, mean, scale), stretch * source])
    model = LogisticRegression(C=C, solver="newton-cholesky").fit(inputs, y)
    weights = model.coef_[0]
    return Correction(mean, scale, weights[:-1], stretch * weights[-1], model.intercept_[0])


def _scale(deviation: np.ndarray) -> np.ndarray:
    return np.where(deviation > 1e-6, deviation, np.inf)


def dense(X: Any) -> np.ndarray:
    """Any matrix as an array of floats."""
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)


def _standardized(X: Any, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.clip((dense(X) - mean) / scale, -_MOST_DEVIATIONS, _MOST_DEVIATIONS))


class CautiousPred(Adapter):
    """PRED (Sandu et al. 2010, 4.2) for a handful of labelled conversations.

    The target classifier gets the source's log odds in place of its probability, features standardised on
    the target, and a heavy penalty. It needs only the source's model, and none of the source's data.

    Parameters
    ----------
    estimator : classifier, optional
        The source classifier. By default, logistic regression.
    C : float
        The weight of the target's labels against the penalty.

    Attributes
    ----------
    source_ : classifier
    correction_ : Correction or None
        ``None`` where the target's labels lack a class, and the source classifier then decides alone.

    Examples
    --------
    The source knows the first feature only. The target's labels add the second.

    >>> X, y, domain = [[-1, 0], [1, 0], [0, -1], [0, 1]], [0, 1, 0, 1], [1, 1, -1, -1]
    >>> CautiousPred().fit(X, y, sample_domain=domain).predict([[0, -2], [0, 2]]).tolist()
    [0, 1]
    """

    def __init__(self, estimator: Any = None, C: float = CAUTIOUS_C) -> None:
        self.estimator = estimator
        self.C = C

    def _fit(self, data: Domains) -> None:
        self.source_ = self._fit_source(data)
        self.correction_ = None
        if data.teaches(data.target):
            X, y = data.X[data.target], data.y[data.target]
            self.correction_ = fit_correction(self._correctable(X), log_odds(self.source_, X), y, self.C)

    def _fit_source(self, data: Domains) -> Any:
        return self._learn(data.X, data.y, data.source)

    def _correctable(self, X: Any) -> Any:
        return X

    def _log_odds(self, X: Any) -> np.ndarray:
        source = log_odds(self.source_, X)
        return source if self.correction_ is None else self.correction_.log_odds(self._correctable(X), source)


class CorrectedSCL(CautiousPred):
    """SCL whose shared dimensions are reweighted by a few target labels (Blitzer et al. 2007).

    The original features keep the source's weights, as one score. Only that score's weight and a penalised
    change to the weights of the k dimensions are learned, which mends features that SCL misaligned.

    Parameters
    ----------
    estimator, C
        As in ``CautiousPred``.
    m, k, min_count
        As in ``Correspondence``.

    Examples
    --------
    SCL ties the third feature to the positive class. The target's labels say otherwise, and win.

    >>> X = [[1, 1, 0], [0, 0, 0], [1, 0, 1], [0, 0, 0]]
    >>> model = CorrectedSCL(m=1, k=1, min_count=1).fit(X, [1, 0, 0, 1], sample_domain=[1, 1, -1, -1])
    >>> model.predict([[0, 0, 3], [0, 0, 0]]).tolist()
    [0, 1]
    """

    uses = ("source", "target", "unlabeled")

    def __init__(
        self, estimator: Any = None, C: float = CAUTIOUS_C, m: int = 100, k: int = 50, min_count: int = 10
    ) -> None:
        self.estimator = estimator
        self.C = C
        self.m = m
        self.k = k
        self.min_count = min_count

    def _fit_source(self, data: Domains) -> SCL:
        y, domain = (
            np.where(data.source, data.y, UNKNOWN),
            np.where(data.source, SOURCE_DOMAIN, TARGET_DOMAIN),
        )
        return SCL(self.estimator, self.m, self.k, self.min_count).fit(data.X, y, sample_domain=domain)

    def _correctable(self, X: Any) -> np.ndarray:
        return self.source_.correspondence_.transform(X)
