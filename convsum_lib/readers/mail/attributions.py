"""The line that introduces a quotation: "On Monday, Ann wrote:" in any client and language."""

import re
from functools import lru_cache
from typing import NamedTuple

from convsum_lib.readers.mail.dates import CLOCK, has_date
from convsum_lib.readers.mail.languages import WROTE, WROTE_UNSPACED
from convsum_lib.readers.mail.lines import OMISSION, Lines
from convsum_lib.readers.mail.people import ADDRESS, Person, is_name, read_person, undisguised
from convsum_lib.text import STOP_WORDS

_VERB = re.compile(rf"(?:(?<=[ >,)\"])|^)(?:{WROTE})(?= |$)|{WROTE_UNSPACED}", re.IGNORECASE)
_CONTACT = re.compile(rf"(?:\([^()]*\) ?)?<[^<>]*>|\[mailto:[^\[\]]*\]|{ADDRESS.pattern}")
_UP_TO_LAST_FIGURE = re.compile(
    r".*(?<![^\W\d_年月日시前後午])\d+(?:[日分일]|\b|(?=[AaPp]\.?[Mm]))"
    r"(?:[ ,]*(?:[AaPp]\.? ?[Mm]\b\.?|Uhr|h\b|hrs?\b|г\.|\(?(?:UTC|GMT|[CEMP][SD]T|CES?T|BST|IST)\b\)?|\)))*"
)
_BEFORE_NAME = re.compile(
    r"^[ ,，、:-]*"
    r"(?:(?:heeft|hat|użytkownik|uživatel|používateľ|időpontban|"
    r"пользователь|користувач|tarihinde|מאת|ο/η|को|.*بواسطة) )?",
    re.I,
)
_AFTER_NAME = re.compile(r"(?:于|(?<=>) (?:följande|følgende))$")
_NO_DATE_HAS = STOP_WORDS - set("on at in of the a am may do um so to i ma".split())  # noqa: SIM905
_WORD = re.compile(r"[^\W\d_]+")
_OPENING = re.compile(
    r"^(?:-+ ?|\?(?=On )|\* |quoting |zitat von |in (?:message|article) <[^<>]*>,? )", re.IGNORECASE
)
_RUN_ON = re.compile(r"(.*\S) ?(On (?:[A-Z][a-z]{2}|\d).*)")
_CAPITALIZED = r"(?![AP]M )[^\W\d_a-z][^\s\d]* "
_MAILBOX = re.compile(
    rf"(?:(?<=\d ){_CAPITALIZED}(?:(?:v[ao]n|d[aeiu][lnr]?) ){{1,2}})?"
    rf"(?:{_CAPITALIZED}){{1,4}}<[^<>\s]+@[^<>\s]+>"
)
_LONGEST = 300


class Marker(NamedTuple):
    """Lines that a client wrote to say where another message begins."""

    first: int
    end: int
    author: Person = Person()
    date: str = ""
    subject: str = ""
    kind: str = "attribution"
    """Or ``header`` for a block of fields, ``page`` for webmail's,
    ``banner`` for "Original Message", ``end`` for a forward's end."""
    kept: str = ""
    """The writer's own words, where the marker began on the same line."""


def find_attribution(lines: Lines, last: int, earliest: int) -> Marker | None:
    """The attribution that ends on line ``last`` and starts no earlier than ``earliest``, if there is one."""
    texts, depths = lines.texts, lines.depths
    following = lines.following(last + 1)
    if following < len(texts) and OMISSION.fullmatch(texts[following]):
        following = lines.following(following + 1)
    text, found = "", None
    for first in range(last, max(last - 3, earliest - 1), -1):
        if not texts[first] and _VERB.fullmatch(text.rstrip(" :")):  # wrapped in double-spaced text
            continue
        if not texts[first] or len(texts[first]) + len(text) > _LONGEST:
            break
        # A wrap just before the address's closing ">" looks like a quotation mark.
        closes = text and depths[first + 1] > depths[first] and "<" in texts[first]
        text = f"{texts[first]}{'>' if closes else ''} {text}".rstrip().replace("< ", "<")
        quotes = following < len(texts) and depths[following] > depths[first]
        quotes |= first > 0 and depths[first] > depths[first - 1] and has_date(text)
        if parts := _read(text, quotes):
            if parts[1]:
                return Marker(first, last + 1, *parts)
            if not found or (parts[0].address and not found.author.name and texts[first][-1] not in ".!?"):
                found = Marker(first, last + 1, *parts)
        elif (run_on := _RUN_ON.fullmatch(text)) and (parts := _read(run_on[2], quotes)) and parts[0].address:
            return Marker(first, last + 1, *parts, kept=run_on[1])
    return found


