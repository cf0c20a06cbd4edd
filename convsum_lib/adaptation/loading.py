"""A researcher's own code, named as ``module:name``."""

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
    estimator = load_named(name, "estimator", call=True)
    if not hasattr(estimator, "fit") or not any(hasattr(estimator, method) for method in _SCORERS):
        raise InputError(f"estimator {name!r} must have a fit method, and one of {', '.join(_SCORERS)}")
    return estimator


def load_named(name: str, kind: str, call: bool = False) -> Any:
    """What ``module:name`` stands for, or with ``call`` its result. ``kind`` says in an error what it is."""
    module, _, attribute = name.strip().rpartition(":")
    if not module or not attribute:
        form = "module:Class, such as my_method:MyMethod" if call else "module:name, such as mine:my_function"
        raise InputError(f"{kind} {name!r} must be written {form}")
    module = module.removesuffix(".py").replace("\\", "/").removeprefix("./").replace("/", ".")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    importlib.invalidate_caches()
    try:
        found = getattr(importlib.import_module(module), attribute)
        return found() if call else found
    except Exception as error:  # importing runs her code, which may fail in any way
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{kind} {name!r} cannot be loaded from {Path.cwd()} ({cause})") from None
