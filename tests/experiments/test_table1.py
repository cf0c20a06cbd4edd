from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.adaptation import Ensemble, InDomain, Merge, SelfTrain, Transfer
from convsum_lib.errors import InputError
from convsum_lib.evaluation import sandu2010
from convsum_lib.experiments import fitting, table1, table1_analysis
from convsum_lib.features.sets import conversational, lexical
from convsum_lib.experiments.protocol import Experiment
from convsum_lib.parameters.adaptation import Design, SelfTraining, Structural, Supervised

SMALL = Design(repeats=1, folds=2, source_sentences=200)
SETS = {"conversational": conversational(), "lexical": lexical(k=300)}
METHODS = (
    table1.supervised(None, Supervised(ensemble_cv=True))
    | table1.transfer(None)
    | table1.self_training(None, SelfTraining(selftrain_rounds=2))
    | table1.structural(None, Structural(scl_m=20, scl_k=5, pivot_min_count=3))
)


@pytest.fixture(autouse=True)
def _in_this_process(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")


@pytest.fixture(scope="module")
def tables():
    return [corpora.load(name, "sample") for name in ("ami", "bc3", "enron")]


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """The estimators that are really fitted, starting from an empty cache."""
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path))
    names, train = [], fitting._train
    monkeypatch.setattr(fitting, "_train", lambda *args: names.append(type(args[0]).__name__) or train(*args))
    return names


def scrambled(table, rows):
    table = table.copy()
    for name in table.filter(regex="label|votes|annotator"):
        table.loc[rows, name] = np.random.default_rng(0).permutation(table.loc[rows, name])
    return table


@pytest.mark.parametrize(("features", "method"), METHODS)
def test_scrambling_the_hidden_labels_changes_no_prediction(tables, features, method):
    source, target, pool = tables
    design = replace(SMALL, pool="both")
    split = Experiment(source, target, pool, design).splits[0]

    def predictions(source, target):
        outcome = Experiment(source, target, pool, design).run(METHODS[features, method], SETS[features])
        return outcome.scores[0, split.test]

    honest = predictions(source, target)
    hidden = split.test if method in sandu2010.SUPERVISED else target.index
    np.testing.assert_array_equal(predictions(source, scrambled(target, hidden)), honest)
    seen = predictions(scrambled(source, source.index), scrambled(target, split.training))
    assert not np.allclose(seen, honest)


@pytest.mark.parametrize("features", [*SETS.values(), conversational("both")])
def test_nothing_is_learned_from_the_test_folds_text(tables, features):
    source, target, _ = tables
    test = Experiment(source, target, None, SMALL).splits[0].test
    changed = target["conversation"] == target["conversation"][test[0]]
    other = target.assign(text=target["text"].mask(changed, target["text"] + " the zebra will ship" * 6))
    first, second = (
        Experiment(source, t, None, SMALL).run(SelfTrain(rounds=2), features) for t in (target, other)
    )
    rest = test[~changed[test]]
    np.testing.assert_allclose(first.scores[0, rest], second.scores[0, rest], atol=1e-9)


def test_folds_keep_threads_whole_and_each_repeat_draws_afresh(tables):
    experiment = Experiment(*tables, Design(source_sentences=100))
    threads = experiment.target["conversation"].to_numpy()
    for split in experiment.splits:
        assert not set(threads[split.test]) & set(threads[split.training])
        assert len(split.test) + len(split.training) == len(threads)
        assert len(set(split.source)) == 100
    assert len(experiment.splits) == 15
    assert len({tuple(split.source) for split in experiment.splits}) == 3
    assert len({tuple(split.test) for split in experiment.splits}) > 5


def test_a_tested_conversation_is_left_out_of_the_source_under_any_name(tables):
    target = tables[1]
    experiment = Experiment(target.assign(conversation="copy of " + target["conversation"]), target)
    for split in experiment.splits:
        np.testing.assert_array_equal(split.source - len(target), split.training)


def test_unlabeled_conversations_are_never_tested_but_join_the_pool(tables):
    source, target, pool = tables
    experiment = Experiment(source, pd.concat([pool.assign(label=-1), target]), None, SMALL)
    for split in experiment.splits:
        rows, readable = split.rows(["unlabeled"])
        assert split.test.min() >= len(pool)
        assert set(range(len(pool))) <= set(rows)
        assert not len(readable)


def test_labelled_threads_are_nested_and_none_gives_chance(tables):
    experiment = Experiment(*tables, SMALL)
    one, two = (experiment.splits[0].rows(["target"], n)[1] for n in (1, 2))
    assert set(one) < set(two)
    assert experiment.target["conversation"][two].nunique() == 2
    assert experiment.run(InDomain(), conversational(), labelled=0).table["auroc"].tolist() == [0.5, 0.5]


