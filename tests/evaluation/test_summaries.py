import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from convsum_lib.corpora.sample import load_sample, sample_abstracts
from convsum_lib.evaluation.summaries import coverage, f1, rouge, strict_recall, weighted_recall


def assert_as_rouge_score(summary, reference):
    ours = rouge(summary, reference)
    for kind, theirs in RougeScorer(["rouge1", "rouge2"], use_stemmer=True).score(reference, summary).items():
        assert [ours[f"{kind}_{name}"] for name in ("precision", "recall", "f")] == list(theirs)


def test_rouge_equals_rouge_score_on_the_sample():
    meetings = load_sample("icsi")
    for name, _, abstract in sample_abstracts("icsi").to_numpy():
        assert_as_rouge_score(" ".join(meetings.text[meetings.conversation == name]), abstract)


PIECES = st.lists(st.sampled_from(["Runs", "running", "it", "'s", "_", "-", " ", " ", "\n", "2.4", "was"]))


@given(PIECES, PIECES)
def test_rouge_equals_rouge_score_on_odd_text(summary, reference):
    assert_as_rouge_score("".join(summary), "run " + "".join(reference))


def test_rouge_averages_references_and_counts_other_scripts():
    assert rouge("red fox", ["red fox", "red hen", "..."])["rouge1_f"] == 0.75
    assert rouge("встреча завтра", "Встреча сегодня")["rouge1_recall"] == 0.5
    assert rouge("", "red fox")["rouge1_f"] == 0
    assert np.isnan(rouge("red fox", [])["rouge1_f"])


def test_shares_of_picks_and_time():
    selected = [True, False, True, False]
    assert strict_recall([1, 1, 0, 1], selected) == pytest.approx(1 / 3)
    assert weighted_recall([1, 2 / 3, 1 / 3, 0], selected) == pytest.approx(2 / 3)
    assert coverage([2, 5, np.nan, 1], selected) == 0.25
    assert f1([1, 1, 0, 1], selected) == 0.4


def test_a_conversation_without_picks_has_no_recall():
    assert np.isnan(strict_recall([0, -1], [True, False]))
    assert f1([0, 0], [True, False]) == 0
    assert np.isnan(f1([0, 0], [False, False]))
