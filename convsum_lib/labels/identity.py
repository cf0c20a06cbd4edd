"""Whether two tables are versions of one conversation, and which of their sentences are the same.

Shared words are not identity. A sentence is known by its message, speaker and text, and two versions are
one conversation only if neither contradicts the other. In doubt they stay apart, which loses no label.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from convsum_lib.conversations import is_calendar_time

ID = "sentence_id"
"""The column that says how a row was first read, so that a person may correct any of the others."""

Pairs = dict[int, int]
"""For rows of the saved version, their rows in the new one."""

_ID = re.compile(r"([0-9a-f]{8})_([0-9a-f]{16})_(-?\d*)")
_WORD = re.compile(r"[+-]?\w+")
_ZONE_STEP, _FARTHEST_ZONE = 15 * 60, 14 * 3600
# Without a dated message in common: the share of the shorter version's letters that must be in both.
_SHARED_IF_NAMED_ALIKE, _SHARED_IF_RENAMED = 0.8, 0.95
_LETTERS_TO_RECOGNISE = 100  # under another name, a bare "Thanks!" is not evidence of anything
_WORTH_PAIRING = 0.2  # the same share in sentences, far below what could pass
_MOST_CORRECTED = 0.05  # of the shared letters
_WORDS_KEPT = 0.7  # by a passage that was corrected, and not replaced
_LONGEST_OPENING = 20  # sentences that two meetings may begin with, word for word


def name_of(rows: pd.DataFrame) -> str:
    """A conversation's name as the labels file has it."""
    return " ".join(str(rows["conversation"].iloc[0]).split())


class Version:
    """One conversation as it was read at some time, with an entry in each list for each sentence.

    It is made from a completed table. A ``saved`` one's name may have been given a number.
    """

    def __init__(self, rows: pd.DataFrame, saved: bool = False) -> None:
        self._rows, name = rows, name_of(rows)
        self.speakers, self.title = self._column("speaker", ""), self._column("title", "")[0]
        found = list(map(_ID.fullmatch, self._column(ID, "")))
        self.has_ids, own = any(found), _checksum(name, 4)
        parts = [
            match.groups()
            if match
            else (own, _checksum(f"{self.speakers[row]}\n{self.texts[row]}", 8), _seconds(start))
            for row, (match, start) in enumerate(zip(found, self._column("start", np.inf), strict=True))
        ]
        self.ids = list(map("_".join, parts))
        self.names = {part[0] for part in parts}
        """Checksums of the names under which it has been read."""
        if saved and not self.has_ids:
            self.names.add(_checksum(re.sub(r" #\d+$", "", name), 4))
        self.said = [part[1] for part in parts]
        """A checksum of the speaker and text."""
        self.times = [int(part[2]) if part[2] else None for part in parts]
        turns, is_mail = rows["turn"].to_numpy(), self.speakers[0] and rows["modality"].iloc[0] == "email"
        self.opening = int((turns == turns[0]).sum()) if is_mail else 0
        """How many sentences its first mail has."""

    def _column(self, name: str, blank: object) -> list:
        if name not in self._rows:
            return [blank] * len(self._rows)
        return self._rows[name].to_numpy(object, na_value=blank).tolist()

    @cached_property
    def texts(self) -> list[str]:
        """Its sentences, without what a spreadsheet changes."""
        return list(map(_plain, self._column("text", "")))

    @cached_property
    def moments(self) -> set[int | None]:
        """When its messages were sent."""
        return set(filter(_dated, set(self.times)))

    @cached_property
    def contents(self) -> tuple[set[str], set[str]]:
        """Its distinct sentences, with their speakers and without."""
        return set(self.said), set(self.texts)

    def letters(self, rows: Iterable[int] | None = None) -> int:
        """The size of some sentences, or of all. An empty one counts too."""
        return sum(len(self.texts[row]) + 1 for row in (range(len(self.texts)) if rows is None else rows))

    def before(self, row: int) -> str:
        """What was said just before a sentence."""
        return self.said[row - 1] if row else ""


def recognise(saved: dict[str, Version], new: Version, known_as: str = "") -> tuple[str | None, Pairs]:
    """The name of the saved version of ``new``, if there is one, and the rows that they share.

    A table that came from the file is ``known_as`` one of its names, however that one has grown since.
    """
    if same := [name for name, old in saved.items() if old.ids == new.ids]:  # as at every tick
        return known_as if known_as in same else same[0], {row: row for row in range(len(new.ids))}
    found = []
    for name, old in saved.items():
        if not _could_be_one(old, new):
            continue
        pairs = _pair(old, new)
        if not pairs or not _enough_in_common(old, new, pairs) or _diverge(old, new, pairs):
            continue
        if name == known_as or not _only_open_alike(old, new, pairs):
            fit = bool(old.names & new.names), old.letters(pairs), -old.letters()
            found.append((fit, name, pairs))
    return max(found, key=lambda match: match[0])[1:] if found else (None, {})


def _could_be_one(old: Version, new: Version) -> bool:
    """A quick test that spares most pairs of threads the slow one."""
    if old.moments & new.moments:
        return True
    shared = max(len(a & b) for a, b in zip(old.contents, new.contents, strict=True))
    return shared >= _WORTH_PAIRING * min(len(old.contents[0]), len(new.contents[0]))


