"""What a reader finds on a git host is a full run of today's code, and quotes no corpus."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from convsum_lib import corpora, notebook_files
from convsum_lib.display.lesson import SAMPLE_NOTICE
from convsum_lib.display.report import WIDGET
from tools.manual import ROOT
from tools.outputs import LOCAL_PATH, code_digest, corpus_quotations, for_publishing, readable_text


@pytest.mark.parametrize("path", notebook_files.find(), ids=lambda path: path.name[:2])
def test_outputs_are_those_of_a_full_run_of_these_cells(path):
    notebook = notebook_files.load(path)
    origin = {"corpora": "published", "code": code_digest(notebook.cells)}
    assert notebook.metadata.get("convsum") == origin, "run `make publish`"
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert "error" not in {output.output_type for output in outputs}
    assert "widgets" not in notebook.metadata
    assert SAMPLE_NOTICE not in readable_text(notebook)
    assert not LOCAL_PATH.search(readable_text(notebook))


def test_the_notebooks_are_under_ten_megabytes():
    assert sum(path.stat().st_size for path in notebook_files.find()) < 10e6


def test_publishing_drops_corpus_text_widget_state_and_logs():
    secret = "the marker sentence"
    widget = new_output("display_data", {WIDGET: {"model_id": "1"}, "text/plain": f"Box({secret})"})
    cells = [
        new_code_cell("a", outputs=[new_output("stream", text=secret)], metadata={"tags": ["corpus-text"]}),
        new_code_cell("b", outputs=[widget, new_output("stream", name="stderr", text=secret)]),
        new_code_cell(f"out = {secret!r}", metadata={"tags": ["injected-parameters"]}),
        new_code_cell("c", outputs=[new_output("stream", text="0.839")]),
    ]
    published = for_publishing(new_notebook(cells=cells, metadata={"widgets": secret}), "published")
    assert secret not in json.dumps(published)
    assert published.cells[2].outputs[0].text == "0.839"


@pytest.mark.parametrize("path", ["/home/ann/x", "in /tmp/run", r"'C:\\Users\\ann'"])
def test_local_paths_are_recognised(path):
    assert LOCAL_PATH.search(path)


@pytest.mark.corpora
def test_nothing_in_the_repository_quotes_the_corpora():
    texts = [readable_text(notebook_files.load(path)) for path in notebook_files.find()]
    for folder in ("convsum_lib", "data", "docs", "tests"):
        files = [
            path for path in (ROOT / folder).rglob("*.*") if path.suffix not in (".png", ".pyc", ".model")
        ]
        texts += [path.read_bytes().decode(errors="ignore") for path in files if path.is_file()]
    assert corpus_quotations(texts) == set()
    assert corpus_quotations([max(corpora.load("bc3").text, key=len)])
