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
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from convsum_lib.errors import InputError

_CALIBRATION_FOLDS = 5  # as in LibSVM
_MOST_OF_A_CLASS = 5_000
_THREADS = ThreadpoolController()  # one thread, since sums that are split among several round differently


class SvmRanker(ClassifierMixin, BaseEstimator):
    """A support vector machine with an RBF kernel and Platt's posteriors (Waxmonsky and Levow, section 3).

    Features are standardised, and a missing value becomes the training mean. ``C`` and ``gamma`` are
    LibSVM's defaults: 1, and one over the number of features.

    Parameters
    ----------
    exact : bool, default=False
        Use LibSVM, whose time grows with the square of the utterances, and fit the sigmoid on five folds.
        Otherwise a linear SVM learns on a Nystroem map of the kernel, from at most 5,000 utterances of each
        class that are weighted to stand for the rest. The sigmoid is then fitted on the training scores,
        which so few weights can hardly overfit.
    n_components : int, default=150
        The size of the Nystroem map.
    balanced : bool, default=True
        Give both classes the same total weight in the loss. The posteriors follow the true class shares
        either way.
    random_state : int, default=0
        Seeds the map and the draw of utterances.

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
        self.scaler_ = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
        features = self.scaler_.fit_transform(features)
        with _THREADS.limit(limits=1):
            if self.exact:
                svm, folds = SVC(gamma="auto", class_weight=weights), min(_CALIBRATION_FOLDS, counts.min())
                self.svm_ = CalibratedClassifierCV(svm, cv=folds, ensemble=False).fit(features, labels)
            else:
                self._fit_approximation(features, labels, compute_sample_weight(weights, labels))
        return self

    def _fit_approximation(self, features: np.ndarray, labels: np.ndarray, costs: np.ndarray) -> None:
        kernel = Nystroem(n_components=min(self.n_components, len(labels)), random_state=self.random_state)
        order = np.random.default_rng(self.random_state).permutation(len(labels))
        rows = np.concatenate([order[labels[order] == label][:_MOST_OF_A_CLASS] for label in (0, 1)])
        stands_for = (np.bincount(labels) / np.bincount(labels[rows]))[labels[rows]]
        mapped = kernel.fit(features).transform(features[rows])
        svm = LinearSVC(loss="hinge", tol=0.1, max_iter=10_000, random_state=self.random_state)
        svm.fit(mapped, labels[rows], costs[rows] * stands_for)
        margins = svm.decision_function(mapped)[:, None]
        self.svm_ = make_pipeline(kernel, svm)
        self.sigmoid_ = LogisticRegression().fit(margins, labels[rows], stands_for)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The posterior of each class."""
        check_is_fitted(self)
        features = self.scaler_.transform(validate_data(self, X, ensure_all_finite="allow-nan", reset=False))
        with _THREADS.limit(limits=1):
            if self.exact:
                return self.svm_.predict_proba(features)
            return self.sigmoid_.predict_proba(self.svm_.decision_function(features)[:, None])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The more probable class, which in a meeting is nearly always "not in the summary"."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags
