"""Group a mailbox's messages into threads, from headers alone: by references, or subject and people."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from convsum_lib.errors import InputError
from convsum_lib.readers.mail.headers import read_subject, sent_at
from convsum_lib.readers.mail.people import ADDRESS, Person, read_person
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
    related: tuple[int, ...]
    """The ids that it refers to, its parent's last."""
    sender: Person
    recipients: frozenset[str]
    listed: bool
    """Whether it came through a mailing list."""

    @property
    def subject(self) -> str:
        return _TAGS.sub("", self.title).casefold()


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
        title, is_reply = read_subject(headers.get("subject", ""))
        what = location, sys.intern(title), is_reply, order if moment else None, order
        who = (
            read_person(headers.get("from", "")),
            _addresses(f"{headers.get('to', '')} {headers.get('cc', '')}"),
        )
        listed = "list-id" in headers or title.startswith("[")
        entries.append(Entry(*what, own, tuple(map(ids.number, related)), *who, listed))

    entries.sort(key=lambda entry: (entry.order, entry.is_reply))
    _tell_apart(entries, ids)
    for entry in entries:
        for number in entry.related:
            ids.join(entry.own_id, number)
    linked: dict[int, list[Entry]] = {}
    for entry in entries:
        linked.setdefault(ids.root(entry.own_id), []).append(entry)
    return list(_named(_parents_first(group) for group in _joined_by_subject(linked.values())))


@lru_cache(4096)
def _addresses(text: str) -> frozenset[str]:
    return frozenset(map(sys.intern, ADDRESS.findall(text.lower())))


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


def _tell_apart(entries: list[Entry], ids: _Ids) -> None:
    """Give new ids to different messages that share one. A reply means the latest with its own subject."""
    shared = {number for number, count in Counter(entry.own_id for entry in entries).items() if count > 1}
    meant: dict[tuple[object, ...], int] = {}
    for entry in entries if shared else []:
        subject, own = entry.subject, entry.own_id
        entry.related = tuple(meant.get((n, subject), meant.get((n,), n)) for n in entry.related)
        if own in shared:
            if (own, subject, entry.sent) not in meant:  # else it is a second copy
                meant[own, subject, entry.sent] = ids.number("") if (own,) in meant else own
            entry.own_id = meant[own,] = meant[own, subject] = meant[own, subject, entry.sent]


def _joined_by_subject(groups: Iterable[list[Entry]]) -> list[list[Entry]]:
    threads: list[list[Entry]] = []
    latest: dict[tuple[str, str], tuple[list[Entry], set[str]]] = {}
    """By subject and address, or by subject alone: a thread and the addresses in it."""
    for group in groups:
        first, subject = group[0], group[0].subject
        keys = [first.sender.address, *sorted(first.recipients), ""] if subject else []
        found = [latest[subject, key] for key in keys if (subject, key) in latest]
        thread, people = max(found, key=lambda candidate: _closeness(group, *candidate), default=([], set()))
        if not thread or not _closeness(group, thread, people):
            thread, people = [], set()
            threads.append(thread)
        thread += group
        new = {address for entry in group for address in (entry.sender.address, *entry.recipients)}
        people |= new
        latest.update(((subject, key), (thread, people)) for key in ("", *new))
    return threads


def _closeness(group: list[Entry], thread: list[Entry], people: set[str]) -> int:
    """How surely some messages go on with a thread of their subject: 2, 1, or 0 if they do not."""
    first, opening, last = group[0], thread[0], thread[-1]
    others = first.recipients - {first.sender.address}
    unaddressed = not (others and opening.recipients and first.sender.address and opening.sender.address)
    known = first.sender.address in people if first.sender.address else first.sender == opening.sender
    if not first.is_reply:
        recent = not (last.related or group[-1].related) and first.order - opening.order <= REPEAT_DAYS * _DAY
        return 2 * (recent and known and (unaddressed or others <= people))
    if first.order - last.order > REPLY_DAYS * _DAY and last.sent is not None:
        return 0
    if known and not others.isdisjoint(people):
        return 2
    # A newcomer may have had the opening message through a shared address, or may be a stranger.
    answers = opening.sender.address in others or first.listed or first.subject.count(" ") > 1
    fits = first.listed or not (first.related or opening.is_reply)
    return int(unaddressed or (answers and fits and not others.isdisjoint(people)))


def _parents_first(group: list[Entry]) -> list[Entry]:
    """In order of time, but never a reply before what it answers, whatever its sender's clock said."""
    by_id = {entry.own_id: entry for entry in group}
    ordered: dict[Entry, None] = {}
    for entry in sorted(group, key=lambda entry: entry.order):
        chain: dict[Entry, None] = {}
        link: Entry | None = entry
        while link and link not in ordered and link not in chain:
            chain[link] = None
            link = by_id.get(link.related[-1]) if link.related else None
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
