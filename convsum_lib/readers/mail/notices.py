"""What lawyers, mailing lists and mail servers add to a message."""

import re
from itertools import takewhile

from convsum_lib.readers.mail.languages import LEGAL_PHRASES, LEGAL_WORDS
from convsum_lib.readers.mail.layout import RULE, is_prose

_PHRASES = [re.compile(pattern) for pattern in LEGAL_PHRASES]
_WORDS = [re.compile(pattern) for pattern in LEGAL_WORDS]
_OPENINGS = _PHRASES + _WORDS[:3]
_ANY_PHRASE = re.compile("|".join(LEGAL_PHRASES))
_PERSONAL = re.compile(r"\b(?:i|i'm|i've|my|me|sorry|let's)\b|\?")
_LEGAL_HEADING = re.compile(
    r"\W*(?:(?:legal |e-?mail |important )?(?:disclaimer|notice)|confidential(?:ity)?(?: \w+)?)\W*",
    re.IGNORECASE,
)
_ADDED = re.compile(
    r"\W{0,9}(?:you (?:received|are receiving) this (?:message |e-?mail )?because you (?:have |are |were )?"
    r"(?:subscribed|mentioned|assigned|authored|commented|signed up)"
    r"|sie erhalten diese nachricht, weil|vous recevez ce message,? car|has recibido este mensaje porque"
    r"|to (?:unsubscribe|stop receiving|be removed)(?: (?:from|or|these|this) [^.]{0,99}?)?[,:]? "
    r"(?:please |just |simply )?(?:send|click|e-?mail|mail|visit|go to|reply|follow|use |write|http|<)"
    r"|(?:unsubscribe|list (?:info|archives?|help)|manage your subscription)(?: ?[:|<]| here\b|\W*$)"
    r"|if you (?:did not sign up|no longer wish|do not wish|don't want) to receive.{0,200}unsubscribe"
    r"|you are (?:currently )?subscribed to.{0,200}unsubscribe|for additional commands,"
    r"|to (?:view this discussion|post to this group|visit your group)|reply to this email directly"
    r"|(?:groups\.io|yahoo! groups) links|do you yahoo!|get your free download of"
    r"|(?:this message was )?sent (?:via|to you by) (?:the )?\S+ mailing list"
    r"|view (?:this email )?in (?:your )?browser"
    r"|(?:please )?(?:consider|think of) the environment before printing"
    r"|this (?:e-?mail|message) (?:has been|was) (?:checked|scanned) (?:for|by) .{0,40}(?:virus|security)"
    r"|an? [\w -]{1,40} was scrubbed\.\.\.|alternative html version deleted"
    r"|non-text portions of this message|quoted text hidden\]|(?-i:Reply (?:Reply all )?Forward)$)",
    re.IGNORECASE,
)
_SHOWS = re.compile(
    r"\b(?:word|text|say|read|footer|disclaim|notice|clause|following|this|use)", re.IGNORECASE
)
_WARNING = re.compile(
    r"\W{0,3}(?:(?:caution|warning|external(?: e-?mail)?)\W{1,4}this (?:e-?mail|message) (?:\w+ ){1,2}from "
    r"(?:outside|an ext|a non\b)|(?:you|some people who received this message) don't often get email from"
    r"|(?:caution\W+)?external (?:e-?mail|sender)(?:\W*$|\W+(?:please )?(?:use caution|do not click)))",
    re.IGNORECASE,
)
_LIST_NAME = re.compile(r"\S+ (?:mailing list|Mailingliste)(?: -- \S+(?: at \S+)?)?|Liste de diffusion \S+")
_LIST_LINK = re.compile(r"listinfo|to unsubscribe", re.IGNORECASE)
_BLOCKS = {
    "-----BEGIN PGP SIGNATURE-----": "-----END PGP SIGNATURE-----",
    "-=-=-=-=-=-=-=-=-=-=-=-": "-=-=-=-=-=-=-=-=-=-=-=-",  # Groups.io
}
_NEXT_PART = "-------------- next part --------------"


