"""Timed cues: WebVTT, SubRip, SubViewer and the older Word transcripts of Teams."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from convsum_lib.errors import InputError
from convsum_lib.readers.layouts import WEBEX, split_line
from convsum_lib.readers.names import bare, is_name_line, is_person, label, looks_like_name, speakers
from convsum_lib.readers.sentences import has_ended, tidy
from convsum_lib.readers.transcripts.speech import Piece
from convsum_lib.readers.values import CLOCK, clock_seconds

_TIMING = re.compile(
    rf"\[?({CLOCK})(?: *(?:--?>|[–—]>|→) *|,(?=\d+:))({CLOCK})"
    r"(?:\]\s*(.*)|(?:\s+\w+:\S+)*|\s+(.*))"
)
_BROKEN_TIMING = re.compile(r"\d+:[\d:.,]*\S* *-->|\S+ *--> *\d+:\d")
_CUT_TIMING = re.compile(r"\d\d:[\d:.,]*(?: *-{0,2}>? *[\d:]*[.,]?)?")
_COMMENT = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?(?:\s+([^<>]*))?>")
_WORD_TIME = re.compile(rf"<({CLOCK})>")
# Only the formats' own tags go: other text between < and > is what someone said or typed.
_TAG = re.compile(
    r"</?(?:[cibuv]|ruby|rt)(?:\.[^\s<>]+)?>|</?lang(?: [\w-]+)?>|</?(?:font|span)(?: +\w+=[^<>]*)?>"
    r"|\{\\[^{}]{1,40}\}",
    re.I,
)
_ENTITY = re.compile(r"&#?\w{1,8};")
_NEW_VOICE = re.compile(r"(?:>>+|[-–](?![\d-]))\s*")
_BRACKETED = re.compile(r"[\[(<【（]([^\[\]()<>【】（）]{0,60}(?:\([^()]{1,20}\))?)[\])>】）]:?\s*")
_NEXT_VOICE = re.compile(r"(?<=[.?!…]) +(?=(?:[-–] ?|>> ?)[^\s\d-]|[\[(][^\[\]()]{1,60}[\])] +\S)")
_ROLE = re.compile(r"(?:narrator|announcer|host|interviewer|reporter|(?:wo)?man|boy|girl|speaker)(?: #?\d+)?")
_SOUND = re.compile(
    r"\b(?:mus[iy]\w+|música|applau\w+|aplausos|laugh\w*|risas|rires|lachen|inaudible|indistinct\w*|unintelligible"
    r"|crosstalk|silence|pause|noise|static|beep|blank_audio|foreign|sound|(?:sigh|cough|chuckle|gasp|groan|grunt"
    r"|sob|scream|cheer|clear|whisper|shout|sniff|scoff|exhale|inhale|ring|knock|speak|sing|cr[iy]|clap|play"
    r"|open|clos|giggle|yell|bark)(?:e?s|ing)|in \w+|on \w+|off|v\.?o)\b",
    re.I,
)
_LONGEST_WORD = 0.8  # seconds; automatic captions time only the start of a word


Marked = tuple[bool, str]
"""Whether a line has the mark of a new voice, and the rest of it."""


class Cue(NamedTuple):
    """The lines that are shown together."""

    start: float
    end: float
    lines: list[str]
    identifier: str = ""


def looks_like_captions(text: str) -> bool:
    """Whether text has the WebVTT header or, near its start, a line of cue times."""
    lines = [line.strip() for line in text[:5000].strip().split("\n")[:20]]
    return lines[0].startswith("WEBVTT") or any(map(_TIMING.fullmatch, lines))


def caption_pieces(text: str, names_above: bool = False) -> list[Piece]:
    """What each voice says in each cue. ``names_above`` expects a name as a cue's first line."""
    cues = _without_rolling(_cues(text))
    sparse = False
    if any(_VOICE.search(line) for cue in cues for line in cue.lines):
        pieces = [piece for cue in cues for piece in _voices(cue)]
    elif names := _identified(cues):
        pieces = [Piece(" ".join(c.lines), names.get(c.identifier, ""), c.start, c.end) for c in cues]
    elif _has_names_above(cues, names_above):
        pieces = [_under_name(cue) for cue in cues]
    else:
        pieces, sparse = _labelled(cues)
    return [word for piece in _carry_speakers(pieces, sparse) for word in _timed_words(piece)]


def _cues(text: str) -> list[Cue]:
    lines = [line.strip() for line in text.split("\n")]
    timings = {}
    for number, line in enumerate(lines):
        if found := _TIMING.fullmatch(line):
            timings[number] = found
        elif "-->" in line and _BROKEN_TIMING.match(line):
            raise InputError(f"the cue times in line {number + 1} are cut short or damaged: {line[:50]!r}")
    if not timings:
        raise InputError("no cues: expected times such as 00:00:01.000 --> 00:00:04.000")
    if _is_cut(lines, timings[max(timings)], len(lines) - 1 - max(timings)):
        raise InputError(f"the file is cut short in line {len(lines)}")
    clocks = [clock for found in timings.values() for clock in found.group(1, 2)]
    seconds = iter(map(clock_seconds, _padded(clocks)))
    cues, identifier = [], "".join([line for line in lines[: min(timings)] if line][-1:])
    for number, following in pairwise([*timings, len(lines)]):
        body = lines[number + 1 : following]
        own, identifier = identifier, _take_identifier(body, identifier, last=following == len(lines))
        inline = timings[number][3] or timings[number][4]
        cues.append(Cue(next(seconds), next(seconds), [inline] * bool(inline) + _spoken(body), own))
    return cues


