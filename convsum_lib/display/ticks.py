"""One conversation's summary at a chosen length, and the list in which its sentences are ticked."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from convsum_lib.conversations import UNKNOWN
from convsum_lib.display.style import ORANGE
from convsum_lib.display.summary import annotate, stream
from convsum_lib.display.transcript import notice, plain
from convsum_lib.errors import InputError
from convsum_lib.files import private_folder
from convsum_lib.labels import reopen, save_labels
from convsum_lib.summarizer import select, summarize
from convsum_lib.summarizer.scoring import ModelChoice
from convsum_lib.text import word_counts

PAGE = 12
"""Sentences on a page of the tick list."""

_SUMMARY_LINES = 400
_PANE = (
    "white-space:pre-wrap;line-height:1.4;max-height:240px;overflow-y:auto;border:1px solid #8884;padding:6px"
)


class TickList:
    """A length slider, the summary, and a tick box for each sentence. Every change is saved at once."""

    def __init__(self, labels: Path) -> None:
        self._path = labels
        self._model: ModelChoice = None
        self._table = self._scored = pd.DataFrame(columns=["text"])
        self.unsaved: list[tuple[pd.DataFrame, dict[int, bool], bool | None]] = []
        self._problem = ""
        self._drawing = False

        wide = {"style": {"description_width": "initial"}, "continuous_update": False}
        self.length = widgets.IntSlider(30, 1, 100, description="Length (% of words)", **wide)
        self.length.layout.width = "460px"
        self.summary, self.status = widgets.HTML(), widgets.HTML()
        narrow = {"width": "72px", "flex": "none"}
        self.boxes = [widgets.Checkbox(indent=False, layout=narrow) for _ in range(PAGE)]
        self.sentences = [widgets.HTML(layout={"flex": "1"}) for _ in range(PAGE)]
        self._rows = [widgets.HBox(pair) for pair in zip(self.boxes, self.sentences, strict=True)]
        self.page = widgets.BoundedIntText(1, 1, 1, description="Page", layout={"width": "170px"})
        self.back, self.forward = widgets.Button(description="Previous"), widgets.Button(description="Next")
        self.done = widgets.Checkbox(description="Done: I have judged every sentence", indent=False)
        self.retry = widgets.Button(description="Save again", layout={"display": "none"})
        paging = widgets.HBox([self.back, self.page, self.forward], layout={"margin": "0 24px 0 0"})
        ending = widgets.HBox([paging, self.done, self.retry], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([self.length, self.summary, self.status, *self._rows, ending])

        for place, box in enumerate(self.boxes):
            box.observe(partial(self._tick, place), "value")
        self.done.observe(self._finish, "value")
        self.length.observe(self._resize, "value")
        self.page.observe(self._draw, "value")
        self.back.on_click(lambda _: setattr(self.page, "value", self.page.value - 1))
        self.forward.on_click(lambda _: setattr(self.page, "value", self.page.value + 1))
        self.retry.on_click(self._flush)

    def show(self, conversation: pd.DataFrame) -> None:
        """Open a conversation with its saved ticks, at the summarizer's default length."""
        unasked, problem = self._table.empty, ""
        alone = reopen(None, conversation)
        try:
            table = reopen(self._path, conversation)
        except InputError as error:
            table, problem = alone, f"{self._path} cannot be read." if unasked else str(error)
        if unasked:  # what is shown unasked may be saved with the notebook, so it takes no text from the file
            table = alone.assign(**table[["label", "done", "saved"]]) if len(table) == len(alone) else alone
        self._table, self._problem = table, self._problem if self.unsaved else problem
        self._score()
        words = word_counts(table["text"])
        self._drawing = True
        self.length.value = math.ceil(100 * words[self._scored["selected"]].sum() / max(words.sum(), 1))
        self.page.value = 1
        self._drawing = False
        self._resize()

    def use(self, model: ModelChoice) -> None:
        """Score with another model from now on."""
        self._model = model
        self._score()
        self._resize()

    def _score(self) -> None:
        self._scored = annotate(summarize(self._table, model=self._model), "text", True, self._model)

    def _resize(self, _change: object = None) -> None:
        if self._drawing:
            return
        self._scored = select(self._scored, ratio=self.length.value / 100)
        lines = "".join(stream([self._scored], "text", explain=False)).splitlines()
        more = ["… (`convsum summarize` prints the rest)"] * (len(lines) > _SUMMARY_LINES)
        text = plain("\n".join(lines[2:_SUMMARY_LINES] + more))
        self.summary.value = f'<div style="{_PANE}"><b>{plain(lines[0])}</b>\n{text}</div>'
        self._draw()

    def _labels(self) -> pd.Series:
        """What is ticked: a sentence's own label, or else the model's suggestion."""
        labels = self._table["label"]
        return labels.mask(
            labels == UNKNOWN, (self._scored["selected"] & ~self._table["saved"]).astype("int8")
        )

    def _draw(self, _change: object = None) -> None:
        if self._drawing:
            return
        self._drawing = True
        labels, saved = self._labels(), self._table["saved"]
        self.page.max = math.ceil(len(labels) / PAGE)
        self.back.disabled, self.forward.disabled = self.page.value == 1, self.page.value == self.page.max
        for place, row in enumerate(range((self.page.value - 1) * PAGE, self.page.value * PAGE)):
            self._rows[place].layout.display = None if row < len(labels) else "none"
            if row < len(labels):
                self.boxes[place].value, self.boxes[place].description = bool(labels[row]), str(row + 1)
            new = row < len(labels) and saved.any() and not saved[row]
            self.sentences[place].value = _sentence(self._scored.iloc[row], new) if row < len(labels) else ""
        self.done.value = bool(self._table["done"].all())
        self.retry.layout.display = None if self.unsaved else "none"
        self.status.value = notice(self._problem) if self._problem else plain(self._progress(labels, saved))
        self._drawing = False

    def _progress(self, labels: pd.Series, saved: pd.Series) -> str:
        ticked = f"Page {self.page.value:,} of {self.page.max:,}; {labels.sum():,} of {len(labels):,} ticked."
        if not saved.any():
            return f"{ticked} These are suggestions: your first change saves them."
        if not saved.all():
            return (
                f"{ticked} It has grown: {(~saved).sum():,} are new, from sentence {saved.argmin() + 1:,} on."
            )
        return f"{ticked} Saved in {self._path}, and {'done' if self.done.value else 'not yet done'}."

    def _tick(self, place: int, change: Any) -> None:
        if not self._drawing:
            self._change({(self.page.value - 1) * PAGE + place: change.new}, None)

    def _finish(self, change: Any) -> None:
        if not self._drawing:  # a label left blank in a spreadsheet was shown, and is accepted, as no tick
            blank = self._table.index[self._table["saved"] & (self._table["label"] == UNKNOWN)]
            self._change(dict.fromkeys(blank, False), change.new)

    def _change(self, ticks: dict[int, bool], done: bool | None) -> None:
        labels = self._labels()
        labels.loc[list(ticks)] = int(any(ticks.values()))
        self._table = self._table.assign(label=labels, done=self.done.value)
        self.unsaved.append((self._table, ticks, done))
        self._flush()

    def _flush(self, _button: object = None) -> None:
        """Save the waiting changes in order. Those that fail wait, also while another thread is open."""
        shown, merged = self._table, None
        try:
            private_folder(self._path.parent)
            while self.unsaved:
                result = save_labels(self._path, *self.unsaved[0])
                merged = result if self.unsaved.pop(0)[0] is shown else None
            self._table = reopen(self._path, shown) if merged is None else merged
        except (InputError, OSError) as error:
            self._problem = f"NOT SAVED: {error}. Put that right, then press Save again."
        else:
            self._problem = ""
        if len(self._table) != len(shown):  # another tab has saved a longer version
            self._score()
            self._resize()
        self._draw()


def _sentence(row: pd.Series, new: bool) -> str:
    speaker = f"<b>{plain(row['speaker'])}:</b> " if row["speaker"] else ""
    marks = ["<b>New.</b>"] * bool(new) + ["Suggested."] * bool(row["selected"])
    why = " ".join([*marks, f"Score {row['score']:.2f}.", plain(row["score_reason"])])
    shade = f"background:{ORANGE}33;" if row["selected"] else ""
    return (
        f'<div style="{shade}line-height:1.35;padding:3px 6px;overflow-wrap:anywhere">{speaker}'
        f'{plain(row["text"])}<br><small style="opacity:.75">{why}</small></div>'
    )
