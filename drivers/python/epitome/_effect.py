from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._columns import Columns, one_or_many
from ._frames import as_pandas
from ._messages import warn
from ._options import takes_options
from ._records import lists_by_row, spelling_options
from ._score import numbered_parts
from ._split import Split, shares_and_names
from ._tables import as_table, job_table


@dataclass(frozen=True, eq=False)
class Effect:
    """The second part less the first, with a two-sided p-value and a 95% interval."""

    estimate: float
    p_value: float
    low: float
    high: float
    contrasts: pd.DataFrame
    """The same four figures for each part after the first. With several, `p_adjusted` is corrected
    for their number, by Holm's method."""
    arms: pd.DataFrame
    """Each part's number of outcomes and of missing ones, and its plain mean."""
    adjusted_for: list[str] = field(default_factory=list)
    draws: int = 0
    """0 if the trial is large, or its allocation could not be drawn again."""
    horizon: float | None = None


@takes_options("effect", "split", "columns", "cells")
def effect(
    table: Any,
    labels: Any,
    *,
    outcome: Any,
    censored: Any = None,
    parts: Any = None,
    record: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Effect:
    """Test and estimate the effect of a trial's arms, adjusted for the baseline columns.

    `outcome` and `censored` are each a column, or a value for each row. A pandas Series is matched
    to the rows by its index, or by their IDs if its index is named as the column `id`.

    `labels` is the `Split` that allocated the rows, which knows its own design. Or it is each
    row's part, with the path of its `record`, with the options that made it, or alone. Raises
    ValueError if the baseline has changed since the allocation.
    """
    data = as_table(table)
    options = {name: value for name, value in options.items() if value is not None}
    overriding = list(options)
    marks = [str(mark) for mark in one_or_many(options.get("missing"))]
    text = "" if record is None else _native.read_record(os.fsencode(record))
    if isinstance(labels, Split):
        options = {**lists_by_row(labels.record, labels.design), **options}
        text = text or labels.record
    if text:
        options.pop("missing", None)
        options = {**spelling_options(text), **options}
        marks = _native.missing_outcomes(text, marks)
    if isinstance(labels, pd.Series) and isinstance(table, pd.DataFrame):
        labels = _labels_by_row(labels, table.index)
        if not text and _is_column_of(table, labels):
            options["ignore"] = [*one_or_many(options.get("ignore")), labels.name]
    measured = {"outcome": outcome} | ({} if censored is None else {"censored": censored})
    for role, values in measured.items():
        if not Columns(data).is_key(values):
            values = _outcomes_by_row(values, table, data, options.get("id"))
            if isinstance(Columns(data).labels, pd.RangeIndex):
                data = pd.DataFrame(data).set_axis(Columns(data).names, axis=1)
            data = pd.DataFrame(data).assign(**{f"({role})": values.array})
            measured[role] = f"({role})"
    given = job_table(data, options)
    tables = [given.table]
    if marks != given.options["missing"]:
        tables.append(job_table(data, {**options, "missing": marks}).table)
    if isinstance(labels, Split):
        # Among equal rows, the draw goes by their order.
        positions = labels.positions_in(given)
        if positions is not None and (positions < 0).any():
            lost = (labels.ids or [])[positions.argmin()]
            raise ValueError(f"the table has no row with the ID {lost!r}")
        if positions is not None and len(positions) == given.table.rows():
            tables = [_native.with_rows(each, positions) for each in tables]
        labels = np.array(labels.names)[labels.labels] if labels.names else labels.labels
    codes, names = numbered_parts(as_pandas(labels), given.table.rows())
    settings = {
        **given.options,
        **shares_and_names(parts),
        **{role: Columns(data).name_of(column, role) for role, column in measured.items()},
        "event": None if options.get("event") is None else str(options["event"]),
        "label_names": list(map(str, names)),
        "record": text or None,
        "overriding": overriding,
        "outcome_table": tables[1] if len(tables) > 1 else None,
        "threads": threads,
    }
    answer = _native.effect(tables[0], codes, settings)
    warn(answer.pop("warnings"))
    as_given = dict(zip(map(str, names), names))
    index = pd.Index([as_given.get(name, name) for name in answer.pop("names")], name="part")
    contrasts = answer.pop("contrasts")
    return Effect(
        **{name: contrasts[0][name] for name in ("estimate", "p_value", "low", "high")},
        contrasts=pd.DataFrame(contrasts, index[1:]),
        arms=pd.DataFrame(answer.pop("arms"), index),
        **answer,
    )


def _is_column_of(table: pd.DataFrame, labels: pd.Series) -> bool:
    return labels.name in table.columns and bool(labels.equals(table[labels.name]))


def _labels_by_row(labels: pd.Series, rows: pd.Index) -> pd.Series:
    """The labels in the order of the rows, if their index names the same rows in another."""
    index = labels.index
    is_same_set = len(rows) == len(index) and rows.is_unique and rows.isin(index).all()
    if index.equals(rows) or not is_same_set:
        return labels
    if index.equals(pd.RangeIndex(len(index))):
        # A Series that was made from a plain list has this index too.
        raise ValueError(
            "the table's index lists the rows in another order than that of labels. Give"
            " labels.loc[table.index] to go by the index, or labels.to_numpy() to go by position"
        )
    return labels.reindex(rows)


def _outcomes_by_row(outcome: Any, table: Any, data: Any, id_column: Any) -> pd.Series:
    """The outcomes in the order of the rows. `data` is what `as_table` made of `table`."""
    if isinstance(outcome, pd.DataFrame) and outcome.shape[1] == 1:
        outcome = outcome.iloc[:, 0]
    values = pd.Series(as_pandas(outcome))
    if len(values) != len(data):
        raise ValueError(f"outcome has {len(values)} values, but the table has {len(data)} rows")
    if not isinstance(outcome, (pd.Series, Mapping)):
        return values
    rows = pd.DataFrame(data).index
    if id_column is not None and values.index.name == id_column and id_column in data:
        rows = pd.Index(data[id_column])
    elif not isinstance(table, (pd.DataFrame, pd.Series)):
        # The table has no index. Row numbers out of order might be meant either way.
        if values.index.equals(rows) or not rows.isin(values.index).all():
            return values
        raise ValueError(
            "outcome's index lists the rows in another order, but the table has no index. Give"
            " outcome.sort_index() to go by that index, or outcome.to_numpy() to go by position"
        )
    if values.index.equals(rows):
        return values
    if not (rows.is_unique and values.index.is_unique and rows.isin(values.index).all()):
        raise ValueError(
            "outcome's index does not name each of the table's rows once. Give it the table's"
            " index, or give outcome.to_numpy() if it is in the order of the rows"
        )
    return values.reindex(rows)
