"""Files and folders as parts that carry their bytes, so that any process or machine can parse them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

import pandas as pd

from convsum_lib.conversations import complete, is_calendar_time
from convsum_lib.errors import InputError
from convsum_lib.files import encodable
from convsum_lib.readers.chats.exports import Bundle, chats_in, issue_bundle
from convsum_lib.readers.chats.github import issue_groups
from convsum_lib.readers.documents import parse_document
from convsum_lib.readers.mail import Batch, mail_batches, parse_batch
from convsum_lib.readers.paths import Kind, Piped, expanded, files_in
from convsum_lib.readers.source import load, naming
from convsum_lib.readers.values import numbers

_DAY = 86_400


class Narrowing(NamedTuple):
    """Which threads are wanted. Times are epoch seconds, and both ends count."""

    since: float | None
    until: float | None
    subject: str | None

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        """Leave out the unwanted threads. Meetings stay, and so do threads without dates."""
        keep = pd.Series(True, table.index)
        if self.subject:
            titles = table["title"] if "title" in table else table["conversation"]
            keep &= titles.str.casefold().str.contains(self.subject.casefold(), regex=False)
        if "start" in table and (self.since, self.until) != (None, None):
            within = table["start"].between(self.since or 0, self.until or float("inf"))
            keep &= within | ~is_calendar_time(table["start"]).groupby(table["conversation"]).transform("any")
        keep = keep.groupby(table["conversation"]).transform("any") | table["modality"].eq("meeting")
        return table if keep.all() else table[keep].reset_index(drop=True)

    def nothing_found(self) -> str:
        """The cause to give when no conversation is left."""
        return "no text to summarize" if self == (None, None, None) else "no thread has that date and subject"


def narrowing(since: str | date | None, until: str | date | None, subject: str | None) -> Narrowing:
    """Read the user's dates. A day without a time of day counts whole."""
    first, last = epoch(since, "since"), epoch(until, "until")
    if last is not None and ":" not in str(until):
        last += _DAY - 0.001
    if first is not None and last is not None and first > last:
        raise InputError(f"since ({since}) is later than until ({until})")
    return Narrowing(first, last, subject or None)


def epoch(day: str | date | None, name: str) -> float | None:
    """The epoch seconds of the date that a user gave for the option ``name``."""
    if not day:
        return None
    try:
        if re.search(r"\d{4}", str(day)) and len(re.findall(r"\w+", str(day))) >= 3:
            return float(numbers([str(day)], name, times=True)[0])
    except InputError:
        pass
    raise InputError(f"{name} is {day!r}; write the date like 2024-01-31")


@dataclass(frozen=True)
class Part:
    """One file, the files of a channel or issue, or a batch of whole threads."""

    name: str
    content: bytes | Bundle | Batch
    modality: str | None
    wanted: Narrowing
    day_first: bool | None = None

    @property
    def size(self) -> int:
        """About how many bytes it carries."""
        if isinstance(self.content, bytes):
            return len(self.content)
        if isinstance(self.content, Bundle):
            return sum(map(len, self.content.files.values()))
        return sum(len(raw) for thread in self.content.threads for _, raw in thread.messages)

    def parse(self) -> tuple[pd.DataFrame, list[str]]:
        """The table, which may be empty, and a line for each thing that could not be read."""
        try:
            if isinstance(self.content, Batch):
                table, problems = parse_batch(self.content)
                return complete(table, self.modality), problems
            with naming(self.name):
                if isinstance(self.content, Bundle):
                    table, problems = self.content.parse()
                    return self.wanted.apply(complete(table, self.modality)), problems
                name = PurePosixPath(self.name.replace("\\", "/"))
                table = complete(
                    parse_document(self.content, name, self.modality, self.day_first), self.modality
                )
                if not table["text"].str.strip().ne("").any():
                    raise InputError("no text to summarize")
                return self.wanted.apply(table), []
        except InputError as error:
            return pd.DataFrame(), [str(error)]


def find_parts(
    paths: Iterable[Path],
    modality: str | None,
    wanted: Narrowing,
    on_error: Callable[[str], None],
    day_first: bool | None = None,
) -> Iterator[Part]:
    """The parts in the order of their files. All mail is threaded together, in the place of the first.

    ``on_error`` gets a line for each file that cannot be read, and any `Note`.
    """
    with ExitStack() as stack:
        files: dict[object, tuple[Path, Kind]] = {}
        for path in (named := list(dict.fromkeys(expanded(paths)))):
            try:
                with naming(path):
                    for file, kind in files_in(path, stack, on_error):
                        same = path if isinstance(file, Piped) else os.path.realpath(file)
                        files.setdefault(same, (file, kind))
            except InputError as error:
                on_error(str(error))
        for name, content in _contents(list(files.values()), named, wanted, on_error):
            yield Part(name, content, modality, wanted, day_first)


def _contents(
    files: list[tuple[Path, Kind]], named: list[Path], wanted: Narrowing, on_error: Callable[[str], None]
) -> Iterator[tuple[str, bytes | Bundle | Batch]]:
    mail = [file for file, kind in files if kind == "mail"]
    channels: dict[Path, list[Path]] = {}  # a channel's days, and an issue's pages, are read together too
    for file, kind in files:
        if kind == "day":
            channels.setdefault(file.parent, []).append(file)
    pages = issue_groups(
        [file for file, kind in files if kind == "document" and file.suffix.lower() == ".json"]
    )
    together = {file: group for group in (*channels.values(), *pages) for file in group}
    for file, kind in files:
        group = together.get(file, [file])
        try:
            if kind != "mail":
                with naming(file):
                    yield from _content(group, kind, on_error) if file is group[0] else []
            elif file is mail[0]:
                with naming(file if len(mail) == 1 else f"the mail in {len(mail):,} files"):
                    for batch in mail_batches(mail, *wanted, on_error, named):
                        yield str(file), batch
        except InputError as error:
            on_error(str(error))


def _content(
    files: list[Path], kind: Kind, on_error: Callable[[str], None]
) -> Iterable[tuple[str, bytes | Bundle]]:
    first = files[0]
    if kind == "export":
        return chats_in(first, [], on_error)
    if kind == "day":
        return chats_in(first.parent, files, on_error)
    return [(str(first), issue_bundle(files) if len(files) > 1 else load(first))]


@dataclass
class DistinctNames:
    """Keeps apart the conversations that have the same name in different files."""

    taken: set[str] = field(default_factory=set)

    def apply(self, table: pd.DataFrame, file: str) -> pd.DataFrame:
        """The table, with its file's name added to each conversation's name that was already used."""
        renamed = {}
        for name in table["conversation"].unique().tolist():
            new, count = name, 1
            while new in self.taken:
                new = f"{name} ({_last_two(PurePath(file))}{f', {count}' * (count > 1)})"
                count += 1
            self.taken.add(new)
            renamed[name] = new
        return table.assign(conversation=table["conversation"].map(renamed))


def _last_two(path: PurePath) -> str:
    return encodable(PurePath(*path.parts[-2:]).as_posix())
