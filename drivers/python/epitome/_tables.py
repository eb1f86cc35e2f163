"""Encodes arrays and DataFrames as the command encodes files."""

from __future__ import annotations

import numbers
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._messages import warn

ColumnKey = Hashable
"""A DataFrame's label, or a position from 0."""


def encode(
    table: Any,
    *,
    columns: Iterable[ColumnKey] | None = None,
    ignore: Iterable[ColumnKey] | None = None,
    categorical: Iterable[ColumnKey] | None = None,
    weights: Mapping[Any, float] | None = None,
    group: ColumnKey | None = None,
    stratify: ColumnKey | None = None,
    missing: Iterable[str] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> _native.EncodedTable:
    data = as_table(table)
    names = _column_names(data)
    labels = list(data.columns) if isinstance(data, pd.DataFrame) else []

    def name_of(key: Any) -> str:
        if key in labels:
            return names[labels.index(key)]
        if isinstance(key, numbers.Integral):
            if not -len(names) <= int(key) < len(names):
                raise ValueError(f"there is no column {key}: the table has {len(names)}")
            return names[int(key)]
        return str(key)

    if weights is not None and not hasattr(weights, "items"):
        raise ValueError("weights must be a dict from column to weight")
    options = {
        "columns": [name_of(key) for key in one_or_many(columns)],
        "ignore": [name_of(key) for key in one_or_many(ignore)],
        "categorical": [name_of(key) for key in one_or_many(categorical)],
        "weights": None if weights is None else [(name_of(k), w) for k, w in weights.items()],
        "group": None if group is None else name_of(group),
        "stratify": None if stratify is None else name_of(stratify),
        "missing": [str(mark) for mark in one_or_many(missing)],
        "decimal": decimal,
        "dates": dates,
    }
    if isinstance(data, pd.DataFrame):
        cells = (_column(name, data.iloc[:, j]) for j, name in enumerate(names))
        encoded = _native.encode_columns(cells, options)
    else:
        encoded = _native.encode_matrix(data, options)
    warn(encoded.warnings())
    return encoded


def as_table(table: Any) -> pd.DataFrame | NDArray[Any]:
    """A matrix of floats if `table` is an array of numbers, else a DataFrame."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, (str, bytes, os.PathLike)):
        raise ValueError("a table is an array or a DataFrame: read the file first, as with pandas")
    if hasattr(table, "toarray"):
        table = table.toarray()
    if isinstance(table, np.ma.MaskedArray):
        table = np.where(table.mask, np.nan, table.data)
    if isinstance(table, np.ndarray):
        if table.ndim not in (1, 2):
            raise ValueError(f"a table has rows and columns, not {table.ndim} dimensions")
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


def is_per_row(value: Any) -> bool:
    """Whether `value` gives a value for each row, and is not a column's key."""
    return hasattr(value, "__len__") and not isinstance(value, (str, tuple))


def codes_of(values: Any, name: str, rows: int) -> NDArray[Any]:
    """A number for each distinct value or, if `values` has several columns, each distinct row."""
    frame = pd.DataFrame(values)
    if len(frame) != rows or frame.empty:
        raise ValueError(f"{name} has {len(frame)} values, but the table has {rows} rows")
    codes = [_native.codes_of(_column(name, frame.iloc[:, j])) for j in range(frame.shape[1])]
    if len(codes) == 1:
        return codes[0]
    return np.ravel(np.unique(np.column_stack(codes), axis=0, return_inverse=True)[1])


def one_or_many(keys: Any) -> list[Any]:
    if keys is None:
        return []
    return list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]


def _column_names(data: pd.DataFrame | NDArray[Any]) -> list[str]:
    if isinstance(data, pd.DataFrame) and not isinstance(data.columns, pd.RangeIndex):
        return [str(label) for label in data.columns]
    return [str(j + 1) for j in range(data.shape[1])]


def _column(name: str, values: pd.Series) -> dict[str, Any]:
    kind = values.dtype.kind
    if kind == "M":
        since_epoch = pd.to_datetime(values, utc=True) - pd.Timestamp(0, tz="UTC")
        return {"name": name, "seconds": since_epoch.dt.total_seconds().to_numpy()}
    if kind == "m":
        return {"name": name, "numbers": values.dt.total_seconds().to_numpy()}
    if kind in "iuf":
        floats = values.to_numpy(dtype=float, na_value=np.nan)
        # As text, IDs too long for a float stay apart.
        if kind == "f" or not (np.abs(floats) >= 2.0**53).any():
            return {"name": name, "numbers": floats}
    cells = [
        "" if absent else cell if isinstance(cell, bytes) else str(cell)
        for cell, absent in zip(values, values.isna())
    ]
    return {"name": name, "cells": cells}
