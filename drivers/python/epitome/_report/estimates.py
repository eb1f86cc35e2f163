"""Means with 95% intervals, alone and in pairs. Values that are not finite are left out.

Each instance counts once: its trials are averaged before anything else.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from .design import DRAW, INSTANCE, SERIES, Design


def by_instance(frame: pd.DataFrame, keys: Sequence[str], column: str) -> pd.Series:
    finite = frame[np.isfinite(frame[column])]
    return finite.groupby([*keys, INSTANCE])[column].mean()


def means(frame: pd.DataFrame, keys: Sequence[str], column: str) -> pd.DataFrame:
    """Per combination of `keys`: count, mean, std, and Student's interval from low to high."""
    table = by_instance(frame, keys, column).groupby(list(keys)).agg(["count", "mean", "std"])
    quantile = special.stdtrit(np.maximum(table["count"] - 1, 1), 0.975)
    margin = quantile * table["std"] / np.sqrt(table["count"])
    return table.assign(low=table["mean"] - margin, high=table["mean"] + margin)


def differences(design: Design, column: str, baseline: str) -> pd.DataFrame:
    """The other series' trials, with `column` less the baseline's under the same conditions."""
    trial = [*design.conditions, INSTANCE, DRAW]
    trials = design.trials[[SERIES, *trial, column]]
    is_baseline = trials[SERIES] == baseline
    reference = trials[is_baseline].drop(columns=SERIES).rename(columns={column: "(baseline)"})
    paired = trials[~is_baseline].merge(reference, on=trial)
    paired[column] -= paired["(baseline)"]
    return paired[np.isfinite(paired[column])]
