"""Hands DataFrames of pairs to the command's reader, which knows what headers mean."""

from __future__ import annotations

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


def read_frame(frame: pd.DataFrame, name: str) -> tuple[list[tuple[Any, Any, float]], list[str]]:
    """The triples, of the frame's own objects, that the reader finds in it; and its warnings."""
    if frame.shape[1] < 2:
        raise ValueError(f"{name} needs a column of sources and a column of targets")
    columns = [frame.iloc[:, j].tolist() for j in range(frame.shape[1])]
    texts = [["" if is_missing(cell) else name_of(cell) for cell in cells] for cells in columns]
    triples, warnings = _native.read_pairs(
        name, [str(label).strip() for label in frame.columns], texts
    )

    def objects_of(side: int) -> list[Any]:
        names = [str(triple[side]) for triple in triples]
        by_name = (dict(zip(*column)) for column in zip(texts, columns))
        objects = max(by_name, key=lambda column: sum(map(column.__contains__, names)))
        return [objects.get(each, each) for each in names]

    found = zip(objects_of(0), objects_of(1), (confidence for *_, confidence in triples))
    return list(found), [warning.with_keywords() for warning in warnings]
