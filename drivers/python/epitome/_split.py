from __future__ import annotations

import numbers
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
from ._records import lists_by_row, spelling_options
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
    copies: int = 0
    """The copies and near copies that were kept together."""
    record: str = field(default="", repr=False)
    """The design's record as JSON, from which `extend`, `score` and `effect` take it."""

    def rows_of(self, part: int | str) -> NDArray[np.intp]:
        """The positions of a part's rows. The part is given by its number or its name."""
        if isinstance(part, str) and part not in self.names:
            raise ValueError(f"there is no part {part!r}; the parts' names are {self.names}")
        return np.flatnonzero(
            self.labels == (self.names.index(part) if isinstance(part, str) else part)
        )

    def positions_in(self, given: JobTable) -> NDArray[np.intp] | None:
        """Where each row of this split is in another table, or -1, if both have IDs."""
        ids = given.ids()
        if ids is None or self.ids is None:
            return None
        positions: NDArray[np.intp] = pd.Index(ids).get_indexer(self.ids)
        if (positions < 0).all():
            raise ValueError(f"the table has no row with the ID {self.ids[0]!r}, nor any other")
        return positions

    def labels_in(self, given: JobTable) -> NDArray[np.int32]:
        """The labels in the order of that table's rows, with -1 for a row that is new."""
        positions = self.positions_in(given)
        if positions is None:
            return self.labels
        labels = np.full(given.table.rows(), -1, np.int32)
        labels[positions[positions >= 0]] = self.labels[positions >= 0]
        if lost := np.count_nonzero(positions < 0):
            verb = "is" if lost == 1 else "are"
            warn([f"{lost} of the split's rows {verb} no longer in the table"])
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
    the first rows, which stay; -1 frees a row. If it is a `Split`, its design carries over.
    `record` names a file for the design.

    `target` is what a model is to predict: one or more columns, or values for every row. `stratify`
    also takes several columns, for their combinations, or a matrix of yes-or-no tags, each of which
    then has its share of each part to within one row.

    A column is given by its label or its position from 0; `columns`, `ignore` and `categorical`
    also take a boolean mask, and `weights` is a dict.
    """
    return _run(table, parts, extend, record, {**options, "threads": threads})


@takes_options("allocate", "columns", "cells")
def allocate(
    table: Any,
    parts: Sequence[float] | Mapping[str, float] | str | None = None,
    *,
    extend: Any = None,
    record: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Split:
    """Allocate the rows to a trial's arms, or to plates, by lot and under a secret seed.

    It takes what `split` takes. `capacity` is a number, a list, or a dict by the parts' names.

    To enrol more rows, give the grown table, and the last result as `extend`. In a later session,
    give its labels instead, with the path of its `record`. That file is then brought up to date;
    otherwise it must not exist.
    """
    capacity = options.get("capacity")
    if isinstance(capacity, Mapping):
        options |= {"capacity": list(capacity.values()), "capacity_names": list(map(str, capacity))}
    elif isinstance(capacity, numbers.Real):
        options["capacity"] = [capacity]
    return _run(table, parts, extend, record, options | {"threads": threads, "is_allocation": True})


def _run(table: Any, parts: Any, extend: Any, record: Any, options: dict[str, Any]) -> Split:
    options = {name: value for name, value in options.items() if value is not None}
    earlier = extend.record if isinstance(extend, Split) else _stored_record(record, extend)
    if isinstance(extend, Split):
        for name in lists_by_row(earlier, extend.design).keys() - options.keys():
            advice = f"the split had a value of {name} for each row: give {name} again"
            if name == "group":
                raise ValueError(advice)
            warn([advice])
    given = job_table(table, {**spelling_options(earlier), **options})
    ids = given.ids()
    if isinstance(extend, Split):
        extend = extend.labels_in(given)
    answer = _native.split(
        given.table,
        {
            **given.options,
            **shares_and_names(parts),
            "fixed": None if extend is None else _fixed(extend, given.table.rows()),
            "earlier": earlier or None,
            "record": None if record is None else os.fsencode(record),
        },
    )
    warn(answer.pop("warnings"))
    answer["columns"] = given.readings(answer["columns"])
    design = {**options, "parts": parts, "seed": answer["seed"], "extend": extend}
    for own in "threads", "is_allocation", "capacity_names":
        design.pop(own, None)
    return Split(**answer, ids=ids, design=design)


def _stored_record(path: Any, extend: Any) -> str:
    """The record at `path`, if it is that of the labels to extend."""
    if path is None or extend is None or not os.path.isfile(path) or os.path.getsize(path) == 0:
        return ""
    text = _native.read_record(os.fsencode(path))
    return text if _native.is_record_of(text, whole_numbers(extend, "extend", 1)) else ""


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
