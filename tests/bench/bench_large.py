"""Large tables: the whole command on two ranks and in little memory, many levels, and scoring."""

import json
import math
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import BUILD, PROGRAM
from measure import bench, print_table, two_at_once, usage_of, wants_full_run

COLUMNS = 8
HOLD_OUT = ["--parts", "80,20"]
FAIR = ["--method", "fair"]


def gaussian_file(path, rows, columns=COLUMNS):
    """Written in slices, so that the table may be larger than the memory."""
    table = np.lib.format.open_memmap(path, "w+", np.float32, (rows, columns))
    random = np.random.default_rng(1)
    for first in range(0, rows, 10**6):
        piece = table[first : first + 10**6]
        piece[:] = random.standard_normal(piece.shape, np.float32)
    table.flush()
    return path


def split(table, *options, ranks=1, labels="labels.npy"):
    launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
    output = ["-o", table.with_name(labels), "--json"]
    return usage_of(*launcher, PROGRAM, "split", table, *options, "--threads", 1, *output)


def quickest(runs):
    return min(runs, key=lambda run: run.wall)


def compare_ranks(folder, rows, repeats):
    matrix = gaussian_file(folder / "table.npy", rows)
    text = folder / "table.csv"
    pd.DataFrame(np.load(matrix)).add_prefix("x").to_csv(text, index=False, float_format="%.4f")
    lines = []
    for table, options in ((matrix, FAIR), (text, []), (matrix, ["--target", COLUMNS])):
        ways = [([], 1), ([], 2), (["--memory", "200M"], 1)]
        turns, answers = [], set()
        for _ in range(repeats):
            turns.append([])
            for limit, ranks in ways:
                turns[-1].append(split(table, *HOLD_OUT, *options, *limit, ranks=ranks))
                answers.add((folder / "labels.npy").read_bytes())
        assert len(answers) == 1, "the labels differ"
        one, two, little = map(quickest, zip(*turns))
        case = f"{table.suffix}, {json.loads(one.stdout)['method']}"
        lines.append([case, one.wall, one.peak_mb, one.wall / two.wall, two.peak_mb])
        lines[-1] += [little.wall / one.wall, little.peak_mb]
    small = gaussian_file(folder / "small.npy", 10**6)
    ceiling = two_at_once(lambda: split(small, *HOLD_OUT, labels="other.npy"), repeats)
    print_table(
        f"{rows:,} rows of {COLUMNS} columns at 80/20. A rank's share is"
        f" {4e-6 * rows * COLUMNS / 2:.0f} MB. Two separate processes get {ceiling:.2f} times one",
        ["table", "one, s", "MB", "two ranks: speed-up", "MB", "--memory 200M: time", "MB"],
        lines,
    )


def model_many_ranks(folder, rows, memory):
    """One process is measured. More ranks share all its work but the steps that are timed here."""
    table = gaussian_file(folder / "table.npy", rows)
    whole = split(table, *HOLD_OUT, "--memory", memory, "--scratch", folder)
    steps = bench("split", "cuts", rows, COLUMNS)
    # The shortest table that is cut pays all that a command pays once, and four regions too.
    least = gaussian_file(folder / "small.npy", 2**18 + 1)
    once = min(split(least, *HOLD_OUT, "--memory", memory).cpu for _ in range(3))
    fair = split(least, *HOLD_OUT, *FAIR).cpu * rows / 2**18
    # Each level of cuts takes half the time of the one above it.
    serial = {"holdout": once + steps["sizes"]}
    serial["fair"] = serial["holdout"] + 2 * steps["first_cut"]
    print_table(
        f"{rows:,} rows under --memory {memory}: {whole.cpu:.1f} CPU s and {whole.peak_mb:.0f} MB",
        ["step that no rank shares", "seconds"],
        [
            ["the shortest table that is cut", once],
            ["the regions' sizes", steps["sizes"]],
            ["the first cut of fair", steps["first_cut"]],
        ],
    )
    bytes_per_second, bytes_per_row = 1e9, 4 * COLUMNS + 100
    start = split(gaussian_file(folder / "small.npy", 10), *HOLD_OUT, ranks=2).wall
    lines = []
    for method, work in ("holdout", whole.cpu), ("fair", fair):
        lines.append([method, work, 100 * serial[method] / work])
        for ranks in 100, 1000:
            busiest = math.ceil(steps["regions"] / ranks) / steps["regions"]
            network = rows * bytes_per_row / ranks / bytes_per_second
            lines[-1].append(work / (start + serial[method] + work * busiest + network))
    print_table(
        f"A model, with links of 1 GB/s and a start of {start:.2f} s",
        ["method", "one process, s", "serial, %", "speed-up of 100 ranks", "of 1,000"],
        lines,
    )


def compare_levels(folder, rows):
    codes = np.random.default_rng(1).integers(250, size=(rows, 20))
    table = folder / "levels.csv"
    pd.DataFrame(np.char.add("v", codes.astype(str))).add_prefix("c").to_csv(table, index=False)
    lines = []
    for method in ("holdout", "fair", "random"):
        run = quickest(split(table, *HOLD_OUT, "--method", method) for _ in range(3))
        lines.append([method, run.cpu, run.peak_mb, json.loads(run.stdout)["mean_gap"]])
    print_table(
        f"{rows:,} rows of 20 text columns with 250 levels",
        ["method", "CPU seconds", "peak, MB", "mean_gap"],
        lines,
    )


def compare_scoring(folder, rows):
    table = gaussian_file(folder / "table.npy", rows)
    given = [table, folder / "labels.npy"]
    commands = {
        "split": lambda: split(table, *HOLD_OUT),
        "score": lambda: usage_of(PROGRAM, "score", *given, "--threads", 1),
        "epitome-report": lambda: usage_of(
            BUILD / "bin" / "epitome-report", *given, "-o", folder / "page.html"
        ),
    }
    seconds = {name: min(run().cpu for _ in range(3)) for name, run in commands.items()}
    print_table(
        f"{rows:,} rows of {COLUMNS} columns",
        ["command", "CPU seconds", "times the split"],
        [[name, own, own / seconds["split"]] for name, own in seconds.items()],
    )


def main():
    full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare_ranks(folder, 2_000_000 if full else 500_000, repeats=2)
        rows, memory = (10**8, "1G") if full else (10**7, "200M")
        model_many_ranks(folder, rows, memory)
        compare_levels(folder, 100_000)
        compare_scoring(folder, 200_000)


if __name__ == "__main__":
    main()
