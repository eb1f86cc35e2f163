"""The record of a design that `epitome split --record` writes, as far as the page needs it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._options import declared

FORMAT = "epitome-design"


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
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: the record is not JSON: {error}") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f"{path}: not the record of a design, which `split --record` writes")
    kinds = {"version": str, "method": str, "seed": int, "checksum": str, "options": dict}
    kinds |= {"columns": list, "part_names": list}
    for key, kind in kinds.items():
        value: Any = record.get(key)
        has_strays = isinstance(value, list) and not all(isinstance(each, str) for each in value)
        if has_strays or not isinstance(value, kind):
            raise ValueError(f"{path}: the record's {key!r} is missing or damaged")
    return Record(path.name, **{key: record[key] for key in kinds})


def _spelt(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return ",".join(x if isinstance(x, str) else json.dumps(x).removesuffix(".0") for x in items)
