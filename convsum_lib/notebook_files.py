"""The notebooks as files: finding them, reading their parameters and copying them."""

import ast
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from convsum_lib.errors import InputError
from convsum_lib.files import atomic, bundled

READ_OTHERS = ("07_", "00_")
"""The notebooks that read the others' tables, in the order in which they run after them."""


def find(wanted: Sequence[str] = ()) -> list[Path]:
    """The notebooks that numbers, names or paths stand for, in running order; with none, all of them."""
    lessons = sorted(bundled("notebooks").glob("*.ipynb"))
    found = {path.stem: path for path in ([_find_one(name, lessons) for name in wanted] or lessons)}
    return sorted(found.values(), key=lambda path: [path.name.startswith(p) for p in reversed(READ_OTHERS)])


def _find_one(name: str, lessons: list[Path]) -> Path:
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name).absolute()
    matches = [path for path in lessons if path.name.startswith(name.zfill(2))]
    if len(matches) != 1:
        raise InputError(f"no notebook {name!r}; there are {', '.join(path.stem for path in lessons)}")
    return matches[0]


def load(path: Path) -> nbformat.NotebookNode:
    """Read a notebook."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{path}: not a Jupyter notebook") from None


def has_tag(cell: nbformat.NotebookNode, tag: str) -> bool:
    """Whether a cell carries a tag."""
    return tag in cell.metadata.get("tags", [])


def defaults(path: Path) -> dict[str, Any]:
    """The values in a notebook's parameters cell."""
    cells = [cell for cell in load(path).cells if has_tag(cell, "parameters")]
    if len(cells) != 1:
        raise InputError(f"{path}: needs one cell tagged 'parameters', and has {len(cells)}")
    try:
        return assignments(cells[0].source)
    except (SyntaxError, ValueError):
        raise InputError(f"{path}: its parameters cell may only assign plain values to names") from None


def assignments(source: str) -> dict[str, Any]:
    """The values that a cell assigns.

    >>> assignments("seed = 3  # any number")
    {'seed': 3}
    """
    statements = [node for node in ast.parse(source).body if isinstance(node, ast.Assign)]
    return {ast.unparse(node.targets[0]): ast.literal_eval(node.value) for node in statements}


def copy_to(folder: Path) -> bool:
    """Give a folder that has no notebooks an editable copy of them all. Return whether it needed one."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    if any(folder.glob("*.ipynb")):
        return False
    for path in find():
        with atomic(folder / path.name) as scratch:
            shutil.copyfile(path, scratch)  # the bytes alone, not a read-only install's permissions
    return True
