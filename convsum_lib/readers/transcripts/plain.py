"""Transcripts typed or exported as plain text, and prose."""

import re
from collections import Counter
from math import nan
from typing import NamedTuple

from convsum_lib.readers.transcripts.names import (
    bare,
    could_be_name,
    is_name_line,
    is_phrase,
    label,
    looks_like_name,
    speakers,
)
from convsum_lib.readers.transcripts.speech import Piece, has_ended, is_punctuated
from convsum_lib.readers.values import CLOCK, clock_seconds

_DATE = r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4},?[ T]"
_STAMP = rf"[\[(]?(?:{_DATE})?(?P<start>{CLOCK})(?: ?[-–] ?(?P<end>{CLOCK}))?[\])]?"
_TIME_FIRST = re.compile(rf"{_STAMP}(?:$|:?\s+(?:[-–|]\s+)?|(?<=[\])]))")
_TIME_AFTER_NAME = re.compile(
    rf"(?P<name>[^:]{{0,79}}[^\s:|,–-])[:,]?(?P<gap>\s+(?:[-–|•]\s+)?|(?=[\[(])){_STAMP}"
    r"(?:\*\*)?(?:$|:(?!\d)(?:\*\*)?\s*|(?<=[\])])\s+|(?<=:\d\d:\d\d)\s+|\t\s*)"
)
_ZOOM_CHAT = re.compile(r"From\s+(.{1,80}?)(?:\s+[Tt]o\s+[^:]{1,80})?\s*:")
_BULLET = re.compile(r"(?:[-*•–#]+|\d{1,2}[.)])\s")
_EXPORTERS_NOTE = re.compile(
    r".{1,80} (?:started|stopped) transcription|Transcribed by https://otter\.ai"
    r"|This editable transcript was computer generated.*|(?:Meeting|Transcription) ended after [\d:]+.{0,3}"
    r"|.{1,80} (?:Transkription (?:gestartet|beendet)|a (?:commencé|démarré|arrêté) la transcription)"
    r"|(?:\d+ Std\. )?\d+ Min\. \d+ Sek\."
)
_HEADER_LINES = 30


class Line(NamedTuple):
    """A line, taken apart in case it names a speaker."""

    whole: str
    """All of it but a time at its start."""
    name: str
    rest: str
    start: float
    end: float
    heads: bool
    """Whether it is a name and a time, with the speech below."""
    opens: bool
    """Whether an empty line is above it."""


def is_dialogue(text: str) -> bool:
    """Whether text is surely a transcript: it opens with people who speak by turns."""
    lines = _lines(text[:20_000])
    names = _speakers(lines)
    turns = Counter(line.name for line in lines if line.name in names and (line.rest or line.heads))
    return turns.total() >= max(4, 0.4 * len(lines)) and max(turns.values()) > 1


def plain_pieces(text: str) -> tuple[list[Piece], str]:
    """The pieces of a transcript or of prose, and the title above the first speaker if there is one."""
    punctuated = is_punctuated(text)
    lines = _lines(text)
    names = _speakers(lines)
    title, lines = _without_header(lines, names)
    width = max((len(line.whole) for line in lines), default=0)
    wrapped_from = 0.7 * width if punctuated and 40 <= width <= 120 else float("inf")

    pieces: list[Piece] = []
    speaker, start, end, above = "", nan, nan, ""
    for line in lines:
        named, stamped = line.name in names, line.start == line.start
        if stamped:
            start, end = line.start, line.end
        if named:
            speaker = line.name
        if said := line.rest if named else line.whole:
            bullet = bool(_BULLET.match(said))
            wrapped = len(above) >= wrapped_from and not (named or stamped or bullet or line.opens)
            if wrapped and len(pieces[-1].text) < 5000:
                pieces[-1] = pieces[-1]._replace(text=f"{pieces[-1].text} {said}")
            else:
                opens = bullet or (line.opens and not named and start != start)
                pieces.append(Piece(said, speaker, start, end, opens))
                start = end = nan
        above = line.whole if said else ""
    return pieces, title


