import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError, summarize
from convsum_lib.conversations import complete
from convsum_lib.features.context import context_features
from convsum_lib.summarizer import select
from convsum_lib.summarizer.network import fit_network
from convsum_lib.summarizer.roles import likely_roles
from convsum_lib.summarizer.training import train

THREAD = pd.DataFrame(
    [
        ("Ann Lee", "Hi Bo,"),
        ("Ann Lee", "Could you please approve the budget for the new roof by Friday?"),
        ("Ann Lee", "The builder came round last week and had a long look at the gutters and the chimney."),
        ("Bo Chen", "Approved."),
        ("Bo Chen", "I'll send the signed form to the builder tomorrow."),
    ],
    columns=["speaker", "text"],
).assign(modality="email")


def test_a_request_its_approval_and_the_action_are_found():
    found = summarize(THREAD, words=25)
    assert found["selected"].tolist() == [False, True, False, True, True]
    assert found["role"][[1, 4]].tolist() == ["request", "action"]
    assert found.loc[4, ["owner", "due"]].tolist() == ["Bo Chen", "tomorrow"]


def test_a_users_own_role_column_is_kept_and_an_earlier_summarys_is_not():
    found = summarize(summarize(THREAD.assign(role="manager", due="never")))
    assert set(found["role_original"]) == {"manager"} and set(found["due_original"]) == {"never"}
    assert found["role"].equals(summarize(THREAD)["role"])


def test_dialogue_features_see_the_reply_and_stay_in_their_conversation():
    said = [
        ("a", "Ann", "Shall we ship, Ben?"),
        ("a", "Ben", "Sounds good."),
        ("a", "Ben", "Ann, anything else?"),
        ("b", "Cy", "Agreed."),
        ("b", "Di", "Ben is away."),
    ]
    features = context_features(
        complete(pd.DataFrame(said, columns=["conversation", "speaker", "text"]))
    ).features
    assert (features["speakers.next_agrees"] > 0).tolist() == [True, False, False, False, False]
    assert (features["speakers.answers"] > 0).tolist() == [False, True, True, False, False]
    assert features["speakers.names_another"].tolist() == [1, 0, 1, 0, 0]


def test_each_head_learns_from_the_rows_that_have_its_label():
    inputs = np.random.default_rng(0).normal(size=(2000, 2)).astype(np.float32)
    targets = np.where(np.arange(2000)[:, None] % 2 == [0, 1], inputs > 0, np.nan)
    found = fit_network(inputs, targets, np.ones(2000)).predict(inputs)
    assert ((found > 0.5) == (inputs > 0)).mean() > 0.95


def test_training_without_a_pick_is_refused():
    with pytest.raises(InputError, match="no sentence is labelled"):
        train(THREAD.assign(label=0))


def test_a_question_is_open_only_while_nobody_has_written_since():
    table = complete(pd.DataFrame({"text": "Who pays for it?", "turn": [0, 1], "modality": "email"}))
    heads = pd.DataFrame({"question": [0.9, 0.3], "decision": 0.0, "action": 0.0, "request": 0.0})
    assert likely_roles(heads, table).tolist() == ["", "question"]
    assert likely_roles(heads, table.assign(modality="meeting")).tolist() == ["", ""]


def test_a_line_with_a_sure_role_goes_before_a_point_that_scores_higher():
    table = THREAD.iloc[[2, 4]].assign(score=[0.7, 0.3], outcome_score=0.0)
    assert select(table, sentences=1)["selected"].tolist() == [True, False]
    assert select(table.assign(role=["", "action"]), sentences=1)["selected"].tolist() == [False, True]
