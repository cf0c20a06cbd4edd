"""Every notebook runs on the sample, offline, and every exercise's solution passes its check."""

import json
import re

import nbformat
import pandas as pd
import pytest
from convsum_lib.display.exercises import CORRECT
from convsum_lib.notebook_files import has_tag, load

from convsum_lib import notebook_files, parameters
from convsum_lib.parameters.common import Common
from convsum_lib.study import run_study

pytestmark = pytest.mark.xdist_group("lessons")
every_notebook = pytest.mark.parametrize("path", notebook_files.find(), ids=lambda path: path.name[:2])


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if has_tag(cell, tag)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    for path in notebook_files.find():
        notebook = load(path)
        for exercise, solution in zip(
            tagged(notebook, "exercise"), tagged(notebook, "solution"), strict=True
        ):
            exercise.source = re.search(r"```python\n(.*?)```", solution.source, re.DOTALL)[1]
        nbformat.write(notebook, folder / path.name)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("CONVSUM_ARCHIVES", str(folder / "no archives"))
        return run_study([path.name for path in notebook_files.find()], {"corpora": "sample"})


@every_notebook
def test_a_lesson_has_its_parts(path):
    notebook = load(path)
    assert all(part in notebook.cells[0].source for part in ("Question", "You will learn", "Time"))
    for heading in ("## The answer", "## Exercises"):  # the report cuts at these cells
        assert any(cell.source.startswith(heading) for cell in notebook.cells)
    assert 2 <= len(tagged(notebook, "exercise")) == len(tagged(notebook, "check")) <= 3
    assert all(cell.source.startswith("<details>") for cell in tagged(notebook, "solution"))


@every_notebook
def test_the_parameters_cell_holds_the_declared_defaults(path):
    cell, declared = notebook_files.defaults(path), parameters.declared()
    assert cell == {name: declared[name].default for name in [*cell, *vars(Common())]}


def test_every_parameter_is_in_some_notebook():
    assert set().union(*map(notebook_files.defaults, notebook_files.find())) == set(parameters.declared())


@every_notebook
def test_solutions_pass_their_checks_in_a_run_marked_as_a_sample(path, run):
    notebook = load(run / "notebooks" / path.name)
    said = ["".join(output.text for output in cell.outputs).strip() for cell in tagged(notebook, "check")]
    assert set(said) == {CORRECT}
    assert "Sample run" in json.dumps([cell.get("outputs") for cell in notebook.cells])


def test_the_run_holds_the_four_main_tables(run):
    assert run.parts[-2:] == ("runs", "sample")
    columns = {
        "adaptation": "features method repeat fold auroc auroc_unquoted seconds",
        "meeting_summaries": "system features meeting strict_recall coverage "
        "rouge1_recall rouge1_f rouge1_precision",
        "summarizer": "corpus system metric value",
        "topics": "corpus system meeting pk windowdiff",
    }
    tables = {name: pd.read_csv(run / "tables" / f"{name}.csv")[columns[name].split()] for name in columns}
    assert tables["adaptation"].groupby(["features", "method"]).size().tolist() == [15] * 18
    assert {"initial", "longest", "random", "svm", "svm+hmm"} <= set(tables["meeting_summaries"].system)
    assert {"convsum", "convsum-transfer"} <= set(tables["summarizer"].system)
    assert tables["topics"].query("system == 'convsum'").pk.between(0, 1).all()
    assert "published tables" not in (run / "report.html").read_text(encoding="utf-8")
