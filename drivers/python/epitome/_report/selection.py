"""Which trials a report counts: several results joined by instance, less those filtered out."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from .._options import declared
from .._results import Results
from .design import NOT_APPLICABLE, applies, codes_of

Filter = Mapping[str, Sequence[str]]
"""The values of each key, as the user typed them."""

TASK_TABLES = ("trials", "failures", "skipped")


def with_pairs_as_files(results: Results) -> Results:
    """A pair of graphs is a data set like any other, which goes by its two graphs' files."""
    if "pairs" not in results.instance_keys:
        return results

    def renamed(tasks: pd.DataFrame) -> pd.DataFrame:
        graphs = tasks["pairs"].map(lambda text: ",".join(text.split(",")[:2]))
        return tasks.assign(files=tasks.get("files", "") + graphs).drop(columns="pairs")

    keys = dict.fromkeys("files" if key == "pairs" else key for key in results.instance_keys)
    return replace(
        _each_table(results, renamed), provenance={**results.provenance, "instance_keys": [*keys]}
    )


def joined(runs: Mapping[str, Results]) -> Results:
    """The runs as one. Trials meet the same instance where its keys, seed and repeat are equal."""
    if len(runs) == 1:
        return next(iter(runs.values()))
    if len({run.provenance.get("workload") for run in runs.values()}) > 1:
        kinds = (f"{name} is of {run.provenance.get('workload')}" for name, run in runs.items())
        raise ValueError(f"only results of one workload can be joined, but {' and '.join(kinds)}")
    _check_data_sets(runs)
    lists = {
        kind: list(dict.fromkeys(key for run in runs.values() for key in getattr(run, kind)))
        for kind in ("instance_keys", "method_keys", "size_columns", "figures")
    }
    lists["figures"].remove("seconds")
    seeds = [re.search(r"(?m)^seed: (\d+)", r.provenance.get("config", "")) for r in runs.values()]
    has_several_seeds = len({seed and seed[1] for seed in seeds}) > 1
    keys = lists["instance_keys"] + lists["method_keys"]
    blanks = _blanks(list(runs.values()), keys + lists["size_columns"])
    lists["instance_keys"] += ["seed"] * has_several_seeds

    parts: list[Results] = []
    for (name, run), seed in zip(runs.items(), seeds):
        first_task = max((int(part.provenance["next_task"]) for part in parts), default=0)
        own_seed = seed[1] if seed and has_several_seeds else None
        part = _completed(run, blanks, own_seed, first_task)
        label = Path(name).stem if [Path(n).stem for n in runs].count(Path(name).stem) < 2 else name
        parts.append(_apart_from(parts, part, lists, label))
    tables = {
        kind: pd.concat([getattr(part, kind) for part in parts], ignore_index=True)
        for kind in (*TASK_TABLES, "iterations")
    }
    provenance = {"workload": parts[0].provenance.get("workload"), **lists}
    return Results(summary=pd.DataFrame(), provenance=provenance, **tables)


def filtered(results: Results, where: Filter, without: Filter) -> Results:
    """The tasks that have one of the values of each key in `where`, and none in `without`.

    A method to which an option does not apply passes a `where` on that option.
    """
    known = ["method", "repeat", *results.instance_keys, *results.method_keys]
    for flag, conditions in (("--where", where), ("--without", without)):
        for key, values in conditions.items():
            if key not in known + results.size_columns:
                raise ValueError(
                    f"{flag}: the results have no key {key!r}, but"
                    f" {', '.join(known + results.size_columns)}"
                )
            tables = [getattr(results, kind) for kind in TASK_TABLES]
            cells = pd.concat([table[key] for table in tables if key in table and len(table)])
            meant = _values_meant(cells.unique(), key, values, flag)

            def kept(tasks: pd.DataFrame) -> pd.DataFrame:
                if key not in tasks:
                    return tasks
                is_exempt = ~applies(tasks[key]) & (key in results.method_keys)
                has_it = tasks[key].isin(meant)
                return tasks[has_it | is_exempt if flag == "--where" else ~has_it]

            results = _each_table(results, kept)
    if (where or without) and results.trials.empty:
        raise ValueError("--where and --without leave no trial")
    return results


