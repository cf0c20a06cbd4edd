"""The meetings that the segmenter learns from, and those that it is tested on."""

from pathlib import Path

import numpy as np
import pandas as pd

from convsum_lib import corpora
from convsum_lib.meetings.topic_training import storable, train_segmenter
from convsum_lib.meetings.topics import SHIPPED_SEGMENTER
from convsum_lib.model_file import save_model

_COLUMNS = ["corpus", "conversation", "group", "speaker", "start", "end", "text", "topic"]


def topic_meetings(collection: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The meetings to train on, and those to test on: Galley's ICSI meetings and AMI's test set.

    The other ICSI meetings train with the corpus's own top-level topics. The sample leaves none to train.
    """
    if collection == "sample":
        test = pd.concat([_end_to_end(number) for number in range(6)], ignore_index=True)
        return test[_COLUMNS].head(0), test[_COLUMNS]
    icsi, ami = (corpora.load(name, collection).assign(corpus=name) for name in ("icsi", "ami"))
    galley = icsi["topic"].notna().groupby(icsi["conversation"]).transform("any")
    ami = ami.dropna(subset="topic")
    test = pd.concat([icsi[galley], ami[ami["conversation"].isin(corpora.test_set("ami", collection))]])
    train = pd.concat([icsi.assign(topic=icsi["corpus_topic"]), ami])
    train = train[~train["conversation"].isin(test["conversation"])]
    return train[_COLUMNS].reset_index(drop=True), test[_COLUMNS].reset_index(drop=True)


def _end_to_end(number: int) -> pd.DataFrame:
    """The sample's meetings in some order, each as one topic: their own last only a minute."""
    meetings = [meeting for _, meeting in corpora.load("icsi", "sample").groupby("conversation")]
    parts, clock = [], 0.0
    for topic, place in enumerate(np.random.default_rng(number).permutation(len(meetings))):
        meeting = meetings[place]
        parts.append(meeting.assign(topic=topic, start=meeting["start"] + clock, end=meeting["end"] + clock))
        clock = parts[-1]["end"].max()
    name = f"sample-{number + 1}"
    return pd.concat(parts).assign(corpus="icsi" if number < 3 else "ami", conversation=name, group=name)


def rebuild_segmenter(folder: Path) -> Path:
    """Train the shipped segmenter on the published corpora, write it in ``folder`` and return its path."""
    path = folder / SHIPPED_SEGMENTER.name
    save_model(storable(train_segmenter(topic_meetings("published")[0], seed=0)), path)
    return path
