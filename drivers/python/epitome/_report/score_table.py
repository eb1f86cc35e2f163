"""Reads another tool's table of results: a row for each method and data set, with its figures."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from .. import _native
from .._results import Results
from .table_input import columns_of_scores, plain_heading

REPEATS = {"", "repeat", "run", "seed", "fold", "trial", "index", "id"}
TAKEN = {"method", "files", "task", "repeat", "rank", "count", "message"}


def score_table(name: str, table: _native.Table) -> Results:
    """Further rows of one method and data set are repeats, and further texts are its options."""
    names = table.names()
    method, data_set = columns_of_scores(table) or ("", "")
    columns: dict[str, Any] = {}
    for place, heading in enumerate(names, start=1):
        if heading in (method, data_set):
            cells = _native.texts_of(table, heading)
            if "" in cells:
                raise ValueError(f"{name}: row {cells.index('') + 1} has no {heading}")
            columns["method" if heading == method else "files"] = cells
        elif plain_heading(heading) not in REPEATS and heading != str(place):
            numbers = _native.numbers_of(table, heading)
            columns[f"own {heading}" if heading in TAKEN else heading] = (
                _native.texts_of(table, heading) if numbers is None else numbers
            )
    trials = pd.DataFrame(columns)
    figures = list(trials.select_dtypes("number"))
    if not figures:
        raise ValueError(f"{name}: no column beside {method} and {data_set} holds only numbers")
    options = [key for key in trials if key not in ("method", "files", *figures)]
    trials["repeat"] = trials.groupby(["method", "files", *options]).cumcount()
    trials["task"] = np.arange(len(trials))
    if "seconds" not in trials:
        trials["seconds"] = np.nan
    provenance = {
        "workload": "table",
        "complete": True,
        "instance_keys": "files",
        "method_keys": options,
        "figures": [figure for figure in figures if figure != "seconds"],
    }
    return Results(trials, pd.DataFrame(), pd.DataFrame(), provenance)
