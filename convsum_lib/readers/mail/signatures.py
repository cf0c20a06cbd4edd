"""Find the signature in what one person wrote."""

import re

from convsum_lib.readers.mail.languages import CLOSINGS, SENT_FROM
from convsum_lib.readers.mail.layout import BULLET, RULE
from convsum_lib.readers.mail.people import Person, is_name, name_words

_CLOSING = re.compile(rf"(?:{CLOSINGS})(?:[ ,.!，！-]*+|[,.!] ?-? ?(?P<name>\S.*))", re.IGNORECASE)
_DEVICE = (
    r"(?:iphone|ipad|android|ios|blackberry|samsung|galaxy|huawei|pixel|outlook|mail|gmail|proton ?mail|mobile?"
    r"|(?:smart)?phone|tablet|handheld|device|windows|superhuman|móvil|celular|téléphone|手机)"
)
_SENT_FROM = re.compile(
    rf"(?:{SENT_FROM}) ?(?:[\w&®.-]+ ){{0,5}}{_DEVICE}(?: (?:(?-i:[A-Z\d])\w*|for|app|gesendet|secure email)){{0,4}}"
    r"(?:[.,] (?:please )?(?:excuse|pardon|forgive|sorry for) [\w ]{0,30}(?:typos|brevity))?\.?(?: ?<\S+>)?"
    r"|(?:iphone|ipad)から送信|나의 iphone에서 보냄",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\d[\d ()./-]{6,20}\d\d|\w@\w|\bwww\.|https?://|\w\.(?:com|org|net|edu)\b")
_OFFICE = re.compile(
    r"\b(?:manager|director|president|engineer|officer|counsel|professor|analyst|assistant|head of|ceo|cto|cfo|vp"
    r"|consultant|coordinator|specialist|founder|partner|inc|ltd|llc|llp|gmbh|corp|university|department)\b",
    re.IGNORECASE,
)
_POINTS_TO_SOMEONE = re.compile(
    r":$|\b(?:contact|details|address|reach|write to|send it to)\b", re.IGNORECASE
)
_POSTSCRIPT = re.compile(r"(?:p\.? ?)+s\b|btw\b|n\.?b\b", re.IGNORECASE)
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?:['’]\w+)?(?=[,.!?]?(?: |$))")
_MOST_LINES = 15


def without_signature(lines: list[str], author: Person) -> list[str]:
    """A stretch of text without its sign-off, name, contact details and "Sent from my phone".

    A signature must show itself by a ``--`` line, a closing, the author's name, or a name with a post and
    contact details. Whatever follows it in sentences is kept.

    >>> without_signature(["Bring:", "Maps", "Keys", "", "Best,", "Ann Lee", "+1 555 010 0199"], Person())
    ['Bring:', 'Maps', 'Keys', '']
    """
    lines = ["" if len(line) < 90 and _SENT_FROM.fullmatch(line) else line for line in lines]
    filled = [index for index, line in enumerate(lines) if line]
    texts = [lines[index] for index in filled]
    starts = [index == 0 or not lines[index - 1] for index in filled]
    names = name_words(author.name or author.address.partition("@")[0])
    dropped: set[int] = set()
    place = 0
    while place < len(texts):
        end = _signature_end(texts, starts, place, names) if len(texts[place]) < 70 else place
        dropped.update(filled[place:end])
        place = max(end, place + 1)
    return [line for index, line in enumerate(lines) if index not in dropped]


def _signature_end(texts: list[str], starts: list[bool], place: int, names: frozenset[str]) -> int:
    """Where the signature that starts at ``place`` ends; ``place`` itself if none starts there."""
    text, above = texts[place], texts[place - 1] if place else ""
    below = texts[place + 1 : place + 2 + _MOST_LINES]
    if text in ("--", "-- "):
        length = next((n for n, line in enumerate(below) if _POSTSCRIPT.match(line)), len(below))
        if not below or (length <= _MOST_LINES and text == "-- "):
            return place + 1 + length
        if _is_prose(below[0]) and (len(below) > 1 or below[0][-1] in ".?!") or BULLET.match(below[0]):
            return place
        return place if below[0].endswith(":") else _details_end(texts, starts, place + 2)
    if not above or above.endswith(":"):
        return place
    if closing := _CLOSING.fullmatch(text):
        if closing["name"]:
            return _details_end(texts, starts, place + 1) if _is_author(closing["name"], names) else place
        if below and (_is_author(below[0], names) or _is_signed(below[0], starts[place + 1], len(below))):
            return _details_end(texts, starts, place + 2)
        return place + 1 if not below and text[-1] not in ".!" else place
    if not (starts[place] or above[-1] in ".!?" or RULE.fullmatch(above)):
        return place
    if _is_author(text, names):
        end = _details_end(texts, starts, place + 1)
        details = texts[place + 1 : end]
        alone = not details and (not below or starts[place + 1] and not BULLET.match(below[0]))
        again = any(_is_author(line, names) for line in details[:1])
        return (
            end if alone or again or any(_CONTACT.search(d) or _OFFICE.search(d) for d in details) else place
        )
    if len(below) <= _MOST_LINES and is_name(text) and not _POINTS_TO_SOMEONE.search(above):
        card = "\n".join(below)
        if not names and _CONTACT.search(card) and _OFFICE.search(card) and all(map(_is_detail, below)):
            return len(texts)
    return place


def _details_end(texts: list[str], starts: list[bool], place: int) -> int:
    """The end of the posts, addresses and numbers under a name."""
    end = place
    for index in range(place, min(place + _MOST_LINES, len(texts))):
        text = texts[index]
        attached = index == end and not starts[index]
        if not (_is_detail(text) or (attached and not _is_prose(text) and not _opens_text(text))):
            return end
        if attached or _CONTACT.search(text) or _OFFICE.search(text) or index + 1 == len(texts):
            end = index + 1
    return end


def _is_author(text: str, names: frozenset[str]) -> bool:
    text = re.split(r" ?[|(<]|, | - ", text.strip("-~/*_ "), maxsplit=1)[0]
    if not names or len(text) > 40 or text[-1:] in ",:?" or text.count(" ") > 3:
        return False
    words = name_words(text)
    return bool(words) and (words <= names or (len(names) > 1 and names <= words and is_name(text)))


def _is_signed(text: str, apart: bool, lines_left: int) -> bool:
    """Whether the line under a closing is a name."""
    name = re.split(r" ?[|(<]|, ", text.strip("-~/*_ "), maxsplit=1)[0].removeprefix("The ")
    if text[-1] in ":?!," or _POSTSCRIPT.match(text):
        return False
    if name.islower():
        return name.isalpha() and lines_left == 1 and not apart
    return is_name(name) and (name.isascii() or len(name) < 8 or name.lower() != name) and not _is_prose(text)


def _is_detail(text: str) -> bool:
    if RULE.fullmatch(text):
        return True
    if len(text) > 160 or _opens_text(text) or _is_prose(text):
        return False
    lower = sum(word.islower() for word in _WORD.findall(text))
    if _CONTACT.search(text):
        return lower <= 3
    return lower <= 2 and len(text) < 80 and (text[-1] not in ".!?。" or bool(_OFFICE.search(text[-6:])))


def _opens_text(text: str) -> bool:
    return text.endswith(":") or bool(_POSTSCRIPT.match(text) or BULLET.match(text))


def _is_prose(text: str) -> bool:
    words = _WORD.findall(text)
    ends = text[-1] in ".!?"
    if text.isupper():
        return len(words) >= (4 if ends else 8)
    lower = sum(word.islower() for word in words)
    return (lower >= (2 if ends else 4) and lower * 2 >= len(words)) or text[-1] in "。！？"
