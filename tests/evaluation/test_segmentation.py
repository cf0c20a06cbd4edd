import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.evaluation.segmentation import pk, window_size, windowdiff


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=80))
def test_both_metrics_count_boundaries_between_utterances_k_apart(draws):
    reference, guess = (np.r_[0, np.cumsum(side)] for side in np.array(draws).T == 0)
    k = window_size(reference)
    theirs, ours = reference[k:] - reference[:-k], guess[k:] - guess[:-k]
    assert pk(reference, guess) == pytest.approx(np.mean((theirs > 0) != (ours > 0)))
    assert windowdiff(reference, guess) == pytest.approx(np.mean(theirs != ours))


def test_only_windowdiff_sees_a_doubled_boundary():
    reference, doubled = [0] * 6 + [1] * 6, [0] * 6 + [1] + [2] * 5
    assert pk(reference, doubled) == pytest.approx(1 / 9)
    assert windowdiff(reference, doubled) == pytest.approx(3 / 9)


def test_a_topic_that_returns_is_a_new_segment():
    assert pk(list("aabbaa"), [0, 0, 1, 1, 2, 2]) == 0


def test_one_utterance_has_no_error_and_unequal_lengths_are_refused():
    assert pk([0], [0]) == 0
    with pytest.raises(ValueError, match="same utterances"):
        pk([0, 1], [0])
