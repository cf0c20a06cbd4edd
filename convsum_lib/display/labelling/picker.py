"""Choosing a conversation: from a sample file, an upload, or a path on this machine."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ipywidgets as widgets
import pandas as pd

from convsum_lib.display.labelling.pausing import without_collection
from convsum_lib.display.labelling.upload import Upload
from convsum_lib.display.outline import printable
from convsum_lib.display.transcript import notice, plain
from convsum_lib.errors import InputError, Note
from convsum_lib.files import bundled, expand_home
from convsum_lib.labels import progress
from convsum_lib.readers.parts import find_parts, narrowing

MOST_LISTED = 1_000
"""How many of a mailbox's threads are read and listed at a time."""

_SAMPLES = ("thread.eml", "mailbox.mbox", "meeting.vtt")
_MARKS = {"": "", "begun": "✎ begun: ", "done": "✓ done: "}
_ROW = {"flex_flow": "row wrap"}


class Picker:
    """Controls that read a file and hand one of its conversations to ``on_choice``.

    The File list always names the file that is open. It starts on a sample, and lists the uploads, which lie
    beside ``labels``, only when asked: even a file's name is private.
    """

    def __init__(self, labels: Path, on_choice: Callable[[pd.DataFrame], None]) -> None:
        self._labels, self._on_choice = labels, on_choice
        self._conversations: list[pd.DataFrame] = []
        self._states: list[str] = []
        self._remarks = ""
        samples = [(f"Sample: {name}", bundled("data") / "sample" / "files" / name) for name in _SAMPLES]
        self._opened = samples[0]
        self.file = widgets.Dropdown(options=samples, description="File")
        self.upload = Upload(labels.parent, lambda path: self._open(_upload_label(path), path), self._refuse)
        self.earlier = widgets.Button(description="List my uploads")
        self.path = _text("Or a path", "of a file or folder; then press Enter", "556px")
        self.since, self.until = _text("Since", "2024-01-31", "200px"), _text("Until", "2024-12-31", "200px")
        self.subject = _text("Subject", "words in the subject", "300px")
        self.conversation = widgets.Dropdown(description="Show", layout={"width": "556px"})
        self.again = widgets.Button(description="Read again", tooltip="Read the file again, if it has grown")
        self.readout = widgets.HTML()
        rows = [
            [self.file, self.upload, self.earlier, self.path],
            [self.since, self.until, self.subject],
            [self.conversation, self.again],
        ]
        self.box = widgets.VBox([*(widgets.HBox(row, layout=_ROW) for row in rows), self.readout])

        for control in (self.file, self.since, self.until, self.subject):
            control.observe(self.read, "value")
        self.again.on_click(self.read)
        self.earlier.on_click(self._list_uploads)
        self.path.observe(self._open_path, "value")
        self.conversation.observe(self._choose, "value")

    def read(self, _change: object = None) -> None:
        """Read the chosen file, list its conversations, and hand over one of them."""
        self._open(self.file.label, self.file.value)

    def mark(self, state: str) -> None:
        """Note that the open conversation is "begun", "done" or neither."""
        if self._states[self.conversation.value] != state:
            self._states[self.conversation.value] = state
            self._list(self.conversation.value)

    @without_collection()
    def _open(self, label: str, path: Path) -> bool:
        self.readout.value = "Reading…"
        try:
            found, problems = self._find(path)
        except InputError as error:
            self._refuse(str(error))
            return False
        previous = _name(self._conversations[self.conversation.value]) if self._conversations else None
        self._opened, self._conversations = (printable(label), path), found[:MOST_LISTED]
        self._offer_files([self._opened])
        self._states = [""] * len(self._conversations)
        if len(found) > 1:  # the open one is marked by the tick list
            with suppress(InputError):  # which also says why the labels cannot be read
                self._states = progress(self._labels, self._conversations)
        self._remarks = " There are more: narrow them by date or subject." * (len(found) > MOST_LISTED)
        self._remarks += "".join(notice(f"{path.name}: {n}.") for n in problems if isinstance(n, Note))
        problems = [problem for problem in problems if not isinstance(problem, Note)]
        self._remarks += notice(f"{len(problems):,} could not be read. {problems[0]}") if problems else ""
        names = list(map(_name, self._conversations))
        self._list(names.index(previous) if previous in names else 0)
        self._choose()
        return True

    def _find(self, path: Path) -> tuple[list[pd.DataFrame], list[str]]:
        wanted = narrowing(*(box.value.strip() for box in (self.since, self.until, self.subject)))
        found: list[pd.DataFrame] = []
        problems: list[str] = []
        for part in find_parts([path], None, wanted, problems.append):
            table, unread = part.parse()
            problems += unread
            if len(table):
                found += [rows for _, rows in table.groupby("conversation", sort=False)]
            if len(found) > MOST_LISTED:
                break
        if not found:
            raise InputError(problems[0] if problems else f"{path.name}: {wanted.nothing_found()}")
        return found, problems

    def _refuse(self, cause: str) -> None:
        self._offer_files([])
        self.readout.value = notice(f"{cause.rstrip('.')}. Still showing {self._opened[0]}.")

    def _list(self, chosen: int) -> None:
        marked = zip(self._states, self._conversations, strict=True)
        options = [(_MARKS[state] + _name(rows), place) for place, (state, rows) in enumerate(marked)]
        _offer(self.conversation, self._choose, options, chosen)
        counts = f"{len(options):,} conversation{'s' * (len(options) > 1)}"
        counts += f", {self._states.count('done'):,} done and {self._states.count('begun'):,} begun."
        self.readout.value = plain(f"{self._opened[0]}: {counts}") + self._remarks

    def _offer_files(self, more: list[tuple[str, Path]]) -> None:
        labels = {path: label for label, path in [*self.file.options, *more]}
        _offer(self.file, self.read, [(label, path) for path, label in labels.items()], self._opened[1])

    def _choose(self, _change: object = None) -> None:
        self._on_choice(self._conversations[self.conversation.value])

    def _open_path(self, _change: object) -> None:
        if typed := self.path.value.strip().strip("\"'"):  # Windows copies a path with its quotes
            try:
                path = expand_home(typed).absolute()
            except InputError as error:
                self._refuse(str(error))
            else:
                if self._open(typed, path):
                    self.path.value = ""

    def _list_uploads(self, _button: object) -> None:
        uploads = self.upload.kept()
        self._offer_files([(_upload_label(path), path) for path in uploads])
        self.readout.value = f"Your uploads ({len(uploads):,}) are now in the File list."


def _name(rows: pd.DataFrame) -> str:
    return printable(rows["conversation"].iloc[0])


def _upload_label(path: Path) -> str:
    return printable(f"{path.name} (upload {path.parent.name})")


def _text(description: str, example: str, width: str) -> widgets.Text:
    return widgets.Text(
        description=description, placeholder=example, continuous_update=False, layout={"width": width}
    )


def _offer(dropdown: widgets.Dropdown, handler: Callable[..., None], options: list, chosen: object) -> None:
    """Replace a dropdown's options and its choice without calling the handler that observes it."""
    dropdown.unobserve(handler, "value")
    dropdown.options = options
    dropdown.value = chosen
    dropdown.observe(handler, "value")
