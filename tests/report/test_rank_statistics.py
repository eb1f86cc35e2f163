import itertools

import harness  # noqa: F401  (puts the package on the path)
import numpy as np
import pytest
from scipy import stats

from epitome._report import rank_statistics as ours

SEEDS = range(8)


@pytest.mark.parametrize("seed", SEEDS)
def test_friedman_agrees_with_scipy_also_with_ties(seed):
    random = np.random.default_rng(seed)
    costs = random.integers(0, 3 + seed**2, (5 + 4 * seed, 3 + seed % 4)).astype(float)
    found, expected = ours.friedman(ours.ranks_of(costs)), stats.friedmanchisquare(*costs.T)
    assert (found.statistic, found.p_value) == pytest.approx(tuple(expected))


def test_friedman_of_two_methods_is_the_sign_test_and_of_equal_ones_finds_nothing():
    costs = np.array([[0, 1]] * 9 + [[1, 0]] * 3 + [[1, 1]] * 5, dtype=float)
    assert ours.friedman(ours.ranks_of(costs)).statistic == pytest.approx((9 - 3) ** 2 / 12)
    assert ours.friedman(ours.ranks_of(np.ones((4, 3)))).p_value == 1


@pytest.mark.parametrize("methods, quantile", [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_nemenyis_difference_follows_the_published_quantiles(methods, quantile):
    expected = quantile * np.sqrt(methods * (methods + 1) / (6 * 14))
    assert ours.nemenyi_difference(14, methods) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("count", [1, 2, 6, 21, 50, 51, 300])
def test_wilcoxon_agrees_with_scipy_without_ties(count):
    differences = np.random.default_rng(count).normal(0.2, size=count)
    expected = stats.wilcoxon(differences, method="exact" if count <= 50 else "approx").pvalue
    assert ours.wilcoxon(differences)[0] == pytest.approx(expected)


def test_wilcoxon_agrees_with_scipy_on_many_ties_and_zeros():
    differences = np.random.default_rng(0).integers(-3, 5, 200).astype(float)
    expected = stats.wilcoxon(differences, method="approx").pvalue
    assert ours.wilcoxon(differences) == (pytest.approx(expected), False)
    assert ours.wilcoxon(-differences) == (pytest.approx(expected), True)


@pytest.mark.parametrize("seed", SEEDS)
def test_wilcoxon_on_few_ties_equals_the_count_over_all_signs(seed):
    differences = np.random.default_rng(seed).choice([-np.inf, -2, -1, 0, 1, 2, 3, np.inf], 11)
    nonzero = differences[differences != 0]
    ranks = stats.rankdata(np.abs(nonzero))
    sums = np.array(list(itertools.product([-1, 1], repeat=len(ranks)))) @ ranks
    expected = np.mean(np.abs(sums) >= abs(np.sign(nonzero) @ ranks))
    assert ours.wilcoxon(differences)[0] == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_holm_is_the_closed_test_of_bonferronis(seed):
    p_values = np.random.default_rng(seed).choice([0.001, 0.01, 0.02, 0.04, 0.3, 1], 6)
    subsets = [set(s) for size in range(1, 7) for s in itertools.combinations(range(6), size)]
    expected = [
        max(min(1, len(s) * p_values[list(s)].min()) for s in subsets if one in s)
        for one in range(6)
    ]
    assert ours.holm(p_values) == pytest.approx(expected)


def test_rounding_errors_make_no_winner_but_one_in_a_billion_does():
    costs = np.array([[0.1 + 0.2, 0.3, np.inf], [1e9 + 1, 1e9, 1e9], [1e-16, np.inf, 0]])
    ranks = ours.ranks_of(ours.without_noise(costs))
    assert ranks.tolist() == [[1.5, 1.5, 3], [3, 1.5, 1.5], [1.5, 3, 1.5]]


@pytest.mark.parametrize("seed", range(30))
def test_bars_and_links_join_exactly_the_pairs_that_do_not_differ(seed):
    random = np.random.default_rng(seed)
    order = random.permutation(6).tolist()
    alike = {pair for pair in itertools.combinations(order, 2) if random.random() < 0.7}
    bars, links = ours.groups_alike(order, alike)
    members = [order[order.index(first) : order.index(last) + 1] for first, last in bars]
    barred = {pair for group in members for pair in itertools.combinations(group, 2)}
    assert barred | set(links) == alike and not barred & set(links)
    assert not any(set(a) <= set(b) for a, b in itertools.permutations(members, 2))
