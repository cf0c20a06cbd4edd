"""The From/Sent/To/Subject blocks and the banners that clients put above an earlier message."""

import re

from convsum_lib.readers.mail.attributions import Marker, is_date, split_stamp
from convsum_lib.readers.mail.dates import CLOCK, has_date
from convsum_lib.readers.mail.headers import read_subject
from convsum_lib.readers.mail.languages import ASCII_FIELDS, BANNERS, END_BANNERS, FIELDS, FORWARDED
from convsum_lib.readers.mail.layout import is_prose
from convsum_lib.readers.mail.lines import Lines
from convsum_lib.readers.mail.people import ADDRESS, is_name, read_person, undisguised

_FIELD = re.compile(r"\*{0,2}([^:：*]{1,28})\*{0,2} ?[:：]\*{0,2}(.*)")
_DATE_LINE = re.compile(r"Message du (\d\d/\d\d/\d\d.{0,9})$")  # Orange
_TECHNICAL = ("x-", "content-", "list-", "resent-", "thread-", "delivered-", "errors-")
_BANNER = re.compile(
    rf"[-_=*— ]*+(?:8<=++)?(?:(?:{BANNERS})(?: from (?P<sender>.*?(?= --)))?"
    rf"|(?P<end>end (?:of )?(?:{BANNERS})|{END_BANNERS}))[-_=*—:： ]*+"
    rf"|-{{3,}}+ ?(?:(?:Forwarded by|Weitergeleitet von|Transféré par|Remitido por) .*"
    rf"|(?:\w+ ){{0,2}}\w*(?:{FORWARDED})\w*(?: \w+){{0,2}} ?-{{3,}})",
    re.IGNORECASE,
)
_ANY_BANNER = re.compile(r"-{3,}+ ?\w[^:]{3,70}-{3}")
_OUTLOOK_PAGE_DATE = re.compile(r" ?[A-Z][a-z]{2} \d+[-/]")
_LOTUS_NOTES = ("Sent by:", "Please respond to")
_BARE_LABELS = {"To": "to", "cc": "cc", "bcc": "other", "Subject": "subject"}
_SENDERS_END = re.compile(r"(?:\]|\d:\d\d(?: ?[AP]M)?)$")
_RECIPIENTS = re.compile(r"[@;]|\w/\w|^\[mailto:")
_LONGEST_GAP = 5
_WRAPPED = 64


def find_banner(lines: Lines, index: int) -> Marker | None:
    """The "Original Message" or "Forwarded by" banner that starts on a line, if there is one."""
    text, end = lines.texts[index], index + 1
    if len(text) > 200:
        return None
    if text.startswith("---") and not text.endswith("--") and _BANNER.fullmatch(f"{text} --"):  # wrapped
        ends = [i for i, line in enumerate(lines.texts[end : end + 3], end + 1) if line.endswith("--")]
        if ends and (" by " in text or "@" in " ".join(lines.texts[index : ends[0]])):
            text, end = " ".join(lines.texts[index : ends[0]]), ends[0]
    below = lines.following(end)
    has_fields = bool(_field(lines, below)[0])
    if (banner := _BANNER.fullmatch(text)) and (has_fields or not (text[0].isalpha() and text[-1].isalpha())):
        return Marker(
            index, end, read_person(banner["sender"] or ""), kind="end" if banner["end"] else "banner"
        )
    if has_fields and _ANY_BANNER.fullmatch(text) and "@" in _read_fields(lines, below)[0].get("from", ""):
        return Marker(index, index + 1, kind="banner")
    return None


