"""Transcripts and minutes as plain text, and prose: who says each line, and under which heading."""

import re
from collections import Counter
from math import inf, isnan, nan

from convsum_lib.readers.layouts import Layout
from convsum_lib.readers.names import is_person, looks_like_name, speakers
from convsum_lib.readers.sentences import has_ended
from convsum_lib.readers.transcripts.lines import Line, read_lines
from convsum_lib.readers.transcripts.speech import Piece, is_punctuated

_HEADER_LINES = 30
_ROLL = re.compile(
    r"\W*(?:(?:attend\w+|participants|present|in attendance|absent|apologies|regrets|invited|invitees"
    r"|speakers|teilnehme\w+|anwesend|présents|asistentes)\W*)+",
    re.I,
)
_ATTENDEES = re.compile(r"(?:attend\w+|present|participants)\W([^#]{0,400}[\w:]*)", re.I)
_TRANSCRIPT = re.compile(r"(?:.*\W)?(?:transcri|transkript)\w*", re.I)


def is_dialogue(text: str) -> bool:
    """Whether text is surely a transcript: it opens with people who speak by turns."""
    lines = read_lines(text[:20_000])
    names = _speakers(lines)
    turns = Counter(line.name for line in lines if line.name in names and (line.rest or line.heads))
    return turns.total() >= max(4, 0.4 * len(lines)) and max(turns.values()) > 1


def plain_pieces(text: str, layout: Layout | None = None, marked: bool = False) -> tuple[list[Piece], str]:
    """The pieces of a transcript or of prose, and the title above them if there is one."""
    lines = read_lines(text, layout, marked)
    title, roll, lines = _without_front(lines)
    names = _speakers(lines, roll or " ".join(_ATTENDEES.findall(text[:3000])))
    header, lines = _without_header(lines, names)
    width = max((len(line.whole) for line in lines if line.prose), default=0)
    wrapped_from = 0.7 * width if is_punctuated(text) and 40 <= width <= 120 else inf

    pieces: list[Piece] = []
    speaker, start, end, above, item = "", nan, nan, "", -1
    for line, topic in zip(lines, _topics(lines), strict=True):
        named, stamped = line.name in names or (line.heads and not line.name), not isnan(line.start)
        if stamped:
            start, end = line.start, line.end
        if named:
            speaker, item = line.name, line.indent if line.bullet else -1
        elif line.level or (line.indent <= item and (line.bullet or line.opens) and line.prose):
            speaker, item = "", -1  # a name in a list holds only for its own item
        if said := "" if line.level else line.rest if named else line.whole:
            wrapped = len(above) >= wrapped_from and line.prose
            if (
                wrapped
                and not (named or stamped or line.bullet or line.opens)
                and len(pieces[-1].text) < 5000
            ):
                pieces[-1] = pieces[-1]._replace(text=f"{pieces[-1].text} {said}")
            else:
                opens = line.bullet or (line.opens and not named and isnan(start))
                pieces.append(Piece(said, speaker, start, end, opens, topic, line.prose))
                start = end = nan
        above = line.whole if said and line.prose else ""
    return pieces, title or header


def _without_front(lines: list[Line]) -> tuple[str, str, list[Line]]:
    """A document's own title, its lists of attendees, and its lines without those and the date."""
    headings = [place for place, line in enumerate(lines) if line.level]
    if not headings:
        return "", "", lines
    top = lines[headings[0]]
    is_title = headings[0] < 3 and all(lines[place].level > top.level for place in headings[1:])
    is_title &= (
        len(headings) > 1 or top.level < 2 or bool(_TRANSCRIPT.fullmatch(top.whole))
    ) and not _ROLL.fullmatch(top.whole)
    topics = [place for place in headings[is_title:] if not _ROLL.fullmatch(lines[place].whole)]
    front = topics[0] if topics and topics[0] < _HEADER_LINES else 0
    kept, roll, in_roll = [], [], False
    for place, line in enumerate(lines):
        in_roll = bool(_ROLL.fullmatch(line.whole)) if line.level else in_roll and _is_listed(line)
        detail = (
            place < front
            and not line.level
            and not _is_said(line)
            and (line.name or re.search(r"\d{4}", line.whole))
        )
        if in_roll:
            roll.append(line.whole.replace(":", ""))
        elif not (detail or (is_title and place == headings[0])):
            kept.append(line)
    return top.whole if is_title else "", " ".join(roll)[:10_000], kept


