"""A message's own headers, read without parsing its body."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime

from convsum_lib.files import decode
from convsum_lib.readers.mail.dates import read_date
from convsum_lib.readers.mail.languages import REPLY_PREFIXES

_HEADER = re.compile(
    rb"\n(from|to|cc|date|sent|subject|message-id|in-reply-to|references"
    rb"|x-from)[ \t]*+:(.*+(?:\n[ \t].*+)*+)",
    re.IGNORECASE,
)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*-]{1,40}\?[bBqQ]\?[^?]{0,998}\?=(?: (?==\?))?)+")
_PREFIX = re.compile(rf"\s*(?:(?:{REPLY_PREFIXES})(?: ?[\[(^]\d+[\])]?)? ?[:：]|(\[[^\[\]]{{1,40}}\]))", re.I)
_WARNING_TAG = re.compile(r"\[(?:ext|external|extern|externe|spam)\]", re.IGNORECASE)
_WESTERN = frozenset(["", "us-ascii", "ascii", "iso-8859-1", "latin1", "latin-1", "windows-1252", "cp1252"])
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "ks_c_5601-1987": "cp949", "euc-kr": "cp949"}
_SUPERSETS |= {"shift_jis": "cp932", "iso-8859-8-i": "iso-8859-8", "windows-874": "cp874"}
_LONGEST_VALUE = 8000
_LONGEST_SUBJECT = 500


def read_headers(raw: bytes) -> dict[str, str]:
    """The headers that say who wrote what to whom and when, decoded, under lower-case names."""
    end = _BLANK_LINE.search(raw)
    headers: dict[str, str] = {}
    for name, value in _HEADER.findall(b"\n" + raw[: end.start() if end else None]):
        text = " ".join(to_text(value, "").split())[:_LONGEST_VALUE]
        headers.setdefault(
            name.decode().lower(), _ENCODED_WORDS.sub(_decoded, text) if "=?" in text else text
        )
    return headers


def to_text(data: bytes, charset: str | None) -> str:
    """Bytes in the character set that a message declares, or read as any file is if that is wrong."""
    charset = (charset or "").lower()
    # Text that is valid UTF-8 is never anything else, whichever Western set is declared.
    for codec in (
        ["utf-8", charset and "cp1252"] if charset in _WESTERN else [_SUPERSETS.get(charset, charset)]
    ):
        with suppress(LookupError, ValueError):
            return data.decode(codec).encode("utf-8", "replace").decode()
    return decode(data)


def _decoded(words: re.Match[str]) -> str:
    try:
        parts = decode_header(words[0])
        return "".join(to_text(part, charset) if isinstance(part, bytes) else part for part, charset in parts)
    except (HeaderParseError, ValueError):
        return words[0]


def sent_at(headers: dict[str, str]) -> datetime | None:
    """When a message was sent, if it says."""
    text = headers.get("date") or headers.get("sent", "")
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        if 1970 <= moment.year < 2200 and not text.endswith("M"):
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return read_date(text)


def read_subject(subject: str) -> tuple[str, bool]:
    """A subject without its "Re:" and "Fwd:" in any language, and whether it had one.

    >>> read_subject("AW: [dev] Re: [dev] Release plan")
    ('[dev] Release plan', True)
    """
    subject = _WARNING_TAG.sub("", subject[:_LONGEST_SUBJECT])
    tags, replies, position = [], False, 0
    while prefix := _PREFIX.match(subject, position):
        position = prefix.end()
        if prefix[1]:
            tags.append(prefix[1])
        else:
            replies = True
    return " ".join([*dict.fromkeys(tags), *subject[position:].split()]), replies
