"""What every classifier here has in common: two classes, ranked by their log odds."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_EPSILON = 1e-15


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """The scikit-learn interface, for a subclass that has ``fit`` and ``_log_odds``."""

    classes_: np.ndarray

    def decision_function(self, X: Any) -> np.ndarray:
        """The log odds of the second class. Rank by these, since probabilities near 1 round to a tie."""
        check_is_fitted(self)
        return self._log_odds(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class."""
        scores = self.decision_function(X)
        return expit(np.column_stack([-scores, scores]))

    def predict(self, X: Any) -> np.ndarray:
        """The more probable class."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _log_odds(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def _encode(self, labels: np.ndarray) -> np.ndarray:
        """Set ``classes_``, and return the labels as 0 and 1."""
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError(f"Only binary classification is supported; y has {len(self.classes_)} classes")
        if len(self.classes_) < 2:
            raise ValueError("the labelled rows must hold two classes, but they hold one class or none")
        return codes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.classifier_tags.multi_class = True, False
        return tags


def log_odds(model: Any, X: Any, **metadata: Any) -> np.ndarray:
    """How much any fitted classifier favours class 1: its margins, its log odds, or else its predictions."""
    method = next(name for name in ("decision_function", "predict_proba", "predict") if hasattr(model, name))
    scores = np.asarray(getattr(model, method)(X, **metadata), dtype=float)
    scores = scores[:, -1] if scores.ndim == 2 else scores
    return logit(np.clip(scores, _EPSILON, 1 - _EPSILON)) if method == "predict_proba" else scores


def beside(*blocks: Any) -> Any:
    """Matrices and single columns side by side: sparse if any of them is."""
    blocks = tuple(block.reshape(block.shape[0], -1) if block.ndim == 1 else block for block in blocks)
    if any(sparse.issparse(block) for block in blocks):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack(blocks)
