"""A researcher's own tables and estimator, in a folder of her own."""

import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.adaptation import InDomain, Merge
from convsum_lib.adaptation.loading import load_estimator
from convsum_lib.errors import InputError
from convsum_lib.evaluation import cross_val_predict
from convsum_lib.evaluation.table1 import domains
from convsum_lib.features.sets import conversational, lexical
from convsum_lib.readers import read

SMALL = {"repeats": 1, "folds": 2}
HER_METHOD = """
from her_tools import difference_of_means

class Centroid:
    def fit(self, X, y, sample_domain):
        assert (sample_domain[y == -1] < 0).all() and (sample_domain >= 0).any()
        self.direction = difference_of_means(X, y)

    def decision_function(self, X):
        return X @ self.direction

class Scorer:
    pass
"""
HER_TOOLS = """
def difference_of_means(X, y):
    return X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "her_method.py").write_text(HER_METHOD, encoding="utf-8")
    (tmp_path / "her_tools.py").write_text(HER_TOOLS, encoding="utf-8")
    for name, corpus in {"meetings.csv": "ami", "threads.csv": "bc3"}.items():
        table = corpora.load(corpus, "sample")[["conversation", "speaker", "text", "label"]]
        table.to_csv(tmp_path / name, index=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    yield tmp_path
    forget_her_modules()


def forget_her_modules():
    for name in ("her_method", "her_tools"):
        sys.modules.pop(name, None)


def scores(estimator, features=None, scheduler="", target="bc3"):
    mail, protocol = domains(
        lambda name: read(name) if "." in name else corpora.load(name, "sample"), target=target, pool="enron"
    )
    system = estimator, features or conversational()
    return cross_val_predict({"hers": system}, mail, scheduler=scheduler, **protocol, **SMALL)["score"]


def test_her_tables_and_method_appear_in_the_study(folder):
    chosen = {"source": "meetings.csv", "target": "threads.csv", "estimator": "her_method:Centroid", **SMALL}
    options = [str(word) for pair in chosen.items() for word in ("-p", *pair)]
    command = [
        sys.executable,
        "-P",
        "-m",
        "convsum_lib",
        "study",
        "03",
        "--corpora",
        "sample",
        "--out",
        "run",
    ]
    subprocess.run([*command, *options], check=True)
    table = pd.read_csv(folder / "run/tables/adaptation.csv").query("method == 'centroid'")
    assert table["features"].tolist() == ["conversational"] * 2 + ["lexical"] * 2
    assert table["auroc"].mean() > 0.6
    notebook = nbformat.read(next((folder / "run/notebooks").glob("03*")), 4)
    tests = next(cell for cell in notebook.cells if "tests = compare(" in cell.source)
    assert tests.outputs[0]["data"]["text/html"].count("centroid") == 2


def test_her_file_as_a_spreadsheet_saves_it_gives_the_same_scores(folder):
    table = pd.read_csv("threads.csv")
    table = table.assign(label=table["label"].map({1: "TRUE", 0: "FALSE"})).rename(columns=str.title)
    table.to_csv("Threads (2).csv", sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    expected = scores(InDomain(), lexical())
    np.testing.assert_allclose(scores(InDomain(), lexical(), target="Threads (2).csv"), expected)


def test_a_plain_classifier_is_trained_like_merge():
    name = "sklearn.naive_bayes:BernoulliNB"
    np.testing.assert_allclose(scores(load_estimator(name)), scores(Merge(load_estimator(name))))


def test_a_classifier_that_refuses_sparse_input_gets_it_dense():
    found = scores(load_estimator("sklearn.discriminant_analysis:LinearDiscriminantAnalysis"), lexical(k=20))
    assert np.isfinite(found).all() and np.ptp(found) > 0


def test_her_randomness_follows_the_seed():
    first, second = (scores(load_estimator("sklearn.linear_model:SGDClassifier")) for _ in range(2))
    np.testing.assert_array_equal(first, second)


def test_an_edit_to_her_code_is_never_served_from_the_cache(folder):
    before = scores(load_estimator("her_method.py:Centroid"))
    (folder / "her_tools.py").write_text(HER_TOOLS.replace("y == 1", "y >= 0"), encoding="utf-8")
    forget_her_modules()
    assert not np.allclose(scores(load_estimator("her_method:Centroid")), before)


@pytest.mark.parametrize("workers", ["processes", "dask"])
def test_workers_need_not_have_her_files(folder, monkeypatch, workers):
    estimator = load_estimator("her_method:Centroid")
    here = scores(estimator)
    for path in folder.glob("*.py"):
        path.unlink()
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    if workers == "processes":
        there = scores(estimator)
    else:
        distributed = pytest.importorskip("distributed")
        with distributed.LocalCluster(
            n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster:
            there = scores(estimator, scheduler=cluster.scheduler_address)
    np.testing.assert_allclose(there, here)


def test_a_skada_pipeline_can_be_named():
    pytest.importorskip("skada")
    assert scores(load_estimator("skada:CORAL")).std() > 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("her_method.Centroid", "must be written module:Class"),
        ("her_methods:Centroid", "No module named 'her_methods'"),
        ("her_method:Centre", "no attribute 'Centre'"),
        ("her_method:Scorer", "must have a fit method"),
        ("sklearn.pipeline:Pipeline", "missing 1 required"),
    ],
)
def test_an_estimator_that_cannot_be_used_is_refused_by_name(name, cause):
    with pytest.raises(InputError, match=f"estimator '{name}' .*{cause}"):
        load_estimator(name)
