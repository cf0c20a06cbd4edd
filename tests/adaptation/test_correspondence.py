import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from convsum_lib.adaptation import SCL, Correspondence, SCLSmall, Transfer
from convsum_lib.adaptation.correspondence import leading_directions
from convsum_lib.adaptation.pivots import choose_pivots, ridge_weights, split_at_medians
from convsum_lib.evaluation.ranking import auroc

TOPICS = 6
PIVOTS, SOURCE_WORDS, TARGET_WORDS = (np.arange(TOPICS) + TOPICS * block for block in range(3))


def planted(n=1200):
    """Each topic has a shared word and a word of each domain. The first three topics are positive."""
    random = np.random.default_rng(0)
    topic, in_target = random.integers(TOPICS, size=n), np.arange(n) >= n // 2
    X = np.zeros((n, 3 * TOPICS + 20))
    X[np.arange(n), PIVOTS[topic]] = random.random(n) < 0.6
    X[np.arange(n), np.where(in_target, TARGET_WORDS[topic], SOURCE_WORDS[topic])] = 1
    X[:, 3 * TOPICS :] = random.random((n, 20)) < 0.1
    return sparse.csr_array(X), np.where(in_target, -1, topic < 3), np.where(in_target, -1, 0)


@pytest.mark.parametrize("solver", ["ridge", "liblinear"])
def test_a_planted_correspondence_is_found(solver):
    learned = Correspondence(m=TOPICS, k=TOPICS, solver=solver).fit(*planted())
    assert sorted(learned.pivots_) == PIVOTS.tolist()
    assert not learned.weights_[learned.pivots_, range(TOPICS)].any()
    directions = normalize(learned.components_.T)
    cosines = directions[TARGET_WORDS] @ directions[SOURCE_WORDS].T
    assert cosines.argmax(axis=1).tolist() == list(range(TOPICS))
    assert cosines.diagonal().min() > 0.9


@pytest.mark.parametrize("solver", ["ridge", "liblinear"])
def test_it_classifies_words_that_never_had_a_label(solver):
    X, y, domain = planted()
    alone, truth = np.eye(X.shape[1])[TARGET_WORDS], [1, 1, 1, 0, 0, 0]
    assert auroc(truth, Transfer().fit(X, y, domain).decision_function(alone)) == 0.5
    for kind in (SCL, SCLSmall):
        assert kind(m=TOPICS, k=TOPICS, solver=solver).fit(X, y, domain).predict(alone).tolist() == truth


def test_target_labels_choose_no_pivot():
    X, y, domain = planted()
    noisy = np.where(y < 0, X[:, [20]].toarray().ravel(), y)
    first, second = (Correspondence(m=8, k=4).fit(X, labels, domain) for labels in (y, noisy))
    np.testing.assert_array_equal(first.components_, second.components_)


def test_pivots_are_frequent_in_both_domains_and_ranked_by_information():
    y = np.array([1, 1, 0, 0, -1, -1, -1])
    columns = {
        "weak": [1, 0, 1, 0, 1, 1, 0],
        "rare in the target": [1, 1, 0, 0, 1, 0, 0],
        "constant": [1, 1, 1, 1, 1, 1, 1],
        "strong": [1, 1, 0, 0, 0, 1, 1],
    }
    X = sparse.csr_array(np.array(list(columns.values()), dtype=float).T)
    assert choose_pivots(X, y, y >= 0, m=9, min_count=2)[0].tolist() == [3, 0]


@given(
    arrays(float, st.tuples(st.integers(1, 9), st.integers(1, 5)), elements=st.sampled_from([-2, 0, 0, 1, 5]))
)
def test_the_split_at_medians(X):
    expected = [x > np.median(x) if (x > np.median(x)).any() else x == np.median(x) for x in X.T]
    varied = np.ptp(X, axis=0) > 0
    split = split_at_medians(sparse.csr_array(X)).toarray()
    np.testing.assert_array_equal(split[:, varied], np.array(expected).T[:, varied])


@pytest.mark.parametrize("scale", [1, 1000])
def test_pivots_solved_together_equal_one_masked_ridge_each(scale):
    random = np.random.default_rng(0)
    X = (random.random((400, 160)) < random.random((400, 1)) * 0.3) * np.geomspace(1, scale, 160)
    pivots = random.permutation(160)[:140]
    together = ridge_weights(sparse.csr_array(X), pivots, sparse.csc_array(X[:, pivots] > 0), 0.02, tol=1e-4)
    for column in (0, 77, 139):
        masked = X * (np.arange(160) != pivots[column])
        alone = Ridge(alpha=0.02 * 400).fit(masked, X[:, pivots[column]] > 0).coef_
        np.testing.assert_allclose(together[:, column], alone, atol=2e-4)


def test_the_directions_are_those_of_a_full_svd():
    weights = np.random.default_rng(0).normal(size=(50, 12))
    overlap = leading_directions(weights, 5) @ np.linalg.svd(weights)[0][:, :5]
    np.testing.assert_allclose(np.abs(overlap), np.eye(5), atol=1e-8)


def test_with_no_shared_feature_scl_is_transfer():
    X, y, domain = np.eye(4), [1, 0, -1, -1], [0, 0, -1, -1]
    expected = Transfer().fit(X, y, domain).decision_function(X)
    np.testing.assert_allclose(SCL().fit(X, y, domain).decision_function(X), expected)
    assert np.ptp(SCLSmall().fit(X, y, domain).decision_function(X)) == 0