def find_header_block(lines: Lines, index: int, earliest: int, announced: str) -> Marker | None:
    """The header block whose first field is on a line, if the fields are a message's.

    A block needs less proof if it is ``announced``, by a "banner" or as a pasted text's "opening".
    A journey's From, To and Date is not one, nor is an invitation's Date and Subject.
    """
    if not _field(lines, index)[0]:
        return _in_unknown_language(lines, index)
    fields, end = _read_fields(lines, index)
    sender = fields.get("from") or (fields.get("sender", "") if announced else "")
    date = fields.get("sent") or fields.get("date", "")
    first = index
    if sender and not date and CLOCK.search(sender):
        sender, date = split_stamp(sender)
    elif not sender and ("to" in fields or announced) and (stamp := _stamp_above(lines, index, earliest)):
        first, sender, date = stamp
    author = read_person(sender)
    subject, timed = "subject" in fields, bool(CLOCK.search(date))
    dated = timed or has_date(date)
    if first < index:
        proven = subject or "cc" in fields or bool(author.address)
        proven |= " " in author.name and bool(_OUTLOOK_PAGE_DATE.match(date))
    elif not sender:
        proven = subject and "cc" in fields and bool(_RECIPIENTS.search(fields.get("to", "")))
    elif author.address:
        proven = subject or dated or bool(announced) or lines.texts[max(index - 1, 0)].startswith("_" * 20)
        proven = proven or bool(author.name and ADDRESS.search(undisguised(fields.get("to", ""))))
    elif is_name(author.name) or author.name.isalpha() or timed:
        proven = subject and (dated or "to" in fields or read_subject(fields["subject"])[1])
        proven |= timed and ("sent" in fields or "to" not in fields)
    elif announced == "banner":
        proven = False
    else:
        return None
    if proven or (announced and len(fields) > 1) or (announced == "banner" and (sender or subject)):
        return Marker(first, _past_closing(lines, end), author, date, fields.get("subject", ""), "header")
    return None


def _past_closing(lines: Lines, end: int) -> int:
    """Zoho and The Bat! put a banner of ``=`` below the fields too, which opens no other message."""
    below = lines.following(end)
    banner = "".join(lines.texts[below : below + 1]).startswith("===") and find_banner(lines, below)
    closes = banner and banner.kind == "banner" and not _field(lines, lines.following(below + 1))[0]
    return below + 1 if closes else end


def _field(lines: Lines, index: int) -> tuple[str, str]:
    """The field that a line names, or an empty string, and its value."""
    text = lines.texts[index] if index < len(lines.texts) else ""
    if not (found := _FIELD.match(text)):
        return _BARE_LABELS.get(text, ""), ""
    label = found[1].strip().lower()
    if label in FIELDS:
        return FIELDS[label], found[2].strip()
    if date := _DATE_LINE.match(text):
        return "sent", date[1]
    field = "other" if label.startswith(_TECHNICAL) else ASCII_FIELDS.get(label.replace("?", "").strip(), "")
    return field, found[2].strip()


def _read_fields(lines: Lines, index: int) -> tuple[dict[str, str], int]:
    """The fields from a line on, and where they end."""
    fields: dict[str, str] = {}
    end = index
    for _ in range(40):
        name, value = _field(lines, index)
        if not name and fields and index == end < len(lines.texts):
            name = _unlisted_field(lines, index, fields)
        repeated = name in fields and name != "other"
        # Past the subject and an empty line, "Date:" and the like are the message's own text.
        own_text = "subject" in fields and index > end and fields.keys() & {"sent", "date", "to"}
        if not name or repeated or own_text or index - end > _LONGEST_GAP:
            break
        end = _value_end(lines, index, name, value, fields)
        fields[name] = " ".join([value, *lines.texts[index + 1 : end]]).strip()
        index = lines.following(end)
    return fields, end


def _unlisted_field(lines: Lines, index: int, above: dict[str, str]) -> str:
    """The field that a line with an unknown label is, if it stands among fields."""
    text, below = lines.texts[index], _field(lines, index + 1)[0]
    if text.startswith("Title") and "sender" in above:  # Samsung's Sender, Date and Title
        return "subject"
    if not (below and _FIELD.match(text)) or "@" in text or (below != "other" and below in above):
        return ""
    return (
        "sent" if has_date(text) and CLOCK.search(text) and not above.keys() & {"sent", "date"} else "other"
    )


