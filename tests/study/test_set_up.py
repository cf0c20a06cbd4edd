"""What `Lesson` makes of the cells that a kernel has run, under papermill and in JupyterLab."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import image
from matplotlib.figure import Figure

from convsum_lib.display import notebook, pictures
from convsum_lib.errors import InputError
from convsum_lib.study.kernel import given

CELL = 'corpora = "sample"\npreset = "full"\nseed = 0\nout = ""\nensemble_weight = 0.5\n'
MISSPELT = CELL.replace("weight = 0.5", "wieght = 0.9")


@pytest.fixture
def ran(toy):
    """The globals of a kernel that has run these cells of lesson 03."""
    toy("03_a", "print(ensemble_weight)", parameters="ensemble_weight = 0.5")

    def run(*cells, saved=("print(ensemble_weight)",)):
        namespace = {"In": ["", *cells, "lesson = Lesson()"], "__session__": toy("open", *saved)}
        for cell in cells:
            exec(cell, namespace)
        return namespace

    return run


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([MISSPELT], "'ensemble_wieght'; did you mean 'ensemble_weight'"),
        ([CELL, "ensemble_weight + 1", MISSPELT], "'ensemble_wieght'; did you mean 'ensemble_weight'"),
        ([CELL + "Seed = 1"], "'Seed'; did you mean 'seed'"),
        ([CELL, CELL.replace("ensemble_weight", "share")], "no longer sets 'ensemble_weight'"),
        ([CELL, "# Parameters\nsed = 1"], "no parameter 'sed'; did you mean 'seed'"),
        ([CELL.replace("0.5", "0,5")], "must be a number"),
        ([CELL, "# Parameters\nensemble_weight = 'nan'"], "must be a number"),
    ],
)
def test_a_wrong_name_or_type_is_one_line(ran, cells, cause):
    with pytest.raises(InputError, match=cause) as raised:
        given("03_a", ran(*cells))
    assert raised.value._render_traceback_() == [f"InputError: {raised.value}"]


def test_a_corrected_cell_and_a_students_own_parameters_pass(ran):
    assert given("03_a", ran(MISSPELT, CELL.replace("0.5", "1 / 4"))).changed == {"ensemble_weight": 0.25}
    assert given("03_a", ran(CELL + "seeds = 3", saved=["range(seeds)"])).unused == []
    assert given("03_a", ran(CELL + "depth = 3")).unused == ["depth"]
    assert given("03_a", ran(CELL + "depth = 3", "# Parameters\ndepth = '4'")).values["depth"] == 4


def test_results_are_all_this_runs_or_all_the_published(ran, monkeypatch, tmp_path):
    shown = []

    class Banner:
        def __init__(self, markdown, **_):
            self.place = len(shown)
            shown.append(markdown.data)

        def update(self, markdown):
            shown[self.place] = markdown.data

    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "scores.csv").write_bytes(b"by\npublished\n")
    monkeypatch.setattr(notebook, "bundled", lambda name: tmp_path)
    notebook.Lesson("03_a", ran(CELL)).save_table("scores", pd.DataFrame({"by": ["this run"]}))
    monkeypatch.setattr(notebook, "display", Banner)
    lesson = notebook.Lesson("07_b", ran(CELL))
    assert lesson.results("03")["scores"].by.tolist() == ["this run"] and "Sample run" in shown[0]
    assert lesson.results("03", "04")["scores"].by.tolist() == ["published"]
    assert lesson.results("03")["scores"].by.tolist() == ["published"]
    assert "Sample run" not in "".join(shown) and "published tables" in shown[1]


def test_a_table_of_ones_own_needs_labels(ran):
    lesson = notebook.Lesson("03_a", ran(CELL))
    Path("mine.csv").write_bytes(b"text,label\nHello.,0\nWe ship on Friday.,1\n")
    Path("bare.csv").write_bytes(b"text\nHello.\n")
    assert lesson.corpus("mine.csv").label.tolist() == [0, 1]
    for name, cause in {"bare.csv": "label", "bc4": "neither a file nor one of"}.items():
        with pytest.raises(InputError, match=cause):
            lesson.corpus(name)


def test_the_stamp_is_below_everything_else(tmp_path):
    figure = Figure(layout="constrained")
    figure.subplots().plot([0, 1], label="a legend that hangs under the axes")
    figure.legend(loc="upper right", bbox_to_anchor=(1, 0))
    for name, stamp in {"plain": "", "stamped": "sample run"}.items():
        (tmp_path / f"{name}.png").write_bytes(pictures.png(figure, stamp))
    plain, stamped = (image.imread(tmp_path / f"{name}.png") for name in ("plain", "stamped"))
    red = np.flatnonzero((stamped[..., 0] - stamped[..., 2] > 0.5).any(axis=1))
    assert red.min() > np.flatnonzero((plain < 1).any(axis=(1, 2))).max()
