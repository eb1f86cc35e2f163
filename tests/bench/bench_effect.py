"""The draws of `effect` beside as many splits in one process, and on two threads and two ranks."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import epitome, summary

import epitome as package

DRAWS = 999


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(rows, folder):
    points = np.random.default_rng(0).normal(size=(rows, 8))
    table, labels, config = folder / "t.csv", folder / "labels.csv", folder / "c.yaml"
    pd.DataFrame(points).add_prefix("x").assign(y=points.sum(axis=1)).to_csv(table, index=False)
    epitome("split", table, "--folds", 2, "--ignore", "y", "-o", labels)
    command = ["effect", table, labels, "--outcome", "y", "--folds", 2, "--draws", DRAWS]
    # A run reports the time of the bare splits, without reading, encoding or starting.
    config.write_text(
        f"workload: split\nrepeats: {DRAWS}\ninstances: {{files: t.csv, ignore: y}}\n"
        "folds: 2\nmeasures: [mean_gap]\nmethods: [{name: fair}]\n"
    )
    splits, whole = [], []
    for attempt in range(3):
        results = folder / f"{rows}-{attempt}.h5"
        epitome("run", config, "-o", results, "--threads", 1)
        splits.append(package.load_results(results).trials.seconds.sum())
        whole.append(seconds_of(lambda: epitome(*command, "--threads", 1)))
    one, threads, ranks = (
        min(
            summary(*command, "--threads", count, ranks=ranks)["seconds"]["draws"] for _ in range(3)
        )
        for count, ranks in ((1, None), (2, None), (1, 2))
    )
    ratios = " | ".join(
        f"{each:.2f}" for each in (min(whole) / min(splits), one / threads, one / ranks)
    )
    print(f"| {rows:,} | {min(splits):.2f} s | {ratios} |")


if __name__ == "__main__":
    print(f"| Rows | {DRAWS} bare splits | Whole command, over that | Two threads | Two ranks |")
    print("|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for size in (200, 1000) if "--full" in sys.argv else (200,):
            measure(size, Path(scratch))
