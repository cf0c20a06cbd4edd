"""A conversation as the encoder sees it: word pieces, in windows of neighbouring sentences."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from convsum_lib.conversations import run_ids

WINDOW = 160
"""The most word pieces in a window."""
OPENING = 2
"""The pieces that lead a window: BERT's own, and the modality."""

_SENTENCE = 56  # pieces that are read of a sentence
_CHARACTERS = 600  # no more are needed for those
_LONGEST_WORD = 100


class WordPieces:
    """BERT's uncased tokenizer. Stored models depend on it, and `tokenizers` would bring a hub's client.

    >>> WordPieces(["[UNK]", "ship", "##ped", "cafe", "!"]).split("Shipped café! Xq")
    [1, 2, 3, 4, 0]
    """

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.numbers = {piece: number for number, piece in enumerate(vocabulary)}
        self._of_word = functools.lru_cache(50_000)(self._longest_first)

    def split(self, text: str) -> list[int]:
        """The numbers of a text's pieces."""
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
        return [piece for word in re.findall(r"[^\W_]+|\S", plain) for piece in self._of_word(word)]

    def _longest_first(self, word: str) -> list[int]:
        pieces, prefix = [], ""
        while 0 < len(word) <= _LONGEST_WORD:
            end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self.numbers), 0)
            if not end:
                break
            pieces.append(self.numbers[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return [self.numbers["[UNK]"]] if word else pieces


class Windows:
    """The sentences of a completed table that has each conversation's rows together."""

    def __init__(self, table: pd.DataFrame, tokenizer: WordPieces) -> None:
        self.conversation, self._numbers = run_ids(table["conversation"]), tokenizer.numbers
        turn = run_ids(self.conversation, table["turn"], table["speaker"])
        begins = np.diff(turn, prepend=-1) + np.diff(self.conversation, prepend=-1)
        marks = [self._named("[SEP]"), self._named("[SEP]", "-"), self._named("[SEP]", "#")]
        self.pieces = [
            marks[kind] + tokenizer.split(text[:_CHARACTERS])[:_SENTENCE]
            for text, kind in zip(table["text"].tolist(), begins.tolist(), strict=True)
        ]
        """Each sentence's, after a mark that says whether it begins a turn or the conversation."""
        self.sizes = np.array([len(pieces) for pieces in self.pieces], dtype=int)
        self._modality = table["modality"].to_numpy(object)

    def cut(self, random: np.random.Generator | None = None) -> Iterator[range]:
        """The rows of each window. With ``random``, a long conversation's first window is shorter."""
        totals, conversation = np.bincount(self.conversation, self.sizes), self.conversation.tolist()
        start = room = 0
        for row, size in enumerate(self.sizes.tolist()):
            begins = not row or conversation[row] != conversation[row - 1]
            if begins or size > room:
                if row:
                    yield range(start, row)
                start, room = row, WINDOW
                if random and begins and totals[conversation[row]] > WINDOW:
                    room = int(random.integers(WINDOW // 2, WINDOW))
            room -= size
        if conversation:
            yield range(start, len(conversation))

    def ids(self, rows: range) -> list[int]:
        """The encoder's input for a window."""
        opening = self._named("[CLS]", self._modality[rows.start])
        return opening + [piece for row in rows for piece in self.pieces[row]]

    def _named(self, *pieces: str) -> list[int]:
        return [self._numbers[piece] for piece in pieces]
