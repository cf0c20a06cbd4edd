"""The meetings that the segmenter learns from, and those that it is tested on."""

from pathlib import Path

import pandas as pd

from convsum_lib import corpora
from convsum_lib.meetings.topic_training import train_segmenter
from convsum_lib.meetings.topics import SHIPPED_SEGMENTER
from convsum_lib.model_file import save_model

_COLUMNS = ["corpus", "conversation", "group", "speaker", "start", "end", "text", "topic"]


def topic_meetings(collection: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The meetings to train on, and those to test on: Galley's ICSI meetings and AMI's test set.

    The other ICSI meetings train with the corpus's own top-level topics. The sample leaves none to train.
    """
    icsi, ami = (corpora.load(name, collection).assign(corpus=name) for name in ("icsi", "ami"))
    galley = icsi["topic"].notna().groupby(icsi["conversation"]).transform("any")
    ami = ami.dropna(subset="topic")
    test = pd.concat([icsi[galley], ami[ami["conversation"].isin(corpora.test_set("ami", collection))]])
    train = pd.concat([icsi.assign(topic=icsi["corpus_topic"]), ami])
    train = train[~train["conversation"].isin(test["conversation"])]
    return train[_COLUMNS].reset_index(drop=True), test[_COLUMNS].reset_index(drop=True)


def rebuild_segmenter(folder: Path) -> Path:
    """Train the shipped segmenter on the published corpora, write it in ``folder`` and return its path."""
    path = folder / SHIPPED_SEGMENTER.name
    save_model(train_segmenter(topic_meetings("published")[0], seed=0), path)
    return path
