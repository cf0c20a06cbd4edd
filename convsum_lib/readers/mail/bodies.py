"""The text of a MIME message: plain, format=flowed or HTML, with any messages attached to it."""

import re
from dataclasses import dataclass, field
from email import errors, message_from_bytes
from email.message import Message as Part

from convsum_lib.errors import InputError
from convsum_lib.readers.mail.headers import CHARSET, ENCRYPTED, read_headers, to_text
from convsum_lib.readers.mail.html import html_to_text
from convsum_lib.readers.mail.outlook import OLE, msg_to_mime

MAX_TEXT_BYTES = 20_000_000
"""The most that one message may hold besides its attachments."""
MAX_PART_DEPTH = 50

_ATTACHMENT = re.compile(
    rb"(\nContent-Type:\s{0,9}(?:application|image|audio"
    rb"|video)/.*+\n(?:[^\r\n].*+\n){0,20}+\r?\n)[A-Z0-9+/=\r\n]{200,}+",
    re.IGNORECASE,
)
_CUT_SHORT = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect)
_CUT_BASE64 = (errors.InvalidBase64LengthDefect, errors.InvalidBase64PaddingDefect)
_SEALED_TYPE = re.compile(r"multipart/encrypted|application/(?:(?:x-)?pkcs7-mime|pgp-encrypted)")
_SEALED_FILE = re.compile(r"smime\.p7m|encrypted\.asc|.*\.rpmsg")
_ARMOUR = re.compile(
    r"^[> ]*-----BEGIN PGP MESSAGE-----.*+(?:\n(?![> ]*-----).*+)*+(?:\n.*-----END PGP.*)?", re.M
)
_MESSAGE_FILE = re.compile(rb"\.(?:eml|msg)\b", re.IGNORECASE)
_SEE_HTML = re.compile(r"\bHTML\b|\bbrowser\b")
_TOO_DEEP = f"its parts are nested over {MAX_PART_DEPTH} deep"


@dataclass
class Message:
    headers: dict[str, str]
    text: str = ""
    attached: list["Message"] = field(default_factory=list)


def without_attachments(raw: bytes) -> bytes:
    """A message with the content of its pictures and documents cut out."""
    if len(raw) <= 20_000:
        return raw
    return _ATTACHMENT.sub(lambda part: part[0] if _MESSAGE_FILE.search(part[1]) else part[1], raw)


def read_message(raw: bytes) -> Message:
    """Decode a message in the Internet format."""
    if len(raw) > MAX_TEXT_BYTES:
        raise InputError(f"it holds over {MAX_TEXT_BYTES // 10**6} MB of text")
    try:
        part = _parsed(raw)
        message = _message(part, read_headers(raw), 0)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    if not raw.endswith((b"\n", b">")) and _breaks_off(part, raw):
        raise InputError("the message is cut short")
    return message


def _parsed(raw: bytes) -> Part:
    """The standard parser takes a body line by line, which only one with parts needs."""
    head, *body = re.split(rb"\n\r?\n", raw, maxsplit=1)
    if body and not re.search(rb"(?i)multipart/|message/", head):
        part = message_from_bytes(head + b"\n")
        if not part.get_payload():
            part.set_payload(body[0].decode("ascii", "surrogateescape"))
            return part
    return message_from_bytes(raw)


def _breaks_off(part: Part, raw: bytes) -> bool:
    """Whether a body that was decoded stops inside a group of base64 or before its HTML is closed."""
    if part.get_content_type() == "text/html" and b"<body" in raw and b"</body" not in raw:
        return True
    return any(isinstance(defect, _CUT_BASE64) for defect in part.defects)


def _message(part: Part, headers: dict[str, str], depth: int) -> Message:
    message = Message(headers)
    message.text = _text(part, message.attached, depth)
    if "-----BEGIN PGP MESSAGE" in message.text:
        sealed, message.text = _ARMOUR.match(message.text.lstrip()), _ARMOUR.sub("", message.text)
        if sealed and not sealed[0].startswith(">"):
            raise InputError(ENCRYPTED)
    return message


def _text(part: Part, attached: list[Message], depth: int) -> str:
    kind = part.get_content_type()
    if depth > MAX_PART_DEPTH:
        raise InputError(_TOO_DEEP)
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise InputError("the message is cut short")
    file = "" if kind.startswith("text/") else (part.get_filename() or "").lower()
    if _SEALED_FILE.fullmatch(file) or (_SEALED_TYPE.fullmatch(kind) and not (file and depth)):
        raise InputError(ENCRYPTED)
    if file.endswith((".eml", ".msg")) and isinstance(data := part.get_payload(decode=True), bytes):
        if data.startswith(OLE) or "from" in read_headers(data):
            data = msg_to_mime(data) if data.startswith(OLE) else data
            attached.append(_message(message_from_bytes(data), read_headers(data), depth + 1))
        return ""
    if not part.is_multipart():
        return _leaf_text(part, kind) if depth == 0 or part.get_content_disposition() != "attachment" else ""

    inner = [child for child in part.get_payload() if isinstance(child, Part)]
    if kind == "multipart/alternative":
        inner.sort(key=lambda child: child.get_content_type() != "text/plain")
        text = ""
        for child in inner:
            text = _text(child, attached, depth + 1).rstrip() or text
            # Samsung's plain text runs the history's headers and words into one line.
            if text and "----From:" not in text and not (len(text) < 200 and _SEE_HTML.search(text)):
                break
        return text
    if kind.startswith("multipart/"):
        return "\n\n".join(_text(child, attached, depth + 1) for child in inner)
    if kind in ("message/rfc822", "message/global"):
        for child in inner:
            if str(part["content-transfer-encoding"]).lower() == "base64":  # against the standard, but common
                child["content-transfer-encoding"] = "base64"
                data = child.get_payload(decode=True)
                child = message_from_bytes(data if isinstance(data, bytes) else b"")
            head = "\n".join(f"{name}: {value}" for name, value in child.raw_items())
            headers = read_headers(head.encode("utf-8", "surrogateescape"))
            attached.append(_message(child, headers, depth + 1))
    return ""


def _leaf_text(part: Part, kind: str) -> str:
    data = part.get_payload(decode=True) if kind in ("text/plain", "text/html") else None
    if not isinstance(data, bytes):
        return ""
    charset = part.get_content_charset()
    if kind == "text/html":
        declared = CHARSET.search(data, 0, 2000)
        return html_to_text(to_text(data, charset or (declared[1].decode() if declared else "")))
    text = to_text(data, charset)
    if "flowed" in str(part["content-type"]).lower():
        return _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, delete_space: bool) -> str:
    """Join the lines that the sender's client broke, as RFC 3676 describes."""
    pieces, open_marks = [], None
    for line in text.splitlines():
        content = line.lstrip(">")
        marks = line[: len(line) - len(content)]
        content = content.removeprefix(" ")
        if marks != open_marks or content == "-- " or not content:
            pieces.append(f"\n{marks} " if marks else "\n")
        flows = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if flows and delete_space else content)
        open_marks = marks if flows else None
    return "".join(pieces)
