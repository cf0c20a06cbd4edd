import numpy as np
import pandas as pd
import pytest

from convsum_lib.conversations import complete
from convsum_lib.features.context import context_features
from convsum_lib.features.context_rows import Runs
from convsum_lib.features.context_wording import BUCKETS, buckets, sparse_wording
from convsum_lib.summarizer.wording import fit_wording, spread_over, wording_matrix
from convsum_lib.text import tokenize

THREAD = pd.DataFrame(
    {
        "speaker": ["Ana", "Ana", "Ben", "Ben", "Ben"],
        "text": [
            "The pumps leak.",
            "Order valves?",
            "> Order valves?",
            "The pumps leak",
            "We fix the pump Friday.",
        ],
        "title": "Re: pump",
        "modality": "email",
    }
)


def test_runs_stop_at_their_ends():
    runs, values = Runs(np.array([0, 0, 0, 1, 1])), np.array([1.0, 2, 6, 10, 20])
    assert runs.total(values).tolist() == [9, 9, 9, 30, 30]
    assert runs.most(values).tolist() == [6, 6, 6, 20, 20]
    assert runs.shifted(values, 1).tolist() == [2, 6, 0, 20, 0]
    assert runs.window(values, -2, -1).tolist() == [0, 1, 1.5, 0, 10]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("length.words", np.log([4, 3, 6])),
        ("place.share", [0, 0.3, 0.5]),
        ("form.question", [0, 1, 0]),
        ("cues.when", [0, 0, 1]),
        ("quotes.later", [0, 1, 0]),
        ("title.share", [1 / 2, 0, 1 / 3]),
        ("topic.new", [1, 1, 2 / 3]),
        ("topic.introduces", [np.log1p(np.log(2)), 0, 0]),
        ("speakers.shared", [1 / 2, 0, 1 / 3]),
        ("speakers.turn_place", [0, 0.6, 0]),
        ("speakers.opened", [1, 1, 0]),
        ("around.question_before", [0, 0, 0.5]),
        ("times.seconds", [np.nan] * 3),
    ],
)
def test_features_of_a_thread_worked_out_on_paper(name, expected):
    context = context_features(complete(THREAD))
    assert context.rows.tolist() == [0, 1, 4]
    np.testing.assert_allclose(context.features[name], expected, rtol=1e-6)


def test_a_meeting_keeps_its_repeats_and_has_times():
    meeting = pd.DataFrame({"text": ["Yeah.", "Yeah."], "start": [0, 3], "end": [1, 4]})
    features = context_features(complete(meeting)).features
    assert features["topic.seen"].tolist() == [0, 1]
    np.testing.assert_equal(features["times.pause_before"], [np.nan, 2])
    assert np.isnan(features["speakers.share"]).all()


def test_interleaved_conversations_are_gathered():
    table = complete(pd.DataFrame({"conversation": list("aba"), "text": ["one", "two two", "six six six"]}))
    context = context_features(table)
    assert context.rows.tolist() == [0, 2, 1]
    assert context.features["place.share"].tolist() == [0, 0.25, 0]


def test_the_matrix_and_the_score_agree():
    tokens, weights = tokenize(["we ship we ship", "", "ship"]), np.random.default_rng(0).normal(size=BUCKETS)
    expected = sparse_wording(weights).scores(tokens, buckets(tokens))[:, 0]
    np.testing.assert_allclose(wording_matrix(tokens) @ weights, expected, rtol=1e-6)


def test_wording_is_scored_out_of_fold_and_a_name_gets_no_weight():
    tokens = tokenize(["decided", "weather"] * 6 + ["okonkwo"])
    conversation, target = np.array([*np.repeat(range(6), 2), 5]), np.array([1.0, 0] * 6 + [1])
    common = spread_over(wording_matrix(tokens), conversation) >= 3
    weights, held_out = fit_wording(wording_matrix(tokens), conversation, target, allowed=common)
    assert held_out[0] > 0 > held_out[1]
    assert not weights[buckets(tokens)[:, -1]].any()
    target[:2] = [0, 1]
    assert fit_wording(wording_matrix(tokens), conversation, target, allowed=common)[1][0] == held_out[0]