def _lines(text: str) -> list[Line]:
    # Where the first line is "ana 0:03", names need no capitals.
    first = _TIME_AFTER_NAME.fullmatch(text.lstrip().partition("\n")[0].strip())
    any_case = bool(first and first["name"].islower() and not is_phrase(first["name"]))
    lines, opens = [], True
    for raw in text.split("\n"):
        line = raw.strip()
        if line and not _EXPORTERS_NOTE.fullmatch(line):
            lines.append(_line(line, opens, any_case))
        opens = not line
    return _with_names_over_paragraphs(_with_names_beside_times(lines))


def _line(line: str, opens: bool, any_case: bool) -> Line:
    if found := _TIME_FIRST.match(line):
        whole = _ZOOM_CHAT.sub(r"\1:", line[found.end() :], count=1)
        name, rest = label(whole)
        if is_name_line(whole):
            return Line(whole, bare(whole), "", *_times(found), True, opens)
        if name or not whole or line[0] in "[(" or not whole[0].islower() or found["start"].count(":") > 1:
            return Line(whole, name, rest, *_times(found), False, opens)
    elif found := _TIME_AFTER_NAME.match(line):
        name, rest = bare(found["name"]), line[found.end() :]
        set_off = found["gap"] != " " or found[0][-1] in "]):" or line[0] == "["
        set_off |= any_case and not is_phrase(name)
        spoken = line[found.end("name")] == ":" and not rest and found[0][-1] not in "])"  # "Ana: 10:30"
        if not spoken and (looks_like_name(name) or (set_off and could_be_name(name))):
            return Line(line, name, rest, *_times(found), not rest, opens)
    return Line(line, *label(line), nan, nan, False, opens)


def _times(found: re.Match[str]) -> tuple[float, float]:
    return clock_seconds(found["start"]), clock_seconds(found["end"]) if found["end"] else nan


def _with_names_beside_times(lines: list[Line]) -> list[Line]:
    """Recognize names that have a line to themselves, above or below a line that holds only a time."""
    times = [place for place, line in enumerate(lines) if not line.whole]
    for side in (-1, 1):
        beside = [(lines[place], place + side) for place in times if 0 <= place + side < len(lines)]
        counts = Counter(lines[place].whole for _, place in beside)
        names = set(filter(is_name_line, counts))
        if sum(counts[name] for name in names) > 0.7 * len(times):
            for _, place in beside:
                text = lines[place].whole
                if text in names or (counts[text] > 1 and could_be_name(text) and not has_ended(text)):
                    lines[place] = lines[place]._replace(name=bare(text), rest="", heads=True)
            break
    return lines


def _with_names_over_paragraphs(lines: list[Line]) -> list[Line]:
    """Recognize names without times, where nearly every paragraph has one above it and some come again."""
    tops = [place for place, line in enumerate(lines[:-1]) if line.opens]
    named = [place for place in tops if is_name_line(lines[place].whole) and not lines[place + 1].opens]
    if len(named) > max(0.8 * len(tops), len({lines[place].whole for place in named})):
        for place in named:
            lines[place] = lines[place]._replace(name=bare(lines[place].whole), rest="", heads=True)
    return lines


def _speakers(lines: list[Line]) -> set[str]:
    """The speakers by the layout that most lines follow, since speech can look like the other layout."""
    above = [line.name for line in lines if line.heads]
    inline = speakers([line.name if not line.heads else "" for line in lines if line.whole])
    stamped = [line for line in lines if line.whole and line.start == line.start]
    if len(above) >= max(sum(line.name in inline for line in lines if not line.heads), 0.5 * len(stamped), 1):
        return set(above)
    return inline


def _without_header(lines: list[Line], names: set[str]) -> tuple[str, list[Line]]:
    """Take away the title, date and attendees above the first speaker, but no sentence that stands there."""
    first = next((place for place, line in enumerate(lines[:_HEADER_LINES]) if line.name in names), 0)
    header, kept = [], []
    for line in lines[:first]:
        is_speech = has_ended(line.whole) or len(line.whole.split()) > 20 or line.whole[:1].islower()
        if is_speech or line.start == line.start:
            kept.append(line)
        else:
            header.append(line.whole.lstrip("# "))
    return "".join(header[:1]), kept + lines[first:]
