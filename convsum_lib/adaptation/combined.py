"""SCL, PRED and SELFTRAIN in a chain, as the last paragraph of Sandu et al. (2010) proposes."""

from typing import Any

import numpy as np
from scipy.special import expit

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN, Adapter, Domains
from convsum_lib.adaptation.binary import beside, log_odds
from convsum_lib.adaptation.correspondence import Correspondence
from convsum_lib.adaptation.self_training import SelfTrain


class Combined(Adapter):
    """Add SCL's dimensions, add the source classifier's probability, then self-train on the target.

    The future work of Sandu et al. (2010, section 6). Each part can be switched off, to see what it gives.
    Where the target's labels lack a class, self-training starts from the source's labels.

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.
    m, k : int
        SCL's pivots and dimensions. With ``k=0`` there is no SCL.
    pred : bool
        Whether to add the source classifier's probability.
    rounds : int
        The most rounds of self-training. With 0 there is none.
    random_state : int, optional
        Seeds self-training.

    Examples
    --------
    >>> X, y, domain = [[-2], [2], [-1], [1], [-5], [-4]], [0, 1, 0, 1, -1, -1], [1, 1, -1, -1, -1, -1]
    >>> Combined().fit(X, y, sample_domain=domain).predict([[-9], [9]]).tolist()
    [0, 1]
    """

    uses = ("source", "target", "unlabeled")

    def __init__(
        self,
        estimator: Any = None,
        m: int = 100,
        k: int = 50,
        pred: bool = True,
        rounds: int = 50,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.m = m
        self.k = k
        self.pred = pred
        self.rounds = rounds
        self.random_state = random_state

    def _fit(self, data: Domains) -> None:
        domain = np.where(data.source, SOURCE_DOMAIN, TARGET_DOMAIN)
        self.correspondence_: Correspondence | None = None
        self.source_ = None
        if self.k:
            self.correspondence_ = Correspondence(self.m, self.k).fit(data.X, data.y, domain)
        taught = data.teaches(data.target)
        if self.pred and taught:
            self.source_ = self._learn(self._extend(data.X[data.source]), data.y[data.source])
        rows = (data.target if taught else data.source) | data.unlabeled
        self.estimator_ = SelfTrain(self.estimator, rounds=self.rounds, random_state=self.random_state)
        self.estimator_.fit(self._extend(data.X[rows]), data.y[rows], sample_domain=domain[rows])

    def _extend(self, X: Any) -> Any:
        """The features, with what the parts fitted so far add to them."""
        if self.correspondence_ is not None:
            X = beside(X, self.correspondence_.transform(X))
        return X if self.source_ is None else beside(X, expit(log_odds(self.source_, X)))

    def _log_odds(self, X: Any) -> np.ndarray:
        return log_odds(self.estimator_, self._extend(X))
