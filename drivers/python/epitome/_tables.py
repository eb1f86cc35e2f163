"""Arrays and frames as the tables that jobs take, with their options in the library's terms."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._cells import cells_of, is_category_of_numbers, numbers_in, vectors_of
from ._columns import Columns, is_bool, one_or_many
from ._frames import as_pandas
from ._messages import warn
from ._options import declared
from ._sparse import as_dense, reduced_if_sparse

COLUMN_OPTIONS = [option for option in declared("columns") if option.placeholder == "COL"]

CODES_BY_OPTION = {"group": "groups", "stratify": "strata", "apart": "apart_codes"}
"""The options that also take a value for each row, and the names under which a job gets those."""
SKIPS_FAULTY_COLUMNS = ContextVar("SKIPS_FAULTY_COLUMNS", default=False)
"""Set by the stand-ins for scikit-learn's splitters, which take any frame that those take."""


@dataclass(frozen=True)
class JobTable:
    table: _native.Table
    options: dict[str, Any]
    labels: pd.Index
    """What the user calls the columns."""
    widths: list[int]
    """How many of the library's columns each of them became."""

    def ids(self) -> list[str] | None:
        """Each row's ID, if the options name a column of them."""
        return _native.ids_of(self.table, self.options["id"]) if "id" in self.options else None

    def readings(self, columns: list[dict[str, Any]]) -> pd.Series:
        """How each of the user's columns was read, given what a job reports on its own."""
        starts = np.cumsum([0, *self.widths])
        texts = [
            ("" if width == 1 else f"vector of {width}; the first: ")
            + columns[start]["reading"].with_keywords()
            for start, width in zip(starts, self.widths)
        ]
        return pd.Series(texts, self.labels, object)


def job_table(table: Any, options: dict[str, Any]) -> JobTable:
    data = as_table(reduced_if_sparse(table, options))
    own = Columns(data)
    options = _in_library_terms(options, own, len(data))
    options["skips_faulty_columns"] = SKIPS_FAULTY_COLUMNS.get()
    marks = numbers_in(options["missing"]).dropna().tolist()
    if not isinstance(data, pd.DataFrame):
        if marks:
            data = np.where(np.isin(data, np.array(marks, data.dtype)), np.nan, data)
        return JobTable(_native.table_of_matrix(data), options, own.labels, [1] * data.shape[1])
    options["categorical"] = (options.get("categorical") or []) + [
        name for name, dtype in zip(own.names, data.dtypes) if is_category_of_numbers(dtype)
    ]
    widths: list[int] = []
    columns = _native.table_of_columns(
        _columns(data, own.names, marks, widths), {**options, "headings": own.names}
    )
    return JobTable(columns, options, own.labels, widths)


def as_table(table: Any) -> pd.DataFrame | NDArray[Any]:
    """A matrix of floats if `table` is an array of numbers, else a DataFrame."""
    table = as_pandas(table)
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, (str, bytes, os.PathLike)):
        raise ValueError("a table is an array or a DataFrame: read the file first, as with pandas")
    if hasattr(table, "toarray"):
        table = as_dense(table)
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


def codes_of(values: Any, name: str, rows: int, frees_blanks: bool = False) -> NDArray[Any]:
    """A number for each distinct value or, if `values` has several columns, each distinct row."""
    frame = pd.DataFrame(as_pandas(values))
    if len(frame) != rows or frame.empty:
        raise ValueError(f"{name} has {len(frame)} values, but the table has {rows} rows")
    columns = (cells_of(name, frame.iloc[:, j]) for j in range(frame.shape[1]))
    codes = [
        _strata_of(each) if name == "stratify" else _native.codes_of(each, frees_blanks)
        for each in columns
    ]
    if len(codes) == 1:
        return codes[0]
    return np.ravel(np.unique(np.column_stack(codes), axis=0, return_inverse=True)[1])


def _keys_of(groups: Any, frees_blanks: bool) -> NDArray[np.uint64]:
    """What each row is shuffled by, which is the same as if the groups were a column."""
    column = pd.DataFrame(as_pandas(groups)).iloc[:, 0]
    keys = _native.keys_of(cells_of("group", column))
    return np.where(column.isna() & frees_blanks, np.arange(len(keys), dtype=np.uint64), keys)


