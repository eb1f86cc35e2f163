"""Reads a table for the report as the `epitome` command reads it."""

from __future__ import annotations

import os
import re
from typing import Any

from .. import _native
from .._options import declared

HDF5_NAME = re.compile(r"(.*\.(?:h5|hdf5|hdf))(?::(.*))?", re.IGNORECASE)
METHODS = ["method", "model", "classifier", "algorithm", "system", "matcher", "solver", "approach"]
DATA_SETS = ["dataset", "data", "instance", "task", "problem", "benchmark"]


def is_results_file(name: str) -> bool:
    """Or one that `load_results` can say most about: a run's journal, or a file that is missing."""
    if name.endswith(".journal") or not os.path.exists(name):
        return name.endswith((".journal", ".h5"))
    if not os.path.isfile(name):
        return False
    with open(name, "rb") as file:
        return file.read(4) == b"\x89HDF"


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]|name$", "", heading.lower())


def columns_of_scores(table: _native.Table) -> tuple[str, str] | None:
    """The columns of the methods and of the data sets, if the table has both."""
    names = {plain_heading(name): name for name in reversed(table.names())}
    method, data_set = ([names[w] for w in words if w in names] for words in (METHODS, DATA_SETS))
    return (method[0], data_set[0]) if method and data_set else None


def file_of_table(name: str) -> str:
    in_hdf5 = HDF5_NAME.fullmatch(name)
    return in_hdf5[1] if in_hdf5 else name


def read_table(name: str, options: dict[str, Any]) -> _native.Table:
    in_hdf5 = HDF5_NAME.fullmatch(name)
    if not in_hdf5:
        return _native.table_of_file(os.fsencode(name), options)
    import h5py

    from .._tables import job_table

    # The extension module is built without HDF5, so h5py reads these.
    with h5py.File(in_hdf5[1], "r") as file:
        found: list[str] = []
        file.visit(
            lambda path: found.append(path) if isinstance(file[path], h5py.Dataset) else None
        )
        chosen = file.get(in_hdf5[2] or found[0]) if in_hdf5[2] or len(found) == 1 else None
        if not isinstance(chosen, h5py.Dataset):
            raise ValueError(f"{name}: name a data set as file.h5:/path; it has {', '.join(found)}")
        cells = {option.keyword: options.get(option.keyword) for option in declared("cells")}
        return job_table(chosen[()], cells).table
