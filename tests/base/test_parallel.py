import os
import signal
import subprocess
import sys
import time

import joblib
import pytest

from convsum_lib.parallel import run_tasks


def test_results_come_in_order_and_tasks_wait_for_a_slow_reader():
    drawn, count = [], 100 * joblib.cpu_count()
    results = run_tasks(pow, (drawn.append(n) or (n, 2) for n in range(count)), "squares")
    first = next(results)
    time.sleep(0.3)
    assert len(drawn) < count / 2
    assert [first, *results] == [n**2 for n in range(count)]


def test_no_tasks():
    assert list(run_tasks(pow, [], "nothing")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_while_workers_start_leaves_no_traceback():
    code = """
import signal, time
from convsum_lib import parallel
signal.signal(signal.SIGINT, signal.default_int_handler)
started = parallel._started
parallel._started = lambda *arguments: [started(*arguments), print(flush=True)][0]
try:
    list(parallel.run_tasks(time.sleep, [(8,)] * 4, "waiting"))
except KeyboardInterrupt:
    raise SystemExit(130) from None
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as process:
        process.stdout.readline()
        time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=50)[1]
    assert process.returncode == 130
