"""Choosing a conversation: from a sample file, an upload, or a path on this machine."""

import hashlib
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

import ipywidgets as widgets
import pandas as pd

from convsum_lib.display.outline import printable
from convsum_lib.display.transcript import notice, plain
from convsum_lib.errors import InputError
from convsum_lib.files import atomic, bundled, private_folder
from convsum_lib.readers.parts import find_parts, narrowing

MOST_LISTED = 1_000
"""How many of a mailbox's threads are read and listed at a time."""

_SAMPLES = ("thread.eml", "mailbox.mbox", "meeting.vtt")
_ROW = {"flex_flow": "row wrap"}


class Picker:
    """Controls that read a file and hand one of its conversations to ``on_choice``.

    It starts on a sample, and looks into ``folder`` only when asked: even a file's name is private.
    """

    def __init__(self, folder: Path, on_choice: Callable[[pd.DataFrame], None]) -> None:
        self._folder, self._on_choice = folder, on_choice
        self._conversations: list[pd.DataFrame] = []
        samples = [(f"Sample: {name}", bundled("data") / "sample" / "files" / name) for name in _SAMPLES]
        self.file = widgets.Dropdown(options=samples, description="File")
        self.upload = widgets.FileUpload(description="Upload", tooltip="One file of up to 10 MB")
        self.earlier = widgets.Button(description="List my uploads")
        self.path = _text("Or a path", "a folder, or a file too large to upload (over 10 MB)", "556px")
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
        self.upload.observe(self._keep_upload, "value")
        self.path.observe(self._open_path, "value")
        self.conversation.observe(self._choose, "value")

    def read(self, _change: object = None) -> None:
        """Read the chosen file, list its conversations, and hand over one of them."""
        self.readout.value = "Reading…"
        problems: list[str] = []
        try:
            found = self._find(problems)
        except InputError as error:
            found, problems = [], [str(error)]
        if not found:
            self.readout.value = notice(f"Nothing new was opened. {problems[0]}")
            return
        self._conversations, previous = found[:MOST_LISTED], self.conversation.label
        names = [printable(rows["conversation"].iloc[0]) for rows in self._conversations]
        options = list(zip(names, range(len(names)), strict=True))
        _offer(self.conversation, self._choose, options, names.index(previous) if previous in names else 0)
        self._choose()
        line = f"{self.file.label}: {len(names):,} conversation{'s' * (len(names) > 1)}."
        if len(found) > MOST_LISTED:
            line += " There are more: narrow them by date or subject."
        left_out = notice(f"{len(problems):,} could not be read. {problems[0]}") if problems else ""
        self.readout.value = plain(line) + left_out

    def _find(self, problems: list[str]) -> list[pd.DataFrame]:
        wanted = narrowing(*(box.value.strip() for box in (self.since, self.until, self.subject)))
        found: list[pd.DataFrame] = []
        for part in find_parts([self.file.value], None, wanted, problems.append):
            table, unread = part.parse()
            problems += unread
            if len(table):
                found += [rows for _, rows in table.groupby("conversation", sort=False)]
            if len(found) > MOST_LISTED:
                break
        if not found and not problems:
            raise InputError(f"{self.file.value.name}: {wanted.nothing_found()}")
        return found

    def _choose(self, _change: object = None) -> None:
        self._on_choice(self._conversations[self.conversation.value])

    def _open(self, path: Path, label: str) -> None:
        others = [option for option in self.file.options if option[1] != path]
        _offer(self.file, self.read, [*others, (printable(label), path)], path)
        self.read()

    def _open_path(self, _change: object) -> None:
        if typed := self.path.value.strip().strip("\"'"):  # Windows copies a path with its quotes
            self._open(Path(typed).expanduser(), typed)

    def _keep_upload(self, _change: object) -> None:
        if not self.upload.value:
            return
        name, content = PureWindowsPath(self.upload.value[0]["name"]).name, self.upload.value[0]["content"]
        self.upload.value = ()
        # A folder for each content: a second file of the same name must not replace the first.
        path = self._folder / "uploads" / hashlib.sha256(content).hexdigest()[:8] / name
        try:
            private_folder(self._folder)
            with atomic(path) as scratch:
                scratch.write_bytes(content)
        except OSError as error:
            self.readout.value = notice(f"{name} could not be kept in {self._folder}: {error.strerror}")
        else:
            self._open(path, _upload_label(path))

    def _list_uploads(self, _button: object) -> None:
        uploads = sorted(self._folder.glob("uploads/*/[!.]*"), key=lambda path: path.stat().st_mtime)
        options = [*self.file.options, *((_upload_label(path), path) for path in uploads)]
        _offer(self.file, self.read, list(dict.fromkeys(options)), self.file.value)
        self.readout.value = f"Your uploads ({len(uploads):,}) are now in the File list."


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
