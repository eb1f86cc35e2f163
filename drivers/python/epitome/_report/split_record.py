"""The record of a design that `epitome split --record` writes, as far as the page needs it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._options import declared


@dataclass(frozen=True)
class Record:
    name: str
    version: str
    method: str
    seed: int
    checksum: str
    options: dict[str, Any]
    columns: list[str]
    part_names: list[str]

    def describe(self) -> str:
        text = (
            f"According to {self.name}, the split was made by the method {self.method} with the"
            f" seed {self.seed}, in epitome {self.version}."
        )
        listed = "; ".join(f"{name} {_spelt(value)}" for name, value in self.options.items())
        return f"{text} Its options: {listed}." if listed else text

    def completed(self, given: dict[str, Any]) -> dict[str, Any]:
        """The user's options, and the record's for the columns and cells where those are unset."""
        recorded = {name.replace("-", "_"): value for name, value in self.options.items()}
        return given | {
            option.keyword: recorded.get(option.keyword)
            for option in declared("columns", "text")
            if given.get(option.keyword) is None
        }

    def later_columns(self, names: list[str]) -> list[str]:
        """The columns that a table has gained since. None, if it is another table altogether."""
        later = [name for name in names if name not in self.columns]
        return later if len(later) < len(names) else []

    def in_order(self, labels: NDArray[Any], names: list[str]) -> tuple[NDArray[Any], list[str]]:
        """The labels and their parts' names, renumbered in the order of the design's parts."""
        if sorted(names) != sorted(self.part_names):
            return labels, names
        numbers = np.array([self.part_names.index(name) for name in names], labels.dtype)
        return numbers[labels], self.part_names


def read_record(path: Path) -> Record:
    record = json.loads(_native.read_record(os.fsencode(path)))
    return Record(path.name, *(record[field.name] for field in fields(Record)[1:]))


def _spelt(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return ",".join(x if isinstance(x, str) else json.dumps(x).removesuffix(".0") for x in items)
