"""Results kept on disk, and only where they cannot go stale.

``joblib.Memory`` does the storing. It knows a function by its own source and a class by its name, so the key
is made here: from the data, and from all the code behind the call. Code from a notebook's cell or a user's
file is run every time, and so is the library once it has been edited under a running process.
"""

import functools
import inspect
import pickle
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import filelock
import joblib

from convsum_lib.files import cache_folder
from convsum_lib.provenance import code_digest, fingerprint, modules_behind

P = ParamSpec("P")
R = TypeVar("R")


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Keep a library function's results in the user's cache. Its ``scheduler`` is not part of the key."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        call.arguments.pop("scheduler", None)
        return remembered(function, call.arguments, lambda: function(*args, **kwargs))

    return wrapper


def remembered(function: Callable[..., Any], inputs: Any, compute: Callable[[], R]) -> R:
    """The result of ``compute()``, which must follow from ``inputs`` and the code of ``function``."""
    modules = modules_behind(inputs) | {function.__module__}
    code, folder = code_digest(modules), cache_folder() / "results"
    if code is None:
        return compute()
    try:
        key = fingerprint([function.__module__, function.__qualname__, code, inputs])
        (folder / "locks").mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / "locks" / key).acquire()  # waits for whoever is computing it
    except (OSError, NotImplementedError, pickle.PicklingError):  # no writing, no locks, or a closure
        return compute()

    def checked() -> R:
        result = compute()
        if code_digest(modules) != code:  # workers may have loaded the edited code
            raise _EditedError(result)
        return result

    try:
        with lock:
            return joblib.Memory(folder, verbose=0).cache(_result, ignore=["compute"])(key, checked)
    except _EditedError as edited:
        return edited.args[0]


class _EditedError(Exception):
    """Carries a result past the cache."""


def _result(key: str, compute: Callable[[], R]) -> R:
    return compute()
