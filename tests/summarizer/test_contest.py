import numpy as np
import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.evaluation.folds import folds
from convsum_lib.evaluation.ranking import auroc, unquoted
from convsum_lib.experiments import peers
from convsum_lib.experiments.summarizer import Contest
from convsum_lib.experiments.summarizer_measures import against_annotators, summaries, with_intervals
from convsum_lib.experiments.summarizer_rivals import filtered, trivial
from convsum_lib.experiments.summarizer_scores import held_out_scores, transfer_scores
from convsum_lib.parameters.summarizer import SummarizerSettings
from convsum_lib.summarizer import load

THREAD = pd.DataFrame(
    {
        "conversation": "pump",
        "modality": "email",
        "turn": 0,
        "text": [
            "The pump leaks.",
            "Ana will order two new valves.",
            "> The pump leaks.",
            "Ben pays invoices.",
        ],
        "label": [1, 1, 0, 0],
        "votes": [1, 2 / 3, 0, 1 / 3],
    }
)


def test_hidden_labels_change_no_score():
    threads = corpora.load("bc3", "sample")
    split = folds(threads, 3)[0]
    scrambled = threads.copy()
    scrambled.loc[split[1], ["label", "votes"]] = 1 - threads.loc[split[1], ["label", "votes"]]
    honest, other = (held_out_scores(table, [split], 0, 0.15)[0] for table in (threads, scrambled))
    pd.testing.assert_frame_equal(honest, other)
    unlabelled = threads[["conversation", "speaker", "turn", "modality", "title", "text"]]
    assert transfer_scores(load()["meeting"], unlabelled).equals(transfer_scores(load()["meeting"], threads))


def test_the_test_meetings_and_their_series_never_train():
    contest = Contest("sample", SummarizerSettings(test_meetings=1))
    training, test = (contest.meetings.iloc[rows] for rows in contest._test_split)
    assert set(test["corpus"]) == {"ami", "icsi"} and not set(training["group"]) & set(test["group"])
    assert (contest.meetings.groupby("group")["fold"].nunique() == 1).all()


def test_baselines_are_behind_the_quote_filter_and_measured_by_hand():
    scores = filtered(THREAD, trivial)
    assert scores.to_dict("list") == {"first": [1, 1 / 2, 0, 1 / 3], "longest": [3, 6, 0, 3]}
    found = summaries(THREAD, scores, 6 / 16).set_index(["system", "metric"])["value"]
    assert found["longest", "weighted_recall"] == pytest.approx(1 / 3)
    assert found["first", "weighted_recall"] == pytest.approx(2 / 3)
    assert found["longest", "f1"] == pytest.approx(2 / 3)


def test_an_annotator_is_judged_by_the_others_only():
    thread = THREAD.assign(annotator_1=[1, 0, 0, 0], annotator_2=[1, 0, 0, 0], annotator_3=[0, 0, 0, 1])
    found = against_annotators(thread, np.array([0.9, 0.1, 0, 0.2])).set_index(["system", "metric"])["value"]
    assert found["annotator", "f1_others"] == pytest.approx(1 / 3)
    assert found["convsum", "f1_others"] == pytest.approx(2 / 3)


def test_intervals_over_folds_are_wider():
    parts = pd.DataFrame({"corpus": "bc3", "system": "a", "value": [0.5, 0.6, 0.7]})
    found = with_intervals(pd.concat([parts.assign(metric="auroc"), parts.assign(metric="f1")]))
    assert found["value"].tolist() == pytest.approx([0.6, 0.6])
    assert found["low"][0] < found["low"][1] == pytest.approx(0.3516, abs=1e-4)


def test_every_peer_rates_the_central_sentence_above_the_stray_one():
    pytest.importorskip("sumy")
    said = ["Lunch.", "The pump and the valve leak oil.", "Fix the pump valve.", "The valve drips oil."]
    said += ["Oil covers the pump.", "Ben is away."]
    scores = peers.peer_scores(pd.DataFrame({"conversation": "a", "text": said}))
    assert list(scores) == list(peers.PEERS) and (scores.iloc[1] >= scores.iloc[0]).all()
    assert (scores.iloc[1] > scores.iloc[0]).sum() >= 3


@pytest.mark.corpora
def test_bc3_stays_above_its_floors():
    threads = corpora.load("bc3")
    scores = held_out_scores(threads, folds(threads), 0, 0.15)[0].sort_values("row")["convsum"].to_numpy()
    assert auroc(threads["label"], scores) > 0.925
    assert auroc(threads["label"][unquoted(threads)], scores[unquoted(threads)]) > 0.885
