"""A researcher's own estimator, named as ``module:Class``."""

import importlib
import sys
from pathlib import Path
from typing import Any

from convsum_lib.errors import InputError

_SCORERS = ("decision_function", "predict_proba", "predict")


def load_estimator(name: str) -> Any:
    """A new instance, made without arguments by a class or a function, such as ``skada:CORAL``.

    The module may be a file in the working directory.

    >>> load_estimator("sklearn.naive_bayes:BernoulliNB")
    BernoulliNB()
    """
    module, _, attribute = name.strip().rpartition(":")
    if not module or not attribute:
        raise InputError(f"estimator {name!r} must be written module:Class, such as my_method:MyMethod")
    module = module.removesuffix(".py").replace("\\", "/").removeprefix("./").replace("/", ".")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    importlib.invalidate_caches()
    try:
        estimator = getattr(importlib.import_module(module), attribute)()
    except Exception as error:  # importing runs her code, which may fail in any way
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"estimator {name!r} cannot be loaded from {Path.cwd()} ({cause})") from None
    if not hasattr(estimator, "fit") or not any(hasattr(estimator, method) for method in _SCORERS):
        raise InputError(f"estimator {name!r} must have a fit method, and one of {', '.join(_SCORERS)}")
    return estimator
