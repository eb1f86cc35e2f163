from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._arrays import whole_numbers
from ._columns import ColumnKey
from ._messages import keywords_in_errors, warn
from ._tables import encode


@dataclass(frozen=True, eq=False)
class Split:
    labels: NDArray[np.int32] = field(repr=False)
    """Each row's part, from 0."""
    sizes: list[int]
    mean_gap: float
    """The largest distance of a part's mean from the table's, in standard deviations."""
    crossing_copies: int
    """The rows that have an equal row in another part."""
    columns: pd.Series = field(repr=False)
    """How each column was read, by its label or, for an array, its position from 0."""

    def rows_of(self, part: int) -> NDArray[np.intp]:
        """The positions of a part's rows."""
        return np.flatnonzero(self.labels == part)


def split(
    table: Any,
    parts: Sequence[float] | None = None,
    *,
    folds: int | None = None,
    method: str = "refined",
    effort: int | None = None,
    seed: int = 0,
    group: Any = None,
    stratify: Any = None,
    keep_duplicates_together: bool = False,
    extend: Any = None,
    columns: Iterable[ColumnKey] | None = None,
    ignore: Iterable[ColumnKey] | None = None,
    categorical: Iterable[ColumnKey] | None = None,
    weights: Mapping[Any, float] | None = None,
    missing: Iterable[str | float] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    threads: int | None = None,
) -> Split:
    """Partition the rows of an array or DataFrame into parts that each look like the whole.

    Give `parts`, as shares in any unit, or a number of `folds`. `group` and `stratify` are each a
    column, or a value for every row. `extend` holds the parts of the first rows, which stay; -1
    frees a row. A column is given by its label or its position from 0; `columns`, `ignore` and
    `categorical` also take a boolean mask. The other options are the flags of `epitome split`.
    """
    if (parts is None) == (folds is None) and (extend is None or parts is not None):
        raise ValueError("give either parts, such as [80, 20], or folds")
    with keywords_in_errors():
        encoded = encode(
            table,
            columns=columns,
            ignore=ignore,
            categorical=categorical,
            weights=weights,
            group=group,
            stratify=stratify,
            missing=missing,
            decimal=decimal,
            dates=dates,
        )
        rows = encoded.table.rows()
        options = {
            "parts": parts if folds is None else _equal_shares(folds, rows),
            "method": method,
            "effort": effort,
            "seed": seed,
            **encoded.constraints,
            "keep_duplicates_together": keep_duplicates_together,
            "fixed": None if extend is None else _fixed(extend, rows),
            "threads": threads,
        }
        answer = _native.split(encoded.table, options)
    warn(answer.pop("warnings"))
    (gap,) = _native.score(
        encoded.table, answer["labels"], {"measures": ["mean_gap"], "threads": threads}
    )
    readings = pd.Series([c["reading"] for c in encoded.table.columns()], encoded.labels, object)
    return Split(**answer, mean_gap=gap["value"], columns=readings)


def _equal_shares(folds: int, rows: int) -> list[int]:
    if not isinstance(folds, (int, np.integer)) or not 2 <= folds <= rows:
        raise ValueError(f"folds must be a whole number from 2 to the {rows} rows, not {folds!r}")
    return [1] * int(folds)


def _fixed(extend: Any, rows: int) -> NDArray[np.int32]:
    old = whole_numbers(extend.labels if isinstance(extend, Split) else extend, "extend", 1)
    if len(old) > rows:
        raise ValueError(f"extend has {len(old)} labels, but the table has only {rows} rows")
    return np.pad(old, (0, rows - len(old)), constant_values=-1)