def _values_meant(
    cells: Sequence[object], key: str, texts: Sequence[str], flag: str
) -> list[object]:
    def is_meant(cell: object, text: str) -> bool:
        if isinstance(cell, str):
            is_part_of_path = key == "files" and f"/{text}/" in f"/{cell.replace(',', '/')}/"
            return is_part_of_path or cell.lower() == text.lower()
        text = {"true": "1", "false": "0"}.get(text.lower(), text)
        return bool(cell == pd.to_numeric(text, errors="coerce"))

    meant: list[object] = []
    start = 0
    while start < len(texts):
        # A value may have commas of its own, as the parts 80,20 have. The longest reading wins.
        for end in range(len(texts), start, -1):
            if found := [cell for cell in cells if is_meant(cell, ",".join(texts[start:end]))]:
                break
        else:
            given = [str(cell) for cell in cells if cell == cell and cell not in NOT_APPLICABLE]
            raise ValueError(
                f"{flag}: no trial has {key}={texts[start]}; the values are"
                f" {'; '.join(given[:20])}{' and more' * (len(given) > 20)}"
            )
        meant += found
        start = end
    return meant


def _each_table(results: Results, change: Callable[[pd.DataFrame], pd.DataFrame]) -> Results:
    tables = {kind: getattr(results, kind) for kind in TASK_TABLES}
    return replace(results, **{k: t if t.empty else change(t) for k, t in tables.items()})


def _check_data_sets(runs: Mapping[str, Results]) -> None:
    seen: dict[str, tuple[str, str]] = {}
    for name, run in runs.items():
        for line in run.provenance.get("data_sets", "").splitlines():
            checksum, _, keys = line.partition(" ")
            other, its_checksum = seen.setdefault(keys, (name, checksum))
            if its_checksum != checksum:
                raise ValueError(f"{other} and {name} met different data under {keys}")


def _blanks(runs: Sequence[Results], keys: Sequence[str]) -> dict[str, object]:
    """What a run has for a key that its config does not give: the default, or that none applies."""
    lists = [name for name in ("median", "split") if name == runs[0].provenance.get("workload")]
    defaults = {o.keyword: o.default for o in declared(*lists) if o.default and not o.methods}
    blanks: dict[str, object] = {}
    for key in keys:
        column = next(run.trials[key] for run in runs if key in run.trials)
        blanks[key] = {"i": -1, "f": np.nan}.get(column.dtype.kind, "")
        if key in defaults and any(key in run.method_keys for run in runs):
            blanks[key] = defaults[key] if blanks[key] == "" else pd.to_numeric(defaults[key])
    return blanks


def _completed(
    run: Results, blanks: Mapping[str, object], seed: str | None, first_task: int
) -> Results:
    """With every key of the join, and with task numbers from `first_task`."""

    def complete(tasks: pd.DataFrame) -> pd.DataFrame:
        tasks = tasks.assign(**{key: blank for key, blank in blanks.items() if key not in tasks})
        if seed:  # which makes other instances of a generator, but not of a file
            tasks["seed"] = np.where(tasks.get("files", "") == "", seed, "")
        return tasks.assign(task=tasks["task"] + first_task) if "task" in tasks else tasks

    run = _each_table(run, complete)
    steps = run.iterations
    last = max([first_task, *(t["task"].max() for t in (run.trials, run.failures) if len(t))])
    return replace(
        run,
        iterations=steps.assign(task=steps["task"] + first_task) if len(steps) else steps,
        provenance={**run.provenance, "next_task": last + 1},
    )


def _apart_from(
    earlier: Sequence[Results], run: Results, lists: Mapping[str, list[str]], label: str
) -> Results:
    """A trial that an earlier run has too counts once. If their figures differ, as after a change
    to its code, the method is another one, and gets `label` after its name.
    """
    if not earlier or run.trials.empty:
        return run
    keys = ["method", "repeat", *lists["instance_keys"], *lists["method_keys"]]
    both = pd.concat([*(part.trials for part in earlier), run.trials], ignore_index=True)
    shared = [name for name in run.figures[:-1] if all(name in part.trials for part in earlier)]
    own = slice(len(both) - len(run.trials), None)
    recurs = pd.Series(codes_of(both, keys)).duplicated().to_numpy()[own]
    is_copy = pd.Series(codes_of(both, keys + shared)).duplicated().to_numpy()[own]
    changed = run.trials["method"][recurs & ~is_copy].unique()
    run = replace(run, trials=run.trials[~is_copy | run.trials["method"].isin(changed)])
    names = {method: f"{method} ({label})" for method in changed}
    return _each_table(run, lambda tasks: tasks.assign(method=tasks["method"].replace(names)))
