"""Correcting a source model with a few labelled target conversations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN, Adapter, Domains, inner_folds
from convsum_lib.adaptation.binary import log_odds
from convsum_lib.adaptation.correspondence import SCL
from convsum_lib.conversations import UNKNOWN
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.scaling import standard_scores

PENALTIES = (0.001, 0.01, 0.1, 1.0)
"""The values of C among which inner folds choose, the most cautious first."""

SCALES = (10.0, 1.0)
"""Likewise the deviations that the source's score may be given. The larger, the less it is penalised."""

_FEW_CONVERSATIONS = 2  # chosen on the model-labelled W3C and Enron threads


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
        own = standard_scores(dense(X), self.mean, self.scale) @ self.weights
        return own + self.slope * np.asarray(source_log_odds) + self.intercept


def fit_correction(
    X: Any, source_log_odds: ArrayLike, y: ArrayLike, C: float = 0.01, scale: float = 3.0
) -> Correction:
    """Learn how far to trust a source model, and what it misses, from target rows of both classes.

    ``X`` is made dense, so it suits tens or hundreds of features. A missing value counts as the mean.
    The features get a deviation of 1, and the source's score one of ``scale``.

    >>> X, source, y = [[0], [1], [0], [1]] * 20, [-1, -1, 1, 1] * 20, [0, 1, 1, 1] * 20
    >>> correction = fit_correction(X, source, y)
    >>> bool(correction.slope > 0), bool(correction.weights[0] > 0)
    (True, True)
    """
    return next(_corrections(dense(X), np.asarray(source_log_odds, dtype=float), y, [(C, scale)]))


def choose_caution(
    X: Any,
    source_log_odds: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray | None = None,
    Cs: Sequence[float] = PENALTIES,
    scales: Sequence[float] = SCALES,
) -> tuple[float, float, bool]:
    """The ``C`` and ``scale`` of ``fit_correction`` with the best auROC on inner folds of these rows.

    Where the labels are too few to be split, it is the first of each. The third value says whether that
    auROC is above the source's own by more than a standard error.
    """
    X, source, grid = dense(X), source_log_odds, list(product(Cs, scales))
    gains = []
    for train, test in inner_folds(y, groups) if len(grid) > 1 else []:
        corrections = _corrections(X[train], source[train], y[train], grid)
        areas = np.array([auroc(y[test], one.log_odds(X[test], source[test])) for one in corrections])
        gains.append(areas - auroc(y[test], source[test]))
    best = int(np.sum(gains, axis=0).argmax())
    own = [fold[best] for fold in gains]
    C, scale = grid[best]
    return C, scale, len(own) > 1 and bool(np.mean(own) > stats.sem(own))


def _corrections(
    X: np.ndarray, source: np.ndarray, y: ArrayLike, grid: list[tuple[float, float]]
) -> Iterator[Correction]:
    """One for each C and scale."""
    scaler = StandardScaler().fit(np.column_stack([np.where(np.isnan(X).all(axis=0), 0, X), source]))
    deviations = np.where(scaler.var_ > 1e-12, scaler.scale_, np.inf)
    mean, deviation = scaler.mean_[:-1], deviations[:-1]
    standardized = standard_scores(dense(X), mean, deviation)
    for C, scale in grid:
        stretch = scale / deviations[-1]
        model = LogisticRegression(C=C, solver="newton-cholesky")
        weights = model.fit(np.column_stack([standardized, stretch * source]), y).coef_[0]
        yield Correction(mean, deviation, weights[:-1], stretch * weights[-1], model.intercept_[0])


def dense(X: Any) -> np.ndarray:
    """Any matrix as a new array of floats."""
    return np.array(X.toarray() if sparse.issparse(X) else X, dtype=float)


class CautiousPred(Adapter):
    """PRED (Sandu et al. 2010, 4.2) for a handful of labelled conversations.

    The target classifier gets the source's log odds in place of its probability, features standardised on
    the target, and a penalty that suits the few labels. It needs the source's model, but not its data.

    One or two conversations (``groups``) mislead more often than they help. So with those, and an open ``C``,
    the correction must beat the source on inner folds by a standard error, or it is left out.

    Parameters
    ----------
    estimator : classifier, optional
        The source classifier. By default, logistic regression.
    C : float, optional
        The weight of the target's labels against the penalty.
    scale : float, optional
        The deviation given to the source's score. By default, it and ``C`` are chosen on inner folds of the
        labelled target rows, among ``SCALES`` and ``PENALTIES``.

    Attributes
    ----------
    source_ : classifier
    C_, scale_ : float
        Those of the correction, where there is one.
    correction_ : Correction or None
        ``None`` where it is left out, or the target's labels lack a class. The source then decides alone.

    Examples
    --------
    The source knows the first feature only. The target's labels add the second.

    >>> X, y, domain = [[-1, 0], [1, 0], [0, -1], [0, 1]], [0, 1, 0, 1], [1, 1, -1, -1]
    >>> CautiousPred().fit(X, y, sample_domain=domain).predict([[0, -2], [0, 2]]).tolist()
    [0, 1]
    """

    def __init__(self, estimator: Any = None, C: float | None = None, scale: float | None = None) -> None:
        self.estimator = estimator
        self.C = C
        self.scale = scale

    def _fit(self, data: Domains) -> None:
        self.source_ = self._fit_source(data)
        self.correction_ = None
        if data.teaches(data.target):
            X, y = data.X[data.target], data.y[data.target]
            rows = self._correctable(X), log_odds(self.source_, X), y
            Cs = PENALTIES if self.C is None else [self.C]
            scales = SCALES if self.scale is None else [self.scale]
            self.C_, self.scale_, helps = choose_caution(*rows, data.target_groups, Cs, scales)
            few = data.groups is not None and len(set(data.groups[data.target])) <= _FEW_CONVERSATIONS
            if helps or not few or self.C is not None or self.scale == 0:
                self.correction_ = fit_correction(*rows, self.C_, self.scale_)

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
    estimator, C, scale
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
        self,
        estimator: Any = None,
        C: float | None = None,
        m: int = 100,
        k: int = 50,
        min_count: int = 10,
        scale: float | None = None,
    ) -> None:
        self.estimator = estimator
        self.C = C
        self.m = m
        self.k = k
        self.min_count = min_count
        self.scale = scale

    def _fit_source(self, data: Domains) -> SCL:
        y, domain = (
            np.where(data.source, data.y, UNKNOWN),
            np.where(data.source, SOURCE_DOMAIN, TARGET_DOMAIN),
        )
        return SCL(self.estimator, self.m, self.k, self.min_count).fit(data.X, y, sample_domain=domain)

    def _correctable(self, X: Any) -> np.ndarray:
        return self.source_.correspondence_.transform(X)
