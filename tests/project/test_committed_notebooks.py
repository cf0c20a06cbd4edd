"""What a reader finds on a git host is a full run of today's code, and quotes no corpus."""

import pytest

from convsum_lib import corpora
from convsum_lib.display.notebook import SAMPLE_NOTICE
from convsum_lib.study import notebooks
from convsum_lib.study.sources import Library
from tools.manual import ROOT
from tools.outputs import LOCAL_PATH, corpus_quotations, readable_text
from tools.stamps import why_stale


@pytest.mark.parametrize("path", notebooks.packaged(), ids=lambda path: path.name[:2])
def test_outputs_are_those_of_a_full_run_of_these_cells_and_this_library(path):
    notebook = notebooks.load(path)
    assert why_stale(notebook, Library(), ROOT / "data" / "results") is None, "run `make publish`"
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert pictures and all(picture.metadata.get("image/png", {}).get("alt") for picture in pictures)
    assert "error" not in {output.output_type for output in outputs}
    assert "widgets" not in notebook.metadata
    assert not any(notebooks.WIDGET in output.get("data", {}) for output in outputs)
    assert SAMPLE_NOTICE not in readable_text(notebook)
    assert not LOCAL_PATH.search(readable_text(notebook))


def test_the_notebooks_are_under_ten_megabytes():
    assert sum(path.stat().st_size for path in notebooks.packaged()) < 10e6


@pytest.mark.corpora
def test_nothing_in_the_repository_quotes_the_corpora():
    texts = [readable_text(notebooks.load(path)) for path in notebooks.packaged()]
    for folder in ("convsum_lib", "data", "docs", "tests"):
        files = [
            path for path in (ROOT / folder).rglob("*.*") if path.suffix not in (".png", ".pyc", ".model")
        ]
        texts += [path.read_bytes().decode(errors="ignore") for path in files if path.is_file()]
    quoted = max(corpora.load("bc3").text, key=len)
    assert corpus_quotations(texts) == set()
    assert corpus_quotations([quoted])
