import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib import evaluate
from convsum_lib.errors import InputError
from convsum_lib.evaluation.segmentation import boundary_errors, pk
from convsum_lib.meetings.cohesion import Occurrences
from convsum_lib.meetings.segmenter import Segmenter
from convsum_lib.meetings.topic_data import topic_meetings
from convsum_lib.meetings.topic_features import gap_features
from convsum_lib.meetings.topic_training import storable, train_segmenter
from convsum_lib.meetings.topics import (
    KIND,
    SHIPPED_SEGMENTER,
    boundary_scores,
    peaks,
    sections,
    segment,
    shipped_segmenter,
)
from convsum_lib.model_file import load_model, save_model
from convsum_lib.text import tokenize


def planted(seed, n_topics=4, rows=60):
    """Topics with their own words and speakers, each opened by the chair after a pause."""
    random, lines, clock = np.random.default_rng(seed), [], 0.0
    for topic in range(n_topics):
        words = ["".join(random.choice(list("bdfgklmnprt"), 5)) for _ in range(15)]
        for row in range(rows):
            text = "and the {} is on the {} with a {}".format(*random.choice(words, 3))
            speaker = "BCDE"[(topic + row // 5 % 2) % 4]
            if row == 0:
                text, speaker = "Okay, so let's move on to the next item on the agenda.", "A"
            if row == rows - 1:
                text = "That's it, thank you."
            clock += 4 if row == 0 else random.uniform(0, 0.4)
            lines.append((f"meeting {seed}", speaker, clock, clock + 3, text, topic))
            clock += 3
    return pd.DataFrame(lines, columns=["conversation", "speaker", "start", "end", "text", "topic"])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 40)), max_size=30), st.sampled_from([2, 30]))
def test_running_sums_give_the_cosine_of_the_two_vectors(draws, reach):
    items, steps = np.array(draws, dtype=int).reshape(-1, 2).T
    places, weights = np.cumsum(steps), items + 0.5
    gaps = np.arange(0, steps.sum() + 3, 7)
    expected = []
    for gap in gaps:
        faded = weights * np.exp(-np.abs(places - gap) / reach)
        left, right = (np.bincount(items, faded * side, 4) for side in (places < gap, places >= gap))
        expected.append(left @ right / np.sqrt((left @ left) * (right @ right) + 1e-9))
    assert Occurrences(items, places, weights, gaps).cosine(reach) == pytest.approx(expected, abs=1e-4)


def test_a_pause_counts_from_the_last_voice_to_stop():
    meeting = pd.DataFrame({"start": [0, 1, 7, 8], "end": [5, 2, 9, 9], "speaker": list("ABAA")})
    [columns] = gap_features([meeting], tokenize(["a b c", "d", "e f", "g h"]), np.zeros((4, 3)))
    assert columns["times: pause +0"].tolist() == [0, -4, 2, -1]
    assert columns["speakers: share"].tolist() == [7 / 8, 1 / 8, 7 / 8, 7 / 8]
    assert columns["layout: to end"].tolist() == [8, 5, 4, 2]
    assert set(columns) == set(shipped_segmenter().features)


def test_captions_without_breaks_count_as_untimed():
    meeting = planted(0)
    unbroken = meeting.assign(end=meeting["start"].shift(-1))
    assert scores_of(unbroken).tolist() == scores_of(meeting.drop(columns=["start", "end"])).tolist()
    assert scores_of(unbroken).tolist() != scores_of(meeting).tolist()


def scores_of(meeting):
    return boundary_scores(meeting, tokenize(meeting["text"]), shipped_segmenter())


@pytest.mark.parametrize("hidden", [[], ["start", "end"], ["end"], ["speaker"], ["start", "end", "speaker"]])
def test_the_shipped_segmenter_finds_planted_topics(hidden):
    meeting = planted(0)
    assert pk(meeting["topic"], segment(meeting.drop(columns=["topic", *hidden]))) < 0.1


def test_interleaved_conversations_are_divided_as_if_alone():
    first, second = planted(0), planted(1, n_topics=3)
    mixed = pd.concat([first, second]).sort_index(kind="stable")
    topics = segment(mixed)
    for meeting in (first, second):
        own = mixed["conversation"].eq(meeting["conversation"][0]).to_numpy()
        assert topics[own].tolist() == segment(meeting).tolist()


