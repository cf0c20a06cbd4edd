"""One classifier on the target's labels, on the source's, or on both."""

from convsum_lib.adaptation.base import Adapter, Domains


class InDomain(Adapter):
    """Train on the labelled target rows alone (Sandu et al. 2010, 4.2: INDOMAIN).

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.

    Examples
    --------
    High values are positive in the source, and low ones in the target.

    >>> X, y, domain = [[-2], [2], [-1], [1]], [0, 1, 1, 0], [1, 1, -1, -1]
    >>> InDomain().fit(X, y, sample_domain=domain).predict([[-3], [3]]).tolist()
    [1, 0]
    """

    uses = ("target",)

    def _fit(self, data: Domains) -> None:
        self.estimator_ = self._learn(data.X, data.y, data.target)


class Transfer(Adapter):
    """Train on the source alone (Sandu et al. 2010, 4.2: TRANSFER).

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.

    Examples
    --------
    >>> X, y, domain = [[-2], [2], [-1], [1]], [0, 1, 1, 0], [1, 1, -1, -1]
    >>> Transfer().fit(X, y, sample_domain=domain).predict([[-3], [3]]).tolist()
    [0, 1]
    """

    uses = ("source",)

    def _fit(self, data: Domains) -> None:
        self.estimator_ = self._learn(data.X, data.y, data.source)


class Merge(Adapter):
    """Train on the labelled rows of both domains as one set (Sandu et al. 2010, 4.2: MERGE).

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.

    Examples
    --------
    The source has the stronger evidence here, and wins.

    >>> X, y, domain = [[-2], [2], [-1], [1]], [0, 1, 1, 0], [1, 1, -1, -1]
    >>> Merge().fit(X, y, sample_domain=domain).predict([[-3], [3]]).tolist()
    [0, 1]
    """

    def _fit(self, data: Domains) -> None:
        self.estimator_ = self._learn(data.X, data.y, data.labelled)
