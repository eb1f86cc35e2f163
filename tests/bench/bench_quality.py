"""How even the splits of real tables are, beside twinning's and anticlust's."""

import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

from harness import summary
from measure import print_table, wants_full_run
from peer_splits import SMALLEST, TABLES, results_of

MEASURES = ("energy_ratio", "mean_gap")
TASKS = ("50,50", "80,20", "5 folds", "10 folds")
SLOW_TO_SCORE = ("adult", "diamonds", "shuttle", "skin")


def shares_of(peer, labels, options):
    """Our measures as shares of the peer's, and our time, as means over three seeds."""
    runs = []
    for seed in range(3):
        seconds = peer.split(labels, "--threads", 1, "--seed", seed, *options)["seconds"]["split"]
        ours = summary("score", peer.table, labels, "--exact", "--measures", ",".join(MEASURES))
        runs.append([ours[measure] / getattr(peer, measure) for measure in MEASURES] + [seconds])
    return list(map(fmean, zip(*runs)))


def compare(title, peers, *options):
    # Where a peer has two results for one task, the better one counts.
    best = {(peer.name, peer.task): peer for peer in peers}
    for peer in peers:
        if peer.energy_ratio < best[peer.name, peer.task].energy_ratio:
            best[peer.name, peer.task] = peer
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder, "labels.csv")
        shares = {case: shares_of(peer, labels, options) for case, peer in best.items()}

    def cell(name, task):
        return "{:.2f} ({:.2f})".format(*shares[name, task]) if (name, task) in shares else ""

    names = dict.fromkeys(name for name, _ in shares)
    print_table(
        f"{title}: our energy_ratio (and mean_gap) as a share of the peer's",
        ["table", *TASKS],
        [[name, *(cell(name, task) for task in TASKS)] for name in names],
    )
    energies, gaps, seconds = zip(*shares.values())
    print(
        f"\n{len(shares)} cases, split in {sum(seconds):.1f} s. Geometric means:"
        f" {geometric_mean(energies):.3f} ({geometric_mean(gaps):.3f})."
        f" Largest energy share: {max(energies):.3f}. At 80,20 alone:"
        f" {geometric_mean(own[0] for (_, task), own in shares.items() if task == '80,20'):.3f}."
    )


def main():
    full = wants_full_run(__doc__)
    if not TABLES.is_dir():
        print(f"Skipped: no real tables in {TABLES} (set EPITOME_SHARED).")
        return
    twinning = [peer for peer in results_of("twinning") if full or peer.name not in SLOW_TO_SCORE]
    compare("Twinning", twinning)
    anticlust = [peer for peer in results_of("anticlust") if full or peer.name in SMALLEST[:2]]
    compare("Anticlust", anticlust)
    compare("Anticlust, against refined at its best", anticlust, "--method=refined", "--effort=9")


if __name__ == "__main__":
    main()
