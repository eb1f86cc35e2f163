"""How the searches' best SOD falls with their iterations."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .contest import DATA_SET, METHOD, Contest
from .design import DRAW
from .rank_statistics import Floats


@dataclass(frozen=True)
class Convergence:
    curves: dict[int, Floats]
    """By method: at each iteration, the mean excess over the least SOD that any method found."""
    data_sets: int


def convergence_of(contest: Contest, iterations: pd.DataFrame) -> Convergence | None:
    """A search that has stopped keeps its last SOD, and every data set weighs the same.

    Only the instances on which every search has a record count, so that the curves are comparable.
    An instance whose least SOD is 0 has no relative excess, and is left out too.
    """
    if iterations.empty or "sod" not in contest.trials:
        return None
    trials = contest.trials[["task", METHOD, DATA_SET, DRAW]].assign(
        least=contest.trials.groupby(DRAW)["sod"].transform("min")
    )
    trials = trials[trials["task"].isin(iterations["task"]) & (trials["least"] > 0)]
    trials = trials[trials.groupby(DRAW)["task"].transform("size") == trials[METHOD].nunique()]
    if trials.empty:
        return None
    data_sets = trials[DATA_SET].nunique()
    repeats = trials.groupby([DATA_SET, METHOD])["task"].transform("size")
    steps = iterations.merge(trials.assign(weight=1 / (data_sets * repeats)), on="task")
    steps = steps.sort_values(["task", "iteration"])
    excess = (steps["sod"] / steps["least"] - 1) * steps["weight"]
    # Sums of changes need no table of every task by every iteration.
    steps["change"] = excess - excess.groupby(steps["task"]).shift(fill_value=0)
    length = steps["iteration"].max() + 1
    curves = {
        int(method): np.bincount(rows["iteration"], rows["change"], length).cumsum()
        for method, rows in steps.groupby(METHOD)
    }
    return Convergence(curves, data_sets)
