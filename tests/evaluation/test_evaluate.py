import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from convsum_lib import InputError, compare, corpora, evaluate
from convsum_lib.adaptation import FeatCopy, InDomain, Transfer
from convsum_lib.evaluation import average, cross_val_models, cross_val_predict, measure, per_fold
from convsum_lib.evaluation.baselines import length
from convsum_lib.evaluation.claims import judge
from convsum_lib.features.conversational import conversational_features
from convsum_lib.features.sets import conversational, lexical

MAIL, MEETINGS = corpora.load("bc3", "sample"), corpora.load("ami", "sample")


class Words:
    def fit(self, table):
        table = table[table["label"] >= 0]
        self.seen = set(table["conversation"])
        self.model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(table["text"], table["label"])

    def score(self, table):
        assert not self.seen & set(table["conversation"])
        assert not {"label", "votes", "annotator_1", "abstract"} & set(table)
        return self.model.predict_proba(table["text"])[:, 1]


def test_every_kind_of_system_gives_a_row_for_each_conversation_and_seed():
    systems = {
        "function": lambda table: table["text"].str.len(),
        "scorer": Words(),
        "estimator": make_pipeline(StandardScaler(), LogisticRegression()),
        "text": (make_pipeline(TfidfVectorizer(), LogisticRegression()), lambda table: table["text"]),
        "dense": (GaussianNB(), lexical(50, 2)),
        "routed": make_pipeline(StandardScaler(), FeatCopy()),
    }
    scores = evaluate(systems, MAIL, features=conversational_features, source=MEETINGS, repeats=2, folds=2)
    assert scores["system"].unique().tolist() == [*systems, "length", "first", "random"]
    assert (scores.groupby(["system", "seed"])["conversation"].nunique() == 10).all()
    assert len(scores) == 9 * 2 * 10
    assert scores[["auroc", "fold_auroc", "weighted_recall", "f1"]].notna().all(axis=None)
    assert len(per_fold(scores)) == 9 * 2 * 2


def test_the_result_is_that_of_a_loop_written_out():
    found = cross_val_predict({"a": LogisticRegression()}, MAIL, features=conversational(), folds=2)
    X, tested = conversational_features(MAIL).to_numpy(), found.query("fold == 0")
    rest = ~MAIL.index.isin(tested["row"])
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[rest], MAIL["label"][rest])
    assert tested["score"].to_numpy() == pytest.approx(model.decision_function(X[~rest]))


def test_a_skada_pipeline_is_given_the_pool_and_its_domains():
    skada = pytest.importorskip("skada")
    coral = skada.make_da_pipeline(skada.CORALAdapter(), LogisticRegression())
    scores = evaluate({"coral": coral}, MAIL, source=MEETINGS, features=conversational(), folds=2)
    assert scores.query("system == 'coral'")["auroc"].mean() > 0.55


def test_hidden_labels_change_no_prediction():
    scrambled = MAIL.assign(label=np.random.default_rng(0).permutation(MAIL["label"]))
    first, second = (
        cross_val_predict({"t": Transfer()}, mail, source=MEETINGS, features=lexical(100, 2))
        for mail in (MAIL, scrambled)
    )
    assert first["score"].tolist() == second["score"].tolist()


