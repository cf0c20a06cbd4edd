"""Values in parsed JSON, found by their paths, so that a program's format is a short mapping of fields."""

from typing import Any

from convsum_lib.files import encodable


def every(value: Any, paths: str) -> list[Any]:
    """All that is at the first of the paths that leads anywhere. ``*`` is each item, and a number is one.

    >>> every({"a": [{"b": 1}, {"b": 2}, {}]}, "x | a.*.b")
    [1, 2]
    """
    for path in paths.split(" | "):
        found = [value]
        for key in path.split("."):
            found = [child for parent in found for child in _children(parent, key) if child is not None]
        if found := [item for item in found if item != ""]:
            return found
    return []


def _children(value: Any, key: str) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values()) if key == "*" else [value.get(key)]
    if isinstance(value, list):
        return value if key == "*" else value[int(key) :][:1] if key.isdecimal() else []
    return []


def first(value: Any, paths: str) -> Any:
    """The first of `every`, or None."""
    return next(iter(every(value, paths)), None)


def string(value: Any, paths: str) -> str:
    """The text or number at a path, or an empty string."""
    found = first(value, paths)
    found = int(found) if isinstance(found, float) and found.is_integer() else found
    return encodable(str(found)) if isinstance(found, str | int | float) else ""


def objects(value: Any, paths: str) -> list[dict[str, Any]]:
    """Those of `every` that are objects."""
    return [item for item in every(value, paths) if isinstance(item, dict)]
