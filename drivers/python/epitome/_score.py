from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._columns import one_or_many
from ._messages import keywords_in_errors
from ._split import Split
from ._tables import codes_of, encode


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    standard_error: float
    sample: str
    """Empty for an exact value; for an estimate, what it rests on."""
    by_part: list[float]
    """Each part's figure, where `value` is the worst part's."""
    random: float | None
    """What random splits of the same sizes give, if that was asked for."""


@dataclass(frozen=True, eq=False, repr=False)
class Score(Mapping[str, float]):
    """Maps each measure's name to its value."""

    details: dict[str, Measurement]
    parts: list[Any]
    """Each part's label, in the order of `by_part`."""
    crossing_groups: int | None = None
    """With `group`, the groups that have rows in several parts."""
    stratum_error: float | None = None
    """With `stratify`, the most rows by which a part misses its share of a class."""

    def __getitem__(self, name: str) -> float:
        return self.details[name].value

    def __iter__(self) -> Iterator[str]:
        return iter(self.details)

    def __len__(self) -> int:
        return len(self.details)

    def __repr__(self) -> str:
        return f"Score({dict(self)})"


def score(
    table: Any,
    labels: Any,
    *,
    measures: Iterable[str] | None = None,
    exact: bool = False,
    random_baseline: bool = False,
    seed: int = 0,
    group: Any = None,
    stratify: Any = None,
    threads: int | None = None,
    **reading: Any,
) -> Score:
    """Measure how closely the parts of any split resemble the whole table.

    `labels` is a `Split`, or each row's part as a number or a word. The default is every measure.
    `reading` takes the keywords by which `split` reads a table: `columns`, `ignore`, `categorical`,
    `weights`, `missing`, `decimal` and `dates`. The others are the flags of `epitome score`.
    """
    options = {
        "measures": None if measures is None else one_or_many(measures),
        "exact": exact,
        "random_baseline": random_baseline,
        "seed": seed,
        "threads": threads,
    }
    with keywords_in_errors():
        encoded = encode(table, group=group, stratify=stratify, **reading)
        codes, parts = _numbered_parts(labels, encoded.table.rows())
        details = {
            m["name"]: Measurement(**m) for m in _native.score(encoded.table, codes, options)
        }
    constraints = _native.check_constraints(
        encoded.table, codes, {**encoded.constraints, "sizes": np.bincount(codes).tolist()}
    )
    return Score(details, parts, **constraints)


def _numbered_parts(labels: Any, rows: int) -> tuple[NDArray[Any], list[Any]]:
    """Each row's part from 0, and each part's label."""
    if isinstance(labels, Split):
        labels = labels.labels
    if np.ndim(labels) == 0 or np.shape(labels)[1:] not in [(), (1,)]:
        raise ValueError("labels must be a Split, or hold one part for each row")
    codes = codes_of(labels, "labels", rows)
    column = pd.DataFrame(labels).iloc[:, 0]
    if column.isna().any():
        raise ValueError(f"labels: the part of row {column.isna().argmax() + 1} is missing")
    return codes, column.iloc[np.unique(codes, return_index=True)[1]].tolist()
