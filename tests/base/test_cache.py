import importlib
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from convsum_lib import corpora
from convsum_lib.adaptation import InDomain
from convsum_lib.cache import remembered
from convsum_lib.evaluation import cross_val_predict
from convsum_lib.features.sets import conversational
from convsum_lib.files import PACKAGE
from convsum_lib.text import word_counts


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / "cache"))


def computed(*inputs):
    calls = []
    remembered(word_counts, inputs, lambda: calls.append(1))
    return bool(calls)


def test_a_result_is_reused_until_its_data_or_parameters_change():
    table = pd.DataFrame({"x": [1, 2], "text": ["a", "b"]})
    assert computed(table, LogisticRegression())
    assert not computed(table.copy(), LogisticRegression())
    assert computed(table, LogisticRegression(C=2))
    assert computed(table.assign(text=["a", "c"]), LogisticRegression())
    assert computed(table.set_axis([5, 3]), LogisticRegression())


def test_two_who_ask_at_once_compute_once():
    calls = []

    def ask(_):
        return remembered(word_counts, [1], lambda: calls.append(time.sleep(0.3)) or 7)

    with ThreadPoolExecutor(2) as threads:
        assert (list(threads.map(ask, range(2))), len(calls)) == ([7, 7], 1)


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / "file" / "cache"))
    assert [computed(1), computed(1)] == [True, True]


def test_editing_the_classifier_that_an_estimator_wraps_changes_the_result(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    code = "from sklearn.linear_model import LogisticRegression as L\nclass Mine(L):\n"
    code += "    def decision_function(self, X):\n        return {} * super().decision_function(X)\n"
    scores = []
    for sign in (1, -1):
        (tmp_path / "edited.py").write_text(code.format(sign), encoding="utf-8")
        system = {"mine": InDomain(importlib.import_module("edited").Mine())}
        scores.append(cross_val_predict(system, corpora.load("bc3", "sample"), features=conversational()))
        del sys.modules["edited"]
    assert scores[0]["score"].tolist() == (-scores[1]["score"]).tolist()


def test_editing_the_library_beside_a_live_process_leaves_nothing_stale(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "convsum_lib", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "convsum_lib/inner.py").write_text("VALUE = 1\n", encoding="utf-8")
    (tmp_path / "convsum_lib/outer.py").write_text(
        "from convsum_lib.inner import VALUE\ndef value(n):\n    return VALUE\n", encoding="utf-8"
    )
    start = "import importlib, pathlib; from convsum_lib import cache, inner, outer; "
    ask = "print(cache.cached(outer.value)({})); "
    edit = "pathlib.Path(inner.__file__).write_text('VALUE = 22'); "
    reload = "importlib.reload(inner); importlib.reload(outer); "
    sessions = [ask.format(0) + edit + ask.format(1) + reload + ask.format(0), ask.format(0) + ask.format(1)]
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    printed = [
        subprocess.check_output([sys.executable, "-c", start + s], cwd=tmp_path, env=env) for s in sessions
    ]
    assert [text.split() for text in printed] == [[b"1", b"1", b"22"], [b"22", b"22"]]
