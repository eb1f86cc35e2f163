from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._arrays import whole_numbers
from ._messages import warn
from ._options import takes_options
from ._tables import JobTable, job_table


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
    method: str = ""
    seed: int = 0
    """The seed that was used, which matters where `seed="random"` drew it."""
    names: list[str] = field(default_factory=list)
    """The parts' names, if `parts` gave any."""
    ids: list[str] | None = field(default=None, repr=False)
    """Each row's ID, with `id`. By these the labels find their rows in a table that was sorted."""
    design: dict[str, Any] = field(default_factory=dict, repr=False)
    """The keywords that draw this split, as `effect` takes them."""
    groups: list[int] = field(default_factory=list)
    """With `group`, the groups in each part."""

    def rows_of(self, part: int | str) -> NDArray[np.intp]:
        """The positions of a part's rows. The part is given by its number or its name."""
        if isinstance(part, str) and part not in self.names:
            raise ValueError(f"there is no part {part!r}; the parts' names are {self.names}")
        return np.flatnonzero(
            self.labels == (self.names.index(part) if isinstance(part, str) else part)
        )

    def positions_in(self, given: JobTable) -> NDArray[np.intp] | None:
        """Where each row of this split is in another table, if both have IDs."""
        ids = given.ids()
        if ids is None or self.ids is None:
            return None
        positions: NDArray[np.intp] = pd.Index(ids).get_indexer(self.ids)
        if (positions < 0).any():
            raise ValueError(f"the table has no row with the ID {self.ids[positions.argmin()]!r}")
        return positions

    def labels_in(self, given: JobTable) -> NDArray[np.int32]:
        """The labels in the order of that table's rows, with -1 for a row that is new."""
        positions = self.positions_in(given)
        if positions is None:
            return self.labels
        labels = np.full(given.table.rows(), -1, np.int32)
        labels[positions] = self.labels
        return labels


@takes_options("split", "columns", "cells")
def split(
    table: Any,
    parts: Sequence[float] | Mapping[str, float] | str | None = None,
    *,
    extend: Any = None,
    record: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Split:
    """Partition the rows of an array or a frame into parts that each look like the whole.

    Give `parts`, as shares in any unit or a dict of them by name, or a number of `folds`. `group`,
    `stratify` and `apart` are each a column, or a value for every row. `extend` holds the parts of
    the first rows, which stay; -1 frees a row. `record` names a file for the design, which `effect`
    takes in place of the options.

    `target` is what a model is to predict: one or more columns, or values for every row. It makes
    "holdout" the method. `stratify` also takes several columns, for their combinations, or a matrix
    of yes-or-no tags, each of which then has its share of each part to within one row.

    A column is given by its label or its position from 0; `columns`, `ignore` and `categorical`
    also take a boolean mask, and `weights` is a dict.
    """
    given = job_table(table, options)
    ids = given.ids()
    if isinstance(extend, Split):
        if parts is None and extend.names and options.get("folds") is None:
            given.options["part_names"] = extend.names
        extend = extend.labels_in(given)
    answer = _native.split(
        given.table,
        {
            **given.options,
            **shares_and_names(parts),
            "fixed": None if extend is None else _fixed(extend, given.table.rows()),
            "record": None if record is None else os.fsencode(record),
            "threads": threads,
        },
    )
    warn(answer.pop("warnings"))
    answer["columns"] = given.readings(answer["columns"])
    design = {**options, "parts": parts, "seed": answer["seed"], "extend": extend}
    return Split(**answer, ids=ids, design=design)


def shares_and_names(parts: Any) -> dict[str, Any]:
    """`parts` as the library takes it."""
    if isinstance(parts, Mapping):
        return {"parts": list(parts.values()), "part_names": list(map(str, parts))}
    return {"parts": parts}


def _fixed(extend: Any, rows: int) -> NDArray[np.int32]:
    old = whole_numbers(extend, "extend", 1)
    if len(old) > rows:
        raise ValueError(f"extend has {len(old)} labels, but the table has only {rows} rows")
    return np.pad(old, (0, rows - len(old)), constant_values=-1)
