"""Reads the results file of `epitome run`."""

from __future__ import annotations

import errno
import mmap
import os
import shlex
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

NEWEST_FORMAT_VERSION = 2
TABLES = ("trials", "summary", "failures")
TABLES_SINCE_VERSION_2 = {
    "skipped": [("method", "S1"), ("count", "i8"), ("message", "S1")],
    "iterations": [("task", "i8"), ("iteration", "i8"), ("sod", "f8")],
    "answers": [("task", "i8"), ("first", "i8"), ("count", "i8")],
}


class _Answers(Mapping[int, NDArray[Any]]):
    """Reads each answer when it is asked for, as all of them together may not fit in memory."""

    def __init__(self, stream: BinaryIO, index: pd.DataFrame) -> None:
        self._path = os.path.abspath(stream.name)
        self._stamp = self._stamp_of(stream)
        self._index = index.set_index("task")

    @staticmethod
    def _stamp_of(stream: BinaryIO) -> tuple[int, int]:
        status = os.fstat(stream.fileno())
        return status.st_size, status.st_mtime_ns

    def __getitem__(self, task: int) -> NDArray[Any]:
        first, count = self._index.loc[task]
        with open(self._path, "rb") as stream:
            if self._stamp_of(stream) != self._stamp:
                raise ValueError(f"{self._path} has changed since it was loaded; load it again")
            with h5py.File(stream, "r") as file:
                values = file["answer_values"][slice(first, first + count)]
        return np.asarray(values, dtype=np.int64)

    def __iter__(self) -> Iterator[int]:
        return iter(self._index.index.tolist())

    def __len__(self) -> int:
        return len(self._index)


@dataclass(frozen=True, eq=False)
class Results:
    """A results file. Where a key does not apply to a row, it holds -1, NaN or ""."""

    trials: pd.DataFrame
    summary: pd.DataFrame
    failures: pd.DataFrame
    provenance: dict[str, Any]
    """The root attributes: the resolved config, the version, the hosts and so on."""
    skipped: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The settings that `skip_unfit` left out, each with its `count` of tasks and a `message`."""
    iterations: pd.DataFrame = field(default_factory=pd.DataFrame)
    """With `keep: true`, the Evolutionary method's least `sod` by `task` and `iteration`."""
    answers: Mapping[int, NDArray[Any]] = field(default_factory=dict)
    """With `keep: true`, each task's median as a row of images, or its labels."""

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
    def size_columns(self) -> list[str]:
        """The columns that hold the sizes of instances from files."""
        return self._names("size_columns")

    @property
    def figures(self) -> list[str]:
        """The measured columns, with `seconds` last."""
        return [*self._names("figures"), "seconds"]

    def _names(self, attribute: str) -> list[str]:
        names = self.provenance.get(attribute, "")
        return [name for name in (names.split(",") if isinstance(names, str) else names) if name]


def load_results(path: str | os.PathLike[str]) -> Results:
    """Read a results file, complete or partial. Raises ValueError if it is not one."""
    _refuse_journal(os.fspath(path))
    with open(path, "rb") as stream:
        try:
            _check_heaps(stream)
            with h5py.File(stream, "r") as file:
                provenance = {name: _plain(value) for name, value in file.attrs.items()}
                _check_format(path, provenance)
                tables = {name: _frame(file[name][()]) for name in TABLES}
                for name, columns in TABLES_SINCE_VERSION_2.items():
                    tables[name] = _frame(file[name][()] if name in file else np.empty(0, columns))
        except (OSError, KeyError) as error:
            raise ValueError(f"{path}: not a readable results file: {error}") from error
        answers = _Answers(stream, tables.pop("answers"))
    provenance["complete"] = bool(provenance["complete"])
    return Results(provenance=provenance, answers=answers, **tables)


def _check_heaps(stream: BinaryIO) -> None:
    """Raises OSError where HDF5 would loop for ever on the heaps that hold the attributes' texts.

    A heap is a header and a chain of objects, each with a header that gives its size. Object 0 is
    the free space, whose size includes its header. The heaps lie near the start of the file.
    """
    header, signature, searched_bytes = 16, b"GCOL\x01\0\0\0", 1 << 27
    if os.fstat(stream.fileno()).st_size == 0:
        return
    with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.find(signature, 0, searched_bytes)
        while 0 <= start <= len(content) - header:
            end = min(start + struct.unpack_from("<8xQ", content, start)[0], len(content))
            position = start + header
            while position + header <= end:
                number, size = struct.unpack_from("<H6xQ", content, position)
                step = header + (size + 7) // 8 * 8 if number else size
                if step == 0 or position + step > end:
                    raise OSError("its attributes are damaged")
                position += step
            start = content.find(signature, position, searched_bytes)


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