def _pair(old: Version, new: Version) -> Pairs:
    """Pair the sentences by the surest evidence first, so that of two alike each finds its own."""
    pairs: Pairs = {}

    def by(key: Callable[[Version, int], Hashable], in_place: bool = False) -> None:
        if len(pairs) == min(len(old.said), len(new.said)):
            return
        for old_rows, new_rows in _gaps(old, new, pairs, whole=not in_place):
            waiting: dict[Hashable, deque[int]] = defaultdict(deque)
            for row in new_rows:
                waiting[key(new, row)].append(row)
            for row in old_rows:
                rivals = waiting.get(key(old, row))
                if rivals and _same_moment(old.times[row], new.times[rivals[0]]):
                    pairs[row] = rivals.popleft()

    by(lambda v, row: (v.times[row], v.before(row), *v.said[row : row + 2]))
    by(lambda v, row: (v.said[row], v.before(row) if v.times[row] is None else v.times[row]))
    by(lambda v, row: (v.said[row], v.before(row)))
    by(lambda v, row: v.said[row], in_place=True)
    if not old.has_ids:  # then a speaker's name may have been corrected in the file
        dated = _dated(old.times[0]) and _dated(new.times[0])
        by(lambda v, row: (dated and v.times[row], *v.texts[max(row - 1, 0) : row + 1]), in_place=True)
    return pairs


def _gaps(old: Version, new: Version, pairs: Pairs, whole: bool = False) -> list[tuple[list[int], list[int]]]:
    """The unpaired rows of both versions, at each place where both have some, or else as a ``whole``."""
    gaps: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (version, places) in enumerate([(old, pairs), (new, {row: row for row in pairs.values()})]):
        place = -1
        for row in range(len(version.said)):
            if row not in places:
                gaps[place][side].append(row)
            elif not whole:
                place = places[row]
    return [gap for gap in gaps.values() if all(gap)]


def _enough_in_common(old: Version, new: Version, pairs: Pairs) -> bool:
    alike = bool(old.names & new.names)
    if not alike and max(pairs) < old.opening and max(pairs.values()) < new.opening:
        return False  # the same mail, sent to two people, starts two threads
    if old.title == new.title and any(
        _dated(old.times[a]) and old.times[a] == new.times[b] for a, b in pairs.items()
    ):
        return True
    shared, shorter = old.letters(pairs), min(old.letters(), new.letters())
    if alike:
        return shared >= _SHARED_IF_NAMED_ALIKE * shorter
    return shared >= max(_SHARED_IF_RENAMED * shorter, _LETTERS_TO_RECOGNISE)


def _only_open_alike(old: Version, new: Version, pairs: Pairs) -> bool:
    """Whether one ends where the other goes on, after no more than another conversation could open with."""
    last = max(pairs)
    old_goes_on, new_goes_on = last + 1 < len(old.said), max(pairs.values()) + 1 < len(new.said)
    if old_goes_on == new_goes_on:
        return False
    if old.opening or _dated(old.times[last]):  # a request that only the saved thread has an answer to
        return {old.speakers[row] for row in pairs} == {old.speakers[0]} != set(old.speakers[last:])
    times = [(old.times[a], new.times[b]) for a, b in pairs.items()]
    another_recording = any(a != b and None not in (a, b) for a, b in times)
    return len(pairs) < _LONGEST_OPENING and (old_goes_on or another_recording)


def _diverge(old: Version, new: Version, pairs: Pairs) -> bool:
    """Whether they differ at one place by more than a passage that was cut, split anew or corrected."""
    if len(pairs) == min(len(old.said), len(new.said)):
        return False
    corrected = 0
    for old_rows, new_rows in _gaps(old, new, pairs):
        a, b = old_rows[0], new_rows[0]
        if old.speakers[a] != new.speakers[b] or not _same_moment(old.times[a], new.times[b]):
            return True
        short, long = sorted([_words(old, old_rows), _words(new, new_rows)], key=len)
        if not short or long[: len(short)] != short:
            if len(set(short) & set(long)) <= _WORDS_KEPT * len(set(long)):
                return True
            corrected += old.letters(old_rows)
    return corrected > _MOST_CORRECTED * old.letters(pairs)


def _same_moment(one: int | None, other: int | None) -> bool:
    """Whether two times can be one message's. A quotation's date has no zone, and seldom has seconds."""
    if one is None or other is None or not (_dated(one) and _dated(other)):
        return True
    apart = abs(one - other)
    slack = 59 if one % 60 == 0 or other % 60 == 0 else 0
    return apart <= _FARTHEST_ZONE + slack and min(apart % _ZONE_STEP, -apart % _ZONE_STEP) <= slack


def _dated(time: int | None) -> bool:
    return time is not None and is_calendar_time(time)


def _words(version: Version, rows: list[int]) -> list[str]:
    return _WORD.findall(" ".join(version.texts[row] for row in rows))


def _plain(text: str) -> str:
    """Text without case, spacing, and the point after a number."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def _checksum(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=size).hexdigest()


def _seconds(start: float) -> str:
    return "" if start == np.inf else f"{start:.0f}"
