import numpy as np
import pandas as pd
import pytest
from nltk.tokenize import TextTilingTokenizer

from convsum_lib import corpora
from convsum_lib.meetings.topic_baselines import FastTextTiling, TextTiling, texttiling
from convsum_lib.text import STOP_WORDS


@pytest.mark.parametrize("block", [3, 10, 25])
def test_fast_texttiling_equals_nltk(block):
    text = "\n\n".join(corpora.load("icsi", "sample")["text"][:130])
    ours, theirs = (
        tiler(k=block, stopwords=STOP_WORDS, demo_mode=True).tokenize(text)
        for tiler in (FastTextTiling, TextTilingTokenizer)
    )
    assert ours[0] == pytest.approx(theirs[0])
    assert ours[3] == theirs[3] and any(ours[3])


def test_texttiling_cuts_where_the_words_change():
    texts = pd.Series(["the battery and the charger"] * 80 + ["the price of the shipping"] * 80)
    assert texttiling(texts, count=2).tolist() == [0] * 80 + [1] * 80
    assert texttiling(texts)[79:81].tolist() == [texttiling(texts)[79], texttiling(texts)[79] + 1]
    assert texttiling(texts[:3]).tolist() == [0, 0, 0]


def test_as_a_system_it_marks_where_a_topic_starts_in_each_meeting():
    texts = ["the battery and the charger"] * 80 + ["the price of the shipping"] * 80
    meetings = pd.DataFrame({"text": texts * 2, "conversation": np.repeat(["b", "a"], 160), "topics": 2})
    assert np.flatnonzero(TextTiling(count="topics")(meetings)).tolist() == [80, 240]
