"""Where each line of a summary goes, whatever the format: outcomes first, then the rest in order."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from convsum_lib.display.outline import Outline, Sentence

HEADINGS = {
    ("request",): "Asked",
    ("decision",): "Decided",
    ("decision", "action"): "Decided and to do",
    ("action",): "To do",
    ("question",): "Still open",
}
"""The leading sections in their order, by the roles that each claims."""

REST = "Also said"

_DEEPEST = 3
_RECALLED = 40  # characters


class Line(NamedTuple):
    """A selected sentence in its place."""

    sentence: Sentence
    note: str = ""
    """What is said about the quotation, such as its owner."""
    depth: int = 0
    """Above 0, the line needs the nearest one above it that is less deep."""


class Section(NamedTuple):
    """Lines under a heading, which may be empty."""

    heading: str
    lines: list[Line]
    kind: str
    """``role``, ``rest``, ``topic``, ``subtopic`` (under the rest's heading) or ``message``."""


def sections(outline: Outline) -> Iterator[Section]:
    """Each selected sentence once. Lines that need one another stay together."""
    summary = {sentence.number: sentence for sentence in outline.summary}
    leading: dict[tuple[str, ...], list[Line]] = defaultdict(list)
    for exchange in _exchanges(summary):
        if claim := _claim({sentence.role for sentence, _ in exchange}):
            leading[claim] += [Line(s, _note(s, claim), depth) for s, depth in exchange]
    for claim, heading in HEADINGS.items():
        if claim in leading:
            yield Section(heading, leading[claim], "role")

    placed = {line.sentence.number for lines in leading.values() for line in lines}
    rest = list(_in_order({number: s for number, s in summary.items() if number not in placed}))
    if leading and rest:
        headed = any(line.sentence.heading for line in rest) and not outline.is_mail
        yield Section(REST, [] if headed else rest, "rest")
        if headed:
            yield from _topics(rest, "subtopic")
    else:
        yield from _messages(rest) if outline.is_mail else _topics(rest, "topic")


def _exchanges(summary: dict[int, Sentence]) -> Iterator[list[tuple[Sentence, int]]]:
    """Each line that needs no other, followed by those that lean on it, with their depths."""
    replies = defaultdict(list)
    for sentence in summary.values():
        replies[sentence.needed if sentence.needed in summary else 0].append(sentence)
    for first in replies[0]:
        exchange, waiting = [], [(first, 0)]
        while waiting:
            sentence, depth = waiting.pop()
            exchange.append((sentence, min(depth, _DEEPEST)))
            waiting += [(reply, depth + 1) for reply in reversed(replies.get(sentence.number, []))]
        yield exchange


def _claim(roles: set[str]) -> tuple[str, ...]:
    """An exchange is filed under what came of it."""
    settled = tuple(role for role in ("decision", "action") if role in roles)
    return settled or next(((role,) for role in ("question", "request") if role in roles), ())


def _note(sentence: Sentence, claim: tuple[str, ...]) -> str:
    parts = []
    if sentence.role not in ("", "request") and claim != (sentence.role,):
        parts.append(HEADINGS[sentence.role,].lower())
    if sentence.role in ("action", "request"):
        known = {"owner": sentence.owner, "due": sentence.due}
        parts += [f"{name}: {value}" for name, value in known.items() if value]
    return "; ".join(parts)


def _in_order(rest: dict[int, Sentence]) -> Iterator[Line]:
    """A reply that would seem to answer the line above it, and does not, recalls how its own line began."""
    above = None
    for sentence in rest.values():
        note, needed = "", rest.get(sentence.needed)
        if needed and above and needed.turn != sentence.turn and needed.number != above.number:
            start = needed.text
            if len(start) > _RECALLED:
                start = start[:_RECALLED].rsplit(" ", 1)[0] + "…"
            note = f"in reply to “{start}”"
        yield Line(sentence, note)
        above = sentence


def _topics(lines: list[Line], kind: str) -> Iterator[Section]:
    for _, group in groupby(lines, lambda line: line.sentence.topic):
        some = list(group)
        yield Section(some[0].sentence.heading, some, kind)


def _messages(lines: list[Line]) -> Iterator[Section]:
    messages = [list(some) for _, some in groupby(lines, lambda line: line.sentence.turn)]
    for some in messages:
        heading = ", ".join(filter(None, [some[0].sentence.speaker, some[0].sentence.when]))
        yield Section(heading or "Unknown author" * (len(messages) > 1), some, "message")
