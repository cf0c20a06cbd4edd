"""Results kept on disk, keyed on the data, the parameters and the code that made them."""

import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import cloudpickle
import joblib
import pandas as pd

from convsum_lib.files import PACKAGE, atomic, cache_folder

P = ParamSpec("P")
R = TypeVar("R")

_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "nltk", "textblob")
_IMPORT = re.compile(r"^\s*from convsum_lib([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_NOT_IN_KEY = ("scheduler",)  # where work runs does not change its result


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Keep a function's results in the user's cache: tables as Parquet, anything else through joblib."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> Any:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        arguments = {name: value for name, value in call.arguments.items() if name not in _NOT_IN_KEY}
        entry = cache_folder() / "results" / function.__name__ / fingerprint([function, arguments])
        table, other = entry.with_suffix(".parquet"), entry.with_suffix(".joblib")
        if table.exists():
            return pd.read_parquet(table)
        if other.exists():
            return joblib.load(other)
        result = function(*args, **kwargs)
        if isinstance(result, pd.DataFrame):
            with atomic(table) as scratch:
                result.to_parquet(scratch)
            return pd.read_parquet(table)  # so that the first call gives the same types as the next
        with atomic(other) as scratch:
            joblib.dump(result, scratch)
        return result

    return wrapper


def fingerprint(value: Any) -> str:
    """A digest that changes with a value's content, and with the source code behind it.

    A ``Path`` stands for the file's bytes, and an estimator for its class's code and its parameters.
    """
    return joblib.hash(_content(value))


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(value: Any) -> Any:
    if isinstance(value, pd.DataFrame | pd.Series):
        names = list(value.columns) if isinstance(value, pd.DataFrame) else []
        return names, pd.util.hash_pandas_object(value).to_numpy()
    if isinstance(value, Path):
        return file_digest(value)
    if isinstance(value, dict):
        return [(key, _content(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_content(item) for item in value]
    if isinstance(value, functools.partial):
        return _content([value.func, value.args, value.keywords])
    if inspect.isfunction(value) or inspect.isclass(value):
        return _code(value)
    if hasattr(value, "get_params"):
        return _content([type(value), value.get_params(deep=False)])
    if is_dataclass(value):
        return _content([type(value), {field.name: getattr(value, field.name) for field in fields(value)}])
    return value


def _code(definition: Any) -> Any:
    source = getattr(sys.modules.get(definition.__module__), "__file__", None)
    if source is not None and "<" not in definition.__qualname__:
        return definition.__qualname__, _source_digest(Path(source)), _versions()
    # A closure, or code typed into a notebook, has no file that stands for it.
    return cloudpickle.dumps(definition), _versions()


@functools.cache
def _versions() -> list[str]:
    return [version(name) for name in _LIBRARIES]


@functools.cache
def _source_digest(source: Path) -> list[str]:
    """The digests of a source file and of every library module that it imports, however indirectly."""
    seen, waiting = set(), [source]
    while waiting:
        path = waiting.pop()
        if path in seen or not path.is_file():
            continue
        seen.add(path)
        for module, names in _IMPORT.findall(path.read_text(encoding="utf-8", errors="replace")):
            home = PACKAGE.joinpath(*module.split("."))
            for target in [home, *(home / name for name in re.findall(r"\w+", names))]:
                if target != PACKAGE:
                    waiting += [target.with_suffix(".py"), target / "__init__.py"]
    return sorted(file_digest(path) for path in seen)
