"""Arranges the tasks on one problem as a table of data sets by methods.

A data set is a file, or one setting of a generator. Its repeats are averaged, as are the settings
of a file, since they are no independent evidence. A method is a name with one setting of all
its options, so that no data set counts twice.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._results import Results
from .design import (
    DONE,
    DRAW,
    FAILED,
    OUTCOME,
    SKIPPED,
    Design,
    codes_of,
    describe,
    grouped,
    series_names,
)
from .request import Names

DATA_SET, METHOD = "(data set)", "(method)"
"""The added columns that hold a task's row and column in the table."""


@dataclass(frozen=True)
class Contest:
    problem: str
    """Such as "distance = kendall", or empty if there is only one."""
    title: str
    """The same in the user's own words."""
    methods: list[str]
    data_sets: list[str]
    sizes: pd.DataFrame
    """A row for each data set, with the size columns of the results."""
    trials: pd.DataFrame
    outcomes: NDArray[np.int8]
    """For each data set and method, the worst outcome of its repeats."""
    unfinished: int
    """The data sets that are left out, since some method has yet to try them."""
    unfit: int
    """The data sets that are left out, since every method skipped them."""
    shares_files: bool
    """Whether several settings of one file are averaged."""

    def means(self, column: str) -> NDArray[np.float64]:
        """The mean over the repeats, or NaN if any of them has no value.

        The mean of only those repeats that succeeded would flatter a method.
        """
        cells = (self.trials[DATA_SET] * len(self.methods) + self.trials[METHOD]).to_numpy()
        sums = np.bincount(cells, self.trials[column], self.outcomes.size)
        counts = np.bincount(cells, minlength=self.outcomes.size)
        means = (sums / np.maximum(counts, 1)).reshape(self.outcomes.shape)
        return np.where(self.outcomes == DONE, means, np.nan)

    def count(self, outcome: int) -> list[int]:
        """For each method, the data sets with that outcome."""
        return [int(count) for count in (self.outcomes == outcome).sum(axis=0)]

    def cause_of_gap(self, data_set: int, method: int) -> str:
        """Why `means` has no number there."""
        causes = {FAILED: "failed", SKIPPED: "skipped", DONE: "undefined"}
        return causes[int(self.outcomes[data_set, method])]


def contests_of(results: Results, design: Design) -> list[Contest]:
    """One contest for each setting of the keys that define the problem."""
    contests = [
        _contest(problem, tasks, results, design)
        for problem, tasks in grouped(design.tasks, design.problem_keys, Names())
    ]
    return [contest for contest in contests if contest]


def _contest(problem: str, tasks: pd.DataFrame, results: Results, design: Design) -> Contest | None:
    own = ["method", *(key for key in design.options if key not in design.problem_keys)]
    keys = list(results.instance_keys)
    tasks = tasks.assign(**{METHOD: codes_of(tasks, own), DATA_SET: codes_of(tasks, keys)})
    methods = series_names(tasks.drop_duplicates(METHOD)[own], design.names)
    skips = tasks.loc[tasks[OUTCOME] == SKIPPED, DATA_SET].value_counts()
    unfit = int((skips == len(methods)).sum())
    tasks = _with_each_skipped_repeat(tasks)
    if tasks.empty:
        return None
    if tasks[DATA_SET].nunique() == 1 and not any(tasks.get("files", [])):
        # Each repeat of a generator is a new instance, and nothing else here is.
        keys.append("repeat")
    settings = codes_of(tasks, keys)
    files = tasks.get("files", pd.Series("", tasks.index))
    data_sets = np.where(files != "", -1 - pd.factorize(files)[0], settings)
    draws = codes_of(tasks, [DATA_SET, "repeat"])
    tasks = tasks.assign(**{DATA_SET: data_sets, DRAW: draws})
    tasks = tasks[tasks.groupby(DRAW)[METHOD].transform("size") == len(methods)]
    if not (tasks[OUTCOME] == DONE).any():
        return None
    tasks = tasks.assign(**{DATA_SET: codes_of(tasks, [DATA_SET])})
    firsts = tasks.drop_duplicates(DATA_SET)
    worst = tasks.groupby([DATA_SET, METHOD])[OUTCOME].max()
    trials = tasks[tasks[OUTCOME] == DONE]
    sizes = trials.drop_duplicates(DATA_SET).set_index(DATA_SET)[results.size_columns]
    return Contest(
        problem=problem,
        title=describe(design.problem_keys, firsts[design.problem_keys].iloc[0], design.names),
        methods=methods,
        data_sets=_data_set_names(firsts[keys], design.names),
        sizes=sizes.reindex(range(len(firsts))),
        trials=trials,
        outcomes=worst.to_numpy(np.int8).reshape(len(firsts), len(methods)),
        unfinished=len(np.unique(data_sets)) - len(firsts),
        unfit=unfit,
        shares_files=len(np.unique(data_sets)) < len(np.unique(settings)),
    )


def _with_each_skipped_repeat(tasks: pd.DataFrame) -> pd.DataFrame:
    """A skipped setting has one row. Give it one for each repeat that another method has tried."""
    is_skipped = tasks[OUTCOME] == SKIPPED
    if not is_skipped.any():
        return tasks
    tried = tasks[~is_skipped]
    repeats = tried[[DATA_SET, "repeat"]].drop_duplicates()
    skipped = tasks[is_skipped].drop(columns="repeat").merge(repeats, on=DATA_SET)
    return pd.concat([tried, skipped], ignore_index=True)


def _data_set_names(settings: pd.DataFrame, names: Names) -> list[str]:
    """A file goes by its path, and by other keys only where the path does not tell it apart."""
    keys = [key for key in settings if key != "files" and settings[key].nunique(dropna=False) > 1]
    paths = list(settings["files"]) if "files" in settings else [""] * len(settings)
    is_repeated = pd.Series(paths).duplicated(keep=False)
    rows = list(zip(_telling_parts(paths), is_repeated, settings[keys].itertuples()))

    def worded(words: Names) -> list[str]:
        texts = []
        for path, is_ambiguous, (_, *values) in rows:
            rest = describe(keys, values, words) if is_ambiguous or not path else ""
            texts.append(", ".join(filter(None, [path and words(path), rest])))
        return texts

    return names.distinct(worded(Names()), worded(names))


def _telling_parts(paths: Sequence[str]) -> list[str]:
    """The paths without the folders and names that all of them share at either end."""
    if any("," in path for path in paths):  # a data set of several files
        each = iter(_telling_parts([part for path in paths for part in path.split(",")]))
        return [",".join(next(each) for _ in path.split(",")) for path in paths]
    split = {path: path.rstrip("/").split("/") for path in paths if path}
    spare = min(map(len, split.values()), default=1) - 1
    head = min(spare, len(os.path.commonprefix(list(split.values()))))
    tail = min(spare - head, len(os.path.commonprefix([parts[::-1] for parts in split.values()])))
    return [path and "/".join(split[path][head : -tail or None]) for path in paths]
