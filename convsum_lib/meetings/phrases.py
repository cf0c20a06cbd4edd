"""A heading for each topic of a meeting: the noun phrases that it uses and the other topics do not."""

import re
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete, run_ids
from convsum_lib.meetings.noun_phrases import mentions

PHRASES = 3
"""The most phrases in a heading."""

_VAGUE = frozenset(
    """answer area case chance course day difference end example fact folk half hand hour idea issue kind
    matter meeting minute moment month morning name need number order part people person place point problem
    question reason rest sense side sort start term time today tomorrow top type use way week while work
    year yesterday""".split()  # noqa: SIM905
)
"""Nouns that any topic uses, which name none without another word."""

Phrase = tuple[str, ...]


def topic_headings(table: pd.DataFrame) -> pd.Series:
    """For each row, the heading of its ``topic``; empty where the topic has no phrase to show.

    No phrase heads two topics of a conversation. Without a ``topic`` column, a conversation is one topic.

    >>> text = ["Um, the battery life is short.", "So, battery life.", "Next, the office party."]
    >>> topic_headings(pd.DataFrame({"text": text, "topic": [0, 0, 1]})).tolist()
    ['Battery life', 'Battery life', 'Office party']
    """
    table = complete(table)
    texts, speakers, topics = table.reindex(columns=["text", "speaker", "topic"]).to_numpy(dtype=object).T
    headings = np.full(len(table), "", dtype=object)
    for rows in table.groupby("conversation", sort=False).indices.values():
        numbers = run_ids(topics[rows])
        parts = np.split(texts[rows], np.flatnonzero(np.diff(numbers)) + 1)
        names = {_singular(name) for name in re.findall(r"\w+", " ".join(set(speakers[rows])))}
        headings[rows] = np.array(_headings([" . ".join(part) for part in parts], names), object)[numbers]
    return pd.Series(headings, table.index, dtype="str", name="heading")


def _headings(texts: list[str], names: set[str]) -> list[str]:
    """Give each phrase, best first, to the topic where it scores most and still has room."""
    ranked, spellings = _ranked_phrases(texts, names)
    chosen: list[list[Phrase]] = [[] for _ in texts]
    taken, best = set(), [0.0] * len(texts)
    for score, topic, phrase in ranked:
        overlaps = any(word in other for other in chosen[topic] for word in phrase)
        if phrase in taken or overlaps or len(chosen[topic]) == PHRASES or score < best[topic] / 4:
            continue
        chosen[topic].append(phrase)
        taken.add(phrase)
        best[topic] = max(best[topic], score)
    lines = [", ".join(spellings[phrase].most_common(1)[0][0] for phrase in phrases) for phrases in chosen]
    return [line[0].upper() + line[1:] if line[:2].islower() else line for line in lines]


def _ranked_phrases(
    texts: list[str], names: set[str]
) -> tuple[list[tuple[float, int, Phrase]], dict[Phrase, Counter[str]]]:
    """Each phrase's score in each topic, best first, and the ways that it was written."""
    uses: defaultdict[Phrase, defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    spellings: defaultdict[Phrase, Counter[str]] = defaultdict(Counter)
    for topic, text in enumerate(texts):
        for words, weight in mentions(text):
            phrase = tuple(map(_singular, words))
            if names.isdisjoint(phrase):
                uses[phrase][topic].append(weight)
                spellings[phrase][" ".join(words)] += 1
    ranked = []
    for phrase, by_topic in uses.items():
        everywhere = sum(map(len, by_topic.values()))
        telling = sum(0.4 if word in _VAGUE else min(len(word) / 6, 1) for word in phrase)
        if phrase[-1] in _VAGUE:
            telling *= 0.6 if len(phrase) > 1 else 0
        for topic, weights in by_topic.items():
            repeated = 1 if len(weights) > 1 else 0.4
            score = np.log1p(sum(weights)) * (len(weights) / everywhere) ** 0.5 * telling**0.8 * repeated
            if score:
                ranked.append((score, topic, phrase))
    return sorted(ranked, reverse=True), spellings


def _singular(word: str) -> str:
    """The word in lower case and without a plural ending."""
    word = word.lower()
    return (
        word[:-3] + "y" if word.endswith("ies") else word if word.endswith("ss") else word.removesuffix("s")
    )
