from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._arrays import whole_numbers
from ._messages import warn
from ._options import takes_options
from ._tables import job_table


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


@takes_options("split", "columns", "cells")
def split(
    table: Any,
    parts: Sequence[float] | None = None,
    *,
    extend: Any = None,
    threads: int | None = None,
    **options: Any,
) -> Split:
    """Partition the rows of an array or a frame into parts that each look like the whole.

    Give `parts`, as shares in any unit, or a number of `folds`. `group` and `stratify` are each a
    column, or a value for every row. `extend` holds the parts of the first rows, which stay; -1
    frees a row. A column is given by its label or its position from 0; `columns`, `ignore` and
    `categorical` also take a boolean mask, and `weights` is a dict.
    """
    given = job_table(table, options)
    fixed = None if extend is None else _fixed(extend, given.table.rows())
    answer = _native.split(
        given.table, {**given.options, "parts": parts, "fixed": fixed, "threads": threads}
    )
    warn(answer.pop("warnings"))
    return Split(**{**answer, "columns": given.readings(answer["columns"])})


def _fixed(extend: Any, rows: int) -> NDArray[np.int32]:
    old = whole_numbers(extend.labels if isinstance(extend, Split) else extend, "extend", 1)
    if len(old) > rows:
        raise ValueError(f"extend has {len(old)} labels, but the table has only {rows} rows")
    return np.pad(old, (0, rows - len(old)), constant_values=-1)
