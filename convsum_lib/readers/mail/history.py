"""Split one body into the passages of its writer and of the earlier messages that it quotes or forwards."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from convsum_lib.readers.mail.attributions import Marker, find_attribution
from convsum_lib.readers.mail.dates import read_date
from convsum_lib.readers.mail.header_blocks import find_banner, find_header_block, find_webmail_header
from convsum_lib.readers.mail.languages import FORWARD_PREFIXES
from convsum_lib.readers.mail.layout import is_prose
from convsum_lib.readers.mail.lines import INDENT, OMISSION, Lines, read_lines
from convsum_lib.readers.mail.people import Person

_FORWARD = re.compile(rf"(?:^|\s)(?:{FORWARD_PREFIXES}) ?[:：]", re.IGNORECASE)
_LEFT_OUT = re.compile(
    rf"{OMISSION.pattern}|[\[<(].{{0,30}}(?:quot\w+|text|stuff|lines) (?:removed|deleted|hidden)[\]>)]",
    re.IGNORECASE,
)
_ATTRIBUTION_ENDS = (":", "：", ">>>", "wrote", "wrote ---", "wrote ----")
_BANNER_STARTS = ("--", "__", "==", "**", "——", "Original", "Forwarded", "This is a forw")


@dataclass(eq=False)
class Passage:
    """What one message says, as far as a body shows it."""

    author: Person = field(default_factory=Person)
    sent: datetime | None = None
    subject: str = ""
    marked: bool = False
    """Whether ``>`` sets it off from the passage that quotes it."""
    opener: str = ""
    """The kind of `Marker` that introduces it."""
    stretches: list[list[str]] = field(default_factory=list)
    """Its lines with their indentation, cut wherever another passage comes between."""
    quotes: list["Passage"] = field(default_factory=list)
    """The passages nested directly in it."""

    def text(self) -> str:
        return " ".join(map(" ".join, self.stretches))


def split_history(body: str, own: Passage) -> Passage:
    """Fill in ``own`` with the writer's text, and nest the earlier messages in it.

    >>> own = split_history("Yes.\\n\\nAnn Lee wrote:\\n> Lunch?", Passage())
    >>> own.stretches, own.quotes[0].author.name, own.quotes[0].stretches
    ([['Yes.', '']], 'Ann Lee', [['Lunch?']])
    """
    lines = read_lines(body)
    nest = _Nest(own)
    position = 0
    markers = list(find_markers(lines, pasted=not any(own.author)))
    ends = [*(marker.first for marker in markers), len(lines.texts)]
    for marker, end in zip(markers, ends[1:], strict=True):
        nest.add_lines(lines, position, marker.first)
        depth, below = lines.depths[marker.first], lines.following(marker.end)
        if marker.kept:
            nest.add_lines(Lines([marker.kept], [depth], [marker.kept]), 0, 1)
        if position == 0 and _introduces_indented(lines, marker, below):
            lines.quote_indented(below)
        deeper = below < len(lines.texts) and lines.depths[below] > depth
        if not deeper and marker.kind == "attribution" and (writer := nest.writer_at(depth)):
            # A reply that says nothing has more likely lost its quotation than its own words.
            silent = writer is own and position == 0 and _is_silent_reply(own)
            deeper = _is_cut(lines, below, end, depth, silent)
            marker = marker._replace(author=Person()) if silent and not deeper else marker
        nest.begin(marker, depth, deeper)
        position = marker.end
    nest.add_lines(lines, position, len(lines.texts))
    return own


def _is_silent_reply(own: Passage) -> bool:
    return any(own.author) and not own.text().strip() and not _FORWARD.search(own.subject)


def _is_cut(lines: Lines, first: int, end: int, depth: int, silent: bool) -> bool:
    """Whether an attribution's quotation was left out or comes later, so that the next lines are not it."""
    filled = [index for index in range(first, end) if lines.texts[index]]
    if filled and (lines.depths[first] < depth or _LEFT_OUT.fullmatch(lines.texts[first])):
        return True
    return any(lines.depths[index] > depth for index in (filled if silent else filled[:4]))


