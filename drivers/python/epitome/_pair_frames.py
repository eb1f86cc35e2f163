"""Hands DataFrames of correspondences to the command's reader, which knows what headers mean."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from . import _native

Triples = list[tuple[str, str, float]]


def is_missing(value: Any) -> bool:
    is_nan = isinstance(value, (float, np.floating)) and bool(value != value)
    return is_nan or value is None or value is pd.NA


def name_of(element: Any) -> str:
    # pandas turns whole numbers into floats when their column has a gap.
    is_whole = isinstance(element, (float, np.floating)) and float(element).is_integer()
    return str(int(element) if is_whole else element)


def text_of(cell: Any) -> str:
    return "" if is_missing(cell) else name_of(cell)


def plain_type(objects: Iterable[Any]) -> type | None:
    """str or int if all are just that, so that each can be made again from its name."""
    types = set(map(type, objects))
    return types.pop() if types in ({str}, {int}) else None


def _has_named_rows(frame: pd.DataFrame, options: Mapping[str, Any]) -> bool:
    """Numbers in the index name the rows of ranks or scores, unless some column does."""
    if not pd.api.types.is_numeric_dtype(frame.index):
        return True
    kind = str(options.get("kind")).lower()
    if kind == "orderings" or any(options.get(role) for role in ("source", "judge", "count")):
        return False
    labels = [*map(str, frame.columns)]
    if frame.select_dtypes("number").shape[1] < len(labels):
        return False
    if len(labels) == 1 or str(options.get("by")).lower() == "column":
        return kind in ("ranks", "scores") or _native.wants_rankings({**options})
    is_counted = frame.index.name is None and isinstance(frame.index, pd.RangeIndex)
    return kind in ("ranks", "scores") and not (is_counted or _native.has_words_of_rankings(labels))


class ReadFrame:
    """The inputs that the reader finds in a frame, and its warnings."""

    def __init__(
        self,
        frame: pd.DataFrame,
        name: str,
        options: Mapping[str, Any],
        swaps_sides: bool,
        names: _native.SharedNames,
    ) -> None:
        labels = list(frame.columns)
        columns = [column.tolist() for _, column in frame.items()]
        if options.get("kind") != "pairs" and _has_named_rows(frame, options):
            # Named rows are items or judges. In a file they would be an unnamed first column.
            labels, columns = ["", *labels], [frame.index.tolist(), *columns]
            if options.get("columns"):
                options = {**options, "columns": ["1", *options["columns"]]}
        self._objects = [labels, *columns]
        header = [text_of(label).strip() for label in labels]
        self.inputs, warnings, self.readings = _native.read_frame(
            name, header, columns, dict(options), swaps_sides, names
        )
        self.warnings = [warning.with_keywords() for warning in warnings]

    def objects(self, of_sources: bool) -> dict[str, Any]:
        """Each name's object, from the column or header with the most of the names that has it."""
        names = [name for each in self.inputs for name in each.side(of_sources, sys.maxsize)]
        objects: dict[str, Any] = {}
        for cells, _ in self._by_fit(names, sys.maxsize):
            objects = {**cells, **objects}
        return {name: objects.get(name, name) for name in names}

    def plain_type(self, of_sources: bool) -> type | None:
        """str or int, if the first rows show that the side is a column of nothing else."""
        rows = 40
        names = self.inputs[0].side(of_sources, rows // 2)
        cells, column = self._by_fit(names, rows)[0]
        is_column = column is not self._objects[0] and len(names) > 0
        return plain_type(column) if is_column and {*names} <= cells.keys() else None

    def _by_fit(self, names: list[str], rows: int) -> list[tuple[dict[str, Any], list[Any]]]:
        """Of two columns with the same names, the one that has them in their order is first."""

        def fit(found: tuple[dict[str, Any], list[Any]]) -> tuple[int, int]:
            return -sum(map(found[0].__contains__, names)), -sum(map(str.__eq__, found[0], names))

        by_name = (({text_of(cell): cell for cell in each[:rows]}, each) for each in self._objects)
        return sorted(by_name, key=fit)
