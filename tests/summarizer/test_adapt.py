import math

import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError, adapt, corpora, explain, summarize
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.experiments.adapting import adaptation_gain


@pytest.fixture(scope="module")
def threads():
    table = corpora.load("bc3", "sample")
    return table.loc[~table["quoted"], ["conversation", "speaker", "turn", "modality", "text", "label"]]


def first(table, count):
    return table["conversation"].isin(table["conversation"].unique()[:count])


def unchanged(table, model):
    return summarize(table, model=model)["score"].equals(summarize(table)["score"])


def test_a_taste_for_a_word_is_learned_and_explained(threads, tmp_path):
    marked = np.random.default_rng(0).random(len(threads)) < 0.25
    table = threads.assign(text=threads["text"].mask(marked, "Invoice " + threads["text"]), label=marked * 1)
    table[first(table, 6)].to_csv(tmp_path / "labels.csv", index=False)
    report = adapt(str(tmp_path / "labels.csv"), tmp_path / "own.model")
    assert report.helped and report.conversations == 6 and report.after > 0.9 > report.before
    assert f"{report.before:.3f} before, {report.after:.3f} after" in str(report)

    rest = table[~first(table, 6)]
    assert auroc(rest["label"], summarize(rest, model=tmp_path / "own.model")["score"]) > 0.85
    assert explain(rest, tmp_path / "own.model")[rest["label"] == 1].str.contains('"invoice"').mean() > 0.7
    assert unchanged(corpora.load("ami", "sample"), tmp_path / "own.model")


def test_each_kind_of_conversation_is_adapted_on_its_own(threads, tmp_path):
    meetings = corpora.load("ami", "sample")[threads.columns]
    meetings["label"] = (meetings["text"].str.len() < 20) * 1
    report = adapt(pd.concat([threads[first(threads, 1)], meetings]), tmp_path / "own.model")
    assert [(outcome.modality, outcome.helped) for outcome in report.outcomes] == [
        ("email", False),
        ("meeting", True),
    ]
    assert unchanged(threads, tmp_path / "own.model")
    assert auroc(meetings["label"], summarize(meetings, model=tmp_path / "own.model")["score"]) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_random_labels_do_not_help_and_change_nothing(threads, tmp_path, seed):
    table = threads.assign(label=np.random.default_rng(seed).permutation(threads["label"]))
    report = adapt(table[first(table, 5)], tmp_path / "own.model")
    assert not report.helped and "did not help" in str(report) and "unchanged" in str(report)
    assert unchanged(threads, tmp_path / "own.model")


@pytest.mark.parametrize("label", [None, 0, 1])
def test_one_conversation_or_one_class_is_too_few(threads, tmp_path, label):
    report = adapt(
        threads[first(threads, 1)] if label is None else threads.assign(label=label), tmp_path / "m"
    )
    assert "too few" in str(report) and math.isnan(report.after)
    assert unchanged(threads, tmp_path / "m")


def test_without_labels_nothing_is_written(threads, tmp_path):
    with pytest.raises(InputError, match="label"):
        adapt(threads.drop(columns="label"), tmp_path / "own.model")
    assert not list(tmp_path.iterdir())


def test_the_labels_are_never_overwritten(threads, tmp_path):
    threads.to_csv(labels := tmp_path / "labels.csv", index=False)
    with pytest.raises(InputError, match="overwrite"):
        adapt(labels, labels)
    assert len(pd.read_csv(labels)) == len(threads)


@pytest.mark.parametrize("collection", ["sample", pytest.param("published", marks=pytest.mark.corpora)])
def test_five_threads_improve_the_meeting_model_on_the_rest(collection):
    gain = adaptation_gain(corpora.load("bc3", collection), draws=3)
    assert (gain["after"] - gain["before"]).mean() > 0.03
