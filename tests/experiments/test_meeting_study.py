import numpy as np
import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.errors import InputError
from convsum_lib.evaluation.folds import folds
from convsum_lib.experiments.meeting_analysis import (
    reference_statistics,
    segment_openings,
    svm_agreement,
    transitions,
)
from convsum_lib.experiments.meeting_data import study_meetings
from convsum_lib.experiments.meetings import meeting_summaries, run_systems, score_systems
from convsum_lib.parameters.meetings import MeetingSettings
from convsum_lib.readers.tables import read_table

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
TOY_OUTPUT = pd.DataFrame(
    {"system": "svm", "features": "pos", "score": [5, 2, 1, 3, 0, 0], "selected": np.bool([1, 0, 0, 1, 1, 0])}
)


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting workers takes longer than these tests


def word_shares(train, test):
    """A lexical feature learned from labels, and from the test rows' too if it is given them."""
    both = pd.concat([train, test])
    shares = both.label.groupby(both.text.str.split().str[0]).transform("mean").to_frame()
    return shares.to_numpy()[: len(train)], shares.to_numpy()[len(train) :]


def test_scores_by_hand():
    scores = score_systems(TOY, TOY_OUTPUT).iloc[0]
    assert scores["strict_recall":].to_dict() == pytest.approx(
        {
            "strict_recall": 1 / 2,
            "rouge1_recall": 2 / 4,
            "rouge1_f": 0.4,
            "rouge1_precision": 2 / 6,
            "coverage": 12 / 20,
            "rouge2": 0.25,
            "auroc": 7 / 8,
        }
    )


def test_reference_statistics_transitions_and_openings_by_hand():
    assert reference_statistics(TOY).iloc[0, 1:].tolist() == pytest.approx([6, 2, 1, 1 / 3, 0.25, 0, 0.5])
    assert transitions(TOY)["probability"].tolist() == [1, 0, 0.5, 0.5]
    openings = segment_openings(TOY, TOY_OUTPUT).set_index("system")
    columns = ["empty", "takes_first", "only_opening", "in_opening"]
    assert openings.loc["svm", columns].tolist() == pytest.approx([0, 1, 0.5, 2 / 3])
    assert openings.loc["reference", columns].tolist() == pytest.approx([0.5, 0.5, 0.5, 0.5])


def test_scrambling_a_meeting_s_labels_changes_none_of_its_predictions():
    scrambled = MEETINGS.copy()
    scrambled.loc[KETTLE, "label"] = np.random.default_rng(0).permutation(MEETINGS.label[KETTLE])
    honest, other = (
        run_systems(table, feature_sets=["length+acoustic+pos+lexical"], extra=word_shares)
        for table in (MEETINGS, scrambled)
    )
    held_out = MEETINGS.index[KETTLE]
    pd.testing.assert_frame_equal(honest.loc[held_out], other.loc[held_out], check_exact=True)
    assert not honest.drop(held_out).equals(other.drop(held_out))


def test_table_3_on_the_sample_keeps_its_budgets_and_beats_chance():
    table = meeting_summaries(MEETINGS)
    assert len(table) == 5 * (3 + 4 * 3) and not table.isna().any(axis=None)
    by_system = table.groupby("system")
    assert by_system.coverage.min()[["random", "initial", "longest", "svm", "svm+hmm-equal"]].min() >= 0.099
    assert by_system.coverage.max()["svm+hmm"] <= 0.2
    assert by_system.auroc.mean()["svm"] > 0.8 > 0.6 > by_system.auroc.mean()["random"]


def test_the_hmm_s_bounds_are_parameters():
    settings = MeetingSettings(hmm_min_coverage=0.5, hmm_max_coverage=0.6)
    table = meeting_summaries(MEETINGS, settings, feature_sets=["length"])
    assert table.coverage[table.system == "svm+hmm"].between(0.49, 0.6).all()
    with pytest.raises(InputError, match="must not be above"):
        MeetingSettings(hmm_min_coverage=0.3)


def test_the_two_svms_agree_on_the_sample():
    agreement = svm_agreement(MEETINGS, MeetingSettings()).groupby("system")
    assert agreement.size().tolist() == [3, 3, 3]
    assert agreement.shared.min()["exact"] == 1
    assert agreement.spearman.min()["approximate"] > 0.98 > agreement.spearman.max()["exact-unweighted"]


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
    theirs = meeting_summaries(study_meetings(read_table(tmp_path / "own.csv")))
    assert set(theirs.features) == {"none", "length+pos"}
    both = theirs[theirs.system != "random"].merge(
        meeting_summaries(MEETINGS), on=["system", "features", "meeting"]
    )
    assert len(both) == 30
    assert both.auroc_x.tolist() == pytest.approx(both.auroc_y.tolist(), abs=0.02)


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
        (TOY, "at least two conversations"),
    ],
)
def test_a_table_that_cannot_be_studied_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        run_systems(study_meetings(table))


def test_an_unknown_feature_set_is_refused():
    with pytest.raises(InputError, match="no feature set 'lexical'"):
        run_systems(MEETINGS, feature_sets=["length+lexical"])


@pytest.mark.corpora
def test_icsi_gives_seventeen_meetings_that_the_svm_ranks_well():
    meetings = study_meetings(corpora.load("icsi"))
    references = reference_statistics(meetings)
    assert len(references) == 17
    assert references[["utterances", "segments", "empty_segments"]].sum().tolist() == [22_595, 103, 11]
    scores = score_systems(meetings, run_systems(meetings, splits=folds(meetings, 17)[:2]))
    assert scores.auroc[scores.system == "svm"].mean() > 0.78
