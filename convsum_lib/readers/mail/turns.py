"""Put a thread's messages and the history that they quote into turns, each passage once under its author."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from convsum_lib.readers.mail import layout
from convsum_lib.readers.mail.history import Passage
from convsum_lib.readers.mail.notices import without_notices
from convsum_lib.readers.mail.people import Directory, Person
from convsum_lib.readers.mail.signatures import without_signature

_WORD = re.compile(r"[^\W_\u3040-\u30ff\u3400-\u9fff]+|[\u3040-\u30ff\u3400-\u9fff]")
_LINK = re.compile(r"<(?:https?|mailto):[^\s<>]*+>")
_OMISSION = re.compile(r"[\[<(] ?(?:snip\w*|\.+|…) ?[\]>)]", re.IGNORECASE)
_DISTINCTIVE = 40
"""A text of this many characters is not written twice by chance."""


@dataclass(eq=False)
class Turn:
    """One message of the thread, whether it was read itself or found in another's history."""

    speaker: str
    sent: datetime | None
    carrier: Passage
    """The message in which it was found."""
    whole: bool
    """Whether all of it is known, as it is not when it is only quoted."""
    text: str = ""
    """All its words, signature included, to recognise it by."""
    sentences: list[tuple[str, bool]] = field(default_factory=list)
    """Each with whether it is a quotation that no author can be found for."""
    earlier: list["Turn"] = field(default_factory=list)
    """The turns known only from its history."""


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
        for earlier in turn.earlier:
            if earlier.sent and turn.sent:  # a quoted date has no zone, so it may seem the later one
                earlier.sent = min(earlier.sent, turn.sent)
        waiting += turn.earlier
    return [turn for turn in reversed(ordered) if turn.sentences]


def _nested(message: Passage) -> Iterator[tuple[Passage, Passage]]:
    """Every passage in a message's history with the one that quotes it, outermost first."""
    waiting = [message]
    for outer in waiting:
        waiting += outer.quotes
        yield from ((passage, outer) for passage in outer.quotes)


def _sentences(passage: Passage) -> list[str]:
    found = []
    for stretch in passage.stretches:
        for paragraph in layout.paragraphs(without_signature(without_notices(stretch), passage.author)):
            found += layout.sentences(paragraph)
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(_LINK.sub("", text).lower())


def _triples(words: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))


