"""Find the signature in what one person wrote."""

import re
from itertools import takewhile
from typing import NamedTuple

from convsum_lib.readers.mail.languages import CLOSINGS, SENT_FROM
from convsum_lib.readers.mail.layout import BULLET, PLAIN_WORD, RULE, Verbatim, is_prose
from convsum_lib.readers.mail.people import Person, is_name, is_short_for, name_words

_CLOSING = re.compile(rf"(?:{CLOSINGS})(?:[ ,.!，！。-]*+|[,.!] ?-? ?(?P<name>\S.*))", re.IGNORECASE)
_DEVICE = (
    r"(?:iphone|ipad|android|ios|blackberry|samsung|galaxy|huawei|pixel|outlook|g?mail|proton ?mail|mobile?"
    r"|(?:smart)?phone|tablet|handheld|device|windows|superhuman|móvil|celular|téléphone|手机)"
    r"(?: (?:(?-i:[A-Z\d])\w*|for|app|gesendet|secure email)){0,4}"
)
_APOLOGY = r"[.,] (?:please )?(?:excuse|pardon|forgive|sorry for) [\w ]{0,30}(?:typos|brevity)"
_SENT_FROM = re.compile(
    rf"(?:{SENT_FROM}) ?(?:[\w&®.,-]+ ){{0,5}}{_DEVICE}(?:{_APOLOGY})?\.?(?: ?[<(]\S+[>)])?"
    r"|(?:iphone|ipad)から送信|나의 iphone에서 보냄",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\d[\d ()./-]{6,20}\d\d|\w@\w|\bwww\.|https?://|\w\.(?:com|org|net|edu)\b")
_OFFICE = re.compile(
    r"\b(?:manager|director|president|engineer|officer|counsel|professor|analyst|assistant|head of|c[eft]o|vp"
    r"|consultant|coordinator|specialist|founder|partner|inc|ltd|ll[cp]|gmbh|corp|university|department)\b",
    re.IGNORECASE,
)
_POINTS_TO_SOMEONE = re.compile(
    r":$|\b(?:contact|details|address|reach|write to|send it to|(?:talk|speak) to|call|ask|try|person|who)\b",
    re.IGNORECASE,
)
_POSTSCRIPT = re.compile(
    r"(?:p\.? ?)+s\b|btw\b|n\.?b\b|by the way|one (?:more|last) thing|oh,", re.IGNORECASE
)
_THANKS = re.compile(
    r"(?:many )?th[ax]|danke|vielen|merci|(?:muchas )?gra[cz]i|obrigad|спасибо|谢谢|감사", re.I
)
_DASHED_NAME = re.compile(r"(?:--+ ?|[-~/]|— ?)[^\W\d_]{2,15}")
_AFTERTHOUGHT = re.compile(r"\b(?:I|we|also|oh|and,|by the way|forgot)\b|\?", re.IGNORECASE)
_AFTER_NAME = re.compile(r" ?[|(<]|, | - ")
_SMALL_PRINT = re.compile(
    r"\bregistered (?:office:|(?:in|charity)\b.{0,80}\d{6})|\b(?:views|opinions) (?:expressed|presented)"
    r"|\bSitz der Gesellschaft|\bHRB ?\d",
    re.IGNORECASE,
)
_NOTE_OR_BLANK = re.compile(
    r"\[\^?\w{1,3}\]|[¹²³†☐□]|(?:\(\d\d?\)|\d\d?[.):]?|\*+) ?<?https?:|\[ ?\]"
    r"|\w[^_]{0,60}(?:_{3}|\.{5}|……)[_.… /]*$"
)
"""A footnote, or a field of a form that is still to be filled in."""
_LABELLED = re.compile(r"[^\W\d][\w '’/-]{2,30}:\s")
_CONTACT_LABEL = re.compile(
    r"\b(?:t[eé]l|ph|fax|mob|cell|port|handy|dire[ck]t|office|main|desk|work|home|voice|pager|toll|e?-?mail"
    r"|courriel|web|www|url|internet|blog|ad+res|post|skype|twitter|linked|github|orcid|pronoun|[pg]{3}|тел|моб)",
    re.IGNORECASE,
)
_MOST_LINES = 15


def without_signature(lines: list[str], author: Person, opens: bool = True) -> list[str]:
    """A stretch of text without its sign-off, name, contact details and "Sent from my phone".

    A signature must show itself by a ``--`` line, a closing, the author's name, or a name with a post and
    contact details. Whatever follows it in sentences is kept, and so is a "Thanks" that ``opens`` a message.

    >>> without_signature(["Bring:", "Maps", "Keys", "", "Best,", "Ann Lee", "+1 555 010 0199"], Person())
    ['Bring:', 'Maps', 'Keys', '']
    """
    filled = [index for index, line in enumerate(lines) if line and not _is_device_note(line)]
    text = _Text(
        [lines[index] for index in filled],
        [index == 0 or not lines[index - 1] for index in filled],
        author.name or author.address.partition("@")[0].replace(".", " "),
    )
    kept, place, signed = set(), 0, False
    while place < len(filled):
        line = text.lines[place]
        end = text.signature_end(place) if len(line) < 70 or " | " in line else place
        if signed and end == place:
            end = text.small_print_end(place)
        signed = end > place
        if end == place or (opens and place == 0 and _CLOSING.fullmatch(line)):
            kept.add(filled[place])
        place = max(end, place + 1)
    return [line for index, line in enumerate(lines) if index in kept or not line]


class _Text(NamedTuple):
    lines: list[str]
    """Those that are not empty."""
    apart: list[bool]
    """For each, whether it starts a paragraph."""
    author: str

    def signature_end(self, place: int) -> int:
        """Where the signature that starts on a line ends; the line itself if none starts there."""
        line, above = self.lines[place], self.lines[place - 1] if place else "."
        if line in ("--", "-- "):
            return self._after_dashes(place)
        finished = above[-1] in ".!?)。" or bool(RULE.fullmatch(above))
        if above.endswith(":") or not (finished or self.apart[place] or line.endswith(",")):
            return place
        if closing := _CLOSING.fullmatch(line):
            return self._after_closing(place, closing["name"])
        after_list = place > 1 and self.apart[place] and not self.apart[place - 1]
        return self._after_name(place, finished or after_list or is_prose(above))

    def small_print_end(self, place: int) -> int:
        """Where the paragraph under a signature ends, if it is a company's small print."""
        end = next((n for n in range(place + 1, len(self.lines)) if self.apart[n]), len(self.lines))
        text = " ".join(self.lines[place:end])
        own = _opens_text(text) or _AFTERTHOUGHT.search(text)
        return end if _SMALL_PRINT.search(text) and not own else place

    def _first_item(self, place: int) -> str:
        """The first line of the list that a colon opened above a line, unless a sentence has ended it."""
        for index in range(place - 1, max(place - 4 * _MOST_LINES, -1), -1):
            if self.lines[index].endswith(":"):
                return self.lines[index + 1]
            if is_prose(self.lines[index]):
                break
        return ""

    def _after_dashes(self, place: int) -> int:
        ahead = range(place + 1, min(place + 20, len(self.lines)))
        below = [self.lines[index] for index in takewhile(lambda index: not self._resumes(index), ahead)]
        if not below:
            return place + 1
        # The line may be a writer's divider, above all without its space.
        first, own = below[0], self._is_author(below[0])
        prose = sum(len(line) for line in below if is_prose(line))
        if not own and (prose > 160 or self._first_item(place) == self.lines[place]):
            return place
        if self.lines[place] == "-- " and len(below) <= _MOST_LINES and prose <= 300:
            return place + 1 + len(below)
        slogan = len(below) == 1 and len(first) < 40 and first[-1] not in ".?!"
        if (is_prose(first) and not slogan) or _opens_text(first):
            return place
        end = self._details_end(place + 2, certain=own)
        contact = any(map(_CONTACT.search, self.lines[place:end]))
        return end if own or contact or end == len(self.lines) else place

    def _after_closing(self, place: int, name: str | None) -> int:
        line, last = self.lines[place], place + 1 == len(self.lines)
        if name:  # "Thanks, Ann" may be said to Ann
            signed = self._is_author(name) or (last and _is_signed(name) and not _THANKS.match(line))
            return self._details_end(place + 1) if signed else place
        if last:
            return place if _THANKS.match(line) and not line.endswith(",") else place + 1
        name, end = self.lines[place + 1], self._details_end(place + 2)
        to_the_end = end == len(self.lines)
        if line.endswith(",") or not _THANKS.match(line):
            signed = _is_signed(name) or (to_the_end and name.isalpha())
        else:  # "Thanks." may be followed by anything
            backed = end > place + 2 or not self.author
            signed = _is_signed(name) and to_the_end and name[-1] != "." and backed
        return end if signed or self._is_author(name) else place

    def _after_name(self, place: int, after_sentence: bool) -> int:
        line, last = self.lines[place], place + 1 == len(self.lines)
        if place and BULLET.match(self.lines[place - 1]) and line[0] == self.lines[place - 1][0]:
            return place
        if last and place and after_sentence and _DASHED_NAME.fullmatch(line):
            return place + 1
        own = self._is_author(line)
        if not own and (len(self.lines) - place > _MOST_LINES or not is_name(line) or ":" in line):
            return place
        end = self._details_end(place + 1)
        details = self.lines[place + 1 : end] + line.split("|")[1:]
        contact, office = any(map(_CONTACT.search, details)), any(map(_OFFICE.search, details))
        listed = is_name(_leading_name(self._first_item(place)))
        if listed and not (own and self.apart[place] and (last or contact or office)):
            return place
        if own:
            alone = last or (
                not details and self.apart[place + 1] and not BULLET.match(self.lines[place + 1])
            )
            again = bool(details) and self._is_author(details[0])
            return end if contact or office or again or (alone and place and after_sentence) else place
        above = self.lines[place - 1] if place else ":"
        introduced = _POINTS_TO_SOMEONE.search(above) or line.partition(" ")[0] in above
        card = contact and office and end == len(self.lines)
        return end if card and after_sentence and not introduced else place

    def _details_end(self, place: int, certain: bool = False) -> int:
        """The end of the posts, addresses and numbers under a name, and of a slogan if ``certain``."""
        end = place
        for index in range(place, min(place + _MOST_LINES, len(self.lines))):
            line = self.lines[index]
            attached = index == end and not self.apart[index]
            fits = (certain and not _AFTERTHOUGHT.search(line)) or (len(line) < 60 and not is_prose(line))
            if not (_is_detail(line) or (attached and fits)) or _opens_text(line) or self._resumes(index):
                break
            contact = bool(_CONTACT.search(line))
            certain |= contact
            if attached or contact or _OFFICE.search(line):
                end = index + 1
        return end

    def _resumes(self, index: int) -> bool:
        """Whether a line under a signature is the writer's again: a postscript, footnote, form or code."""
        line, above = self.lines[index], self.lines[index - 1]
        if _POSTSCRIPT.match(line) or _NOTE_OR_BLANK.match(line.lstrip()):
            return True
        if line.endswith(":") and "".join(self.lines[index + 1 : index + 2]).endswith(":"):
            return True
        if not self.apart[index] and above.strip("- "):
            return False
        if label := _LABELLED.match(line):
            return not _CONTACT_LABEL.search(label[0])
        return isinstance(line, Verbatim) and not _CONTACT_LABEL.search(line) and "://" not in line

    def _is_author(self, line: str) -> bool:
        """Whether a line begins with the author's name, its short form or its initials."""
        name, names = _leading_name(line), name_words(self.author)
        if not names or not 0 < len(name) <= 40 or name[-1] in ",:?" or name.count(" ") > 3 or is_prose(line):
            return False
        words = name_words(name)
        if words and (words <= names or (len(names) > 1 and names <= words and is_name(name))):
            return True
        return is_short_for(name, self.author)


def _leading_name(line: str) -> str:
    return _AFTER_NAME.split(line.strip("-–—~/*_ "), maxsplit=1)[0]


def _is_signed(line: str) -> bool:
    """Whether a line could be the name of a person or a team."""
    name = _leading_name(line).removeprefix("The ")
    unspaced = not name.isascii() and name.lower() == name.upper()
    fits = is_name(name) and ":" not in name and (len(name) < 12 or not unspaced)
    return fits and line[-1] not in "?!," and not _opens_text(line) and not is_prose(line)


def _is_device_note(line: str) -> bool:
    return len(line) < 90 and bool(_SENT_FROM.fullmatch(line))


def _is_detail(text: str) -> bool:
    if RULE.fullmatch(text):
        return True
    if len(text) > 160 or is_prose(text):
        return False
    lower = sum(word.islower() for word in PLAIN_WORD.findall(text))
    if _CONTACT.search(text):
        return lower <= 3
    return lower <= 2 and len(text) < 80 and (text[-1] not in ".!?。" or bool(_OFFICE.search(text[-6:])))


def _opens_text(text: str) -> bool:
    return text.endswith(":") or bool(
        _POSTSCRIPT.match(text) or BULLET.match(text) or _NOTE_OR_BLANK.match(text)
    )
