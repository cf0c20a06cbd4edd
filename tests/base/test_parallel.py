import time

import joblib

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
