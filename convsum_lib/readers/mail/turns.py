"""Put a thread's messages and the history that they quote into turns, each passage once under its author."""

import math
import re
from collections.abc import Iterator
from datetime import timedelta

from convsum_lib.readers.mail import layout
from convsum_lib.readers.mail.dates import ZONE_SPREAD
from convsum_lib.readers.mail.history import Passage
from convsum_lib.readers.mail.notices import without_notices
from convsum_lib.readers.mail.people import Directory, Person
from convsum_lib.readers.mail.repeats import Memory, Turn
from convsum_lib.readers.mail.signatures import without_signature

_OMISSION = re.compile(r"[\[<(] ?(?:snip\w*|\.+|…) ?[\]>)]", re.IGNORECASE)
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
        lines = without_signature(without_notices(stretch), passage.author, opens=number == 0)
        for paragraph in layout.paragraphs(lines):
            found += layout.sentences(paragraph)
    return [sentence for sentence in found if not _OMISSION.fullmatch(sentence)]


class _Thread:
    """Collects the turns: first the messages themselves, then what only their history holds."""

    def __init__(self, directory: Directory) -> None:
        self.directory = directory
        self.memory = Memory()
        self.filed: dict[tuple[object, ...], Turn] = {}
        self.said: set[str] = set()

    def add_message(self, message: Passage) -> Turn:
        speaker, text = self.directory.speaker(message.author), message.text()
        key = (speaker, message.sent, text)
        if key not in self.filed:  # a mailbox may hold a message twice
            turn = self.filed[key] = Turn(speaker, message.sent, message, whole=True)
            sentences = _sentences(message)
            turn.sentences = [(sentence, sentence in self.said) for sentence in sentences]
            self.said.update(sentence for sentence in sentences if len(sentence) > _UNMISTAKABLE)
            self.memory.add(turn, text)
        return self.filed[key]

    def add_history(self, message: Passage, own: Turn, history: list[tuple[Passage, Passage]]) -> None:
        turns: dict[Passage, Turn] = {}
        finders: dict[Turn, Passage] = {}  # the new turns, with the passages that brought them
        # Oldest first, and the signed before the unsigned, so that shared text goes to its first author.
        for passage, _ in sorted(reversed(history), key=lambda pair: not any(pair[0].author)):
            speaker = self.directory.speaker(passage.author)
            turn = self.memory.find_copy(passage.text(), speaker, message) or self._merge(
                passage, speaker, own
            )
            if turn.carrier is message and not turn.whole and turn not in finders:
                finders[turn] = passage
            elif speaker and not turn.speaker:  # this time it is quoted with its author
                turn.speaker, turn.sent = speaker, turn.sent or passage.sent
                turn.sentences = [(sentence, False) for sentence, _ in turn.sentences]
            turns[passage] = turn

        anchors = {message: own}
        for passage, outer in history:
            turn = turns[passage]
            new = finders.get(turn) is passage
            if new:
                anchors[outer].earlier.append(turn)
            # A new turn is only ever put before one that already has its place.
            anchors[passage] = turn if new or turn.carrier is not message else anchors[outer]

    def _merge(self, passage: Passage, speaker: str, own: Turn) -> Turn:
        """The turn of a passage that is no exact copy, with the passage's unseen sentences added."""
        sentences = _sentences(passage)
        source, unseen = self.memory.find_source(sentences, speaker, own.carrier)
        if source is None:
            source = Turn(speaker, passage.sent, own.carrier, whole=False)
        if not source.whole:
            source.sentences += [
                (text, passage.marked and not (speaker or source.speaker)) for text in unseen
            ]
        elif passage.marked:
            source.sentences += [(text, True) for text in unseen]
        else:  # answers typed into the quoted message
            own.sentences += [(text, False) for text in unseen]
        self.memory.add(source, passage.text())
        return source
