"""What a result depends on: the content of its data, and the code behind its objects."""

import functools
import hashlib
import inspect
import re
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import joblib
import pandas as pd

from convsum_lib import IMPORTED_AT
from convsum_lib.files import PACKAGE

_IMPORT = re.compile(r"^\s*from convsum_lib([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


def fingerprint(value: Any) -> str:
    """A digest of a value's content. A ``Path`` stands for the file's bytes, and code only for its name."""
    return joblib.hash(_content(value))


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def modules_behind(value: Any) -> set[str]:
    """The modules that define the functions and classes in a value, however deeply it holds them."""
    found = set()

    class Recorder(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, pd.DataFrame | pd.Series):
                return tuple, ()
            if isinstance(part, ModuleType):
                found.add(part.__name__)
            elif inspect.isclass(part) or inspect.isfunction(part):
                found.add(part.__module__ or "__main__")
            return super().reducer_override(part)

    try:
        Recorder(SimpleNamespace(write=lambda _: None)).dump(value)
    except Exception:  # an object may refuse to be pickled with any error
        found.add("<unpicklable>")
    return found


def users_modules(modules: Iterable[str]) -> set[str]:
    """Those that are neither this library's nor installed: a notebook's cells, or a user's own files."""

    def is_users(name: str) -> bool:
        if name == "__main__" or name not in sys.modules:
            return True
        path = getattr(sys.modules[name], "__file__", None)
        return path is not None and not path.startswith((str(PACKAGE), *_INSTALLED))

    return set(filter(is_users, modules))


def code_digest(modules: Iterable[str]) -> str | None:
    """A digest of these modules and all that they import; None if the running code may differ from it."""
    modules = sorted(modules)
    if users_modules(modules):
        return None
    sources = {path for name in modules for path in _library_files(name)}
    installed = {
        Path(path)
        for name in modules
        if not name.startswith("convsum_lib") and (path := getattr(sys.modules[name], "__file__", None))
    }
    try:
        if any(
            max(stat.st_mtime, stat.st_ctime) >= IMPORTED_AT for stat in map(Path.stat, sources | installed)
        ):
            return None
        return joblib.hash([sorted(map(file_digest, sources | installed)), _environment()])
    except FileNotFoundError:
        return None


def _content(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return [(name, _content(column)) for name, column in value.items()]
    if isinstance(value, pd.Series):
        index = value.index if isinstance(value.index, pd.RangeIndex) else value.index.to_numpy()
        cells = value.to_numpy() if value.dtype.kind in "biuf" else _digest(repr(value.tolist()))
        return repr(index) if isinstance(index, pd.RangeIndex) else index, cells
    if isinstance(value, Path):
        return file_digest(value)
    if isinstance(value, dict):
        return [(key, _content(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_content(item) for item in value]
    return value


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


@functools.cache
def _environment() -> list[str]:
    """Python's version, and the name and version of everything installed."""
    return [sys.version, *sorted(path.name for home in _INSTALLED for path in Path(home).glob("*.dist-info"))]


@functools.cache
def _library_files(module: str) -> set[Path]:
    """A library module's source, that of every module that it imports, and the shipped models if it may."""
    if not module.startswith("convsum_lib."):
        return set()
    seen, waiting = set(), [Path(str(sys.modules[module].__file__))]
    while waiting:
        path = waiting.pop()
        if path in seen or not path.is_file():
            continue
        seen.add(path)
        for package, names in _IMPORT.findall(path.read_text(encoding="utf-8", errors="replace")):
            home = PACKAGE.joinpath(*package.split("."))
            for target in [home, *(home / name for name in re.findall(r"\w+", names))]:
                if target != PACKAGE:
                    waiting += [target.with_suffix(".py"), target / "__init__.py"]
    if PACKAGE / "model_file.py" in seen:
        seen.update(path for path in (PACKAGE / "models").iterdir() if path.is_file())
    return seen
