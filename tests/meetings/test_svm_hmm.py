import numpy as np
import pandas as pd
import pytest

from convsum_lib import corpora, evaluate
from convsum_lib.errors import InputError
from convsum_lib.evaluation import cross_val_predict
from convsum_lib.features.acoustic import segment_ids
from convsum_lib.meetings.budget import DurationBudget
from convsum_lib.meetings.data import study_meetings
from convsum_lib.meetings.metrics import extract_rouge, openings, time_coverage
from convsum_lib.meetings.svm_hmm import SvmHmm
from convsum_lib.meetings.words import WordFeatures
from convsum_lib.readers import read

SAMPLE = corpora.load("icsi", "sample")
MEETINGS = study_meetings(SAMPLE)
KETTLE = SAMPLE.conversation == "kettle-design"
TOY = pd.DataFrame(
    {
        "conversation": "toy",
        "topic": [0, 0, 0, 0, 1, 1],
        "text": ["red fox", "big hen", "so", "well then", "old dog", "yes"],
        "start": [0.0, 1, 5, 7, 10, 18],
        "end": [1.0, 5, 7, 10, 18, 20],
        "label": [1, 1, 0, 0, 0, 0],
    }
)


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting workers takes longer than these tests


def table_3(meetings, features="length+pos", protocol=None, **settings):
    metrics = {"auroc": None, "coverage": time_coverage}
    system = {"": SvmHmm(features, coverage=0.1, **settings)}
    scores = evaluate(system, meetings, selection=DurationBudget(0.1), metrics=metrics, **protocol or {})
    return scores.pivot(index="conversation", columns="system")


def test_the_metrics_by_hand():
    summary = TOY.assign(selected=np.bool([1, 0, 0, 1, 1, 0]))
    assert time_coverage(summary) == pytest.approx(12 / 20)
    assert extract_rouge(summary) == pytest.approx(
        {"rouge1_recall": 2 / 4, "rouge1_f": 0.4, "rouge1_precision": 2 / 6, "rouge2": 0.25}
    )
    assert openings(summary) == pytest.approx({"in_opening": 2 / 3, "only_opening": 0.5, "empty": 0})
    assert openings(TOY.assign(selected=TOY.label == 1)) == dict.fromkeys(openings(summary), 0.5)


def test_scrambling_a_meeting_s_labels_changes_none_of_its_predictions():
    scrambled = MEETINGS.copy()
    scrambled.loc[KETTLE, "label"] = np.random.default_rng(0).permutation(MEETINGS.label[KETTLE])
    system = {"": SvmHmm("length+acoustic+pos+lexical", coverage=0.1)}
    honest, other = (
        cross_val_predict(system, table).set_index("row").score for table in (MEETINGS, scrambled)
    )
    held_out = MEETINGS.index[KETTLE]
    assert honest.loc[held_out].equals(other.loc[held_out])
    assert not honest.drop(held_out).equals(other.drop(held_out))


def test_a_training_meeting_s_labels_do_not_reach_its_own_word_score():
    scores = WordFeatures().fit_transform(MEETINGS)
    flipped = WordFeatures().fit_transform(MEETINGS.assign(label=MEETINGS.label ^ KETTLE))
    assert np.array_equal(scores[KETTLE], flipped[KETTLE])
    assert not np.allclose(scores[~KETTLE], flipped[~KETTLE])


def test_table_3_on_the_sample_keeps_its_budgets_and_beats_chance():
    table = table_3(MEETINGS)
    assert table.coverage["svm"].min() >= 0.1 and table.coverage["svm+hmm"].max() <= 0.2
    assert table.coverage["svm+hmm-equal"].tolist() == pytest.approx(
        table.coverage["svm"].tolist(), rel=0.015
    )
    assert table.auroc["svm"].mean() > 0.8 > 0.6 > table.auroc["random"].mean()


def test_the_hmm_s_bounds_are_parameters():
    assert table_3(MEETINGS, bounds=(0.5, 0.6)).coverage["svm+hmm"].between(0.49, 0.6).all()


def test_asides_and_meetings_that_lack_labels_topics_or_prosody_are_left_out():
    table = SAMPLE.assign(topic=SAMPLE.topic.where(~KETTLE))
    table.loc[table.conversation == "speech-lab", "label"] = -1
    table.loc[table.conversation == "app-outage", "pitch_min":"intensity_mean"] = np.nan
    table.loc[table.topic == 0, "topic_kind"] = "cut"
    kept = study_meetings(table).groupby("conversation").topic.min()
    assert kept.to_dict() == {"food-festival": 1, "library-hours": 1}
    assert study_meetings(table, skip_asides=False).topic.min() == 0


def test_a_researcher_s_shuffled_table_without_prosody_gives_the_same_results(tmp_path):
    own = SAMPLE[["conversation", "text", "start", "end", "label", "topic"]]
    shuffled = own.sample(frac=1, random_state=0).assign(
        topic=lambda table: "item " + table.topic.astype(str)
    )
    shuffled.rename(columns=str.title).to_csv(tmp_path / "own.csv", sep=";", index=False)
    theirs = table_3(study_meetings(read(tmp_path / "own.csv")))
    assert theirs.auroc["svm"].tolist() == pytest.approx(table_3(MEETINGS).auroc["svm"].tolist(), abs=0.02)


def test_topics_may_be_absent_or_named_only_where_they_start():
    assert set(study_meetings(TOY.drop(columns="topic")).topic) == {0}
    assert "".join(study_meetings(TOY.assign(topic=["a", "", None, "", "b", ""])).topic) == "aaaabb"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TOY.drop(columns="end"), "no 'end' column"),
        (TOY.assign(label=0), "needs label 1"),
        (TOY.assign(label=["x", "", "", "", "", ""]), "0 on the others"),
        (TOY.assign(end=[1, 5, np.nan, 10, 18, 20]), "utterance 3 needs"),
    ],
)
def test_a_table_that_cannot_be_studied_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        study_meetings(table)


def test_an_unknown_feature_set_is_refused():
    with pytest.raises(InputError, match="no feature set 'acoustic'"):
        SvmHmm("length+acoustic").fit(TOY)


@pytest.mark.corpora
def test_icsi_gives_seventeen_meetings_that_the_svm_ranks_well():
    meetings = study_meetings(corpora.load("icsi"))
    assert (meetings.conversation.nunique(), len(meetings), segment_ids(meetings)[-1] + 1) == (
        17,
        22_595,
        103,
    )
    assert table_3(meetings, protocol={"test": ["Bed004", "Bmr005"]}).auroc["svm"].mean() > 0.78
