"""One conversation's summary, at the command's default length until the slider is moved."""

import threading
from collections.abc import Callable

import ipywidgets as widgets
import pandas as pd

from convsum_lib.display.summary import annotate, stream
from convsum_lib.display.transcript import plain
from convsum_lib.summarizer import select, summarize
from convsum_lib.summarizer.scoring import ModelChoice
from convsum_lib.text import word_counts

AT_ONCE = 2_000
"""A conversation with more sentences is shown first, and scored in the background."""

_LINES = 400
_PANE = (
    "white-space:pre-wrap;line-height:1.4;max-height:240px;overflow-y:auto;border:1px solid #8884;padding:6px"
)


class Preview:
    """A length slider and the summary. ``on_change`` is called, under ``lock``, whenever ``scored`` is new.

    ``scored`` is None until the scores have come, and gains ``score_reason`` after them.
    """

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.model: ModelChoice = None
        self.scored: pd.DataFrame | None = None
        self.lock = threading.RLock()
        self.worker: threading.Thread | None = None
        self._table, self._on_change = pd.DataFrame(), on_change
        self.length = widgets.IntSlider(
            30, 1, 100, description="Length (% of words)", continuous_update=False, layout={"width": "460px"}
        )
        self.length.style.description_width = "initial"
        self.length.observe(self._resize, "value")
        self.summary = widgets.HTML()

    def show(self, table: pd.DataFrame) -> None:
        """Summarize a conversation with ``model``."""
        with self.lock:
            self._table = table = table.copy(deep=False)  # a scoring knows by its table whether it is wanted
            self._draw(None)
        if len(table) <= AT_ONCE:
            self._score(table, self.model)
        else:
            self.worker = threading.Thread(target=self._score, args=(table, self.model), daemon=True)
            self.worker.start()

    def _score(self, table: pd.DataFrame, model: ModelChoice) -> None:
        scored, words = summarize(table, model=model), word_counts(table["text"])
        with self.lock:
            if table is not self._table:
                return
            self.length.unobserve(self._resize, "value")
            self.length.value = round(100 * words[scored["selected"]].sum() / max(words.sum(), 1))
            self.length.observe(self._resize, "value")
            self._draw(scored)
        explained = annotate(scored, "text", True, model)
        with self.lock:
            if table is self._table and self.scored is not None:
                self._draw(explained.assign(selected=self.scored["selected"]))

    def _resize(self, _change: object) -> None:
        with self.lock:
            if self.scored is not None:
                self._draw(select(self.scored, ratio=self.length.value / 100))

    def _draw(self, scored: pd.DataFrame | None) -> None:
        self.scored, self.length.disabled = scored, scored is None
        title, lines = "Summarizing…", []
        if scored is not None:
            title, _, *lines = "".join(stream([scored], "text", explain=False)).splitlines()
        more = ["… (`convsum summarize` prints the rest)"] * (len(lines) > _LINES)
        text = plain("\n".join(lines[:_LINES] + more))
        self.summary.value = f'<div style="{_PANE}"><b>{plain(title)}</b>\n{text}</div>'
        self._on_change()
