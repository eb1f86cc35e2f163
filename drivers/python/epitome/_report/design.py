"""Finds in a results file what was compared with what, and along which axes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .._results import Results

SERIES = "(series)"
"""The added column that names a trial's method with its options. No key has such a name."""

PROBLEM_KEYS = {"distance", "lambda", "unmatched_cost", "parts", "folds", "neighbours"}
"""Method keys that change what a figure means, so that no comparison may cross their values."""

PATH_KEYS = {"files", "reference", "attributes", "source_graph", "target_graph", "extend"}


@dataclass(frozen=True)
class Design:
    trials: pd.DataFrame
    series: list[str]
    """The contenders, in the config's order."""
    conditions: list[str]
    """The swept keys that set the problem, and within which contenders are compared."""
    axis: str | None
    """The numeric condition with the most values, if any."""

    @property
    def panel_keys(self) -> list[str]:
        return [key for key in self.conditions if key != self.axis]

    def problems(self) -> list[tuple[str, Design]]:
        """For each setting of the problem keys, its description, trials and contenders."""
        keys = [key for key in self.conditions if key in PROBLEM_KEYS]
        return [
            (title, replace(self, trials=rows, series=list(rows[SERIES].unique())))
            for title, rows in grouped(self.trials, keys)
        ]


def design_of(results: Results) -> Design:
    paths = PATH_KEYS.intersection(results.instance_keys)
    trials = results.trials.assign(**{key: _short_paths(results.trials[key]) for key in paths})
    options = [key for key in results.method_keys if _is_swept(trials[key])]
    shared = [key for key in options if key in PROBLEM_KEYS or _is_shared_by_methods(trials, key)]
    conditions = [key for key in results.instance_keys if trials[key].nunique(dropna=False) > 1]
    conditions += shared
    own = ["method", *(key for key in options if key not in shared)]
    settings = trials[own].drop_duplicates()
    settings[SERIES] = [
        ", ".join(filter(None, [method, describe(own[1:], values)]))
        for method, *values in settings.itertuples(index=False)
    ]
    numeric = [
        key
        for key in conditions
        if pd.api.types.is_numeric_dtype(trials[key]) and _applies(trials[key]).all()
    ]
    return Design(
        trials=trials.merge(settings, on=own, how="left"),
        series=list(settings[SERIES]),
        conditions=conditions,
        axis=max(numeric, key=lambda key: int(trials[key].nunique()), default=None),
    )


def describe(keys: Sequence[str], values: Sequence[object]) -> str:
    """Such as "n = 30, noise = 0.3", without the keys that do not apply."""
    return ", ".join(
        f"{key} = {value:.10g}" if isinstance(value, float) else f"{key} = {value}"
        for key, value in zip(keys, values)
        if _applies(pd.Series([value])).all()
    )


def grouped(frame: pd.DataFrame, keys: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """The rows of each combination of `keys` with its description, in order of appearance."""
    codes = np.zeros(len(frame), dtype=np.int64)
    for key in keys:
        values, distinct = pd.factorize(frame[key])
        codes = pd.factorize(codes * (len(distinct) + 1) + values + 1)[0]
    return [
        (describe(keys, [rows[key].iloc[0] for key in keys]), rows)
        for _, rows in frame.groupby(codes)
    ]


def _short_paths(column: pd.Series) -> pd.Series:
    """Lists of paths, with no more of each path's folders than tell the lists apart."""

    def tail(path: str, depth: int) -> str:
        file, colon, data_set = path.partition(":")
        return "/".join(file.rstrip("/").split("/")[-depth:]) + colon + data_set

    texts = column.unique()
    for depth in range(1, max(text.count("/") for text in texts) + 1):
        short = {text: ",".join(tail(path, depth) for path in text.split(",")) for text in texts}
        if len(set(short.values())) == len(texts):
            return column.map(short)
    return column


def _applies(column: pd.Series) -> pd.Series:
    return column.notna() & ~column.isin([-1, ""])


def _is_swept(column: pd.Series) -> bool:
    return bool(column.nunique(dropna=False) > 1)


def _is_shared_by_methods(trials: pd.DataFrame, key: str) -> bool:
    """Whether several methods each ran with every value of `key`."""
    counts = trials.groupby("method")[key].nunique()
    return len(counts) > 1 and bool(
        _applies(trials[key]).all() and (counts == trials[key].nunique()).all()
    )
