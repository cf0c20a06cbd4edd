"""Find the messages in mail files, and fetch them again later, without holding a mailbox in memory."""

import codecs
import gzip
import io
import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from convsum_lib.errors import InputError
from convsum_lib.files import decode
from convsum_lib.readers.mail.bodies import without_attachments
from convsum_lib.readers.mail.headers import read_headers
from convsum_lib.readers.mail.outlook import OLE, msg_to_mime

MAX_MAILBOX_BYTES = 20 * 10**9
MAX_MESSAGE_BYTES = 200 * 10**6
"""With its attachments."""

_SUFFIXES = (".eml", ".emlx", ".msg", ".mbox", ".mbx", ".pst", ".ost")
_PST, _GZIP = b"!BDN", b"\x1f\x8b"
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SEPARATOR = re.compile(rb"From (?:\S*+\s*+$|\S+@\S+ |.{0,200}\d:\d\d)")
_FIELD = re.compile(rb"[A-Za-z][\w-]*+:")
_TRANSPORT = re.compile(
    rb"^(?:message-id|mime-version|received|return-path|content-type|in-reply-to|delivered-to):", re.I | re.M
)
_ESCAPED_FROM = re.compile(rb"\n>(>*+From )")
_MID_SENTENCE = re.compile(rb"\w [a-z]+ [a-z]+[ ,]?\Z")
_EMLX_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>(\d{1,20})<")
_HEAD = 65_536
_EXPORT = (
    "an Outlook data file cannot be read. Drag its messages from Outlook into a folder (as .msg or .eml), "
    "or convert it to mbox with readpst, and give that"
)


class Location(NamedTuple):
    path: Path
    number: int
    """Its place in an mbox, from 1; 0 in a file of its own."""
    offset: int
    length: int
    converted: bool
    """Whether the offset is in the scratch file instead of the user's."""

    def __str__(self) -> str:
        return f"{self.path}, message {self.number}" if self.number else str(self.path)


def is_mail(path: Path) -> bool:
    """Whether a file is a message or a mailbox, by its name or first bytes. A pasted thread is not."""
    if not path.is_file():
        return False
    if path.suffix.lower() in _SUFFIXES or _in_maildir(path):
        return True
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD)
        if head.startswith(_GZIP):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD)
    except (OSError, zlib.error):
        return False
    if head.startswith(_UTF16):
        head = head.decode("utf-16", "ignore").encode()
    head = b"\n".join(head.removeprefix(codecs.BOM_UTF8).lstrip().splitlines()).partition(b"\n\n")[0]
    if head.startswith(_PST) or _is_mbox(head):
        return True
    return bool(_FIELD.match(head) and _TRANSPORT.search(head) and re.search(rb"(?im)^from:", head))


def mail_files(folder: Path) -> list[Path]:
    """The mail files in a folder or Maildir and in its subfolders, in order of name."""
    found = []
    for parent, folders, files in os.walk(folder):
        maildir = "cur" in folders and "new" in folders  # its own subfolders start with a dot
        folders[:] = [name for name in folders if (name != "tmp" if maildir else not name.startswith("."))]
        found += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted(filter(is_mail, found))


def _in_maildir(path: Path) -> bool:
    return path.parent.name in ("cur", "new") and all(
        (path.parent.parent / n).is_dir() for n in ("cur", "new")
    )


def _is_mbox(head: bytes) -> bool:
    first, _, rest = head.partition(b"\n")
    return bool(_SEPARATOR.match(first) and _FIELD.match(rest))


