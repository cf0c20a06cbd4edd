"""Group a mailbox's messages into threads, by their references or else by subject, from headers alone."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from convsum_lib.errors import InputError
from convsum_lib.readers.mail.headers import read_subject, sent_at
from convsum_lib.readers.mail.sources import Location
from convsum_lib.readers.mail.tables import NO_SUBJECT

MAX_MESSAGES = 2_000_000
_DAY = 86_400
REPLY_DAYS = 90
"""A "Re:" with no references joins a thread with its subject that was last written to within this time."""
REPEAT_DAYS = 6
"""Without a "Re:", the thread must have begun within this time, so that weekly notices stay apart."""

_ID = re.compile(r"<([^<>\s]+)>")
_TAGS = re.compile(r"^(?:\[[^\[\]]*\] )+(?=.)")


@dataclass(slots=True, eq=False)
class Entry:
    """What the index keeps of a message."""

    location: Location
    title: str
    is_reply: bool
    sent: float | None
    order: float
    """Its time, or that of the message before it in the file."""
    own_id: int
    parent_id: int | None


class Thread(NamedTuple):
    title: str
    name: str
    entries: list[Entry]


def find_threads(messages: Iterable[tuple[Location, dict[str, str]]]) -> list[Thread]:
    """The threads, oldest first, each with its messages in order.

    A thread's name depends only on older mail, so it stays the same as the mailbox grows.
    """
    ids, order = _Ids(), 0.0
    entries: list[Entry] = []
    for location, headers in messages:
        if len(entries) == MAX_MESSAGES:
            raise InputError(f"{location.path}: over {MAX_MESSAGES:,} messages; export the mailbox in parts")
        moment = sent_at(headers)
        order = moment.timestamp() if moment else order
        own = ids.number(headers.get("message-id", "").strip("<> "))
        related = _ID.findall(headers.get("references", "")) + _ID.findall(headers.get("in-reply-to", ""))[:1]
        numbers = [ids.number(other) for other in related]
        for number in numbers:
            ids.join(own, number)
        title, is_reply = read_subject(headers.get("subject", ""))
        sent, parent = order if moment else None, numbers[-1] if numbers else None
        entries.append(Entry(location, sys.intern(title), is_reply, sent, order, own, parent))

    linked: dict[int, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.order, entry.is_reply)):
        linked.setdefault(ids.root(entry.own_id), []).append(entry)
    return list(_named(_parents_first(group) for group in _joined_by_subject(linked.values())))


class _Ids:
    """Message ids as numbers, in sets that references have joined."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.links: list[int] = []

    def number(self, message_id: str) -> int:
        number = self.numbers.setdefault(message_id, len(self.links)) if message_id else len(self.links)
        if number == len(self.links):
            self.links.append(number)
        return number

    def root(self, number: int) -> int:
        while self.links[number] != number:
            self.links[number] = self.links[self.links[number]]
            number = self.links[number]
        return number

    def join(self, one: int, other: int) -> None:
        self.links[self.root(one)] = self.root(other)


def _joined_by_subject(groups: Iterable[list[Entry]]) -> list[list[Entry]]:
    threads: list[list[Entry]] = []
    latest: dict[str, list[Entry]] = {}
    for group in groups:
        first = group[0]
        subject = _TAGS.sub("", first.title).casefold()
        thread = latest.get(subject) if subject else None
        if thread and first.is_reply:
            belongs = first.order - thread[-1].order <= REPLY_DAYS * _DAY or thread[-1].sent is None
        else:
            unlinked = thread and thread[-1].parent_id is None and group[-1].parent_id is None
            belongs = bool(thread and unlinked and first.order - thread[0].order <= REPEAT_DAYS * _DAY)
        if thread and belongs:
            thread += group
        else:
            threads.append(group)
            latest[subject] = group
    return threads


def _parents_first(group: list[Entry]) -> list[Entry]:
    """In order of time, but never a reply before what it answers, whatever its sender's clock said."""
    by_id = {entry.own_id: entry for entry in group}
    ordered: dict[Entry, None] = {}
    for entry in sorted(group, key=lambda entry: entry.order):
        chain: dict[Entry, None] = {}
        link: Entry | None = entry
        while link and link not in ordered and link not in chain:
            chain[link] = None
            link = None if link.parent_id is None else by_id.get(link.parent_id)
        ordered.update(dict.fromkeys(reversed(chain)))
    return list(ordered)


def _named(groups: Iterable[list[Entry]]) -> Iterator[Thread]:
    used: Counter[str] = Counter()
    for entries in groups:
        title, sent = entries[0].title, entries[0].sent
        name, label = "", title or NO_SUBJECT
        used[label] += 1
        if used[label] > 1:
            when = "undated" if sent is None else f"{datetime.fromtimestamp(sent, UTC):%Y-%m-%d %H:%M}"
            name = f"{label} ({when})"
            used[name] += 1
            name += f" #{used[name]}" * (used[name] > 1)
        yield Thread(title, name, entries)