def _is_cut(lines: list[str], last: re.Match[str], lines_below: int) -> bool:
    """Whether the file stops in the middle of a cue's times, or of a voice where the others are closed."""
    cue = "".join(lines[len(lines) - lines_below :])
    if lines[-1] and "</v>" not in cue and _VOICE.match(cue):
        above = "".join(lines[:-lines_below])
        return 0 < above.count("</v>") == len(_VOICE.findall(above))
    if lines_below == 0:
        return clock_seconds(last[2]) < clock_seconds(last[1])
    return lines_below > 2 and bool(_CUT_TIMING.fullmatch(lines[-1])) and not all(lines[-3:-1])


def _padded(clocks: list[str]) -> list[str]:
    """Teams pads no field, so that its 0:0:2.90 is 2 s and 90 ms, as its 0:0:5.300 shows."""
    joined = " ".join(clocks)
    if re.search(r":\d[:.]", joined) and re.search(r"\.\d\d0\b", joined):
        return re.sub(r"(?<=\.)\d+", lambda fraction: fraction[0].zfill(3), joined).split(" ")
    return clocks


def _take_identifier(body: list[str], previous: str, last: bool) -> str:
    """Remove the next cue's identifier from the end of the lines under a cue's times, and return it."""
    filled = [place for place, line in enumerate(body) if line]
    if not filled:
        return ""
    place = filled[-1]
    set_apart = place > 0 and not body[place - 1]
    counted = previous.isdecimal() and len(previous) < 10 and body[place] == str(int(previous) + 1)
    touches_times = place == len(body) - 1 and not last
    if (
        (set_apart and touches_times)
        or split_line(body[place], WEBEX).is_head
        or (counted and (set_apart or touches_times))
    ):
        return body.pop(place)
    return ""


def _spoken(body: list[str]) -> list[str]:
    lines, comment = [], False
    for above, line in pairwise(["-->", *body]):
        if not above:
            comment = bool(_COMMENT.match(line))
        if not comment and _clean(line):
            lines.append(line)
    return lines


def _clean(line: str) -> str:
    if "<" in line or "{" in line:
        line = _TAG.sub("", _WORD_TIME.sub("", line))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line).strip()


def _without_rolling(cues: list[Cue]) -> list[Cue]:
    """YouTube shows each line again above the next one. Elsewhere a repeated cue was really said twice."""
    cues = [cue for cue in cues if cue.lines]
    repeats = [False] + [
        after.start - before.end < 0.1 and tidy(_clean(after.lines[0])) == tidy(_clean(before.lines[-1]))
        for before, after in pairwise(cues)
    ]
    rolled = [repeat for repeat, cue in zip(repeats, cues, strict=False) if len(cue.lines) > 1]
    if sum(rolled) * 2 <= len(rolled) and not any(_WORD_TIME.search(cue.lines[-1]) for cue in cues):
        return cues
    fresh = []
    for (start, end, lines, identifier), repeat in zip(cues, repeats, strict=True):
        if repeat and not _WORD_TIME.search(lines[0]):
            lines = lines[1:]
        if lines and not _WORD_TIME.search(lines[-1]):  # such a line stays up through the silence after it
            end = min(end, start + _LONGEST_WORD * len(" ".join(lines)) / 3)
        fresh.append(Cue(start, end, lines, identifier))
    return [cue for cue in fresh if cue.lines]


def _shared(cue: Cue, parts: list[Piece]) -> Iterator[Piece]:
    """Share a cue's time among its parts, by their length."""
    pace, clock = (cue.end - cue.start) / max(sum(len(part.text) for part in parts), 1), cue.start
    for part in parts:
        yield part._replace(start=clock, end=clock + pace * len(part.text))
        clock += pace * len(part.text)


def _voices(cue: Cue) -> Iterator[Piece]:
    unvoiced, *voiced = _VOICE.split(" ".join(cue.lines))
    parts = zip(["", *voiced[::2]], [unvoiced, *voiced[1::2]], strict=True)
    return _shared(cue, [Piece(text, bare(_clean(name or ""))) for name, text in parts if _clean(text)])


def _identified(cues: list[Cue]) -> dict[str, str]:
    """The speaker in each cue identifier: Webex numbers and quotes them, and others give only the name."""
    counts = Counter(cue.identifier for cue in cues)
    if webex := {text: name for text in counts if (name := split_line(text, WEBEX).name)}:
        return webex
    names = {text: text for text in counts if is_person(text) and not text.startswith("WEBVTT")}
    named = sum(counts[name] for name in names)
    return names if named > max(len(names), 0.8 * len(cues)) else {}


