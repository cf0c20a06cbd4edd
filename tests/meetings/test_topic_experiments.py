import numpy as np
import pandas as pd
import pytest
from nltk.tokenize import TextTilingTokenizer

from convsum_lib import corpora
from convsum_lib.experiments.topic_summaries import WORD_FEATURES, lexical_columns
from convsum_lib.experiments.topics import all_boundaries, score_boundaries
from convsum_lib.meetings.topic_baselines import FastTextTiling, texttiling
from convsum_lib.meetings.topic_data import topic_meetings
from convsum_lib.meetings.topics import shipped_segmenter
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


def test_every_system_is_scored_on_every_meeting():
    _, test = topic_meetings("sample")
    test = test[test["conversation"] == test["conversation"].iloc[-1]]
    topics = all_boundaries(test, shipped_segmenter()).assign(reference=test["topic"])
    by_corpus = score_boundaries(test, topics).set_index(["corpus", "system"])
    results = by_corpus.loc["icsi"]
    assert results.equals(by_corpus.loc["ami"])  # the same meeting, which must not be joined to its copy
    assert results.loc["reference", ["pk", "windowdiff"]].tolist() == [0, 0]
    assert results.loc[["none", "even"], "segments"].tolist() == [1, test["topic"].nunique()]
    assert (results["windowdiff"] >= results["pk"]).all()


def test_a_training_meeting_s_labels_do_not_reach_its_own_word_score():
    meetings = corpora.load("icsi", "sample").assign(**dict.fromkeys(WORD_FEATURES, 0.0))
    first = meetings["conversation"].eq(meetings["conversation"][0]).to_numpy()
    test = meetings[:5].drop(columns=["label", "votes"])
    scores, _ = lexical_columns(meetings, test)
    flipped, _ = lexical_columns(meetings.assign(label=meetings["label"] ^ first), test)
    assert np.array_equal(scores[first], flipped[first])
    assert not np.allclose(scores[~first], flipped[~first])
