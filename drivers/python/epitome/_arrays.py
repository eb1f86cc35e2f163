from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._frames import as_pandas


def whole_numbers(values: Any, name: str, dimensions: int) -> NDArray[np.int32]:
    """`values` as 32-bit integers, with -1 for NaN and None. Nothing is rounded or wrapped."""
    values = as_pandas(values)
    shape = "a list" if dimensions == 1 else "rows of equal length"
    refusal = ValueError(f"{name} must be {shape} of whole numbers below 2**31")
    try:
        array = (
            np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=float)
        )
        if array.dtype.kind not in "iub":
            array = np.where(pd.isna(array), -1, array).astype(float)
    except (TypeError, ValueError, OverflowError):
        raise refusal from None
    with np.errstate(invalid="ignore"):
        narrow = array.astype(np.int32, copy=False)
    if array.ndim != dimensions or not np.array_equal(narrow, array):
        raise refusal
    return narrow
