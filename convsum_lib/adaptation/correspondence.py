"""Structural correspondence learning, second half: a shared space, and classifiers that use it."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from convsum_lib.adaptation.base import SOURCE_DOMAIN, TARGET_DOMAIN, Adapter, Domains
from convsum_lib.adaptation.binary import beside, log_odds
from convsum_lib.adaptation.pivots import choose_pivots, liblinear_weights, ridge_weights


class Correspondence(TransformerMixin, BaseEstimator):
    """Project features onto the directions that best predict the pivots (Blitzer et al. 2006, 2007).

    Pivots are frequent in both domains and informative of the source's labels. Each is predicted from the
    other features on all rows, labelled or not, so features that go with the same pivots end up close.

    Parameters
    ----------
    m : int
        The most pivots.
    k : int
        The most dimensions.
    min_count : int
        In how many rows of each domain a pivot must occur.
    solver : {"ridge", "liblinear"}
        Predict all pivots together under the squared loss, or one by one under the logistic loss.
    alpha : float
        The ridge's penalty against the mean squared error.

    Attributes
    ----------
    pivots_ : ndarray
        The pivots' columns, the most informative first. With none, the output has no column.
    weights_ : ndarray
        Features x pivots: the pivot predictors.
    components_ : ndarray
        Dimensions x features: the leading singular vectors of ``weights_``.

    Examples
    --------
    The first column is the pivot. The second occurs with it in the source and the third in the target, so
    the two are projected alike.

    >>> X = [[1, 1, 0], [0, 0, 0], [1, 0, 1], [0, 0, 0]]
    >>> scl = Correspondence(m=1, k=1, min_count=1).fit(X, [1, 0, -1, -1], sample_domain=[1, 1, -1, -1])
    >>> scl.transform([[0, 1, 0], [0, 0, 1]]).round(2).tolist()
    [[0.71], [0.71]]
    """

    def __init__(
        self, m: int = 100, k: int = 50, min_count: int = 10, solver: str = "ridge", alpha: float = 0.02
    ) -> None:
        self.m = m
        self.k = k
        self.min_count = min_count
        self.solver = solver
        self.alpha = alpha

    def fit(self, X: Any, y: ArrayLike, sample_domain: ArrayLike | None = None) -> Self:
        """Choose and predict the pivots. ``y`` is 1, 0 or -1, and only the source's labels are read."""
        for name in ("m", "k", "min_count"):
            check_scalar(getattr(self, name), name, (int, np.integer), min_val=1)
        check_scalar(self.alpha, "alpha", (int, float), min_val=0, include_boundaries="neither")
        if self.solver not in ("ridge", "liblinear"):
            raise ValueError(f"solver must be 'ridge' or 'liblinear', not {self.solver!r}")
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        X = sparse.csr_array(X)
        in_source = np.asarray(y) != -1 if sample_domain is None else np.asarray(sample_domain) >= 0
        check_consistent_length(y, in_source)
        self.pivots_, values = choose_pivots(X, np.asarray(y), in_source, self.m, self.min_count)
        if not len(self.pivots_):
            self.weights_ = np.zeros((X.shape[1], 0))
        elif self.solver == "ridge":
            self.weights_ = ridge_weights(X, self.pivots_, values, self.alpha)
        else:
            self.weights_ = liblinear_weights(X, self.pivots_, values)
        self.components_ = leading_directions(self.weights_, self.k)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Each row's place in the shared space."""
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", reset=False) @ self.components_.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


def leading_directions(weights: np.ndarray, k: int) -> np.ndarray:
    """As rows, the first ``k`` left singular vectors, each with its largest entry positive.

    >>> leading_directions(np.array([[3.0, 6.0], [-4.0, -8.0]]), 2).round(2).tolist()
    [[-0.6, 0.8]]
    """
    m = weights.shape[1]
    if not weights.any():
        return np.zeros((0, len(weights)))
    # The small m x m problem finds the subspace, and an SVD of k columns then its exact axes.
    right = linalg.eigh(weights.T @ weights, subset_by_index=(max(m - k, 0), m - 1))[1]
    left, sizes, _ = linalg.svd((weights @ right).astype(float), full_matrices=False)
    left = left[:, sizes > sizes[0] * 1e-6].T
    return left * np.sign(left[np.arange(len(left)), np.abs(left).argmax(axis=1)])[:, None]


class SCL(Adapter):
    """Train on the features together with their projection by ``Correspondence``.

    SCL in Sandu et al. (2010, 4.2), after Blitzer et al. (2006).

    Parameters
    ----------
    estimator : classifier, optional
        By default, logistic regression.
    m, k, min_count, solver, alpha
        As in ``Correspondence``.

    Attributes
    ----------
    correspondence_ : Correspondence

    Examples
    --------
    The third feature never occurs with a label, yet it now counts for the positive class.

    >>> X = [[1, 1, 0], [0, 0, 0], [1, 0, 1], [0, 0, 0]]
    >>> model = SCL(m=1, k=1, min_count=1).fit(X, [1, 0, -1, -1], sample_domain=[1, 1, -1, -1])
    >>> model.decision_function([[0, 0, 1], [0, 0, 0]]).argmax().item()
    0
    """

    uses = ("source", "unlabeled")

    def __init__(
        self,
        estimator: Any = None,
        m: int = 100,
        k: int = 50,
        min_count: int = 10,
        solver: str = "ridge",
        alpha: float = 0.02,
    ) -> None:
        self.estimator = estimator
        self.m = m
        self.k = k
        self.min_count = min_count
        self.solver = solver
        self.alpha = alpha

    def _fit(self, data: Domains) -> None:
        domain = np.where(data.target & ~data.source | data.unlabeled, TARGET_DOMAIN, SOURCE_DOMAIN)
        self.correspondence_ = Correspondence(self.m, self.k, self.min_count, self.solver, self.alpha)
        self.correspondence_.fit(data.X, data.y, domain)
        self.estimator_ = self._learn(self._represent(data.X[data.labelled]), data.y[data.labelled])

    def _represent(self, X: Any) -> Any:
        return beside(X, self.correspondence_.transform(X))

    def _log_odds(self, X: Any) -> np.ndarray:
        return log_odds(self.estimator_, self._represent(X))


class SCLSmall(SCL):
    """Train on the projection alone (Sandu et al. 2010, 4.2: SCLSMALL, after Blitzer 2008).

    It has the parameters and attributes of ``SCL``. Where no feature qualifies as a pivot, the projection
    is a constant and every row gets the same score.

    Examples
    --------
    >>> X = [[1, 1, 0], [0, 0, 0], [1, 0, 1], [0, 0, 0]]
    >>> model = SCLSmall(m=1, k=1, min_count=1).fit(X, [1, 0, -1, -1], sample_domain=[1, 1, -1, -1])
    >>> model.estimator_.coef_.shape
    (1, 1)
    """

    def _represent(self, X: Any) -> Any:
        projected = self.correspondence_.transform(X)
        return projected if projected.shape[1] else np.zeros((len(projected), 1))
