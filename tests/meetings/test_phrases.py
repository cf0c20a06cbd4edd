import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.meetings.phrases import topic_headings


def headings(*topics, speaker=""):
    table = pd.DataFrame({"text": topics, "topic": range(len(topics)), "speaker": speaker})
    return topic_headings(table).tolist()


def test_fillers_verbs_and_broken_words_are_no_heading():
    text = "Um, yeah, mm-hmm. I th- I guess we quickly chose the the rubber case, basically. [Laughter]"
    assert headings(text, "Okay. Uh-huh. A lot of stuff. The problem, I mean.") == ["Rubber case", ""]


def test_a_phrase_heads_only_the_topic_that_uses_it_most():
    found = headings("The budget. The venue.", "The budget, the budget, the budget.")
    assert found == ["Venue", "Budget"]


def test_a_heading_does_not_repeat_a_word_in_the_plural():
    assert headings("The batteries and a battery, then the batteries.") == ["Batteries"]


def test_speakers_are_not_topics():
    assert headings("Priya, Priya, the invoice.", speaker="Priya Shah") == ["Invoice"]


def test_spelling_is_kept():
    found = headings("The iPhone app.", "The LCD screen.", "THE FIRE DRILL.", "The café.", "बजट, बजट")
    assert found == ["iPhone app", "LCD screen", "FIRE DRILL", "Café", "बजट"]


def test_conversations_are_headed_apart_under_any_index():
    table = pd.DataFrame(
        {"conversation": list("abab"), "text": ["The budget.", "The budget.", "The venue.", "Yes."]},
        index=[7, 7, 3, 1],
    )
    found = topic_headings(table.assign(topic=[0, 0, 1, 0]))
    assert found.index.equals(table.index) and found.tolist() == ["Budget", "Budget", "Venue", "Budget"]
    assert topic_headings(table).tolist() == ["Budget, venue", "Budget"] * 2


@given(st.lists(st.text(max_size=300), max_size=5))
def test_any_text_gives_a_short_heading_on_one_line(texts):
    found = headings(*texts)
    assert len(found) == len(texts)
    assert all(len(heading) < 240 and len(heading.splitlines()) <= 1 for heading in found)
