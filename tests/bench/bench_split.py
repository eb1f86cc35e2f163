"""Splitting: speed beside a plain nanoflann chain, threads, scaling, memory and the kernel."""

import tempfile
from pathlib import Path

import numpy as np
from harness import PROGRAM
from measure import bench, print_table, two_at_once, usage_of, wants_full_run

ROWS = 100_000
SHARES = ("1,1", "80,20", ",".join(10 * "1"))


def timed(rows, columns, method="fair", parts=2, threads=1, repeats=5):
    return bench("split", "split", rows, columns, method, parts, threads, repeats)


def compare_with_chain(shapes, longest_chain):
    """Our whole command, from a .npy file to the labels' file, against the peer's search alone."""
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        table, labels = Path(folder, "table.npy"), Path(folder, "labels.npy")
        for rows, columns in shapes:
            np.save(table, np.random.default_rng(1).standard_normal((rows, columns), np.float32))
            command = [PROGRAM, "split", table, "--method", "fair", "--threads", 1]
            command += ["-o", labels, "--parts"]
            chains, turns = [], []
            for _ in range(3):
                chains.append(bench("split", "peer", rows, columns, longest_chain))
                turns.append([usage_of(*command, parts).cpu for parts in SHARES])
            seconds = min(chain["cpu"] for chain in chains)
            bound = "" if chains[0]["rows_done"] == rows else "> "
            ours = list(map(min, zip(*turns)))
            ratios = [f"{bound}{seconds / own:.3g}" for own in ours]
            lines.append([f"{rows:,}", columns, f"{bound}{seconds:.3g}", ours[0], *ratios])
    print_table(
        "Gaussian rows, one thread, CPU seconds; > marks a chain that was stopped",
        ["rows", "columns", "chain", "halves", "speed-up", "at 80/20", "with 10 folds"],
        lines,
    )


def compare_threads():
    lines = []
    for columns in (2, 8, 32):
        turns = [[timed(ROWS, columns, threads=t)["wall"] for t in (1, 2)] for _ in range(5)]
        one, two = map(min, zip(*turns))
        lines.append([columns, one, two, one / two, two_at_once(lambda: timed(ROWS, columns))])
    print_table(
        f"{ROWS:,} rows in halves, wall seconds",
        ["columns", "one thread", "two threads", "speed-up", "of two separate processes"],
        lines,
    )


def compare_sizes(sizes):
    times = [timed(rows, 8, repeats=max(1, 5 * ROWS // rows))["cpu"] for rows in sizes]
    growth = ["", *(after / before for before, after in zip(times, times[1:]))]
    print_table(
        "8 columns in halves, one thread",
        ["rows", "CPU seconds", "times the line above"],
        zip((f"{rows:,}" for rows in sizes), times, growth),
    )


def compare_memory(shapes):
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        table, labels = Path(folder, "table.npy"), Path(folder, "labels.csv")
        for rows, columns in shapes:
            np.save(table, np.random.default_rng(1).standard_normal((rows, columns), np.float32))
            peak = usage_of(
                PROGRAM, "split", table, "--parts", "80,20", "--method", "fair", "-o", labels
            ).peak_mb
            matrix = 4e-6 * rows * columns
            lines.append([f"{rows:,}", columns, matrix, peak, peak / (2 * matrix + 200)])
    print_table(
        "Peak memory of `epitome split` on a .npy file, in MB",
        ["rows", "columns", "matrix", "peak", "share of twice the matrix plus 200"],
        lines,
    )


def compare_with_peak():
    widths = (2, 8, 32, 128)
    rates = bench("distances", *widths)
    print_table(
        f"The distance kernel on {rates['target']}; the core's peak is"
        f" {rates['peak'] / 1e9:.0f} GFLOP/s",
        ["columns", "GFLOP/s", "share of the peak"],
        [
            [n, rate / 1e9, f"{rate / rates['peak']:.0%}"]
            for n, rate in zip(widths, rates["kernel"])
        ],
    )


def main():
    full = wants_full_run(__doc__)
    shapes = [(10**6, 2), (ROWS, 2), (ROWS, 8), (ROWS, 32)]
    compare_with_chain(shapes, longest_chain=30 if full else 8)
    compare_threads()
    compare_sizes([10**power for power in range(4, 8 if full else 7)])
    compare_memory([(ROWS, 32), (10**6, 8)] + ([(10**7, 2)] if full else []))
    compare_with_peak()


if __name__ == "__main__":
    main()
