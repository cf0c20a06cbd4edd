"""A conversation as the encoder sees it: word pieces, in windows of neighbouring sentences."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from convsum_lib.conversations import run_ids

if TYPE_CHECKING:
    from tokenizers import Tokenizer

WINDOW = 160
"""The most word pieces in a window."""
OPENING = 2
"""The pieces that lead a window: BERT's own, and the modality."""

_SENTENCE = 56  # pieces that are read of a sentence
_CHARACTERS = 600  # no more are needed for those


def word_pieces(vocabulary: Sequence[str]) -> "Tokenizer":
    """BERT's uncased tokenizer. It has no special tokens, so a user's "[SEP]" is only text."""
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    tokenizer = Tokenizer(models.WordPiece({piece: number for number, piece in enumerate(vocabulary)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


class Windows:
    """The sentences of a completed table that has each conversation's rows together."""

    def __init__(self, table: pd.DataFrame, tokenizer: "Tokenizer") -> None:
        self.conversation = run_ids(table["conversation"])
        turn = run_ids(self.conversation, table["turn"], table["speaker"])
        begins = sum(np.diff(ids, prepend=-1) > 0 for ids in (turn, self.conversation))
        start, sentence, new_turn, first = map(tokenizer.token_to_id, ("[CLS]", "[SEP]", "-", "#"))
        marks = [sentence], [sentence, new_turn], [sentence, first]
        self.pieces = [
            marks[kind] + tokenizer.encode(text[:_CHARACTERS]).ids[:_SENTENCE]
            for text, kind in zip(table["text"].tolist(), np.asarray(begins).tolist(), strict=True)
        ]
        """Each sentence's, after a mark that says whether it begins a turn or the conversation."""
        self.sizes = np.array([len(pieces) for pieces in self.pieces], dtype=int)
        self._openings = {kind: [start, tokenizer.token_to_id(kind)] for kind in table["modality"].unique()}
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
                shifted = random is not None and begins and totals[conversation[row]] > WINDOW
                start, room = row, int(random.integers(WINDOW // 2, WINDOW)) if random and shifted else WINDOW
            room -= size
        if conversation:
            yield range(start, len(conversation))

    def ids(self, rows: range) -> list[int]:
        """The encoder's input for a window."""
        opening = self._openings[self._modality[rows.start]]
        return opening + [piece for row in rows for piece in self.pieces[row]]
