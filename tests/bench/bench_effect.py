"""The processor time of `allocate` and `effect` through each interface, beside NumPy's."""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import trial_peers
from harness import PROGRAM
from measure import bench, cpu_seconds, print_table, usage_of, wants_full_run

import epitome

HEADER = ["job", "rows", "C++", "Python", "peer in Python", "command", "peer as a script"]


def mixed_table(rows, path):
    """Six skewed numbers, two categories and the outcome y."""
    random = np.random.default_rng(rows)
    table = pd.DataFrame(random.gamma(2, size=(rows, 6)).round(4)).add_prefix("x")
    table["site"] = random.choice(["north", "south", "east", "west"], rows)
    table["sex"] = random.choice(["f", "m"], rows)
    table["y"] = (table.x0 + np.sin(table.x1) + random.normal(size=rows)).round(4)
    table.to_csv(path, index=False)
    return table


def beside_peer(job, path, table, in_python, words, *arguments):
    """The last four figures of the header."""
    return [
        cpu_seconds(in_python),
        cpu_seconds(lambda: getattr(trial_peers, job)(table, *arguments)),
        usage_of(PROGRAM, job, path, *words, "--threads", 1).cpu,
        usage_of(sys.executable, trial_peers.__file__, job, path, *arguments).cpu,
    ]


def measure(rows, folder):
    path, labels = folder / "t.csv", folder / f"{rows}.csv"
    table = mixed_table(rows, path)
    native = bench("trial", path, "trial")

    def allocate():
        return epitome.allocate(table, [1, 1], ignore="y", seed=1, threads=1)

    def effect(arms=allocate()):
        return epitome.effect(table, arms, outcome="y", threads=1)

    design = ["--folds", 2, "--ignore", "y", "-o", labels]
    yield ["allocate", rows, native[0], *beside_peer("allocate", path, table, allocate, design)]
    words, draws = [labels, "--outcome", "y"], effect().draws
    figures = beside_peer("effect", path, table, effect, words, draws)
    yield [f"effect, {draws} draws", rows, native[1], *figures]


if __name__ == "__main__":
    warnings.simplefilter("ignore", epitome.EpitomeWarning)
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (150, 1500, 20_000, 500_000) if wants_full_run(__doc__) else (150, 20_000)
        lines = [line for rows in sizes for line in measure(rows, Path(scratch))]
        print_table("Processor seconds on one thread", HEADER, sorted(lines, key=lambda x: x[0][0]))
