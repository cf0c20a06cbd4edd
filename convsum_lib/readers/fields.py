"""JSON, and its values found by their paths, so that a program's format is a short mapping of fields."""

import json
import re
from typing import Any

from convsum_lib.errors import InputError
from convsum_lib.files import encodable

_NOT_SPACE = re.compile(r"\S")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')


def looks_like_json(text: str) -> bool:
    """Whether text opens as an object or as an array of objects."""
    return bool(_JSON_START.match(text))


def parse_json(text: str) -> Any:
    """One JSON value, or a list of those that follow one another, as in JSON Lines or an API's pages."""
    decoder, values, at = json.JSONDecoder(), [], 0
    try:
        while following := _NOT_SPACE.search(text, at):
            value, at = decoder.raw_decode(text, following.start())
            values.append(value)
        if len(values) == 1:
            return values[0]
        return [item for value in values for item in (value if isinstance(value, list) else [value])]
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the file is cut short" if cut else f"unexpected {text[error.pos : error.pos + 20]!r}"
        if re.search(r",\s*[\]}]\Z", text[max(error.pos - 200, 0) : error.pos + 1]):
            cause = "a comma follows the last item"
        raise InputError(f"not valid JSON at line {error.lineno}, column {error.colno}: {cause}") from None
    except (RecursionError, ValueError):
        raise InputError("not usable JSON: it nests too deeply, or holds an endless number") from None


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
