import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib import explain, summarize
from convsum_lib.summarizer import select
from convsum_lib.text import word_counts

FILLER = [
    f"Ann: The {thing} report from the northern depot arrived with {number} pallets missing."
    for number, thing in enumerate(["weekly", "freight", "customs", "stock", "damage", "fuel"])
]
PROPOSAL = "Ann: I propose that we move the audit to Friday."


def talk(*said, modality="email"):
    return pd.DataFrame([line.split(": ", 1) for line in said], columns=["speaker", "text"]).assign(
        modality=modality
    )


def needs(*said, modality="email"):
    return summarize(talk(*said, modality=modality))["needs"].tolist()


def chosen(table, scores, **budget):
    return np.flatnonzero(select(table.assign(score=scores), **budget)["selected"]).tolist()


@pytest.mark.parametrize("modality", ["email", "meeting"])
@pytest.mark.parametrize("verdict", ["Approved.", "Yes, let’s do that", "I'll take it.", "LGTM", "+1"])
def test_a_verdict_with_a_high_score_comes_with_what_it_answers(verdict, modality):
    table = talk(*FILLER[:2], PROPOSAL, f"Ben: {verdict}", modality=modality)
    assert chosen(table, [0.3, 0.3, 0.1, 0.9], sentences=2) == [2, 3]


@pytest.mark.parametrize("sign", ["Yeah.", "Okay.", "Mm-hmm.", "Right, right.", "Go ahead."])
def test_a_sign_of_listening_stays_out_of_a_meetings_summary(sign):
    table = talk("Ann: Shall we look at the depot figures?", f"Ben: {sign}", modality="meeting")
    assert chosen(table, [0.1, 0.9], ratio=1) == [0]


@pytest.mark.parametrize("modality", ["email", "meeting"])
@pytest.mark.parametrize(
    "later",
    [
        "Ben: No, we can't do that.",
        "Ben: No.",
        "Ben: Let's not.",
        "Ben: Sorry, Friday doesn't work for me.",
        "Ben: I disagree, the books are not closed.",
        "Ann: Scratch that, the audit stays on Monday.",
    ],
)
def test_a_proposal_is_never_shown_without_its_refusal_or_correction(later, modality):
    table = talk(*FILLER, PROPOSAL, later, modality=modality)
    for budget in [{}, *({"words": n} for n in range(12, 60, 4)), *({"sentences": n} for n in range(2, 6))]:
        rows = chosen(table, [0.8, *[0.2] * 5, 0.7, 0], **budget)
        assert 6 not in rows or 7 in rows
    assert 6 in rows


def test_a_refusal_finds_its_proposal_past_other_messages():
    said = [PROPOSAL, "Cy: The canteen is closed all week.", "Ben: We can't do Friday, the audit needs Dana."]
    assert needs(*said) == [0, 0, 2]


@pytest.mark.parametrize("modality", ["email", "meeting"])
def test_a_proposal_comes_with_what_overturns_it_much_later_which_can_stand_alone(modality):
    later = ["Cy: The van is back.", "Cy: The gate is fixed.", "Cy: Finance has rejected a Friday audit."]
    table = talk(PROPOSAL, *FILLER, *later, modality=modality)
    assert chosen(table, [0.9, *[0.3] * 8, 0], sentences=2) == [0, 9]
    assert chosen(table, [0.9, *[0.3] * 8, 0], sentences=1) == [9]
    assert 0 not in chosen(table, [0, *[0.3] * 8, 0.9], sentences=2)


def test_a_vote_needs_the_motion_and_not_the_call_for_objections():
    said = [
        "Ben: I move that we sell the old van.",
        *FILLER,
        "Cy: Any objections?",
        "Cy: Hearing none, carried.",
    ]
    assert needs(*said, modality="meeting")[-1] == 8


def test_a_request_comes_with_its_approval_whatever_the_score():
    table = talk("Ann: May I order a second forklift?", *FILLER, "Ben: Hi Ann,", "Ben: Approved.")
    assert {0, 8} <= set(chosen(table, [0, *[0.9] * 6, 0, 0]))


def test_a_thread_keeps_its_opening_question_and_not_a_courtesy():
    said = ["Ann: Do you have any questions so far?", *FILLER, "Ann: Which carrier should handle returns?"]
    assert chosen(talk(*said), [0.5, *[0.9] * 6, 0], sentences=1) == [7]