class Sources(ExitStack):
    """Reads mail files. Those that cannot be read in place are converted into one nameless scratch file."""

    _scratch: IO[bytes] | None = None

    def index(self, path: Path) -> Iterator[tuple[Location, dict[str, str]]]:
        """Where each message of a file is, and its headers."""
        try:
            with path.open("rb") as original:
                file = self._readable(original, path)
                yield from _messages(file, path, converted=file is not original)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError("the compressed file is damaged or cut short") from None
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None

    def fetch(self, location: Location) -> bytes:
        """A message without the content of its attachments."""
        if location.length > MAX_MESSAGE_BYTES:
            raise InputError(f"the message is over {MAX_MESSAGE_BYTES // 10**6} MB")
        try:
            with ExitStack() as stack:
                file = (location.converted and self._scratch) or stack.enter_context(location.path.open("rb"))
                file.seek(location.offset)
                raw = without_attachments(file.read(location.length))
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None
        if not re.search(rb"\n\r?\n", raw) and not _has_body(raw):
            raise InputError("the message is cut short: it ends in its headers")
        # Every line of an mbox is ended, though a person who copies one may leave out the last end.
        if location.number and _MID_SENTENCE.search(raw[-100:]):
            raise InputError("the message is cut short")
        return _ESCAPED_FROM.sub(rb"\n\1", raw) if location.number else raw

    def _readable(self, file: IO[bytes], path: Path) -> IO[bytes]:
        """The file, or a conversion of it, at the start of its first message."""
        head, size = file.read(1024), file.seek(0, os.SEEK_END)
        file.seek(0)
        if head.startswith(_PST) or path.suffix.lower() in (".pst", ".ost"):
            raise InputError(_EXPORT)
        if size > MAX_MAILBOX_BYTES:
            raise InputError(f"a mailbox may hold {MAX_MAILBOX_BYTES // 10**9} GB; export it in parts")
        if head.startswith(_GZIP):
            return self._converted(gzip.open(file))
        if path.suffix.lower() == ".emlx" and (length := file.readline(20).strip()).isdigit():
            data = file.read(min(int(length), size))
            flags = _EMLX_FLAGS.search(file.read(_HEAD))
            return self._converted(
                io.BytesIO(b"X-Emlx-Flags: %x\n%s" % (int(flags[1]), data) if flags else data)
            )
        if head.startswith((OLE, *_UTF16)) or (b"\r" in head and b"\n" not in head):
            if size > MAX_MESSAGE_BYTES:
                raise InputError(f"a file in this format may hold {MAX_MESSAGE_BYTES // 10**6} MB")
            file.seek(0)
            data = file.read()
            if head.startswith(OLE):
                return self._converted(io.BytesIO(msg_to_mime(data)))
            data = decode(data).encode() if head.startswith(_UTF16) else data
            return self._converted(io.BytesIO(b"\n".join(data.lstrip().splitlines())))
        file.seek(len(head) - len(head.removeprefix(codecs.BOM_UTF8).lstrip()))
        return file

    def _converted(self, content: io.BufferedIOBase) -> IO[bytes]:
        self._scratch = self._scratch or self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        start = self._scratch.seek(0, os.SEEK_END)
        while block := content.read(1 << 20):
            self._scratch.write(block)
            if self._scratch.tell() > MAX_MAILBOX_BYTES:
                raise InputError(f"it unpacks to over {MAX_MAILBOX_BYTES // 10**9} GB")
        self._scratch.seek(start)
        return self._scratch


def _messages(file: IO[bytes], path: Path, converted: bool) -> Iterator[tuple[Location, dict[str, str]]]:
    start, head = file.tell(), file.read(_HEAD)
    if not head.strip():
        raise InputError("the file is empty")
    if _is_mbox(head):
        file.seek(start)
        for number, (offset, end, block) in enumerate(_mbox_spans(file), 1):
            yield Location(path, number, offset, end - offset, converted), read_headers(block)
        return
    headers = read_headers(head) if _FIELD.match(head) else {}
    if not headers:
        raise InputError("not a mail message: it does not start with headers such as From and Subject")
    yield Location(path, 0, start, file.seek(0, os.SEEK_END) - start, converted), headers


def _has_body(head: bytes) -> bool:
    """Whether text follows the headers without the empty line that should come between."""
    return any(
        b" " in line.strip() and line[:1].isalnum() and not _FIELD.match(line) for line in head.splitlines()
    )


def _mbox_spans(file: IO[bytes]) -> Iterator[tuple[int, int, bytes]]:
    """The start, end and header block of each message. A "From " line starts one only if headers follow."""
    lines = iter(partial(file.readline, _HEAD), b"")
    start, head = 0, b""
    for line in lines:
        if line[:5] == b"From " and _SEPARATOR.match(line):
            offset = file.tell()
            block: list[bytes] = []
            field = line
            for field in lines:
                if not field.strip() or not (block or _FIELD.match(field)) or len(block) > 2000:
                    break
                block.append(field)
            cut = not field.endswith(b"\n") and (block or b"@" in line or b" at " in line)
            if not head or len(block) > 1 or cut:
                if head:
                    yield start, offset - len(line), head
                start, head = offset, b"".join(block)
    yield start, file.tell(), head
