"""Extractive summarization of conversations: ``summarize(read("thread.eml"))``."""

import time
import warnings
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

# scikit-learn 1.10 warns at every fit that `C` and liblinear will go. The papers' settings are in those
# terms, and earlier versions know no others.
warnings.filterwarnings(
    "ignore", "('C'|The solver 'liblinear') was deprecated in version 1.10", FutureWarning
)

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