def test_an_item_needs_its_lead_in():
    said = ["We still lack these parts:", "- two brass valves", "- one pump seal", "The van leaves at noon."]
    table = talk(*(f"Ann: {line}" for line in said))
    assert summarize(table)["needs"].tolist() == [0, 1, 2, 0]
    assert chosen(table, [0, 0, 0.9, 0.5], sentences=2) == [0, 2]


def test_a_sentence_leans_on_the_one_before_in_its_own_message_only():
    said = ["Ann: Dana Roy called from the port.", "Ann: She wants the manifest.", "Ben: They close at six."]
    assert needs(*said) == [0, 1, 0]


def test_a_reply_to_a_quotation_needs_the_original():
    said = ["Ann: Can we repaint the gate?", "Ann: Can we sell the van?", "Ben: > Can we repaint the gate?"]
    assert needs(*said, "Ben: No.") == [0, 0, 0, 3]


def test_no_link_leaves_its_conversation():
    table = talk(PROPOSAL, "Cy: The gate is stuck again.", "Ben: Agreed.", "Cy: Agreed.")
    assert summarize(table.assign(conversation=list("abac")))["needs"].tolist() == [0, 0, 1, 0]


LINES = [
    *(line.partition(": ")[2] for line in [*FILLER, PROPOSAL]),
    *["Can you ship the spare valves?", "Approved.", "No, let's not.", "Yes.", "I'll take it.", "Thanks!"],
    *[
        "We lack these parts:",
        "- two brass valves",
        "They cost more now.",
        "> Is it done?",
        "",
        "Scratch that.",
    ],
]
rows = st.tuples(st.sampled_from(["Ann", "Ben", "Cy"]), st.sampled_from(LINES), st.floats(0, 1))


@given(st.lists(rows, min_size=1, max_size=40), st.sampled_from(["email", "meeting"]), st.data())
def test_of_any_two_summaries_the_longer_contains_the_shorter(said, modality, data):
    table = pd.DataFrame(said, columns=["speaker", "text", "score"]).assign(modality=modality)
    words = word_counts(table["text"])
    kinds = {"ratio": st.floats(0.01, 1), "words": st.integers(13, 200), "sentences": st.integers(1, 20)}
    budgets = [{}, *({name: data.draw(values)} for name, values in kinds.items() for _ in range(2))]
    summaries = [set(chosen(table, table["score"], **budget)) for budget in budgets]
    for budget, rows in zip(budgets, summaries, strict=True):
        assert all(rows <= other or other <= rows for other in summaries)
        assert len(rows) <= budget.get("sentences", np.inf)
        assert words[list(rows)].sum() <= budget.get("words", np.inf)
        assert words[list(rows)].sum() <= budget.get("ratio", 1) * words.sum() + 1e-6 or len(rows) == 1
    back = summarize(table)["needs"]
    assert all(row - back[row] in summaries[0] for row in summaries[0])


def test_reasons_can_be_checked_in_the_text():
    said = {
        "Ann: Is the new crane insured?": "a question in the first message; Ben answers",
        "Ben: Yes.": "answers Ann's question",
        "Ben: I suggest we lease it for $900.": "two people agree; makes a proposal; names an amount",
        "Cy: Sounds good.": "agrees with Ben",
        "Di: Agreed.": "agrees with Ben",
        "Di: > Is the new crane insured?": "a quotation",
        "Di: The yard was flooded.": "",
        "Di: The yard was flooded. ": "repeats an earlier sentence",
        "Di: I'll sign on Friday.": "says what the speaker will do; names a date",
    }
    assert explain(talk(*said)).tolist() == list(said.values())


def test_a_question_about_that_is_never_shown_without_it():
    table = talk(PROPOSAL, "Ann: Does anyone see a problem with that?", *FILLER[:2])
    assert chosen(table, [0.1, 0.9, 0.5, 0.5], sentences=1) == [0]
    assert chosen(table, [0.1, 0.9, 0.5, 0.5], sentences=2) == [0, 1]


def test_a_link_of_an_earlier_summary_holds_until_its_rows_are_dropped():
    table = talk(*FILLER[:2], "Ben: The van broke down on the ring road.", "Cy: The hire firm opens at nine.")
    table = table.assign(needs=[0, 0, 0, 1], outcome_score=0.0)
    assert chosen(table, [0.2, 0.3, 0.1, 0.9], sentences=2) == [2, 3]
    assert chosen(table.drop(2), [0.3, 0.1, 0.9], sentences=2) == [0, 2]
    assert chosen(table.drop(columns="outcome_score"), [0.2, 0.3, 0.1, 0.9], sentences=2) == [1, 3]
