"""Overdue tasks fail alone, children end with their run, and each trial has its peak memory."""

import os
import signal

import pytest
from harness import PROGRAM
from runs import (
    ENDLESS,
    BackgroundRun,
    assert_same_trials,
    is_alive,
    run_config,
    synthetic,
    table,
    unbroken_run,
    wait_for_trials,
    wait_until,
    write_config,
)

# Each leaves its own number and that of a process that it has started, and then waits.
SLEEPER = f"""
import os, signal, subprocess
def f(inputs, seed):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = subprocess.Popen(["sleep", "{ENDLESS}"])
    open("ids", "a").write(f"{{os.getpid()}} {{child.pid}}\\n")
    child.wait()
"""
SLEEPERS = {
    "python": {"name": "f", "python": "mine.py:f"},
    "command": {
        "name": "c",
        "command": ["sh", "-c", f"sleep {ENDLESS} & echo $$ $! >> ids; wait", "{output}"],
    },
}


def noted_ids(folder):
    return (folder / "ids").read_text().split() if (folder / "ids").exists() else []


def wait_until_gone(ids):
    wait_until(lambda: not any(map(is_alive, ids)), "the children have ended", seconds=30)


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_timeout_ends_a_built_in_task_that_never_looks_up(tmp_path, ranks):
    config = synthetic(tmp_path, cost=[ENDLESS, 0], methods=["sleep"], repeats=2, timeout=1)
    results = run_config(config, status=1, ranks=ranks)
    assert list(results.trials.cost) == [0, 0]
    assert list(results.failures.message) == ["timed out: the timeout is 1 s"] * 2


def test_a_rerun_tries_new_tasks_before_those_that_timed_out(tmp_path):
    run_config(synthetic(tmp_path, cost=ENDLESS, methods=["sleep"], timeout=0.1), status=1)
    config = synthetic(tmp_path, cost=[ENDLESS, 0], methods=["sleep"])
    with BackgroundRun(config, tmp_path / "results.h5"):
        wait_for_trials(tmp_path / "results.h5", 1)


def test_a_timeout_changes_no_trial(tmp_path):
    for name, rows in ("a.txt", "0 1 2\n0 2 1\n"), ("b.txt", "1 0\n0 1\n1 0\n"):
        (tmp_path / name).write_text(rows)
    instances = [{"files": "?.txt"}, {"generator": "noisy", "n": 9, "m": 4}]
    config = write_config(tmp_path, instances=instances, methods=["evolutionary"], repeats=3)
    run_config(config, "--set", "timeout=600")
    assert_same_trials(tmp_path / "results.h5", unbroken_run(config))


@pytest.mark.parametrize("kind", SLEEPERS)
def test_a_timeout_ends_all_that_the_task_has_started(tmp_path, kind):
    (tmp_path / "mine.py").write_text(SLEEPER)
    config = write_config(tmp_path, methods=[SLEEPERS[kind], "minimisation"], timeout=2)
    results = run_config(config, status=1)
    assert list(results.trials.method) == ["minimisation"]
    assert results.failures.message[0].startswith("timed out") and noted_ids(tmp_path)
    wait_until_gone(noted_ids(tmp_path))


@pytest.mark.parametrize("kind", SLEEPERS)
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("timeout", [{}, {"timeout": ENDLESS}])
def test_no_child_outlives_a_stopped_or_killed_run(tmp_path, kind, number, timeout):
    (tmp_path / "mine.py").write_text(SLEEPER)
    config = write_config(tmp_path, methods=[SLEEPERS[kind]], **timeout)
    with BackgroundRun(config, tmp_path / "results.h5") as run:
        ids = wait_until(lambda: noted_ids(tmp_path), "the task runs")
        assert all(map(is_alive, ids))
        run.process.send_signal(number)
        assert run.wait() == (75 if number == signal.SIGTERM else -number)
    wait_until_gone(ids)
    wait_until(lambda: not list((tmp_path / "mpi").iterdir()), "the scratch has gone", seconds=30)


def test_a_stop_that_reaches_the_child_first_is_no_failure(tmp_path):
    config = write_config(tmp_path, methods=[SLEEPERS["command"]])
    with BackgroundRun(config, tmp_path / "results.h5") as run:
        ids = wait_until(lambda: noted_ids(tmp_path), "the task runs")
        for process_id in int(ids[0]), run.process.pid:
            os.kill(process_id, signal.SIGUSR1)
        assert run.wait() == 75
    assert len(table(tmp_path / "results.h5", "failures")) == 0


@pytest.mark.skipif("sanitize" in str(PROGRAM), reason="the sanitizer holds freed memory back")
def test_the_peak_memory_is_each_tasks_own(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def f(inputs, seed, mb):\n    b'x' * (mb * 10**6)\n    return inputs[0]\n"
    )
    methods = [
        "minimisation-dense",
        "set-median",
        {"name": "f", "python": "mine.py:f", "options": {"mb": [200, 0]}},
    ]
    instances = {"generator": "noisy", "n": 4000, "m": 3}
    config = write_config(tmp_path, instances=instances, methods=methods)
    dense, small, heavy, light = run_config(config).trials.peak_mb
    assert dense - small > 4000 * 4000 * 3 / 1e6 and small > 1
    assert heavy - light == pytest.approx(200, abs=10)
