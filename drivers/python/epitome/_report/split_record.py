"""The record of a design that `epitome split --record` writes, as far as the page needs it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


def read_record(path: Path) -> Record:
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: the record is not JSON: {error}") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f"{path}: not the record of a design, which `split --record` writes")
    kinds = {"version": str, "method": str, "seed": int, "checksum": str, "options": dict}
    for key, kind in kinds.items():
        if not isinstance(record.get(key), kind):
            raise ValueError(f"{path}: the record's {key!r} is missing or damaged")
    return Record(path.name, **{key: record[key] for key in kinds})


def _spelt(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return ",".join(x if isinstance(x, str) else json.dumps(x).removesuffix(".0") for x in items)
