"""Finds in a results file what was compared with what, and along which axes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._results import Results
from .request import Names

SERIES = "(series)"
"""The added column that names a trial's method with its options. No key has such a name."""

SETTING = "(setting)"
"""The same with the options that are conditions too."""

DRAW = "(draw)"
"""The added column that numbers the combinations of the instance keys and the repeat."""

INSTANCE = "(instance)"
"""The added column that numbers the independent instances. All draws of a whole file are one."""

OUTCOME = "(outcome)"
"""The added column that says what became of a task. A larger value is a worse outcome."""
DONE, SKIPPED, FAILED = range(3)

PROBLEM_KEYS = {"distance", "lambda", "unmatched_cost", "parts", "folds", "neighbours"}
"""Method keys that change what a figure means, so that no comparison may cross their values."""

SIMULATING_WORKLOADS = {"trial", "sample", "synthetic"}
NOT_APPLICABLE = (-1, "")

PATH_KEYS = {"files", "reference", "attributes", "source_graph", "target_graph", "extend"}


@dataclass(frozen=True)
class Design:
    tasks: pd.DataFrame
    """The trials, the failed tasks and the skipped settings, with their paths in full."""
    trials: pd.DataFrame
    names: Names
    options: list[str]
    """The method keys that have several values."""
    series: list[str]
    """The contenders, in the config's order."""
    conditions: list[str]
    """The swept keys that set the problem, and within which contenders are compared."""
    axis: str | None
    """The condition that the user chose, or else the numeric one with the most values, if any."""

    @property
    def panel_keys(self) -> list[str]:
        return [key for key in self.conditions if key != self.axis]

    @property
    def problem_keys(self) -> list[str]:
        return [key for key in self.options if key in PROBLEM_KEYS]

    @staticmethod
    def with_blanks(settings: pd.DataFrame) -> pd.DataFrame:
        """With an empty text where a key does not apply."""
        return settings.astype(object).where(settings.apply(applies), "")

    def problems(self) -> list[tuple[str, Design]]:
        """For each setting of the problem keys, its description, trials and contenders."""
        return [
            (title, replace(self, trials=rows, series=list(rows[SERIES].unique())))
            for title, rows in grouped(self.trials, self.problem_keys, self.names)
        ]


def design_of(results: Results, names: Names, axis: str | None = None) -> Design:
    tasks = _all_tasks(results)
    trials = tasks[tasks[OUTCOME] == DONE]
    paths = PATH_KEYS.intersection(results.instance_keys)
    trials = trials.assign(**{key: _short_paths(trials[key]) for key in paths})
    options = [key for key in results.method_keys if _is_swept(tasks[key])]
    shared = [
        key
        for key in options
        if key in PROBLEM_KEYS or key == axis or _is_shared_by_methods(tasks, key)
    ]
    conditions = [key for key in results.instance_keys if _is_swept(trials[key])] + shared
    if axis is not None:
        conditions = _with_axis(conditions, axis, results)
    for column, keys in ((SETTING, options), (SERIES, [k for k in options if k not in shared])):
        contenders = tasks[["method", *keys]].drop_duplicates()
        contenders[column] = series_names(contenders, names)
        trials = trials.merge(contenders, on=["method", *keys], how="left")
    # An option is an axis only where every method has it, or else some would have no curve.
    steps = {
        key: trials.loc[applies(trials[key]), key].nunique()
        for key in conditions
        if pd.api.types.is_numeric_dtype(trials[key])
        and (key in results.instance_keys or applies(trials[key]).all())
    }
    richest = max(steps, key=lambda key: int(steps[key]), default="")
    return Design(
        tasks=tasks,
        trials=trials,
        names=names,
        options=options,
        series=list(contenders[SERIES]),
        conditions=conditions,
        axis=axis or (richest if steps.get(richest, 0) > 1 else None),
    )


