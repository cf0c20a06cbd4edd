"""sumy's summarizers, where the extra ``peers`` is installed."""

import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from convsum_lib.parallel import run_tasks
from convsum_lib.text import tokenize

PEERS = {
    "lexrank": ("lex_rank", "LexRankSummarizer"),
    "textrank": ("text_rank", "TextRankSummarizer"),
    "luhn": ("luhn", "LuhnSummarizer"),
    "lsa": ("lsa", "LsaSummarizer"),
}


def installed() -> bool:
    """Whether sumy is there."""
    return find_spec("sumy") is not None


def sumy(table: pd.DataFrame, names: Sequence[str] = tuple(PEERS)) -> pd.DataFrame:
    """A system for ``evaluate``, with a variant for each peer: its ranks from 0 to 1 in each conversation."""
    rows = list(table.groupby("conversation", sort=False).indices.values())
    tasks = [(table["text"].iloc[part].tolist(), names) for part in rows]
    found = zip(run_tasks(_ranks, tasks, "sumy"), rows, strict=True)
    return pd.concat([ranks.set_axis(part) for ranks, part in found]).sort_index()


def _ranks(texts: list[str], names: Sequence[str]) -> pd.DataFrame:
    found = {}
    for name in names:
        # LSA warns of every meeting that has more sentences than distinct words.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            try:
                found[name] = ratings(peer(name), texts)
            except np.linalg.LinAlgError:  # LAPACK's SVD fails on a rare matrix; LSA is blind to row order
                found[name] = ratings(peer(name), texts[::-1])[::-1]
    return pd.DataFrame(found).rank(pct=True)


def peer(name: str) -> Any:
    """A summarizer as sumy's manual sets it up for English: with its stemmer and its stop words."""
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    module, kind = PEERS[name]
    summarizer = getattr(import_module(f"sumy.summarizers.{module}"), kind)(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return summarizer


def ratings(summarizer: Any, texts: list[str]) -> np.ndarray:
    """The rating that a sumy summarizer gives each sentence."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

    tokens = tokenize(texts)
    words = np.split(tokens.vocabulary[tokens.ids], np.cumsum(tokens.lengths)[:-1])
    sentences = [Sentence(text, _Words(tuple(found))) for text, found in zip(texts, words, strict=True)]
    rated = np.zeros(len(texts))

    def record(ranked: list[Any]) -> list[Any]:  # sumy shows its ratings only to what counts the summary
        rated[[info.order for info in ranked]] = [info.rating for info in ranked]
        return ranked[:1]

    summarizer(ObjectDocumentModel([Paragraph(sentences)]), record)
    return rated


class _Words:
    """Stands in for sumy's tokenizer, which needs a download from NLTK and is slower than ours."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words

    def to_words(self, _sentence: str) -> tuple[str, ...]:
        return self.words
