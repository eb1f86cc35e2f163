"""Finds the columns that a user means by labels, positions or a mask."""

from __future__ import annotations

import numbers
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._frames import as_pandas


class Columns:
    def __init__(self, table: pd.DataFrame | NDArray[Any]) -> None:
        count = table.shape[1]
        self.labels = table.columns if isinstance(table, pd.DataFrame) else pd.RangeIndex(count)
        """What the user calls the columns."""
        is_counted = isinstance(self.labels, pd.RangeIndex)
        self.names = [str(label) for label in (range(1, count + 1) if is_counted else self.labels)]
        """What the library calls them."""
        self._positions = {label: j for j, label in enumerate(self.labels)}

    def label_of(self, key: Any, option: str) -> Any:
        """A key that is neither label nor position stays as it is, for the library to judge."""
        if is_bool(key) or not isinstance(key, Hashable):
            raise ValueError(f"{option}: {key!r:.60} is not a column's label or position")
        if key in self._positions or not isinstance(key, numbers.Integral):
            return key
        if not -len(self.labels) <= int(key) < len(self.labels):
            raise ValueError(f"there is no column {key}: the table has {len(self.labels)}")
        return self.labels[int(key)]

    def labels_of(self, selection: Any, option: str) -> list[Any]:
        """`selection` is None, a key, several keys, or True or False for each column."""
        keys = [selection] if self._is_tuple_label(selection) else one_or_many(selection)
        if keys and all(map(is_bool, keys)) and not is_bool(selection):
            if len(keys) != len(self.labels):
                raise ValueError(
                    f"{option} has {len(keys)} booleans, but the table has"
                    f" {len(self.labels)} columns"
                )
            is_named = isinstance(selection, pd.Series) and selection.index.isin(self.labels).all()
            return list((selection.index if is_named else self.labels)[np.array(keys)])
        return [self.label_of(key, option) for key in keys]

    def name_of(self, key: Any, option: str) -> str:
        label = self.label_of(key, option)
        return self.names[self._positions[label]] if label in self._positions else str(label)

    def names_of(self, selection: Any, option: str) -> list[str]:
        return [self.name_of(label, option) for label in self.labels_of(selection, option)]

    def is_key(self, value: Any) -> bool:
        """Whether `value` stands for a column, as opposed to a value for each row or to nothing."""
        if isinstance(value, str) or self._is_tuple_label(value):
            return True
        return value is not None and not hasattr(value, "__len__")

    def are_keys(self, value: Any, rows: int) -> bool:
        """Whether `value` stands for one or more columns, as opposed to a value for each row."""
        if self.is_key(value):
            return True
        if not isinstance(value, (list, tuple, pd.Index)) or len(value) == 0:
            return False
        are_labels = all(isinstance(key, Hashable) and key in self._positions for key in value)
        if len(value) == rows:
            return are_labels and isinstance(value[0], str) and len(set(value)) == rows
        return len(value) <= len(self.labels) and (are_labels or isinstance(value[0], str))

    def _is_tuple_label(self, value: Any) -> bool:
        return isinstance(value, tuple) and any(
            isinstance(label, tuple) and label == value for label in self._positions
        )


def is_bool(value: Any) -> bool:
    return isinstance(value, (bool, np.bool_))


def one_or_many(values: Any) -> list[Any]:
    if values is None:
        return []
    values = as_pandas(values)
    is_many = isinstance(values, Iterable) and not isinstance(values, str)
    return list(values) if is_many else [values]
