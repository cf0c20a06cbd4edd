"""The real archives. Loading one already checks it against the counts in its reader."""

import numpy as np
import pytest

from convsum_lib import corpora
from convsum_lib.conversations import run_ids

pytestmark = pytest.mark.corpora


@pytest.mark.parametrize(
    ("name", "conversations", "labelled", "rows", "positive", "tested"),
    [
        ("ami", 139, 137, 110_535, 17_602, 20),
        ("icsi", 75, 59, 111_179, 7_474, 6),
        ("bc3", 40, 40, 3_222, 555, 40),
    ],
)
def test_sizes_labels_abstracts_and_test_sets(name, conversations, labelled, rows, positive, tested):
    table = corpora.load(name)
    with_labels = set(table.loc[table["label"] >= 0, "conversation"])
    assert run_ids(table["conversation"]).max() + 1 == table["conversation"].nunique() == conversations
    assert (len(with_labels), len(table), (table["label"] == 1).sum()) == (labelled, rows, positive)
    assert len(set(corpora.test_set(name)) & with_labels) == tested
    assert with_labels <= set(corpora.abstracts(name)["conversation"])


@pytest.mark.parametrize(("name", "topic"), [("ami", "topic"), ("icsi", "topic"), ("icsi", "corpus_topic")])
def test_meetings_and_their_topics_run_forwards(name, topic):
    table = corpora.load(name)
    assert (table["end"] >= table["start"]).all()
    assert not (table.groupby("conversation")[["start", topic]].diff() < 0).any(axis=None)


def test_bc3_quotations_and_escapes():
    table = corpora.load("bc3")
    assert (~table["quoted"]).sum() == 2_093
    assert table["text"].str.contains(r"&\w+;").sum() == 66  # escaped a third time, as data/README.md says


def test_icsi_meetings_with_extracts_topics_and_prosody():
    table = corpora.load("icsi")
    has_prosody = table["pitch_mean"].notna().groupby(table["conversation"]).transform("mean") > 0.5
    used = table[has_prosody & (table["label"] >= 0) & (table["topic_kind"] == "talk")]
    assert (used["conversation"].nunique(), len(used)) == (17, 22_595)
    assert np.nanmedian(used["pitch_mean"]) == pytest.approx(1, abs=0.1)


def test_enron_messages_become_threads():
    threads = corpora.load("enron").groupby("conversation")
    assert 1_500 < threads.ngroups <= 1_702
    assert (threads["turn"].nunique() > 1).sum() > 700
    assert threads.size().max() == 200
