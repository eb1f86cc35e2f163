"""Folds without a shuffle, which follow the order of the rows as scikit-learn's do."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Columns
from ._frames import as_pandas
from ._tables import as_table, codes_of


def can_follow_one_another(settings: dict[str, Any], rows: int) -> bool:
    """Not under several columns of groups or strata, as in StratifiedGroupKFold."""
    given = [settings[name] for name in ("group", "stratify") if settings.get(name) is not None]
    columns = sum(
        len(each) if isinstance(each, (list, tuple)) and len(each) != rows else 1 for each in given
    )
    return columns <= 1


def consecutive_folds(X: Any, rows: int, count: int, settings: dict[str, Any]) -> NDArray[np.intp]:
    """Each row's fold. Groups go by their first rows, or each stratum is cut on its own."""
    groups = codes_by_appearance(X, settings, "group", rows)
    strata = codes_by_appearance(X, settings, "stratify", rows)
    units = rows if groups is None else int(groups.max()) + 1
    if units < count:
        raise ValueError(
            f"cannot make {count} folds of {units} {'rows' if groups is None else 'groups'}"
        )
    if groups is not None:
        sizes = np.bincount(groups)
        wanted = (np.cumsum(sizes) - sizes // 2 - 1) * count // rows
        # No fold may be passed over, however large a group is.
        place = np.arange(units)
        steps = np.minimum.accumulate(np.minimum(wanted - place, 0)) + place
        return np.asarray(np.maximum(steps, place - (units - count))[groups])
    # Dealing the sorted strata in turn gives each its counts, and the first folds the odd rows.
    strata = np.zeros(rows, np.intp) if strata is None else strata
    order = np.argsort(strata, kind="stable")
    dealt = np.arange(rows) % count
    folds = np.empty(rows, np.intp)
    folds[order] = dealt[np.lexsort((dealt, strata[order]))]
    return folds


def codes_by_appearance(
    X: Any, settings: dict[str, Any], name: str, rows: int
) -> NDArray[np.intp] | None:
    values = settings.get(name)
    if values is None:
        return None
    if isinstance(values, (list, tuple)) and len(values) == 1:
        (values,) = values
    if not hasattr(values, "__len__") or isinstance(values, str):
        table = pd.DataFrame(as_table(X))
        label = Columns(table).label_of(values, name)
        if label not in table:
            raise ValueError(f"{name}: there is no column {values!r}")
        values = table[label]
    return np.asarray(pd.factorize(codes_of(as_pandas(values), name, rows))[0])
