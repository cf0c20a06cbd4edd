"""How each kind of system is fitted on what it may see, and scores what it has not seen."""

import inspect
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from convsum_lib.adaptation.base import TARGET_DOMAIN
from convsum_lib.adaptation.binary import log_odds
from convsum_lib.conversations import UNKNOWN
from convsum_lib.errors import InputError
from convsum_lib.evaluation.splits import PARTS


@dataclass(frozen=True)
class Fit:
    """What came of one fit, for each of the test folds that share it."""

    scores: list[pd.DataFrame]
    """A column for each variant; the only one of most systems is called ``""``."""
    seconds: list[float]
    """The whole fit, and the scoring of that fold: what it would have taken alone."""
    model: Any = None
    transformer: Any = None


@dataclass(frozen=True)
class View:
    """The rows of a matrix that an estimator may see. A label that it may not see is not here at all."""

    rows: np.ndarray
    y: np.ndarray
    sample_domain: np.ndarray
    groups: np.ndarray
    transformer_rows: np.ndarray
    transformer_y: np.ndarray


def is_estimator(system: Any) -> bool:
    """Whether it learns from a matrix, as scikit-learn's classifiers do, and not from a table."""
    predicts = any(hasattr(system, name) for name in ("decision_function", "predict_proba", "predict"))
    return predicts and hasattr(system, "fit") and len(inspect.signature(system.fit).parameters) > 1


def parts_used(system: Any) -> tuple[str, ...]:
    """Its ``uses``; by default all labelled rows, and the pool too if it takes a ``sample_domain``."""
    if not hasattr(system, "fit"):
        return ()
    uses = getattr(system, "uses", PARTS if _takes(system, "sample_domain") else PARTS[:2])
    uses = (uses,) if isinstance(uses, str) else tuple(uses)
    if not set(uses) <= {*PARTS, "training"}:
        raise InputError(f"{type(system).__name__}.uses must name some of {PARTS}, not {uses}")
    return uses


def seeded(system: Any, seed: int) -> Any:
    """An unfitted copy, in which every ``random_state`` that was left open is the seed."""
    if not hasattr(system, "fit"):
        return system
    copy = clone(system, safe=False)
    if hasattr(copy, "get_params"):
        parameters = copy.get_params().items()
        return copy.set_params(**{k: seed for k, v in parameters if k.endswith("random_state") and v is None})
    if getattr(copy, "random_state", 0) is None:
        copy.random_state = seed
    return copy


def fit_scorer(
    system: Any, seed: int, training: pd.DataFrame, tests: Sequence[pd.DataFrame], keep: bool
) -> Fit:
    """Fit a scorer of tables, unless it is a plain function, and score each test table."""
    start, model = time.perf_counter(), seeded(system, seed)
    if hasattr(model, "fit"):
        model.fit(training)
    score = getattr(model, "score", model)
    extras = {"seed": seed} if takes_seed(score) else {}
    fitting, scores, seconds = time.perf_counter() - start, [], []
    for test in tests:
        start = time.perf_counter()
        scores.append(_variants(score(test.copy(), **extras), test))
        seconds.append(fitting + time.perf_counter() - start)
    return Fit(scores, seconds, model if keep else None)


def takes_seed(function: Any) -> bool:
    """Whether a function wants to be told the seed."""
    return callable(function) and "seed" in inspect.signature(function).parameters


def fit_estimator(
    system: Any, transformer: Any, seed: int, X: Any, view: View, tests: Sequence[np.ndarray], keep: bool
) -> Fit:
    """Fit the transformer and the estimator. With one class or no feature to learn from, scores are NaN."""
    start = time.perf_counter()
    untaught = Fit([pd.DataFrame({"": np.full(len(test), np.nan)}) for test in tests], [0.0] * len(tests))
    if len(np.unique(view.y[view.y != UNKNOWN])) < 2 or 0 in X.shape:
        return untaught
    transformer = FunctionTransformer() if transformer is None else seeded(transformer, seed)
    training = transformer.fit(X[view.transformer_rows], view.transformer_y).transform(X[view.rows])
    if 0 in training.shape:
        return untaught
    with sklearn.config_context(enable_metadata_routing=_routes(system, "sample_domain")):
        model, dense = _train(system, seed, training, view)
        fitting, scores, seconds = time.perf_counter() - start, [], []
        for test in tests:
            start = time.perf_counter()
            testing = transformer.transform(X[test])
            scores.append(pd.DataFrame({"": _log_odds(model, testing.toarray() if dense else testing)}))
            seconds.append(fitting + time.perf_counter() - start)
    return Fit(scores, seconds, model, transformer) if keep else Fit(scores, seconds)


def _train(system: Any, seed: int, X: Any, view: View) -> tuple[Any, bool]:
    """A fitted copy, and whether it refused a sparse matrix and had to be given a dense one."""
    offered = {"sample_domain": view.sample_domain, "groups": view.groups}
    extras = {name: value.copy() for name, value in offered.items() if _takes(system, name)}
    model = seeded(system, seed)
    if isinstance(model, Pipeline) and not _routes(model, "sample_domain"):
        extras = {f"{model.steps[-1][0]}__{name}": value for name, value in extras.items()}
    try:
        model.fit(X, view.y.copy(), **extras)
    except TypeError as error:
        if not sparse.issparse(X) or "sparse" not in str(error).lower():
            raise
        return _train(system, seed, X.astype(np.float32).toarray(), view)[0], True
    return model, False


def _log_odds(model: Any, X: Any) -> np.ndarray:
    if _routes(model, "sample_domain"):
        return log_odds(model, X, sample_domain=np.full(X.shape[0], TARGET_DOMAIN))
    return log_odds(model, X)


def _takes(system: Any, name: str) -> bool:
    last = system[-1] if isinstance(system, Pipeline) else system
    return _routes(system, name) or (has_fit_parameter(last, name) and not _routes(system, "sample_domain"))


def _routes(system: Any, name: str) -> bool:
    """Whether it is a pipeline whose steps ask for this by scikit-learn's routing, as skada's do."""
    return isinstance(system, Pipeline) and bool(get_routing_for_object(system).consumes("fit", [name]))


def _variants(scores: Any, test: pd.DataFrame) -> pd.DataFrame:
    if isinstance(scores, pd.Series | pd.DataFrame) and scores.index.sort_values().equals(test.index):
        scores = scores.sort_index()  # a groupby may have reordered them
    if not isinstance(scores, pd.DataFrame):
        if np.shape(scores) != (len(test),):
            raise InputError(f"it gave scores of shape {np.shape(scores)} for {len(test)} sentences")
        scores = pd.DataFrame({"": np.asarray(scores)}).infer_objects()
    if len(scores) != len(test) or not all(kind.kind in "biuf" for kind in scores.dtypes):
        raise InputError(f"it must give one number for each of the {len(test)} sentences")
    return scores.reset_index(drop=True)
