import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from convsum_lib.adaptation import SelfTrain, Transfer


def line(n_unlabeled):
    """Two source rows, then unlabeled rows whose score rises with their number."""
    X = np.append([-1, 1], np.linspace(-3, 3, n_unlabeled))[:, None]
    return X, np.append([0, 1], [-1] * n_unlabeled), np.append([0, 0], [-1] * n_unlabeled)


def test_a_round_takes_the_three_highest_and_seventeen_lowest():
    model = SelfTrain(rounds=1).fit(*line(200))
    assert sorted(model.added_[model.pseudo_labels_ == 1]) == [199, 200, 201]
    assert sorted(model.added_[model.pseudo_labels_ == 0]) == list(range(2, 19))


def test_only_the_pool_is_scored_and_it_is_refilled():
    model = SelfTrain(pool=20, rounds=2, random_state=3).fit(*line(200))
    order = np.random.RandomState(3).permutation(np.arange(2, 202))
    assert [set(model.added_[model.added_in_ == n]) for n in (1, 2)] == [set(order[:20]), set(order[20:40])]


def test_it_ends_when_the_pool_is_empty_and_keeps_the_ratio():
    model = SelfTrain().fit(*line(50))
    assert sorted(model.added_) == list(range(2, 52))
    assert np.bincount(model.added_in_, model.pseudo_labels_).tolist() == [0, 3, 3, 2]
    assert model.path_.shape == (4, 1)


def test_no_round_is_transfer():
    X, y, domain = line(50)
    ours, transfer = SelfTrain(rounds=0).fit(X, y, domain), Transfer().fit(X, y, domain)
    np.testing.assert_array_equal(ours.decision_function(X), transfer.decision_function(X))


def test_resumed_fits_agree_with_fits_from_scratch():
    random = np.random.default_rng(0)
    X = sparse.random_array((500, 150), density=0.1, rng=random, format="csr")
    y = (X @ random.normal(size=150) > 0.5).astype(int)
    y[200:] = -1
    exact = LogisticRegression(solver="newton-cg", tol=1e-9)
    resumed, scratch = (
        SelfTrain(base, rounds=8).fit(X, y, np.where(y < 0, -1, 0)) for base in (exact, make_pipeline(exact))
    )
    assert resumed.added_.tolist() == scratch.added_.tolist()
    np.testing.assert_allclose(resumed.path_[-1], scratch.estimator_[-1].coef_[0], atol=1e-5)