@lru_cache(4096)
def _read(text: str, quotes: bool) -> tuple[Person, str] | None:
    """Author and date. Unless a quotation follows, it takes a date to tell this from a sentence."""
    opening = _OPENING.match(text := undisguised(text))
    text = text[opening.end() if opening else 0 :].rstrip(" :：-")
    if verb := _VERB.search(text):
        before, after = text[: verb.start()].strip(), text[verb.end() :].strip()
        if not after:
            sender, date = _sender_and_date(before)
        elif has_date(_CONTACT.sub("", after)) or after.startswith("in message"):
            sender, date = before, after
        else:
            sender, date = after, before
    elif text.endswith(">>>"):
        sender, date = split_stamp(text.rstrip("> "))
    elif quotes and CLOCK.search(text) and (mailbox := _MAILBOX.search(text)) and mailbox.end() < len(text):
        sender, date = mailbox[0], text.replace(mailbox[0], "")  # in a language whose verb is not listed
    else:
        sender, date = _sender_and_date(text)
        if not (text.endswith((">", ")", "]")) and ADDRESS.search(sender) and (has_date(date) or opening)):
            return None

    person = read_person(_AFTER_NAME.sub("", _BEFORE_NAME.sub("", sender)))
    timed = has_date(date) and bool(CLOCK.search(date))
    if person.name.lower() == "you":
        return (Person(), date) if quotes and is_date(date) else None
    words = person.name.lower().split()
    if timed and (quotes or "<" in sender):
        named = any(person) and len(words) <= (12 if person.address else 5)
    else:
        plain = len(words) <= (4 if person.address else 1) and STOP_WORDS.isdisjoint(words)
        named = is_name(person.name) or (plain and any(person))
    evident = (
        quotes or timed or (text.startswith("On ") and re.search(r"\d", date)) or (person.address and date)
    )
    return (person, date) if named and evident and is_date(date) else None


def _sender_and_date(text: str) -> tuple[str, str]:
    """Cut after the last figure that is not part of an address or a name."""
    sender, bracket, after = text.rpartition(">")
    if bracket and has_date(after):
        return sender + bracket, after
    date = _UP_TO_LAST_FIGURE.match(_CONTACT.sub(lambda contact: "_" * len(contact[0]), text))
    if date:
        return text[date.end() :], text[: date.end()]
    day, comma, sender = text.partition(", ")
    return (sender, day) if comma and day.startswith("On ") else (text, "")


def split_stamp(text: str) -> tuple[str, str]:
    """Sender and date of a line that gives them in that order, as Lotus Notes and webmail pages do."""
    masked = _CONTACT.sub(lambda contact: "_" * len(contact[0]), text)
    date = re.search(
        r"\s(?:on )?(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,? )?(?:[A-Z][a-z]{2} )?"
        r"\d\d?(?:[ ,./-]|:.{2,9}\(.{2,20} ago\))",
        masked,
    )
    return (text[: date.start()], text[date.start() :]) if date else (text, "")


def is_date(text: str) -> bool:
    """Whether the text could be a date and nothing more."""
    words = _WORD.findall(_CONTACT.sub("", text).lower())
    return len(words) <= 10 and _NO_DATE_HAS.isdisjoint(words)
