import math
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError, adapt, compare, corpora, evaluate, explain, summarize
from convsum_lib.cache import cached
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.evaluation.table1 import draw_conversations
from convsum_lib.model_file import SHIPPED
from convsum_lib.summarizer import load
from convsum_lib.summarizer.adapted import Adapted
from convsum_lib.summarizer.system import training_table
from convsum_lib.summarizer.training import train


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


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("name", ["labels.csv", "mailbox.mbox", "topics.model", "link", "."])
def test_only_a_summarizer_is_ever_overwritten(threads, tmp_path, name, replace):
    threads.to_csv(tmp_path / "labels.csv", index=False)
    (tmp_path / "mailbox.mbox").write_bytes(b"From ann\n")
    (tmp_path / "link").symlink_to("mailbox.mbox")
    shutil.copy(SHIPPED / "topics.model", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match="will not overwrite"):
        adapt(tmp_path / "labels.csv", tmp_path / name, replace=replace)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def tasteful(table, noise=0.0):
    """Labels that mark the short sentences, but for a share that is drawn at random."""
    random = np.random.default_rng(0).random((2, len(table)))
    return table.assign(label=np.where(random[0] < noise, random[1] < 0.3, table["text"].str.len() < 40) * 1)


@pytest.mark.parametrize("labels", ["random", "too few", "a part", "noisy", "noisy and new"])
def test_a_better_model_is_replaced_only_when_asked(threads, tmp_path, labels):
    out, seven = tmp_path / "own.model", first(threads, 7)
    assert adapt(tasteful(threads[seven]), out).helped
    good = out.read_bytes()
    worse = {
        "random": tasteful(threads, 1),
        "too few": tasteful(threads[first(threads, 1)]),
        "a part": tasteful(threads[first(threads, 4)]),
        "noisy": tasteful(threads, 0.4),
        "noisy and new": tasteful(threads[~first(threads, 5)], 0.3),
    }[labels]
    report = adapt(worse, out)
    assert out.read_bytes() == good and not report.written and "keeps its earlier model" in str(report)
    assert report.helped == (labels not in ("random", "too few")) == ("--replace" in str(report))
    assert adapt(worse, out, replace=True).written and out.read_bytes() != good


def test_more_labels_or_a_new_taste_replace_a_model_and_the_other_kind_stays(threads, tmp_path):
    out, meetings = tmp_path / "own.model", tasteful(corpora.load("ami", "sample")[threads.columns])
    out.touch()  # as `mktemp` leaves it
    adapt(meetings, out)
    adapted = summarize(meetings, model=out)["score"]
    assert not adapt(tasteful(threads[first(threads, 1)]), out).written
    for labelled in (3, 5, 5):
        assert adapt(tasteful(threads[first(threads, labelled)]), out).written
    others = threads[~first(threads, 5)]
    assert adapt(others.assign(label=others["text"].str.contains(" the ")), out).written
    assert summarize(meetings, model=out)["score"].equals(adapted) and not unchanged(meetings, out)


@pytest.mark.parametrize("stored", ["version1", "version1_adapted"])
def test_a_version_1_file_is_kept_until_outdone_and_its_other_kind_stays(threads, tmp_path, stored):
    out, meetings = tmp_path / "own.model", corpora.load("ami", "sample")
    shutil.copy(Path(__file__).parent / "stored" / f"{stored}.model", out)
    old, scores = out.read_bytes(), summarize(meetings, model=out)["score"]
    assert adapt(tasteful(threads), tmp_path / "beside.model").written and out.read_bytes() == old
    assert not adapt(tasteful(threads, 1), out).written and out.read_bytes() == old

    assert adapt(tasteful(threads), out).written
    assert summarize(meetings, model=out)["score"].equals(scores)
    assert summarize(threads, model=out)["score"].equals(
        summarize(threads, model=tmp_path / "beside.model")["score"]
    )


def test_the_system_for_evaluate_is_what_adapt_does(threads, tmp_path):
    labels, rest = tasteful(threads[first(threads, 5)]), threads[~first(threads, 5)]
    scores = Adapted(load()).fit(labels).score(rest)
    adapted = summarize(rest, model=adapt(labels, tmp_path / "own.model").out)["score"]
    np.testing.assert_allclose(scores["after"], adapted, atol=1e-4)
    assert scores["before"].equals(summarize(rest)["score"])


@pytest.mark.corpora
def test_five_threads_improve_the_meeting_model_on_the_rest():
    """The shipped model has learned from BC3, so this starts from one that knows only meetings."""
    start = cached(train)(draw_conversations(training_table(["ami"]), 40, seed=0))
    system = {"": Adapted(start)}
    scores = evaluate(
        system, "bc3", labelled=5, folds=2, repeats=5, metrics=["auroc_unquoted"], baselines=False
    )
    assert compare(scores, "before", "auroc_unquoted")["verdict"].tolist() == ["better"]
