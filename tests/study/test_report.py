"""The report as a site that can be published as it is."""

import base64
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from convsum_lib.study.folder import RunFolder
from convsum_lib.study.report import write_report

SECRET = "a sentence of the corpus"


def site(folder, collection, own_files=()):
    picture = {"image/png": base64.b64encode(b"picture").decode()}
    figure = new_output("display_data", picture, metadata={"image/png": {"alt": "Gain <by> method."}})
    prose = (
        r"$a_1 < b_1$ and $$\frac{1}{2}$$ [next](02_b.ipynb), [gone](09_x.ipynb), [manual](../docs/api.md)"
    )
    cells = [
        new_markdown_cell("# 01. A\n\n**Question.** Why?"),
        new_code_cell(f"out = {str(folder)!r}", metadata={"tags": ["injected-parameters"]}),
        new_markdown_cell(prose),
        new_code_cell("draw()", outputs=[figure, new_output("stream", name="stderr", text=str(folder))]),
        new_code_cell(
            "rows", outputs=[new_output("stream", text=SECRET)], metadata={"tags": ["corpus-text"]}
        ),
        new_markdown_cell("## The answer\n\nBecause <b>so</b>.", metadata={"tags": ["answer"]}),
    ]
    run = RunFolder(folder)
    run.update(corpora=collection, notebooks={})
    own = {name: str(folder / "mine.csv") for name in own_files}
    for name in ("01_a", "02_b"):
        run.files.write(f"notebooks/{name}.ipynb", nbformat.writes(new_notebook(cells=cells)).encode())
        run.record(name, {"parameters": own, "changed": own, "finished": True, "digests": {"own_files": own}})
    write_report(run)
    return {
        path: BeautifulSoup(path.read_bytes(), "html.parser")
        for path in folder.rglob("*.html")
        if ".written" not in path.parts
    }


def test_each_lesson_has_a_page_with_captions_formulas_and_links_that_work(tmp_path):
    pages = site(tmp_path, "published")
    lesson = pages[tmp_path / "lessons/01_a.html"]
    assert lesson.img["alt"] == lesson.figcaption.text == "Gain <by> method."
    assert lesson.select("math msub") and lesson.select("math[display=block] mfrac")
    assert lesson.find("a", string="next")["href"] == "02_b.html" and "gone" in lesson.text
    assert all(part in pages[tmp_path / "report.html"].text for part in ("01. A", "Why?", "Because so."))
    for path, page in pages.items():
        addresses = [tag.get("href") or tag["src"] for tag in page.select("[href], [src]")]
        assert all(Path(path.parent, address).is_file() for address in addresses)


@pytest.mark.parametrize(
    ("collection", "own_files", "shown"),
    [("published", [], False), ("sample", [], True), ("sample", ["target"], False)],
)
def test_it_quotes_only_the_sample_and_shows_no_local_path(tmp_path, collection, own_files, shown):
    text = "".join(page.text for page in site(tmp_path, collection, own_files).values())
    assert (SECRET in text) == shown and str(tmp_path) not in text