def _has_names_above(cues: list[Cue], expected: bool) -> bool:
    tops = [cue.lines[0] for cue in cues if len(cue.lines) > 1]
    names = list(filter(is_name_line, tops))
    if any(_BRACKETED.fullmatch(top) for top in names):  # a cue may hold several such names, or a sound
        return False
    return len(names) > 0.6 * len(cues) and (expected or len(set(names)) <= 0.7 * len(names))


def _under_name(cue: Cue) -> Piece:
    name = cue.lines[0] if len(cue.lines) > 1 else ""
    return Piece(" ".join(cue.lines[bool(name) :]), bare(_clean(name)), cue.start, cue.end)


def _labelled(cues: list[Cue]) -> tuple[list[Piece], bool]:
    """Cues that name speakers as ``Name: text`` or ``[Name] text``, or mark a change with a dash or ``>>``.

    Also whether a name is given only when the speaker changes.
    """
    lines, bracketed = _unbracketed(
        [[_marked(part) for line in cue.lines for part in _turns(line)] for cue in cues]
    )
    tops = [label(cue[0][1])[0] for cue in lines]
    names = speakers(tops) | bracketed
    pieces: list[Piece] = []
    for cue, marked in zip(cues, lines, strict=True):
        parts: list[Piece] = []
        for opens, line in marked:
            name, rest = label(line)
            opens_here = opens or bool(parts and has_ended(parts[-1].text))
            if name in names or (names and opens_here and looks_like_name(name)):
                parts.append(Piece(rest, name))
            elif opens or not parts:
                parts.append(Piece(line, opens=opens))
            else:
                parts[-1] = parts[-1]._replace(text=f"{parts[-1].text} {line}")
        pieces += _shared(cue, parts)
    return pieces, not any(before == after and after in names for before, after in pairwise(tops))


def _turns(line: str) -> list[str]:
    """A line that opens with a dash or a name in brackets may hold the answer too."""
    return _NEXT_VOICE.split(line) if _NEW_VOICE.match(line) or _BRACKETED.match(line) else [line]


def _name(bracketed: re.Match[str]) -> str:
    """The name in ``[Ann, whispering]``."""
    return re.sub(r", [a-z][a-z ]+$", "", bracketed[1].strip())


def _unbracketed(cues: list[list[Marked]]) -> tuple[list[list[Marked]], set[str]]:
    """The lines with ``[Name]`` written as ``Name:``, and those names. Sounds stand in brackets too."""
    counts: Counter[str] = Counter()
    for cue in cues:
        for place, (_, line) in enumerate(cue, 1):
            found = _BRACKETED.match(line)
            if found and (line[found.end() :] or place < len(cue)):  # someone then speaks
                counts[_name(found)] += 1
    names = {
        name
        for name in counts
        if _ROLE.fullmatch(name)
        or (
            is_person(name)
            and not _SOUND.search(name)
            and (looks_like_name(name) or counts[name] > 2 and counts.total() > 0.8 * len(cues))
        )
    }
    named = sum(counts[name] for name in names)
    if named < 2 and named < 0.5 * len(cues):
        return cues, set()

    def written(opens: bool, line: str) -> Marked:
        found = _BRACKETED.match(line)
        if found and not found[1]:  # Meet's mark of an unknown speaker
            return True, line[found.end() :]
        if found and _name(found) in names:
            return opens, f"{_name(found)}: {line[found.end() :]}"
        return opens, line

    return [[written(*line) for line in cue] for cue in cues], names


def _marked(line: str) -> Marked:
    line = _TAG.sub("", line).replace("&gt;&gt;", ">>").strip()
    mark = _NEW_VOICE.match(line)
    return (True, line[mark.end() :]) if mark else (False, line)


def _carry_speakers(pieces: list[Piece], sparse: bool) -> Iterator[Piece]:
    """Give a cue without a name to the last speaker, where the file or an unfinished sentence implies it."""
    before = Piece("")
    for piece in pieces:
        if not piece.speaker and not piece.opens and before.speaker:
            unfinished = not has_ended(_clean(before.text)) and _clean(piece.text)[:1].islower()
            piece = piece._replace(speaker=before.speaker if sparse or unfinished else "")
        yield piece
        before = piece


def _timed_words(piece: Piece) -> Iterator[Piece]:
    """A piece without its tags, cut at the times of its words if it has them."""
    if "<" not in piece.text:
        yield Piece(_clean(piece.text), *piece[1:])
        return
    first, *rest = _WORD_TIME.split(_TAG.sub("", piece.text))
    starts, words = [piece.start], [first]
    for clock, word in zip(rest[::2], rest[1::2], strict=True):
        if word[:1].isspace() or words[-1][-1:].isspace():
            starts.append(clock_seconds(clock))
            words.append(word)
        else:
            words[-1] += word
    for start, end, word in zip(starts, [*starts[1:], piece.end], words, strict=True):
        longest = _LONGEST_WORD * len(word.split()) if rest else end - start
        opens = piece.opens and start == piece.start
        yield Piece(_clean(word), piece.speaker, start, min(end, start + longest), opens)
