"""Starting, watching and reading runs of experiments."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
from harness import PROGRAM, epitome

ENDLESS = 3000  # seconds: a task that no test outlasts


def synthetic(folder, cost=0, methods=("spin",), name="config.yaml", files=None, **top_level):
    """Write a config of the synthetic workload. JSON is YAML too."""
    instances = {"cost": cost} | ({"files": files} if files else {})
    config = {"workload": "synthetic", "instances": instances, "methods": methods} | top_level
    path = folder / name
    path.write_text(json.dumps(config, indent=1))
    return path


def write_config(folder, workload="median", **keys):
    """Write a config of any workload. Without `instances` it has small random ones."""
    small = {"n": 6, "m": 5} if workload == "median" else {"n": 40, "dimension": 2}
    config = {"workload": workload, "instances": {"generator": "uniform"} | small} | keys
    path = folder / "config.yaml"
    path.write_text(json.dumps(config, indent=1))
    return path


def run_config(config, *options, **keywords):
    """Run it into results.h5 beside it, and load that."""
    from epitome import load_results

    epitome("run", config, "-o", config.with_name("results.h5"), *options, **keywords)
    return load_results(config.with_name("results.h5"))


def hamming_sod(inputs, candidate):
    return int((np.asarray(inputs) != np.asarray(candidate)).sum())


def table(results, name="trials"):
    with h5py.File(results, "r") as file:
        return file[name][:]


def attributes(results):
    with h5py.File(results, "r") as file:
        return dict(file.attrs)


def assert_same_trials(results, expected):
    """Equal in every bit, apart from `seconds`, `rank` and `peak_mb`."""
    ours, theirs = table(results), table(expected)
    assert ours.dtype == theirs.dtype and len(ours) == len(theirs) > 0
    for column in set(ours.dtype.names) - {"seconds", "rank", "peak_mb"}:
        np.testing.assert_array_equal(ours[column], theirs[column], column)


def unbroken_run(config, *options):
    """The results of running `config` alone and from nothing."""
    results = config.with_name("unbroken.h5")
    results.unlink(missing_ok=True)
    epitome("run", config, "-o", results, *options)
    return results


def status(results):
    """What `epitome status` says, or None before there is a run."""
    done = epitome("status", results, "--json", status=None)
    return json.loads(done.stdout) if done.returncode == 0 else None


def wait_until(condition, what, seconds=300):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)
    return answer


def wait_for_trials(results, count):
    wait_until(lambda: (status(results) or {}).get("done", 0) >= count, f"{count} trials are done")


def read_process(process_id, name):
    """A file of /proc, or nothing once the process has gone."""
    try:
        return Path(f"/proc/{process_id}/{name}").read_text(errors="replace")
    except (FileNotFoundError, ProcessLookupError):
        return ""


def is_alive(process_id):
    """By its state, since a process has no command line while it starts another program."""
    status = read_process(process_id, "status")
    return bool(status) and "(zombie)" not in str(status) and "(dead)" not in str(status)


class BackgroundRun:
    """`epitome run`, alone or under mpirun. Leaving the `with` block kills what is left of it."""

    def __init__(self, config, results, *options, ranks=None):
        self.has_launcher = bool(ranks)
        self.log = results.with_name("background.log")
        launcher = ["mpirun", "--oversubscribe", "-n", ranks] if ranks else []
        command = [*launcher, PROGRAM, "run", config, "-o", results, *options]
        # A killed Open MPI leaves its files behind, so keep them in the test's folder.
        scratch = results.with_name("mpi")
        scratch.mkdir(exist_ok=True)
        names = "TMPDIR", "OMPI_MCA_btl_vader_backing_directory"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | dict.fromkeys(names, str(scratch)),
            )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill_all()

    def rank_ids(self):
        """The process ids of the ranks that have been started so far."""
        if self.process.poll() is not None:
            return []
        if not self.has_launcher:
            return [self.process.pid]
        threads = os.listdir(f"/proc/{self.process.pid}/task")
        lists = (read_process(self.process.pid, f"task/{thread}/children") for thread in threads)
        return [int(child) for children in lists for child in children.split()]

    def id_of_rank(self, rank):
        entry = f"OMPI_COMM_WORLD_RANK={rank}\0"
        return next(
            process_id
            for process_id in self.rank_ids()
            if not self.has_launcher or entry in read_process(process_id, "environ")
        )

    def kill(self, process_id):
        with contextlib.suppress(ProcessLookupError):
            os.kill(process_id, signal.SIGKILL)

    def kill_all(self):
        self.process.send_signal(signal.SIGSTOP)  # so that it starts no more ranks
        ranks = self.rank_ids()
        for process_id in ranks:
            self.kill(process_id)
        self.process.kill()
        self.process.wait()
        for process_id in ranks:
            wait_until(lambda: not read_process(process_id, "cmdline"), "the ranks have gone")

    def wait(self, seconds=300):
        return self.process.wait(seconds)
