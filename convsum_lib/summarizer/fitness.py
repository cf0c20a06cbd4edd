"""What should stay out of a summary whatever its score: scraps, quotations, code and repeats."""

import numpy as np
import pandas as pd

from convsum_lib.features.context import is_quote
from convsum_lib.features.context_rows import first_holder, pair_ids
from convsum_lib.summarizer.phrases import ADDRESS, DANGLING, GREETING, matches, strings
from convsum_lib.text import Tokens

SENTENCE, SCRAP, QUOTE, WORDLESS, NOT_PROSE, BLANK = range(6)

_SIMILAR = 0.6  # the share of its word pairs that a near repeat has in common with one better sentence


def grades(table: pd.DataFrame, tokens: Tokens) -> np.ndarray:
    """How fit each row is to stand in a summary. A conversation draws on the best grade that it has.

    A scrap has under three words or only stop words, or is a greeting or a bare address. The last two grades
    are never drawn on.
    """
    texts, words = strings(table["text"]), tokens.lengths
    content = np.bincount(tokens.rows, tokens.is_content[tokens.ids], len(table))
    scrap = (content == 0) | (words < 3)
    scrap |= matches(texts, GREETING, ~scrap & (words <= 4)) | matches(texts, ADDRESS, ~scrap & (words <= 12))
    blank = words == 0
    blank[blank] = [not text.strip() for text in texts.filter(blank).to_pylist()]
    code = ~table["prose"].to_numpy(dtype=bool) if "prose" in table else np.zeros(len(table), dtype=bool)
    kinds = [blank, code, words == 0, is_quote(table), scrap]
    return np.select(kinds, [BLANK, NOT_PROSE, WORDLESS, QUOTE, SCRAP], SENTENCE)


def unfinished(table: pd.DataFrame, among: np.ndarray) -> np.ndarray:
    """The rows of a mask that lead into the next one, or break off."""
    texts, written = strings(table["text"]), (table["modality"] == "email").to_numpy(dtype=bool)
    return matches(texts, r",\s*$", among & written) | matches(texts, DANGLING, among)


def repeats(tokens: Tokens, conversation: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that add nothing to those before them in ``order``, and those that nearly repeat one."""
    rank, size = np.argsort(order), len(order)
    follows = np.diff(tokens.rows, prepend=-1) == 0
    pairs = pd.util.hash_array(np.where(follows, np.roll(tokens.ids, 1) + 1, 0) << 32 | tokens.ids)
    holder = first_holder(conversation, tokens.rows, pairs, rank)
    borrowed = holder != rank[tokens.rows]
    content = tokens.is_content[tokens.ids]
    telling = content | (np.roll(content, 1) & follows)

    rows = tokens.rows[borrowed & telling]
    sources = pair_ids(rows, holder[borrowed & telling])
    enough = np.bincount(sources)[sources] >= _SIMILAR * np.bincount(tokens.rows, telling, size)[rows]
    similar = np.bincount(rows, enough, size) > 0
    nothing_new = np.bincount(tokens.rows, ~borrowed, size) == 0
    whole = np.zeros(size, dtype=np.uint64)
    np.add.at(whole, tokens.rows, pairs)
    copy = first_holder(conversation, np.arange(size), whole, rank) != rank
    return copy | (nothing_new & similar), nothing_new | similar
