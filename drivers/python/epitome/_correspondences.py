"""Turns users' correspondences, graphs and attributes into the names that the library takes."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._arrays import whole_numbers
from ._frames import as_pandas
from ._matchings import as_correspondence
from ._options import declared
from ._pair_frames import ReadFrame, Triples, is_missing, name_of, plain_type
from ._rankings import RANKING_KINDS, as_told, is_ordering, rankings_from

UNMATCHED = {"", "-1", "UnMatched", "Unmatched", "unmatched", "UNMATCHED"}
Finder = Callable[[], Mapping[str, Any]]


class Names:
    """One side's elements. Each goes by its `str`, and comes back as the object that it was."""

    def __init__(self) -> None:
        self._objects: dict[str, Any] = {}
        # In the order in which they came: objects by name, or a way to find them and their type.
        self._layers: list[dict[str, Any] | tuple[Finder, type | None]] = [self._objects]

    def of(self, element: Any) -> str:
        name = name_of(element)
        self._objects.setdefault(name, element)
        return name

    def learn(self, find: Finder, kind: type | None) -> None:
        """`find` is spared if all the side's objects turn out to have one `plain_type`."""
        self._objects = {}
        self._layers += [(find, kind), self._objects]

    def objects(self, names: range | list[str]) -> NDArray[Any]:
        layers = [each for each in self._layers if each]
        kinds = {plain_type(x.values()) if isinstance(x, dict) else x[1] for x in layers}
        if isinstance(names, range) and kinds <= {int}:
            return np.arange(names.start, names.stop)
        if kinds == {str}:
            return np.array([*map(str, names)], dtype=object)
        objects: dict[str, Any] = {}
        for layer in [] if kinds == {int} else reversed(layers):
            objects.update(layer if isinstance(layer, dict) else layer[0]())
        # A name that no object gave is a position in a row of images.
        found = [objects[n] if n in objects else int(n) for n in map(str, names)]
        return np.asarray(pd.Series(found, dtype=object).infer_objects())


