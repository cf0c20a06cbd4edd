import importlib
import sys

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from convsum_lib import cache
from convsum_lib.cache import cached, fingerprint
from convsum_lib.files import PACKAGE, decode

CALLS = []


@cached
def scaled(table, factor=2, scheduler=""):
    CALLS.append(factor)
    return table * factor


def test_a_result_is_reused_until_its_data_or_parameters_change(tmp_path, monkeypatch):
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path))
    table = pd.DataFrame({"x": [1, 2]})
    assert scaled(table).x.tolist() == [2, 4]
    assert scaled(table.copy(), factor=2, scheduler="elsewhere").x.tolist() == [2, 4]
    assert scaled(table, 3).x.tolist() == [3, 6]
    assert scaled(table + 1).x.tolist() == [4, 6]
    assert CALLS == [2, 3, 2]


def test_an_estimator_is_keyed_on_its_parameters():
    assert fingerprint(LogisticRegression()) == fingerprint(LogisticRegression())
    assert fingerprint(LogisticRegression()) != fingerprint(LogisticRegression(C=2))


def test_editing_a_module_changes_the_key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    keys = []
    for body in ("1", "22"):
        (tmp_path / "edited.py").write_text(f"def f():\n    return {body}\n", encoding="utf-8")
        cache._source_digest.cache_clear()
        keys.append(fingerprint(importlib.import_module("edited").f))
        del sys.modules["edited"]
    assert keys[0] != keys[1]


def test_the_key_covers_indirect_imports_and_no_others():
    digests = cache._source_digest(PACKAGE / "cache.py")
    assert cache.file_digest(PACKAGE / "errors.py") in digests
    assert cache.file_digest(PACKAGE / "cli.py") not in digests


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["It costs £5.", "é", "“Zoë’s” café – 20°", ""])
def test_text_is_decoded_however_short(text, encoding):
    assert decode(text.encode(encoding)) == text
