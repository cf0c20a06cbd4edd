import pytest

from convsum_lib.corpora.sample import load_sample, sample_abstracts
from convsum_lib.errors import InputError


def test_a_thread_keeps_its_text_times_and_picks():
    row = load_sample("bc3").iloc[8]
    assert row.text == "We promised Northfield the export feature this week, in writing."
    assert (row.speaker, row.turn, row.title) == ("Tomas Berg", 1, "Release date for 2.4")
    assert row.start == 1709548800  # 2024-03-04 10:40 UTC
    assert (row.annotator_1, row.annotator_2, row.annotator_3, row.label) == (1, 1, 0, 1)
    assert row.votes == pytest.approx(2 / 3)


def test_every_quotation_repeats_an_earlier_sentence_and_is_never_picked():
    for _, thread in load_sample("bc3").groupby("conversation"):
        quotations = thread[thread.quoted]
        assert len(quotations) and not quotations.votes.any()
        for row, text in quotations.text.items():
            assert text.removeprefix("> ") in set(thread.text.loc[:row])


def test_meetings_have_ordered_times_topics_and_the_same_prosody_every_time():
    meetings = load_sample("icsi")
    assert meetings.equals(load_sample("ami"))
    assert meetings.groupby("conversation").topic.nunique().tolist() == [4, 4, 4, 3, 4]
    assert (meetings.groupby("conversation").start.diff().dropna() > 0).all()
    assert meetings.eval("end > start and pitch_min <= pitch_mean <= pitch_max").all()


def test_labelled_conversations_have_abstracts_and_the_others_no_labels():
    for name in ("bc3", "icsi"):
        assert set(sample_abstracts(name).conversation) == set(load_sample(name).conversation)
    assert sample_abstracts("enron").empty
    assert set(load_sample("enron").label) == {-1}


def test_an_unknown_corpus_is_refused():
    with pytest.raises(InputError, match="no corpus 'avocado'"):
        load_sample("avocado")
