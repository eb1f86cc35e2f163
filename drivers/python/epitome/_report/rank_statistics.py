"""Compares k methods over N data sets by ranks.

The procedure is that of Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets"
(2006), with Wilcoxon tests after Friedman's, as Benavoli, Corani and Mangili (2016) advise.
Every function takes an N x k array of costs: less is better, and infinity stands for no answer.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

LEVEL = 0.05
MOST_EXACT_DIFFERENCES = 50
# Two sums of the same terms in another order differ by about this much at most.
RELATIVE_NOISE, ABSOLUTE_NOISE = 1e-11, 1e-13


@dataclass(frozen=True)
class Friedman:
    statistic: float
    p_value: float


@dataclass(frozen=True)
class Pair:
    """Wilcoxon's test of two methods, of which `first` has the better mean rank."""

    first: int
    second: int
    wins: int
    ties: int
    losses: int
    favours_first: bool
    p_value: float
    adjusted_p_value: float


def without_noise(values: Floats) -> Floats:
    """`values`, with those of one row that differ only by rounding errors made equal."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    is_new = np.ones(values.shape, dtype=bool)
    is_new[..., 1:] = ~np.isclose(
        ordered[..., 1:], ordered[..., :-1], rtol=RELATIVE_NOISE, atol=ABSOLUTE_NOISE
    )
    firsts = np.maximum.accumulate(is_new * np.arange(values.shape[-1]), axis=-1)
    result = np.empty_like(values)
    np.put_along_axis(result, order, np.take_along_axis(ordered, firsts, axis=-1), axis=-1)
    return result


def ranks_of(costs: Floats) -> Floats:
    """Each method's rank on each data set, from 1. Equal costs share the mean of their ranks."""
    ranks = pd.DataFrame(np.atleast_2d(costs)).rank(axis=1)
    return np.asarray(ranks, dtype=float).reshape(costs.shape)


def friedman(ranks: Floats) -> Friedman:
    """Friedman's test that all methods are alike, by chi-square and corrected for ties."""
    methods = ranks.shape[1]
    centred = ranks - (methods + 1) / 2
    spread = float((centred**2).sum())
    if spread == 0:
        return Friedman(0.0, 1.0)
    statistic = (methods - 1) * float((centred.sum(axis=0) ** 2).sum()) / spread
    return Friedman(statistic, float(special.chdtrc(methods - 1, statistic)))


def nemenyi_difference(data_sets: int, methods: int) -> float:
    """The least difference of two mean ranks that Nemenyi's test finds significant."""
    # The quantile of the range of so many normal values, by bisection. SciPy's own takes longer to
    # import than a report takes to draw.
    x, step = np.linspace(-9, 9, 361, retstep=True)
    weights = methods * np.exp(-x * x / 2) / math.sqrt(2 * math.pi) * step
    quantile = 8.0
    for halving in range(40):
        chance = weights @ (special.ndtr(x + quantile) - special.ndtr(x)) ** (methods - 1)
        quantile += math.copysign(4 / 2**halving, 1 - LEVEL - chance)
    return float(quantile * math.sqrt(methods * (methods + 1) / (12 * data_sets)))


def wilcoxon(differences: Floats) -> tuple[float, bool]:
    """The two-sided p-value of the signed-rank test, and whether the negative side outweighs.

    Zeros are dropped. Up to 50 differences the p-value is exact, also with ties, where SciPy's
    answer depends on its release. Above that it is the normal approximation, corrected for ties.
    """
    differences = differences[differences != 0]
    if len(differences) == 0:
        return 1.0, False
    ranks = ranks_of(without_noise(np.abs(differences)))
    positive, negative = float(ranks[differences > 0].sum()), float(ranks[differences < 0].sum())
    if len(ranks) > MOST_EXACT_DIFFERENCES:
        p_value = math.erfc(abs(positive - negative) / math.sqrt(2 * float((ranks**2).sum())))
    else:
        # The chance of each sum of ranks under random signs. Doubled ranks are whole numbers.
        chances = np.zeros(round(2 * min(positive, negative)) + 1)
        chances[0] = 0.5 ** len(ranks)
        for step in np.rint(2 * ranks).astype(int):
            chances[step:] = chances[step:] + chances[:-step]
        p_value = min(1.0, 2 * float(chances.sum()))
    return p_value, negative > positive


def holm(p_values: Sequence[float]) -> Floats:
    """P-values adjusted so that the chance of any false finding among them is the level."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def compare_pairs(costs: Floats, order: Sequence[int]) -> list[Pair]:
    """Every pair of the methods in `order`. To have no answer loses by more than any number."""
    pairs = list(itertools.combinations(order, 2))
    counts, tests = [], []
    for first, second in pairs:
        differs = costs[:, first] != costs[:, second]
        differences = costs[differs, first] - costs[differs, second]
        wins = int((differences < 0).sum())
        counts.append((wins, len(costs) - len(differences), len(differences) - wins))
        tests.append(wilcoxon(differences))
    adjusted = holm([p_value for p_value, _ in tests])
    return [
        Pair(*pair, *count, favours_first, p_value, float(adjusted_p_value))
        for pair, count, (p_value, favours_first), adjusted_p_value in zip(
            pairs, counts, tests, adjusted
        )
    ]


def groups_alike(
    order: Sequence[int], alike: set[tuple[int, int]]
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The longest stretches of `order` in which every pair is alike, and the alike pairs outside
    all of them. Each is given by its first and its last method.
    """
    stretches, left_over, reached = [], [], 0
    for start, first in enumerate(order):
        end = max(start, reached)
        while end + 1 < len(order) and all(
            (member, order[end + 1]) in alike for member in order[start : end + 1]
        ):
            end += 1
        if end > max(start, reached):
            stretches.append((first, order[end]))
        reached = end
        left_over += [(first, other) for other in order[end + 1 :] if (first, other) in alike]
    return stretches, left_over
