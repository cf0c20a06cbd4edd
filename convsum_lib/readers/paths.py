"""From what a user names to the files that are read: wildcards, pipes and folders."""

import glob
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Literal

from convsum_lib.errors import InputError
from convsum_lib.readers.chats.exports import is_chat_zip, is_slack_day, is_slack_folder
from convsum_lib.readers.documents import ENDINGS, chat_layout
from convsum_lib.readers.mail import is_mail, mail_files
from convsum_lib.readers.mail.sources import MAX_MAILBOX_BYTES
from convsum_lib.readers.source import MAX_BYTES, ZIP, as_text

Kind = Literal["mail", "export", "day", "document"]
"""An export is a zip file of chats, or the folder that Slack's unpacks to. A day is one file of that."""


def expanded(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths with their wildcards filled in, which the shells of Windows leave to the program."""
    for path in paths:
        wild = not os.path.lexists(path) and any(mark in str(path) for mark in "*?")
        # Square brackets are common in the names of saved mail, and are no wildcard on Windows.
        matches = sorted(glob.glob(str(path).replace("[", "[[]"))) if wild else []  # noqa: PTH207
        yield from map(Path, matches) if matches else [path]


def files_in(path: Path, stack: ExitStack, on_error: Callable[[str], None]) -> list[tuple[Path, Kind]]:
    """The file itself or those in a folder, each with its kind.

    A pipe can be read as a file until ``stack`` is closed.
    """
    if str(path) == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        path = _spooled(Piped("stdin"), sys.stdin.buffer, stack)
    elif path.is_dir():
        return _in_folder(path, on_error)
    elif not path.is_file():
        path = _spooled(Piped(path), stack.enter_context(path.open("rb")), stack)
    if is_mail(path) or _is_nameless_msg(path):
        return [(path, "mail")]
    if path.suffix.lower() == ".zip" or is_chat_zip(path):
        return [(path, "export")]
    return [(path, "day" if is_slack_day(path) else "document")]


def _is_nameless_msg(path: Path) -> bool:
    """Whether a file without an ending, such as a pipe, is in the container of Outlook's messages."""
    if path.suffix:
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\xd0\xcf\x11\xe0"


def _in_folder(folder: Path, on_error: Callable[[str], None]) -> list[tuple[Path, Kind]]:
    found: dict[Path, Kind] = dict.fromkeys(mail_files(folder), "mail")
    faults: list[OSError] = []
    files, exports = [], []
    for parent, folders, names in os.walk(folder, onerror=faults.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if Path(parent).parent not in exports and is_slack_folder(Path(parent), names):
            exports.append(Path(parent))
        skipped = (".json",) if {Path(parent), Path(parent).parent} & set(exports) else ()
        files += [Path(parent, n) for n in names if not n.startswith((".", "~$")) and not n.endswith(skipped)]
    found |= dict.fromkeys(sorted(exports), "export")
    for file in sorted(files):
        if not os.path.exists(file) and os.path.islink(file):  # noqa: PTH110, PTH114 (these never raise)
            faults.append(OSError(0, f"a link to {file.readlink()}, which is not there", file))
        elif file not in found and file.is_file() and (kind := _kind(file)):
            found[file] = kind
    for fault in faults:
        on_error(f"{fault.filename}: {fault.strerror}")
    if not found and not faults:
        raise InputError("the folder holds no mail, transcript or table")
    return list(found.items())


def _kind(file: Path) -> Kind | None:
    """The kind of a file in a folder. Zip files and logs count only if they hold a chat."""
    ending = file.suffix.lower()
    if ending == ".zip":
        return "export" if is_chat_zip(file) else None
    if ending in (".log", ".weechatlog"):
        with suppress(OSError, InputError), file.open("rb") as log:
            return "document" if chat_layout(as_text(b"".join(log.readlines(50_000)))) else None
    return "document" if ending in ENDINGS else None


class Piped(type(Path())):  # type: ignore[misc]
    """A pipe's name that opens a copy of its bytes. The copy has no name, so even a kill leaves nothing."""

    copy: IO[bytes]

    def open(self, *_: Any) -> IO[bytes]:
        """The copy, from its start."""
        os.lseek(self.copy.fileno(), 0, os.SEEK_SET)
        return open(self.copy.fileno(), "rb", closefd=False)

    def stat(self, **_: Any) -> os.stat_result:
        """The copy's size and times."""
        return os.fstat(self.copy.fileno())

    def is_file(self, **_: Any) -> bool:
        """It can be read as often as a file can."""
        return True


def _spooled(path: Piped, pipe: IO[bytes], stack: ExitStack) -> Path:
    """Copy a pipe until it ends or is past its limit, which its reader then names."""
    path.copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    size, limit = 0, MAX_BYTES
    while size <= limit and (block := pipe.read(1 << 20)):
        path.copy.write(block)
        path.copy.flush()
        if size == 0 and (block.startswith(ZIP) or is_mail(path)):
            limit = MAX_MAILBOX_BYTES
        size = os.lseek(path.copy.fileno(), 0, os.SEEK_END)
    return path
