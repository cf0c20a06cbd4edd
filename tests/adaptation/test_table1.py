from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt

from convsum_lib import InputError, corpora, evaluate
from convsum_lib import adaptation as A
from convsum_lib.display.adaptation import plot_aurocs, results_table
from convsum_lib.evaluation import average, cross_val_models, cross_val_predict, in_words, sandu2010
from convsum_lib.evaluation.table1 import POOLED, RULES, by_fold, crossed, domains, gap
from convsum_lib.features.sets import both, conversational, lexical, normalised

SAMPLE = partial(corpora.load, collection="sample")
MAIL, DOMAINS = domains(SAMPLE, pool="both")
SMALL = DOMAINS | {"folds": 2, "source_sentences": 200}
TESTED = MAIL["conversation"].isin(MAIL["conversation"].unique()[:4])
HELD_OUT = SMALL | {"test": set(MAIL["conversation"][TESTED])}
SEEN = ("source", "unlabeled")
SETS = {"conversational": conversational(seen=SEEN), "lexical": lexical(300, seen=SEEN)}
SIZES = {"m": 10, "k": 5}
WITH_LABELS = [A.InDomain(), A.Merge(), A.Ensemble(weight="cv"), A.FeatCopy(), A.Pred()]
WITHOUT = [A.Transfer(), A.SelfTrain(rounds=2), A.SCL(**SIZES), A.SCLSmall(**SIZES)]


