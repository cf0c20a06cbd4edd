"""Read mail files in batches of whole threads, so that memory does not grow with their bodies."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from convsum_lib.errors import InputError
from convsum_lib.readers.mail.discarded import Discarded
from convsum_lib.readers.mail.headers import read_subject
from convsum_lib.readers.mail.sources import Location, Sources
from convsum_lib.readers.mail.tables import Batch, RawThread
from convsum_lib.readers.mail.threads import Thread, find_threads

BATCH_BYTES = 1_000_000
MAX_THREAD_BYTES = 300_000_000


def mail_batches(
    paths: Iterable[Path],
    since: float | None,
    until: float | None,
    subject: str | None,
    report: Callable[[str], object],
    named: Iterable[Path] = (),
) -> Iterator[Batch]:
    """Thread the messages of some mail files by their headers, then fetch the threads a batch at a time.

    A thread is kept whole if one of its messages was sent from ``since`` to ``until`` (epoch seconds) and one
    has ``subject`` in its subject. ``report`` gets a line for each file or message that cannot be read,
    and a `Note` of the drafts, deleted mail and spam that the ``named`` files and folders did not ask for.
    """
    with Sources() as sources:
        threads = find_threads(_indexed(sources, paths, Discarded(named), report))
        wanted = read_subject(subject or "")[0].casefold()
        chosen = [thread for thread in threads if _matches(thread, since, until, wanted)]
        batch: list[RawThread] = []
        size = 0
        for thread in chosen:
            messages = _fetched(sources, thread, report)
            batch.append(RawThread(thread.title, thread.name, messages))
            size += sum(len(raw) for _, raw in messages)
            if size >= BATCH_BYTES:
                yield Batch(batch)
                batch, size = [], 0
        if batch:
            yield Batch(batch)


def _indexed(
    sources: Sources, paths: Iterable[Path], discarded: Discarded, report: Callable[[str], object]
) -> Iterator[tuple[Location, dict[str, str]]]:
    for path in paths:
        try:
            yield from (message for message in sources.index(path) if not discarded.leaves_out(*message))
        except InputError as error:
            report(f"{path}: {error}")
    for note in discarded.notes():
        report(note)


def _fetched(sources: Sources, thread: Thread, report: Callable[[str], object]) -> list[tuple[str, bytes]]:
    messages, size = [], 0
    for entry in thread.entries:
        try:
            raw = sources.fetch(entry.location)
        except InputError as error:
            report(f"{entry.location}: {error}")
            continue
        size += len(raw)
        if size > MAX_THREAD_BYTES:
            report(
                f"{thread.entries[0].location}: its thread holds over {MAX_THREAD_BYTES // 10**6} MB of text"
            )
            return []
        messages.append((str(entry.location), raw))
    return messages


def _matches(thread: Thread, since: float | None, until: float | None, subject: str) -> bool:
    if subject and not any(subject in entry.title.casefold() for entry in thread.entries):
        return False
    if since is None and until is None:
        return True
    first, last = -math.inf if since is None else since, math.inf if until is None else until
    return any(entry.sent is not None and first <= entry.sent <= last for entry in thread.entries)
