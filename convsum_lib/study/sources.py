"""What a notebook's results were made from, as digests: the library's files, packages and a user's files."""

import ast
import functools
import json
import platform
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from convsum_lib.files import PACKAGE, bundled
from convsum_lib.provenance import file_digest, files_behind, library_files

_IN_THE_KERNEL = ("display/", "study/")  # never cached or sent to a worker, so their late imports are seen
_NOT_READ = re.compile(r"\.(md|typed|ipynb|part)$|^data/results/|(^|/)\.")


def digest(value: Any) -> str:
    """A short digest of bytes, or of anything that JSON can hold."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True, default=repr).encode()
    return sha256(data).hexdigest()[:16]


class Library:
    """The package's code, models and data as they are now, by their paths inside it."""

    def __init__(self, package: Path = PACKAGE) -> None:
        self._paths = library_files(package)
        self._paths |= {f"data/{name}": path for name, path in library_files(bundled("data")).items()}
        read = {name: path for name, path in self._paths.items() if not _NOT_READ.search(name)}
        self._code = {name: path.read_bytes() for name, path in read.items() if name.endswith(".py")}
        self._others = {name: _data_digest(path) for name, path in read.items() if name not in self._code}

    def digest(self, modules: Iterable[str] | None = None) -> str:
        """Of these modules without their comments and docstrings, the data, and the files that they name.

        Without modules, of every byte, which is quicker.
        """
        if modules is None:
            return digest({name: digest(source) for name, source in self._code.items()} | self._others)
        code = {name: self._code.get(name, b"") for name in modules}
        words = {word for source in code.values() for word in _quoted_words(source)}
        opened = {
            name: content
            for name, content in self._others.items()
            if name.startswith("data/") or words.intersection(name.split("/")[-2:])
        }
        return digest({name: _meaning(source) for name, source in code.items()} | opened)

    def used(self, imported: Iterable[str]) -> list[str]:
        """The files of the modules that a kernel imported, and of those that these import when called.

        A worker may have imported the latter, or a cached result have stood for them.
        """
        return files_behind(imported, self._paths, stop=_IN_THE_KERNEL)


def _data_digest(path: Path) -> str:
    """Git may have changed the line ends of a text file. The models are large, and binary."""
    if path.parent.name == "models":
        return file_digest(path)
    return digest(path.read_bytes().replace(b"\r\n", b"\n"))


@functools.cache
def _tree(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.Module([ast.Pass(), ast.Expr(ast.Constant(source))], [])


@functools.cache
def _meaning(source: bytes) -> str:
    return digest(_outline(_tree(source)))


def _outline(node: Any) -> Any:
    """A syntax tree without docstrings. Unlike ``ast.dump``, it is the same in every version of Python."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return ["f", _outline([part for part in node.values if getattr(part, "value", None) != ""])]
    if isinstance(node, ast.AST):
        fields = {name: _outline(value) for name, value in ast.iter_fields(node)}
        return [type(node).__name__, {name: value for name, value in fields.items() if value}]
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_docstring(item)]
    return node


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


@functools.cache
def _quoted_words(source: bytes) -> set[str]:
    """The names of files and folders that a module's strings hold."""
    nodes = list(ast.walk(_tree(source)))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and id(n) not in docstrings]
    return {word for text in texts if isinstance(text, str) for word in text.split("/")}


def versions() -> dict[str, str]:
    """Python's, and those of the packages that convsum asks for."""
    found = {"python": platform.python_version()}
    for requirement in ["convsum", *(metadata.requires("convsum") or [])]:
        name = re.split(r"[^\w-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):  # an extra that is not installed
            found[name] = metadata.version(name)
    return found


def own_files(changed: Mapping[str, Any]) -> dict[str, str]:
    """For each parameter that names a user's file, folder or ``module:Class``, a digest of what it names."""
    digests: dict[str, str] = {}
    for name, value in changed.items():
        for text in map(str, value if isinstance(value, list | tuple) else [value]):
            module = text.partition(":")[0].removesuffix(".py").replace(".", "/") + ".py"
            with suppress(OSError, RuntimeError):  # no path at all
                path = Path(module) if ":" in text and Path(module).is_file() else Path(text).expanduser()
                if text and (path.exists() or ":" in text):
                    digests[name] = digest([digests.get(name), _state(path)])
    return digests


def _state(path: Path) -> Any:
    if path.is_file():
        return digest(path.read_bytes())
    # A folder may hold hours of audio, so its files count by their size and time.
    files = sorted(file for file in path.glob("*") if file.is_file())
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
