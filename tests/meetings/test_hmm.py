import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.features.acoustic import durations
from convsum_lib.meetings.budget import DurationBudget, initial
from convsum_lib.meetings.hmm import SummaryHmm, transition_counts

HMM = SummaryHmm(prior=0.1, first=0.1, enter=0.05, stay=0.45)


def meeting(seconds, topic=0, label=0):
    end = np.cumsum(seconds, dtype=float)
    return pd.DataFrame(
        {"conversation": "a", "topic": topic, "start": end - seconds, "end": end, "label": label}
    )


def picked(selected):
    return np.flatnonzero(selected).tolist()


def test_the_budget_is_per_segment_and_keeps_the_utterance_that_crosses_it():
    table = meeting([1, 3, 4, 2, 5, 5], topic=[0, 0, 0, 0, 1, 1])
    first, longest = table.assign(score=initial), table.assign(score=durations)
    assert picked(DurationBudget(0.2)(first)) == [0, 1, 4]
    assert picked(DurationBudget(0.1)(first)) == [0, 4]  # filled exactly
    assert picked(DurationBudget(0.5)(longest)) == [1, 2, 4]
    assert DurationBudget(1)(longest).all()


def test_transitions_cross_neither_a_boundary_nor_an_unknown_label():
    table = meeting([1] * 8, topic=[0, 0, 0, 0, 1, 1, 1, 1], label=[1, 1, 0, 1, 1, -1, 0, 0])
    assert transition_counts(table).tolist() == [[1, 1], [1, 1]]


def test_fitting_skips_short_utterances_but_the_prior_counts_them():
    hmm = SummaryHmm.fit(meeting([1, 0.1, 1, 1, 1, 1], label=[1, 0, 1, 0, 0, 0]))
    assert [hmm.prior, hmm.first, hmm.enter, hmm.stay] == pytest.approx([3 / 8, 2 / 3, 1 / 4, 2 / 4])


def test_the_constraint_selects_where_plain_viterbi_does_not():
    table, posteriors = meeting([1] * 20), np.full(20, 0.02)
    posteriors[[5, 6, 12]] = 0.4, 0.25, 0.3
    assert picked(HMM.most_likely(table, posteriors)) == []
    assert picked(HMM.select(table, posteriors, 0, 0.2)) == [5, 6]
    assert picked(HMM.select(table, posteriors, 0, 0.05)) == [5]
    assert picked(HMM.select(table, posteriors, 0.15, 0.2)) == [5, 6, 12]


def test_a_short_utterance_is_never_picked_and_does_not_break_a_run():
    table, posteriors = meeting([1, 1, 0.2, 1, 20]), np.array([0.01, 0.4, 0.99, 0.25, 0.01])
    assert picked(HMM.select(table, posteriors, 0, 0.2)) == [1, 3]
    assert HMM.scores(table, posteriors)[2] == 0


@pytest.mark.parametrize("seconds", [[3, 4, 3], [0.1, 0.1, 0.1]])
def test_where_nothing_fits_the_most_probable_utterance_is_taken(seconds):
    table, posteriors = meeting(seconds), np.array([0.1, 0.3, 0.2])
    assert picked(HMM.select(table, posteriors, 0, 0.2)) == [1]
    assert len(HMM.scores(table, posteriors)) == len(HMM.most_likely(table, posteriors)) == 3


@given(st.lists(st.tuples(st.floats(0.3, 9), st.floats(0, 1)), min_size=1, max_size=40), st.floats(0, 0.2))
def test_the_summary_is_never_empty_and_keeps_the_limit_if_anything_can(utterances, low):
    seconds, posteriors = np.transpose(utterances)
    selected = HMM.select(meeting(seconds), posteriors, low, 0.2, steps=100)
    assert selected.any()
    if seconds.min() < 0.199 * seconds.sum():
        assert seconds[selected].sum() <= 0.2 * seconds.sum() + 1e-6


@given(st.lists(st.tuples(st.floats(0.3, 9), st.floats(0, 1)), min_size=1, max_size=40), st.floats(0.01, 1))
def test_held_to_a_rival_s_length_the_summary_is_as_long(utterances, share):
    seconds, posteriors = np.transpose(utterances)
    table = meeting(seconds).assign(score=posteriors)
    rival = DurationBudget(share)(table)
    assert seconds @ HMM.select_like(table, posteriors, rival) == pytest.approx(seconds @ rival, rel=0.04)


def test_at_equal_length_the_hmm_prefers_a_run():
    table, posteriors = meeting([1] * 20), np.full(20, 0.02)
    posteriors[[5, 6, 12]] = 0.4, 0.25, 0.3
    rival = DurationBudget(0.1)(table.assign(score=posteriors))
    assert (picked(rival), picked(HMM.select_like(table, posteriors, rival))) == ([5, 12], [5, 6])
