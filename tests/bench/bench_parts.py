"""Splitting a CSV file into files of parts, beside polars reading, shuffling and writing it."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import PROGRAM, ROOT, call
from measure import print_table, usage_of, wants_full_run

# Debian has no polars. `./dev conda` makes an environment that has.
PYTHON = Path(os.environ.get("EPITOME_CONDA_ENV", ROOT / "build" / "conda-env")) / "bin" / "python"

# Its imports are not timed.
PEER = """
import polars, time
start = time.process_time()
rows = polars.read_csv("table.csv").sample(fraction=1, shuffle=True, seed=1)
cut = len(rows) * 4 // 5
rows[:cut].write_csv("train.csv")
rows[cut:].write_csv("test.csv")
print(time.process_time() - start)
"""


def tables(random, rows):
    floats = pd.DataFrame(random.normal(size=(rows, 9))).add_prefix("x")
    counts = pd.DataFrame(random.integers(0, 1000, (rows, 2))).add_prefix("n")
    words = pd.DataFrame(random.choice(["red", "green", "dark brown"], (rows, 2))).add_prefix("t")
    classes = random.integers(0, 3, rows)
    yield "4 decimals", floats.round(4).assign(y=classes)
    yield "17 digits, counts, text", floats.iloc[:, :5].join([counts, words]).assign(y=classes)
    short = floats.round(4)
    ids = pd.Series(random.permutation(rows)).astype(str).radd("P")
    yield "4 decimals, IDs", short.iloc[:, 1:].assign(id=ids, y=classes)
    seconds = pd.to_datetime(random.integers(10**9, 2 * 10**9, rows), unit="s")
    yield "4 decimals, times", short.iloc[:, 1:].assign(time=seconds, y=classes)
    names = np.array([f"w{number:x}" for number in range(5000)], object)
    levels = {f"c{j}": random.choice(names[: 3 + 5 * j], rows) for j in range(9)}
    yield "categories", pd.DataFrame(levels).assign(y=classes)
    texts = [" ".join(some) for some in random.choice(names, (rows // 5, 20))]
    yield "a fifth of the rows, each a text of 20 words", pd.DataFrame(
        {"text": texts, "y": classes[: len(texts)]}
    )


def main():
    rows = 2_000_000 if wants_full_run(__doc__) else 500_000
    if not PYTHON.exists():
        print(f"There is no {PYTHON}, so polars is not compared.")
        return
    lines = []
    split = [PROGRAM, "split", "table.csv", "--parts", "80,20", "--target", "y", "--threads", 1]
    split += ["--write-parts", "parts", "--json"]
    for name, frame in tables(np.random.default_rng(1), rows):
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(Path(folder) / "table.csv", index=False)
            one_thread = os.environ | {"POLARS_MAX_THREADS": "1"}
            peer, ours = [], []
            for _ in range(3):
                peer.append(float(call(PYTHON, "-c", PEER, cwd=folder, env=one_thread).stdout))
                ours.append(usage_of(*split, cwd=folder).cpu)
            # The busier rank's processor time is what two idle cores would take.
            timed = ["time", "-a", "-o", "ranks", "-f", "%U %S"]
            call("mpirun", "--oversubscribe", "-n", 2, *timed, *split, cwd=folder)
            busier = np.loadtxt(Path(folder) / "ranks").sum(axis=1).max()
        lines.append([name, min(peer), min(ours), min(peer) / min(ours), min(ours) / busier])
    print_table(
        f"{rows:,} rows of 10 columns, at 80/20 with --target (CPU seconds, one thread)",
        ["cells", "polars", "epitome", "speed-up", "two ranks over one"],
        lines,
    )


if __name__ == "__main__":
    main()
