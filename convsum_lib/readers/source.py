"""A user's file as bytes and as text, within the limits, and errors that name it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from convsum_lib.conversations import MAX_SENTENCES
from convsum_lib.errors import InputError
from convsum_lib.files import decode

MAX_BYTES = 200_000_000
"""The largest transcript or table, and the most that a Word file may unpack to."""

ZIP = b"PK\x03\x04"
"""How a zip file begins, and so a Word file."""

_INSTEAD = dict.fromkeys([".xlsx", ".xls", ".ods", ".numbers"], "save the sheet as CSV")
_INSTEAD |= dict.fromkeys(
    [".pdf", ".doc", ".odt", ".rtf", ".pages", ".html", ".htm"], "save it as plain text"
)
_INSTEAD |= dict.fromkeys([".wav", ".mp3", ".m4a", ".mp4", ".mov", ".webm"], "make a transcript of it first")
_INSTEAD |= dict.fromkeys([".gz", ".tar", ".7z"], "unpack it first")
_BINARY = re.compile("[\x00-\x08\x0e-\x1a]")
_STEERING = re.compile(
    r"[\u200f\u202a-\u202e\u2066-\u2069\ufeff\x02\x0f\x11\x16\x1d-\x1f]"
    r"|\x1b\[[0-9;]{0,20}m|\x03(?:\d\d?(?:,\d\d?)?)?"
)
_CODE_FENCE = re.compile(r"\s*```\w*[ \t]*\n(.*\n)```\s*", re.S)


class NoContentError(InputError):
    """The file is empty, or is a table without rows."""


@contextmanager
def naming(name: str | Path) -> Iterator[None]:
    """Turn a failure to read into an `InputError` that starts with the file's name."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}") from None


def load(path: Path) -> bytes:
    """All the bytes of a file that is within the limit, and not of a kind that must be converted."""
    if (ending := path.suffix.lower()) in _INSTEAD:
        raise InputError(f"{ending} files cannot be read; {_INSTEAD[ending]}")
    if path.stat().st_size <= MAX_BYTES:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) <= MAX_BYTES:
            return data
    raise InputError(f"larger than the limit of {MAX_BYTES // 10**6} MB for a transcript or table")


def too_long() -> InputError:
    """The refusal of a reader that stops as soon as it has passed the limit."""
    return InputError(f"the conversation has more than the limit of {MAX_SENTENCES:,} sentences")


def as_text(data: bytes) -> str:
    """The text of a file, with plain line ends and without a code fence that was copied along with it."""
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise NoContentError("the file is empty")
    if text.startswith(("%PDF-", "{\\rtf")):
        raise InputError("a PDF or RTF document; save it as plain text")
    if len(_BINARY.findall(text, 0, 4096)) > max(2, min(len(text), 4096) / 20):
        raise InputError("binary data, not text")
    fenced = _CODE_FENCE.fullmatch(text)
    return fenced[1] if fenced else text


def plain(text: str) -> str:
    """Text without colours and the marks that phones put around names, and with usual spaces and accents."""
    text = _STEERING.sub("", text).replace("\u202f", " ").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)
