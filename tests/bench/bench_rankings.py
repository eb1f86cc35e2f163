"""Medians of rankings beside an integer programme, BioConsert and SciPy, and at scale."""

import csv
import json
import resource
import sys
import tempfile
from pathlib import Path

import numpy as np
from bench_named import noisy_copy
from harness import PROGRAM, SHARED, call
from measure import cpu_seconds, print_table, usage_of, wants_full_run
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import epitome

FOLDER = SHARED / "data" / "rankings"
COLUMNS = {
    "optimal_sod": [],
    "optimal_sod_with_ties": ["--ties"],
    "optimal_sod_ignoring_unranked": ["--unranked", "ignore"],
}


def timed(*command, repeats=3):
    """The JSON that a command prints, and the least processor time of its whole process."""

    def children():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(repeats):
        start = children()
        printed = call(*command).stdout
        times.append(children() - start)
    return json.loads(printed), min(times)


def ours(path, *options, repeats=3):
    return timed(PROGRAM, "median", path, *options, "--threads", 1, "--json", repeats=repeats)


def against_the_judge(expected):
    rows = []
    for row in expected:
        cells = [row["file"], row["items"]]
        for column, options in COLUMNS.items():
            found, seconds = ours(FOLDER / row["file"], *options)
            script = SHARED / "judge" / "rankings.py"
            verdict, peer = timed(sys.executable, script, FOLDER / row["file"], *options)
            assert found["optimal"] and found["sod"] == verdict["optimal_sod"] == float(row[column])
            cells += [1000 * seconds, peer / seconds]
        rows.append(cells)
    header = ["file", "items"]
    for rule in ("last", "ties", "ignore"):
        header += [f"{rule}, ms", "ratio"]
    print_table("Proved optima, beside the integer programme", header, rows)


def against_bioconsert(expected):
    rows = []
    for row in expected:
        found, seconds = ours(FOLDER / row["file"], "--ties", repeats=1)
        figures = [found["sod"], found["sod"] - found["lower_bound"], found["certain_pairs"]]
        peer = [row["bioconsert_sod"], seconds, float(row["bioconsert_cpu_seconds"]) / seconds]
        rows.append([row["file"], row["items"], *figures, *peer])
    header = ["file", "items", "SOD", "gap", "certain", "BioConsert's", "ours, s", "ratio"]
    print_table("With ties, beside BioConsert's recorded results", header, rows)


def top_lists(path, items, spread):
    """Fifty lists of the top 200, each from the items' true order with noise."""
    random = np.random.default_rng(1)
    lines = [f"# ALTERNATIVE NAME {item}: {item}" for item in range(1, items + 1)]
    for _ in range(50):
        top = np.argsort(np.arange(items) + random.normal(0, spread, items))[:200] + 1
        lines.append("1: " + ",".join(map(str, top)))
    path.write_text("\n".join(lines))


def at_scale(folder):
    rows = []
    for items, spread in ((3000, 1000), (3000, 30_000), (20_000, 5000)):
        top_lists(folder / "top.soi", items, spread)
        usage = usage_of(PROGRAM, "median", folder / "top.soi", "--json")
        found = json.loads(usage.stdout)
        gap = f"{found['sod'] / found['lower_bound'] - 1:.3%}"
        rows.append([items, spread, gap, usage.cpu, usage.peak_mb])
    print_table("Fifty lists of the top 200", ["items", "noise", "gap", "s", "MB"], rows)

    counted = FOLDER / "00021-00000011.toi"
    lines = counted.read_text().splitlines()
    once = [line if line.startswith("#") else "1:" + line.split(":")[1] for line in lines]
    (folder / "once.toi").write_text("\n".join(once))
    ratio = ours(counted, repeats=5)[1] / ours(folder / "once.toi", repeats=5)[1]
    print(f"\n194,530 voters take {ratio:.2f} times as long as their distinct rows once each.")


def inputs_of_kinds(items, random):
    """Ten permutations of each kind. SciPy needs minutes for 10,000 items at half noise or more."""
    truth = random.permutation(items)
    for noise in (0.1, 0.3, 1) if items <= 2000 else (0.1, 0.3):
        yield f"{noise:.0%} moved", [noisy_copy(truth, noise, random) for _ in range(10)]
    for spread in (3, 100):
        places = truth + random.normal(0, spread, (10, items))
        yield f"shifted by {spread}", places.argsort().argsort()


def against_scipy(folder, items):
    """The whole command and Python's call, beside SciPy's assignment on costs that are ready."""
    random, rows = np.random.default_rng(1), []
    attributes = random.normal(size=(items, 4))
    np.save(folder / "attributes.npy", attributes)
    for distance, points in [("footrule", np.arange(items)[:, None]), ("attribute", attributes)]:
        between, costs = cdist(points, points), np.empty((items, items))
        options = {"attributes": attributes} if distance == "attribute" else {}
        flags = ["--attributes", folder / "attributes.npy"] if options else []
        for kind, inputs in inputs_of_kinds(items, random):
            if options and "shifted" in kind:
                continue  # Targets with near numbers are not alike, so this is the uniform case.
            np.save(folder / "rows.npy", inputs)
            found, seconds = ours(folder / "rows.npy", "--distance", distance, *flags, repeats=2)
            in_python = cpu_seconds(
                lambda: epitome.median(np.array(inputs), distance=distance, threads=1, **options), 2
            )
            for item, images in enumerate(np.transpose(inputs)):
                between[images].sum(axis=0, out=costs[item])
            best = []
            peer = cpu_seconds(lambda: best.append(linear_sum_assignment(costs)), 1)
            assert found["optimal"] and np.isclose(found["sod"], costs[best[0]].sum(), rtol=1e-10)
            rows.append([distance, kind, seconds, peer, peer / seconds, peer / in_python])
    header = ["distance", "inputs", "command, s", "SciPy, s", "ratio", "in Python"]
    print_table(f"Ten inputs of {items:,} items", header, rows)


def main():
    full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        against_scipy(Path(folder), 10_000 if full else 2000)
    if not FOLDER.is_dir():
        print(f"Skipped: no real rankings in {FOLDER} (set EPITOME_SHARED)")
        return
    with open(FOLDER / "expected.csv", newline="") as file:
        expected = list(csv.DictReader(file))
    against_the_judge([r for r in expected if r["optimal_sod"] and (full or int(r["items"]) < 60)])
    against_bioconsert([row for row in expected if not row["optimal_sod"]])
    with tempfile.TemporaryDirectory() as folder:
        at_scale(Path(folder))


if __name__ == "__main__":
    main()