def without_notices(lines: list[str]) -> list[str]:
    """The lines without disclaimers, list footers, warnings and notes on removed attachments.

    A notice that the writer introduces ("Use this wording:") stays.
    """
    lines = _without_blocks(lines)
    first, above, after_notice = 0, 0, False
    for index, line in enumerate([*lines, ""]):
        if line and (line[0].isalnum() or not RULE.fullmatch(line)):
            continue
        if paragraph := lines[first:index]:
            lead = lines[above] if above < first else ""
            own = len(paragraph) if _shows_notice(lead) else _own_lines(paragraph, after_notice)
            after_notice = own < len(paragraph)
            lines[first + own : index] = [""] * (len(paragraph) - own)
            if not own and _LEGAL_HEADING.fullmatch(lead):
                lines[above] = ""
            above = index - 1
        first = index + 1
    return lines


def _shows_notice(line: str) -> bool:
    return line.endswith(":") and is_prose(line) and bool(_SHOWS.search(line))


def _without_blocks(lines: list[str]) -> list[str]:
    """Blank out the notices that have a first and a last line of their own."""
    lines = list(lines)
    for index, line in enumerate(lines):
        end = index
        if line in _BLOCKS and _BLOCKS[line] in (ahead := lines[index + 1 : index + 40]):
            end = index + 2 + ahead.index(_BLOCKS[line])
        elif line == _NEXT_PART:
            end = index + 1
        elif line == "-----BEGIN PGP SIGNED MESSAGE-----":
            end = index + 1 + "".join(lines[index + 1 : index + 2]).startswith("Hash:")
        elif "ist" in line and _LIST_NAME.fullmatch(line):
            footer = list(takewhile(bool, lines[index : index + 7]))
            ruled = index > 0 and lines[index - 1].startswith("____")
            end = index + len(footer) * (ruled or any(map(_LIST_LINK.search, footer)))
        elif line.startswith("Microsoft Teams") and any(map(_is_long_rule, lines[max(index - 2, 0) : index])):
            rules = [n for n, text in enumerate(lines[index : index + 60]) if _is_long_rule(text)]
            end = index + min(rules, default=0)
        elif index < 6 and _WARNING.match(line):
            end = index + 1
            while end < len(lines) and 55 < len(lines[end - 1]) < 80 and lines[end - 1][-1] not in ".]":
                end += 1
        lines[index:end] = [""] * (end - index)
    return lines


def _is_long_rule(line: str) -> bool:
    return line.startswith("_" * 60)


def _own_lines(paragraph: list[str], after_notice: bool) -> int:
    """How many lines of a paragraph come before a notice, which may follow the text without a gap."""
    text = " ".join(paragraph).lower()
    legal = _is_disclaimer(text[-3000:], after_notice)
    for index, line in enumerate(paragraph):
        above = paragraph[index - 1] if index else "."
        if _shows_notice(above):
            return len(paragraph)
        if above[-1] not in ".!?" and len(above) > 55:
            continue
        opening = " ".join(paragraph[index : index + 4])[:400]
        if _ADDED.match(opening):
            return index
        if legal:
            sentence = (line if len(line) < 55 else opening).lower().partition(". ")[0]
            cued = _LEGAL_HEADING.fullmatch(line) or any(cue.search(sentence) for cue in _OPENINGS)
            if (cued or after_notice) and not _PERSONAL.search(sentence):
                return index
    return len(paragraph)


def _is_disclaimer(text: str, after_notice: bool) -> bool:
    if len(text) < 40 or not (after_notice or _ANY_PHRASE.search(text)):
        return False
    phrases = sum(bool(phrase.search(text)) for phrase in _PHRASES)
    words = [bool(word.search(text)) for word in _WORDS]
    about_itself = words[0] or words[3]  # "this message", or "notify the sender"
    if after_notice:
        return 2 * phrases + sum(words) >= 3
    return about_itself and 2 * phrases + sum(words) >= (4 if len(text) < 600 else 7)
