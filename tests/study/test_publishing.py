"""`make publish`, on a toy course."""

import json

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from convsum_lib.study import notebooks
from convsum_lib.study.sources import Library
from tools import publish
from tools.outputs import LOCAL_PATH, for_publishing
from tools.stamps import why_stale


@pytest.mark.corpora
def test_only_stale_notebooks_run_even_in_a_fresh_clone(toy, tmp_path, monkeypatch, capsys):
    def published(folder):
        publish.write_back(publish.up_to_date_run(tmp_path / folder, results), results)
        return pd.read_csv(results / "scores.csv").fillna(0).to_numpy().tolist()

    def reasons(library):
        return [why_stale(notebooks.load(path), library, results) for path in notebooks.packaged()]

    results = tmp_path / "results"
    monkeypatch.setattr(publish, "corpus_quotations", lambda texts: set())
    toy("01_a", "lesson.save_table('scores', pd.DataFrame({'a': [1]}))")
    toy("02_b", "from convsum_lib import sweep", "lesson.save_table('scores', pd.DataFrame({'b': [2]}))")
    assert published("first") == [[1, 0], [0, 2]]
    library = Library()
    assert reasons(library) == [None, None]
    library._code["sweep.py"] += b"\nsweep = None"
    assert reasons(library) == [None, "library code or data that it uses has changed"]

    toy("01_a", "lesson.save_table('scores', pd.DataFrame({'a': [3, 4]}))")
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / "empty"))
    capsys.readouterr()
    assert published("second") == [[3, 0], [4, 0], [0, 2]]
    assert "02_b" not in capsys.readouterr().err and reasons(Library()) == [None, None]
    (results / "scores.csv").write_bytes(b"a,b\n3,\n4,\n,9\n")
    assert reasons(Library()) == [None, "its rows of the published tables have changed"]


def test_publishing_drops_corpus_text_widgets_and_logs():
    secret = "the marker sentence"
    bar = new_output("display_data", {notebooks.WIDGET: {"model_id": "1"}, "text/plain": f"Box({secret})"})
    control = new_output("display_data", {notebooks.WIDGET: {"model_id": "2"}, "image/png": "c3RpbGw="})
    cells = [
        new_code_cell("a", outputs=[new_output("stream", text=secret)], metadata={"tags": ["corpus-text"]}),
        new_code_cell("b", outputs=[bar, control, new_output("stream", name="stderr", text=secret)]),
        new_code_cell(f"out = {secret!r}", metadata={"tags": ["injected-parameters"]}),
        new_code_cell("c", outputs=[new_output("stream", text="0.839")], metadata={"wrong": ["c = 0"]}),
    ]
    executed = notebooks.without_widgets(new_notebook(cells=cells, metadata={"widgets": secret}))
    published = for_publishing(executed, {})
    assert secret not in json.dumps(published)
    assert [output.data for output in published.cells[1].outputs] == [{"image/png": "c3RpbGw="}]
    assert (published.cells[2].outputs[0].text, published.cells[2].metadata.wrong) == ("0.839", ["c = 0"])


@pytest.mark.parametrize("path", ["/home/ann/x", "in /tmp/run", r"'C:\\Users\\ann'"])
def test_local_paths_are_recognised(path):
    assert LOCAL_PATH.search(path)
