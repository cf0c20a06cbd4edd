import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from convsum_lib import corpora
from convsum_lib.adaptation import InDomain, Pred, Transfer
from convsum_lib.adaptation.combined import Combined
from convsum_lib.adaptation.few_labels import CautiousPred, CorrectedSCL
from convsum_lib.experiments import learning_curves as lc
from convsum_lib.experiments.combined_features import TwoBlocks, both, normalised
from convsum_lib.experiments.protocol import Experiment
from convsum_lib.experiments.shipped_curves import shipped_curves
from convsum_lib.parameters.adaptation import Design


def sample_experiment(threads=None):
    threads = corpora.load("bc3", "sample") if threads is None else threads
    return Experiment(corpora.load("ami", "sample"), threads, design=Design(repeats=1, folds=2))


def test_the_lexical_block_weighs_like_one_feature():
    rng = np.random.default_rng(0)
    X = sparse.csr_array(np.hstack([rng.normal(5, 3, (50, 24)), rng.poisson(1, (50, 300))]))
    blocks = TwoBlocks(k=200).fit_transform(X, rng.integers(2, size=50)).toarray()
    squares = (blocks**2).mean(axis=0)
    assert blocks.shape == (50, 224)
    assert [*squares[:24], squares[24:].sum()] == pytest.approx([1] * 25)


def test_each_method_runs_at_the_sizes_that_it_can_use():
    methods = {("z", "indomain"): InDomain(), ("z", "pred"): Pred(), ("z", "transfer"): Transfer()}
    points = lc.summarise(lc.curves(sample_experiment(), methods, {"z": normalised()}))
    indomain, pred, transfer = (lc.curve(points, f"{method} (z)") for _, method in methods)
    assert list(indomain.index) == ["1", "2", "all"]
    assert list(pred.index) == ["0", "1", "2", "all"]
    assert transfer.to_dict() == pytest.approx({"0": pred["0"]})


def scrambled_but_for(rows):
    threads = corpora.load("bc3", "sample")
    labels = np.random.default_rng(0).permutation(threads["label"])
    labels[rows] = threads["label"].to_numpy()[rows]
    return sample_experiment(threads.assign(label=labels))


@pytest.mark.parametrize("method", [CautiousPred(), CorrectedSCL(m=10, k=5), Combined(m=10, k=5, rounds=2)])
def test_labels_beyond_the_first_threads_change_no_score(method):
    honest = sample_experiment()
    split = honest.splits[0]
    scrambled = scrambled_but_for(np.concatenate(split.teaching[:2]))
    first, second = (
        e.run(method, both(k=200), labelled=2).scores[0, split.test] for e in (honest, scrambled)
    )
    np.testing.assert_array_equal(first, second)


def test_a_finished_model_learns_from_the_first_threads_only():
    honest = sample_experiment()
    split = honest.splits[0]
    scrambled = scrambled_but_for(np.concatenate([split.test, *split.teaching[:2]]))
    first, second = (
        shipped_curves(e, 0.01).query("fold == 0").set_index(["labelled", "method"])["auroc"]
        for e in (honest, scrambled)
    )
    pd.testing.assert_series_equal(first["2"], second["2"])
    assert first["all", "indomain"] > second["all", "indomain"]
    assert first["0"].to_dict() == dict.fromkeys(
        ["unadapted", "ensemble", "pred", "cautious pred"], first.iloc[0]
    )
    assert first.iloc[0] > 0.7


def test_the_halves_of_the_email_share_no_thread():
    halves = lc.other_directions("sample", Design(), n_meetings=5, seed=0)["half of bc3 to the rest"]
    source, target = (set(table["conversation"]) for table in (halves.source, halves.target))
    assert (len(source), len(target), source & target) == (5, 5, set())


def test_best_and_worst_shortfall():
    def points(*aurocs):
        sizes = ["all", "all", "10", "10", "2", "2"]
        return pd.DataFrame({"features": "f", "method": list("ab") * 3, "labelled": sizes, "auroc": aurocs})

    near, far = points(0.9, 0.8, 0.7, 0.8, 0.6, 0.5), points(0.6, 0.9, 0.7, 0.7, 0.6, 0.2)
    assert list(lc.best_by_size(near)["name"].items()) == [("2", "a (f)"), ("10", "b (f)"), ("all", "a (f)")]
    np.testing.assert_allclose(lc.worst_shortfall([near, far]), [[0, 0.1, 0.3], [0.4, 0, 0.1]])
