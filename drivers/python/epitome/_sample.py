"""Samples with known chances, and estimates from their answers."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._columns import Columns
from ._frames import as_pandas
from ._messages import warn
from ._options import takes_options
from ._tables import as_table, job_table

CELL_OPTIONS = ("missing", "decimal", "dates", "categorical", "group", "id")
CHECKED_COLUMNS = 9


@dataclass(frozen=True, eq=False)
class _Draw:
    """What `estimate` must know of a draw."""

    options: dict[str, Any]
    """In the library's terms."""
    names: dict[Any, str]
    """What the library calls each of the frame's columns."""
    added: dict[str, NDArray[Any]]
    """The columns that were given as a value for each row."""
    digests: dict[Any, int]
    """Of the drawn cells in some of the columns that were used."""


@dataclass(frozen=True, eq=False)
class Sample:
    rows: NDArray[np.intp]
    """The positions of the drawn rows, in rising order."""
    probabilities: NDArray[np.float64] = field(repr=False)
    """Each drawn row's chance of being drawn."""
    seed: int
    """The seed that was used, which matters where `seed="random"` drew it."""
    _draw: _Draw = field(repr=False)

    @property
    def weights(self) -> NDArray[np.float64]:
        """How many of the frame's rows each drawn row stands for."""
        return 1 / self.probabilities


@dataclass(frozen=True, eq=False)
class Estimate:
    mean: float
    """Of the whole frame. For an outcome in words, it is the share of `value`."""
    low: float
    high: float
    """The ends of a 95% interval."""
    total: float
    total_low: float
    total_high: float
    answers: int
    value: str | None = None
    shares: pd.DataFrame | None = field(default=None, repr=False)
    """For an outcome in words, the same figures for each of its values."""
    by: pd.DataFrame | None = field(default=None, repr=False)
    """With `by`, the same figures for each subgroup or, with `shares`, each subgroup and value."""


@takes_options("sample", "frame", "cells")
def sample(
    frame: Any,
    rows: int | str | Mapping[Any, int | str],
    *,
    threads: int | None = None,
    **options: Any,
) -> Sample:
    """Draw rows that are spread evenly over the frame's columns, each with a known chance.

    `rows` is a number, a share such as "5%" or, with `stratify`, a dict of those by stratum.
    `proportional_to`, `group` and `stratify` are each a column, or a value for every row.
    """
    data = as_table(frame)
    own = Columns(data)
    added = {}
    for option in ("proportional_to", "group", "stratify"):
        value = options.get(option)
        if value is not None and not own.are_keys(value, len(data)):
            options[option] = f"({option})"
            added[options[option]] = _values_of(value, option, len(data))
    if added:
        data = pd.DataFrame(data).assign(**added)
    columns = Columns(data)
    for option in ("proportional_to", "group"):
        if options.get(option) is not None:
            options[option] = ",".join(columns.names_of(options[option], option))
    if isinstance(rows, Mapping):
        rows = ",".join(f"{name}={size}" for name, size in rows.items())
    given = job_table(data, options)
    answer = _native.sample(given.table, {**given.options, "rows": str(rows), "threads": threads})
    warn(answer["warnings"])
    known = {**given.options, "used": answer["columns"], "frame_rows": len(data)}
    names = dict(zip(own.labels, columns.names))
    used = set(answer["columns"])
    checked = [label for label, name in names.items() if name in used][:CHECKED_COLUMNS]
    draw = _Draw(known, names, added, _digests(pd.DataFrame(data), answer["rows"], checked))
    return Sample(answer["rows"], answer["probabilities"], answer["seed"], draw)


