"""Samples: their errors beside the local pivotal and cube methods, and their time."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import PROGRAM, SHARED
from measure import cpu_seconds, print_table, usage_of, wants_full_run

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


def main():
    is_full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        compare_times(Path(folder), 10**7 if is_full else 10**6)
    if (SHARED / "judge").is_dir():
        compare_errors(300 if is_full else 20)


if __name__ == "__main__":
    main()
