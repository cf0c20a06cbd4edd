"""The runner, on notebooks of a few lines."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

from convsum_lib.cli import main
from convsum_lib.corpora.archives import ARCHIVES, PAPERS
from convsum_lib.errors import InputError
from convsum_lib.study import folder, notebooks, run_study, runner, sources
from convsum_lib.study.folder import RunFolder
from convsum_lib.study.origins import Origins
from convsum_lib.study.plan import plan
from convsum_lib.sweep import sweep

SAVE = "lesson.save_table('scores', pd.DataFrame({'by': [lesson.name], 'value': [seed + 10]}))"
PLOT = "lesson.figure('line', pd.Series([0, 1]).plot(), 'A rising line.')"


def study(*arguments):
    return main(["study", "--corpora", "sample", *arguments])


def entry(seed=0):
    return {"parameters": {"seed": seed}, "changed": {"seed": seed} if seed else {}}


def finished_run(path, names=("old",)):
    run = RunFolder(Path(path))
    origins = Origins(run, "sample")
    with run.locked():
        run.begin(dict.fromkeys(names, entry()), "sample", origins.current)
        for name in names:
            run.save_table(name, "scores", pd.DataFrame({"by": [name]}))
            run.files.write(f"figures/{name}-line.png", b"a figure")
            run.record(
                name, entry() | origins.of(entry()) | {"finished": True, "rows": run.rows_digest([name])}
            )
        run.join()
        run.files.write("report.html", b"old report")
        run.update(finished=True)
    return run


def hear_ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background inherits deafness


def reused(path):
    return [name[:2] for name, entry in RunFolder(path).sound().items() if entry["reused"]]


def test_a_run_writes_its_folder_and_gives_added_parameters_their_types(toy, capsys, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    added = "share = 0.5  # 1 = all\nrepeats: int = None\nname = 'x'"
    typed = "assert (share, lesson.preset(repeats, full=5, quick=1), name) == (0.25, 3, '7')"
    values = ["-p", "seed", "3", "-p", "share", ".25", "-p", "preset", "quick", "-p", "repeats", "3"]
    files = toy("a", SAVE, PLOT, typed, parameters=added), toy("b", SAVE)
    assert study(*files, *values, "-p", "name", "7", "--out", "r {1} é") == 0
    run = RunFolder(Path("r {1} é"))
    assert capsys.readouterr().out.strip() == str(run.report)
    assert run.tables()["scores"].to_dict("list") == {"by": ["a", "b"], "value": [13, 13]}
    manifest = run.manifest
    assert (manifest["finished"], manifest["seed"], list(manifest["notebooks"])) == (True, 3, ["a", "b"])
    assert manifest["versions"]["pandas"] == pd.__version__
    assert "display/notebook.py" in manifest["notebooks"]["a"]["modules"]
    assert all(part in run.report.read_text(encoding="utf-8") for part in ("Sample run", "Toy a", "seed = 3"))
    assert (run.path / "figures/a-line.png").exists()
    assert (run.path / ".gitignore").read_bytes() == b"*\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-p", "sead", "1"], "did you mean 'seed'"),
        (["-p", "seed", "-1"], "seed = '-1': must be at least 0"),
        (["-p", "preset", "fast"], "must be one of"),
        (["-p", "repeats", "2.5"], "must be a whole number"),
        (["-p", "repeats", "0"], "01_a: repeats is at least 1"),
        (["02", "-p", "repeats", "1"], "belongs to none of the notebooks chosen"),
        (["99"], "no notebook '99'"),
    ],
)
def test_a_bad_argument_is_refused_before_anything_runs(toy, arguments, cause, capsys):
    rules = "repeats = lesson.preset(repeats, full=3, quick=1)\n"
    rules += "lesson.require(repeats > 0, 'repeats is at least 1')"
    toy("01_a", parameters="repeats: int = None", set_up=rules)
    toy("02_b")
    assert study(*arguments) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_the_last_notebook_to_run_gets_all_the_cores(toy, monkeypatch):
    monkeypatch.setattr(runner.joblib, "cpu_count", lambda: 2)
    waits = """import os, time; from convsum_lib.parallel import run_tasks
