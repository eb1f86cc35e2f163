"""Ranks the methods of a contest by one figure."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from . import rank_statistics
from .contest import Contest
from .design import DRAW
from .rank_statistics import LEVEL, Floats, Friedman, Pair

MOST_METHODS_IN_PAIRS = 50
MOST_DEFAULT_FIGURES = 5


class Best(Enum):
    """Which value of a figure is the best, as the page words it."""

    LEAST = "lower is better"
    GREATEST = "higher is better"
    ZERO = "nearer to 0 is better"

    def costs(self, values: Any) -> Any:
        """The values, turned so that less is better."""
        return {Best.LEAST: values, Best.GREATEST: -values, Best.ZERO: abs(values)}[self]


# The other figures describe the instance or a model, not the merit of a method.
BEST_VALUES = {
    **dict.fromkeys(
        """sod gap energy_ratio mean_gap hausdorff hmp_divergence kl jensen_shannon renyi
        bhattacharyya size_error crossing_copies seconds peak_mb error loss rmse mae mse
        design_effect plain_design_effect""".split(),
        Best.LEAST,
    ),
    **dict.fromkeys(
        "agreement precision f1 optimal energy_test friedman_rafsky accuracy recall auc".split(),
        Best.GREATEST,
    ),
    "knn_error_gap": Best.ZERO,
}
DIRECTIONS = {"min": Best.LEAST, "max": Best.GREATEST, "zero": Best.ZERO}


@dataclass(frozen=True)
class Ranking:
    column: str
    best: Best
    values: Floats
    """For every data set of the contest and each method, the mean; NaN where there is none."""
    is_ranked: list[bool]
    """For each data set, whether it counts."""
    costs: Floats
    """For the data sets that count: less is better, and infinity is no answer."""
    mean_ranks: Floats
    order: list[int]
    """The methods, best first."""
    friedman: Friedman
    pairs: list[Pair]
    """Empty if there are too many methods."""

    def differs(self, pair: Pair) -> bool:
        return self.friedman.p_value < LEVEL and pair.adjusted_p_value < LEVEL


def figures_to_rank(columns: Sequence[str], asked: Sequence[str]) -> dict[str, Best]:
    """The `asked` figures or else, of those whose best value is known, the first and the time."""
    if not asked:
        known = [name for name in columns if name in BEST_VALUES.keys() - {"seconds", "peak_mb"}]
        return {name: BEST_VALUES[name] for name in [*known[:MOST_DEFAULT_FIGURES], "seconds"]}
    chosen = {}
    for text in asked:
        name, _, direction = (text, "", "") if text in columns else text.partition(":")
        if name not in columns:
            raise ValueError(f"--rank: no values of {name!r}; the file has {', '.join(columns)}")
        best = DIRECTIONS.get(direction) if direction else BEST_VALUES.get(name)
        if best is None:
            raise ValueError(f"--rank: say what is best, as {name}:min, {name}:max or {name}:zero")
        chosen[name] = best
    return chosen


def rank(contest: Contest, column: str, best: Best, drops_unsolved: bool) -> Ranking | None:
    """None if fewer than two data sets count. A method without a value ranks last."""
    values = contest.means(column)
    has_value = ~np.isnan(values)
    is_ranked = has_value.all(axis=1) if drops_unsolved else has_value.any(axis=1)
    if is_ranked.sum() < 2:
        return None
    costs = rank_statistics.without_noise(
        np.where(has_value, best.costs(values), np.inf)[is_ranked]
    )
    ranks = rank_statistics.ranks_of(costs)
    mean_ranks = ranks.mean(axis=0)
    order = np.argsort(mean_ranks, kind="stable").tolist()
    is_few = len(order) <= MOST_METHODS_IN_PAIRS
    return Ranking(
        column=column,
        best=best,
        values=values,
        is_ranked=is_ranked.tolist(),
        costs=costs,
        mean_ranks=mean_ranks,
        order=order,
        friedman=rank_statistics.friedman(ranks),
        pairs=rank_statistics.compare_pairs(costs, order) if is_few else [],
    )


def has_unlike_bounds(contest: Contest) -> bool:
    """Whether the methods' gaps on one instance rest on different bounds, as release 1.0 stored
    them where no optimum is known. The lower SOD can then have the larger gap.
    """
    trials = contest.trials
    if "sod" not in trials or "gap" not in trials:
        return False
    bounds = (trials["sod"] / (1 + trials["gap"])).groupby(trials[DRAW])
    return bool((bounds.max() > bounds.min() * (1 + 1e-6)).any())


def profile(ranking: Ranking) -> tuple[Floats, bool]:
    """How far each method is behind the best on each data set, and whether that is a ratio.

    It is a ratio (Dolan and Moré, 2002) where one is defined throughout, and else a difference.
    A gap is a ratio already.
    """
    costs = ranking.costs
    least = costs.min(axis=1, keepdims=True)
    is_behind = np.isfinite(costs) & (costs > least)
    is_ratio = ranking.column != "gap" and ranking.best is Best.LEAST
    is_ratio = is_ratio and bool((least[is_behind.any(axis=1)] > 0).all())
    behind = np.where(np.isposinf(costs), np.inf, float(is_ratio))
    if is_ratio:
        np.divide(costs, least, out=behind, where=is_behind)
    else:
        np.subtract(costs, least, out=behind, where=is_behind)
    return behind, is_ratio
