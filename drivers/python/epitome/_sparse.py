"""Sparse matrices, which are made dense only if they are small."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ._options import declared

DIRECTIONS = 64
MOST_COLUMNS_KEPT = 256
MOST_CELLS_KEPT = 4_000_000
MOST_CELLS_MADE_DENSE = 250_000_000


def reduced_if_sparse(table: Any, options: dict[str, Any]) -> Any:
    """A large sparse matrix as its projection on a few random directions. All else as it is.

    A projection keeps the distances between rows to within about a tenth, and they are all that a
    split goes by. Options that name columns need the columns themselves, and so prevent it.
    """
    if not hasattr(table, "tocsr") or _names_columns(options):
        return table
    if table.shape[1] <= MOST_COLUMNS_KEPT or math.prod(table.shape) <= MOST_CELLS_KEPT:
        return table
    rows = table.tocsr().astype(np.float64)
    rows.sum_duplicates()
    if not np.isfinite(rows.data).all():
        return table
    used, columns = np.unique(rows.indices, return_inverse=True)
    # Each column is scaled to at most 1, since centring would fill it.
    largest = np.full(len(used), np.finfo(float).tiny)
    np.maximum.at(largest, columns, np.abs(rows.data))
    scaled = type(rows)(
        (rows.data / largest[columns], columns, rows.indptr), (rows.shape[0], max(len(used), 1))
    )
    # Unlike Generator, RandomState promises the same stream in every NumPy release.
    random = np.random.RandomState(0)
    signs = (random.randint(2, size=scaled.shape[1]) * 2.0 - 1 for _ in range(DIRECTIONS))
    return np.column_stack([scaled @ direction for direction in signs])


def as_dense(sparse: Any) -> Any:
    if math.prod(sparse.shape) > MOST_CELLS_MADE_DENSE:
        raise ValueError(
            "where it has missing values or options name its columns, a sparse matrix is made"
            f" dense, so it may have {MOST_CELLS_MADE_DENSE:,} cells, not"
            f" {math.prod(sparse.shape):,}. Select the columns first, and give groups row by row"
        )
    return sparse.toarray()


def _names_columns(options: dict[str, Any]) -> bool:
    for option in declared("columns"):
        value = options.get(option.keyword)
        if value is None or value is False or not option.placeholder.startswith("COL"):
            continue
        by_row = (
            option.keyword in ("group", "stratify", "apart", "target", "order")
            and np.ndim(value) > 0
        )
        if not by_row:
            return True
    return False
