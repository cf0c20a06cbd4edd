"""A message's own headers, read without parsing its body."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime

from convsum_lib.errors import InputError
from convsum_lib.files import decode, encodable
from convsum_lib.readers.mail.dates import read_date
from convsum_lib.readers.mail.languages import REPLY_PREFIXES

_HEADER = re.compile(
    rb"\n(from|to|cc|date|sent|subject|message-id|in-reply-to|references"
    rb"|received|list-id|x-(?:from|gmail-labels|mozilla-[\w-]+|status|keywords|unsent|evolution|emlx-flags))"
    rb"[ \t]*+:(.*+(?:\n[ \t].*+)*+)",
    re.IGNORECASE,
)
ENCRYPTED = "the message is encrypted or sealed; paste its text into a .txt file"
CHARSET = re.compile(rb"(?:<meta|content-type:)[^<>]{0,99}charset=[\"']?([\w-]+)", re.IGNORECASE)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*-]{1,40}\?[bBqQ]\?[^?]{0,998}\?=(?: (?==\?))?)+")
_PREFIX = re.compile(rf"\s*(?:(?:{REPLY_PREFIXES})(?: ?[\[(^]\d+[\])]?)? ?[:：]|(\[[^\[\]]{{1,40}}\]))", re.I)
_WARNING_TAG = re.compile(r"\[(?:ext|external|extern|externe|spam)\]", re.IGNORECASE)
_SUPERSETS = dict.fromkeys(["", "us-ascii", "ascii"], "utf-8")
_SUPERSETS |= dict.fromkeys(["iso-8859-1", "latin1", "latin-1"], "cp1252")
_SUPERSETS |= {"gb2312": "gb18030", "gbk": "gb18030", "ks_c_5601-1987": "cp949", "euc-kr": "cp949"}
_SUPERSETS |= {"shift_jis": "cp932", "x-sjis": "cp932", "windows-31j": "cp932", "big5": "cp950"}
_SUPERSETS |= {"iso-8859-8-i": "iso-8859-8", "windows-874": "cp874", "euc-jp": "euc_jis_2004"}
_JIS_RUN = re.compile(rb"\x1b(\$[@B]|\([BJI])([^\x1b]*)")
_MULTIBYTE = ("gb", "big5", "cp9", "euc", "utf")
_LONGEST_VALUE = 8000
_LONGEST_SUBJECT = 500


def read_headers(raw: bytes) -> dict[str, str]:
    """The headers that say who wrote what to whom and when, and its marks, under lower-case names."""
    end = _BLANK_LINE.search(raw)
    headers: dict[str, str] = {}
    head = b"\n" + raw[: end.start() if end else None]
    declared = None if head.isascii() else CHARSET.search(head)
    charset = declared[1].decode() if declared else ""
    for label, value in _HEADER.findall(head):
        if (name := label.decode().lower()) not in headers:
            text = " ".join(_header_text(value, charset).split())[:_LONGEST_VALUE]
            headers[name] = _ENCODED_WORDS.sub(_decoded, text) if "=?" in text else text
    return headers


def to_text(data: bytes, charset: str | None) -> str:
    """Bytes in the character set that a message declares, or read as any file is if that is wrong."""
    charset = (charset or "").lower()
    codec = _SUPERSETS.get(charset, charset)
    if b"\x1b$B" in data or (codec == "iso-2022-jp" and b"\x1b" in data):
        return _JIS_RUN.sub(_shifted, data).decode("cp932", "replace")
    # Valid UTF-8 is not chance, except in the few bytes of a Chinese, Japanese or Korean name.
    with suppress(ValueError):
        if not data.isascii() and not (codec.startswith(_MULTIBYTE) and len(data) < 16):
            return data.decode()
    with suppress(LookupError, ValueError):
        text = encodable(data.decode(codec, "replace"))
        # A stray byte, as where a server cut a character in two, does not make the declaration wrong.
        if 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
            return text
    return decode(data)


def _shifted(run: re.Match[bytes]) -> bytes:
    """A run of ISO-2022-JP in Windows' Shift JIS, which has the ① and 髙 that Outlook sends."""
    if run[1] == b"(I":  # half-width katakana
        return bytes(byte | 0x80 if byte > 0x20 else byte for byte in run[2])
    return run[2] if run[1].startswith(b"(") else re.sub(rb"[!-~]{2}", _shifted_pair, run[2])


def _shifted_pair(pair: re.Match[bytes]) -> bytes:
    row, cell = pair[0]
    second = cell + (0x1F + (cell >= 0x60) if row % 2 else 0x7E)
    return bytes([(row + 1) // 2 + (0x70 if row < 0x5F else 0xB0), second])


def _header_text(data: bytes, charset: str | None) -> str:
    """An unreadable name or subject is no reason to refuse a message."""
    if not charset and data.isascii() and b"\x1b" not in data:
        return data.decode()
    try:
        return to_text(data, charset)
    except InputError:
        return data.decode("ascii", "replace")


def _decoded(words: re.Match[str]) -> str:
    try:
        parts = decode_header(words[0])
        return "".join(_header_text(*part) if isinstance(part[0], bytes) else part[0] for part in parts)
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
