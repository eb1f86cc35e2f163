"""Means with 95% intervals, alone and in pairs. Values that are not finite are left out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from .design import SERIES, Design


def means(frame: pd.DataFrame, keys: Sequence[str], column: str) -> pd.DataFrame:
    """Per combination of `keys`: count, mean, and Student's interval from low to high."""
    finite = frame[np.isfinite(frame[column])]
    table = finite.groupby(list(keys))[column].agg(["count", "mean", "sem"])
    margin = table["sem"] * stats.t.ppf(0.975, table["count"] - 1)
    return table.assign(low=table["mean"] - margin, high=table["mean"] + margin)


def differences(design: Design, column: str, baseline: str) -> pd.DataFrame:
    """The other series' trials, with `column` less the baseline's on the same instance."""
    instance = [*design.conditions, "repeat"]
    trials = design.trials[[SERIES, *instance, column]]
    is_baseline = trials[SERIES] == baseline
    reference = trials[is_baseline].drop(columns=SERIES).rename(columns={column: "(baseline)"})
    paired = trials[~is_baseline].merge(reference, on=instance)
    paired[column] -= paired["(baseline)"]
    return paired[np.isfinite(paired[column])]
