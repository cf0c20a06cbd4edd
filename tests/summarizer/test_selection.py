import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError
from convsum_lib.summarizer import select


def sentence(name, words):
    return " ".join(f"{name}{number}" for number in range(words))


def chosen(texts, scores, modality="email", **budget):
    table = pd.DataFrame({"text": texts, "score": scores, "modality": modality})
    return np.flatnonzero(select(table, **budget)["selected"]).tolist()


def test_a_power_of_zero_takes_the_best_scores():
    texts = [sentence(name, size) for name, size in zip("abcd", (30, 5, 5, 5), strict=True)]
    assert chosen(texts, [0.9, 0.2, 0.8, 0.7], sentences=2, power=0) == [0, 2]


def test_two_short_sentences_go_before_one_long():
    texts = [sentence("a", 20), sentence("b", 10), sentence("c", 10)]
    assert chosen(texts, [0.9, 0.7, 0.7], words=20) == [1, 2]


def test_a_long_sentence_goes_first_if_it_is_clearly_better():
    texts = [sentence("a", 20), sentence("b", 10), sentence("c", 10), sentence("d", 500)]
    assert chosen(texts, [0.9, 0.6, 0.6, 0], words=20) == [0]


def test_a_tight_budget_passes_over_a_sentence_that_breaks_off():
    texts = ["That settles venue and", "We meet in Lyon.", sentence("d", 200)]
    assert chosen(texts, [0.6, 0.5, 0], words=4) == [1]


def test_a_ratio_counts_all_words_even_the_quoted():
    texts = [sentence("a", 10), sentence("b", 10), sentence("c", 10), "> " + sentence("d", 9)]
    assert chosen(texts, [0.9, 0.8, 0.7, 1], ratio=0.5) == [0, 1]


def test_the_end_of_the_default_length_is_not_filled_with_poor_sentences():
    texts = [sentence("a", 15), sentence("b", 15), sentence("c", 4)]
    assert chosen(texts, [0.9, 0.8, 0.05]) == [0]
    assert chosen(texts, [0.9, 0.8, 0.5]) == [0, 2]


@pytest.mark.parametrize(
    "scrap",
    [
        "Yeah.",
        "So I think that is it.",
        "Dear Mr. Abara,",
        "Kind regards, Ana",
        "ana@mail.example.org",
        "---",
    ],
)
def test_a_scrap_is_passed_over_but_better_than_nothing(scrap):
    assert chosen([scrap, "The pump arrives on Monday."], [0.9, 0.1], ratio=1) == [1]
    assert chosen([scrap, " "], [0.1, 0.9], ratio=0.1) == [0]


def test_a_near_repeat_waits_for_all_else_and_a_copy_is_never_taken():
    texts = [
        "The spare pump arrives at the depot on Monday.",
        "I hear the spare pump arrives at the depot on Monday.",
        "THE SPARE PUMP ARRIVES AT THE DEPOT ON MONDAY!",
        "Ana will order more valves.",
    ]
    assert chosen(texts, [0.9, 0.8, 0.7, 0.1], sentences=2) == [0, 3]
    assert chosen(texts, [0.9, 0.8, 0.7, 0.1], sentences=4) == [0, 1, 3]


def test_the_same_opening_is_no_repeat():
    texts = ["I think that we should wait.", "I think that we should ship.", "Ana will order more valves."]
    assert chosen(texts, [0.9, 0.8, 0.1], sentences=2) == [0, 1]


def test_where_nothing_fits_the_best_sentence_stands_alone():
    texts = [sentence("a", 20), sentence("b", 20), "Thanks, Ana"]
    assert chosen(texts, [0.2, 0.8, 0.1], words=1) == [1]
    assert chosen(texts, [0.2, 0.8, 0.1], ratio=0.1) == [1]
    assert chosen(texts, [0.2, 0.8, 0.1], words=5) == [2]


@pytest.mark.parametrize(("total", "expected"), [(150, 50), (10_000, 450), (20_000, 630)])
def test_the_default_length_grows_with_the_root(total, expected):
    texts = [sentence(f"s{row}w", 10) for row in range(total // 10)]
    assert len(chosen(texts, 0.5)) * 10 == expected


def test_the_default_length_counts_characters_where_there_are_no_spaces():
    texts = ["".join(chr(0x4E00 + 20 * row + place) for place in range(20)) for row in range(20)]
    assert len(chosen(texts, 0.5)) == 4


def test_a_tight_summary_draws_on_the_whole_conversation():
    texts = [sentence(f"s{row}w", 10) for row in range(400)]
    rows = chosen(texts, np.linspace(0.55, 0.5, 400), "meeting", sentences=10)
    assert rows[-1] > 350


def test_a_tight_summary_of_mail_draws_on_the_reply_too():
    texts = [sentence(name, 10) for name in "abc"]
    thread = pd.DataFrame({"text": texts, "score": [0.7, 0.65, 0.6], "turn": [0, 0, 1], "modality": "email"})
    assert select(thread, sentences=2)["selected"].tolist() == [True, False, True]


@pytest.mark.parametrize(
    "budget",
    [
        {"ratio": 0},
        {"ratio": 20},
        {"ratio": float("nan")},
        {"ratio": "0.2"},
        {"words": 0},
        {"words": 2.5},
        {"words": float("inf")},
        {"sentences": -1},
        {"sentences": True},
        {"ratio": 0.2, "words": 50},
    ],
)
def test_a_bad_budget_is_refused_by_name(budget):
    with pytest.raises(InputError, match=next(iter(budget))):
        chosen(["We ship on Friday."], [1], **budget)


def test_what_is_not_prose_is_never_selected():
    table = pd.DataFrame({"text": ["raise KeyError(name) from None", "Hm."], "prose": [False, True]})
    assert select(table.assign(score=[1, 0]), ratio=1)["selected"].tolist() == [False, True]
    assert not select(table[:1].assign(score=1))["selected"].any()


def test_a_limit_in_words_that_is_under_the_first_line_takes_one_that_fits():
    assert chosen([sentence("a", 20), sentence("b", 9), sentence("c", 9)], [0.9, 0.1, 0.2], words=19) == [2]


def test_selecting_needs_scores():
    with pytest.raises(InputError, match="score"):
        select(pd.DataFrame({"text": ["We ship on Friday."]}))
