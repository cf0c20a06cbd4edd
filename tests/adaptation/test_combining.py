import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

from convsum_lib.adaptation import SCL, InDomain, Pred, SelfTrain, Transfer
from convsum_lib.adaptation.combined import Combined
from convsum_lib.adaptation.coral import Coral, has_skada
from convsum_lib.adaptation.few_labels import CautiousPred, CorrectedSCL, fit_correction
from convsum_lib.evaluation.ranking import auroc

needs_skada = pytest.mark.skipif(not has_skada(), reason="needs skada, of the peers extra")


def draw(rng, size, weights):
    X = rng.normal(size=(size, len(weights)))
    return X, (X @ weights + rng.logistic(size=size) > 0).astype(int)


def domains(n_labelled, source_weights=(2, 0, 0, 0), target_weights=(1, 2, 0, 0)):
    """600 source rows and 200 target rows, of which some keep their labels; and a target test set."""
    rng = np.random.default_rng(0)
    (Xs, ys), (Xt, yt) = draw(rng, 600, source_weights), draw(rng, 200, target_weights)
    yt[n_labelled:] = -1
    return (
        np.vstack([Xs, Xt]),
        np.append(ys, yt),
        np.repeat([1, -1], [600, 200]),
        draw(rng, 500, target_weights),
    )


def scores(model, X, y, domain, test):
    return model.fit(X, y, sample_domain=domain).decision_function(test[0])


@pytest.mark.parametrize(
    ("model", "n_labelled", "simpler"),
    [
        (CautiousPred(), 0, Transfer()),
        (CorrectedSCL(m=2, k=2), 0, SCL(m=2, k=2)),
        (Combined(k=0, rounds=0), 40, Pred()),
        (Combined(k=0, rounds=0, pred=False), 40, InDomain()),
        (Combined(k=0, rounds=3), 0, SelfTrain(rounds=3)),
        (Combined(m=2, k=2, rounds=0), 0, SCL(m=2, k=2)),
    ],
)
def test_without_its_additions_a_method_is_the_simpler_one(model, n_labelled, simpler):
    data = domains(n_labelled)
    assert scores(model, *data) == pytest.approx(scores(simpler, *data))


def test_the_chain_self_trains_on_features_dimensions_and_probability():
    X, y, domain, _ = domains(40)
    learner = Combined(m=3, k=2, rounds=2).fit(X, y, sample_domain=domain).estimator_
    assert (learner.n_features_in_, len(learner.added_)) == (4 + 2 + 1, 2 * 20)


def test_the_correction_solves_its_stated_problem():
    X, y = draw(np.random.default_rng(0), 80, [1, -1, 0])
    source = X[:, 0] + 0.5
    correction = fit_correction(10 * X + 3, source, y)
    residual = y - 1 / (1 + np.exp(-correction.log_odds(10 * X + 3, source)))
    assert residual.sum() == pytest.approx(0, abs=0.01)
    assert correction.weights == pytest.approx(0.01 * residual @ (X / X.std(axis=0)), abs=1e-3)
    assert correction.slope == pytest.approx(0.01 * 3**2 * residual @ source / source.var(), abs=1e-3)


def test_the_correction_ignores_missing_and_constant_features():
    X, y = draw(np.random.default_rng(0), 80, [2])
    padded = np.column_stack([X, np.full(80, np.nan), np.ones(80)])
    found = fit_correction(padded, np.zeros(80), y).log_odds([[1, 5, 9], [np.nan, 0, 0]], [0, 0])
    assert found == pytest.approx(fit_correction(X, np.zeros(80), y).log_odds([[1], [X.mean()]], [0, 0]))


def test_few_labels_add_what_the_source_lacks_and_keep_what_it_knows():
    data = domains(60, [1] * 20 + [0] * 20, [1] * 20 + [3] + [0] * 19)
    cautious, source, own = (
        auroc(data[3][1], scores(m, *data)) for m in (CautiousPred(), Transfer(), InDomain())
    )
    assert cautious > source
    assert cautious > own + 0.02


def test_inner_folds_are_cautious_only_where_the_source_is_right():
    right, wrong = ([1] * 20, [1] * 20), ([1] + [0] * 19, [0, 4] + [0] * 18)
    trusting, learning = (
        CautiousPred().fit(*domains(100, *weights)[:3], groups=np.arange(800) // 20)
        for weights in (right, wrong)
    )
    assert trusting.scale_ == 10
    assert trusting.C_ < learning.C_
    fixed = CautiousPred(C=0.05, scale=2).fit(*domains(100, *wrong)[:3])
    assert (fixed.C_, fixed.scale_) == (0.05, 2)


@pytest.mark.parametrize(("target", "corrected"), [([1] * 20, False), ([-1] * 20, True)])
def test_one_conversation_corrects_the_source_only_if_it_clearly_does_better(target, corrected):
    X, y, domain, test = domains(100, [1] * 20, target)
    model = CautiousPred().fit(X, y, domain, groups=domain)
    assert (model.correction_ is not None) == corrected
    assert auroc(test[1], model.decision_function(test[0])) > 0.8


def test_target_labels_mend_a_misaligned_feature():
    # The last column goes with the positive pivot in the target, but marks the negative class there.
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=900)
    pivot = np.where(np.arange(900) < 600, y, 1 - y) ^ (rng.random(900) < 0.2)
    X, domain = (
        np.column_stack([pivot, np.where(np.arange(900) < 600, 0, 1 - y)]),
        np.repeat([1, -1], [600, 200]),
    )
    hidden = np.where(np.arange(800) < 640, y[:800], -1)
    before = SCL(m=1, k=1).fit(X[:800], np.where(domain > 0, hidden, -1), sample_domain=domain)
    after = CorrectedSCL(m=1, k=1).fit(X[:800], hidden, sample_domain=domain)
    assert auroc(y[800:], before.decision_function(X[800:])) < 0.3
    assert auroc(y[800:], after.decision_function(X[800:])) > 0.9


@needs_skada
def test_coral_undoes_a_shift_and_a_stretch():
    X, y, domain, (test, labels) = domains(0, [2, -2], [2, -2])
    X[600:], test = X[600:] * [3, 1] + [10, 0], test * [3, 1] + [10, 0]
    aligned, plain = (
        model.fit(X, y, sample_domain=domain).score(test, labels) for model in (Coral(), Transfer())
    )
    assert aligned > 0.78 > plain


@pytest.mark.parametrize(
    "model", [CautiousPred(), CorrectedSCL(), Combined(rounds=2), pytest.param(Coral(), marks=needs_skada)]
)
def test_sparse_input_and_scikit_learns_checks(model):
    X, y, domain, test = domains(40)
    expected = scores(model, X, y, domain, test)
    found = scores(model, sparse.csr_array(X), y, domain, [sparse.csr_array(test[0])])
    assert found == pytest.approx(expected, abs=0.02)
    check_estimator(model, on_skip=None)
