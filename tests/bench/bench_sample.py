"""Samples: their errors beside the local pivotal and cube methods, and their time."""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from bench_effect import HEADER, beside_peer, mixed_table
from harness import PROGRAM, SHARED
from measure import bench, cpu_seconds, print_table, usage_of, wants_full_run

import epitome

COLUMNS = 8


def compare_errors(repeats):
    sys.path.append(str(SHARED / "judge"))
    import samples

    own = samples.judge(samples.shared_frames(), repeats)
    peers = pd.read_csv(samples.FOLDER / "sample-peers.csv").groupby("design")
    own[["error", "width"]] /= peers[["error", "width"]].min()
    own.loc["geometric mean"] = np.exp(np.log(own).mean())
    title = f"{repeats} samples of 200 rows. Error and width are over the better peer's"
    print_table(title, ["design", *own.columns], own.itertuples())


def cover_skewed_outcomes(repeats, rows=4000):
    random = np.random.default_rng(11)
    frame = pd.DataFrame(random.normal(size=(rows, 4)))
    outcomes = {
        f"{1 - share:.1%} zeros": (random.random(rows) < share) * random.lognormal(3, spread, rows)
        for share, spread in [(0.005, 1), (0.01, 1), (0.02, 1.5), (0.1, 1.5)]
    } | {
        "lognormal, 2": random.lognormal(0, 2, rows),
        "Pareto, 1.5": random.pareto(1.5, rows),
        "1% are 30 times": random.lognormal(size=rows) * (1 + 29 * (random.random(rows) < 0.01)),
    }
    samples = [epitome.sample(frame, 200, seed=seed, effort=1) for seed in range(repeats)]
    lines = []
    for name, y in outcomes.items():
        found = [epitome.estimate(frame, each, outcome=y[each.rows]) for each in samples]
        lines.append([name, np.mean([each.low <= y.mean() <= each.high for each in found])])
    print_table(f"{repeats} samples of 200 rows", ["outcome", "covers"], lines)


def compare_times(folder, rows):
    values = np.random.default_rng(1).lognormal(size=(rows, COLUMNS)).astype(np.float32)
    np.save(folder / "t.npy", values)
    block = pd.DataFrame(values[: 10**5]).add_prefix("x").to_csv(index=False, float_format="%.6f")
    with open(folder / "t.csv", "w") as file:
        file.writelines([block, *[block.partition("\n")[2]] * (rows // 10**5 - 1)])
    lines = []
    for name, size in (("t.csv", "x0"), ("t.npy", "1")):
        reading = cpu_seconds(lambda: epitome.read_points(folder / name), 1)
        command = [PROGRAM, "sample", folder / name, "--rows", 1000, "-o", folder / "s.csv"]
        ways = [[], ["--proportional-to", size], ["--memory", "200M"]]
        lines.append([name, reading, *(usage_of(*command, *way).cpu / reading for way in ways)])
    print_table(
        f"Processor time for 1,000 rows of {rows:,}, over that of reading and encoding the table",
        ["file", "reading, s", "equal", "by size", "in 200M"],
        lines,
    )


def through_each_interface(folder, rows, drawn):
    path, answers = folder / "frame.csv", folder / f"{rows}-{drawn}.csv"
    table = mixed_table(rows, path)
    native = bench("trial", path, drawn)

    def sample():
        return epitome.sample(table, drawn, ignore="y", threads=1)

    def estimate(found=sample()):
        return epitome.estimate(table, found, outcome=table.y[found.rows], threads=1)

    for job, in_cpp, words in (
        (sample, native[0], ["--rows", drawn, "--ignore", "y", "-o", answers]),
        (estimate, native[1], [answers, "--outcome", "y"]),
    ):
        figures = beside_peer(job.__name__, path, table, job, words, drawn)
        yield [job.__name__, f"{drawn:,} of {rows:,}", in_cpp, *figures]


def main():
    warnings.simplefilter("ignore", epitome.EpitomeWarning)
    is_full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sizes = [(3000, 300), (10**6, 2000)][: 1 + is_full]
        lines = [line for size in sizes for line in through_each_interface(Path(folder), *size)]
        print_table("Processor seconds on one thread", HEADER, lines)
        compare_times(Path(folder), 10**7 if is_full else 10**6)
    cover_skewed_outcomes(300 if is_full else 30)
    if (SHARED / "judge").is_dir():
        compare_errors(300 if is_full else 20)


if __name__ == "__main__":
    main()
