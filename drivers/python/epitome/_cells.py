"""One column of a DataFrame as numbers, dates or text, for the library to type and encode."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._frames import plain


def cells_of(name: str, values: pd.Series, marks: Sequence[float] = ()) -> dict[str, Any]:
    """`marks` are numbers that stand for a missing cell."""
    values = plain(values)
    kind = values.dtype.kind
    # NumPy works in the column's own unit, in which a date such as 9999-12-31 cannot overflow.
    second = np.timedelta64(1, "s")
    if kind == "M":
        in_utc = values if values.dt.tz is None else values.dt.tz_convert(None)
        return {"name": name, "seconds": (in_utc.to_numpy() - np.datetime64(0, "s")) / second}
    if kind == "m":
        return {"name": name, "numbers": values.to_numpy() / second}
    absent = values.isna().to_numpy()
    if marks and kind != "b":
        is_narrow = kind == "f" and values.dtype.itemsize == 4
        absent = absent | values.isin(np.array(marks, "f4") if is_narrow else marks).to_numpy(bool)
    if kind in "iuf":
        is_plain = isinstance(values.dtype, np.dtype)
        floats = values.to_numpy(float) if is_plain else values.to_numpy(float, na_value=np.nan)
        floats = np.where(absent, np.nan, floats) if absent.any() else floats
        # As text, IDs too long for a float stay apart.
        if kind == "f" or not (np.abs(floats) >= 2.0**53).any():
            return {"name": name, "numbers": floats}
    if kind == "b":
        cells = np.array(["False", "True"], object)[values.to_numpy(np.intp, na_value=0)]
    elif pd.api.types.infer_dtype(getattr(values.dtype, "categories", values)) == "string":
        cells = values.to_numpy(object)
    else:
        cells = np.array([c if isinstance(c, bytes) else str(c) for c in values], object)
    return {
        "name": name,
        "cells": (np.where(absent, "", cells) if absent.any() else cells).tolist(),
    }


def vectors_of(values: pd.Series) -> NDArray[Any] | None:
    """A row for each cell, if the cells are vectors of numbers of one length, or missing."""
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.CategoricalDtype):
        return None
    if len(values) > 0 and isinstance(values.iloc[0], str):
        return None
    values = plain(values)
    present = values.notna().to_numpy()
    if not present.any() or not isinstance(
        values.iloc[present.argmax()], (list, tuple, np.ndarray)
    ):
        return None
    try:
        stacked = np.stack(values[present].tolist())
    except ValueError:
        return None
    if stacked.dtype.kind not in "biuf" or stacked.size == 0:
        return None
    vectors = np.full((len(values), stacked[0].size), np.nan)
    vectors[present] = stacked.reshape(len(stacked), -1)
    return vectors


def numbers_in(values: Any) -> pd.Series:
    """NaN for whatever is neither a number nor spells one."""
    return pd.to_numeric(pd.Series(values, dtype=object).astype(str), errors="coerce")


def is_category_of_numbers(dtype: Any) -> bool:
    """Whether the library must be told that a column's numbers are categories.

    It takes words as categories anyway. To tell it so would also keep words that only name rows.
    """
    return isinstance(dtype, pd.CategoricalDtype) and numbers_in(dtype.categories).notna().all()
