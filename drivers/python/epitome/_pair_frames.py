"""Hands DataFrames of correspondences to the command's reader, which knows what headers mean."""

from __future__ import annotations

from collections.abc import Mapping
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
        self, frame: pd.DataFrame, name: str, options: Mapping[str, Any], swaps_sides: bool
    ) -> None:
        labels = list(frame.columns)
        columns = [frame.iloc[:, j].tolist() for j in range(frame.shape[1])]
        if options.get("kind") != "pairs" and _has_named_rows(frame, options):
            # Named rows are items or judges. In a file they would be an unnamed first column.
            labels, columns = ["", *labels], [frame.index.tolist(), *columns]
            if options.get("columns"):
                options = {**options, "columns": ["1", *options["columns"]]}
        self._objects = [labels, *columns]
        self._texts = [
            ["" if is_missing(cell) else name_of(cell) for cell in cells] for cells in self._objects
        ]
        header = [label.strip() for label in self._texts[0]]
        self.inputs, warnings, self.readings = _native.read_frame(
            name, header, self._texts[1:], dict(options), swaps_sides
        )
        self.warnings = [warning.with_keywords() for warning in warnings]

    def objects(self, names: list[str]) -> dict[str, Any]:
        """Each name's object, from the column or header with the most of the names that has it."""
        by_name = (dict(zip(*cells)) for cells in zip(self._texts, self._objects))
        objects: dict[str, Any] = {}
        for cells in sorted(by_name, key=lambda cells: -sum(map(cells.__contains__, names))):
            objects = {**cells, **objects}
        return {name: objects.get(name, name) for name in names}