class Converter:
    """`options` may say what the frames hold. `swap` lists inputs by their keys or positions."""

    def __init__(self, options: Mapping[str, Any] | None = None, swap: Iterable[Any] = ()) -> None:
        self.sources = Names()
        self.targets = Names()
        self.warnings: list[str] = []
        self.readings: list[str] = []
        self._options = dict(options or {})
        self._swap = _listed(swap, "swap")
        self._is_meaning_given = any(self._options.get(o.keyword) for o in declared("meaning"))
        self._kind = str(self._options.get("kind")).lower()
        self._wants_rankings = _native.wants_rankings(self._options)
        self._names: list[Any] | None = None
        self._shared = _native.SharedNames()

    def inputs(self, inputs: Any) -> list[dict[str, Any]]:
        inputs = as_pandas(inputs)
        if isinstance(inputs, pd.DataFrame):
            self._check_swap([])
            if self._is_meaning_given or _has_text(inputs) or self._is_table_of_rankings(inputs):
                read = self._frame(inputs, "inputs", self._options)
                self._names = [n.removeprefix("inputs, ") for each in read for n in each["names"]]
                return read
            columns = inputs.columns
            counted = isinstance(columns, pd.RangeIndex)
            names = None if counted else [self.sources.of(name) for name in columns]
            rows: dict[str, Any] = {**self._rows(inputs, "inputs"), "columns": names}
            # Named items on the positions from 1 are ranked, as they are in a file.
            if not counted and _has_each_position(rows["images"]):
                rows["holds_rankings"] = True
                self._doubt_ranks("inputs", columns)
            return [rows]
        if isinstance(inputs, Mapping):
            inputs = {key: self._matching(each, str(key)) for key, each in inputs.items()}
        elif not isinstance(inputs, np.ndarray) or inputs.ndim == 3:
            given = enumerate(_listed(inputs, "inputs"))
            inputs = [self._matching(each, f"inputs[{k}]") for k, each in given]
        if isinstance(inputs, np.ndarray) or not any(
            _is_frame(each) for each in (inputs.values() if isinstance(inputs, Mapping) else inputs)
        ):
            inputs = as_told(inputs, self._options)
        if isinstance(inputs, Mapping):
            return self._several({key: (str(key), each) for key, each in inputs.items()})
        is_matrix = isinstance(inputs, np.ndarray) and inputs.ndim == 2
        listed = inputs if is_matrix else _listed(inputs, "inputs")
        if len(listed) > 0 and all(self._is_ranking(each) for each in listed):
            self._check_swap([])
            return [self._rankings(listed, "inputs")]
        if is_matrix or (listed and all(_is_row(each) for each in listed)):
            self._check_swap([])
            return [self._rows(listed, "inputs")]
        return self._several({k: (f"inputs[{k}]", each) for k, each in enumerate(listed)})

    def named(self, inputs: Any) -> Any:
        """`inputs`, or a stand-in with a name for each correspondence if a frame held several."""
        return inputs if self._names is None else pd.DataFrame(index=self._names)

    def one(self, correspondence: Any, name: str) -> dict[str, Any]:
        """A reference. It is read like the inputs if it is a frame with the columns they name."""
        correspondence = self._matching(as_pandas(correspondence), name)
        if is_ordering(correspondence) or (self._kind == "orderings" and _is_row(correspondence)):
            return rankings_from([correspondence], name, "orderings", self.sources.of)
        if self._kind in ("ranks", "scores") and not isinstance(correspondence, pd.DataFrame):
            return self._rankings([correspondence], name)
        roles = {role: self._options.get(role) for role in ("source", "target")}
        labels = [None, *getattr(correspondence, "columns", [])]
        options = roles if all(label in labels for label in roles.values()) else {}
        found = self._correspondences(correspondence, name, options, swaps_sides=False)
        if len(found) != 1:
            raise ValueError(f"{name} holds the pairs of {len(found)} judges, but needs one's")
        return found[0]

    def _matching(self, given: Any, name: str) -> Any:
        return given if self._options.get("kind") else as_correspondence(given, name)

    def _rows(self, rows: Any, name: str) -> dict[str, Any]:
        """Arrays count from 0, unless `base` says otherwise."""
        base = 0 if self._options.get("base") is None else None
        for side in (self.sources, self.targets):
            side.learn(dict, int)
        return {"name": name, "images": whole_numbers(rows, name, dimensions=2), "base": base}

    def _shows_rankings(self, frame: pd.DataFrame) -> bool:
        """Whether the headings may decide the distance, and have words such as rank or score."""
        is_open = "distance" in self._options and self._options["distance"] is None
        return is_open and _native.has_words_of_rankings([*map(str, frame.columns)])

    def _doubt_ranks(self, name: str, labels: Iterable[Any]) -> None:
        """Scores from 1 to n look like ranks, and would give the reverse order."""
        is_ranked = self._wants_rankings or self._options.get("distance", "") is None
        if is_ranked and not any(_native.speaks_of_ranks(str(label)) for label in labels):
            self.warnings.append(
                f"{name}: no heading says rank or score, and the numbers are read as ranks, of"
                ' which 1 is best. Give kind="scores" if more is better, and else kind="ranks"'
            )

    def _is_table_of_rankings(self, frame: pd.DataFrame) -> bool:
        """Whether a frame of numbers is more than rows of images can say."""
        if not pd.api.types.is_numeric_dtype(frame.index):
            values = frame.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
            if _has_each_position(values.T) and not _has_each_position(values):
                return True  # The index names the items.
        if not self._wants_rankings:
            return self._shows_rankings(frame)
        has_fractions = (frame.select_dtypes("number").fillna(0) % 1 != 0).any(axis=None)
        has_marks = self._options.get("missing") is not None
        return (
            has_marks
            or bool(has_fractions)
            or _native.has_words_of_rankings([*map(str, frame.columns)])
        )

    def _is_ranking(self, given: Any) -> bool:
        if _is_frame(given):
            return False
        is_empty = self._wants_rankings and isinstance(given, (list, tuple)) and not given
        return self._kind in RANKING_KINDS or is_ordering(given) or is_empty

    def _rankings(self, given: Iterable[Any], name: str) -> dict[str, Any]:
        kind = self._kind if self._kind in RANKING_KINDS else "orderings"
        return rankings_from(given, name, kind, self.sources.of)

    def _check_swap(self, keys: list[Any]) -> None:
        for key in self._swap:
            if key not in keys:
                raise ValueError(
                    f"swap has {key!r}, which is no key or position of a list of pairs"
                )

    def _several(self, inputs: dict[Any, tuple[str, Any]]) -> list[dict[str, Any]]:
        self._check_swap([key for key, (_, each) in inputs.items() if not _is_row(each)])
        found = [
            converted
            for key, (name, each) in inputs.items()
            for converted in self._correspondences(each, name, self._options, key in self._swap)
        ]
        if self._wants_rankings and not self._options.get("kind"):
            _check_positions(found)
        names = [name for each in found for name in each.get("names") or [each["name"]]]
        self._names = names if len(names) != len(inputs) else None
        return found

    def _correspondences(
        self, given: Any, name: str, options: Mapping[str, Any], swaps_sides: bool
    ) -> list[dict[str, Any]]:
        given = as_pandas(given)
        if options is self._options and self._is_ranking(given):
            return [self._rankings([given], name)]
        if _is_row(given):
            return [self._rows([given], name)]
        if isinstance(given, pd.DataFrame):
            if given.shape[1] < 2 and not options.get("kind") and not self._wants_rankings:
                raise ValueError(f"{name} needs a column of sources and a column of targets")
            if self._is_meaning_given or any(isinstance(label, str) for label in given.columns):
                is_wide = (
                    options.get("by") or options.get("count") or _native.wants_rankings({**options})
                )
                kind = options.get("kind") or (
                    None if is_wide or self._shows_rankings(given) else "pairs"
                )
                return self._frame(given, name, {**options, "kind": kind}, swaps_sides)
            given = given.itertuples(index=False, name=None)
        elif isinstance(given, (Mapping, pd.Series)):
            is_headed = options is self._options and isinstance(getattr(given, "name", 0), str)
            if is_headed and self._wants_rankings and not (swaps_sides or options.get("kind")):
                if _native.has_words_of_rankings([given.name]):
                    return self._frame(given.rename_axis("item").reset_index(), name, options)
                self._doubt_ranks(name, [given.name])
            given = list(given.items())
            if given and isinstance(given[0][1], (Mapping, list, set, np.ndarray, pd.Series)):
                raise ValueError(
                    f"{name} has a {type(given[0][1]).__name__} for {given[0][0]!r}, where one"
                    " target belongs. A median for each query is not done: give one query's"
                    ' rankings at a time, with kind="scores", kind="ranks" or kind="orderings"'
                )
        given = _listed(given, name)
        if not self._wants_rankings and (read := self._plain_pairs(given, name, swaps_sides)):
            return [{"name": name, "read": read}]
        if swaps_sides:
            triples = [(b, a, c) for a, b, c in _triples(given, name, self.targets, self.sources)]
        else:
            triples = _triples(given, name, self.sources, self.targets)
        return [{"name": name, "pairs": [t for t in triples if UNMATCHED.isdisjoint(t[:2])]}]

    def _plain_pairs(self, pairs: list[Any], name: str, swaps_sides: bool) -> _native.Input | None:
        """A quick way for tuples of one length whose sides each have a `plain_type`."""
        if not {*map(type, pairs)} <= {tuple, list} or {*map(len, pairs)} not in ({2}, {3}):
            return None
        sides = [[*map(itemgetter(j), pairs)] for j in ((1, 0) if swaps_sides else (0, 1))]
        confidences = [*map(itemgetter(2), pairs)] if len(pairs[0]) == 3 else []
        kinds = [*map(plain_type, sides)]
        if None in kinds or not {*map(type, confidences)} <= {float}:
            return None
        for names, side, kind in zip((self.sources, self.targets), sides, kinds):
            names.learn(partial(_by_name, side), kind)
        return _native.pairs_of_columns(name, sides, confidences, [*UNMATCHED], self._shared)

    def _frame(
        self, frame: pd.DataFrame, name: str, options: Mapping[str, Any], swaps_sides: bool = False
    ) -> list[dict[str, Any]]:
        read = ReadFrame(frame, name, options, swaps_sides, self._shared)
        self.warnings += read.warnings
        self.readings += read.readings
        for side, of_sources in ((self.sources, True), (self.targets, False)):
            side.learn(partial(read.objects, of_sources), read.plain_type(of_sources))
        return [{"name": name, "read": each, "names": each.names()} for each in read.inputs]

    def attributes(self, table: Any) -> dict[str, Any]:
        table, targets = as_pandas(table), None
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


