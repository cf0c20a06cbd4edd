"""The six lexical families of Sandu et al. (2010), counted by scikit-learn's ``CountVectorizer``."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from convsum_lib.errors import InputError
from convsum_lib.text import tokenize

PAIR_WINDOW = 50
"""The farthest apart that the two words of a pair may be, so that a very long sentence costs linear time."""

_CONTRACTION = re.compile(r"n't$|'.*")
_MARK = re.compile(r"([^\w\s'\u2019])")


def _bigrams(first: list[str], second: list[str]) -> list[str]:
    return [f"{a} {b}" for a, b in zip(first, second[1:], strict=False)]


def _pairs(tokens: list[str]) -> list[str]:
    return [f"{a} … {b}" for i, a in enumerate(tokens, 1) for b in tokens[i : i + PAIR_WINDOW]]


# From a sentence's characters, words and tags to its features.
_ANALYZERS: dict[str, Callable[[str, list[str], list[str]], list[str]]] = {
    "char_trigram": lambda line, words, tags: [line[i : i + 3] for i in range(len(line) - 2)],
    "word_bigram": lambda line, words, tags: _bigrams(words, words),
    "pos_bigram": lambda line, words, tags: _bigrams(tags, tags),
    "word_pair": lambda line, words, tags: _pairs(words),
    "pos_pair": lambda line, words, tags: _pairs(tags),
    "vin": lambda line, words, tags: _bigrams(words, tags) + _bigrams(tags, words),
}
FAMILIES = tuple(_ANALYZERS)


@dataclass(frozen=True)
class Lexical:
    """How often each lexical feature occurs in each sentence."""

    counts: sparse.csr_array
    family: np.ndarray
    """For each column, the name of its family."""
    ngrams: np.ndarray
    """For each column, its characters, words or tags."""

    def names(self, columns: Iterable[int]) -> list[str]:
        """The columns' features as a person reads them, with ``_`` for a space in a trigram."""
        return [
            f"{family}: {ngram.replace(' ', '_') if family == 'char_trigram' else ngram}"
            for family, ngram in ((self.family[i], self.ngrams[i]) for i in columns)
        ]


def lexical_features(
    texts: Iterable[str], families: Sequence[str] = FAMILIES, min_count: int = 1, punctuation: bool = False
) -> Lexical:
    """Count the lexical features of sentences. No label is used, and the columns are in spelling order.

    Parameters
    ----------
    texts : iterable of str
        Every sentence that will share the columns.
    families : sequence of str
        Some of ``FAMILIES``. A pair is two words or tags of a sentence, in order; ``vin``, the
        varying-instantiation n-grams, are bigrams of a word and a tag.
    min_count : int
        Leave out what is rarer than this in all the texts. That saves memory and cannot change what a
        ``LexicalSelector`` with the same ``min_count`` keeps, since a part holds no more than the whole.
    punctuation : bool
        Count each punctuation mark as a word. Otherwise only the trigrams see punctuation.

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
    lines = [" ".join(text.lower().split()) for text in texts]
    words = _words_and_marks(lines) if punctuation else _words(lines)
    vocabulary = sorted(set(chain.from_iterable(words)))
    tag = dict(zip(vocabulary, tag_words(vocabulary), strict=True))
    sentences = [(line, own, [tag[word] for word in own]) for line, own in zip(lines, words, strict=True)]
    blocks, ngrams = zip(*(_count(sentences, name, min_count) for name in families), strict=True)
    family = np.repeat(np.array(families, dtype=object), [len(part) for part in ngrams])
    return Lexical(sparse.hstack(blocks, format="csr"), family, np.concatenate(ngrams))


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


def _words(texts: list[str]) -> list[list[str]]:
    tokens = tokenize(texts)
    words, ends = tokens.vocabulary[tokens.ids].tolist(), np.cumsum(tokens.lengths).tolist()
    return [words[end - length : end] for end, length in zip(ends, tokens.lengths.tolist(), strict=True)]


def _words_and_marks(texts: list[str]) -> list[list[str]]:
    """The words of ``_words``, with each mark in its place among them."""
    pieces = [_MARK.split(text) for text in texts]
    words = iter(_words(list(chain.from_iterable(pieces))))
    return [[token for piece in own for token in next(words) or _MARK.findall(piece)] for own in pieces]


def _count(
    sentences: list[tuple[str, list[str], list[str]]], family: str, min_count: int
) -> tuple[sparse.csr_array, np.ndarray]:
    """A family's count matrix, and the n-gram of each column."""
    analyze = _ANALYZERS[family]
    if not any(analyze(*sentence) for sentence in sentences):  # which CountVectorizer refuses
        return sparse.csr_array((len(sentences), 0), dtype=np.float32), np.array([], dtype=object)
    vectorizer = CountVectorizer(analyzer=lambda sentence: analyze(*sentence), dtype=np.float32)
    counts = sparse.csr_array(vectorizer.fit_transform(sentences))
    frequent = counts.sum(axis=0) >= min_count
    return counts[:, frequent], vectorizer.get_feature_names_out()[frequent]