class _Thread:
    """Remembers what has been said, so as to know it again when it is quoted, rewrapped or cut."""

    def __init__(self, directory: Directory) -> None:
        self.directory = directory
        self.by_text: dict[str, list[Turn]] = {}
        self.by_triple: dict[tuple[str, str, str], Turn] = {}
        self.unindexed: list[Turn] = []
        self.said: set[str] = set()

    def add_message(self, message: Passage) -> Turn:
        speaker, text = self.directory.speaker(message.author), _text(message)
        for twin in self.by_text.get(_squeezed(text), [])[-9:]:
            if (twin.speaker, twin.sent) == (speaker, message.sent) and (text or message.sent):
                return twin  # the same message, filed twice
        turn = Turn(speaker, message.sent, message, whole=True)
        sentences = _sentences(message)
        # A long sentence that someone has already written is a quotation without its marks.
        turn.sentences = [(sentence, sentence in self.said) for sentence in sentences]
        self.said.update(sentence for sentence in sentences if len(sentence) > 2 * _DISTINCTIVE)
        self._remember(turn, text)
        return turn

    def add_history(self, message: Passage, own: Turn, history: list[tuple[Passage, Passage]]) -> None:
        turns, new = {message: own}, set()
        # Oldest first, and the signed before the unsigned, so that shared text goes to its first author.
        for passage, _ in sorted(reversed(history), key=lambda pair: not any(pair[0].author)):
            speaker = self.directory.speaker(passage.author)
            turn = self._known(passage, speaker, message, own)
            if turn is None:
                turn = Turn(speaker, passage.sent, message, whole=False)
                turn.sentences = [(text, passage.marked and not speaker) for text in _sentences(passage)]
                self._remember(turn, _text(passage))
                new.add(passage)
            turns[passage] = turn
        placed = {message: own}
        for passage, outer in history:
            turn = turns[passage]
            if passage in new:
                placed[outer].earlier.append(turn)
            # History is hung only on turns that already have their place.
            placed[passage] = turn if passage in new or turn.carrier is not message else placed[outer]

    def _known(self, passage: Passage, speaker: str, message: Passage, own: Turn) -> Turn | None:
        """The turn that a passage repeats, after adding to the thread whatever else the passage holds."""
        text = _text(passage)
        key = _squeezed(text)
        for turn in reversed(self.by_text.get(key, [])[-50:]):
            same = turn.speaker == speaker or not speaker or not turn.speaker
            if len(key) >= _DISTINCTIVE or (same and (turn.carrier is not message or not speaker)):
                return self._signed(turn, speaker, passage)

        sentences = [sentence for sentence in _sentences(passage) if not _OMISSION.fullmatch(sentence)]
        words = [_words(sentence) for sentence in sentences]
        self._index()
        sources = [[self.by_triple.get(triple) for triple in _triples(some)] for some in words]
        seen = [bool(found) and None not in found for found in sources]
        votes = Counter(
            turn for found, old in zip(sources, seen, strict=True) if old for turn in found if turn
        )
        source = self._source(votes, words, speaker, message)
        if source is None:
            return None
        rest = [
            sentence
            for sentence, some, old in zip(sentences, words, seen, strict=True)
            if not (old if len(some) > 2 else f" {' '.join(some)} " in source.text or not some)
        ]
        if not source.whole:
            source.sentences += [(sentence, not (speaker or source.speaker)) for sentence in rest]
        elif passage.marked:
            source.sentences += [(sentence, True) for sentence in rest]
        else:  # answers typed into the quoted message
            own.sentences += [(sentence, False) for sentence in rest]
        self.by_text.setdefault(key, []).append(source)
        if rest:
            self.by_triple |= {t: source for sentence in rest for t in _triples(_words(sentence))}
            source.text += f"{' '.join(_words(' '.join(rest)))} "
        return self._signed(source, speaker, passage)

    def _source(
        self, votes: Counter[Turn], words: list[list[str]], speaker: str, message: Passage
    ) -> Turn | None:
        """The turn that most of a passage comes from."""
        size = sum(max(len(some) - 2, 0) for some in words)
        for turn, count in votes.most_common(3):
            if speaker and turn.speaker == speaker and turn.carrier is not message and count >= min(6, size):
                if count * 4 >= size or count * 2 >= turn.text.count(" "):
                    return turn
            elif (not speaker or not turn.speaker or count >= 6) and votes.total() >= 0.8 * size:
                return turn
        return None

    def _signed(self, turn: Turn, speaker: str, passage: Passage) -> Turn:
        """Give a turn the author that a second quotation of it names."""
        if speaker and not turn.speaker:
            turn.speaker, turn.sent = speaker, turn.sent or passage.sent
            turn.sentences = [(sentence, False) for sentence, _ in turn.sentences]
        return turn

    def _remember(self, turn: Turn, text: str) -> None:
        turn.text = text
        self.by_text.setdefault(_squeezed(text), []).append(turn)
        self.unindexed.append(turn)

    def _index(self) -> None:
        """Index the new turns by their words. Most threads quote exactly, and never need this."""
        for turn in self.unindexed:
            words = _words(turn.text)
            turn.text = f" {' '.join(words)} "
            for triple in _triples(words):
                self.by_triple.setdefault(triple, turn)
        self.unindexed.clear()


def _text(passage: Passage) -> str:
    return " ".join(line for stretch in passage.stretches for line in stretch)


def _squeezed(text: str) -> str:
    return "".join(text.split())