@pytest.fixture(autouse=True)
def _in_this_process(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")


def scrambled(table, rows):
    table = table.copy()
    for name in table.filter(regex="label|votes|annotator"):
        table.loc[rows, name] = np.random.default_rng(0).permutation(table.loc[rows, name])
    return table


def predictions(method, features, mail=MAIL, **changes):
    return cross_val_predict({"a": method}, mail, features=features, **HELD_OUT | changes)["score"].to_numpy()


def run(methods, sets, mail=MAIL, **protocol):
    return by_fold(evaluate(crossed(methods, sets), mail, metrics=POOLED, baselines=False, **protocol))


@pytest.mark.parametrize("features", SETS)
@pytest.mark.parametrize("method", WITH_LABELS + WITHOUT, ids=repr)
def test_scrambling_the_hidden_labels_changes_no_prediction(features, method):
    features = lexical(300) if features == "lexical" and method in WITH_LABELS else SETS[features]
    honest, hidden = predictions(method, features), TESTED | (method in WITHOUT)
    np.testing.assert_array_equal(predictions(method, features, scrambled(MAIL, hidden)), honest)
    source = scrambled(DOMAINS["source"], DOMAINS["source"].index)
    assert not np.allclose(predictions(method, features, scrambled(MAIL, ~TESTED), source=source), honest)


@pytest.mark.parametrize("method", [A.CautiousPred(), A.CorrectedSCL(**SIZES), A.Combined(**SIZES, rounds=2)])
def test_labels_beyond_the_first_threads_change_no_prediction(method):
    [fold] = cross_val_models(A.InDomain(), MAIL, features=normalised(), labelled=2, **HELD_OUT)
    other = scrambled(MAIL, MAIL.index.drop(fold.split.target))
    first, second = (predictions(method, both(200), mail, labelled=2) for mail in (MAIL, other))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("features", [*SETS.values(), conversational("both")])
def test_nothing_is_learned_from_the_test_folds_text(features):
    changed = MAIL["conversation"] == MAIL["conversation"].iloc[0]
    other = MAIL.assign(text=MAIL["text"].mask(changed, MAIL["text"] + " the zebra will ship" * 6))
    first, second = (predictions(A.SelfTrain(rounds=2), features, mail) for mail in (MAIL, other))
    np.testing.assert_allclose(first[~changed[TESTED]], second[~changed[TESTED]], atol=1e-9)


@pytest.mark.parametrize("features", SETS.values())
def test_transfer_shares_the_features_of_its_rivals(features):
    untrained = predictions(A.SelfTrain(rounds=0), features)
    np.testing.assert_array_equal(predictions(A.Transfer(), features), untrained)


@pytest.mark.parametrize(("weight", "end"), [(0, A.InDomain()), (1, A.Transfer())])
def test_with_one_scaler_an_ensemble_ends_at_its_halves(weight, end):
    features = conversational(seen=("source", "target"))
    np.testing.assert_allclose(predictions(A.Ensemble(weight=weight), features), predictions(end, features))


def test_min_votes_sets_the_labels():
    for votes in (1, 2, 3):
        labels = domains(SAMPLE, min_votes=votes)[0]["label"]
        assert labels.tolist() == (MAIL["votes"] * 3 > votes - 0.5).tolist()


@pytest.mark.parametrize(
    ("target", "pool", "enron", "training"),
    [("bc3", "auto", True, False), ("icsi", "auto", False, True), ("bc3", "both", True, True)],
)
def test_the_pool(target, pool, enron, training):
    _, found = domains(SAMPLE, target=target, pool=pool, pool_threads=2)
    assert (found["pool"] is not None, found["training_in_pool"]) == (enron, training)
    assert not enron or found["pool"]["conversation"].nunique() == 2


def test_what_cannot_be_learned_from_is_refused():
    with pytest.raises(InputError, match="mine.csv has no sentence labelled 1"):
        domains(lambda name: MAIL.assign(label=0), "mine.csv", "mine.csv")
    with pytest.raises(InputError, match="rare/indomain has no score"):
        run({"indomain": A.InDomain()}, {"rare": lexical(min_count=10**6)})
    with pytest.raises(InputError, match="Pred has only one class"):
        predictions(A.Pred(), normalised(), source=DOMAINS["source"].assign(label=0))


def test_the_table_its_tests_and_its_figure_agree():
    results = run({"indomain": A.InDomain(), "mine": A.Merge()}, SETS, **SMALL, repeats=2, seed=7)
    rules = run(RULES, {"none": None}, folds=2, repeats=2, seed=7)
    assert list(results) == ["features", "method", "repeat", "fold", "auroc", "auroc_unquoted", "seconds"]
    assert results[["repeat", "fold"]].values.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]] * 4

    every = pd.concat([results, rules])
    means = average(every, by=["features", "method"]).set_index(["features", "method"])
    found = gap(every.sample(frac=1, random_state=0), ("lexical", "mine"), ("none", "chance"))
    assert found[["difference", "low", "high"]].tolist() == pytest.approx(means.loc["lexical", "mine"] - 0.5)
    assert in_words(gap(every, ("lexical", "mine"), ("lexical", "mine"))).startswith("0.000")
    assert results_table(results, rules).loc["lexical", "paper"].tolist() == ["0.623", ""]

    figure = plot_aurocs(results, rules)
    drawn = [line.get_xdata() for line in figure.axes[0].lines]
    interval = means.loc[("lexical", "mine"), ["low", "high"]].to_numpy(float)
    assert any(len(ends) == 2 and np.allclose(ends, interval) for ends in drawn)
    assert sorted(drawn[-1]) == [0.623, 0.838]
    plt.close(figure)


def test_the_lexical_block_weighs_like_one_feature():
    features = both(k=200)
    blocks = features.transformer.fit_transform(features.extract(MAIL), MAIL["label"]).toarray()
    squares = (blocks**2).mean(axis=0)
    assert blocks.shape == (len(MAIL), 224)
    assert [*squares[:24], squares[24:].sum()] == pytest.approx([1] * 25)


def test_normalised_features_are_standard_within_each_conversation():
    by_thread = pd.DataFrame(normalised().extract(MAIL)).groupby(MAIL["conversation"].to_numpy())
    np.testing.assert_allclose(by_thread.mean(), 0, atol=1e-9)
    assert set(by_thread.std(ddof=0).round(6).stack()) - {0} == {1}


@pytest.mark.corpora
def test_the_papers_best_methods_are_reproduced():
    mail, protocol = domains(corpora.load)
    methods = {"indomain": A.InDomain(), "pred": A.Pred(), "featcopy": A.FeatCopy()}
    sets = {"conversational": conversational(seen=("source", "target"))}
    results = run(methods, sets, mail, **protocol, repeats=3, source_sentences=10_000)
    for method, ours in results.groupby("method")["auroc"]:
        assert ours.mean() == pytest.approx(sandu2010.printed("conversational", method), abs=0.03)
    assert (len(results), protocol["pool"]["conversation"].nunique()) == (45, 39)
