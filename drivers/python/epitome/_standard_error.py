from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._frames import as_pandas
from ._learning_split import skipping_faulty_columns, usable_features
from ._tables import as_table, job_table


def standard_error(losses: Any, *arrays: Any, threads: int | None = None) -> float:
    """How far the mean of the test rows' `losses` is likely to lie from that on new rows.

    `arrays` are X_train, X_test, y_train and y_test, as `train_test_split` returns them, and then
    perhaps the training rows' groups and the test rows'. A loss is a row's share of the score: 0 or
    1 for accuracy, its absolute or squared error for those means. The result holds for a split by
    any tool, and is smaller for one whose test rows are as hard to predict as the others.
    """
    if len(arrays) not in (4, 6):
        raise ValueError("give X_train, X_test, y_train and y_test, and then perhaps their groups")
    X, y, *groups = (_stacked(*pair) for pair in zip(arrays[::2], arrays[1::2]))
    with skipping_faulty_columns():
        given = job_table(
            usable_features(X), {"target": as_table(y), "group": groups[0] if groups else None}
        )
    rows = range(len(as_table(arrays[2])), given.table.rows())
    options = {**given.options, "threads": threads}
    return _native.standard_error(given.table, rows, np.ravel(np.asarray(losses, float)), options)


def _stacked(train: Any, test: Any) -> Any:
    train, test = as_pandas(train), as_pandas(test)
    if isinstance(train, (pd.DataFrame, pd.Series)):
        return pd.concat([train, test], ignore_index=True)
    if hasattr(train, "tocsr"):
        from scipy import sparse

        return sparse.vstack([train, test])
    return [*train, *test] if isinstance(train, (list, tuple)) else np.concatenate([train, test])