def test_a_table_s_own_topics_change_nothing():
    meeting = planted(2)
    assert segment(meeting).tolist() == segment(meeting.assign(topic=0, label=1)).tolist()


@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "...", "so", "会议" * 90, "the of " * 200, "Okay, next, the budget. " * 50]),
            st.sampled_from(["", "A", "B", None]),
            st.sampled_from([np.nan, 0, 5, -3, 1e9]),
            st.sampled_from([np.nan, 0, 7]),
        ),
        max_size=12,
    )
)
def test_any_table_gets_topics_numbered_from_zero(rows):
    table = pd.DataFrame(rows, columns=["text", "speaker", "start", "end"])
    for topics in (segment(table), sections(table)):
        assert len(topics) == len(rows)
        assert set(np.diff(topics).tolist()) <= {0, 1} and not topics[:1].any()


def test_a_table_without_text_is_refused():
    with pytest.raises(InputError, match="text"):
        segment(pd.DataFrame({"words": ["Hello."]}))


def test_the_higher_of_two_close_peaks_wins():
    scores = np.array([0, 0, 0.6, 0.8, 0, 0, 0.7, 0.3])
    assert peaks(scores, np.full(8, 50), threshold=0.5) == [3, 6]
    assert peaks(scores, np.full(8, 40), threshold=0.5) == [3]


def test_two_hours_on_one_topic_still_get_a_useful_number_of_sections():
    meeting = planted(0, n_topics=1, rows=2000)
    sizes = np.bincount(sections(meeting))
    assert segment(meeting).max() <= 2
    assert len(sizes) == 14 and sizes.max() < 400 and sizes.min() > 25


def test_sections_start_where_the_topics_do():
    meeting = planted(3, n_topics=5)
    assert pk(meeting["topic"], sections(meeting)) < 0.1


def test_training_learns_planted_topics_and_repeats_itself_from_a_file(tmp_path):
    meetings = pd.concat([planted(seed) for seed in range(8)])
    model, again = (train_segmenter.__wrapped__(meetings, seed=1) for _ in range(2))
    unseen = planted(99)
    assert pk(unseen["topic"], segment(unseen, model)) < 0.1
    save_model(storable(again), tmp_path / "topics.model")
    stored, tokens = load_model(tmp_path / "topics.model", KIND), tokenize(unseen["text"])
    assert stored.settings == model.settings
    assert boundary_scores(unseen, tokens, stored) == pytest.approx(
        boundary_scores(unseen, tokens, model), abs=1e-4
    )


def test_the_shipped_file_is_small_and_holds_no_words():
    assert SHIPPED_SEGMENTER.stat().st_size < 700_000
    assert all(array.dtype.kind == "f" for array in shipped_segmenter().arrays.values())
    with zipfile.ZipFile(SHIPPED_SEGMENTER) as archive:
        content = b"".join(archive.read(name) for name in archive.namelist()).lower()
    assert not [word for word in (b"agenda", b"remote", b"digits", b"me011") if word in content]


@pytest.mark.corpora
def test_the_shipped_segmenter_on_meetings_that_it_has_not_seen():
    train, test = topic_meetings("published")
    assert test.groupby("corpus")["conversation"].nunique().to_dict() == {"ami": 20, "icsi": 25}
    assert not set(train["group"]) & set(test["group"])
    errors = test.groupby(["corpus", "conversation"]).apply(lambda one: pk(one["topic"], segment(one)))
    assert errors["icsi"].mean() < 0.2 and errors["ami"].mean() < 0.17


def test_the_sample_is_all_for_testing_and_has_boundaries_to_find():
    train, test = topic_meetings("sample")
    assert train.empty
    for _, meeting in test.groupby("conversation"):
        assert pk(meeting["topic"], segment(meeting)) < pk(meeting["topic"], np.zeros(len(meeting)))


def test_the_segmenter_learns_under_evaluate_without_labels_and_keeps_a_given_threshold():
    meetings = pd.concat([planted(seed) for seed in range(9)], ignore_index=True)
    systems = {"trained": Segmenter(), "strict": Segmenter(shipped=True, threshold=1.0)}
    metrics = {"errors": boundary_errors}
    scores = evaluate(systems, meetings, test=["meeting 8"], hide=["topic"], metrics=metrics, baselines=False)
    scores = scores.set_index("system")
    assert scores["pk"]["trained"] < 0.1
    assert scores["segments"][["trained", "strict"]].tolist() == [4, 1]