def _value_end(lines: Lines, index: int, name: str, value: str, above: dict[str, str]) -> int:
    """Where a field's value ends, which may be wrapped over many lines or stand below its label."""
    texts, end = lines.texts, index + 1
    if name == "from":
        below = lines.following(end)
        end = below + 1 if "".join(texts[below : below + 1]).startswith("[mailto:") else end
    run_end = end
    while run_end < len(texts) and texts[run_end] and not _field(lines, run_end)[0]:
        run_end += 1
    if run_end == end or (
        name != "subject" and texts[end][0].isalpha() and _unlisted_field(lines, end, above)
    ):
        return end

    if name == "subject":  # the message's own text may follow it directly
        wrapped = _WRAPPED < len(texts[index]) < 80 and len(texts[end]) < 40 and texts[end][-1] not in ".,!"
        full = len(texts[index]) + len(texts[end].partition(" ")[0]) > _WRAPPED - 8
        field, lower = _field(lines, run_end)[0], texts[end][0].islower()
        if full and field and field not in above and (field != "date" or "sent" not in above):
            return run_end if run_end - end < 3 else end
        wrapped |= full and len(texts[index]) < 80 and (lower or _indent(lines, end) > _indent(lines, index))
        return run_end if run_end == end + 1 and (wrapped or texts[index] == "Subject") else end
    if _field(lines, lines.following(run_end))[0] not in ("", name):
        closed = bool(texts[run_end]) or not value or len(texts[index]) > _WRAPPED
        closed |= name == "from" and bool(_SENDERS_END.search(texts[run_end - 1]))
        listed = name in ("to", "cc") and ("," in value or ";" in value)
        if closed and (run_end - end < 4 or listed):
            return run_end
    while (
        name in ("to", "cc") and end < run_end and _RECIPIENTS.search(texts[end]) and not is_prose(texts[end])
    ):
        end += 1
    return end


def _indent(lines: Lines, index: int) -> int:
    return len(lines.indented[index]) - len(lines.texts[index])


def _stamp_above(lines: Lines, index: int, earliest: int) -> tuple[int, str, str] | None:
    """The sender and date that Lotus Notes and webmail pages put, unlabelled, above the fields."""
    text = ""
    for _ in range(4):
        index = lines.preceding(index)
        if (
            index < earliest
            or len(lines.texts[index]) > 200
            or _field(lines, index)[0] in ("from", "sent", "date")
        ):
            return None
        if lines.texts[index].startswith(_LOTUS_NOTES):
            continue
        text = f"{lines.texts[index]} {text}"
        sender, date = split_stamp(" " + text)
        author = read_person(sender)
        named = is_name(author.name) or (author.address and len(author.name.split()) < 5)
        if named and CLOCK.search(date) and is_date(date):
            return index, sender, date
    return None


def find_webmail_header(lines: Lines, index: int, earliest: int) -> Marker | None:
    """The sender, date and "to me" that head a message copied from Gmail's page."""
    stamp = _stamp_above(lines, index, earliest) if len(lines.texts[index]) < 80 else None
    return Marker(stamp[0], index + 1, read_person(stamp[1]), stamp[2], kind="page") if stamp else None


def _in_unknown_language(lines: Lines, index: int) -> Marker | None:
    """Outlook's block by its shape: an address, a date and time, the recipients, the subject."""
    if "@" not in lines.texts[index]:
        return None
    values = []
    for text in lines.texts[index : index + 5]:
        if not (found := _FIELD.match(text)):
            break
        values.append(found[2].strip())
    if len(values) < 4 or not (has_date(values[1]) and CLOCK.search(values[1])):
        return None
    author = read_person(values[0])
    if author.address and (ADDRESS.search(values[2]) or read_subject(values[-1])[1]):
        return Marker(index, index + len(values), author, values[1], values[-1], "header")
    return None
