"""The report on many data sets, beside the same report on ten and beside its start-up alone."""

import json
import tempfile
from pathlib import Path

import numpy as np
from harness import BUILD, epitome
from measure import print_table, usage_of, wants_full_run

REPORT = BUILD / "bin" / "epitome-report"
METHODS = [
    "minimisation",
    "set-median",
    {"name": "evolutionary", "variant": ["default", "paper"], "iterations": [1, 5]},
]


def results_on(count, folder):
    """Six methods with three repeats, on files of random permutations of unlike sizes."""
    random = np.random.default_rng(1)
    files = [f"set-{number}.txt" for number in range(count)]
    for name in files:
        rows = np.tile(np.arange(random.integers(8, 40)), (random.integers(3, 12), 1))
        np.savetxt(folder / name, random.permuted(rows, axis=1), fmt="%d")
    config = {"workload": "median", "repeats": 3, "keep": True, "methods": METHODS}
    (folder / "config.yaml").write_text(json.dumps(config | {"instances": {"files": files}}))
    epitome("run", folder / "config.yaml", "-o", folder / f"{count}.h5")
    return folder / f"{count}.h5"


def seconds(*arguments):
    return min(usage_of(REPORT, *arguments).cpu for _ in range(3))


def main():
    counts = [10, 300, 3000] if wants_full_run(__doc__) else [10, 300]
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in counts:
            page = [results_on(count, folder), "-o", folder / "report.html"]
            whole = seconds(*page, "--figures", folder / "figures", "--tables", folder / "tables")
            rows.append([f"{count:,}", seconds(*page), whole])
    print_table(
        f"Processor seconds, of which {seconds('--version'):.2g} start Python and its libraries",
        ["Data sets", "The page", "With --figures and --tables", "Against ten data sets"],
        [[*row, row[-1] / rows[0][-1]] for row in rows],
    )


if __name__ == "__main__":
    main()
