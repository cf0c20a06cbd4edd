"""Several conversations in one document. Its index comes first, but is known last."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from convsum_lib.display.outline import Outline, counted

_OUTCOMES = {"decision": "decision", "action": "action", "question": "open question"}
_PIECE = 1 << 20


class Entry(NamedTuple):
    """A conversation in the index."""

    number: int
    title: str
    extent: str
    outcomes: str


def index_first(
    conversations: Iterable[Outline],
    body: Callable[[Iterable[Outline]], Iterable[str]],
    document: Callable[[list[Entry], Iterator[str]], Iterable[str]],
) -> Iterator[str]:
    """The ``document`` of the index and the ``body``, in pieces. Only the index is ever held whole.

    The conversations whose summaries hold a decision, an action or an open question lead the index.
    """
    entries: list[Entry] = []

    def listed() -> Iterator[Outline]:
        for number, outline in enumerate(conversations, 1):
            roles = [sentence.role for sentence in outline.summary]
            outcomes = filter(None, (counted(roles.count(role), noun) for role, noun in _OUTCOMES.items()))
            entries.append(Entry(number, outline.title, outline.extent, ", ".join(outcomes)))
            yield outline

    # A long body waits in a file that only this process can open, and that goes when the process does.
    with tempfile.SpooledTemporaryFile(
        _PIECE, "w+", encoding="utf-8", newline="", errors="surrogatepass"
    ) as waiting:
        for piece in body(listed()):
            waiting.write(piece)
        waiting.seek(0)
        entries.sort(key=lambda entry: not entry.outcomes)
        yield from document(entries, iter(lambda: waiting.read(_PIECE), ""))
