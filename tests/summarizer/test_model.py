import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError, corpora, summarize
from convsum_lib.model_file import SHIPPED, load_model, save_model
from convsum_lib.summarizer import load
from convsum_lib.summarizer.model import SHIPPED_FILE, save
from convsum_lib.summarizer.training import train

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["version1", "version1_adapted"])
def test_a_stored_version_1_file_gives_the_scores_that_it_always_gave(name):
    """A failure means that a feature changed. Give its new definition a new name, and keep these files."""
    table = pd.read_csv(STORED / "scores.csv")
    scores = summarize(table, model=STORED / f"{name}.model")["score"]
    np.testing.assert_allclose(scores, table[name], atol=1e-4)
    assert table[name].nunique() > 15


def test_a_stored_model_ignores_features_that_came_later(monkeypatch):
    from convsum_lib.features import context

    table, length = pd.read_csv(STORED / "scores.csv"), context._length
    monkeypatch.setattr(context, "_length", lambda words, runs: {"length.new": words} | length(words, runs))
    np.testing.assert_allclose(
        summarize(table, model=STORED / "version1.model")["score"], table["version1"], atol=1e-4
    )


def test_the_shipped_models_are_small_and_hold_only_numbers():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 30_000_000
    assert {Path(name).suffix for name in zipfile.ZipFile(SHIPPED_FILE).namelist()} == {".json", ".npy"}
    stored = load_model(SHIPPED_FILE, "summarizer")
    assert {array.dtype for array in stored.arrays.values()} == {np.dtype("float32"), np.dtype("int32")}
    assert stored.settings == {"inputs": {kind: scorer.names for kind, scorer in load().items()}}


def test_training_is_repeatable_and_survives_a_file_and_a_worker(tmp_path):
    threads = corpora.load("bc3", "sample")
    for name in ("first", "second"):
        save(summarizer := train(threads, seed=3), tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    expected = summarize(threads, model=summarizer)["score"]
    assert summarize(threads, model=tmp_path / "first")["score"].equals(expected)
    assert summarize(threads, model=pickle.loads(pickle.dumps(summarizer)))["score"].equals(expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: replace(model, features=[*model.features, "topic.future"]), "update convsum"),
        (lambda model: replace(model, graphs={}), "damaged"),
        (lambda model: replace(model, settings={}), "damaged"),
        (lambda model: replace(model, arrays=model.arrays | {"email.center": np.zeros(3)}), "damaged"),
        (lambda model: replace(model, arrays=model.arrays | {"meeting.bias": np.array(np.nan)}), "damaged"),
    ],
)
def test_an_unusable_model_is_refused_by_name(tmp_path, change, cause):
    save_model(change(load_model(STORED / "version1.model", "summarizer")), tmp_path / "own.model")
    with pytest.raises(InputError, match=f"own.model.*{cause}"):
        load(tmp_path / "own.model")
