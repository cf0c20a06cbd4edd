import json
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import (
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)

from convsum_lib import model_file
from convsum_lib.errors import InputError
from convsum_lib.model_file import VERSION, Model, load_model, save_model
from convsum_lib.onnx_graph import to_graph

X = np.random.default_rng(0).normal(size=(300, 2)).astype(np.float32)
Y = X[:, 0] * X[:, 1]
HOLED = np.where(np.arange(300)[:, None] % 5 == [0, 1], np.nan, X)


def small_model():
    trees = HistGradientBoostingRegressor(max_iter=3, max_depth=2).fit(X, Y)
    return Model("toy", ["a", "b"], {"cut": 0.5}, {"weights": np.arange(3.0)}, {"trees": to_graph(trees, X)})


@pytest.fixture
def stored(tmp_path):
    save_model(small_model(), tmp_path / "toy.model")
    return tmp_path / "toy.model"


def rewrite(path, changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def refusal(path, kind="toy"):
    with pytest.raises(InputError) as caught:
        load_model(path, kind)
    assert str(caught.value).startswith(str(path)) and "\n" not in str(caught.value)
    return str(caught.value)


def test_a_model_reads_back_and_survives_pickling(stored):
    model = pickle.loads(pickle.dumps(load_model(stored, "toy")))
    assert (model.features, model.settings) == (["a", "b"], {"cut": 0.5})
    assert model.arrays["weights"].tolist() == [0, 1, 2]
    assert model.graphs["trees"].predict(X).tolist() == small_model().graphs["trees"].predict(X).tolist()


def test_the_same_model_gives_the_same_bytes(stored, tmp_path):
    save_model(small_model(), tmp_path / "again.model")
    assert (tmp_path / "again.model").read_bytes() == stored.read_bytes()


def test_boosted_trees_convert_with_their_missing_values():
    regressor = HistGradientBoostingRegressor(max_iter=10).fit(HOLED, Y)
    classifier = HistGradientBoostingClassifier(max_iter=10).fit(HOLED, Y > 0)
    assert to_graph(regressor, HOLED).predict(HOLED) == pytest.approx(regressor.predict(HOLED), abs=1e-5)
    graph = to_graph(classifier, HOLED)
    assert graph.predict(HOLED) == pytest.approx(classifier.predict_proba(HOLED)[:, 1], abs=1e-5)
    assert graph.predict(X[:0]).shape == (0,)


def test_a_graph_that_predicts_otherwise_is_refused():
    forest = ExtraTreesRegressor(3, random_state=0).fit(X, Y)
    forest.predict = lambda rows: np.full(len(rows), 9.0)
    with pytest.raises(ValueError, match="does not give its predictions"):
        to_graph(forest, X)


def test_a_file_cut_anywhere_is_refused(stored):
    data = stored.read_bytes()
    for size in range(2, len(data), 37):
        stored.write_bytes(data[:size])
        assert "damaged or cut short" in refusal(stored)


def test_a_changed_byte_is_refused_or_harmless(stored):
    data, expected = stored.read_bytes(), load_model(stored, "toy")
    for place in range(0, len(data), 7):
        stored.write_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        try:
            model = load_model(stored, "toy")
        except InputError:
            continue
        assert (model.graphs, model.settings) == (expected.graphs, expected.settings)
        assert model.arrays["weights"].tolist() == [0, 1, 2]


def test_other_files_are_named_for_what_they_are(stored, tmp_path):
    assert "kind 'toy'" in refusal(stored, "segmenter")
    assert "cannot read" in refusal(tmp_path / "absent.model")
    assert "cannot read" in refusal(tmp_path)
    for data in [b"", b"text,label\n", pickle.dumps({})]:
        stored.write_bytes(data)
        assert "not a convsum model" in refusal(stored)
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    assert "not a convsum model" in refusal(stored)


def test_a_newer_format_asks_for_an_update(stored):
    rewrite(stored, {"header.json": json.dumps({"format": "convsum-model", "version": VERSION + 1})})
    assert "update convsum" in refusal(stored)


def test_a_bad_graph_fails_on_loading_and_prints_nothing(stored, capfd):
    rewrite(stored, {"trees.onnx": b"not a graph"})
    assert "damaged" in refusal(stored)
    assert capfd.readouterr() == ("", "")


def test_an_array_that_needs_pickle_is_refused(stored, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}], dtype=object))
    rewrite(stored, {"weights.npy": (tmp_path / "objects.npy").read_bytes()})
    assert "damaged" in refusal(stored)


def test_the_size_limit_holds_both_ways_and_keeps_the_old_file(stored, monkeypatch):
    before = stored.read_bytes()
    monkeypatch.setattr(model_file, "MAX_BYTES", 100)
    assert "limit" in refusal(stored)
    with pytest.raises(InputError, match="limit"):
        save_model(small_model(), stored)
    assert stored.read_bytes() == before


def test_onnx_runtime_is_silenced_before_it_is_imported():
    code = "import os, sys, convsum_lib.model_file; "
    code += "print(os.environ['ORT_DISABLE_TELEMETRY'], {'onnxruntime', 'sklearn'} & set(sys.modules))"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"1 set()"


def test_a_stored_version_1_file_still_opens():
    model = load_model(Path(__file__).with_name("version1.model"), "toy")
    assert (model.features, model.settings) == (["a"], {"cut": 0.5})
    assert model.arrays["weights"].tolist() == [0, 1, 2]
    assert model.graphs["trees"].predict([[0.2], [0.9]]).tolist() == [5, 7]
