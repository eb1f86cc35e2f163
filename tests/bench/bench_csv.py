"""Reading CSV files, beside pandas' reader and libcsv."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import bench, cpu_seconds, print_table, wants_full_run

DISTINCT_ROWS = 20_000  # longer files repeat a block, as pandas is slow to write them


def tables(random):
    """Name, frame and dialect of each kind of file."""
    rows = DISTINCT_ROWS
    normal = pd.DataFrame(random.normal(size=(rows, 8))).add_prefix("x")
    words = np.array([f"level {i}" for i in range(12)])
    text = pd.DataFrame(random.choice(words, (rows, 4))).add_prefix("t")
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 2000, rows), "D")
    gaps = normal.iloc[:, :4].round(2).mask(random.random((rows, 4)) < 0.05)
    return [
        ("17-digit floats", normal, {}),
        ("4-digit floats", normal.round(3), {}),
        ("decimal commas", normal.round(3), {"sep": ";", "decimal": ","}),
        ("small integers", pd.DataFrame(random.integers(0, 256, (rows, 8))).add_prefix("n"), {}),
        ("quoted text", text, {"quoting": 1}),
        ("text, dates, gaps", pd.concat([text, gaps], axis=1).assign(day=days), {}),
        ("an ID and floats", normal.round(3).assign(id="@"), {}),
        ("1,000 columns", pd.DataFrame(random.random((160, 1000))).round(4).add_prefix("x"), {}),
    ]


def write(path, frame, dialect, copies):
    """Repeat the frame's rows, with a new ID in place of each @."""
    header, block = frame.to_csv(index=False, **dialect).split("\n", 1)
    pieces = (block * copies).split("@")
    path.write_text(header + "\n" + "".join(f"{p}P{i}" for i, p in enumerate(pieces[:-1])))
    with path.open("a") as file:
        file.write(pieces[-1])


def compare_readers(folder, copies):
    reading, tokenising = [], []
    path = folder / "table.csv"
    for name, frame, dialect in tables(np.random.default_rng(1)):
        write(path, frame, dialect, copies)
        ours = bench("csv", path)
        assert ours["rows"] == len(frame) * copies and ours.get("same_cells", True), name
        pandas = cpu_seconds(lambda: pd.read_csv(path, **dialect))
        read, whole = ours["read"], ours["read"] + ours["encode"]
        reading.append(
            [name, path.stat().st_size / 1e6, pandas, read, pandas / read, pandas / whole]
        )
        if "libcsv" in ours:
            with_libcsv = read - ours["tokenise"] + ours["libcsv"]
            tokenising.append([name, ours["libcsv"] / ours["tokenise"], pandas / with_libcsv])
    print_table(
        f"From the file to typed columns, beside pandas {pd.__version__} (CPU seconds, one thread)",
        ["file", "MB", "pandas", "epitome", "speed-up", "speed-up with encoding"],
        reading,
    )
    if not tokenising:
        print("\nlibcsv is not installed, so it is not compared.")
        return
    print_table(
        "Cutting text into cells, beside libcsv",
        ["file", "speed-up over libcsv", "reader on libcsv (estimated), speed-up over pandas"],
        tokenising,
    )


def main():
    full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        compare_readers(Path(folder), 100 if full else 25)


if __name__ == "__main__":
    main()