def test_a_change_redoes_only_what_depends_on_it(tables, fits):
    source, target, pool = tables

    def run(pool, weight):
        fits.clear()
        experiment = Experiment(source, target, pool, SMALL)
        for method in (Merge(), Ensemble(weight=weight), Transfer(), SelfTrain(rounds=1)):
            assert (experiment.run(method, lexical(k=50)).table["seconds"] > 0).all()
        return list(fits)

    assert run(pool, 0.5) == ["Merge", "Merge", "Ensemble", "Ensemble", "Transfer", "SelfTrain"]
    assert run(pool, 0.5) == []
    assert run(pool, 0.2) == ["Ensemble", "Ensemble"]
    assert run(pool.head(30), 0.2) == ["SelfTrain"]


def test_the_same_seed_gives_the_same_table(monkeypatch, tmp_path):
    def table(seed, cache):
        monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / cache))
        return table1.results(table1.experiment("sample", SMALL, seed), METHODS, SETS).drop(columns="seconds")

    first = table(1, "a")
    assert set(zip(first["features"], first["method"], strict=True)) == set(
        zip(sandu2010.TABLE_1["features"], sandu2010.TABLE_1["method"], strict=True)
    )
    pd.testing.assert_frame_equal(first, table(1, "b"))
    assert not first.equals(table(2, "a"))


def test_min_votes_sets_the_labels(tables):
    for votes in (1, 2, 3):
        labels = table1.experiment("sample", replace(SMALL, min_votes=votes)).target["label"]
        assert labels.tolist() == (tables[1]["votes"] * 3 > votes - 0.5).tolist()


def test_the_curves_end_at_the_methods_that_they_join(tables):
    experiment, features = Experiment(*tables, SMALL), conversational("none")
    ensemble, rounds = (experiment.run(m, features, keep=True) for m in (Ensemble(), SelfTrain(rounds=2)))
    by_weight = table1_analysis.weight_curve(experiment, ensemble.fitted).groupby("weight")["auroc"].mean()
    by_round = table1_analysis.round_curve(experiment, rounds.fitted).groupby("round")["auroc"].mean()
    alone, transfer = (experiment.run(m, features).table["auroc"].mean() for m in (InDomain(), Transfer()))
    assert by_weight[[0, 0.5, 1]].tolist() == pytest.approx([alone, ensemble.table["auroc"].mean(), transfer])
    assert by_round[[0, 2]].tolist() == pytest.approx([transfer, rounds.table["auroc"].mean()])


def test_the_length_effect_of_length_itself(tables):
    experiment = Experiment(*tables, SMALL)
    outcome = experiment.run(Transfer(), conversational())
    for scores, same_length in [(0, 0.5), (experiment.target["label"].to_numpy() * 1e-3, 1)]:
        scores = scores + table1.trivial_scores(experiment.target)["length"]
        effect = table1_analysis.length_effect(experiment, replace(outcome, scores=scores[None]))
        assert effect.values.tolist() == [pytest.approx([0, 1, same_length], abs=0.005)]


def test_aligned_features_pair_the_nearest_of_the_other_domain():
    names = [
        "word_bigram: the draft",
        "word_bigram: um yeah",
        "word_bigram: the prototype",
        "word_bigram: of the",
    ]
    described = pd.DataFrame({"feature": names, "source": [0, 0.2, 0.1, 0.3], "target": [0.1, 0, 0.01, 0.3]})
    aligned = table1_analysis.aligned_features(described, np.array([[1.0, 0, 4, 1], [0, 1, 3, 0]]))
    assert aligned.values.tolist() == [[names[0], names[2], 0.8]]


@pytest.mark.parametrize(("labels", "message"), [(None, "no 'label' column"), (0, "no sentence labelled 1")])
def test_a_table_without_both_labels_is_refused(tables, labels, message):
    unusable = tables[1].drop(columns="label") if labels is None else tables[1].assign(label=labels)
    with pytest.raises(InputError, match=f"the target has {message}"):
        Experiment(tables[0], unusable)


def test_a_draw_of_one_class_is_refused(tables):
    source = tables[0].assign(label=tables[0].index == 0)
    with pytest.raises(InputError, match="raise source_sentences"):
        Experiment(source, tables[1], None, Design(source_sentences=10))


@pytest.mark.corpora
def test_the_papers_best_methods_are_reproduced():
    experiment = table1.experiment("published", Design())
    results = table1.results(
        experiment, table1.supervised(None, Supervised()), {"conversational": conversational()}
    )
    for method in ("indomain", "pred", "featcopy"):
        ours = results.loc[results["method"] == method, "auroc"]
        assert len(ours) == 15
        assert ours.mean() == pytest.approx(sandu2010.printed("conversational", method), abs=0.03)
    assert experiment.pool["conversation"].nunique() == 39
