"""How a notebook parameter is declared and checked."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from convsum_lib.errors import InputError

T = TypeVar("T")
Rule = Callable[[Any], object]
"""Raises ``InputError`` with the end of a sentence, such as "must be at least 2"."""


def parameter(default: T, doc: str, rule: Rule | None = None, quick: T | None = None) -> T:
    """Declare a field of ``Settings``. Its type is its default's; ``quick`` is its value in that preset."""
    return field(default=default, metadata={"doc": doc, "rule": rule, "quick": quick})


@dataclass(frozen=True)
class Settings:
    """A group of notebook parameters, checked when it is made."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            try:
                object.__setattr__(self, declared.name, _as_type_of(declared.default, value))
                if declared.metadata["rule"]:
                    declared.metadata["rule"](getattr(self, declared.name))
            except InputError as error:
                raise InputError(f"parameter {declared.name} = {value!r}: {error}") from None


def between(low: float, high: float = float("inf")) -> Rule:
    """A number from ``low`` to ``high``, both included."""

    def rule(value: float) -> None:
        if not low <= value <= high:
            raise InputError(f"must be at least {low}" + (f" and at most {high}" if high < 1e99 else ""))

    return rule


def one_of(*choices: str) -> Rule:
    """One of a few words."""

    def rule(value: str) -> None:
        if value not in choices:
            raise InputError(f"must be one of {', '.join(map(repr, choices))}")

    return rule


def _as_type_of(default: Any, value: Any) -> Any:
    """The value in the default's type. Text is converted, since a command line gives nothing else."""
    kind = type(default)
    if kind is bool and str(value).lower() in ("true", "false"):
        return str(value).lower() == "true"
    accepted = {int: (numbers.Integral, str), float: (numbers.Real, str), str: (numbers.Real, str)}
    if isinstance(value, accepted.get(kind, ())) and not isinstance(value, bool):
        try:
            return kind(value)
        except ValueError:
            pass
    wanted = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}
    raise InputError(f"must be {wanted[kind]}")