def workers(): return set(run_tasks(os.getpid, [()] * 2, "")) - {os.getpid()}
assert not workers()
open("asked", "w").close()
assert any(workers() or time.sleep(0.1) for _ in range(1200))"""
    ends = "import os, time\nassert any(os.path.exists('asked') or time.sleep(0.1) for _ in range(1200))"
    assert study(toy("a", waits), toy("b", ends), "--out", "r") == 0


def test_a_failure_names_notebook_and_cell_and_keeps_the_output_so_far(toy, capsys, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    run = finished_run("r", ["a"])
    assert study(toy("a", "print('so far')", "1 / 0"), toy("b", SAVE), "--out", "r") == 1
    assert "a failed in cell [5]: ZeroDivisionError" in capsys.readouterr().err
    assert "so far\\n" in Path("r/notebooks/a.ipynb").read_text(encoding="utf-8")
    assert not (run.report.exists() or run.manifest["finished"] or Path("r/notebooks/b.ipynb").exists())


def test_a_running_study_keeps_others_out_and_an_interrupted_one_leaves_no_report(toy, capsys):
    run = finished_run("r", ["a"])
    notebook = toy("a", SAVE, "open('saved', 'w').close(); import time; time.sleep(120)")
    command = [sys.executable, "-m", "convsum_lib", "study", notebook, "--corpora", "sample", "--out", "r"]
    first = psutil.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c)
    try:
        while not Path("saved").exists() and first.poll() is None:
            time.sleep(0.1)
        assert first.poll() is None and study(notebook, "--out", "r") == 2
        assert "another run is writing" in capsys.readouterr().err
        kernels = first.children(recursive=True)
        assert not run.report.exists()  # as a kill would leave it
    finally:
        first.send_signal(signal.SIGINT)
    assert (first.communicate()[1], first.returncode) == (b"", 130)
    assert all(kernel.status() == psutil.STATUS_ZOMBIE for kernel in psutil.wait_procs(kernels, timeout=5)[1])
    with run.locked():
        assert not (run.report.exists() or run.manifest["finished"] or run.has("a") or run.tables())


def test_a_full_disk_leaves_no_report(toy, monkeypatch, capsys):
    def full(path, text):
        raise OSError(28, "No space left on device")

    run = finished_run("r", ["a"])
    monkeypatch.setattr(folder, "write_text", full)
    assert study(toy("a", SAVE), "--out", "r") == 1
    assert "No space left" in capsys.readouterr().err
    assert not run.report.exists()


def test_results_are_kept_only_beside_those_of_the_same_parameters_and_data(toy, capsys, monkeypatch):
    run = finished_run("r", ["a", "b"])
    with pytest.raises(InputError, match="holds results for seed = 0, not 1"):
        run.begin({"a": entry(1)}, "sample", Origins(run, "sample").current)
    assert run.report.exists()
    run.begin({"a": entry()}, "sample", Origins(run, "sample").current)
    assert pd.read_csv("r/tables/scores.csv").by.tolist() == ["b"]
    monkeypatch.setattr("convsum_lib.corpora.digests", lambda collection: {"bc3": "another archive"})
    run.begin({"a": entry()}, "sample", Origins(run, "sample").current)
    assert not Path("r/tables/scores.csv").exists()
    assert "results of b are dropped" in capsys.readouterr().err


def test_a_rerun_loses_no_file_that_the_user_added_or_edited(toy):
    run = finished_run("r", ["a"])
    added = [
        "notebooks/mine.ipynb",
        "tables/mine.csv",
        "figures/a-mine.png",
        "parts/a/mine.csv",
        "lessons/x.html",
    ]
    in_the_way = ["notebooks/a.ipynb", "tables/scores.csv", "figures/a-line.png", "report.html"]
    for name in added + in_the_way:
        (run.path / name).parent.mkdir(exist_ok=True)
        (run.path / name).write_bytes(name.encode())
    assert study(toy("a", SAVE, PLOT), "--out", "r") == 0
    assert [(run.path / name).read_bytes().decode() for name in added] == added
    assert [(run.path / "yours" / name).read_bytes().decode() for name in in_the_way] == in_the_way
    assert {name: table.value.tolist() for name, table in run.tables().items()} == {"scores": [10]}


def test_a_folder_of_the_users_own_is_not_overwritten(toy, capsys):
    Path("notebooks").mkdir()
    assert study(toy("a"), "--out", ".") == 2
    assert "would overwrite" in capsys.readouterr().err


def test_only_what_a_change_can_reach_is_run_again(toy):
    toy("01_a", SAVE, PLOT)
    toy("02_b", "lesson.save_table('shares', pd.DataFrame({'share': [share]}))", parameters="share = 0.5")
    toy("00_sum", "lesson.save_table('sum', lesson.results('02')['shares'] + 1)")
    first = run_study([], {"corpora": "sample"})
    assert reused(first) == []
    second = run_study([], {"corpora": "sample", "share": "0.25"})
    assert second != first and reused(second) == ["01"]
    assert pd.read_csv(second / "tables/sum.csv").share.tolist() == [1.25]
    assert (second / "figures/01_a-line.png").read_bytes() == (first / "figures/01_a-line.png").read_bytes()
    assert second.name in (second / "notebooks/01_a.ipynb").read_text(encoding="utf-8")
    assert reused(run_study([], {"corpora": "sample"})) == ["00", "01", "02"]

    run = RunFolder(first)
    keys = {name: entry["key"] for name, entry in run.sound().items()}
    origins = Origins(run, "sample")
    assert len(origins.earlier("01_a", keys["01_a"])) == 2
    (second / "parts/01_a/scores.csv").write_bytes(b"by,value\nme,99\n")
    assert len(origins.earlier("01_a", keys["01_a"])) == 1
    origins.library._code["display/style.py"] += b"\nBLUE = 'red'"
    assert origins.earlier("01_a", keys["01_a"]) == []

    toy("02_b", "lesson.save_table('shares', pd.DataFrame({'share': [0]}))", parameters="share = 0.5")
    assert list(RunFolder(run_study(["02"], {"corpora": "sample"})).sound()) == ["01_a", "02_b"]


def test_a_result_is_never_reused_for_a_students_code_or_a_users_file(toy):
    def key(**values):
        return plan(["01"], values)[0][0].key()

    toy("01_a", SAVE, parameters="target = 'bc3'")
    Path("mine.csv").write_bytes(b"text,label\n")
    assert None is not key() != key(target="ami") is not None
    assert key(target="mine.csv") is key(target="mine:Bayes") is None
    before = sources.own_files({"target": "mine.csv"})
    Path("mine.csv").write_bytes(b"text,label\nHello.,0\n")
    assert sources.own_files({"target": "mine.csv"}) != before
    toy("01_a", "pd.read_csv('mine.csv')", parameters="target = 'bc3'", folder=Path())
    assert key() is None


def test_a_missing_corpus_of_one_lesson_does_not_hold_up_the_course(toy, monkeypatch, capsys):
    monkeypatch.setenv("CONVSUM_ARCHIVES", ".")
    for name in PAPERS:
        ARCHIVES[name].path.touch()
    monkeypatch.setattr(runner._Run, "complete", lambda run: print(*(step.name for step in run.steps)))
    toy("01_a")
    toy("12_b", set_up="Lesson('12_b', globals(), needs=['calls'])")
    assert run_study().name == "published"
    said = capsys.readouterr()
    assert said.out == "01_a\n" and "12_b is left out: no ethereum-calls.zip" in said.err
    assert run_study(["12"]).name == "sample"
    with pytest.raises(InputError, match="ethereum-calls.zip"):
        run_study(["12"], {"corpora": "published"})


@pytest.mark.parametrize("place", [".", "notebooks"])
def test_a_number_means_the_students_own_copy(toy, place):
    packaged = Path(toy("01_a")), Path(toy("02_b"))
    assert notebooks.find() == list(packaged)
    Path(place).mkdir(exist_ok=True)
    own = Path(toy("01_a", SAVE, folder=Path(place))).absolute()
    toy("01_a-Copy1", folder=Path(place))
    assert notebooks.find(["1"]) == [own] and notebooks.find() == [own, packaged[1]]


def test_the_notebooks_that_read_others_tables_run_last():
    assert [path.name[:2] for path in notebooks.find(["0", "07", "09_topic", "3"])] == [
        "09",
        "03",
        "07",
        "00",
    ]


def test_a_sweep_has_a_folder_per_point_and_one_table(toy, capsys):
    toy("01_a", SAVE)
    Path("swept").mkdir()
    Path("swept/scores.csv").write_bytes(b"my own")
    table = sweep(["01"], {"seed": [0, 5]}, "scores", "swept", corpora="sample")
    assert table[["seed", "value"]].to_numpy().tolist() == [[0, 10], [5, 15]]
    assert len(list(Path("swept").glob("*/report.html"))) == 2
    assert Path("swept/yours/scores.csv").read_bytes() == b"my own"

    command = ["sweep", "01", "--table", "scores", "--corpora", "sample"]
    assert main([*command, "--over", "seed", "0", "5"]) == 0
    assert pd.read_csv(capsys.readouterr().out.strip()).equals(table)
    for wrong in (["seed"], ["seed", "1", "x"], ["sede", "1"], ["seed", "1", "-p", "seed", "2"]):
        assert main([*command, "--over", *wrong, "--out", "refused"]) == 2
    assert not Path("refused").exists()


def test_an_error_line_holds_no_terminal_escape(toy, capsys):
    assert main(["adapt", "red\x1b[31m.csv", "--out", "my.model"]) == 2
    error = capsys.readouterr().err
    assert "[31m.csv" in error and "\x1b" not in error
