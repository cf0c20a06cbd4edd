"""Features from where a sentence's content words occur in the rest of its conversation."""

import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import Runs, gather, pair_ids
from convsum_lib.text import Tokens, tokenize

_STEM = 5
"""Words that share their first letters are one term: a stemmer for any alphabet, at no cost."""
_NEAR, _FAR = 6, 40


def term_features(
    table: pd.DataFrame, tokens: Tokens, conversation: Runs, speaker: np.ndarray, turn: Runs
) -> dict[str, np.ndarray]:
    """How central, new and lasting each sentence's terms are, and whether the title and others use them."""
    stems, spellings = pd.factorize(_stems(tokens))
    content = tokens.is_content[tokens.ids]
    row, stem = tokens.rows[content], stems[tokens.ids[content]]
    order, _ = gather(term := pair_ids(conversation.ids[row], stem))
    row, stem, term = row[order], stem[order], term[order]
    once = (np.diff(term, prepend=-1) != 0) | (np.diff(row, prepend=-1) != 0)
    # From here there is one entry for each term of each sentence, and a run of entries for each term.
    row, stem, uses = row[once], stem[once], Runs(term[once])

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(row, values, len(table))

    terms = np.maximum(total(np.ones(len(row))), 1)
    others, later = np.log(uses.size), np.log(uses.size - uses.place)
    since, until = row - uses.shifted(row, -1, -np.inf), uses.shifted(row, 1, np.inf) - row
    burst = sum(uses.shifted(row, by, np.inf) - row <= _FAR for by in range(1, 5))
    rarity = np.log1p(conversation.size[row] / uses.size)
    weight = others * rarity
    centrality = total(weight) / np.sqrt(terms)
    centrality /= np.maximum(conversation.total(centrality) / conversation.size, 1e-9)
    voices = uses.total(np.diff(np.maximum.accumulate(pair_ids(uses.ids, speaker[row])), prepend=-1))
    answered = (until <= 2 * _NEAR) & (uses.shifted(speaker[row], 1, -1) != speaker[row])
    in_title = _in_title(table, conversation, row, stem, spellings)
    return {
        "topic.centrality": centrality,
        "topic.cosine": _cosine(tokens, conversation),
        "topic.weight": np.log1p(total(weight)),
        "topic.frequency": total(others) / terms,
        "topic.unique": total(uses.size == 1) / terms,
        "topic.new": total(uses.place == 0) / terms,
        "topic.introduces": np.log1p(total((uses.place == 0) * later)),
        "topic.lasting": total(later - np.log1p(uses.place)) / terms,
        "topic.opens": np.log1p(total((since > _FAR) * burst)),
        "topic.fresh": np.log1p(total(since > _FAR)),
        "topic.continues": total((since <= _NEAR) * rarity) / terms,
        "topic.continued": np.log1p(total((until <= _NEAR) * rarity)),
        "topic.closes": np.log1p(total((since <= _FAR) & (until > _FAR))),
        "title.words": np.log1p(total(in_title)),
        "title.share": total(in_title) / terms,
        "speakers.voices": np.log1p(total(np.log(voices))),
        "speakers.shared": total(voices > 1) / terms,
        "speakers.taken_up": np.log1p(total(answered * rarity)),
        "speakers.opening_terms": total((turn.first == conversation.first)[row[uses.first]] & (uses.size > 1))
        / terms,
    }


def _cosine(tokens: Tokens, conversation: Runs) -> np.ndarray:
    """The cosine between the set of a sentence's words, stop words too, and the rest's word counts."""
    word = pair_ids(conversation.ids[tokens.rows], tokens.ids)
    once = ~pd.Index(word * len(tokens.lengths) + tokens.rows).duplicated()
    word, row, size = word[once], tokens.rows[once], len(tokens.lengths)
    count = np.bincount(word)[word]
    weight = np.log(count)
    length = conversation.total(np.bincount(row, weight**2 / count, size)) * np.bincount(row, minlength=size)
    return np.bincount(row, weight, size) / np.sqrt(np.maximum(length, 1))


def _stems(tokens: Tokens) -> np.ndarray:
    return np.array([word[:_STEM].rstrip("s") for word in tokens.vocabulary], dtype=object)


def _in_title(
    table: pd.DataFrame, conversation: Runs, row: np.ndarray, stem: np.ndarray, spellings: np.ndarray
) -> np.ndarray:
    """For each entry, whether its thread's subject holds the term. A meeting's title is only a file name."""
    if "title" not in table:
        return np.zeros(len(row))
    firsts = table[["title", "modality"]].iloc[np.flatnonzero(conversation.place == 0)]
    titles = tokenize(firsts["title"].astype("string").where(firsts["modality"] == "email").fillna(""))
    title_stem = pd.Index(spellings).get_indexer(_stems(titles))[titles.ids]
    wanted = (titles.rows * len(spellings) + title_stem)[title_stem >= 0]
    return pd.Index(conversation.ids[row] * len(spellings) + stem).isin(wanted).astype(float)
