"""Every notebook parameter, with its default, its check and its value in the ``quick`` preset."""

import difflib
import pkgutil
from collections.abc import Iterable, Mapping
from dataclasses import Field, asdict, fields
from importlib import import_module
from typing import Any, TypeVar

from convsum_lib.errors import InputError
from convsum_lib.parameters.schema import Settings

S = TypeVar("S", bound=Settings)


def groups() -> list[type[Settings]]:
    """The ``Settings`` classes of this package's modules."""
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and Settings in value.__mro__[1:] and value.__module__ == module.__name__
    ]


def declared() -> dict[str, Field[Any]]:
    """Each parameter's declaration, by name."""
    return {field.name: field for group in groups() for field in fields(group)}


def settings(group: type[S], values: Mapping[str, Any]) -> S:
    """One group's settings, taken from ``values`` and their preset, and otherwise the defaults."""
    chosen = asdict(_given(group, values))
    if values.get("preset") == "quick":
        for field in fields(group):
            if field.metadata["quick"] is not None and chosen[field.name] == field.default:
                chosen[field.name] = field.metadata["quick"]
    return group(**chosen)


def check(values: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """Refuse a name that is not ``known`` and a value that is not valid; return the values, typed."""
    known = list(known)
    for name in values:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join(sorted(known))}"
            raise InputError(f"no parameter {name!r}; {hint}")
    typed: dict[str, Any] = {}
    for group in groups():
        typed |= asdict(_given(group, values))
    return {name: typed.get(name, value) for name, value in values.items()}


def _given(group: type[S], values: Mapping[str, Any]) -> S:
    return group(**{field.name: values[field.name] for field in fields(group) if field.name in values})
