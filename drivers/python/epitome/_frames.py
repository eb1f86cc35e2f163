"""The one path by which frames come in: polars' and pyarrow's become pandas', with plain dtypes.

Neither library is imported here, and a polars frame needs no pyarrow.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def _library_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


def as_pandas(value: Any) -> Any:
    """A frame or a column of polars or pyarrow as a DataFrame or a Series; all else as it is."""
    library = _library_of(value)
    if library not in ("polars", "pyarrow"):
        return value
    if hasattr(value, "collect"):
        raise ValueError("a lazy frame has no rows yet: call its collect() first")
    if not hasattr(value, "columns"):
        return _series_of(value).rename(getattr(value, "name", None))
    names = value.columns if library == "polars" else value.column_names
    columns = value.get_columns() if library == "polars" else value.columns
    frame = pd.DataFrame(dict(enumerate(map(_series_of, columns))))
    return frame.set_axis(list(names), axis=1)


def plain(values: pd.Series) -> pd.Series:
    """The column with a dtype of NumPy's in place of a sparse one or one of Arrow's."""
    if isinstance(values.dtype, pd.SparseDtype):
        return values.sparse.to_dense()
    if hasattr(values.dtype, "pyarrow_dtype"):
        return _series_of(values.array.__arrow_array__())
    return values


def take_rows(array: Any, rows: NDArray[np.intp]) -> Any:
    """These rows of a frame, an array or a list, in the caller's own type."""
    if hasattr(array, "iloc") or _library_of(array) == "pyarrow":
        return array.take(rows)
    if type(array) is np.ndarray and array.flags.c_contiguous:
        return array.take(rows, axis=0)
    if hasattr(array, "tocsr"):
        return array.tocsr()[rows]
    return array[rows] if hasattr(array, "shape") else [array[row] for row in rows]


def _series_of(column: Any) -> pd.Series:
    arrow_type: Any = getattr(column, "type", None)
    if hasattr(arrow_type, "index_type"):
        return _series_of(column.cast(arrow_type.value_type)).astype("category")
    values = np.asarray(column)
    if values.ndim > 1:
        return pd.Series(list(values), dtype=object)
    # Gaps turn whole numbers into floats, which would round long IDs.
    if values.dtype.kind == "f" and (np.abs(values) >= 2.0**53).any():
        cells = column.to_list() if arrow_type is None else column.to_pylist()
        if any(isinstance(cell, int) for cell in cells):
            return pd.Series(cells, dtype=object)
    return pd.Series(values)
