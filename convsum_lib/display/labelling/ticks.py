"""The list in which one conversation's sentences are ticked."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets as widgets
import pandas as pd

from convsum_lib.conversations import UNKNOWN
from convsum_lib.display.labelling.pausing import without_collection
from convsum_lib.display.labelling.preview import Preview
from convsum_lib.display.style import ORANGE
from convsum_lib.display.transcript import notice, plain
from convsum_lib.errors import InputError
from convsum_lib.files import private_folder
from convsum_lib.labels import reopen, save_labels
from convsum_lib.summarizer.scoring import ModelChoice

PAGE = 12
"""Sentences on a page of the tick list."""


class TickList:
    """The summary, and a box to tick for each sentence. ``on_state`` hears "", "begun" or "done".

    A box is a button that the kernel redraws once the file is written. A checkbox would tick itself in the
    browser, even if the save failed or the kernel had gone.
    """

    def __init__(self, labels: Path, on_state: Callable[[str], None]) -> None:
        self._path, self._on_state = labels, on_state
        self._table = pd.DataFrame()
        self._problem = ""
        self.preview, self.status = Preview(self._draw), widgets.HTML()
        self.boxes = [widgets.Button(layout={"width": "84px", "flex": "none"}) for _ in range(PAGE)]
        self.sentences = [widgets.HTML(layout={"flex": "1"}) for _ in range(PAGE)]
        self._rows = [widgets.HBox(pair) for pair in zip(self.boxes, self.sentences, strict=True)]
        self.page = widgets.BoundedIntText(1, 1, 1, description="Page", layout={"width": "170px"})
        self.back, self.forward = widgets.Button(description="Previous"), widgets.Button(description="Next")
        self.done = widgets.Button(layout={"width": "auto"})
        paging = widgets.HBox([self.back, self.page, self.forward], layout={"margin": "0 24px 0 0"})
        ending = widgets.HBox([paging, self.done], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([self.preview.length, self.preview.summary, self.status, *self._rows, ending])

        for place, box in enumerate(self.boxes):
            box.on_click(partial(self._tick, place))
        self.done.on_click(self._finish)
        self.page.observe(self._draw, "value")
        self.back.on_click(lambda _: setattr(self.page, "value", self.page.value - 1))
        self.forward.on_click(lambda _: setattr(self.page, "value", self.page.value + 1))

    def show(self, conversation: pd.DataFrame) -> None:
        """Open a conversation with its saved ticks."""
        unasked, problem = self._table.empty, ""
        try:
            table = reopen(self._path, conversation)
        except InputError as error:
            table = reopen(None, conversation)
            problem = f"{self._path} cannot be read." if unasked else str(error)
        self._on_state(_state(table))
        if unasked:  # what is shown unasked may be saved with the notebook, so it takes no text from the file
            alone = reopen(None, conversation)
            table = alone.assign(**table[["label", "done", "saved"]]) if len(table) == len(alone) else alone
        with self.preview.lock:
            self._table, self._problem = table, problem
            self.preview.show(table)
            self.page.value = 1

    def use(self, model: ModelChoice) -> None:
        """Score with another model from now on."""
        self.preview.model = model
        self.preview.show(self._table)

    def still(self) -> str:
        """The page of sentences as plain HTML."""
        return "".join(
            f'<div style="display:flex"><span style="flex:0 0 4em">{box.description}</span>{line.value}</div>'
            for box, line in zip(self.boxes, self.sentences, strict=True)
            if line.value
        )

    def _labels(self) -> pd.Series:
        """What is ticked: a sentence's own label, or else the model's suggestion."""
        labels, scored = self._table["label"], self.preview.scored
        suggested = ~self._table["saved"] & (scored is not None and scored["selected"])
        return labels.mask(labels == UNKNOWN, suggested.astype("int8"))

    def _tick(self, place: int, _button: object) -> None:
        with self.preview.lock:
            if (row := (self.page.value - 1) * PAGE + place) < len(self._table):
                self._save({row: not self._labels()[row]}, None)

    def _finish(self, _button: object) -> None:
        with self.preview.lock:  # a label left blank in a spreadsheet was shown, and is accepted, as no tick
            blank = self._table.index[self._table["saved"] & (self._table["label"] == UNKNOWN)]
            self._save(dict.fromkeys(blank, False), not self._table["done"].all())

    @without_collection()
    def _save(self, ticks: dict[int, bool], done: bool | None) -> None:
        shown = self._table
        try:
            private_folder(self._path.parent)
            self._table = save_labels(self._path, shown.assign(label=self._labels()), ticks, done)
        except (InputError, OSError) as error:
            self._problem = f"NOT SAVED: {error}. Put that right, then click again."
        else:
            self._problem = ""
            self._on_state(_state(self._table))
        if not self._table["text"].equals(shown["text"]):  # another tab or a spreadsheet has changed the file
            self.preview.show(self._table)
        self._draw()

    def _draw(self, _change: object = None) -> None:
        with self.preview.lock:
            table, labels, scored = self._table, self._labels(), self.preview.scored
            self.page.max = math.ceil(len(table) / PAGE)
            page, begun = self.page.value, table["saved"].any()
            self.back.disabled, self.forward.disabled = page == 1, page == self.page.max
            for place, row in enumerate(range((page - 1) * PAGE, page * PAGE)):
                self._rows[place].layout.display = None if row < len(table) else "none"
                self.sentences[place].value = _sentence(table, scored, row, begun) if row < len(table) else ""
                if row < len(table):
                    _show_tick(self.boxes[place], str(row + 1), labels[row], table["saved"][row])
            _show_tick(self.done, "Done: I have judged every sentence", table["done"].all(), True)
            self.status.value = notice(self._problem) if self._problem else plain(self._progress(labels))

    def _progress(self, labels: pd.Series) -> str:
        ticked = f"Page {self.page.value:,} of {self.page.max:,}; {labels.sum():,} of {len(labels):,} ticked."
        new = ~self._table["saved"]
        if new.all() and self.preview.scored is None:
            return f"{ticked} Suggestions are coming. Tick now, and only your own ticks are saved."
        if new.all():
            return f"{ticked} These are suggestions: your first change saves them."
        if new.any():
            return f"{ticked} It has grown: {new.sum():,} are new, from sentence {new.argmax() + 1:,} on."
        return f"{ticked} Saved in {self._path}, and {'not yet ' * (_state(self._table) != 'done')}done."


def _state(table: pd.DataFrame) -> str:
    return "done" if table["done"].all() else "begun" if table["saved"].any() else ""


def _show_tick(button: widgets.Button, text: str, ticked: bool, saved: bool) -> None:
    button.description = f"{'☑' if ticked else '☐'} {text}"
    button.button_style = "primary" if ticked and saved else ""


def _sentence(table: pd.DataFrame, scored: pd.DataFrame | None, number: int, begun: bool) -> str:
    row, marks, shade = table.iloc[number], [], ""
    if begun and not row["saved"]:
        marks.append("<b>New.</b>")
    if scored is not None:
        verdict = scored.iloc[number]
        if verdict["selected"]:
            marks, shade = [*marks, "Suggested."], f"background:{ORANGE}33;"
        marks += [f"Score {verdict['score']:.2f}.", plain(verdict.get("score_reason", ""))]
    speaker = f"<b>{plain(row['speaker'])}:</b> " if row["speaker"] else ""
    return (
        f'<div style="{shade}line-height:1.35;padding:3px 6px;overflow-wrap:anywhere">{speaker}'
        f'{plain(row["text"])}<br><small style="opacity:.75">{" ".join(marks)}&nbsp;</small></div>'
    )
