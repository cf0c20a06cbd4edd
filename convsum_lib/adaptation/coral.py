"""Correlation alignment, by skada, which the ``peers`` extra installs."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN, Adapter, Domains
from convsum_lib.adaptation.binary import log_odds
from convsum_lib.adaptation.few_labels import dense


def has_skada() -> bool:
    """Whether ``Coral`` can be fitted."""
    return find_spec("skada") is not None


class Coral(Adapter):
    """Give the source's features the target's mean and covariance, then train on them (Sun et al. 2016).

    The features are made dense, so it suits tens or hundreds of them.

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.

    Examples
    --------
    The target's values are higher throughout, so 11 is a low one.

    >>> X, y, domain = [[0], [2], [10], [14]], [0, 1, -1, -1], [1, 1, -1, -1]
    >>> Coral().fit(X, y, sample_domain=domain).predict([[11], [13]]).tolist()  # doctest: +SKIP
    [0, 1]
    """

    uses = ("source", "unlabeled")

    def _fit(self, data: Domains) -> None:
        from skada import CORALAdapter

        source, target = dense(data.X[data.source]), dense(data.X[data.target | data.unlabeled])
        domain = np.repeat([SOURCE_DOMAIN, TARGET_DOMAIN], [len(source), len(target)])
        adapter = CORALAdapter()
        aligned = adapter.fit_transform(np.vstack([source, target]), sample_domain=domain)[: len(source)]
        self.center_ = adapter.mean_target_
        self.estimator_ = self._learn(aligned, data.y[data.source])

    def _log_odds(self, X: Any) -> np.ndarray:
        return log_odds(self.estimator_, dense(X) - self.center_)
