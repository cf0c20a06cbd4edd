"""Outlook's .msg files ([MS-OXMSG]), rewritten in the Internet format so that one parser reads all mail."""

import io
import re
import struct
import uuid
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from email.utils import format_datetime
from typing import Any

from convsum_lib.errors import InputError
from convsum_lib.readers.mail.headers import ENCRYPTED, to_text

OLE = b"\xd0\xcf\x11\xe0"

_HEADERS = {"Subject": 0x37, "Message-ID": 0x1035, "References": 0x1039, "In-Reply-To": 0x1042}
_CLASS, _SENT, _TRANSPORT_HEADERS, _FLAGS, _BODY, _RICH_TEXT, _HTML = (
    0x1A,
    0x39,
    0x7D,
    0xE07,
    0x1000,
    0x1009,
    0x1013,
)
_SENDER, _RECIPIENT = (0xC1A, 0x5D01, 0xC1F), (0x3001, 0x39FE, 0x3003)
"""A name, and two places for its address."""
_REPRESENTED, _FILE, _FILE_NAME, _HTML_CODE_PAGE, _CODE_PAGE = 0x42, 0x3701, 0x3707, 0x3FDE, 0x3FFD
_UNSENT = 0x8
_CODE_PAGES = {
    20127: ("ascii", "ascii"),
    20866: ("koi8-r", "cp1251"),
    21866: ("koi8-u", "cp1251"),
    51932: ("euc-jp", "cp932"),
    51949: ("euc-kr", "cp949"),
    54936: ("gb18030", "gb18030"),
    28605: ("iso-8859-15", "cp1252"),
    **dict.fromkeys([50220, 50221, 50222], ("iso-2022-jp", "cp932")),
    **{28590 + n: (f"iso-8859-{n}", f"cp125{page}") for n, page in enumerate("204716354", 1)},
}
"""The Internet's character sets by number, each with the Windows one in which Outlook stores plain text."""


def msg_to_mime(data: bytes) -> bytes:
    """The headers and body of a .msg file, with the messages that are attached to it."""
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            return _mime(_Storage(file, file.root, [], 32))
    except InputError:
        raise
    except Exception:  # the library lets through whatever a damaged file causes
        raise InputError("not an Outlook message, or a damaged one") from None


class _Storage:
    """The properties of a message, an attachment or a recipient, whose table starts after ``skip`` bytes."""

    def __init__(self, file: Any, entry: Any, path: list[str], skip: int, charset: str = "") -> None:
        self.file, self.path = file, path
        self.entries = {kid.name: kid for kid in entry.kids}
        table = file.openstream([*path, "__properties_version1.0"]).read()[skip:]
        rows = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers = {key: value & 0xFFFF_FFFF if kind == 3 else value for kind, key, value in rows}
        self.charset = self.charsets(_CODE_PAGE)[1] or self.charsets(_HTML_CODE_PAGE)[1] or charset

    def charsets(self, key: int) -> tuple[str, str]:
        page = self.numbers.get(key)
        return _CODE_PAGES.get(page, (f"cp{page}",) * 2) if page else ("", "")

    def data(self, key: int, kind: int = 0x102) -> bytes:
        name = f"__substg1.0_{key:04X}{kind:04X}"
        return self.file.openstream([*self.path, name]).read() if name in self.entries else b""

    def text(self, key: int) -> str:
        narrow = self.data(key, 0x1E).rstrip(b"\0")
        text = (
            to_text(narrow, self.charset) if narrow else self.data(key, 0x1F).decode("utf-16-le", "replace")
        )
        return text.replace("\0", "")

    def person(self, keys: tuple[int, ...]) -> str:
        name, *addresses = (self.text(key).strip() for key in keys)
        address = next((f" <{address}>" for address in addresses if "@" in address), "")
        return f'"{name}"{address}' if name else address

    def inner(self, prefix: str, skip: int) -> list["_Storage"]:
        names = sorted(name for name in self.entries if name.startswith(prefix))
        return [_Storage(self.file, self.entries[n], [*self.path, n], skip, self.charset) for n in names]


def _mime(message: _Storage) -> bytes:
    parts, attachments = [_body(message)], message.inner("__attach", 8)
    kind, files = message.text(_CLASS).strip().lower(), [one.text(_FILE_NAME).strip() for one in attachments]
    sealed = re.search(r"\.smime|\.secure|encrypted", kind) or "smime.p7m" in files
    if not parts[0] and attachments and kind.endswith("multipartsigned"):
        parts = [attachments[0].data(_FILE)]  # the signed message, as it was sent
    elif (sealed and not parts[0]) or "rpmsg" in kind or any(file.endswith(".rpmsg") for file in files):
        raise InputError(ENCRYPTED)
    elif not parts[0] and _BODY not in message.numbers and message.data(_RICH_TEXT):
        raise InputError("its text is stored only as RTF; save it from Outlook as text")
    for attachment, file in zip(attachments, files, strict=True):
        attached = [_mime(inner) for inner in attachment.inner(f"__substg1.0_{_FILE:04X}000D", 24)]
        if file.lower().endswith((".eml", ".msg")) and (data := attachment.data(_FILE)):
            attached.append(msg_to_mime(data) if data.startswith(OLE) else data)
        parts += [b"Content-Type: message/rfc822\n\n" + one for one in attached]
    boundary = uuid.uuid4().hex
    head = "".join(
        f"{name}: {' '.join(value.split())}\n" for name, value in _headers(message).items() if value
    )
    head += f"Content-Type: multipart/mixed; boundary={boundary}\n"
    mark = f"\n--{boundary}".encode()
    return head.encode() + b"".join(mark + b"\n" + (part or b"\n") for part in parts) + mark + b"--\n"


def _headers(message: _Storage) -> dict[str, str]:
    sent = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=message.numbers.get(_SENT, 0) // 10**7)
    headers = {name: message.text(key) for name, key in _HEADERS.items()} | {
        "From": message.person(_SENDER) or message.text(_REPRESENTED),
        "To": ", ".join(one.person(_RECIPIENT) for one in message.inner("__recip", 8)),
        "Cc": "",
        "Date": format_datetime(sent) if _SENT in message.numbers else "",
    }
    # A received message keeps its original headers, whose date has the sender's zone.
    original = HeaderParser().parsestr(re.sub(r"^Microsoft Mail.*\n", "", message.text(_TRANSPORT_HEADERS)))
    unsent = message.numbers.get(_FLAGS, 0) & _UNSENT and not original
    return {name: str(original[name] or value) for name, value in headers.items()} | {
        "X-Unsent": "1" * bool(unsent)
    }


def _body(message: _Storage) -> bytes:
    kind, text = "plain", message.text(_BODY)
    if not text.strip():
        html = message.data(_HTML).rstrip(b"\0")
        kind, text = "html", to_text(html, message.charsets(_HTML_CODE_PAGE)[0]) or message.text(_HTML)
    return f"Content-Type: text/{kind}; charset=utf-8\n\n{text}".encode() if text.strip() else b""
