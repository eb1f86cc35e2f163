"""Matchings as NumPy and SciPy give them: a matrix of zeros and ones, or rows and columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd


def as_correspondence(given: Any, name: str) -> Any:
    """A matching as a row of images or a dict, and anything else as it is."""
    if isinstance(given, list) and not (len(given) > 2 and isinstance(given[0], list)):
        return given
    if isinstance(given, tuple) and len(given) == 2 and all(map(_are_indices, given)):
        if len(given[0]) != len(given[1]):
            raise ValueError(f"{name} must have as many rows as columns")
        return [*zip(*(np.asarray(side).tolist() for side in given))]
    if isinstance(given, pd.DataFrame) and min(given.shape) > 2 and _is_zero_or_one(given):
        rows, columns = given.to_numpy().nonzero()
        if _is_one_to_one(rows, columns):
            return dict(zip(given.index[rows], given.columns[columns]))
    if hasattr(given, "tocoo"):
        entries = given.tocoo()
        kept = entries.data != 0
        return _images(entries.row[kept], entries.col[kept], entries.data[kept], given.shape, name)
    if not isinstance(given, (np.ndarray, list)):
        return given
    try:
        matrix = np.asarray(given)
    except ValueError:
        return given
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or matrix.size == 0:
        return given
    rows, columns = matrix.nonzero()
    if matrix.shape[1] <= 3 and matrix.dtype.kind != "b":  # It may list pairs.
        is_matching = np.isin(matrix, (0, 1)).all() and _is_one_to_one(rows, columns)
        has_fractions = (np.nan_to_num(matrix[:, :2]) % 1 != 0).any()
        is_short_list = len(matrix) < 3 and matrix.shape != (2, 3) and matrix.dtype.kind != "f"
        if is_short_list or not (is_matching or has_fractions):
            return given
    return _images(rows, columns, matrix[rows, columns], matrix.shape, name)


def _is_zero_or_one(frame: pd.DataFrame) -> bool:
    return all(kind.kind in "biuf" for kind in frame.dtypes) and bool(
        frame.isin((0, 1)).all(axis=None)
    )


def _are_indices(given: Any) -> bool:
    if isinstance(given, list):  # Two numbers are a pair.
        return len(given) > 2 and all(isinstance(each, (int, np.integer)) for each in given)
    return isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind in "iu"


def _is_one_to_one(rows: Any, columns: Any) -> bool:
    return len(np.unique(rows)) == len(np.unique(columns)) == len(rows)


def _images(rows: Any, columns: Any, values: Any, shape: tuple[int, ...], name: str) -> Any:
    if not (values == 1).all() or not _is_one_to_one(rows, columns):
        raise ValueError(
            f"{name} is a matrix, but not one of zeros with at most one 1 in each row and column."
            " Make a matching of scores first, as scipy.optimize.linear_sum_assignment does"
        )
    images = np.full(shape[0], -1)
    images[rows] = columns
    return images