def _by_name(objects: list[Any]) -> dict[str, Any]:
    return dict(zip(map(str, objects), objects))


def _check_positions(inputs: list[dict[str, Any]]) -> None:
    """Numbers beyond the count of the items may be scores, whose order is the reverse."""
    pairs = [(each["name"], pair) for each in inputs for pair in each.get("pairs", ())]
    items = len({pair[0] for _, pair in pairs})
    for name, (_, number, _) in pairs if all("pairs" in each for each in inputs) else ():
        if number.lstrip("-").replace(".", "", 1).isdecimal() and not 0 <= float(number) <= items:
            raise ValueError(
                f"{name}: {number} is no position among {items} items."
                ' Give kind="scores" if more is better, and else kind="ranks"'
            )


def _has_each_position(rows: NDArray[Any]) -> bool:
    return rows.shape[1] > 2 and bool((np.sort(rows) == np.arange(1, rows.shape[1] + 1)).all())


def _is_frame(given: Any) -> bool:
    return type(given) is not list and isinstance(as_pandas(given), pd.DataFrame)


def _has_text(frame: pd.DataFrame) -> bool:
    others = frame.select_dtypes(exclude="number").to_numpy()
    return any(isinstance(cell, str) and not cell.strip().isdigit() for cell in others.flat)


