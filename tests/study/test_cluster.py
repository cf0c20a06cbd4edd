"""A real Dask scheduler and two workers on loopback, which see none of the client's files."""

import json
import os
import socket
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest

from convsum_lib.cli import main
from convsum_lib.parallel import run_tasks

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    env = {**os.environ, "CONVSUM_CACHE": str(home / "cache"), "CONVSUM_ARCHIVES": str(home / "none")}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", "scheduler.json"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    started = [
        psutil.Popen([sys.executable, "-m", "dask", *c, *local], cwd=home, env=env, stderr=subprocess.DEVNULL)
        for c in commands
    ]
    try:
        with distributed.Client(scheduler_file=str(home / "scheduler.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield client, started[1:]
        assert not (home / "cache").exists()
    finally:
        for process in started:
            if process.poll() is None:
                process.kill()
            process.wait()


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_study_gives_the_local_tables(cluster, tmp_path, monkeypatch):
    client, _ = cluster
    tables, before = [], tasks_done(client)
    for place, address in {"local": "", "remote": client.scheduler.address}.items():
        monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / place / "cache"))
        arguments = ["--corpora", "sample", "-p", "preset", "quick", "--scheduler", address]
        assert main(["study", "03", *arguments, "--out", str(tmp_path / place)]) == 0
        tables.append(pd.read_csv(tmp_path / place / "tables/adaptation.csv").drop(columns="seconds"))
    pd.testing.assert_frame_equal(*tables)
    assert tasks_done(client) > before


def test_a_mailbox_gives_the_local_summaries(cluster, tmp_path, capsys):
    client, _ = cluster
    message = (
        "From a@example.org Mon Jan  1 00:00:00 2024\nFrom: a@example.org\nSubject: Order {n}\n"
        "Date: Mon, 1 Jan 2024 10:00:00 +0000\n\nHello. We must ship order {n} before the fair opens.\n\n"
    )
    (tmp_path / "mail.mbox").write_bytes("".join(message.format(n=n) for n in range(300)).encode())
    outputs, before = [], tasks_done(client)
    for address in ("", client.scheduler.address):
        assert main(["summarize", str(tmp_path / "mail.mbox"), "--format=json", "--scheduler", address]) == 0
        outputs.append(json.loads(capsys.readouterr().out))
    assert outputs[0] == outputs[1]
    assert sum(row["selected"] for row in outputs[1]) == 300
    assert tasks_done(client) > before


def test_a_failing_task_raises_its_error(cluster):
    with pytest.raises(ZeroDivisionError):
        list(run_tasks(divmod, [(1, 1), (1, 0), (2, 1)], "quotients", cluster[0].scheduler.address))


def test_a_worker_killed_mid_run_changes_no_result(cluster):
    def slow_sum(numbers):
        time.sleep(0.2)
        return int(numbers.sum()), os.getpid()

    client, workers = cluster
    tasks, sums, used = [(np.arange(10_000) + n,) for n in range(24)], [], set()
    for total, worker in run_tasks(slow_sum, tasks, "sums", client.scheduler.address):
        sums.append(total)
        used.add(worker)
        if len(used) == 2 and workers[0].poll() is None:
            workers[0].kill()
    assert sums == [numbers.sum() for (numbers,) in tasks]
    assert workers[0].poll() is not None


@pytest.mark.parametrize("command", [["study", "03"], ["summarize", "notes.txt"]])
def test_an_unreachable_scheduler_is_a_clear_error(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("convsum_lib.parallel.CONNECT_SECONDS", 0.5)
    (tmp_path / "notes.txt").write_bytes(b"Ann: We ship on Friday.\nBo: Agreed.\n")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main([*command, "--scheduler", address]) == 2
    assert capsys.readouterr() == ("", f"convsum: no Dask scheduler answers at {address}\n")
