"""Know a message again when it is quoted, however it was rewrapped, cut or added to."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from convsum_lib.readers.mail.history import Passage

_WORD = re.compile(r"[^\W_\u3040-\u30ff\u3400-\u9fff]+|[\u3040-\u30ff\u3400-\u9fff]")
_LINK = re.compile(r"<(?:https?|mailto):[^\s<>]*+>")
_DISTINCTIVE = 40
"""Two people do not write the same message of this many characters by chance."""
_LONG_RUN = 10
"""Nor this many triples of words in a row."""

Run = tuple[str, ...]


@dataclass(eq=False)
class Turn:
    """One message of a thread, whether it was read itself or found in another's history."""

    speaker: str
    sent: datetime | None
    carrier: Passage
    """The message in which it was found."""
    whole: bool
    """Whether all of it is known, as it is not when it is only quoted."""
    sentences: list[tuple[str, bool]] = field(default_factory=list)
    """Each with whether it is a quotation, and not to be credited to the speaker."""
    earlier: list["Turn"] = field(default_factory=list)
    """The turns known only from its history."""


class Memory:
    """The texts of a thread's turns so far."""

    def __init__(self) -> None:
        self._by_text: dict[str, list[Turn]] = {}
        self._by_triple: dict[Run, Turn] = {}
        self._runs: dict[Turn, set[Run]] = {}
        """Each turn's runs of one to three words."""
        self._latest: dict[str, Turn] = {}
        self._unindexed: list[tuple[Turn, str]] = []

    def add(self, turn: Turn, text: str) -> None:
        self._by_text.setdefault(_squeezed(text), []).append(turn)
        self._unindexed.append((turn, text))

    def find_copy(self, text: str, speaker: str, carrier: Passage) -> Turn | None:
        """The turn of which a text is a copy. "Yes" twice in one message's history is two turns."""
        key = _squeezed(text)
        alike = self._by_text.get(key, [])[:-50:-1]
        for turn in alike:
            agrees = turn.speaker == speaker or not speaker or not turn.speaker
            if agrees and (turn.carrier is not carrier or not (speaker or turn.whole)):
                return turn
        return alike[-1] if alike and len(key) >= _DISTINCTIVE else None

    def find_source(
        self, sentences: list[str], speaker: str, carrier: Passage
    ) -> tuple[Turn | None, list[bool]]:
        """The turn that the sentences mostly come from, if any, and whether each is already known."""
        self._index()
        words = [_words(sentence) for sentence in sentences]
        runs = [_runs(some, 3) or [some] for some in words]
        votes = Counter(self._by_triple[run] for some in runs for run in some if run in self._by_triple)
        size = sum(map(len, runs))
        candidates = [turn for turn, _ in votes.most_common(3)]
        if (latest := self._latest.get(speaker)) and size < 10:
            candidates.append(latest)
        for turn in candidates:
            known = self._runs[turn]
            seen = [all(run in known or run in self._by_triple or not run for run in some) for some in runs]
            shared = sum(len(some) for some, old in zip(runs, seen, strict=True) if old)
            if speaker and turn.speaker == speaker and turn.carrier is not carrier:
                # The author's own message may have grown by answers, or by a part not quoted before.
                found = shared == size or (shared >= 4 and (shared * 3 >= size or shared * 5 >= len(known)))
            else:
                unsigned = not speaker or not turn.speaker
                found = shared >= 0.8 * size and (unsigned or shared >= _LONG_RUN)
            if found:
                return turn, seen
        return None, [len(some) >= _LONG_RUN and all(run in self._by_triple for run in some) for some in runs]

    def _index(self) -> None:
        """Index the new texts by their words. A thread that quotes exactly never needs this."""
        for turn, text in self._unindexed:
            words = _words(text)
            triples = _runs(words, 3)
            self._runs.setdefault(turn, set()).update(_runs(words, 1), _runs(words, 2), triples)
            self._latest[turn.speaker] = turn
            for triple in triples:
                self._by_triple.setdefault(triple, turn)
        self._unindexed.clear()


def _words(text: str) -> Run:
    return tuple(_WORD.findall(_LINK.sub("", text).lower()))


def _runs(words: Run, length: int) -> list[Run]:
    return list(zip(*(words[start:] for start in range(length)), strict=False))


def _squeezed(text: str) -> str:
    return "".join(text.split())
