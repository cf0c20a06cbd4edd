"""Every notebook runs once on the sample, offline, with each exercise left blank, failed and solved."""

import ast
import builtins
import json
import re

import nbformat
import pandas as pd
import papermill
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from convsum_lib.study import notebooks, parameters, run_study
from convsum_lib.study.exercises import CORRECT, NOT_TRIED
from convsum_lib.study.notebooks import has_tag, load

pytestmark = pytest.mark.xdist_group("lessons")
every_notebook = pytest.mark.parametrize("path", notebooks.packaged(), ids=lambda path: path.name[:2])


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if has_tag(cell, tag)]


def names(source, use):
    return {n.id for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def with_attempts(notebook):
    """The notebook with each check run again after each wrong answer, and after the solution."""
    cells, check = [], ""
    for cell in notebook.cells:
        cells.append(cell)
        if has_tag(cell, "check"):
            check = cell.source
            for wrong in cell.metadata.get("wrong", []):
                cells += [new_code_cell(wrong), new_code_cell(check, metadata={"tags": ["wrong"]})]
        elif has_tag(cell, "solution"):
            cells += map(new_code_cell, re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL))
            cells += [new_code_cell(check, metadata={"tags": ["solved"]})] if check else []
            check = ""
    notebook.cells, notebook.nbformat_minor = cells, nbformat.v4.nbformat_minor
    return nbformat.validator.normalize(notebook)[1]


@pytest.fixture(scope="module")
def run(request, tmp_path_factory):
    """A run of the notebooks that the selected tests are about, so that `-k 06` runs only that one."""
    tests = [
        test for test in request.session.items if test.path == request.path and "run" in test.fixturenames
    ]
    about = {test.callspec.params["path"].stem if hasattr(test, "callspec") else None for test in tests}
    folder = tmp_path_factory.mktemp("course")
    for path in notebooks.packaged():
        nbformat.write(with_attempts(load(path)), folder / path.name)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("CONVSUM_ARCHIVES", str(folder / "no archives"))
        # As without the `train` extra.
        (folder / "skl2onnx.py").write_bytes(b"raise ImportError")
        needs_all = any(name is None or name.startswith(notebooks.READ_OTHERS) for name in about)
        return run_study([] if needs_all else sorted(about), {"corpora": "sample"})


@every_notebook
def test_a_lesson_has_its_parts(path):
    notebook = load(path)
    assert has_tag(notebook.cells[0], "question") and tagged(notebook, "answer")
    assert 2 <= len(tagged(notebook, "check")) <= len(tagged(notebook, "solution"))
    assert all(cell.source.startswith("<details>") for cell in tagged(notebook, "solution"))
    assert all(cell.metadata.get("wrong") for cell in tagged(notebook, "check"))


@every_notebook
def test_each_parameter_is_described_known_to_papermill_and_used(path):
    declared, described = notebooks.parameters(path), papermill.inspect_notebook(str(path))
    assert (
        set(parameters.COMMON) <= declared.keys() == {name for name in described if described[name]["help"]}
    )
    read = set().union(*(names(source, ast.Load) for source in notebooks.code(load(path))))
    assert declared.keys() - set(parameters.COMMON) <= read
    assert all(parameter.kind for parameter in declared.values())


@every_notebook
def test_a_check_reads_nothing_but_the_answer(path):
    cells = load(path).cells
    for check in tagged(load(path), "check"):
        exercise = next(cell for cell in reversed(cells[: cells.index(check)]) if has_tag(cell, "exercise"))
        functions = set(re.findall(r"^(?:def|class) (\w+)", exercise.source, re.MULTILINE))
        own = functions | names(exercise.source, ast.Store) | names(check.source, ast.Store)
        assert names(check.source, ast.Load) <= {"check", "np", "pd", *vars(builtins), *own}


@every_notebook
def test_checks_tell_right_from_wrong_in_a_run_marked_as_a_sample(path, run):
    def said(tag):
        return [
            "".join(output.get("text", "") for output in cell.outputs).strip()
            for cell in tagged(notebook, tag)
        ]

    notebook = load(run / "notebooks" / path.name)
    assert set(said("check")) == {NOT_TRIED}
    assert said("solved") == [CORRECT] * len(said("check"))
    assert all(line.startswith("Not yet.") for line in said("wrong"))
    assert "Sample run" in json.dumps([cell.get("outputs") for cell in notebook.cells])


@every_notebook
def test_its_page_has_captions_formulas_and_no_hole(path, run):
    page = BeautifulSoup((run / "lessons" / f"{path.stem}.html").read_bytes(), "html.parser")
    assert 0 < len(page.select("figure")) == len(page.select("figcaption"))
    assert not [code.text for code in page.select("p > code") if re.search(r"\\[a-z]{3}", code.text)]
    prose = " ".join(paragraph.text for paragraph in page.select("main > p"))
    assert not re.search(r"\bnan\b", prose)


def test_the_run_holds_the_main_tables(run):
    assert run.parts[-2:] == ("runs", "sample")
    columns = {
        "adaptation": "features method repeat fold auroc auroc_unquoted seconds",
        "meeting_summaries": "system features meeting strict_recall coverage "
        "rouge1_recall rouge1_f rouge1_precision rouge2 auroc",
        "summarizer": "corpus system metric value low high",
        "topics": "corpus system meeting pk windowdiff",
        "claims": "claim printed ours verdict why paper",
    }
    tables = {name: pd.read_csv(run / "tables" / f"{name}.csv")[columns[name].split()] for name in columns}
    assert tables["adaptation"].groupby(["features", "method"]).size().tolist() == [15] * 18
    assert {"initial", "longest", "random", "svm", "svm+hmm"} <= set(tables["meeting_summaries"].system)
    assert "convsum" in set(tables["summarizer"].system)
    assert tables["topics"].query("system == 'convsum'").pk.between(0, 1).all()
    assert "published tables" not in (run / "report.html").read_text(encoding="utf-8")


@pytest.mark.browser
def test_the_report_fits_a_phone(run, browser):
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        for path in [run / "report.html", *run.glob("lessons/*.html")]:
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), path.name
