"""How the package lives with the rest of a Python process."""

import multiprocessing
import os
import signal
import threading
import tomllib

import numpy as np
import pytest
from harness import ROOT

import epitome

GENERATOR = np.random.default_rng(0)

# Each would take hours, so only an interruption lets its test end.
LONG_JOBS = {
    "split": lambda table: epitome.split(table, folds=2, method="hmp", threads=1),
    "score": lambda table: epitome.score(
        table, np.arange(len(table)) % 2, measures="energy_ratio", exact=True, threads=1
    ),
    "median": lambda table: epitome.median(
        table[:2000].T.argsort(), method="evolutionary", iterations=2**30, min_gain=0, threads=1
    ),
}


@pytest.mark.parametrize("job", LONG_JOBS)
def test_another_thread_runs_meanwhile_and_ctrl_c_ends_the_work(job):
    table = GENERATOR.standard_normal((500_000, 24), dtype=np.float32)
    # A shell starts background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            LONG_JOBS[job](table)
    finally:
        timer.cancel()


def labels_on_two_threads(table):
    return epitome.split(table, folds=2, threads=2, effort=1).labels


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_use_threads_after_its_parent_did():
    table = GENERATOR.normal(size=(10_000, 3))
    expected = labels_on_two_threads(table)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(labels_on_two_threads, [table]).get(300) == expected).all()


def test_every_file_states_the_same_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["version"] == epitome.__version__
    assert f"\nversion: {epitome.__version__}\n" in (ROOT / "CITATION.cff").read_text()
