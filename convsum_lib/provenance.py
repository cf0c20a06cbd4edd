"""What a result depends on: the content of its data, and the code behind its objects."""

import ast
import functools
import hashlib
import inspect
import marshal
import os
import platform
import site
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import joblib
import numpy as np
import pandas as pd

from convsum_lib import IMPORTED_AT
from convsum_lib.files import PACKAGE

_INSTALLED = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


def fingerprint(value: Any) -> str:
    """A digest of a value's content. A ``Path`` stands for the file's bytes, and code only for its name."""
    return joblib.hash(_content(value))


def file_digest(path: Path) -> str:
    """The SHA-256 of a file. One that is older than this process is read only once."""
    stat = path.stat()
    read = _read_digest.__wrapped__ if _is_new(path) else _read_digest
    return read(path.absolute(), stat.st_ino, stat.st_size, stat.st_mtime_ns)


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
    try:
        files = {path for name in modules for path in _files_run_by(name)}
        if any(map(_is_new, [*files, *_packages()])):
            return None
        return _digest(repr([sorted(map(file_digest, files)), environment()]))
    except FileNotFoundError:
        return None


def environment() -> str:
    """A digest of Python's version, and the name and version of everything installed."""
    return _digest(repr([sys.version, platform.machine(), sorted({path.name for path in _packages()})]))


def library_files(package: Path = PACKAGE) -> dict[str, Path]:
    """The package's files, by their paths inside it."""
    found = (path for path in package.rglob("*") if "__pycache__" not in path.parts and path.is_file())
    return {path.relative_to(package).as_posix(): path for path in found}


def files_behind(modules: Iterable[str], files: Mapping[str, Path], stop: tuple[str, ...] = ()) -> list[str]:
    """Those of ``library_files`` that hold these modules, and all that they import, at once or when called.

    The imports of a file whose path starts with one of ``stop`` are not followed.
    """
    seen: set[str] = set()
    waiting = [home for module in modules for home in _homes(module, files)]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            if not name.startswith(stop):
                waiting += [home for one in _imports(files[name].read_bytes()) for home in _homes(one, files)]
    return sorted(seen)


def _homes(dotted: str, files: Mapping[str, Path]) -> list[str]:
    """The files that define a module, or a name in one."""
    top, *parts = dotted.split(".")
    if top != PACKAGE.name:
        return []
    package = "/".join([*parts[:-1], "__init__.py"])
    for name in ("/".join([*parts, "__init__.py"]), "/".join(parts) + ".py", "/".join(parts[:-1]) + ".py"):
        if name in files:
            return [name]
    if package not in files:
        return []
    named = set(_imports(files[package].read_bytes(), for_types=True)) - {dotted}  # imported on first use
    return [package, *(home for one in named if one.endswith(f".{parts[-1]}") for home in _homes(one, files))]


@functools.cache
def _imports(source: bytes, for_types: bool = False) -> list[str]:
    """The dotted names that a module imports anywhere; those under ``TYPE_CHECKING`` only if asked for."""
    try:
        names, waiting = [], list[ast.AST]([ast.parse(source)])
    except SyntaxError:
        return []
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif for_types or not (isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"):
            waiting += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
    return names


@functools.cache
def _files_run_by(module: str) -> list[Path]:
    """An installed module's file; or those behind one of ours, and the shipped models if it may load them."""
    if module.partition(".")[0] != PACKAGE.name:
        return [Path(path)] if (path := getattr(sys.modules[module], "__file__", None)) else []
    files = library_files()
    names = files_behind([module], files)
    names += [name for name in files if name.startswith("models/") and "model_file.py" in names]
    return [files[name] for name in names]


def _packages() -> list[Path]:
    homes = [home for home in {*_INSTALLED, *sys.path} if os.access(home, os.R_OK) and Path(home).is_dir()]
    return [Path(entry) for home in homes for entry in os.scandir(home) if entry.name.endswith("-info")]


def _is_new(path: Path) -> bool:
    stat = path.stat()
    return max(stat.st_mtime, stat.st_ctime) >= IMPORTED_AT


@functools.cache
def _read_digest(path: Path, *_state: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return _cells(value.index), [(name, _cells(column)) for name, column in value.items()]
    if isinstance(value, pd.Series):
        return _cells(value.index), _cells(value)
    if isinstance(value, Path):
        return file_digest(value)
    if isinstance(value, dict):
        return [(key, _content(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_content(item) for item in value]
    return value


def _cells(column: pd.Series | pd.Index) -> Any:
    """Pickle would tell equal strings apart by their identity, and is slow on many."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    if isinstance(column.dtype, pd.StringDtype):
        with suppress(ValueError):  # `pd.NA`
            return hashlib.sha256(marshal.dumps(np.asarray(column).tolist(), 2)).hexdigest()
    return _digest(repr(column.tolist()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
