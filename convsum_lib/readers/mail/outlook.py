"""Outlook's .msg files, rewritten in the Internet format so that one parser reads all mail."""

from email.utils import format_datetime

from convsum_lib.errors import InputError

_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO, _SENDER_NAME, _RICH_TEXT = 0x1035, 0x1039, 0x1042, 0x0C1A, 0x1009


def msg_to_mime(data: bytes) -> bytes:
    """The sender, date, subject, references and body of a .msg file."""
    from oxmsg import Message

    try:
        message = Message.load(data)
        text, html = message.body or "", ""
        if not text.strip():
            html = message.html_body or ""
        only_rich_text = (
            message.body is None and not html and message.properties.binary_prop_value(_RICH_TEXT)
        )
        stored = message.properties.str_prop_value
        headers = {
            "From": message.sender or stored(_SENDER_NAME),
            "Date": message.sent_date and format_datetime(message.sent_date),
            "Subject": message.subject,
            "Message-ID": stored(_MESSAGE_ID),
            "References": stored(_REFERENCES),
            "In-Reply-To": stored(_IN_REPLY_TO),
        }
        # A received message keeps its original headers, whose date has the sender's zone.
        original = {name.lower(): value for name, value in message.message_headers.items()}
    except Exception:  # the library lets through whatever a damaged file causes
        raise InputError("not an Outlook message, or a damaged one") from None
    if only_rich_text:
        raise InputError("its text is stored only as RTF; save it from Outlook as text")
    lines = [
        f"{name}: {' '.join(str(value).split())}"
        for name in [*headers, "To", "Cc"]
        if (value := original.get(name.lower()) or headers.get(name))
    ]
    lines.append(f"Content-Type: text/{'html' if html else 'plain'}; charset=utf-8")
    return "\n".join([*lines, "", html or text]).replace("\0", "").encode("utf-8", "replace")
