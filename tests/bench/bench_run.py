"""The scheduler and the journal: speed-up, overhead, memory, and the ranks that they could feed."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import BUILD, PROGRAM, ROOT, call
from kills import survive_kills
from measure import print_table, two_at_once, usage_of, wants_full_run
from runs import BackgroundRun, assert_same_trials, synthetic, table, unbroken_run

PAPER = ROOT / "configs" / "paper" / "median.yaml"
RUN_BENCH = BUILD / "bin" / "run_bench"


def mpirun(ranks):
    return ["mpirun", "--oversubscribe", "-n", ranks] if ranks else []


def fresh_run(folder, config, *options, ranks=None):
    results = folder / "results.h5"
    results.unlink(missing_ok=True)
    command = [PROGRAM, "run", config, "-o", results, "--threads", 1, "--json", *options]
    return usage_of(*mpirun(ranks), *command)


def speed_up(folder, full):
    """From the first task dealt to the last result stored, and for the whole command."""
    thousandfold = synthetic(folder, cost=[5e-5, 5e-4, 5e-3, 5e-2], repeats=100)
    rows = []
    for name, config in ("the paper's experiment", PAPER), (
        "costs from 50 µs to 50 ms",
        thousandfold,
    ):
        tasks, whole = [], []
        turns = [
            [fresh_run(folder, config, ranks=ranks) for ranks in (1, 2)]
            for _ in range(7 if full else 2)
        ]
        for runs in zip(*turns):
            tasks.append(min(json.loads(run.stdout)["seconds_elapsed"] for run in runs))
            whole.append(min(run.wall for run in runs))
        rows.append([name, *tasks, tasks[0] / tasks[1], whole[0] / whole[1]])
    header = ["sweep", "1 rank, s", "2 ranks, s", "speed-up", "with start and end"]
    print_table("Two ranks against one", header, rows)
    ceiling = two_at_once(lambda: call(RUN_BENCH, "loop", PAPER), 7 if full else 2)
    print(f"\nTwo separate plain loops over the paper's experiment: {ceiling:.2f}")


def overhead(folder, full):
    pairs = [
        (usage_of(RUN_BENCH, "loop", PAPER), fresh_run(folder, PAPER))
        for _ in range(11 if full else 3)
    ]
    rows = []
    for clock in "cpu", "wall":
        loop, run = (min(getattr(usage, clock) for usage in side) for side in zip(*pairs))
        rows.append([clock, loop, run, f"{run / loop - 1:+.1%}"])
    header = ["time", "plain loop, s", "epitome run, s", "overhead"]
    print_table(
        "The paper's experiment, beside its tasks in a loop that stores nothing", header, rows
    )


def own_code(folder, full):
    """On the paper's instances, beside `set-median`, whose answer is measured in the same way."""
    (folder / "mine.py").write_text("def first(inputs, seed):\n    return inputs[0]\n")
    function = "methods=[{name: first, python: 'mine.py:first'}]"
    (folder / "paper.yaml").write_text(PAPER.read_text())

    def microseconds(*settings):
        """Those that a task adds, beyond the time in its method."""
        runs = []
        for repeats in 1, 101:
            options = [
                word for each in (*settings, f"repeats={repeats}") for word in ("--set", each)
            ]
            tries = [
                fresh_run(folder, folder / "paper.yaml", *options) for _ in range(5 if full else 2)
            ]
            trials = table(folder / "results.h5")
            best = [min(getattr(run, clock) for run in tries) for clock in ("wall", "cpu")]
            runs.append(np.array([*(time - trials["seconds"].sum() for time in best), len(trials)]))
        wall, cpu, tasks = runs[1] - runs[0]
        return [1e6 * wall / tasks, 1e6 * cpu / tasks]

    rows = [
        ["set-median", *microseconds("methods=[set-median]")],
        ["set-median, with a timeout", *microseconds("methods=[set-median]", "timeout=60")],
        ["a Python function", *microseconds(function)],
        ["a Python function, with a timeout", *microseconds(function, "timeout=60")],
    ]
    header = ["method", "wall, µs", "processor, µs"]
    print_table(
        "What a task costs beyond its method, generating and measuring included", header, rows
    )


