"""Put a thread's messages and the history that they quote into turns, each passage once under its author."""

import math
from collections.abc import Iterator
from datetime import timedelta

from convsum_lib.readers.mail import layout
from convsum_lib.readers.mail.dates import ZONE_SPREAD
from convsum_lib.readers.mail.history import Passage
from convsum_lib.readers.mail.lines import OMISSION
from convsum_lib.readers.mail.notices import without_notices
from convsum_lib.readers.mail.people import Directory, Person
from convsum_lib.readers.mail.repeats import Memory, Turn
from convsum_lib.readers.mail.signatures import without_signature

_UNMISTAKABLE = 80
"""A sentence of this many characters is not written twice by chance."""
_HOUR = timedelta(hours=1)


def thread_turns(messages: list[Passage], recipients: list[Person]) -> list[Turn]:
    """The turns of messages that are in order, with the history that each brings placed before it."""
    histories = [list(_nested(message)) for message in messages]
    authors = [message.author for message in messages]
    authors += [passage.author for history in histories for passage, _ in history]
    thread = _Thread(Directory([*authors, *recipients]))
    own = [thread.add_message(message) for message in messages]
    for message, turn, history in zip(messages, own, histories, strict=True):
        thread.add_history(message, turn, history)

    ordered, waiting = [], list(dict.fromkeys(own))
    while waiting:
        turn = waiting.pop()
        ordered.append(turn)
        waiting += turn.earlier
        for earlier in turn.earlier:
            # A quoted date has no zone. If it seems the later one, the zones differ by at least that much.
            if earlier.sent and turn.sent and timedelta() < earlier.sent - turn.sent <= ZONE_SPREAD:
                earlier.sent -= _HOUR * math.ceil((earlier.sent - turn.sent) / _HOUR)
    return [turn for turn in reversed(ordered) if turn.sentences]


def _nested(message: Passage) -> Iterator[tuple[Passage, Passage]]:
    """Every passage in a message's history with the one that quotes it, outermost first."""
    waiting = [message]
    for outer in waiting:
        waiting += outer.quotes
        yield from ((passage, outer) for passage in outer.quotes)


def _sentences(passage: Passage) -> list[str]:
    found = []
    for number, stretch in enumerate(passage.stretches):
        lines = without_notices(["" if OMISSION.fullmatch(line) else line for line in layout.marked(stretch)])
        found += layout.rows(without_signature(lines, passage.author, opens=number == 0))
    return found


class _Thread:
    """Collects the turns: first the messages themselves, then what only their history holds."""

    def __init__(self, directory: Directory) -> None:
        self.directory = directory
        self.memory = Memory()
        self.filed: dict[tuple[object, ...], Turn] = {}
        self.said: set[str] = set()

    def add_message(self, message: Passage) -> Turn:
        speaker, sentences = self.directory.speaker(message.author), _sentences(message)
        key = (speaker, message.sent or message, *sentences)
        if key not in self.filed:  # a mailbox may hold a message twice
            turn = self.filed[key] = Turn(speaker, message.sent, message, whole=True)
            turn.sentences = [(sentence, sentence in self.said) for sentence in sentences]
            self.said.update(sentence for sentence in sentences if len(sentence) > _UNMISTAKABLE)
            self.memory.add(turn, message.text())
        return self.filed[key]

    def add_history(self, message: Passage, own: Turn, history: list[tuple[Passage, Passage]]) -> None:
        turns = {message: own}
        finders: dict[Turn, Passage] = {}  # the new turns, with the passages that brought them
        answers: dict[Passage, list[str]] = {}
        oldest_first = [passage for passage, _ in reversed(history)]
        # The signed go before the unsigned, so that text which both hold gets its author.
        for passage in sorted(oldest_first, key=lambda passage: not any(passage.author)):
            speaker = self.directory.speaker(passage.author)
            turn = self.memory.find_copy(passage.text(), speaker, message)
            if turn is None:
                turn, answers[passage] = self._merge(passage, speaker, message)
            if turn.carrier is message and not turn.whole:
                finders.setdefault(turn, passage)
            if speaker and not turn.speaker:  # this time it is quoted with its author
                turn.speaker, turn.sent = speaker, turn.sent or passage.sent
            turns[passage] = turn

        anchors = {message: own}
        for passage, outer in history:
            turn = turns[passage]
            turns[outer].sentences += [(sentence, False) for sentence in answers.get(passage, [])]
            new = finders.get(turn) is passage
            if new:
                anchors[outer].earlier.append(turn)
            # A new turn is only ever put before one that already has its place.
            anchors[passage] = turn if new or turn.carrier is not message else anchors[outer]

    def _merge(self, passage: Passage, speaker: str, message: Passage) -> tuple[Turn, list[str]]:
        """The turn of a passage that is no exact copy, and the answers that were typed into the passage."""
        sentences = _sentences(passage)
        source, seen = self.memory.find_source(sentences, speaker, message)
        source = source or Turn(speaker, passage.sent, message, whole=False)
        self.memory.add(source, passage.text())
        # Under > marks, what was added at either end is more likely a server's than the replier's.
        old = [place for place, known in enumerate(seen) if known] or [0]
        typed = range(old[0], old[-1]) if passage.marked else range(len(seen))
        answers = []
        for place, sentence in enumerate(sentences):
            if not seen[place] and source.whole and place in typed:
                answers.append(sentence)
            elif not seen[place]:
                source.sentences.append((sentence, source.whole))
        return source, answers
