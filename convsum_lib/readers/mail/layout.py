"""From lines to sentences: join what a client wrapped, and keep greetings and list items apart."""

import re
from itertools import groupby

from convsum_lib.readers.prose import prose_lines, verbatim_rows
from convsum_lib.readers.sentences import split_sentences

BULLET = re.compile(r"(?:([-*+–—o§] |[•·▪●◦■►\uf0b7\uf0a7])|\(?(?:\d\d?|[a-z])[.)] |\[\d+\] )\s*", re.ASCII)
RULE = re.compile(r"[-_=*~#+.·•—–─━<>|/\\ ]+")
PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}+(?:['’]\w++)?(?=[,.!?]?(?: |$))")
_GREETING = re.compile(
    r"(?:hi|hello|hey|dear|hallo|liebe[rs]?|sehr geehrte[rs]?|bonjour|salut|hola|ciao|hej|hoi|beste)\b"
    r"[^.?,]{0,40}[,!]?|[\w.'-]+(?: [A-Z&]\S*){0,2} ?[,:]",
    re.IGNORECASE,
)
_UNFINISHED = frozenset(
    "a an and are as at be by for from in is of on or our that the to was with Dr. Mr. Mrs. Ms.".split()  # noqa: SIM905
)
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_NARROWEST, _WIDEST = 45, 100
"""The widths at which clients wrap."""


class Verbatim(str):
    """A line, or a row, that is not prose."""

    __slots__ = ()


def marked(lines: list[str]) -> list[str]:
    """The lines with prose stripped of its indentation, and all else as `Verbatim`."""
    flags = zip(lines, prose_lines(lines), strict=True)
    return [line.lstrip() if prose else Verbatim(line) for line, prose in flags]


def rows(lines: list[str]) -> list[str]:
    """The sentences of `marked` lines, and the `Verbatim` ones as they stand."""
    found: list[str] = []
    for kind, run in groupby(lines, lambda line: _has_text(line) and type(line)):
        if kind is Verbatim:
            found += [Verbatim(row) for line in run for row in verbatim_rows(line)]
        elif kind:
            found += sentences(list(run))
    return found


def _has_text(line: str) -> bool:
    return bool(line) and not RULE.fullmatch(line)


def sentences(paragraph: list[str]) -> list[str]:
    """The sentences of one paragraph's lines, without their bullets.

    >>> sentences(["Hi Ann,", "Please bring:", "- the keys", "- a map"])
    ['Hi Ann,', 'Please bring:', 'the keys', 'a map']
    """
    width = max(map(len, paragraph))
    units: list[list[str]] = []
    above, wrapped = "", False
    for line in paragraph:
        bullet = BULLET.match(line)
        wrapped = bool(above) and _goes_on(above, line, width, wrapped, bullet)
        if not wrapped:
            units.append([line[bullet.end() :] if bullet and bullet[1] else line])
        else:
            units[-1].append(line if _UNSPACED.match(above[-1]) and _UNSPACED.match(line) else "\n" + line)
        above = line
    return [sentence for unit in units for sentence in split_sentences("".join(unit))]


def _goes_on(above: str, line: str, width: int, after_wrap: bool, bullet: re.Match[str] | None) -> bool:
    """Whether the break between two lines is only a wrap."""
    if above[-1] in ":：" or (not after_wrap and len(above) < 50 and _GREETING.fullmatch(above)):
        return False
    unfinished = above.rpartition(" ")[2] in _UNFINISHED
    if bullet:
        return unfinished and not above.endswith(("and", "or"))
    if unfinished or above[-1] in ",、，":
        return True
    if _UNSPACED.match(above[-1]):
        return len(above) >= max(25, width - 4)
    if line[0].islower() and (after_wrap or len(above) >= 30):
        return True
    full = len(above) + 1 + len(line.partition(" ")[0]) > min(width, 80) - 4
    if full and _NARROWEST <= len(above) <= _WIDEST:
        # Short of the usual widths, lines of like length are as likely a list.
        return width >= 64 or line.isupper() or not line[0].isupper()
    # Wrapping a second time leaves stubs.
    return after_wrap and len(above) < 25 and len(line) > 45 and above[-1] not in ".!?"


def is_prose(text: str) -> bool:
    """Whether a line reads as a sentence or part of one, unlike a name, a heading or an address."""
    words = PLAIN_WORD.findall(text)
    ends = text[-1] in ".!?"
    if text.isupper():
        return len(words) >= (4 if ends else 8)
    lower = sum(word.islower() for word in words)
    return (lower >= (2 if ends else 4) and lower * 2 >= len(words)) or text[-1] in "。！？"
