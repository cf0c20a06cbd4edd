import pandas as pd
import pytest

from convsum_lib.summarizer.commitments import commitments

OTHERS = ["Ben Ito", "Roy, Dana", "Sam Oak", "Sam Elm", "Will Ng", "Zoë"]


def found(text, role="action", speaker="Ann Lee"):
    table = pd.DataFrame({"conversation": "a", "speaker": [speaker, *OTHERS], "text": text, "role": role})
    return pd.DataFrame(commitments(table)).iloc[0]


@pytest.mark.parametrize(
    ("text", "owner"),
    [
        ("I’ll send the manifest.", "Ann Lee"),
        ("Will do.", "Ann Lee"),
        ("Thanks Ben, I'm going to ask Dana.", "Ann Lee"),
        ("Ben will draft the letter.", "Ben Ito"),
        ("Ben Ito will draft the letter.", "Ben Ito"),
        ("Action: Dana to call the port.", "Roy, Dana"),
        ("Zoë, can you book the van?", "Zoë"),
        ("Could you book the van, Ben?", "Ben Ito"),
        ("@ben please book the van", "Ben Ito"),
        ("We'll draft the letter.", ""),
        ("Sam will draft the letter.", ""),
        ("Kim will draft the letter.", ""),
        ("Ben's team will draft the letter.", ""),
        ("Ben and Dana will draft the letter.", ""),
        ("I'll draft it and Ben will sign.", ""),
        ("The letter to Ben will be sent.", ""),
    ],
)
def test_an_owner_is_named_only_beyond_doubt(text, owner):
    assert found(text)["owner"] == owner


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I'll send it by Friday.", "by Friday"),
        ("Please reply no later than 3 PM on Monday, June 5.", "no later than 3 PM on Monday, June 5"),
        ("Tomorrow I will call them.", "Tomorrow"),
        ("I'll do it before the end of the month.", "before the end of the month"),
        ("We'll ship in two weeks.", "in two weeks"),
        ("I'll read what you sent today.", ""),
        ("I'll send the notes from Monday.", ""),
        ("I'll send Monday’s notes.", ""),
        ("I'll do it Monday or Tuesday.", ""),
        ("I may need 2 may be 3.", ""),
    ],
)
def test_due_is_the_words_as_spoken(text, due):
    assert found(text)["due"] == due


@pytest.mark.parametrize(("role", "expected"), [("request", ["", "today"]), ("point", ["", ""])])
def test_other_roles_have_no_owner(role, expected):
    assert found("I'll send it today.", role).tolist() == expected


def test_an_unknown_speaker_owns_nothing():
    assert found("I'll send it.", speaker="")["owner"] == ""