def trivial_tasks(folder, full):
    count = 1_000_000
    peer_script = Path(__file__).with_name("futures_peer.py")
    peer = usage_of(*mpirun(2), sys.executable, "-m", "mpi4py.futures", peer_script, count)

    def best_wall(repeats):
        config = synthetic(folder, repeats=repeats)
        return min(fresh_run(folder, config, ranks=2).wall for _ in range(3))

    start_up, ours = best_wall(1), best_wall(count)
    rows = [
        [name, 1e6 * theirs / count, 1e6 * own / count, theirs / own]
        for name, theirs, own in [
            ("without start-up", float(peer.stdout), ours - start_up),
            ("whole command", peer.wall, ours),
        ]
    ]
    header = ["wall time", "mpi4py.futures, µs a task", "epitome, µs a task", "ratio"]
    print_table("A million trivial tasks on two ranks", header, rows)


def coordinator(folder, full):
    """Batches of 400 are what thousands of ranks ask for at 1 ms a task."""
    rows = []
    for size, tasks in (1, 100_000), (400, 10_000_000):
        command = [*mpirun(2), RUN_BENCH, "flood", synthetic(folder, repeats=tasks)]
        tries = []
        for _ in range(3):
            tries.append(json.loads(call(*command, folder / "flood.h5", size).stdout))
            (folder / "flood.h5.journal").unlink()
        found = min(tries, key=lambda each: each["cpu"])
        per_report = found["cpu"] / found["reports"]
        task_seconds = 0.4 / size
        rows.append(
            [size, 1e6 * per_report, 1e3 * task_seconds, task_seconds * tasks / found["cpu"]]
        )
    header = ["tasks a report", "µs a report", "ms a task", "ranks it could feed (a model)"]
    print_table("The coordinator's processor time, journal included", header, rows)


def memory(folder, full):
    config = synthetic(folder, repeats=10_000_000)
    rows = [["ten million trials", fresh_run(folder, config, ranks=2)]]
    if full:
        wider = [PROGRAM, "run", config, "-o", folder / "results.h5", "--set", "repeats=11e6"]
        rows.append(["a million more, onto the same file", usage_of(*mpirun(2), *wider)])
        rows.append(["a data set of 2.2 GB, in 40 tasks", large_data_set(folder)])
    rows = [[name, usage.wall, usage.peak_mb] for name, usage in rows]
    print_table("Memory on two ranks", ["run", "seconds", "largest rank, MB"], rows)


def large_data_set(folder):
    size = 2_200_000_000
    with (folder / "large").open("wb") as file:
        file.seek(size - 1)
        file.write(b"\x07")
    config = synthetic(folder, cost=0.02, methods=["sleep"], files=["large"], repeats=40)
    usage = fresh_run(folder, config, ranks=2)
    trials = table(folder / "results.h5")
    assert set(trials["rank"]) == {0, 1}
    assert set(trials["bytes"]) == {size} and set(np.floor(trials["value"])) == {7}
    return usage


def longest_unsaved_time(folder):
    """The longest wait between two writes to the journal, when cheap tasks turn costly."""
    config = synthetic(folder, cost=[0, 0.01], methods=["sleep"], repeats=300)
    journal = folder / "watched.h5.journal"
    first_seen = {}
    with BackgroundRun(config, folder / "watched.h5") as run:
        while run.process.poll() is None:
            try:
                first_seen.setdefault(journal.stat().st_size, time.monotonic())
            except FileNotFoundError:
                pass
            time.sleep(0.005)
    return float(np.diff(list(first_seen.values())).max())


def robustness(folder, full):
    config = folder / "paper.yaml"
    config.write_text(PAPER.read_text())
    smaller = ["--set", "repeats=10"]
    fresh_run(folder, config, *smaller, ranks=32)
    assert_same_trials(folder / "results.h5", unbroken_run(config, *smaller))
    rows = [
        ["32 oversubscribed ranks", "the same trials as one process"],
        ["longest time between journal writes", f"{longest_unsaved_time(folder):.2f} s"],
    ]
    kills = 200 if full else 5
    experiments = survive_kills(folder, kills, seed=2)
    rows.append([f"{kills} kills at random times", f"{experiments} runs, each as if unbroken"])
    print_table("Robustness", ["trial", "outcome"], rows)


def main():
    full = wants_full_run(__doc__)
    for section in speed_up, overhead, own_code, trivial_tasks, coordinator, memory, robustness:
        with tempfile.TemporaryDirectory() as folder:
            section(Path(folder), full)


if __name__ == "__main__":
    main()
