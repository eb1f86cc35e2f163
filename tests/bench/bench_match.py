"""`match` beside the RRWM of pygmtools, on real landmarks and on large sets of random points.

The peer runs in the Python that EPITOME_PYGMTOOLS names, and is left out without one.
"""

import importlib.util
import os
import pickle
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import SHARED, call
from measure import print_table, wants_full_run

import epitome

PEER = os.environ.get("EPITOME_PYGMTOOLS")
MOST_POINTS_FOR_PEER = 100  # Its affinities take 4 n⁴ bytes.


def landmarks():
    spec = importlib.util.spec_from_file_location("matching", SHARED / "judge" / "matching.py")
    spec.loader.exec_module(judge := importlib.util.module_from_spec(spec))
    return list(judge.pairs())


def bent(n, count):
    """Random points and a smoothly bent, noisy copy, each without a tenth of them."""
    random = np.random.default_rng(n)
    for _ in range(count):
        points = random.uniform(-1, 1, (n + n // 9, 2))
        copy = points + 0.1 * np.sin(2 * points[:, ::-1] + random.uniform(0, 6, 2))
        copy += random.normal(0, 0.1 / np.sqrt(n), copy.shape)
        sources, targets = (random.permutation(len(points))[:n] for _ in range(2))
        places = {point: k for k, point in enumerate(targets)}
        truth = np.array([places.get(point, -1) for point in sources])
        yield f"{n:,} bent points", points[sources], copy[targets], truth


def of_peer(cases):
    """Its images and processor seconds on each case, as far as it reaches."""
    reached = [case[1:3] for case in cases if PEER and len(case[1]) <= MOST_POINTS_FOR_PEER]
    if not reached:
        return []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "cases")
        file.write_bytes(pickle.dumps([[side.tolist() for side in case] for case in reached]))
        call(PEER, Path(__file__).with_name("rrwm_peer.py"), file)
        return pickle.loads(file.read_bytes())


def main():
    is_full = wants_full_run(__doc__)
    cases = landmarks()[:: 1 if is_full else 5] if (SHARED / "data").is_dir() else []
    cases += [*bent(50, 5), *bent(100, 1), *bent(500, 1)]
    cases += [*bent(2000, 1), *bent(5000, 1)] if is_full else []
    theirs = of_peer(cases)
    rows, singles = [], []
    for k, (name, source, target, truth) in enumerate(cases):
        start = time.process_time()
        found = epitome.match(source, target, reference=truth, threads=1)
        seconds = time.process_time() - start
        images, peer_seconds = theirs[k] if k < len(theirs) else (None, np.nan)
        rows.append(
            {
                "set": name,
                "median": np.mean((found.images == truth)[truth >= 0]),
                "peer": np.mean((images == truth)[truth >= 0]) if images else np.nan,
                "ms": 1000 * seconds,
                "peer's ms": 1000 * peer_seconds,
            }
        )
        singles.append(found.inputs["recall"].rename(name))
    table = pd.DataFrame(rows).groupby("set", sort=False).mean()
    single = pd.DataFrame(singles).groupby(level=0).mean()
    table.insert(
        1, "best matcher", single.idxmax(axis=1) + single.max(axis=1).map(" {:.3f}".format)
    )
    table["times as fast"] = table["peer's ms"] / table["ms"]
    print_table(
        "Accuracy, and processor time a pair", ["set", *table], table.reset_index().to_numpy()
    )


if __name__ == "__main__":
    main()
