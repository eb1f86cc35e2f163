"""Finds the classes that a fold lacks, which leave scores such as recall or AUC undefined."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Columns
from ._frames import as_pandas, plain

MOST_NUMBERED_CLASSES = 20
"""More whole numbers than this are taken as amounts, unless they are the strata."""

MOST_CLASSES_NAMED = 5


def classes_to_cover(X: Any, y: Any, stratify: Any) -> pd.Series | None:
    """Each row's stratum or, without strata, its y. None unless that is one column of classes."""
    values = as_pandas(y if stratify is None else stratify)
    if isinstance(values, (str, int, np.integer)):
        X = as_pandas(X)
        if not isinstance(X, (pd.DataFrame, np.ndarray)) or X.ndim != 2:
            return None
        values = pd.DataFrame(X).get(Columns(X).label_of(values, "stratify"))
    if isinstance(values, (list, tuple)):
        values = pd.Series(values)
    if not isinstance(values, (pd.Series, pd.DataFrame, pd.Categorical, np.ndarray)):
        return None
    if values.ndim == 0 or values.shape[1:] not in [(), (1,)]:
        return None
    column = plain(pd.DataFrame(values).iloc[:, 0]).infer_objects()
    return column if _are_classes(column.dropna(), stratify is not None) else None


def lacking_classes_warning(classes: pd.Series | None, folds: NDArray[Any]) -> str:
    """Empty if each fold has each class."""
    if classes is None or len(classes) != len(folds):
        return ""
    count = int(folds.max()) + 1
    by_class = pd.Series(folds).groupby(classes.to_numpy(), sort=False).agg(["nunique", "size"])
    lacking = by_class[by_class["nunique"] < count].sort_values("size", kind="stable")
    if lacking.empty:
        return ""
    named = [
        f"{name} is in {held} (rows: {rows})"
        for name, held, rows in lacking.head(MOST_CLASSES_NAMED).itertuples()
    ]
    more = ", ..." if len(lacking) > len(named) else ""
    return f"not all {count} folds have every class: {', '.join(named)}{more}"


def _are_classes(values: pd.Series, are_strata: bool) -> bool:
    if values.dtype == object and not values.map(pd.api.types.is_scalar).all():
        return False
    distinct = values.nunique()
    if values.dtype.kind in "mM" or 2 * distinct > len(values):
        return False
    if values.dtype.kind not in "iuf" or are_strata:
        return True
    return bool(distinct <= MOST_NUMBERED_CLASSES and (values % 1 == 0).all())
