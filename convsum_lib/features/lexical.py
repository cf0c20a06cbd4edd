"""The six lexical families of Sandu et al. (2010), counted as pairs of integers and never as strings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from convsum_lib.errors import InputError
from convsum_lib.text import Tokens, tokenize

FAMILIES = ("char_trigram", "word_bigram", "pos_bigram", "word_pair", "pos_pair", "vin")
PAIR_WINDOW = 50
"""The farthest apart that the two words of a pair may be, so that a very long sentence costs linear time."""

_CHARACTER_BITS = 21  # enough for any Unicode code point
_SYMBOL_BITS = 31
_CONTRACTION = re.compile(r"n't$|'.*")


@dataclass(frozen=True)
class Lexical:
    """How often each lexical feature occurs in each sentence, and what is needed to name the features."""

    counts: sparse.csr_array
    family: np.ndarray
    """For each column, the name of its family."""
    codes: np.ndarray
    """For each column, its three characters or its two places in ``symbols``, packed in an integer."""
    symbols: np.ndarray
    """The words, then the part-of-speech tags."""

    def names(self, columns: Iterable[int]) -> list[str]:
        """The columns' features as a person reads them, with ``_`` for a space in a trigram."""
        return [f"{self.family[i]}: {self._spell(self.family[i], int(self.codes[i]))}" for i in columns]

    def _spell(self, family: str, code: int) -> str:
        if family == "char_trigram":
            points = [(code >> _CHARACTER_BITS * place) % 2**_CHARACTER_BITS for place in (2, 1, 0)]
            return "".join(map(chr, points)).replace(" ", "_")
        joint = " … " if family.endswith("pair") else " "
        return joint.join(self.symbols[place] for place in divmod(code, 2**_SYMBOL_BITS))


def lexical_features(texts: Iterable[str], families: Sequence[str] = FAMILIES, min_count: int = 1) -> Lexical:
    """Count the lexical features of sentences. No label is used, and the columns are in spelling order.

    Parameters
    ----------
    texts : iterable of str
        Every sentence that will share the columns.
    families : sequence of str
        Some of ``FAMILIES``. A pair is two words or tags of a sentence, in order; ``vin``, the
        varying-instantiation n-grams, are bigrams of a word and a tag. Only trigrams see punctuation.
    min_count : int
        Leave out what is rarer than this in all the texts. That saves memory and cannot change what a
        ``LexicalSelector`` with the same ``min_count`` keeps, since a part holds no more than the whole.

    Examples
    --------
    >>> lexical = lexical_features(["We agree.", "We do agree."], ["word_pair"])
    >>> lexical.names(range(3))
    ['word_pair: do … agree', 'word_pair: we … agree', 'word_pair: we … do']
    >>> lexical.counts.toarray().tolist()
    [[0.0, 1.0, 0.0], [1.0, 1.0, 1.0]]
    """
    if not families or not set(families) <= set(FAMILIES):
        raise InputError(f"choose lexical families among {', '.join(FAMILIES)}, not {list(families)}")
    texts = texts.tolist() if isinstance(texts, pd.Series) else list(texts)
    tokens = tokenize(texts)
    word_ids, words = pd.factorize(tokens.vocabulary, sort=True)
    tag_ids, tags = pd.factorize(tag_words(tokens.vocabulary), sort=True)
    word, tag = word_ids[tokens.ids], tag_ids[tokens.ids] + len(words)
    occurrences = {
        "char_trigram": _trigrams(texts),
        "word_bigram": _pairs(tokens, [(word, word)], 1),
        "pos_bigram": _pairs(tokens, [(tag, tag)], 1),
        "word_pair": _pairs(tokens, [(word, word)], PAIR_WINDOW),
        "pos_pair": _pairs(tokens, [(tag, tag)], PAIR_WINDOW),
        "vin": _pairs(tokens, [(word, tag), (tag, word)], 1),
    }
    blocks, codes = zip(*(_count(occurrences[name], len(texts), min_count) for name in families), strict=True)
    family = np.repeat(np.array(families, dtype=object), [len(part) for part in codes])
    return Lexical(sparse.hstack(blocks, format="csr"), family, np.concatenate(codes), np.append(words, tags))


def tag_words(words: Iterable[str]) -> np.ndarray:
    """Each lower-case word's Penn Treebank tag, by TextBlob's pattern tagger.

    That tagger looks words up one at a time, so a vocabulary is tagged once and not every sentence.
    A contraction takes the tag of its first part.

    >>> tag_words(["i", "can't", "ship", "on", "friday"]).tolist()
    ['PRP', 'MD', 'NN', 'IN', 'NNP']
    """
    from textblob.en import lexicon, parser

    def spelling(word: str) -> str:
        word = _CONTRACTION.sub("", word) or word
        return word.title() if word == "i" or (word not in lexicon and word.title() in lexicon) else word

    return np.array([tag for _, tag in parser.find_tags([spelling(word) for word in words])], dtype=object)


def _trigrams(texts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The sentence and the code of every three characters in a row, in lower case with single spaces."""
    lines = [" ".join(text.lower().split()) for text in texts]
    points = np.frombuffer("".join(lines).encode("utf-32-le", "replace"), dtype="<u4").astype(np.int64)
    rows = np.repeat(np.arange(len(lines), dtype=np.int32), [len(line) for line in lines])
    codes = (points[:-2] << 2 * _CHARACTER_BITS) | (points[1:-1] << _CHARACTER_BITS) | points[2:]
    inside = rows[:-2] == rows[2:]
    yield rows[2:][inside], codes[inside]


def _pairs(
    tokens: Tokens, kinds: list[tuple[np.ndarray, np.ndarray]], window: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The sentence and the code of every ordered pair of tokens at most ``window`` apart."""
    position = np.arange(len(tokens.ids))
    following = np.minimum(np.cumsum(tokens.lengths)[tokens.rows] - position - 1, window)
    # Token i is repeated once for each partner, and its partners are i + 1, i + 2, ...
    partner = np.arange(following.sum()) + np.repeat(
        position + 1 - (np.cumsum(following) - following), following
    )
    rows = np.repeat(tokens.rows.astype(np.int32), following)
    for first, second in kinds:
        yield rows, np.repeat(first << _SYMBOL_BITS, following) | second[partner]


def _count(
    occurrences: Iterable[tuple[np.ndarray, np.ndarray]], n_rows: int, min_count: int
) -> tuple[sparse.csr_array, np.ndarray]:
    """A family's count matrix and the code of each column."""
    rows, codes = (np.concatenate(part) for part in zip(*occurrences, strict=True))
    ids, distinct = pd.factorize(codes)
    kept = np.flatnonzero(np.bincount(ids) >= min_count)
    kept = kept[np.argsort(distinct[kept])]
    column_of = np.full(len(distinct), -1, dtype=np.int32)
    column_of[kept] = np.arange(len(kept))
    columns = column_of[ids]
    rows, columns = rows[columns >= 0], columns[columns >= 0]
    # By columns first, the rows arrive in order, so repeats are summed and indices sorted without a sort.
    counts = sparse.csc_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(n_rows, len(kept)))
    return counts.tocsr(), distinct[kept]
