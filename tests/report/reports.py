"""Makes the reports that the tests look at, in the current folder."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from harness import BUILD, call, epitome

from epitome import load_results
from epitome._report import results_page as pages

HOSTILE = "</text></svg><script>document.title='run'</script> $\\x$ & <b>"

MEDIAN_CONFIG = """
workload: median
seed: 1
repeats: 6
instances: {generator: uniform, n: [5, 8], m: [2, 3, 4, 6]}
methods:
  - name: minimisation
  - {name: evolutionary, variant: paper, iterations: [1, 2]}
"""


def report(*arguments, **options):
    return call(BUILD / "bin" / "epitome-report", *arguments, **options)


def results_page(path, request=None):
    return pages.results_page({str(path): load_results(path)}, request)


def results_of(config, *flags, status=0, name="results.h5"):
    Path("config.yaml").write_text(config)
    epitome("run", "config.yaml", "-o", name, *flags, status=status)
    return name


def hostile_split():
    """A table with markup and a broken formula in a column's name and in a level."""
    generator = np.random.default_rng(0)
    kinds = generator.choice(["<img src=x>", "$_{$", "_plain"], 60)
    pd.DataFrame({HOSTILE: generator.normal(size=60), "kind": kinds}).to_csv("t.csv", index=False)
    epitome("split", "t.csv", "--folds", 2, "-o", "labels.csv")
    return "t.csv", "labels.csv"


FAILED, SKIPPED, NOT_RUN = "failed", "skipped", "not run"


def results_with(values, figure="sod", files=None, iterations=(), options=()):
    """Write a results file that holds the given values.

    `values` maps each method to a list with an entry for each data set: a number, FAILED, SKIPPED
    or NOT_RUN, or a list of these with one for each repeat. A method is a name, or a tuple of a
    name and its values of `options`. Tasks are numbered by data set, then repeat, then method.
    """
    count = len(next(iter(values.values())))
    files = files or [f"data/set{number}/systems" for number in range(count)]
    rows = []
    for number, file in enumerate(files):
        cells = [v[number] if isinstance(v[number], list) else [v[number]] for v in values.values()]
        for repeat in range(max(map(len, cells))):
            for method, cell in zip(values, cells):
                method = method if options else [method]
                rows.append([len(rows), repeat, file, *method, cell[min(repeat, len(cell) - 1)]])
    tasks = pd.DataFrame(rows, columns=["task", "repeat", "files", "method", *options, figure])
    outcome = tasks.pop(figure)
    is_done = ~outcome.isin([FAILED, SKIPPED, NOT_RUN])
    measured = {figure: outcome[is_done].astype(float), "seconds": 1.0, "rank": 0, "sources": 7}
    skipped = tasks[(outcome == SKIPPED) & (tasks["repeat"] == 0)].drop(columns=["task", "repeat"])
    tables = {
        "trials": tasks[is_done].assign(**measured),
        "summary": tasks[:0],
        "failures": tasks[outcome == FAILED].assign(message="timed out"),
        "skipped": skipped.assign(count=1, message="too large"),
        "iterations": pd.DataFrame(iterations or None, columns=["task", "iteration", "sod"]),
        "answers": pd.DataFrame({"task": [], "first": [], "count": []}, dtype=int),
    }
    with h5py.File("results.h5", "w") as file:
        for name, table in tables.items():
            texts = [key for key in table if not pd.api.types.is_numeric_dtype(table[key])]
            encoded = table.assign(**{key: [x.encode() for x in table[key]] for key in texts})
            file[name] = encoded.to_records(False, column_dtypes=dict.fromkeys(texts, "S120"))
        file.attrs.update(
            format="epitome-results",
            format_version=2,
            complete=int(not (outcome == NOT_RUN).any()),
            tasks=int((outcome != SKIPPED).sum()),
            shard="0/1",
            config="",
            instance_keys="files",
            method_keys=",".join(options),
            figures=figure,
            size_columns="sources",
        )
    return "results.h5"