def input_names(inputs: Any) -> Any:
    """The keys of a dict or the index of a DataFrame; None if the inputs have no names."""
    if isinstance(inputs, pd.DataFrame):
        return inputs.index
    return list(inputs) if isinstance(inputs, Mapping) else None


def weights_in_order(weights: Any, inputs: Any) -> Any:
    """A dict or Series goes by the inputs' names, unless the Series or the inputs have none."""
    names = input_names(inputs)
    if isinstance(weights, pd.Series):
        if names is None or list(names) == list(weights.index):
            return weights.tolist()
        if isinstance(weights.index, pd.RangeIndex) and set(names) != set(weights.index):
            return weights.tolist()
    elif not isinstance(weights, Mapping):
        return weights
    elif names is None:
        raise ValueError("weights by name need inputs by name, in a dict or a DataFrame")
    for name in names:
        if name not in weights:
            raise ValueError(f"weights has no entry for the input {name!r}")
    return [weights[name] for name in names]


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list or an array, not {values!r:.60}")
    return list(values)


def _is_row(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and value.size > 0 and value.dtype.kind in "iuf"
    is_sequence = isinstance(value, (list, tuple, range)) and len(value) > 0
    return is_sequence and (value[0] is None or isinstance(value[0], numbers.Real))


def _triples(pairs: Any, name: str, sources: Names, targets: Names) -> Triples:
    triples = []
    for pair in _listed(pairs, name):
        try:
            if isinstance(pair, Mapping):
                raise TypeError
            source, target, *rest = _listed(pair, name)
            (confidence,) = rest or [1]
            if not is_missing(source) and not is_missing(target):
                strength = 1.0 if is_missing(confidence) else float(confidence)
                triples.append((sources.of(source), targets.of(target), strength))
        except (TypeError, ValueError):
            raise ValueError(
                f"{name}: {pair!r:.60} is neither (source, target) nor (source, target, confidence)"
                + (". Give records as a DataFrame" if isinstance(pair, Mapping) else "")
            ) from None
    return triples
