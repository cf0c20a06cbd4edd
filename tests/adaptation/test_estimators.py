import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from convsum_lib.adaptation import (
    SCL,
    Correspondence,
    Ensemble,
    FeatCopy,
    InDomain,
    Merge,
    Pred,
    SCLSmall,
    SelfTrain,
    Transfer,
    logistic,
)
from convsum_lib.errors import InputError

NINE = [
    InDomain(),
    Merge(),
    Ensemble(),
    Pred(),
    FeatCopy(),
    Transfer(),
    SelfTrain(rounds=3),
    SCL(),
    SCLSmall(),
]
EXACT = LogisticRegression(solver="liblinear", tol=1e-10)


def liblinear(X, y, C=1.0):
    return LogisticRegression(C=C, solver="liblinear", tol=1e-10).fit(X, y)


def domains(n_features=4, seed=0):
    """120 source rows, 60 labelled target rows and 60 unlabeled. The second feature changes sides."""
    random = np.random.default_rng(seed)
    X, domain = random.normal(size=(240, n_features)), np.repeat([0, -1], 120)
    y = (X[:, 0] + np.where(domain < 0, -1, 1) * X[:, 1] + random.normal(0, 0.5, 240) > 0).astype(int)
    y[180:] = -1
    return X, y, domain


X, y, domain = domains()
SOURCE, TARGET, LABELLED = slice(120), slice(120, 180), slice(180)


@pytest.mark.parametrize("estimator", [*NINE, Ensemble(weight="cv"), Correspondence()], ids=repr)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("estimator", NINE, ids=repr)
@pytest.mark.parametrize("container", [sparse.csr_array, sparse.coo_matrix])
def test_dense_and_sparse_alike(estimator, container):
    dense = clone(estimator).fit(X, y, sample_domain=domain).decision_function(X)
    model = clone(estimator).fit(container(X), y, sample_domain=domain)
    np.testing.assert_allclose(model.decision_function(container(X)), dense, atol=1e-6)


@pytest.mark.parametrize("classifier", ["lbfgs", "newton"])
def test_the_faster_solvers_rank_as_liblinear_does(classifier):
    ours, theirs = logistic(3, classifier).fit(X[:180], y[:180]), liblinear(X[:180], y[:180], C=3)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=0.01)


@pytest.mark.parametrize(("arguments", "message"), [((0,), "C must be"), ((1, "svm"), "classifier must be")])
def test_a_bad_classifier_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        logistic(*arguments)


def test_each_supervised_method_is_its_definition():
    source, target = liblinear(X[SOURCE], y[SOURCE]), liblinear(X[TARGET], y[TARGET])
    from_source, from_target = source.predict_proba(X)[:, 1], target.predict_proba(X)[:, 1]
    extended = np.column_stack([X, from_source])
    as_source, as_target = np.hstack([X, X, 0 * X]), np.hstack([X, 0 * X, X])
    copied = np.vstack([as_source[SOURCE], as_target[TARGET]])
    expected = {
        InDomain(EXACT): from_target,
        Transfer(EXACT): from_source,
        Merge(EXACT): liblinear(X[LABELLED], y[LABELLED]).predict_proba(X)[:, 1],
        Ensemble(EXACT, weight=0.3): 0.3 * from_source + 0.7 * from_target,
        Pred(EXACT): liblinear(extended[TARGET], y[TARGET]).predict_proba(extended)[:, 1],
        FeatCopy(EXACT): liblinear(copied, y[LABELLED]).predict_proba(as_target)[:, 1],
    }
    for method, probabilities in expected.items():
        ours = method.fit(X, y, sample_domain=domain).predict_proba(X)[:, 1]
        np.testing.assert_allclose(ours, probabilities, atol=1e-5, err_msg=repr(method))


def test_cross_validation_trusts_the_source_only_where_it_helps():
    assert Ensemble(weight="cv").fit(X, y, sample_domain=domain).weight_ <= 0.3
    wide = np.random.default_rng(1).normal(size=(640, 40))
    agreeing, few = (wide.sum(axis=1) > 0).astype(int), np.repeat([0, -1], [600, 40])
    assert Ensemble(weight="cv").fit(wide, agreeing, sample_domain=few).weight_ >= 0.5


def test_cross_validation_needs_both_classes_in_its_folds():
    assert Ensemble(weight="cv").fit(X, y, sample_domain=domain, groups=y).weight_ == 0.5


def test_an_ensemble_still_ranks_where_probabilities_round_to_one():
    scores = Ensemble().fit(X, y, sample_domain=domain).decision_function([[100, 0, 0, 0], [200, 0, 0, 0]])
    assert expit(scores[0]) == 1
    assert scores[0] < scores[1] < np.inf


@pytest.mark.parametrize("method", [Ensemble(), Ensemble(weight="cv"), Pred(), Merge()], ids=repr)
def test_without_target_labels_the_source_decides(method):
    hidden = np.where(domain < 0, -1, y)
    expected = Transfer().fit(X, hidden, sample_domain=domain).decision_function(X)
    np.testing.assert_allclose(method.fit(X, hidden, sample_domain=domain).decision_function(X), expected)


@pytest.mark.parametrize("method", NINE, ids=repr)
def test_another_classifier_can_be_the_learner(method):
    model = clone(method).set_params(estimator=KNeighborsClassifier(9)).fit(X, y, sample_domain=domain)
    assert model.predict([[3, 0, 0, 0], [-3, 0, 0, 0]]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        (InDomain(), {"sample_domain": np.zeros(240)}, "InDomain has no labelled row"),
        (Merge(), {"sample_domain": [0, -1]}, "inconsistent numbers"),
        (Ensemble(weight=1.5), {}, "weight must be"),
        (SelfTrain(pool=0), {}, "pool == 0"),
        (SCL(solver="sgd"), {}, "solver must be"),
    ],
)
def test_misuse_is_named(method, arguments, message):
    with pytest.raises(ValueError, match=message):
        method.fit(X, y, **arguments)
