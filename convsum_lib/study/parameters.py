"""A notebook's parameters: plain values in the cell that is tagged ``parameters``."""

import ast
import builtins
import difflib
import functools
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

from convsum_lib.errors import InputError

T = TypeVar("T")

PLACES = ("corpora", "out", "scheduler")
"""The parameters that say where, and not what, to compute."""

COMMON = (*PLACES, "preset", "seed")

_CHOICES = {"corpora": ("auto", "published", "sample"), "preset": ("full", "quick")}
_KINDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text", list: "a list"}


class Parameter(NamedTuple):
    """A default, and the type of the values that may replace it; None if any may."""

    default: Any
    kind: type | None


def assignments(source: str) -> dict[str, ast.Assign | ast.AnnAssign]:
    """The statements of a cell that give a name a value."""
    found: dict[str, ast.Assign | ast.AnnAssign] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name):
                found[target.id] = node
    return found


def declared(source: str) -> dict[str, Parameter]:
    """The plain values in a cell. A type is the default's, or else the annotation's.

    ``papermill.inspect_notebook`` reads the same from a file, but passes over a line with a second ``=``
    in its comment, or with ``int | None``.

    >>> [tuple(found) for found in declared("share = 0.5  # 1 = all\\nrepeats: int = None").values()]
    [(0.5, <class 'float'>), (None, <class 'int'>)]
    """
    found = {}
    for name, node in assignments(source).items():
        with suppress(ValueError):
            default = ast.literal_eval(node.value or "None")
            annotation = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else ""
            annotated = [kind for kind in _KINDS if annotation.removesuffix(" | None") == kind.__name__]
            inferred = type(default) if type(default) in _KINDS and not annotation else None
            found[name] = Parameter(default, annotated[0] if annotated else inferred)
    return found


def typed(name: str, value: Any, parameter: Parameter) -> Any:
    """A value in its parameter's type. Text is converted, since a command line gives nothing else.

    >>> typed("repeats", "3", Parameter(None, int)), typed("share", 1, Parameter(0.5, float))
    (3, 1.0)
    """
    if parameter.default is None and (value is None or value == "None"):
        return None
    try:
        result = _converted(value, parameter.kind)
    except ValueError:
        raise InputError(f"parameter {name} = {value!r}: must be {_KINDS[parameter.kind or str]}") from None
    if name in _CHOICES and result not in _CHOICES[name]:
        raise InputError(f"parameter {name} = {value!r}: must be one of {', '.join(_CHOICES[name])}")
    if name == "seed" and result is not None and not 0 <= result < 2**31:
        raise InputError(f"parameter seed = {value!r}: must be at least 0, and below {2**31}")
    return result


def _converted(value: Any, kind: type | None) -> Any:
    if kind is str:
        if isinstance(value, bool) or not isinstance(value, str | numbers.Real | os.PathLike):
            raise ValueError(value)
        return str(value)
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value.capitalize() if kind is bool else value)
    if kind is None or (kind is bool and isinstance(value, bool)):
        return value
    if kind is list and isinstance(value, list | tuple | range):
        return list(value)
    number = isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)
    if number and (kind is float or (kind is int and value == int(value))):
        return kind(value)
    raise ValueError(value)


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    """Raise ``InputError`` for the first name that is not known, with the likely spelling."""
    known = sorted(known)
    for name in names:
        if name not in known:
            close = closest(name, known, 0.6)
            hint = f"did you mean {close!r}?" if close else f"there are {', '.join(known)}"
            raise InputError(f"no parameter {name!r}; {hint}")


def closest(name: str, known: Iterable[str], cutoff: float) -> str | None:
    """The known name that this one may be a misspelling of."""
    spellings = {other.lower(): other for other in known}
    close = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def changed(values: Mapping[str, Any], parameters: Mapping[str, Parameter]) -> dict[str, Any]:
    """The values that bear on the results and are not at their defaults."""
    return {
        name: value
        for name, value in values.items()
        if name not in PLACES and name in parameters and value != parameters[name].default
    }


def rehearse(source: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Run those of a cell's ``lesson.preset`` and ``lesson.require`` lines that need only parameters.

    So an invalid value raises ``InputError`` at once, and not when its notebook's turn comes. Returns
    the values as those lines leave them.

    >>> rehearse("n = lesson.preset(n, full=3, quick=1); lesson.require(n > 1, f'not {n}')", {"n": 0})
    Traceback (most recent call last):
    convsum_lib.errors.InputError: not 0
    """
    lesson = SimpleNamespace(
        collection="sample" if values.get("corpora") == "sample" else "published",
        require=require,
        preset=functools.partial(preset, values.get("preset") == "quick"),
    )
    known = {**values, "lesson": lesson}
    with suppress(SyntaxError):  # IPython's own
        for statement in ast.parse(source).body:
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
            called = ast.unparse(getattr(getattr(statement, "value", None), "func", statement))
            if called in ("lesson.preset", "lesson.require") and read <= {*known, *vars(builtins)}:
                with suppress(TypeError, AttributeError, ArithmeticError, LookupError):  # the kernel will say
                    exec(ast.unparse(statement), known)
                    continue
            for name in {name.id for name in names if isinstance(name.ctx, ast.Store)} - {"lesson"}:
                known.pop(name, None)
    return {name: known.get(name, value) for name, value in values.items()}


def preset(is_quick: bool, value: T | None, full: T, quick: T) -> T:
    """A parameter's value if it was given one, and otherwise the preset's."""
    return (quick if is_quick else full) if value is None else value


def require(condition: object, message: str) -> None:
    """Raise ``InputError`` with this one line, unless the condition holds."""
    if not condition:
        raise InputError(message)
