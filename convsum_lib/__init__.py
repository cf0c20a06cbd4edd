"""Extractive summarization of conversations: ``summarize(read("thread.eml"))``."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from convsum_lib.errors import InputError
    from convsum_lib.readers import read
    from convsum_lib.summarizer import adapt, explain, summarize

__all__ = ["InputError", "adapt", "explain", "read", "summarize"]

_HOMES = {
    "InputError": "errors",
    "adapt": "summarizer",
    "explain": "summarizer",
    "read": "readers",
    "summarize": "summarizer",
}


def __getattr__(name: str) -> Any:
    # Importing on first use keeps pandas out of `convsum --help`.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
