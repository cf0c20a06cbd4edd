"""Table 1 the plain way: liblinear for every fit, pivot and round, and n-grams made as Python strings."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from convsum_lib.features.lexical import PAIR_WINDOW, tag_words
from convsum_lib.parameters.adaptation import Classifier, Representation, Structural

CLASSIFIER = Classifier(classifier="liblinear")
"""It cannot resume a fit, so self-training starts from scratch in each round."""

STRUCTURAL = Structural(pivot_solver="liblinear")

_WORD = re.compile(r"\w+(?:'\w+)*")


def lexical_counts(table: pd.DataFrame, rows: np.ndarray) -> Any:
    """The counts that ``lexical_features`` gives, with the columns in another order."""
    counts = CountVectorizer(analyzer=ngrams, dtype=np.float32).fit_transform(table["text"].iloc[rows])
    counts = sparse.csr_array(counts)
    return counts[:, counts.sum(axis=0) >= Representation().min_count]


def ngrams(text: str) -> Iterator[str]:
    """A sentence's features of all six families."""
    line = " ".join(text.lower().split())
    words = _WORD.findall(line.replace("\u2019", "'"))
    tags = [_tag(word) for word in words]
    for i in range(len(line) - 2):
        yield f"1 {line[i : i + 3]}"
    for i in range(len(words) - 1):
        yield f"2 {words[i]} {words[i + 1]}"
        yield f"3 {tags[i]} {tags[i + 1]}"
        for j in range(i + 1, min(i + 1 + PAIR_WINDOW, len(words))):
            yield f"4 {words[i]} {words[j]}"
            yield f"5 {tags[i]} {tags[j]}"
        yield f"6 {words[i]} {tags[i + 1]}"
        yield f"7 {tags[i]} {words[i + 1]}"


@cache
def _tag(word: str) -> str:
    return str(tag_words([word])[0])
