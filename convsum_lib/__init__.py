"""Extractive summarization of conversations: ``summarize(read("thread.eml"))``."""

import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from convsum_lib.errors import InputError
    from convsum_lib.evaluation import compare, evaluate
    from convsum_lib.readers import read
    from convsum_lib.summarizer import adapt, explain, summarize

__all__ = ["InputError", "adapt", "compare", "evaluate", "explain", "read", "summarize"]

IMPORTED_AT = time.time()
"""A source file that is newer may differ from the code that is running."""

_HOMES = {
    "InputError": "errors",
    "adapt": "summarizer",
    "compare": "evaluation",
    "evaluate": "evaluation",
    "explain": "summarizer",
    "read": "readers",
    "summarize": "summarizer",
}


def __getattr__(name: str) -> Any:
    # Importing on first use keeps pandas out of `convsum --help`.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
