"""One fit of one method, from the rows that it may see to its scores of the test rows."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from convsum_lib.adaptation.binary import log_odds
from convsum_lib.conversations import UNKNOWN
from convsum_lib.experiments.portable import Portable
from convsum_lib.parallel import run_tasks


@dataclass(frozen=True)
class View:
    """The rows of a matrix that one fit may see. A label that it may not see is not here at all."""

    rows: np.ndarray
    y: np.ndarray
    sample_domain: np.ndarray
    groups: np.ndarray
    transformer_rows: np.ndarray
    transformer_y: np.ndarray


@dataclass(frozen=True)
class Fit:
    """What came of a ``View``, for each of the test folds that share it."""

    scores: list[np.ndarray]
    seconds: list[float]
    """The whole fit, and the scoring of that fold: what it would have taken alone."""
    transformer: Any = None
    model: Any = None


Job = tuple[View, list[np.ndarray]]


def fit_all(
    X: Any, jobs: Sequence[Job], transformer: Any, estimator: Any, keep: bool, scheduler: str = ""
) -> list[Fit]:
    """Fit on each view and score its test folds, in parallel. ``keep`` also returns what was fitted."""
    tasks = [(X, view, tests, Portable(transformer), Portable(estimator), keep) for view, tests in jobs]
    return list(run_tasks(_fit, tasks, type(estimator).__name__, scheduler))


def _fit(
    X: Any, view: View, tests: list[np.ndarray], unfitted: Portable, estimator: Portable, keep: bool
) -> Fit:
    start = time.perf_counter()
    untaught = Fit([np.zeros(len(test)) for test in tests], [0.0] * len(tests))
    if len(np.unique(view.y[view.y != UNKNOWN])) < 2 or not X.shape[1]:
        return untaught
    transformer = clone(unfitted.value).fit(X[view.transformer_rows], view.transformer_y)
    training = transformer.transform(X[view.rows])
    if not training.shape[1]:
        return untaught
    model, dense = _train(estimator.value, training, view)
    fitting = time.perf_counter() - start

    scores, seconds = [], []
    for test in tests:
        start = time.perf_counter()
        testing = transformer.transform(X[test])
        scores.append(log_odds(model, testing.toarray() if dense else testing))
        seconds.append(fitting + time.perf_counter() - start)
    return Fit(scores, seconds, transformer, model) if keep else Fit(scores, seconds)


def _train(estimator: Any, X: Any, view: View) -> tuple[Any, bool]:
    """A fitted copy, and whether it refused a sparse matrix and had to be given a dense one."""
    offered = {"sample_domain": view.sample_domain, "groups": view.groups}
    extras = {name: value.copy() for name, value in offered.items() if has_fit_parameter(estimator, name)}
    try:
        model = clone(estimator, safe=False)
        model.fit(X, view.y.copy(), **extras)
    except TypeError as error:
        if not sparse.issparse(X) or "sparse" not in str(error).lower():
            raise
        return _train(estimator, X.astype(np.float32).toarray(), view)[0], True
    return model, False
