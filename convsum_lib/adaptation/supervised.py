"""Methods that treat the two domains' labels differently: ENSEMBLE, PRED and FEATCOPY."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit, logsumexp

from convsum_lib.adaptation.base import Adapter, Domains, inner_folds
from convsum_lib.adaptation.binary import beside, log_odds
from convsum_lib.evaluation.ranking import auroc

WEIGHTS = np.linspace(0, 1, 11)
"""The source weights among which cross-validation chooses."""


def blend(source: np.ndarray, target: np.ndarray, weight: float) -> np.ndarray:
    """The log odds of ``weight * P(source) + (1 - weight) * P(target)``, from two classifiers' log odds.

    >>> expit(blend(np.log([9.0]), np.log([1.0]), 0.25)).round(2).tolist()  # of 0.9 and 0.5
    [0.6]
    """
    both, weights = np.stack([source, target]), np.array([[weight], [1 - weight]])
    return logsumexp(log_expit(both), axis=0, b=weights) - logsumexp(log_expit(-both), axis=0, b=weights)


class Ensemble(Adapter):
    """Average the probabilities of a source and a target classifier (Sandu et al. 2010, 4.2: ENSEMBLE).

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.
    weight : float or "cv"
        The source classifier's share. With "cv", the tenth that gives the best auROC in three folds of the
        labelled target rows, or a half where these are too few to be split.

    Attributes
    ----------
    source_, target_ : classifier
        Where one domain's labels lack a class, the other domain's classifier stands in.
    weight_ : float

    Examples
    --------
    >>> X, y, domain = [[-2], [2], [-1], [1]], [0, 1, 1, 0], [1, 1, -1, -1]
    >>> [Ensemble(weight=w).fit(X, y, sample_domain=domain).predict([[3]]).item() for w in (0.1, 0.9)]
    [0, 1]
    """

    def __init__(self, estimator: Any = None, weight: float | str = 0.5) -> None:
        self.estimator = estimator
        self.weight = weight

    def _fit(self, data: Domains) -> None:
        if self.weight != "cv" and (isinstance(self.weight, str) or not 0 <= self.weight <= 1):
            raise ValueError(f"weight must be from 0 to 1, or 'cv', not {self.weight!r}")
        domains = [rows for rows in (data.source, data.target) if data.teaches(rows)] or [data.labelled]
        models = [self._learn(data.X, data.y, rows) for rows in domains]
        self.source_, self.target_ = models[0], models[-1]
        self.weight_ = self._best_weight(data) if self.weight == "cv" else float(self.weight)

    def _best_weight(self, data: Domains) -> float:
        X, y = data.X[data.target], data.y[data.target]
        scores = []
        for train, test in inner_folds(y, data.target_groups):
            source = log_odds(self.source_, X[test])
            target = log_odds(self._learn(X[train], y[train]), X[test])
            scores.append([auroc(y[test], blend(source, target, weight)) for weight in WEIGHTS])
        return float(WEIGHTS[np.mean(scores, axis=0).argmax()]) if scores else 0.5

    def _log_odds(self, X: Any) -> np.ndarray:
        return blend(log_odds(self.source_, X), log_odds(self.target_, X), self.weight_)


class Pred(Adapter):
    """Give a target classifier the source classifier's probability as one more feature.

    PRED in Sandu et al. (2010, 4.2), after Florian et al. (2004).

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.

    Attributes
    ----------
    source_ : classifier
    target_ : classifier or None
        Its last feature is the probability. ``None`` where the target's labels lack a class, and the source
        classifier then decides alone.

    Examples
    --------
    >>> X, y, domain = [[-2], [2], [-1], [1]], [0, 1, 1, 0], [1, 1, -1, -1]
    >>> Pred().fit(X, y, sample_domain=domain).target_.coef_.shape
    (1, 2)
    """

    def _fit(self, data: Domains) -> None:
        self.source_, self.target_ = self._learn(data.X, data.y, data.source), None
        if data.teaches(data.target):
            self.target_ = self._learn(self._extend(data.X[data.target]), data.y[data.target])

    def _extend(self, X: Any) -> Any:
        return beside(X, expit(log_odds(self.source_, X)))

    def _log_odds(self, X: Any) -> np.ndarray:
        return log_odds(self.source_, X) if self.target_ is None else log_odds(self.target_, self._extend(X))


class FeatCopy(Adapter):
    """Give each feature a general, a source and a target copy.

    FEATCOPY in Sandu et al. (2010, 4.2), after Daumé (2007). The penalty on the weights then lets the
    domains share what they agree on, and keeps the rest apart.

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.

    Examples
    --------
    >>> X, y, domain = [[-2], [2], [-1], [1]], [0, 1, 1, 0], [1, 1, -1, -1]
    >>> FeatCopy().fit(X, y, sample_domain=domain).predict([[-3], [3]]).tolist()
    [1, 0]
    """

    def _fit(self, data: Domains) -> None:
        rows = data.labelled
        self.estimator_ = self._learn(copy_features(data.X[rows], data.target[rows]), data.y[rows])

    def _log_odds(self, X: Any) -> np.ndarray:
        return log_odds(self.estimator_, copy_features(X, np.ones(X.shape[0], dtype=bool)))


def copy_features(X: Any, in_target: np.ndarray) -> Any:
    """Rewrite a source row x as (x, x, 0) and a target row as (x, 0, x).

    >>> copy_features(np.array([[1.0], [2.0]]), np.array([False, True])).tolist()
    [[1.0, 1.0, 0.0], [2.0, 0.0, 2.0]]
    """
    return beside(X, *(sparse.diags_array(rows.astype(float)) @ X for rows in (~in_target, in_target)))
