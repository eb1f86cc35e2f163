"""Medians of real rankings under Kendall's distance, checked with NumPy and SciPy."""

import itertools

import numpy as np
from harness import summary
from scipy.optimize import linprog


def votes_for_order(path):
    """Entry (a, b) is the number of voters who put a before b."""
    votes = 0
    for line in path.read_text().splitlines():
        if not line.startswith("#"):
            count, order = line.split(":")
            positions = np.argsort([int(item) for item in order.split(",")])
            votes = votes + int(count) * (positions[:, None] < positions)
    return votes


def kendall_sod(votes, positions):
    return votes[positions[:, None] > positions].sum()


def kendall_median(path, folder, *options):
    figures = summary("median", path, "--distance", "kendall", "-o", folder / "m.txt", *options)
    return figures, np.loadtxt(folder / "m.txt")


def relaxed_optimum(votes):
    """The linear programme over all triangles, whose optimum no ranking is below."""
    pairs = list(itertools.combinations(range(len(votes)), 2))
    triangles = list(itertools.combinations(range(len(votes)), 3))
    around = np.zeros((len(triangles), len(pairs)))
    for row, (a, b, c) in zip(around, triangles):
        row[[pairs.index((a, b)), pairs.index((b, c)), pairs.index((a, c))]] = 1, 1, -1
    limits = np.repeat([1, 0], len(triangles))
    costs = [votes[b, a] - votes[a, b] for a, b in pairs]
    solved = linprog(costs, np.vstack([around, -around]), limits, bounds=(0, 1))
    return solved.fun + sum(votes[a, b] for a, b in pairs)


def test_both_methods_meet_the_linear_programme_on_short_rankings(real_data, tmp_path):
    for name in ("00006-00000003.soc", "00024-00000001.soc"):
        path = real_data / "correspondences" / "preflib" / name
        votes = votes_for_order(path)
        for method in ("minimisation", "evolutionary"):
            figures, positions = kendall_median(path, tmp_path, "--method", method)
            assert figures["sod"] == kendall_sod(votes, positions) == round(relaxed_optimum(votes))
            assert figures["optimal"]


def test_240_items_end_below_borda_and_within_a_percent_of_the_bound(real_data, tmp_path):
    path = real_data / "correspondences" / "preflib" / "00015-00000002.soc"
    votes = votes_for_order(path)
    borda = np.argsort(np.argsort(votes.sum(axis=0), kind="stable"))
    figures, positions = kendall_median(path, tmp_path)
    assert figures["sod"] == kendall_sod(votes, positions) < kendall_sod(votes, borda)
    assert np.minimum(votes, votes.T).sum() / 2 < figures["lower_bound"] <= figures["sod"]
    assert figures["sod"] <= 1.01 * figures["lower_bound"]
