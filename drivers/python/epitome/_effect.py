from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._columns import Columns, one_or_many
from ._frames import as_pandas
from ._messages import warn
from ._options import declared, takes_options
from ._score import numbered_parts
from ._split import Split, shares_and_names
from ._tables import as_table, job_table

ADDED_OUTCOME = "(outcome)"


@dataclass(frozen=True, eq=False)
class Effect:
    """The second part less the first, with a two-sided p-value and a 95% interval."""

    estimate: float
    p_value: float
    low: float
    high: float
    contrasts: pd.DataFrame
    """The same four figures for each part after the first."""
    arms: pd.DataFrame
    """Each part's number of outcomes and of missing ones, and its mean."""


@takes_options("effect", "split", "columns", "cells")
def effect(
    table: Any,
    labels: Any,
    *,
    outcome: Any,
    parts: Any = None,
    record: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Effect:
    """Test and estimate the effect of a trial's arms, by drawing its split again.

    `outcome` is a column, or a value for each row. A pandas Series is matched to the rows by its
    index, or by their IDs if its index is named as the column `id`.

    `labels` is the `Split` that allocated the rows, which knows its own options. Or it is each
    row's part, and then give the split's options or the path of its `record`. Raises ValueError
    unless the design gives just these labels.
    """
    data = as_table(table)
    if isinstance(labels, Split):
        options = {**_design_of(labels, data), **options}
        parts = options.pop("parts") if parts is None else parts
    if record is not None:
        options = {**_spelling_options(record), **options}
    if not Columns(data).is_key(outcome):
        values = _outcomes_by_row(outcome, table, data, options.get("id"))
        data, outcome = pd.DataFrame(data).assign(**{ADDED_OUTCOME: values.array}), ADDED_OUTCOME
    given = job_table(data, options)
    native = given.table
    if isinstance(labels, Split):
        # Among equal rows, the draw goes by their order.
        positions = labels.positions_in(given)
        if positions is not None and len(positions) == native.rows():
            native = _native.with_rows(native, positions)
        labels = np.array(labels.names)[labels.labels] if labels.names else labels.labels
    codes, names = numbered_parts(as_pandas(labels), native.rows())
    settings = {
        **given.options,
        **shares_and_names(parts),
        "outcome": Columns(data).name_of(outcome, "outcome"),
        "event": None if options.get("event") is None else str(options["event"]),
        "label_names": list(map(str, names)),
        "record": None if record is None else os.fsencode(record),
        "threads": threads,
    }
    answer = _native.effect(native, codes, settings)
    warn(answer["warnings"])
    as_given = dict(zip(map(str, names), names))
    index = pd.Index([as_given.get(name, name) for name in answer["names"]], name="part")
    return Effect(
        **answer["contrasts"][0],
        contrasts=pd.DataFrame(answer["contrasts"], index[1:]),
        arms=pd.DataFrame(answer["arms"], index),
    )


def _design_of(split: Split, data: Any) -> dict[str, Any]:
    """The split's keywords, made to leave out the columns that the table has gained since."""
    design = dict(split.design)
    if design.pop("extend") is not None:
        design["fixed"] = split.labels
    then = Columns(pd.DataFrame(columns=split.columns.index))
    for option in ("columns", "ignore", "categorical"):
        if design.get(option) is not None:
            design[option] = then.labels_of(design[option], option)
    later = [label for label in Columns(data).labels if label not in then.labels]
    return {**design, "ignore": one_or_many(design.get("ignore")) + later}


def _spelling_options(record: str | os.PathLike[str]) -> dict[str, Any]:
    """The recorded options that are needed already to read the cells."""
    recorded = _native.recorded_options(os.fsencode(record))
    needed = {"group", "id", "categorical", *(option.keyword for option in declared("cells"))}
    return {name: value for name, value in recorded.items() if name in needed}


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