def test_groups_stay_whole_and_a_copy_of_a_tested_conversation_is_not_trained_on():
    mail = MAIL.assign(group=pd.factorize(MAIL["conversation"])[0] // 2)
    for fitted in cross_val_models(Words(), mail, source=MAIL):
        given, tested = fitted.sentences.iloc[fitted.rows], mail.iloc[fitted.split.test]
        assert not set(given["group"]) & set(tested["group"])
        assert not set("source/" + tested["conversation"]) & set(given["conversation"])


def test_the_selection_rule_does_not_depend_on_a_systems_name():
    scores = evaluate({"convsum": length, "rival": length}, MAIL, ratio=0.3, baselines=False)
    assert compare(scores, "rival", "weighted_recall")[["difference", "verdict"]].values.tolist() == [
        [0, "inconclusive"]
    ]


def test_abstracts_alone_are_enough():
    table = pd.DataFrame(
        {"conversation": "a", "text": ["We met at noon today.", "The roof will be mended soon."]}
    )
    for corpus, abstracts in (
        (table, {"a": "The roof will be mended soon."}),
        (table.assign(abstract=table["text"][1]), None),
    ):
        scores = evaluate({"last": lambda rows: [0, 1]}, corpus, abstracts=abstracts, sentences=1)
        assert scores.set_index("system")["rouge1_f"][["last", "first"]].tolist() == [1, 0]
        assert "auroc" not in scores


def test_each_fold_draws_its_own_labelled_conversations_and_a_smaller_draw_lies_in_a_larger():
    def drawn(size):
        folds = cross_val_models(length, MAIL, folds=10, labelled=size)
        return [frozenset(MAIL["conversation"].iloc[fold.split.target]) for fold in folds]

    assert len(set(drawn(1))) > 3
    assert all(one < three for one, three in zip(drawn(1), drawn(3), strict=True))


def test_kept_measures_follow_the_scores_the_labels_the_abstracts_and_the_budget():
    found = cross_val_predict({"length": length}, MAIL)

    def measured(predictions=found, table=MAIL, abstract="the release", ratio=0.3):
        scores = measure(
            predictions, table.assign(abstract=abstract), ratio=ratio, metrics=["f1", "rouge1_f"]
        )
        return tuple(scores[["f1", "rouge1_f"]].mean())

    results = [
        measured(),
        measured(found.assign(score=1 / found["score"].add(1))),
        measured(table=MAIL.assign(label=1 - MAIL["label"])),
        measured(abstract="we should"),
        measured(ratio=0.6),
    ]
    assert len(set(results)) == 5 and measured() == results[0]


def test_a_fit_on_one_class_has_no_score():
    scores = evaluate({"none": InDomain()}, MAIL, features=conversational(), labelled=0, baselines=False)
    assert scores[["auroc", "fold_auroc", "f1"]].isna().all(axis=None)


def test_variants_own_selections_and_own_metrics():
    def both(table):
        return pd.DataFrame({"": length(table), " picks": length(table) > 12})

    metrics = {"f1": None, "picked": lambda rows: rows["selected"].sum()}
    scores = evaluate({"long": both}, MAIL, sentences=2, metrics=metrics, baselines=False)
    assert scores.groupby("system")["picked"].sum().to_dict() == {
        "long": 20,
        "long picks": (length(MAIL) > 12).sum(),
    }


def test_a_sentence_that_was_not_scored_ranks_last():
    found = cross_val_predict({"length": length}, MAIL[MAIL["label"] == 1])
    assert (measure(found, MAIL, metrics=["auroc"])["auroc"] == 1).all()


@pytest.mark.parametrize(
    ("systems", "options", "message"),
    [
        ({"a": lambda table: [1, 2]}, {}, "a: it gave scores of shape"),
        ({"a": LogisticRegression()}, {}, "a: an estimator needs features"),
        ({"a": 3}, {}, "a: a system is a function"),
        ([length], {}, "systems is a dict"),
        ({"a": length}, {"metrics": ["rouge1_f"]}, "needs abstracts"),
        ({"a": length}, {"metrics": ["auc"]}, "no metric 'auc'"),
        ({"a": length}, {"folds": 1}, "folds is a whole number"),
        ({"a": length}, {"test": ["nowhere"]}, "no conversation 'nowhere'"),
    ],
)
def test_bad_input_is_named(systems, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(systems, MAIL, **options)


def test_three_verdicts_and_the_correction_for_overlapping_folds():
    gaps = np.array([0.01, 0.03, -0.005, 0.02, 0.0] * 3)
    base = pd.DataFrame({"seed": np.repeat(range(3), 5), "fold": [*range(5)] * 3, "auroc": 0.8})
    shifts = {"base": 0, "unsure": gaps, "up": gaps + 0.1, "down": gaps - 0.1}
    folds = pd.concat(base.assign(system=name, auroc=0.8 + shift) for name, shift in shifts.items())
    found = compare(folds, "base").set_index("system")
    assert found["verdict"].to_dict() == {"unsure": "inconclusive", "up": "better", "down": "worse"}
    assert found.loc["unsure", "p_paper"] < 0.05 < found.loc["unsure", "p"]
    assert compare(folds.assign(pk=folds["auroc"]), "base", "pk")["verdict"][1] == "worse"
    assert [judge("", "", row, low=0).verdict for _, row in found.iterrows()] == [
        "inconclusive",
        "holds",
        "does not hold",
    ]
    assert judge("", "", average(folds).iloc[2], 0.85, 0.95).verdict == "holds"
