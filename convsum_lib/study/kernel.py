"""The parameters as a running notebook has them, read from the cells that its kernel has run."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from convsum_lib.errors import InputError
from convsum_lib.study import notebooks, parameters
from convsum_lib.study.parameters import COMMON, Parameter

_INJECTED = "# Parameters\n"  # how papermill begins the cell that it adds


class Given(NamedTuple):
    """All the values in their types, those that differ from the defaults, and names that no cell reads."""

    values: dict[str, Any]
    changed: dict[str, Any]
    unused: list[str]


def given(lesson: str, namespace: Mapping[str, Any]) -> Given:
    """Check the parameters in a notebook's ``globals()``. Raises ``InputError`` for a wrong name or type."""
    history = list(namespace.get("In", []))
    cell, injected = _parameter_cells(history)
    original = notebooks.packaged_parameters(lesson)
    names = list(parameters.assignments(cell)) or [n for n in [*COMMON, *original] if n in namespace]
    parameters.refuse_unknown(parameters.assignments(injected), names)

    unused = []
    saved = _saved_code(namespace)
    if cell and not injected:  # edited by hand, where a wrong name is no error to Python
        read = _names_read([*history, *saved])
        unused = [name for name in names if name not in {*COMMON, *original, *read}]
        earlier = parameters.assignments(_parameter_cells(history[: history.index(cell)])[0])
        expected = {*COMMON, *original, *names, *(earlier.keys() & read)} - set(unused)
        for name in unused:
            if close := parameters.closest(name, expected, 0.75):
                raise InputError(f"no cell uses the parameter {name!r}; did you mean {close!r}?")
        for name in original:
            if name not in names and name in {*COMMON, *read}:
                raise InputError(f"the parameters cell no longer sets {name!r}, which the lesson needs")

    known = parameters.declared(cell) | original
    values = {
        name: parameters.typed(name, namespace[name], known.get(name, Parameter(None, None)))
        for name in names
        if name in namespace
    }
    return Given(values, parameters.changed(values, known), unused if saved else [])


def _parameter_cells(history: list[str]) -> tuple[str, str]:
    """The parameters cell as it was last run, and the cell that papermill put after it, if any."""
    for source, after in reversed(list(zip(history, [*history[1:], ""], strict=False))):
        with suppress(SyntaxError):
            if not source.startswith(_INJECTED) and len(parameters.assignments(source).keys() & COMMON) > 2:
                return source, after if after.startswith(_INJECTED) else ""
    return "", ""


def _saved_code(namespace: Mapping[str, Any]) -> list[str]:
    """The code in the file of the open notebook, whose path Jupyter's server gives the kernel."""
    with suppress(OSError, InputError):
        return notebooks.code(notebooks.peek(Path(Path(namespace.get("__session__", "")).name)))
    return []


def _names_read(sources: list[str]) -> set[str]:
    names = set()
    for source in sources:
        try:
            nodes = ast.walk(ast.parse(source))
            names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        except SyntaxError:  # IPython's own syntax
            names |= set(re.findall(r"\w+", source))
    return names
