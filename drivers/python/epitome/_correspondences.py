"""Turns users' correspondences, graphs and attributes into the names that the library takes."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._arrays import whole_numbers

Triples = list[tuple[str, str, float]]


class Names:
    """One side's elements. Each goes by its `str`, and comes back as the object that it was."""

    def __init__(self) -> None:
        self._objects: dict[str, Any] = {}

    def of(self, element: Any) -> str:
        # pandas turns whole numbers into floats when their column has a gap.
        is_whole = isinstance(element, float) and element.is_integer()
        name = str(int(element) if is_whole else element)
        self._objects.setdefault(name, element)
        return name

    def objects(self, names: range | list[str]) -> NDArray[Any]:
        if isinstance(names, range) and not self._objects:
            return np.arange(names.start, names.stop)
        # A name that no object gave is a position in a row of images.
        found = [self._objects[n] if n in self._objects else int(n) for n in map(str, names)]
        return np.asarray(pd.Series(found, dtype=object).infer_objects())


class Converter:
    def __init__(self) -> None:
        self.sources = Names()
        self.targets = Names()

    def inputs(self, inputs: Any) -> list[dict[str, Any]]:
        if isinstance(inputs, pd.DataFrame):
            columns = inputs.columns
            counted = isinstance(columns, pd.RangeIndex)
            names = None if counted else [self.sources.of(name) for name in columns]
            return [{**_rows(inputs, "inputs"), "columns": names}]
        if isinstance(inputs, np.ndarray) and inputs.ndim == 2:
            return [_rows(inputs, "inputs")]
        if isinstance(inputs, Mapping):
            return [self.one(value, str(key)) for key, value in inputs.items()]
        listed = _listed(inputs, "inputs")
        if listed and all(_is_row(each) for each in listed):
            return [_rows(listed, "inputs")]
        return [self.one(each, f"inputs[{k}]") for k, each in enumerate(listed)]

    def one(self, correspondence: Any, name: str) -> dict[str, Any]:
        if _is_row(correspondence):
            return _rows([correspondence], name)
        if isinstance(correspondence, (Mapping, pd.Series)):
            correspondence = list(correspondence.items())
        return {"name": name, "pairs": _triples(correspondence, name, self.sources, self.targets)}

    def attributes(self, table: Any) -> dict[str, Any]:
        targets = None
        if isinstance(table, Mapping):
            targets, table = [self.targets.of(key) for key in table], list(table.values())
        elif isinstance(table, (pd.DataFrame, pd.Series)) and not isinstance(
            table.index, pd.RangeIndex
        ):
            targets = [self.targets.of(key) for key in table.index]
        try:
            values = np.asarray(table, dtype=float)
            return {"values": values.reshape(len(values), -1), "targets": targets}
        except (TypeError, ValueError):
            raise ValueError("attributes must hold one row of numbers for each target") from None


def graph(given: Any, name: str, names: Names) -> dict[str, Any]:
    """A list of edges, or an object with `edges` and `nodes`, as NetworkX's graphs have."""
    if hasattr(given, "edges") and hasattr(given, "nodes") and not isinstance(given, pd.DataFrame):
        edges = _triples([edge[:2] for edge in given.edges], name, names, names)
        return {"edges": edges, "nodes": [names.of(node) for node in given.nodes]}
    return {"edges": _triples(given, name, names, names)}


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list or an array, not {values!r:.60}")
    return list(values)


def _is_row(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and value.size > 0 and value.dtype.kind in "iuf"
    is_sequence = isinstance(value, (list, tuple, range)) and len(value) > 0
    return is_sequence and (value[0] is None or isinstance(value[0], numbers.Real))


def _rows(rows: Any, name: str) -> dict[str, Any]:
    return {"name": name, "images": whole_numbers(rows, name, dimensions=2)}


def _triples(pairs: Any, name: str, sources: Names, targets: Names) -> Triples:
    if isinstance(pairs, pd.DataFrame):
        pairs = _pair_columns(pairs).itertuples(index=False)
    triples = []
    for pair in _listed(pairs, name):
        try:
            source, target, *rest = _listed(pair, name)
            (confidence,) = rest or [1]
            if not _is_missing(source) and not _is_missing(target):
                strength = 1.0 if _is_missing(confidence) else float(confidence)
                triples.append((sources.of(source), targets.of(target), strength))
        except (TypeError, ValueError):
            raise ValueError(
                f"{name}: {pair!r:.60} is neither (source, target) nor (source, target, confidence)"
            ) from None
    return triples


def _pair_columns(frame: pd.DataFrame) -> pd.DataFrame:
    by_name = {str(column).lower(): column for column in frame.columns}
    if "source" in by_name and "target" in by_name:
        return frame[[by_name[n] for n in ("source", "target", "confidence") if n in by_name]]
    return frame


def _is_missing(value: Any) -> bool:
    return value is None or value is pd.NA or (isinstance(value, float) and value != value)
