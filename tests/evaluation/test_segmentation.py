import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import segmentation as nltk_metrics

from convsum_lib.evaluation.segmentation import pk, window_size, windowdiff


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=80))
def test_both_metrics_equal_nltk(draws):
    gaps = np.array(draws).T == 0
    reference, guess = (np.r_[0, np.cumsum(side)] for side in gaps)
    strings = ["".join(map(str, side.astype(int))) for side in gaps]
    k = window_size(reference)
    assert pk(reference, guess) == pytest.approx(nltk_metrics.pk(*strings, k))
    assert windowdiff(reference, guess) == pytest.approx(nltk_metrics.windowdiff(*strings, k))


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
