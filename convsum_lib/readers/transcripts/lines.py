"""The lines of a transcript or of minutes, each taken apart into its speaker, time and text."""

import re
from collections import Counter
from collections.abc import Iterator
from math import isnan, nan
from typing import NamedTuple

from convsum_lib.readers.layouts import (
    HOURS,
    MINUTES,
    SECONDS,
    TYPED,
    Entry,
    Layout,
    scan,
    split_line,
    spoken,
)
from convsum_lib.readers.names import bare, could_be_name, is_name_line, label, looks_like_name
from convsum_lib.readers.prose import FENCE, prose_lines
from convsum_lib.readers.sentences import has_ended
from convsum_lib.readers.values import CLOCK, clock_seconds, time_of_day

_BULLET = re.compile(r"(?:[-*•–#]+|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"(#{1,6}) (.*)")
_CLOCK = re.compile(CLOCK)
_TIMED = re.compile(r"\d:\d")


class Line(NamedTuple):
    """A line, taken apart in case it names a speaker."""

    whole: str
    """All of it but a time at its start."""
    name: str = ""
    rest: str = ""
    start: float = nan
    end: float = nan
    heads: bool = False
    """Whether it is a name and a time, with the speech below."""
    opens: bool = False
    """Whether an empty line is above it."""
    indent: int = 0
    bullet: bool = False
    level: int = 0
    """A heading's level."""
    prose: bool = True


def read_lines(text: str, layout: Layout | None = None, marked: bool = False) -> list[Line]:
    """The lines that hold something. ``marked`` text is a `blocks.outline`, whose marks are not its words."""
    entries = list(scan(spoken(text), layout))
    lines = [_head(entry) if entry.is_head else _unheaded(entry.text, marked) for entry in entries]
    lines = _with_headings(list(_with_code(lines, [entry.text for entry in entries])))
    return _without_initials(_with_names_over_paragraphs(_with_names_beside_times(lines)))


def _head(entry: Entry) -> Line:
    name, text = bare(entry.name or ""), entry.text.strip()
    start = time_of_day(entry.time) if entry.date else _seconds(entry.time)
    return Line(f"{name} {text}".strip(), name, text, start, _seconds(entry.end), entry.name is not None)


def _unheaded(raw: str, marked: bool) -> Line:
    text, indent = raw.strip(), len(raw) - len(raw.lstrip())
    if marked and (heading := _HEADING.fullmatch(text)):
        return Line(heading[2], level=len(heading[1]))
    if bullet := _BULLET.match(text):
        item = text[bullet.end() :]
        return (_typed(item) if marked else Line(text, *label(item)))._replace(bullet=True, indent=indent)
    line = _typed(text) if text else Line("")
    return line._replace(indent=indent) if text and indent else line


def _typed(line: str) -> Line:
    entry = split_line(line, TYPED) if _TIMED.search(line) else Entry(line)
    if not entry.name:
        return Line(entry.text, *label(entry.text), _seconds(entry.time), _seconds(entry.end))
    whole = entry.name if line.endswith(entry.name) and not line.startswith(entry.name) else line
    return _head(entry)._replace(whole=whole, heads=not entry.text)


def _seconds(time: str) -> float:
    """A clock time, or a duration in words."""
    if not time:
        return nan
    if clock := _CLOCK.search(time):
        return clock_seconds(clock[0])
    units = [re.search(rf"(\d+) {unit}", time) for unit in (SECONDS, MINUTES, HOURS)]
    return sum(int(unit[1]) * 60.0**place for place, unit in enumerate(units) if unit)


def _with_code(lines: list[Line], raw: list[str]) -> Iterator[Line]:
    """Drop the empty lines, and keep code, logs and tables as they stand. What a speaker says is prose."""
    speech = [
        line.heads or not isnan(line.start) or line.level or looks_like_name(line.name) for line in lines
    ]
    # A line that looks like speech stays only if it is fenced, which a word in its place shows.
    prose = prose_lines(["Said." if said else text for said, text in zip(speech, raw, strict=True)])
    opens = True
    for line, text, is_prose in zip(lines, raw, prose, strict=True):
        empty = not line.whole and isnan(line.start) or bool(FENCE.fullmatch(text))
        if not empty:
            line = line if is_prose else Line(text.rstrip(), prose=False)
            yield line._replace(opens=True) if opens else line
        opens = empty


def _with_headings(lines: list[Line]) -> list[Line]:
    """Read the headings that are times as lines, and so those that are names if some name comes again."""
    parsed = {place: _typed(line.whole) for place, line in enumerate(lines) if line.level}
    names = [line.name for line in parsed.values() if line.heads]
    for place, line in parsed.items():
        if not line.whole or (line.heads and len(set(names)) < len(names)):
            lines[place] = line._replace(opens=True)
    return lines


def _as_name(line: Line) -> Line:
    return line._replace(name=bare(line.whole), rest="", heads=True, level=0)


def _with_names_beside_times(lines: list[Line]) -> list[Line]:
    """Recognize names that have a line to themselves, above or below a line that holds only a time."""
    times = [place for place, line in enumerate(lines) if not (line.whole or line.heads)]
    for side in (-1, 1):
        beside = [place + side for place in times if 0 <= place + side < len(lines)]
        counts = Counter(lines[place].whole for place in beside if not lines[place].level)
        names = set(filter(is_name_line, counts))
        if sum(counts[name] for name in names) > 0.7 * len(times):
            for place in beside:
                text = lines[place].whole
                if text in names or (counts[text] > 1 and could_be_name(text) and not has_ended(text)):
                    lines[place] = _as_name(lines[place])
            break
    return lines


def _with_names_over_paragraphs(lines: list[Line]) -> list[Line]:
    """Recognize names without times, where nearly every paragraph has one above it and some come again."""
    if any(line.heads for line in lines):
        return lines
    alone = [line.prose and not (line.level or line.bullet) and is_name_line(line.whole) for line in lines]
    above = [place for place in range(len(lines) - 1) if alone[place]]
    named = [place for place in above if lines[place].opens and not lines[place + 1].opens]
    if len(named) <= max(0.8 * sum(line.opens for line in lines[:-1]), 1):
        # Live captions are copied without empty lines, and Word puts one below each name too.
        named = [place for place in above if not alone[place + 1] and not lines[place + 1].bullet]
        labelled = sum(looks_like_name(line.name) for line in lines)
        if len(named) < max(0.25 * len(lines), 3, labelled + 1) or named[0] > 5:
            return lines
    if len(named) > len({lines[place].whole for place in named}):
        for place in named:
            lines[place] = _as_name(lines[place])
    return lines


def _without_initials(lines: list[Line]) -> list[Line]:
    """Where a speaker has no picture, a copied page has their initials above their name."""
    kept: list[Line] = []
    for line, below in zip(lines, [*lines[1:], Line("")], strict=False):
        all_that_is_said = kept and kept[-1].heads and not kept[-1].rest  # such as "OK"
        if below.heads and 0 < len(line.whole) <= 3 and isnan(line.start) and not all_that_is_said:
            initials = {word[0] for word in re.findall(r"\w+", below.name.upper())}
            if set(line.whole) <= initials:
                continue
        kept.append(line)
    return kept
