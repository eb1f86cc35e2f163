"""The processor time of `effect` after `allocate`, beside that after the method `fair`."""

import resource
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import epitome
from measure import print_table, wants_full_run


def seconds_of(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    epitome(*command, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(rows, folder):
    points = np.random.default_rng(0).normal(size=(rows, 8))
    table = folder / "t.csv"
    pd.DataFrame(points).add_prefix("x").assign(y=points.sum(axis=1)).to_csv(table, index=False)
    seconds = []
    for method in "nearly-random", "fair":
        labels = folder / f"{method}-{rows}.csv"
        epitome("allocate", table, "--folds", 2, "--ignore", "y", "--method", method, "-o", labels)
        seconds.append(seconds_of("effect", table, labels, "--outcome", "y"))
    return [f"{rows:,}", *(f"{each:.2f}" for each in seconds), f"{seconds[1] / seconds[0]:.0f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (200, 1000) if wants_full_run(__doc__) else (200,)
        print_table(
            "Seconds for 999 draws of halves of 8 columns",
            ["rows", "after allocate", "after fair", "ratio"],
            [measure(size, Path(scratch)) for size in sizes],
        )
