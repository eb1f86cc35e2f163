"""Reads a table for the report as the `epitome` command reads it."""

from __future__ import annotations

import os
import re
from typing import Any

import h5py

from .. import _native
from .._options import declared
from .._tables import job_table

HDF5_NAME = re.compile(r"(.*\.(?:h5|hdf5|hdf))(?::(.*))?", re.IGNORECASE)


def file_of_table(name: str) -> str:
    in_hdf5 = HDF5_NAME.fullmatch(name)
    return in_hdf5[1] if in_hdf5 else name


def read_table(name: str, options: dict[str, Any]) -> _native.Table:
    in_hdf5 = HDF5_NAME.fullmatch(name)
    if not in_hdf5:
        return _native.table_of_file(os.fsencode(name), options)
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
