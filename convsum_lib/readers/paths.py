"""From what a user names to the files that are read: wildcards, pipes and folders."""

import glob
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from convsum_lib.errors import InputError
from convsum_lib.readers.documents import ENDINGS
from convsum_lib.readers.mail import is_mail, mail_files
from convsum_lib.readers.mail.sources import MAX_MAILBOX_BYTES
from convsum_lib.readers.source import MAX_BYTES


def expanded(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths with their wildcards filled in, which the shells of Windows leave to the program."""
    for path in paths:
        wild = not os.path.lexists(path) and any(mark in str(path) for mark in "*?")
        # Square brackets are common in the names of saved mail, and are no wildcard on Windows.
        matches = sorted(glob.glob(str(path).replace("[", "[[]"))) if wild else []  # noqa: PTH207
        yield from map(Path, matches) if matches else [path]


def files_in(path: Path, stack: ExitStack, on_error: Callable[[str], None]) -> list[tuple[Path, bool]]:
    """The file itself or those in a folder, each with whether it holds mail.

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
    return [(path, is_mail(path))]


def _in_folder(folder: Path, on_error: Callable[[str], None]) -> list[tuple[Path, bool]]:
    found, faults = dict.fromkeys(mail_files(folder), True), []
    walk = os.walk(folder, onerror=lambda error: faults.append(f"{error.filename}: {error.strerror.lower()}"))  # type: ignore[union-attr]
    files = []
    for parent, folders, names in walk:
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    for file in sorted(files):
        if not os.path.exists(file) and os.path.islink(file):  # noqa: PTH110, PTH114 (these never raise)
            faults.append(f"{file}: a link to {file.readlink()}, which is not there")
        elif file.suffix.lower() in ENDINGS and file.is_file():
            found.setdefault(file, False)
    for fault in faults:
        on_error(fault)
    if not found and not faults:
        raise InputError("the folder holds no mail, transcript or table")
    return list(found.items())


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
        if size == 0 and (block.startswith(b"PK\x03\x04") or is_mail(path)):
            limit = MAX_MAILBOX_BYTES
        size = os.lseek(path.copy.fileno(), 0, os.SEEK_END)
    return path
