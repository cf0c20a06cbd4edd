import numpy as np
import pandas as pd
import pytest

from convsum_lib import conversations
from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.text import tokenize


def test_text_alone_is_enough_and_the_callers_table_is_untouched():
    given = pd.DataFrame({"text": ["One.", None, 3]}, index=[7, 7, 2])
    table = complete(given)
    assert table.text.tolist() == ["One.", "", "3"]
    assert table.index.tolist() == [7, 7, 2]
    assert table.iloc[0].to_dict() | {"text": ""} == {
        "text": "",
        "speaker": "",
        "conversation": "conversation",
        "modality": "meeting",
        "turn": 0,
    }
    assert list(given) == ["text"]


def test_turns_are_counted_within_interleaved_conversations():
    table = pd.DataFrame({"text": "x", "conversation": list("ababab"), "speaker": list("PPPQQP")})
    assert complete(table).turn.tolist() == [0, 0, 0, 1, 1, 2]


def test_labels_as_people_type_them():
    table = pd.DataFrame({"text": "x", "label": ["Yes", " no", None, 1.0, False, ""]})
    assert complete(table).label.tolist() == [1, 0, -1, 1, 0, -1]


def test_calendar_times_mean_email():
    table = complete(pd.DataFrame({"text": ["x"], "start": pd.to_datetime(["2001-09-09 01:46:40"])}))
    assert (table.start[0], table.modality[0]) == (1e9, "email")


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"body": ["x"]}, "no 'text' column"),
        ({"text": ["x"], "start": ["soon"]}, "'start' holds 'soon'"),
        ({"text": ["x"], "start": [np.inf]}, "not a number"),
        ({"text": ["x"], "label": [2]}, "'label' holds '2'"),
        ({"text": ["x"], "modality": ["fax"]}, "not 'fax'"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(columns, cause):
    with pytest.raises(InputError, match=cause):
        complete(pd.DataFrame(columns))


def test_the_limit_is_per_conversation(monkeypatch):
    monkeypatch.setattr(conversations, "MAX_SENTENCES", 2)
    assert len(complete(pd.DataFrame({"text": "x", "conversation": list("aabb")}))) == 4
    with pytest.raises(InputError, match="has 3 sentences"):
        complete(pd.DataFrame({"text": "x", "conversation": list("aaab")}))


def test_tokens_in_other_scripts():
    tokens = tokenize(["Привет, МИР", "会議 ok\nthen", ""])
    assert tokens.vocabulary[tokens.ids].tolist() == ["привет", "мир", "会", "議", "ok", "then"]
    assert tokens.rows.tolist() == [0, 0, 1, 1, 1, 1]
