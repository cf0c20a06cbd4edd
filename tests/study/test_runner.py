"""The runner, on notebooks of a few lines."""

import json
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import papermill
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from convsum_lib import run_folder
from convsum_lib.cli import main
from convsum_lib.errors import InputError
from convsum_lib.notebook_files import find
from convsum_lib.run_folder import RunFolder
from convsum_lib.sweep import sweep

SAVE = "lesson.save_table('scores', pd.DataFrame({'by': [lesson.name], 'value': [lesson.seed + 10]}))"
PLOT = "lesson.save_figure('line', plt.plot([0, 1])[0].figure)"


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def toy(name, *sources):
    values = 'corpora = "auto"\nseed = 0\nout = ""'
    start = "import matplotlib.pyplot as plt, pandas as pd\nfrom convsum_lib.display.lesson import Lesson"
    cells = [
        new_markdown_cell(f"# Toy {name}"),
        new_code_cell(values, metadata={"tags": ["parameters"]}),
        new_code_cell(f"{start}\nlesson = Lesson({name!r}, globals())"),
        *map(new_code_cell, sources),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), f"{name}.ipynb")
    return f"{name}.ipynb"


def study(*arguments):
    return main(["study", "--corpora", "sample", *arguments])


def finished_run(path, notebooks=("old",), seed=0):
    run = RunFolder(Path(path))
    with run.locked():
        run.begin(notebooks, {"seed": seed}, "sample", {})
        for name in notebooks:
            run.save_table(name, "scores", pd.DataFrame({"by": [name]}))
            run.record(name, finished=True)
        run.report.write_bytes(b"old report")
        run.update(finished=True)
    return run


def test_a_run_writes_its_folder(capsys):
    assert study(toy("a", SAVE, PLOT), toy("b", SAVE), "-p", "seed", "3", "--out", "r {1} é") == 0
    folder = Path("r {1} é")
    assert capsys.readouterr().out.strip() == str(folder.absolute() / "report.html")
    assert pd.read_csv(folder / "tables/scores.csv").to_dict("list") == {"by": ["a", "b"], "value": [13, 13]}
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert (manifest["finished"], manifest["seed"], list(manifest["notebooks"])) == (True, 3, ["a", "b"])
    assert manifest["versions"]["pandas"] == pd.__version__
    report = (folder / "report.html").read_text(encoding="utf-8")
    assert all(part in report for part in ("Sample run", "Toy a", "seed = 3", "data:image/png"))
    assert (folder / "figures/a-line.png").exists()
    assert (folder / ".gitignore").read_bytes() == b"*\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-p", "sead", "1"], "did you mean 'seed'"),
        (["-p", "seed", "-1"], "seed = '-1': must be at least 0"),
        (["-p", "preset", "fast"], "must be one of"),
        (["99"], "no notebook '99'"),
    ],
)
def test_a_bad_argument_is_refused_before_anything_runs(arguments, cause, capsys):
    assert study(*arguments) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_a_failure_names_notebook_and_cell_and_keeps_the_output_so_far(capsys):
    run = finished_run("r", ["a"])
    assert study(toy("a", "print('so far')", "1 / 0"), toy("b", SAVE), "--out", "r") == 1
    assert "a failed in cell [5]: ZeroDivisionError" in capsys.readouterr().err
    assert "so far\\n" in Path("r/notebooks/a.ipynb").read_text(encoding="utf-8")
    assert not (run.report.exists() or run.manifest["finished"] or Path("r/notebooks/b.ipynb").exists())


def test_a_running_study_keeps_others_out_and_a_killed_one_leaves_no_report(capsys):
    run = finished_run("r", ["a"])
    notebook = toy("a", SAVE, "open('saved', 'w').close(); import time; time.sleep(120)")
    command = [sys.executable, "-m", "convsum_lib", "study", notebook, "--corpora", "sample", "--out", "r"]
    first = psutil.Popen(command, stderr=subprocess.DEVNULL)
    try:
        while not Path("saved").exists() and first.poll() is None:
            time.sleep(0.1)
        assert study(notebook, "--out", "r") == 2
        assert "another run is writing" in capsys.readouterr().err
    finally:
        for process in [first, *first.children(recursive=True)]:
            process.kill()
        first.wait()
    assert pd.read_csv("r/tables/scores.csv").value.tolist() == [10]
    with run.locked():
        assert not (run.report.exists() or run.manifest["finished"] or run.has("a"))


def test_a_full_disk_leaves_no_report(monkeypatch, capsys):
    def full(path, text):
        raise OSError(28, "No space left on device")

    run = finished_run("r", ["a"])
    monkeypatch.setattr(run_folder, "write_text", full)
    assert study(toy("a", SAVE), "--out", "r") == 1
    assert "No space left" in capsys.readouterr().err
    assert not run.report.exists()


def test_results_are_kept_only_beside_those_of_the_same_parameters_and_data(capsys):
    run = finished_run("r", ["a", "b"])
    with pytest.raises(InputError, match="holds results for seed = 0, not 1"):
        run.begin(["a"], {"seed": 1}, "sample", {})
    assert run.report.exists()
    run.begin(["a"], {"seed": 0}, "sample", {})
    assert pd.read_csv("r/tables/scores.csv").by.tolist() == ["b"]
    run.begin(["a"], {"seed": 0}, "sample", {"bc3": "another archive"})
    assert not Path("r/tables/scores.csv").exists()
    assert "results of b are dropped" in capsys.readouterr().err


def test_a_folder_of_the_users_own_is_not_overwritten(capsys):
    Path("notebooks").mkdir()
    assert study(toy("a"), "--out", ".") == 2
    assert "would overwrite" in capsys.readouterr().err


def test_plain_papermill_refuses_a_misspelt_parameter():
    with pytest.raises(papermill.PapermillExecutionError, match="did you mean 'seed'"):
        papermill.execute_notebook(toy("a", SAVE), "out.ipynb", {"corpora": "sample", "sed": 1})


def test_a_sweep_has_a_folder_per_point_and_one_table():
    table = sweep([toy("a", SAVE)], {"seed": [0, 5]}, "scores", "swept", corpora="sample")
    assert table[["seed", "value"]].to_numpy().tolist() == [[0, 10], [5, 15]]
    assert pd.read_csv("swept/scores.csv").equals(table)
    assert len(list(Path("swept").glob("*/report.html"))) == 2


def test_the_notebooks_that_read_others_tables_run_last():
    assert [path.name[:2] for path in find(["0", "07", "09_topic", "3"])] == ["09", "03", "07", "00"]


def test_an_error_line_holds_no_terminal_escape(capsys):
    assert main(["adapt", "red\x1b[31m.csv", "--out", "my.model"]) == 2
    error = capsys.readouterr().err
    assert "[31m.csv" in error and "\x1b" not in error
