"""What should stay out of a summary whatever its score: scraps, quotations, code and repeats."""

import numpy as np
import pandas as pd

from convsum_lib.features.context import is_quote
from convsum_lib.features.context_rows import first_holder, ngram_hashes, pair_ids
from convsum_lib.text import Tokens

SENTENCE, SCRAP, QUOTE, NOT_PROSE, WORDLESS, BLANK = range(6)

_SIMILAR = 0.6  # the share of its word pairs that a near repeat has in common with one better sentence
_GREETING = r"(?i)^\W*(?:hi|hello|dear|hey|(?:many )?thanks|thank you|(?:\w+ )?(?:regards|wishes)|cheers)\b"
_ADDRESS = r"^\s*\S+@\S+\s*$"
_DANGLING = r"(?i)\b(?:uh|um|so|that|and|but|or|the|a|an|which|because|if|of|to|is|like|with|for)[,\s]*$"


def grades(table: pd.DataFrame, tokens: Tokens) -> np.ndarray:
    """How fit each row is to stand in a summary. A conversation draws on the best grade that it has.

    A scrap has under three words or only stop words, or is a greeting or a bare address.
    """
    content = np.bincount(tokens.rows, tokens.is_content[tokens.ids], len(table))
    greeting = _matches(table, _GREETING) & (tokens.lengths <= 4)
    scrap = (content == 0) | (tokens.lengths < 3) | greeting | _matches(table, _ADDRESS)
    kinds = [
        (table["text"].str.strip() == "").to_numpy(dtype=bool),
        tokens.lengths == 0,
        ~table["prose"].to_numpy(dtype=bool) if "prose" in table else np.zeros(len(table), dtype=bool),
        is_quote(table),
        scrap,
    ]
    return np.select(kinds, [BLANK, WORDLESS, NOT_PROSE, QUOTE, SCRAP], SENTENCE)


def unfinished(table: pd.DataFrame) -> np.ndarray:
    """The rows that lead into the next one, or break off."""
    in_mail = (table["modality"] == "email").to_numpy(dtype=bool) & _matches(table, r",\s*$")
    return in_mail | _matches(table, r":\s*$") | _matches(table, _DANGLING)


def repeats(tokens: Tokens, conversation: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that add nothing to those before them in ``order``, and those that nearly repeat one."""
    rank, size = np.argsort(order), len(order)
    pairs = ngram_hashes(tokens, 2)[1]
    holder = first_holder(conversation, tokens.rows, pairs, rank)
    borrowed = holder != rank[tokens.rows]
    content = tokens.is_content[tokens.ids]
    telling = content | (np.roll(content, 1) & (np.diff(tokens.rows, prepend=-1) == 0))

    rows = tokens.rows[borrowed & telling]
    sources = pair_ids(rows, holder[borrowed & telling])
    enough = np.bincount(sources)[sources] >= _SIMILAR * np.bincount(tokens.rows, telling, size)[rows]
    similar = np.bincount(rows, enough, size) > 0
    nothing_new = np.bincount(tokens.rows, ~borrowed, size) == 0
    whole = np.zeros(size, dtype=np.uint64)
    np.add.at(whole, tokens.rows, pairs)
    copy = first_holder(conversation, np.arange(size), whole, rank) != rank
    return copy | (nothing_new & similar), nothing_new | similar


def _matches(table: pd.DataFrame, pattern: str) -> np.ndarray:
    return table["text"].str.contains(pattern).to_numpy(dtype=bool)