def _introduces_indented(lines: Lines, marker: Marker, below: int) -> bool:
    plain = marker.kind == "attribution" and below < len(lines.texts) and not any(lines.depths[: below + 1])
    return plain and lines.indented[below].startswith(INDENT) and lines.indented[marker.first][0] != " "


def find_markers(lines: Lines, pasted: bool) -> Iterator[Marker]:
    """The attributions, header blocks and banners among the lines, in order."""
    earliest, announced = 0, {lines.following(0): "opening"} if pasted else {}
    for index, text in enumerate(lines.texts):
        if index < earliest or not text:
            continue
        marker = None
        if text.startswith(_BANNER_STARTS) or text.endswith((":", "：")):
            marker = find_banner(lines, index)
        if not marker and (":" in text[:32] or "：" in text[:32] or text == "To"):
            marker = find_header_block(lines, index, earliest, announced.get(index, ""))
        if not marker and text.endswith(_ATTRIBUTION_ENDS):
            marker = find_attribution(lines, index, earliest)
        if not marker and pasted and text.startswith("to "):
            marker = find_webmail_header(lines, index, earliest)
        if marker:
            yield marker
            earliest = marker.end
            announced = {lines.following(earliest): "banner"} if marker.kind == "banner" else {}


class _Nest:
    """Keeps track of whose text stands at each depth of quotation."""

    def __init__(self, own: Passage) -> None:
        self.open = [(0, own)]
        """The passages that may go on, outermost first, each with its depth."""
        self.writing: Passage | None = None
        self.bannered: Passage | None = None
        """A passage of which only the banner has been seen."""
        self.sent = own.sent

    def add_lines(self, lines: Lines, first: int, end: int) -> None:
        stretch, depth = [], -1
        for text, line_depth in zip(lines.indented[first:end], lines.depths[first:end], strict=True):
            if text and line_depth != depth:
                depth, passage = line_depth, self._at(line_depth)
                if passage is not self.writing:
                    passage.stretches.append([])
                self.writing, stretch = passage, passage.stretches[-1]
            stretch.append(text)

    def begin(self, marker: Marker, depth: int, deeper: bool) -> None:
        """Start the passage that a marker at ``depth`` introduces, at that depth or one ``deeper``."""
        self.writing = None
        while self.open[-1][0] > depth:
            self.open.pop()
        if marker.kind == "end":
            if len(self.open) > 1:
                self.open.pop()
            return
        passage = self.open[-1][1]
        if passage is self.bannered and marker.kind != "attribution" and not _says_much(passage):
            passage.stretches.clear()  # a letterhead, between the banner and the fields
            self.open[-1] = (depth + deeper, passage)
        else:
            passage = self._nested(len(self.open), depth + deeper)
        self.bannered = passage if marker.kind == "banner" else None
        passage.author = marker.author if any(marker.author) else passage.author
        passage.subject, passage.opener = marker.subject, marker.kind
        passage.sent = read_date(marker.date, self.sent) if marker.date else None

    def writer_at(self, depth: int) -> Passage | None:
        """The passage open at a depth. There is none where Apple Mail quotes the attribution too."""
        place = bisect_right(self.open, depth, key=lambda entry: entry[0])
        return self.open[place - 1][1] if self.open[place - 1][0] == depth else None

    def _at(self, depth: int) -> Passage:
        """The passage open at a depth, or a new one by an unknown author."""
        place = bisect_right(self.open, depth, key=lambda entry: entry[0])
        return self.open[place - 1][1] if self.open[place - 1][0] == depth else self._nested(place, depth)

    def _nested(self, place: int, depth: int) -> Passage:
        outer_depth, outer = self.open[place - 1]
        passage = Passage(marked=depth > outer_depth)
        if place < len(self.open) and self.open[place][1] in outer.quotes[-1:]:
            passage.quotes.append(outer.quotes.pop())  # the deeper quotation came first
        outer.quotes.append(passage)
        self.open.insert(place, (depth, passage))
        return passage


def _says_much(passage: Passage) -> bool:
    text = passage.text().strip()
    return len(text) > 60 or is_prose(text or ".") or (len(text) < 25 and text.endswith((".", "?", "!")))
