"""Encodes arrays and DataFrames as the command encodes files."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._columns import ColumnKey, Columns, is_bool, one_or_many
from ._messages import warn

MOST_CELLS_MADE_DENSE = 250_000_000


@dataclass(frozen=True)
class Encoded:
    table: _native.EncodedTable
    labels: pd.Index
    """What the user calls the columns."""
    constraints: dict[str, NDArray[Any]]
    """The codes of the groups and the strata, where they were given row by row."""


def encode(
    table: Any,
    *,
    columns: Iterable[ColumnKey] | None = None,
    ignore: Iterable[ColumnKey] | None = None,
    categorical: Iterable[ColumnKey] | None = None,
    weights: Mapping[Any, float] | None = None,
    group: Any = None,
    stratify: Any = None,
    missing: Iterable[str | float] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> Encoded:
    data = as_table(table)
    own = Columns(data)
    if weights is not None and not hasattr(weights, "items"):
        raise ValueError("weights must be a dict from column to weight")
    options: dict[str, Any] = {
        "columns": own.names_of(columns, "columns"),
        "ignore": own.names_of(ignore, "ignore"),
        "categorical": own.names_of(categorical, "categorical"),
        "missing": [str(mark) for mark in one_or_many(missing)],
        "decimal": decimal,
        "dates": dates,
    }
    if columns is not None and not options["columns"]:
        raise ValueError("columns selects no column")
    if weights is not None:
        options["weights"] = [(own.name_of(key, "weights"), w) for key, w in weights.items()]
    constraints: dict[str, NDArray[Any]] = {}
    for option, codes, value in (("group", "groups", group), ("stratify", "strata", stratify)):
        if is_bool(value):
            raise ValueError(f"{option} takes a column or a value for each row, not {value}")
        if own.is_key(value):
            options[option] = own.name_of(value, option)
        elif value is not None:
            constraints[codes] = codes_of(value, option, len(data))

    marks = _numbers_in(options["missing"]).dropna().tolist()
    if isinstance(data, pd.DataFrame):
        options["categorical"] += [
            name for name, dtype in zip(own.names, data.dtypes) if _is_category_of_numbers(dtype)
        ]
        cells = (_column(name, data.iloc[:, j], marks) for j, name in enumerate(own.names))
        encoded = _native.encode_columns(cells, options)
    else:
        if marks:
            data = np.where(np.isin(data, np.array(marks, data.dtype)), np.nan, data)
        encoded = _native.encode_matrix(data, options)
    warn(encoded.warnings())
    return Encoded(encoded, own.labels, constraints)


def as_table(table: Any) -> pd.DataFrame | NDArray[Any]:
    """A matrix of floats if `table` is an array of numbers, else a DataFrame."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, (str, bytes, os.PathLike)):
        raise ValueError("a table is an array or a DataFrame: read the file first, as with pandas")
    if hasattr(table, "toarray"):
        table = _dense(table)
    if isinstance(table, (list, tuple)) and table and getattr(table[0], "ndim", 0) > 1:
        table = np.stack(table)
    if isinstance(table, np.ma.MaskedArray):
        table = np.where(table.mask, np.nan, table.data)
    if isinstance(table, np.ndarray):
        if table.ndim == 0:
            raise ValueError("a table has rows and columns, not 0 dimensions")
        if table.ndim > 2:
            table = table.reshape(len(table), math.prod(table.shape[1:]))
        if table.dtype.kind in "biuf":
            matrix = np.asarray(table, dtype=np.float32 if table.dtype == np.float32 else float)
            return matrix if matrix.ndim == 2 else matrix[:, None]
    elif isinstance(table, (list, tuple)) and all(
        isinstance(row, (list, tuple, np.ndarray)) for row in table
    ):
        if len(set(map(len, table))) > 1:
            raise ValueError("the table's rows differ in length")
    try:
        return pd.DataFrame(table).infer_objects()
    except (TypeError, ValueError) as error:
        raise ValueError(f"a table is an array or a DataFrame, not {table!r:.60}") from error


def codes_of(values: Any, name: str, rows: int) -> NDArray[Any]:
    """A number for each distinct value or, if `values` has several columns, each distinct row."""
    frame = pd.DataFrame(values)
    if len(frame) != rows or frame.empty:
        raise ValueError(f"{name} has {len(frame)} values, but the table has {rows} rows")
    codes = [_native.codes_of(_column(name, frame.iloc[:, j])) for j in range(frame.shape[1])]
    if len(codes) == 1:
        return codes[0]
    return np.ravel(np.unique(np.column_stack(codes), axis=0, return_inverse=True)[1])


def _dense(sparse: Any) -> Any:
    if math.prod(sparse.shape) > MOST_CELLS_MADE_DENSE:
        raise ValueError(
            f"a sparse matrix is made dense, so it may have {MOST_CELLS_MADE_DENSE:,} cells, not"
            f" {math.prod(sparse.shape):,}. Split a reduction of it, such as TruncatedSVD's"
        )
    return sparse.toarray()


def _numbers_in(values: Any) -> pd.Series:
    """NaN for whatever is neither a number nor spells one."""
    return pd.to_numeric(pd.Series(values, dtype=object).astype(str), errors="coerce")


def _is_category_of_numbers(dtype: Any) -> bool:
    """Other categories need no asking, and asking would keep those that only identify rows."""
    return isinstance(dtype, pd.CategoricalDtype) and _numbers_in(dtype.categories).notna().all()


def _column(name: str, values: pd.Series, marks: Sequence[float] = ()) -> dict[str, Any]:
    """`marks` are numbers that stand for a missing cell."""
    kind = values.dtype.kind
    if kind == "M":
        since_epoch = pd.to_datetime(values, utc=True) - pd.Timestamp(0, tz="UTC")
        return {"name": name, "seconds": since_epoch.dt.total_seconds().to_numpy()}
    if kind == "m":
        return {"name": name, "numbers": values.dt.total_seconds().to_numpy()}
    absent = values.isna().to_numpy()
    if marks and kind != "b":
        is_narrow = kind == "f" and values.dtype.itemsize == 4
        absent = absent | values.isin(np.array(marks, "f4") if is_narrow else marks).to_numpy(bool)
    if kind in "iuf":
        floats = np.where(absent, np.nan, values.to_numpy(dtype=float, na_value=np.nan))
        # As text, IDs too long for a float stay apart.
        if kind == "f" or not (np.abs(floats) >= 2.0**53).any():
            return {"name": name, "numbers": floats}
    cells = [
        "" if is_absent else cell if isinstance(cell, bytes) else str(cell)
        for cell, is_absent in zip(values, absent)
    ]
    return {"name": name, "cells": cells}