def estimate(
    frame: Any, sample: Sample, *, outcome: Any, by: Any = None, threads: int | None = None
) -> Estimate:
    """Estimate the frame's mean and total of an outcome that only the sample's rows have.

    `frame` is the one that the sample was drawn from, in the same order. `outcome` is one of its
    columns, which is missing in the other rows, or a value for each drawn row. Answers may be
    missing. A Series that kept the frame's index may be in any order, and lack rows. `by` is given
    likewise, and its values are subgroups.
    """
    if not isinstance(sample, Sample):
        raise ValueError(f"sample is what epitome.sample returned, not {sample!r:.60}")
    data, draw = pd.DataFrame(as_table(frame)), sample._draw
    if len(data) != draw.options["frame_rows"]:
        raise ValueError(
            f"the sample was drawn from a frame of {draw.options['frame_rows']} rows, but this has"
            f" {len(data)}"
        )
    digests = _digests(data, sample.rows, list(draw.digests))
    if 2 * sum(draw.digests[label] != digest for label, digest in digests.items()) > len(digests):
        raise ValueError("the frame has been sorted or changed since the sample was drawn from it")
    known: list[tuple[Any, Any]] = [
        (draw.names[label], cells.array) for label, cells in data.items() if label in draw.names
    ]
    known += draw.added.items()
    outcome_name, answers = _column(data, sample, outcome, "outcome")
    asked = pd.DataFrame({outcome_name: answers})
    by_name = None
    if by is not None:
        by_name, asked_by = _column(data, sample, by, "by")
        asked[by_name] = asked_by
    known += [(name, cells.array) for name, cells in asked.items() if name not in dict(known)]
    # By position, as names may recur, and without a copy of any column.
    whole = pd.DataFrame({place: cells for place, (_, cells) in enumerate(known)}, copy=False)
    whole.columns = pd.Index([name for name, _ in known])
    options = {name: draw.options.get(name) for name in CELL_OPTIONS}
    answer = _native.estimate(
        job_table(whole, options).table,
        job_table(asked, {}).table,
        {
            **draw.options,
            "drawn": sample.rows.tolist(),
            "probabilities": sample.probabilities.tolist(),
            "outcome": outcome_name,
            "by": by_name,
            "threads": threads,
        },
    )
    warn(answer["warnings"])
    values = answer["values"]
    subgroups = {
        name: pd.DataFrame(own, values or None) for name, own in answer["subgroups"].items()
    }
    table = pd.concat(subgroups) if subgroups else None
    return Estimate(
        **answer["whole"][0],
        value=values[0] if values else None,
        shares=pd.DataFrame(answer["whole"], values) if values else None,
        by=table if table is None or values else table.droplevel(1),
    )


def _digests(data: pd.DataFrame, rows: NDArray[np.intp], labels: list[Any]) -> dict[Any, int]:
    return {
        label: zlib.crc32(" ".join(map(str, data.iloc[rows, place])).encode(errors="replace"))
        for place, label in enumerate(data.columns)
        if label in labels
    }


def _values_of(values: Any, option: str, rows: int) -> NDArray[Any]:
    array = np.asarray(as_pandas(values))
    if array.shape != (rows,):
        raise ValueError(f"{option} is a column, or one value for each of the {rows} rows")
    return array


def _rows_of(values: Any, data: pd.DataFrame, drawn: Sample) -> NDArray[np.intp]:
    """The rows that the values are for: those that a Series' index names, or else in order."""
    rows = np.arange(len(data)) if np.size(values) == len(data) else drawn.rows
    if isinstance(values, pd.Series) and values.index.is_unique:
        for labels in (data.index[rows], pd.Index(rows)):
            if labels.is_unique and values.index.isin(labels).all():
                return np.asarray(rows[labels.get_indexer(values.index)])
    return rows


def _column(data: pd.DataFrame, drawn: Sample, given: Any, option: str) -> tuple[str, pd.Series]:
    """The library's name for a column, and its value in each of the frame's rows."""
    own = Columns(data)
    if not own.is_key(given):
        rows = _rows_of(given, data, drawn)
        values = pd.Series(_values_of(given, option, len(rows)), rows)
        return f"({option})", values.reindex(range(len(data)))
    label = own.label_of(given, option)
    if list(data.columns).count(label) != 1:
        raise ValueError(f"{option}: the frame needs one column {label!r}")
    name = drawn._draw.names.get(label, label if isinstance(label, str) else f"({option})")
    return name, data[label].reset_index(drop=True)