def _is_listed(line: Line) -> bool:
    """Whether a line under "Attendees" is still one of them, such as "Ana S." or a table's row."""
    return not _is_said(line) or " | " in line.whole or (line.bullet and is_person(line.whole))


def _is_said(line: Line) -> bool:
    """Whether a line is more than a date, a place or a list of names."""
    words = (line.rest or line.whole).split()
    wordy = sum(word.islower() for word in words) > max(3, len(words) / 2)
    return wordy or has_ended(line.whole) or line.heads or not line.whole or not line.prose


def _topics(lines: list[Line]) -> list[str]:
    """The heading over each line. One that comes again, such as "Decision", belongs to the one above it."""
    counts = Counter(line.whole for line in lines if line.level)
    topics: list[str] = []
    open_headings: list[Line] = []
    for line in lines:
        if line.level:
            open_headings = [heading for heading in open_headings if heading.level < line.level] + [line]
        own = [heading for heading in open_headings if counts[heading.whole] == 1] or open_headings
        topics.append(own[-1].whole if own and not _TRANSCRIPT.fullmatch(own[-1].whole[-40:]) else "")
    return topics


def _speakers(lines: list[Line], attendees: str = "") -> set[str]:
    """The speakers by the layout that most lines follow, since speech can look like the other layout."""
    sections = sum(line.level > 0 for line in lines)
    lines = [line for line in lines if line.whole and line.prose and not line.level]
    above = [line.name for line in lines if line.heads]
    inline = speakers(
        [line.name if not line.heads else "" for line in lines if not (line.bullet and line.name)]
    )
    stamped = [line for line in lines if not isnan(line.start)]
    if len(above) >= max(sum(line.name in inline for line in lines if not line.heads), 0.5 * len(stamped), 1):
        return set(above)
    # A list's items have labels such as "Budget:" too, so there names must come again, or be attendees.
    listed = Counter(line.name for line in lines if line.bullet and looks_like_name(line.name))
    present = {name for name in inline | listed.keys() if _attends(name, attendees)}
    # Minutes whose labels fit none of their attendees label their paragraphs, not who spoke.
    if attendees and sections > 1 and not (present or stamped or any(map(str.isupper, inline))):
        return set()
    known = {name for name in listed if listed[name] > 1 or name in inline} | (present & listed.keys())
    return (
        inline
        | present
        | (set(listed) if 2 * sum(map(listed.__getitem__, known)) > listed.total() else set())
    )


def _attends(name: str, attendees: str) -> bool:
    words = [word for word in name.split() if word[0].isupper() and word in attendees] or [name]
    return any(re.search(rf"\b{re.escape(word)}\b(?!:)", attendees) for word in words)


def _without_header(lines: list[Line], names: set[str]) -> tuple[str, list[Line]]:
    """Take away the title, date and attendees above the first speaker, but no sentence that stands there."""
    opening = enumerate(lines[:_HEADER_LINES])
    first = next((place for place, line in opening if line.name in names or line.level), 0) if names else 0
    header, kept = [], []
    for line in lines[:first]:
        is_speech = has_ended(line.whole) or len(line.whole.split()) > 20 or line.whole[:1].islower()
        if is_speech or not isnan(line.start) or not line.prose or (line.bullet and _is_said(line)):
            kept.append(line)
        else:
            header.append(line.whole.lstrip("# "))
    return "".join(header[:1]), kept + lines[first:]
