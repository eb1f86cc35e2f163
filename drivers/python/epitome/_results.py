"""Reads the results file of `epitome run`."""

from __future__ import annotations

import errno
import os
import shlex
from dataclasses import dataclass
from typing import Any

import h5py
import numpy as np
import pandas as pd

NEWEST_FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Results:
    """A results file. Where a key does not apply to a row, it holds -1, NaN or ""."""

    trials: pd.DataFrame
    summary: pd.DataFrame
    failures: pd.DataFrame
    provenance: dict[str, Any]
    """The root attributes: the resolved config, the version, the hosts and so on."""

    @property
    def complete(self) -> bool:
        return bool(self.provenance["complete"])

    @property
    def instance_keys(self) -> list[str]:
        """The columns that, with `repeat`, say which instance a trial met."""
        return self._names("instance_keys")

    @property
    def method_keys(self) -> list[str]:
        """The columns that hold the methods' options."""
        return self._names("method_keys")

    @property
    def figures(self) -> list[str]:
        """The measured columns, with `seconds` last."""
        return [*self._names("figures"), "seconds"]

    def _names(self, attribute: str) -> list[str]:
        return [name for name in self.provenance[attribute].split(",") if name]


def load_results(path: str | os.PathLike[str]) -> Results:
    """Read a results file, complete or partial. Raises ValueError if it is not one."""
    _refuse_journal(os.fspath(path))
    with open(path, "rb") as stream:
        try:
            with h5py.File(stream, "r") as file:
                provenance = {name: _plain(value) for name, value in file.attrs.items()}
                _check_format(path, provenance)
                trials, summary, failures = (
                    _frame(file[name][()]) for name in ("trials", "summary", "failures")
                )
        except (OSError, KeyError) as error:
            raise ValueError(f"{path}: not a readable results file: {error}") from error
    provenance["complete"] = bool(provenance["complete"])
    return Results(trials, summary, failures, provenance)


def _refuse_journal(path: str) -> None:
    """A run that was killed, or still goes on, has only its journal."""
    journal = path.removesuffix(".journal") + ".journal"
    if not os.path.exists(journal):
        return
    cure = f"`epitome merge --partial {shlex.quote(journal)} -o partial.h5` gathers its trials"
    if path == journal:
        raise ValueError(f"{path}: this is a run's journal; {cure}")
    if not os.path.exists(path):
        raise FileNotFoundError(errno.ENOENT, f"the run has only its journal so far; {cure}", path)


def _check_format(path: str | os.PathLike[str], provenance: dict[str, Any]) -> None:
    if provenance.get("format") != "epitome-results":
        raise ValueError(f"{path}: this HDF5 file was not written by `epitome run`")
    if provenance["format_version"] > NEWEST_FORMAT_VERSION:
        raise ValueError(
            f"{path}: format version {provenance['format_version']} needs a newer epitome"
        )


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.item() if isinstance(value, np.generic) else value


def _frame(table: Any) -> pd.DataFrame:
    columns = {}
    for name in table.dtype.names:
        column = table[name]
        if column.dtype.kind == "S":
            # Millions of rows share a few strings: decode each once.
            texts, codes = np.unique(column, return_inverse=True)
            column = np.array([_plain(text) for text in texts], dtype=object)[codes]
        columns[name] = column
    return pd.DataFrame(columns)
