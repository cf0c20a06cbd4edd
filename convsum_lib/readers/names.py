"""Telling a speaker's name from other words that stand before a colon or a time."""

import re
from collections import Counter
from functools import lru_cache

from convsum_lib.readers.sentences import has_ended
from convsum_lib.text import STOP_WORDS

_LABEL = re.compile(
    r"(?![a-z]+:[a-z])(?:\*\*)?(?P<name>[^\s:：*](?:[^:：*?!]{0,78}[^\s:：*?!])?)(?:\*\*)? ?"
    r"(?::(?!//|(?<=[\d ]:)\d)|：|(?<=\d\])(?= )(?<=\[SPEAKER_\d\d\]))(?:\*\*)?\s*"
)
_ASIDE = re.compile(r"(?<=\S) *(?:\([^()]*\)|\[[^\[\]]*\]|\|.*)")
PARTICLES = frozenset("al bin bint da de del della den der di dos du el la le ten ter van von y".split())  # noqa: SIM905
_NOT_NAMES = re.compile(
    r"(?:(?:key|main|root|open|current|overall|proposed|target) )?"
    r"(?:action(?: item| point)?|agenda|answer|attendee|absent|apologies|background|caution|conclusion|cons?"
    r"|date|deadline|decision|duration|e\.?g\.?|edit|error|example|finally|first|fyi|goal|idea|important"
    r"|issue|item|link|location|meeting(?: date| title)?|minutes|n\.?b\.?|next(?: step)?|note|option"
    r"|participant|phase|place|plan|present|problem|pro|p\.?s\.?|question|re|reason|reminder|result|second"
    r"|solution|source|status|step|subject|summary|third|time|title|to-?do|today|tomorrow|topic|total"
    r"|transcript|update|venue|warning|discussion|outcome|owner|due(?: date)?|assignee|resolution|resolved"
    r"|agreed|decided|proposal|risk|blocker|follow-?up|expected|actual|version|description|start|end"
    r"|cause|impact|recommendation|context|rationale|objective|purpose|scope|priority|timeline|finding|concern"
    r"|overview|detail|takeaway|motion|vote|recording|progress|highlight|point"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|from|to|b?cc|sent|https?|two|three)s?(?: #?\w)?",
    re.I,
)
_DATE = re.compile(r"\b\d\d?(?:st|nd|rd|th|\.)?,? (?:\w+,? )?20\d\d\b|\d[-./]\d\d?[-./]\d")


def label(line: str) -> tuple[str, str]:
    """What stands before a line's colon, if that is short, and the rest of the line.

    >>> label("[SPEAKER_01]: At 10:30."), label("At 10:30.")
    (('SPEAKER_01', 'At 10:30.'), ('', 'At 10:30.'))
    """
    found = _LABEL.match(line)
    return (bare(found["name"]), line[found.end() :]) if found else ("", line)


def bare(name: str) -> str:
    """A name without the brackets or stars around it."""
    name = " ".join(name.strip("* ").split())
    return name[1:-1] if name[:1] + name[-1:] in ("[]", "()", "<>") else name


@lru_cache(maxsize=4096)
def looks_like_name(text: str) -> bool:
    """Whether text is written as names are.

    >>> [looks_like_name(text) for text in ("de Vries, Eva (she/her)", "Speaker 2", "The plan is", "Note")]
    [True, True, False, False]
    """
    words = _ASIDE.sub("", text[:80]).replace(",", " ").split()
    if not could_be_name(text) or not 0 < len(words) <= 5 or not any(map(str.isalnum, text)):
        return False
    if len(words) > 2 and sum(word.lower() in STOP_WORDS for word in words if len(word) > 1) > 1:
        return False  # a phrase in capitals
    unspaced_phrase = len(words) == 1 and len(words[0]) > 8 and words[0][0] >= "\u3040"
    capitalized = all(not word[0].islower() or word in PARTICLES or "@" in word for word in words)
    return capitalized and not unspaced_phrase and words[0] not in ("-", "•", "#", "##", ">")


def is_name_line(line: str) -> bool:
    """Whether a line holds a name and nothing else."""
    return ":" not in line and looks_like_name(line) and not has_ended(line)


def is_person(text: str) -> bool:
    """Whether text that stands where a layout has a name can be one, in capitals or not.

    >>> [is_person(text) for text in ("Karim T.", "ana's iPad", "it took", "Yes.", "1.")]
    [True, True, False, False, False]
    """
    ended = has_ended(text) and not re.search(r" (?:\w|Jr|Sr)\.$", text)
    named = looks_like_name(text) or (could_be_name(text) and not is_phrase(text) and text.count(" ") < 3)
    return named and not ended and any(map(str.isalpha, text)) and not re.fullmatch(r"\w\)|[-*•#>] .*", text)


def could_be_name(text: str) -> bool:
    """Whether text could be what someone typed as their name in a call, such as ``ana's iPad``."""
    short = 0 < len(text) <= 80 and len(_ASIDE.sub("", text).split()) <= 6
    return short and not (_NOT_NAMES.fullmatch(text) or _DATE.search(text))


def speakers(labels: list[str]) -> set[str]:
    """Which of the labels, one for each line or cue and empty where it has none, are speakers."""
    counts = Counter(name for name in labels if name)
    share = counts.total() / max(len(labels), 1)
    named = {name for name in counts if looks_like_name(name)}
    typed = {name for name in counts.keys() - named if could_be_name(name) and not is_phrase(name)}
    recurring = {name for name in named | typed if counts[name] > 1}
    if share >= 0.8:
        frequent = {name for name, count in counts.items() if count > 2 and could_be_name(name)}
        return named | frequent | (typed if len(labels) > 1 else set())
    opens_with_one = bool(labels) and labels[0] in named | recurring
    several = len(recurring if share < 0.2 else named | recurring) > 1 and share >= 0.1
    if not (opens_with_one or several or recurring & named):
        return set()
    return named | (typed if recurring & typed else set())


def is_phrase(text: str) -> bool:
    """Whether text has several words, and one of the commonest among them."""
    words = _ASIDE.sub("", text).lower().split()
    return len(words) > 1 and any(word in STOP_WORDS for word in words if len(word) > 1)