def _with_axis(conditions: list[str], axis: str, results: Results) -> list[str]:
    keys = [*results.instance_keys, *results.method_keys, *results.size_columns]
    if axis not in keys:
        raise ValueError(f"--x: the results have no key {axis!r}, but {', '.join(keys)}")
    if axis in results.size_columns:  # which then tells the files apart
        conditions = [key for key in conditions if key not in PATH_KEYS]
    return conditions if axis in conditions else [*conditions, axis]


def is_whole_file(tasks: pd.DataFrame, results: Results) -> NDArray[np.bool_]:
    """Whether the repeats meet one instance. Other tasks draw or simulate a new one each time."""
    if "files" not in tasks or results.provenance.get("workload") in SIMULATING_WORKLOADS:
        return np.zeros(len(tasks), dtype=bool)
    is_sampled = applies(tasks["n"]) if "n" in tasks else False
    return np.asarray((tasks["files"] != "") & ~np.asarray(is_sampled))


def series_names(settings: pd.DataFrame, names: Names) -> list[str]:
    """A name for each row of a method and its options. The user may rename it or its parts."""
    keys = list(settings)[1:]
    plain, renamed = [], []
    for method, *values in settings.itertuples(index=False):
        plain.append(", ".join(filter(None, [method, describe(keys, values, Names())])))
        renamed.append(", ".join(filter(None, [names(method), describe(keys, values, names)])))
    return names.distinct(plain, renamed)


def describe(keys: Sequence[str], values: Iterable[object], names: Callable[[str], str]) -> str:
    """Such as "n = 30, noise = 0.3", without the keys that do not apply."""
    return ", ".join(
        f"{names(key)} = {f'{value:.10g}' if isinstance(value, float) else value}"
        for key, value in zip(keys, values)
        if not pd.isna(value) and value not in NOT_APPLICABLE
    )


def codes_of(frame: pd.DataFrame, keys: Sequence[str]) -> NDArray[np.int64]:
    """Numbers the combinations of `keys` from 0, in order of appearance."""
    codes = np.zeros(len(frame), dtype=np.int64)
    for key in keys:
        values, distinct = pd.factorize(frame[key])
        codes = pd.factorize(codes * (len(distinct) + 1) + values + 1)[0]
    return codes


def grouped(
    frame: pd.DataFrame, keys: Sequence[str], names: Callable[[str], str]
) -> list[tuple[str, pd.DataFrame]]:
    """The rows of each combination of `keys` with its description, in order of appearance."""
    return [
        (describe(keys, [rows[key].iloc[0] for key in keys], names), rows)
        for _, rows in frame.groupby(codes_of(frame, keys))
    ]


def _all_tasks(results: Results) -> pd.DataFrame:
    """In the order of the tasks. The skipped settings have no number, and come last."""
    parts = [
        results.trials.assign(**{OUTCOME: DONE}),
        results.failures.assign(**{OUTCOME: FAILED}),
        results.skipped.assign(**{OUTCOME: SKIPPED}, task=np.iinfo(np.int64).max, repeat=-1),
    ]
    tasks = pd.concat([part for part in parts if not part.empty], ignore_index=True)
    tasks = tasks.sort_values("task", kind="stable")
    draws = codes_of(tasks, [*results.instance_keys, "repeat"])
    files = codes_of(tasks, ["files"] * ("files" in tasks))
    instances = np.where(is_whole_file(tasks, results), -1 - files, draws)
    return tasks.assign(**{DRAW: draws, INSTANCE: instances})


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


def applies(column: pd.Series) -> pd.Series:
    return column.notna() & ~column.isin(NOT_APPLICABLE)


def _is_swept(column: pd.Series) -> bool:
    return bool(column.nunique(dropna=False) > 1)


def _is_shared_by_methods(trials: pd.DataFrame, key: str) -> bool:
    """Whether several methods each ran with every value of `key`."""
    counts = trials.groupby("method")[key].nunique()
    return len(counts) > 1 and bool(
        applies(trials[key]).all() and (counts == trials[key].nunique()).all()
    )