def _order_of(values: Any, rows: int) -> NDArray[np.float64]:
    """Numbers as they are, and dates in days."""
    frame = pd.DataFrame(as_pandas(values)).infer_objects()
    cells = cells_of("order", frame.iloc[:, 0]) if frame.shape == (rows, 1) else {}
    if not cells.keys() & {"numbers", "seconds"}:
        raise ValueError(f"order takes a column, or a number or date for each of the {rows} rows")
    return np.asarray(cells["numbers"] if "numbers" in cells else cells["seconds"] / 86_400)


def _strata_of(column: dict[str, Any]) -> NDArray[Any]:
    codes, warnings = _native.strata_of(column)
    warn(warnings)
    return codes


def _strata_details(values: Any, codes: NDArray[Any]) -> dict[str, Any]:
    """The strata's names or, if the columns are yes-or-no tags, the tags to balance instead."""
    frame = pd.DataFrame(as_pandas(values))
    if frame.shape[1] > 1 and frame.isin([0, 1]).all(axis=None):
        tags = frame.to_numpy(np.uint8)
        # Rows with one tag each are of one class each, which plain strata serve.
        if tags.sum(axis=1).max() > 1:
            # Two columns can also keep the shares of their four combinations.
            combinations = np.eye(4, dtype=np.uint8)[codes] if tags.shape[1] == 2 else tags[:, :0]
            return {"tags": np.hstack([tags, combinations])}
    present, examples = np.unique(codes, return_index=True)
    names = dict(zip(present, frame.iloc[examples].itertuples(index=False, name=None)))
    texts = ("/".join(map(str, names.get(code, ()))) for code in range(present[-1] + 1))
    return {"stratum_names": [text.encode(errors="replace") for text in texts]}


def _target_table(values: Any, rows: int) -> _native.Table:
    data = as_table(values)
    if len(data) != rows:
        raise ValueError(f"target has {len(data)} values, but the table has {rows} rows")
    return job_table(data, {}).table


def _in_library_terms(given: dict[str, Any], own: Columns, rows: int) -> dict[str, Any]:
    """Labels, positions and masks become names, and values for each row become codes."""
    options = {name: value for name, value in given.items() if value is not None}
    options["missing"] = [str(mark) for mark in one_or_many(options.get("missing"))]
    for option in COLUMN_OPTIONS:
        name, value = option.keyword, options.pop(option.keyword, None)
        if value is None or (name == "target" and value is False):
            continue
        if name in CODES_BY_OPTION and is_bool(value):
            raise ValueError(f"{name} takes a column or a value for each row, not {value}")
        if name == "target" and not own.are_keys(value, rows):
            options["target_table"] = _target_table(value, rows)
        elif name == "order" and not own.is_key(value):
            options["order_values"] = _order_of(value, rows)
        elif _lists_columns(name, value, own, rows):
            options[name] = ",".join(own.names_of(value, name))
        elif name in CODES_BY_OPTION and not own.is_key(value):
            frees_blanks = name == "apart" or options.get("blank_groups") == "free"
            options[CODES_BY_OPTION[name]] = codes_of(value, name, rows, frees_blanks)
            if name == "group":
                options["keys"] = _keys_of(value, frees_blanks)
            if name == "stratify":
                options.update(_strata_details(value, options["strata"]))
        elif option.type == "words":
            options[name] = own.names_of(value, name)
        else:
            options[name] = own.name_of(value, name)
    if options.get("columns") == []:
        raise ValueError("columns selects no column")
    if "weights" in options:
        if not hasattr(options["weights"], "items"):
            raise ValueError("weights must be a dict from column to weight")
        weights = options["weights"].items()
        options["weights"] = [f"{own.name_of(key, 'weights')}={_real(w)}" for key, w in weights]
    return options


def _lists_columns(option: str, value: Any, own: Columns, rows: int) -> bool:
    if option not in ("stratify", "group") or own.is_key(value) or not own.are_keys(value, rows):
        return False
    return option == "stratify" or isinstance(value[0], str)


def _real(weight: Any) -> float:
    try:
        return float(weight)
    except (TypeError, ValueError):
        raise ValueError(f"weights cannot be {weight!r:.60}: each is a number") from None


def _columns(
    frame: pd.DataFrame, names: list[str], marks: Sequence[float], widths: list[int]
) -> Iterator[dict[str, Any]]:
    """One column at a time, to save memory. A column of vectors becomes several of one name."""
    for j, name in enumerate(names):
        values = frame.iloc[:, j]
        vectors = vectors_of(values)
        parts = [values] if vectors is None else list(map(pd.Series, vectors.T))
        widths.append(len(parts))
        yield from ({**cells_of(name, part, marks), "position": j} for part in parts)
