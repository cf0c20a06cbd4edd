"""The first pass: an SVM that gives each utterance its chance of being in the summary."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from convsum_lib.errors import InputError
from convsum_lib.meetings.hinge import HingeScore

_CALIBRATION_FOLDS = 5  # as in LibSVM
_THREADS = ThreadpoolController()  # one thread, since sums that are split among several round differently


class SvmRanker(ClassifierMixin, BaseEstimator):
    """A support vector machine with an RBF kernel and Platt's posteriors (Waxmonsky and Levow, section 3).

    Features are standardised, and a missing value becomes the training mean. ``C`` and ``gamma`` are
    LibSVM's defaults: 1, and one over the number of features.

    Parameters
    ----------
    exact : bool, default=False
        Use LibSVM, whose time grows with the square of the utterances, and fit the sigmoid on five folds.
        Otherwise the same hinge loss is minimised over a Nystroem map of the kernel, in linear time, and the
        sigmoid is fitted on the training scores, which so few weights can hardly overfit.
    n_components : int, default=150
        The size of the Nystroem map.
    balanced : bool, default=True
        Give both classes the same total weight in the loss. The posteriors follow the true class shares
        either way.
    random_state : int, default=0
        Seeds the map.

    Examples
    --------
    >>> seconds = np.arange(20.0).reshape(-1, 1)
    >>> ranker = SvmRanker().fit(seconds, seconds[:, 0] > 14)
    >>> ranker.predict_proba([[2], [18]])[:, 1].round(1).tolist()
    [0.1, 0.8]
    """

    def __init__(
        self, exact: bool = False, n_components: int = 150, balanced: bool = True, random_state: int = 0
    ) -> None:
        self.exact = exact
        self.n_components = n_components
        self.balanced = balanced
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the SVM, then the sigmoid that turns its scores into posteriors."""
        features, labels = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        self.classes_, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
        if len(counts) > 2:
            raise InputError("Only binary classification is supported.")
        if len(counts) < 2 or counts.min() < 2:
            raise InputError("the SVM needs more than one class, with at least two utterances in each")
        weights = "balanced" if self.balanced else None
        if self.exact:
            svm, folds = SVC(gamma="auto", class_weight=weights), min(_CALIBRATION_FOLDS, counts.min())
            steps = [CalibratedClassifierCV(svm, cv=folds, ensemble=False)]
        else:
            kernel = Nystroem(
                n_components=min(self.n_components, len(labels)), random_state=self.random_state
            )
            steps = [kernel, HingeScore(weights), LogisticRegression()]
        self.pipeline_ = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), *steps)
        with _THREADS.limit(limits=1):
            self.pipeline_.fit(features, labels)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The posterior of each class."""
        check_is_fitted(self)
        features = validate_data(self, X, ensure_all_finite="allow-nan", reset=False)
        with _THREADS.limit(limits=1):
            return self.pipeline_.predict_proba(features)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The more probable class, which in a meeting is nearly always "not in the summary"."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags
