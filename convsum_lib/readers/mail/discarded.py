"""Drafts, deleted mail and spam, known by each client's marks and by the names of its folders."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from convsum_lib.errors import Note
from convsum_lib.readers.mail.languages import FOLDERS
from convsum_lib.readers.mail.sources import Location

_BITS = {
    "x-mozilla-status": {0x8: "deleted"},
    "x-mozilla-status2": {0x20_0000: "deleted"},
    "x-evolution": {0x2: "deleted", 0x4: "draft", 0x80: "spam"},
    "x-emlx-flags": {0x2: "deleted", 0x40: "draft", 0x100_0000: "spam"},
    "x-unsent": {0x1: "draft"},
}
"""The headers that hold flags as a hexadecimal number."""
_LABELS = ("x-gmail-labels", "x-mozilla-keys", "x-keywords")
_LETTERS = {"x-status": {"D": "deleted", "T": "draft"}, "maildir": {"T": "deleted", "D": "draft"}}
_MAILDIR_FLAGS = re.compile(r"[:;!\uf022]2,([A-Za-z]*)$")
_WRAPPING = re.compile(
    r"^(?:\[\w+(?: mail)?\][./]|inbox[./]|[$\\])|(?:-\d+)?(?:\.(?:sbd|mbox|mbx|mozmsgs|gz))*$"
)
_INSIDE = ("cur", "new", "mbox", "Messages")
_NOUNS = {"draft": ("draft", "drafts"), "deleted": ("deleted message", "deleted messages")}
_NOUNS |= {"spam": ("spam message", "spam messages")}


class Discarded:
    """Tells which messages to leave out, and counts them. What the user ``named`` is read."""

    def __init__(self, named: Iterable[Path]) -> None:
        self._named = {Path(os.path.abspath(path)) for path in named}  # noqa: PTH100 (a link keeps its name)
        self._counts: Counter[str] = Counter()
        self._file: Path | None = None

    def leaves_out(self, location: Location, headers: dict[str, str]) -> bool:
        """Whether a message is to be left out."""
        if location.path is not self._file:
            self._enter(location)
        kinds = (self._kinds | _marks(headers)) - self._wanted
        if kinds:
            self._counts[min(kinds)] += 1
        return bool(kinds)

    def notes(self) -> list[Note]:
        """A line that says how many were left out, if any were."""
        counts = [f"{n:,} {nouns[n > 1]}" for kind, nouns in _NOUNS.items() if (n := self._counts[kind])]
        advice = "to read such mail, name its own folder or file"
        return [Note(f"left out {', '.join(counts)}; {advice}")] if counts else []

    def _enter(self, location: Location) -> None:
        """Note what a file's place says of its messages, and which kinds the user asked for."""
        self._file, path = location.path, Path(os.path.abspath(location.path))  # noqa: PTH100
        root = next((place for place in (path, *path.parents) if place in self._named), path)
        below = path.relative_to(root).parts
        flags = _MAILDIR_FLAGS.search(path.name)
        self._kinds = _folder_kinds(below if location.number else below[:-1])
        self._kinds |= _lettered("maildir", flags[1] if flags else "")
        self._wanted = _folder_kinds(root.parts[-2 if root.name in _INSIDE else -1 :])
        if root == path and not location.number:
            self._wanted = set(_NOUNS)


def _marks(headers: dict[str, str]) -> set[str]:
    kinds = _lettered("x-status", headers.get("x-status", ""))
    if "x-mozilla-draft-info" in headers and "received" not in headers:
        kinds.add("draft")
    for name in headers.keys() & _BITS:
        with suppress(ValueError):
            flags = int(headers[name].split("-")[:2][-1].partition(" ")[0], 16)
            kinds.update(kind for bit, kind in _BITS[name].items() if flags & bit)
    for name in headers.keys() & _LABELS:
        labels = headers[name].split(",") if name == "x-gmail-labels" else re.split("[ ,]", headers[name])
        kinds |= _kinds(label.strip(' "') for label in labels)
    return kinds


def _lettered(client: str, flags: str) -> set[str]:
    return {kind for letter, kind in _LETTERS[client].items() if letter in flags}


def _folder_kinds(names: Iterable[str]) -> set[str]:
    """A Maildir nests its folders with dots, and spells them in IMAP's UTF-7."""
    levels = [level for name in names for level in (name.split(".") if name[:1] == "." else [name])]
    return _kinds(re.sub(r"&([\w+,]+-)", _from_utf7, level) for level in levels)


def _from_utf7(run: re.Match[str]) -> str:
    return f"+{run[1].replace(',', '/')}".encode().decode("utf-7", "replace")


def _kinds(names: Iterable[str]) -> set[str]:
    plain = (_WRAPPING.sub("", unicodedata.normalize("NFC", name).lower()) for name in names)
    return {FOLDERS[name] for spelling in plain if (name := spelling.replace("_", " ")) in FOLDERS}
