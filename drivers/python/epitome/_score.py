from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._columns import one_or_many
from ._frames import as_pandas
from ._messages import warn
from ._options import takes_options
from ._records import scoring_options
from ._split import Split
from ._tables import JobTable, codes_of, job_table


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
    """What random splits give, if that was asked for."""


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
    verdict: str = ""
    """What the figures come to, in plain words."""
    balance: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Table 1: for each feature its `count`, `mean` and `sd`, in the whole and in each part."""
    differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each feature's standardised difference `smd`, and its mean `random_smd` in random splits."""
    groups: list[int] = field(default_factory=list)
    """With `group`, the groups in each part."""
    crowded_values: int | None = None
    """With `apart`, the values that are in fewer parts than they could be."""
    leaked_rows: int = 0
    """The rows with a copy or a near copy in another part, unless copies are free."""

    def __getitem__(self, name: str) -> float:
        return self.details[name].value

    def __iter__(self) -> Iterator[str]:
        return iter(self.details)

    def __len__(self) -> int:
        return len(self.details)

    def __repr__(self) -> str:
        return f"Score({dict(self)})"


@takes_options("score", "columns", "cells")
def score(table: Any, labels: Any, *, threads: int | None = None, **options: Any) -> Score:
    """Measure how closely the parts of any split resemble the whole table.

    `labels` is a `Split`, or each row's part as a number or a word. The table and its columns are
    given as for `split`; a `Split` brings its own, as far as the table has them.
    """
    if options.get("measures") is not None:
        options["measures"] = one_or_many(options["measures"])
    if isinstance(labels, Split):
        given_anew = {name: value for name, value in options.items() if value is not None}
        options = {**scoring_options(labels.record, labels.design, table), **given_anew}
    given = job_table(table, options)
    if isinstance(labels, Split):
        codes, parts = _parts_of_split(labels, given)
    else:
        codes, parts = numbered_parts(as_pandas(labels), given.table.rows())
    record = labels.record or None if isinstance(labels, Split) else None
    answer = _native.score(
        given.table, codes, {**given.options, "threads": threads, "record_text": record}
    )
    warn(answer["warnings"])
    details = {each["name"]: Measurement(**each) for each in answer["measurements"]}
    return Score(
        details,
        parts,
        answer["crossing_groups"],
        answer["stratum_error"],
        verdict=" ".join(answer["verdict"]),
        balance=_balance(answer["balance"], parts),
        differences=pd.DataFrame(answer["balance"], columns=["name", "smd", "random_smd"])
        .set_index("name")
        .astype(float),
        groups=answer["groups"],
        crowded_values=answer["crowded_values"],
        leaked_rows=answer["leaked_rows"],
    )


def _parts_of_split(split: Split, given: JobTable) -> tuple[NDArray[Any], list[Any]]:
    """As `numbered_parts`, but a row in a gap stays at -1."""
    rows, positions = given.table.rows(), split.positions_in(given)
    if positions is not None and len(new := np.setdiff1d(np.arange(rows), positions)):
        raise ValueError(f"the split has no part for the ID of row {new[0] + 1}")
    labels = split.labels_in(given)
    if len(labels) != rows:
        raise ValueError(f"labels has {len(labels)} values, but the table has {rows} rows")
    present = np.unique(labels[labels >= 0])
    codes = np.where(labels < 0, -1, np.searchsorted(present, labels)).astype(np.int32)
    return codes, [split.names[part] if split.names else part for part in present.tolist()]


def _balance(entries: list[dict[str, Any]], parts: list[Any]) -> pd.DataFrame:
    return pd.DataFrame(
        [[figure for summary in entry["summaries"] for figure in summary] for entry in entries],
        pd.Index([entry["name"] for entry in entries], name="name"),
        pd.MultiIndex.from_product([["whole", *parts], ["count", "mean", "sd"]]),
    )


def numbered_parts(labels: Any, rows: int) -> tuple[NDArray[Any], list[Any]]:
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
