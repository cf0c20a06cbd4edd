"""The data convention of every adaptation method, which is that of scikit-learn and skada."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, KFold
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from convsum_lib.adaptation.binary import BinaryClassifier, log_odds
from convsum_lib.conversations import UNKNOWN
from convsum_lib.errors import InputError

SOURCE_DOMAIN, TARGET_DOMAIN = 1, -1
"""Values for ``sample_domain``. Any that is not negative means the source."""

_INNER_FOLDS = 3
_FEW_FEATURES = 100
_SOLVERS = {"lbfgs": "lbfgs", "newton": "newton-cg", "liblinear": "liblinear"}


def logistic(C: float = 1.0, classifier: str = "lbfgs") -> LogisticRegression:
    """The classifier inside every method, unless it is given another.

    The paper's is "liblinear". "lbfgs" and "newton" can resume a fit, which self-training needs for speed.
    """
    if classifier not in _SOLVERS:
        raise InputError(f"classifier must be one of {', '.join(_SOLVERS)}, not {classifier!r}")
    if not C > 0:
        raise InputError(f"C must be above 0, not {C}")
    return LogisticRegression(C=C, solver=_SOLVERS[classifier], max_iter=2000, random_state=0)


def inner_folds(y: np.ndarray, groups: np.ndarray | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """Folds of the labelled target rows in which to choose a setting: those with both classes on both sides.

    Conversations stay whole. A single one can only be split by sentence.
    """
    n_groups = 1 if groups is None else len(np.unique(groups))
    if n_groups > 1:
        splits = GroupKFold(min(_INNER_FOLDS, n_groups)).split(y, y, groups)
    else:
        splits = KFold(_INNER_FOLDS, shuffle=True, random_state=0).split(y) if len(y) >= _INNER_FOLDS else []
    return [(train, test) for train, test in splits if np.ptp(y[train]) and np.ptp(y[test])]


@dataclass(frozen=True)
class Domains:
    """Training rows, with masks that tell them apart."""

    X: Any
    y: np.ndarray
    """1, 0, or -1 where unknown."""
    source: np.ndarray
    """The labelled rows of the source."""
    target: np.ndarray
    """The labelled rows of the target."""
    unlabeled: np.ndarray
    """The unlabeled rows of the target."""
    groups: np.ndarray | None

    @property
    def labelled(self) -> np.ndarray:
        return self.source | self.target

    @property
    def target_groups(self) -> np.ndarray | None:
        return None if self.groups is None else self.groups[self.target]

    def teaches(self, rows: np.ndarray) -> bool:
        """Whether these labelled rows hold both classes."""
        return len(np.unique(self.y[rows])) == 2


class Adapter(BinaryClassifier):
    """A classifier for the target domain, built from copies of ``estimator``.

    A subclass writes ``_fit``, and ``_log_odds`` unless that is just ``estimator_``'s.
    """

    uses: ClassVar[tuple[str, ...]] = ("source", "target")
    """What an experiment hands over: the labelled "source" and "target" rows, the "unlabeled" ones."""
    estimator_: Any

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(
        self, X: Any, y: ArrayLike, sample_domain: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Learn from both domains.

        Parameters
        ----------
        X : array or sparse matrix
            A row per sentence.
        y : array
            Two classes, and -1 where the label is unknown.
        sample_domain : array of int, optional
            Negative for the target's rows, otherwise the source's. Without it, every labelled row belongs
            to both.
        groups : array, optional
            Each row's conversation, which any inner cross-validation keeps whole.
        """
        X, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        known = labels != UNKNOWN
        if sample_domain is None:
            known |= set(labels) == {-1, 1}  # the usual way to write two classes in one domain
            in_source = in_target = np.ones(len(labels), dtype=bool)
        else:
            in_target = column_or_1d(sample_domain, input_name="sample_domain") < 0
            in_source = ~in_target
        check_consistent_length(labels, in_target, groups)
        codes = np.full(len(labels), UNKNOWN)
        codes[known] = self._encode(labels[known])
        groups = None if groups is None else np.asarray(groups)
        self._fit(Domains(X, codes, in_source & known, in_target & known, in_target & ~known, groups))
        return self

    def _fit(self, data: Domains) -> None:
        raise NotImplementedError

    def _log_odds(self, X: Any) -> np.ndarray:
        return log_odds(self.estimator_, X)

    def _learner(self) -> Any:
        return logistic() if self.estimator is None else clone(self.estimator)

    def _learn(self, X: Any, y: np.ndarray, rows: np.ndarray | None = None) -> Any:
        """A copy of ``estimator``, fitted on all rows or on those of a mask."""
        if rows is not None and not rows.all():
            X, y = X[rows], y[rows]
        if not len(y):
            raise ValueError(f"{type(self).__name__} has no labelled row in the domain that it learns from")
        if not np.ptp(y):
            raise InputError(
                f"{type(self).__name__} has only one class to learn from in a domain; label or draw more"
            )
        model = self._learner()
        if type(model) is LogisticRegression and model.solver == "lbfgs" and X.shape[1] <= _FEW_FEATURES:
            # The same objective. lbfgs stops short on a feature that barely varies, as a pause in meetings.
            model.set_params(solver="newton-cholesky")
        return model.fit(X, y)
