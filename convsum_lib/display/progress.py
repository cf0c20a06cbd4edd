"""A progress bar that leaves nothing in a notebook. A widget would leave "model not found"."""

import os
from typing import Any

from IPython.display import DisplayHandle, display
from tqdm import tqdm

from convsum_lib.study.folder import LOCK_HELD


def progress_bar(*arguments: Any, **options: Any) -> tqdm:
    """tqdm's bar, as one line of text that empties at the end. Under the runner, nobody would see it."""
    hidden = options.pop("disable", False) or LOCK_HELD in os.environ
    return tqdm(*arguments, **options, file=_Line(), ncols=90, mininterval=0.5, disable=hidden)


class _Line:
    encoding = "utf-8"

    def __init__(self) -> None:
        self._shown: DisplayHandle | None = None

    def write(self, text: str) -> None:
        bundle = {"text/plain": text.strip()}
        if self._shown:
            self._shown.update(bundle, raw=True)
        elif text.strip():
            self._shown = display(bundle, raw=True, display_id=True)
