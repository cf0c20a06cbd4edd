"""The bundled sample: model-written, model-labelled conversations with the published corpora's columns."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from convsum_lib.conversations import UNKNOWN, complete
from convsum_lib.errors import InputError
from convsum_lib.files import bundled
from convsum_lib.text import has_quote_mark, word_counts

_FILES = {"ami": "meetings", "icsi": "meetings", "bc3": "threads", "enron": "unlabeled"}
_FILES |= {"calls": "meetings", "committees": "meetings", "w3c": "threads"}
_PICKS = ["annotator_1", "annotator_2", "annotator_3"]
_SEED = 0


def load_sample(name: str) -> pd.DataFrame:
    """The sample's stand-in for a corpus. The same five meetings stand for every corpus of meetings.

    >>> load_sample("bc3").conversation.nunique()
    10
    """
    tables = []
    for number, (conversation, fields, lines) in enumerate(_conversations(name)):
        if _FILES[name] == "meetings":
            table = _meeting(lines, np.random.default_rng([_SEED, number]))
        else:
            table = _thread(lines, labelled=name != "enron").assign(title=fields["title"])
        table.insert(0, "conversation", conversation)
        tables.append(table.assign(group=conversation))
    return complete(pd.concat(tables, ignore_index=True))


def sample_abstracts(name: str) -> pd.DataFrame:
    """One model-written abstract for each labelled conversation."""
    rows = [
        (conversation, "model", fields["abstract"])
        for conversation, fields, _ in _conversations(name)
        if "abstract" in fields
    ]
    return pd.DataFrame(rows, columns=["conversation", "annotator", "text"], dtype="str")


def _conversations(name: str) -> Iterator[tuple[str, dict[str, str], pd.DataFrame]]:
    """Each conversation's name, its ``key: value`` fields, and its lines under their ``--`` headings."""
    if name not in _FILES:
        raise InputError(f"no corpus {name!r}; there are {', '.join(_FILES)}")
    text = (bundled("data") / "sample" / f"{_FILES[name]}.txt").read_text(encoding="utf-8")
    for block in text.split("\n== ")[1:]:
        (conversation, *fields), *parts = (part.splitlines() for part in block.strip().split("\n-- "))
        rows = [(number, heading, line) for number, (heading, *lines) in enumerate(parts) for line in lines]
        lines = pd.DataFrame(rows, columns=["part", "heading", "line"])
        yield conversation, dict(re.findall(r"(\w+): (.*)", "\n".join(fields))), lines


def _thread(lines: pd.DataFrame, labelled: bool) -> pd.DataFrame:
    sender = lines["heading"].str.split(" | ", regex=False, expand=True)
    text = lines["line"].str[len(_PICKS) + 1 :] if labelled else lines["line"]
    table = pd.DataFrame(
        {
            "speaker": sender[0],
            "turn": lines["part"],
            "text": text,
            "modality": "email",
            "start": pd.to_datetime(sender[1]),
            "quoted": has_quote_mark(text),
            "label": UNKNOWN,
        }
    )
    if labelled:
        for place, column in enumerate(_PICKS):
            table[column] = (lines["line"].str[place] != ".").astype(np.int8)
        table["votes"] = table[_PICKS].mean(axis=1)
        table["label"] = table["votes"] > 0.5
    return table


def _meeting(lines: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Times and prosody are drawn from each utterance's length and place, never from its label."""
    table = lines["line"].str.extract(r". (?P<speaker>\w+): (?P<text>.*)")
    words, size = word_counts(table["text"]), len(table)
    seconds = 0.3 * words * random.lognormal(0, 0.2, size)
    pauses = random.exponential(0.4, size) + (lines["part"].diff() > 0) * random.uniform(0.5, 3, size)
    end = np.cumsum(pauses + seconds)
    mark = lines["line"].str[0]
    picked, outcome = mark != ".", mark.map({"d": "decision", "a": "action"}) + mark.index.astype(str)
    table = table.assign(
        modality="meeting",
        start=(end - seconds).round(2),
        end=end.round(2),
        label=picked,
        votes=picked.astype(float),
        outcomes=outcome.fillna(""),
        topic=lines["part"],
        topic_kind="talk",
        corpus_topic=lines["part"],
    )
    for measure, spread in (("pitch", 0.1), ("intensity", 0.25)):  # 1 is the speaker's usual level
        per_word = pd.Series(random.lognormal(0, spread, words.sum())).groupby(np.arange(size).repeat(words))
        for statistic in ("min", "max", "mean"):
            table[f"{measure}_{statistic}"] = per_word.agg(statistic)
    return table
