"""Sentences as arrays of word ids, so that features are array arithmetic."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

# Chinese and Japanese put no spaces between words, so each of their characters is a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD_OR_BREAK = re.compile(rf"[^\W{_UNSPACED}]+(?:'\w+)*|[\n{_UNSPACED}]")

STOP_WORDS = frozenset(
    """a about above actually after again ah all also am an and any anything are aren't as at be because been
    before being below between both but by can can't cause could couldn't did didn't do does doesn't doing
    don't down during each eh else er even few for from further get go going gonna got had has hasn't have
    haven't having he he's her here him his hmm how huh i i'd i'll i'm i've if in into is isn't it it'll it's
    its just kay kind know let's like many may maybe me mean might mm more most much must my no nor not now of
    off oh ok okay on once one only or other our out over own quite really right same say see shall she she's
    should so some something sort still such than that that's the their them then there there's these they
    they'd they'll they're they've thing things think this those though through to too uh um under until up us
    very wanna was wasn't we we'd we'll we're we've well were what what's when where whether which while who
    whom why will with won't would wouldn't yeah yep yes yet you you'd you'll you're you've your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Tokens:
    """The lower-case words of many sentences, end to end."""

    ids: np.ndarray
    """For each token, its place in ``vocabulary``."""
    lengths: np.ndarray
    """For each sentence, how many tokens it has."""
    vocabulary: np.ndarray
    """The distinct words."""

    @cached_property
    def rows(self) -> np.ndarray:
        """For each token, the sentence that holds it."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each word of the vocabulary, whether it is not a stop word."""
        return np.array([word not in STOP_WORDS for word in self.vocabulary], dtype=bool)


def tokenize(texts: Iterable[str]) -> Tokens:
    """Split sentences into lower-case words, in one pass over all of them.

    >>> tokens = tokenize(["We can't ship.", "...", "Ship it!"])
    >>> tokens.vocabulary[tokens.ids].tolist(), tokens.lengths.tolist()
    (['we', "can't", 'ship', 'ship', 'it'], [3, 0, 2])
    """
    lines = "\n".join(["", *(text.replace("\n", " ") for text in _as_list(texts)), ""])
    found = _WORD_OR_BREAK.findall(unicodedata.normalize("NFC", lines).lower().replace("\u2019", "'"))
    codes, vocabulary = pd.factorize(np.array(found, dtype=object))  # the line break is word 0
    return Tokens(codes[codes > 0] - 1, np.diff(np.flatnonzero(codes == 0)) - 1, vocabulary[1:])


def word_counts(texts: Iterable[str]) -> np.ndarray:
    """Each sentence's words as a reader counts them, between spaces: the unit of every word budget."""
    return np.array([len(text.split()) for text in _as_list(texts)], dtype=np.int64)


def has_quote_mark(texts: pd.Series) -> np.ndarray:
    """Which sentences start with ``>``, white space aside."""
    return texts.str.lstrip().str.startswith(">").to_numpy(dtype=bool)


def _as_list(texts: Iterable[str]) -> list[str]:
    # Looping over a pandas string column is many times slower than converting it at once.
    return texts.tolist() if isinstance(texts, pd.Series) else list(texts)
