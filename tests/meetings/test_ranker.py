import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn.utils.estimator_checks import check_estimator

from convsum_lib.errors import InputError
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.meetings.ranker import SvmRanker


def ring(seed, size=1000):
    """Rare positives near the origin, which no straight line can separate."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(size, 3))
    return X, (random.random(size) < expit(0.5 - 2 * (X[:, :2] ** 2).sum(axis=1))).astype(int)


@pytest.mark.parametrize("exact", [False, True])
def test_estimator_checks(exact):
    check_estimator(SvmRanker(exact, n_components=20), on_skip=None)


def test_the_approximation_ranks_as_libsvm_does_and_both_are_calibrated():
    X, y = ring(1)
    ours, exact = (SvmRanker(exact).fit(*ring(0)).predict_proba(X)[:, 1] for exact in (False, True))
    assert spearmanr(ours, exact).statistic > 0.99
    assert auroc(y, ours) == pytest.approx(auroc(y, exact), abs=0.005)
    assert auroc(y, ours) > 0.8
    assert [ours.mean(), exact.mean()] == pytest.approx([y.mean()] * 2, abs=0.03)


def test_a_draw_of_the_common_class_leaves_the_posteriors_calibrated():
    X, y = ring(1, 5000)
    posteriors = SvmRanker(n_components=30).fit(*ring(0, 30_000)).predict_proba(X)[:, 1]
    assert posteriors.mean() == pytest.approx(y.mean(), abs=0.015)


def test_one_positive_is_refused():
    with pytest.raises(InputError, match="at least two utterances"):
        SvmRanker().fit([[0], [1], [2]], [0, 0, 1])
